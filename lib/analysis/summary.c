/* Summarises a recording: as JSON, and in sentences on how it was read. */
#include "lib/analysis/analysis.h"

#include "lib/analysis/motion_measures.h"
#include "lib/analysis/torus_choice.h"
#include "lib/analysis/units.h"
#include "lib/analysis/walls_choice.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <time.h>

/* JSON holds only UTF-8, and a name may be in any encoding. */
static json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    char plain[512];
    snprintf(plain, sizeof plain, "%s", text);
    for (char *letter = plain; *letter; letter++)
        if (*letter & 0x80) *letter = '?';
    return json_string(plain);
}

static bool put_count(json_t *object, const char *key, uint64_t count) {
    return json_put(object, key, json_integer((json_int_t)count));
}

static json_t *torus_to_json(const Motion *motion) {
    const double *sides = motion->options.torus;
    return sides[0] > 0 ? json_string(torus_text(sides, motion->table.dimensions).text) : json_null();
}

typedef struct DateText {
    char text[40]; /* empty if there is none */
} DateText;

/* The date of time 0 in ISO 8601, in UTC if the file named zones. */
static DateText start_time(const TrackTable *table) {
    DateText date = {""};
    const time_t whole = (time_t)floor(table->unix_time);
    const struct tm *fields = table->dated ? gmtime(&whole) : NULL;
    const size_t length = fields ? strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%S", fields) : 0;
    const int microseconds = (int)lround(1e6 * (table->unix_time - (double)whole));
    if (length > 0 && microseconds > 0)
        snprintf(date.text + length, sizeof date.text - length, ".%06d", microseconds);
    return date;
}

static bool put_time_and_place(json_t *summary, const Motion *motion) {
    const TrackTable *table = &motion->table;
    const MapProjection *map = &table->projection;
    const DateText start = start_time(table);
    return json_put(summary, "length_unit", json_from_text(unit_name(motion, DIMENSION_LENGTH).text)) &&
           json_put(summary, "time_unit", json_from_text(time_unit_name(motion))) &&
           json_put(
               summary, "time_step",
               json_from_number(motion->timed ? motion->frame_time * (double)table->frame_stride : NAN)) &&
           put_count(summary, "interpolated", table->interpolated) &&
           json_put(summary, "start_time", start.text[0] ? json_string(start.text) : json_null()) &&
           json_put(summary, "projection",
                    map->used ? json_pack("{sfsfsf}", "longitude", map->longitude, "latitude", map->latitude,
                                          "max_error", map->max_error)
                              : json_null());
}

static bool put_reading(json_t *summary, const Analysis *analysis) {
    const TrackTable *table = &analysis->motion.table;
    bool ok = json_put(summary, "layout", table->layout ? json_string(table->layout) : json_null()) &&
              json_put(summary, "columns", json_object()) && json_put(summary, "skipped", json_object());
    json_t *columns = json_object_get(summary, "columns"), *skipped = json_object_get(summary, "skipped");
    for (size_t i = 0; ok && i < table->use_count; i++)
        ok = json_put(columns, table->uses[i].role, json_from_text(table->uses[i].column));
    for (int reason = 0; ok && reason < SKIP_REASON_COUNT; reason++)
        ok = put_count(skipped, skip_keys[reason], table->skipped[reason]);
    return ok && put_count(skipped, "predator", analysis->rows.predators) &&
           put_count(skipped, "no_velocity", analysis->rows.animals - analysis->rows.with_velocity) &&
           put_count(skipped, "still", analysis->rows.with_velocity - analysis->rows.moving) &&
           put_count(summary, "filled", analysis->motion.filled) &&
           put_time_and_place(summary, &analysis->motion) &&
           put_count(summary, "dimensions", (uint64_t)table->dimensions) &&
           json_put(summary, "torus", torus_to_json(&analysis->motion)) &&
           put_count(summary, "animals", table->animal_count) &&
           put_count(summary, "frames_used", analysis->frames_used) &&
           put_count(summary, "frames_skipped", analysis->frames_skipped);
}

static bool put_statistics(json_t *summary, const Analysis *analysis) {
    static const char share[] = "share_";
    bool ok = json_put(summary, "count", json_from_number(analysis_statistic(analysis, "count")));
    const char *name = NULL, *most_common = NULL;
    double value = 0, largest = 0;
    for (size_t i = 0; ok && (name = volery_statistics_at(analysis->statistics, i, &value)); i++) {
        if (strcmp(name, "samples") == 0) continue;
        ok = json_put(summary, name, json_from_number(analysis_statistic(analysis, name)));
        if (strncmp(name, share, strlen(share)) == 0 && value > largest) largest = value, most_common = name;
    }
    return ok &&
           json_put(summary, "state", most_common ? json_string(most_common + strlen(share)) : json_null());
}

