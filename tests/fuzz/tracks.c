/* The fuzz target for tracks, which are analysed, reported on and played. An input is a file of any layout,
 * perhaps below a line of options for `volery analyze`. Form feeds separate the tables of a folder. */
#define _POSIX_C_SOURCE 200809L
#include "apps/cli/tracks.h"
#include "apps/cli/playback.h"
#include "apps/cli/scene.h"
#include "apps/cli/usage.h"
#include "fuzz/harness.h"
#include "fuzz/trial.h"
#include "lib/analysis/analysis.h"
#include "lib/import/track_loader.h"

#include <ctype.h>
#include <math.h>

enum { MAX_TABLES = 4, MAX_ROWS = 200, MAX_SETTINGS = 64 };

static const char *write_files(const char *input, size_t size) {
    if (input[0] == '\x93') return scratch_file("tracks.npy", input, size);
    if (isdigit((unsigned char)input[0]) && input[strspn(input, "0123456789")] == '\n')
        return scratch_file("tracks.xyz", input, size);
    if (!strchr(input, '\f')) return scratch_file("tracks.csv", input, size);
    for (int table = 0; table < MAX_TABLES && *input; table++) {
        const size_t length = strcspn(input, "\f");
        scratch_file(phrase("tank_id%d.csv", table).text, input, length);
        input += length + (input[length] != '\0');
    }
    return scratch_folder();
}

static void expect_sound(const TrackTable *table) {
    size_t row = 0;
    for (const TrackedFrame *frame = table->frames; frame < table->frames + table->frame_count; frame++) {
        EXPECT(frame == table->frames || frame[-1].number < frame->number, "the frames do not rise");
        EXPECT(frame->first == row && frame->count > 0, "a frame has the wrong rows");
        for (; row < frame->first + frame->count; row++)
            EXPECT(table->animal[row] < table->animal_count &&
                       (row == frame->first || table->animal[row - 1] < table->animal[row]),
                   "a frame's animals do not rise");
    }
    EXPECT(row > 0 && row == table->row_count && table->frame_stride > 0, "the table's counts are wrong");
    for (size_t i = 0; i < row * (size_t)table->dimensions; i++)
        EXPECT(isfinite(table->position[i]), "a position is not finite");
}

static bool is_no_number(const char *text) {
    return (*text == 'n' && strncmp(text, "nan", 3) == 0) || (*text == 'i' && strncmp(text, "inf", 3) == 0);
}

/* The user's own words are escaped, so whatever is inside a tag is the report's. */
static void expect_finite_figures(const char *page) {
    for (const char *tag = strchr(page, '<'); tag; tag = strchr(tag, '<'))
        for (; *tag && *tag != '>'; tag++)
            EXPECT(islower((unsigned char)*tag) || !is_no_number(tag + 1), "the report has %.40s", tag);
}

static void write_results(const Analysis *analysis) {
    for (const AnalysisColumn *column = analysis->columns;
         column < analysis->columns + analysis->column_count; column++)
        for (size_t row = 0; row < analysis->frames_used; row++)
            EXPECT(!isinf(column->values[row]), "%s is infinite", column->key);
    json_t *summary = analysis_summary(analysis);
    EXPECT(summary, "the summary cannot be written");
    json_decref(summary);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    EXPECT(stream, "the report cannot be opened");
    analysis_write_report(stream, analysis, 1, NULL);
    EXPECT(fflush(stream) == 0, "the report cannot be written");
    expect_finite_figures(text);
    for (AnalysisTable table = TABLE_MEASURES; table <= TABLE_TURN; table++)
        analysis_write_table(stream, table, analysis, 1);
    fclose(stream);
    free(text);
}

static bool is_brief(void *user, size_t done, size_t total) {
    (void)done;
    return !(*(bool *)user = total > MAX_ROWS);
}

/* Takes ownership of the table. As the names of outputs are forgotten, --json stands for --turn-delay. */
static bool analyze(TrackTable *table, const Options *options, Failure *failure) {
    AnalysisSetting settings[MAX_SETTINGS];
    bool too_long = false;
    AnalysisOptions order = {.request = options->request,
                             .settings = settings,
                             .correlation = true,
                             .anisotropy = true,
                             .turn_delay = options->json,
                             .patterns = true,
                             .threads = 1,
                             .progress = is_brief,
                             .user = &too_long};
    for (size_t i = 0; !options->scene && i < options->setting_count; i++)
        settings[order.setting_count++] =
            (AnalysisSetting){options->settings[i].key, options->settings[i].value};
    volery_scene *scene = options->scene ? scene_open(options, failure) : NULL;
    order.scene = scene;
    Analysis analysis = {0};
    const bool ok = (scene || !options->scene) && tracks_motion_options(&order.motion, options, failure) &&
                    analysis_from_table(&analysis, "tracks", table, &order, failure);
    if (ok) write_results(&analysis);
    analysis_free(&analysis);
    volery_scene_destroy(scene);
    return ok || too_long;
}

static void play(const char *path, Options options) {
    options.scene = path;
    options.setting_count = 0;
    Playback playback;
    Simulation simulation;
    Failure failure;
    bool ok = playback_open(&playback, &simulation, &options, &failure);
    if (ok && playback.motion.table.frame_count > 1) ok = playback_step(&playback, &simulation, &failure);
    if (ok)
        try_drawing(simulation.world);
    else
        expect_reason(&failure);
    playback_close(&playback);
    simulation_close(&simulation);
}

static bool take(char *input, size_t size, Failure *failure) {
    Options options;
    TrackTable table = {0};
    bool ok = parse_first_line(&options, "analyze", &input, &size, failure);
    const char *path = write_files(input, size);
    ok = ok && track_table_read(&table, &path, 1, &options.reading, failure);
    if (ok) expect_sound(&table);
    if (ok && table.row_count <= MAX_ROWS) {
        play(path, options);
        ok = analyze(&table, &options, failure);
    }
    track_table_free(&table);
    options_free(&options);
    return ok;
}

static void mutate(Mutation *mutation) { mutate_table(mutation, ANALYZE); }

const Target tracks_target = {"tracks", take, mutate};