static bool put_motion(json_t *summary, const Analysis *analysis) {
    const Space space = motion_space(&analysis->motion, &analysis->walls);
    bool ok = json_put(summary, "walls", json_string(walls_text(&space).text));
    for (int i = 0; ok && i < STATISTIC_COUNT; i++)
        ok = statistic_rows[i].flags & STATISTIC_STANDARD ||
             json_put(summary, statistic_rows[i].key, json_from_number(analysis->motion_statistics[i]));
    return ok;
}

static bool put_unranked(json_t *turn, const char *key, const Analysis *analysis, TurnStatus status) {
    const TrackTable *table = &analysis->motion.table;
    bool ok = json_put(turn, key, json_array());
    for (size_t i = 0; ok && !analysis->no_turn && i < table->animal_count; i++)
        if (analysis->turn_status[i] == status)
            ok = json_array_append_new(json_object_get(turn, key), json_from_text(table->animals[i].name)) ==
                 0;
    return ok;
}

static bool put_turn(json_t *summary, const Analysis *analysis) {
    if (!analysis->turn_status) return true;
    if (!json_put(summary, "turn", json_object())) return false;
    json_t *turn = json_object_get(summary, "turn");
    return put_count(turn, "ranked", analysis->turner_count) &&
           json_put(turn, "no_turn", analysis->no_turn ? json_string(analysis->no_turn) : json_null()) &&
           put_unranked(turn, "untracked", analysis, TURN_UNTRACKED) &&
           put_unranked(turn, "not_turning", analysis, TURN_NOT_TURNING);
}

json_t *analysis_summary(const Analysis *analysis) {
    json_t *summary = json_object();
    if (json_put(summary, "file", json_from_text(analysis->name)) && put_reading(summary, analysis) &&
        put_statistics(summary, analysis) && put_motion(summary, analysis) && put_turn(summary, analysis))
        return summary;
    json_decref(summary);
    return NULL;
}

typedef struct SentenceWriter {
    SentenceCallback *callback;
    void *user;
    char text[4096];
} SentenceWriter;

static void append(SentenceWriter *writer, const char *format, ...) PRINTF_LIKE(2);
static void append(SentenceWriter *writer, const char *format, ...) {
    size_t length = strlen(writer->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(writer->text + length, sizeof writer->text - length, format, arguments);
    va_end(arguments);
}

/* Continues a list, or begins it. */
static void next_item(SentenceWriter *writer, const char *opening) {
    append(writer, "%s", writer->text[0] ? ", " : opening);
}

static void end_sentence(SentenceWriter *writer) {
    if (!writer->text[0]) return;
    append(writer, ".");
    writer->callback(writer->user, writer->text);
    writer->text[0] = '\0';
}

static void describe_skipped(SentenceWriter *writer, uint64_t count, const char *phrase) {
    if (count == 0) return;
    next_item(writer, "Positions left out: ");
    append(writer, "%" PRIu64 " %s", count, phrase);
}

static void describe_partly_counted(SentenceWriter *writer, const Analysis *analysis) {
    const FrameCounts *rows = &analysis->rows;
    if (rows->animals > rows->with_velocity)
        append(writer,
               "%" PRIu64 " of %" PRIu64
               " positions have no velocity%s, and count only for spacing and groups",
               rows->animals - rows->with_velocity, rows->animals,
               analysis->motion.table.velocity ? "" : " (they are beside a gap, or at an end of a track)");
    end_sentence(writer);
    if (rows->with_velocity > rows->moving)
        append(writer, "%" PRIu64 " positions are at rest, and do not count for polarization and rotation",
               rows->with_velocity - rows->moving);
    end_sentence(writer);
}

static void describe_motion(SentenceWriter *writer, const Motion *motion) {
    const MotionOptions *options = &motion->options;
    if (motion->table.velocity && (options->fps > 0 || !motion->timed))
        append(writer,
               "Velocities are the file's, and speeds keep its unit of time whatever --fps says; other "
               "times are in ");
    else
        append(writer, "Velocities are %s; time is in ",
               motion->table.velocity ? "the file's" : "from the positions");
    if (options->fps > 0)
        append(writer, "seconds, at %g frames a second", options->fps);
    else if (motion->timed && motion->table.time_unit)
        append(writer, "seconds");
    else
        append(writer, motion->timed ? "the file's unit" : "frames (see --fps)");
    const double own_time = motion->table.time_per_frame;
    /* The margin is for times that were rounded. */
    if (options->fps > 0 && own_time > 0 && fabs(options->fps * own_time - 1) > 0.01)
        append(writer, ", and not the %g to a unit of the file's own times", 1 / own_time);
    if (motion->table.frame_stride > 1)
        append(writer, "; frame numbers go up by %" PRId64, motion->table.frame_stride);
    if (options->scale != 1) append(writer, "; lengths are the file's times %g", options->scale);
    if (options->torus[0] > 0)
        append(writer, "; space is a torus of %s", torus_text(options->torus, motion->table.dimensions).text);
    if (motion->crossings > 0) append(writer, ", found from the animals that cross its edges (see --torus)");
    if (options->fill > 0) append(writer, "; %" PRIu64 " positions were filled in", motion->filled);
    if (options->smooth > 1) append(writer, "; tracks are smoothed over %d frames", options->smooth);
    end_sentence(writer);
}

static void describe_time_and_place(SentenceWriter *writer, const TrackTable *table) {
    const MapProjection *map = &table->projection;
    if (map->used)
        append(writer, "Positions are in metres east and north of longitude %.5f, latitude %.5f",
               map->longitude, map->latitude);
    if (map->max_error >= 0.001)
        append(writer, "; far from there, lengths are up to %.2g %% too long", 100 * map->max_error);
    end_sentence(writer);
    if (start_time(table).text[0]) append(writer, "Time 0 is %s", start_time(table).text);
    end_sentence(writer);
    if (table->resampled)
        append(writer,
               "Tracks were put on one clock, with a step of %.9g%s (see --time-step); %" PRIu64
               " positions are interpolated",
               table->time_per_frame, table->time_unit ? " s" : "", table->interpolated);
    end_sentence(writer);
}

static void describe_unranked(SentenceWriter *writer, const Analysis *analysis, TurnStatus status,
                              const char *reason) {
    enum { MAX_NAMED = 30 };
    const TrackTable *table = &analysis->motion.table;
    size_t count = 0;
    for (size_t i = 0; i < table->animal_count; i++) count += analysis->turn_status[i] == status;
    if (count == 0) return;
    append(writer, "--turn-delay leaves out %zu of %zu animals, %s", count, table->animal_count, reason);
    for (size_t i = 0, named = 0; i < table->animal_count && named < MAX_NAMED; i++)
        if (analysis->turn_status[i] == status)
            append(writer, "%s%.60s", named++ ? ", " : ": ", table->animals[i].name);
    if (count > MAX_NAMED) append(writer, " and %zu more, which --json lists", count - MAX_NAMED);
    end_sentence(writer);
}

static void describe_turn(SentenceWriter *writer, const Analysis *analysis) {
    if (analysis->no_turn) {
        append(writer, "--turn-delay ranks nobody, since there is %s; choose one whole turn with --frames",
               analysis->no_turn);
        end_sentence(writer);
    } else if (analysis->turn_status) {
        describe_unranked(writer, analysis, TURN_UNTRACKED, "not tracked through the turn");
        describe_unranked(writer, analysis, TURN_NOT_TURNING, "not turning with the group");
    }
}

void analysis_describe(const Analysis *analysis, SentenceCallback *callback, void *user) {
    SentenceWriter writer = {callback, user, ""};
    const TrackTable *table = &analysis->motion.table;
    append(&writer, "%zu animals in %dD", table->animal_count, table->dimensions);
    if (table->layout) append(&writer, ", read as %s", table->layout);
    for (size_t i = 0; i < table->use_count; i++)
        append(&writer, "%s%s from \"%s\"", i ? ", " : ": ", table->uses[i].role, table->uses[i].column);
    end_sentence(&writer);
    describe_motion(&writer, &analysis->motion);
    describe_time_and_place(&writer, table);

    for (int reason = 0; reason < SKIP_REASON_COUNT; reason++)
        describe_skipped(&writer, table->skipped[reason], skip_phrases[reason]);
    describe_skipped(&writer, analysis->rows.predators, "of predators");
    end_sentence(&writer);
    describe_partly_counted(&writer, analysis);
    append(&writer, "%zu frames used, and %" PRIu64 " skipped for too few animals", analysis->frames_used,
           analysis->frames_skipped);
    end_sentence(&writer);
    describe_turn(&writer, analysis);

    for (size_t i = 0; i < analysis->column_count; i++) {
        const char *missing_setting = analysis->columns[i].missing_setting;
        if (!missing_setting) continue;
        next_item(&writer, "Not measured: ");
        append(&writer, "%s", analysis->columns[i].key);
        const char *next = i + 1 < analysis->column_count ? analysis->columns[i + 1].missing_setting : NULL;
        if (!next || strcmp(next, missing_setting) != 0)
            append(&writer, " (give --set %s=LENGTH)", missing_setting);
    }
    end_sentence(&writer);
}
