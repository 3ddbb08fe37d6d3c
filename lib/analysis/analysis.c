/* Goes through the frames of a recording, and stores the core's measures of each. */
#include "lib/analysis/analysis.h"

#include "lib/analysis/measure_world.h"
#include "lib/analysis/motion_measures.h"
#include "lib/analysis/walls_choice.h"
#include "lib/import/track_loader.h"

#include "lib/text/string_util.h"
#include <inttypes.h>
#include <math.h>

enum { MIN_ANIMALS = 2, MIN_TURN_FRAMES = 5, MAX_POINTS = 256 };

typedef struct AnalysisContext {
    Analysis *analysis;
    const AnalysisOptions *options;
    MeasureWorld measure_world;
    volery_boid *boids;
    Acceleration *accelerations; /* of those, for the report */
    volery_turn *turn;
    size_t turn_frames;
    int64_t last_in_turn;
} AnalysisContext;

static bool add_column(Analysis *analysis, AnalysisColumn column) {
    column.values = calloc(analysis->motion.table.frame_count + 1, sizeof *column.values);
    analysis->columns[analysis->column_count++] = column;
    return column.values != NULL;
}

static bool is_requested(const OptionalMeasures *request, const char *key) {
    for (const char *const *asked = request->keys; *asked; asked++)
        if (strcmp(*asked, key) == 0) return true;
    return false;
}

static bool add_columns(Analysis *analysis, const AnalysisOptions *options) {
    bool ok = add_column(analysis, (AnalysisColumn){.key = "frame"}) &&
              add_column(analysis, (AnalysisColumn){.key = "time"}) &&
              add_column(analysis, (AnalysisColumn){.key = "count"});
    const volery_parameter *row = NULL;
    for (size_t i = 0; ok && (row = volery_measure_at(i)); i++)
        ok = add_column(analysis, (AnalysisColumn){row->key, row,
                                                   measure_world_missing_setting(options, row->key), NULL});
    for (size_t i = 0; ok && (row = volery_optional_measure_at(i)); i++)
        if (is_requested(&options->request, row->key))
            ok = add_column(
                analysis,
                (AnalysisColumn){row->key, row, measure_world_missing_setting(options, row->key), NULL});
    return ok;
}

/* A flight's own tracks are measured as the flight was, down to its last boid. */
static bool has_enough_animals(const AnalysisContext *context, size_t count) {
    return count >= MIN_ANIMALS || (context->options->scene && context->analysis->motion.table.velocity);
}

static bool append_curve(volery_world *world, const char *key, int64_t frame, Array *kept, Failure *failure) {
    volery_curve_point points[MAX_POINTS];
    size_t count = 0;
    volery_error error;
    if (!succeeded(volery_measure_curve(world, key, points, MAX_POINTS, &count, &error), &error, failure))
        return false;
    for (size_t i = 0; i < count && i < MAX_POINTS; i++)
        if (!array_append(kept, &(CurvePoint){(double)frame, points[i].x, points[i].y}, sizeof(CurvePoint)))
            return OUT_OF_MEMORY(failure);
    return true;
}

/* The first and the last frame of a flight may be out of step with the others, and are then left out. */
static bool add_to_turn(AnalysisContext *context, size_t index, Failure *failure) {
    const TrackTable *table = &context->analysis->motion.table;
    const int64_t frame = table->frames[index].number;
    if (!motion_frame_in_step(&context->analysis->motion, index, &(int64_t){0})) return true;
    if (context->turn && frame != context->last_in_turn + table->frame_stride)
        return REFUSE(failure,
                      "--turn-delay needs frames without a gap, and there is one after frame %" PRId64
                      "; choose the turn with --frames, or give --fill",
                      context->last_in_turn);
    context->last_in_turn = frame;
    context->turn_frames++;
    volery_error error;
    if (!context->turn)
        return succeeded(volery_turn_create(context->measure_world.world, &context->turn, &error), &error,
                         failure);
    if (!succeeded(volery_turn_add_boids(context->turn, context->measure_world.world, &error), &error,
                   failure))
        return false;
    volery_turn_add(context->turn, context->measure_world.world);
    return true;
}

/* An animal that never had a velocity was never added to the turn, and counts as untracked. */
static void record_turn_status(Analysis *analysis, const volery_turn *turn) {
    const Motion *motion = &analysis->motion;
    for (size_t i = 0; i < motion->table.animal_count; i++)
        analysis->turn_status[i] = motion->table.animals[i].predator ? TURN_PREDATOR : TURN_UNTRACKED;
    for (size_t rank = 0; rank < analysis->turner_count; rank++)
        analysis->turn_status[motion_find_animal(motion, analysis->turners[rank].id)] = TURN_RANKED;
    uint32_t id = 0;
    bool tracked = false;
    for (size_t i = 0; volery_turn_unranked_at(turn, i, &id, &tracked); i++)
        if (tracked) analysis->turn_status[motion_find_animal(motion, id)] = TURN_NOT_TURNING;
}

static bool rank_turners(AnalysisContext *context, Failure *failure) {
    Analysis *analysis = context->analysis;
    const Motion *motion = &analysis->motion;
    if (context->turn_frames < MIN_TURN_FRAMES)
        return REFUSE(failure, "--turn-delay needs at least %d frames", MIN_TURN_FRAMES);
    analysis->turners = calloc(volery_turn_count(context->turn) + 1, sizeof *analysis->turners);
    analysis->turn_status = calloc(motion->table.animal_count + 1, sizeof *analysis->turn_status);
    if (!analysis->turners || !analysis->turn_status) return OUT_OF_MEMORY(failure);
    analysis->turner_count = volery_turn_rank(
        context->turn, (double)motion->table.frame_stride * motion->frame_time, analysis->turners);
    analysis->no_turn = volery_turn_failure_reason(context->turn);
    record_turn_status(analysis, context->turn);
    return true;
}

static bool fill_row(AnalysisContext *context, size_t row, bool needs_velocities, Failure *failure) {
    const Analysis *analysis = context->analysis;
    for (size_t i = FIRST_MEASURE_COLUMN; i < analysis->column_count; i++) {
        const AnalysisColumn *column = &analysis->columns[i];
        if (measure_needs_velocities(column->key) != needs_velocities) continue;
        double *value = &column->values[row];
        *value = NAN;
        volery_error error;
        if (!column->missing_setting &&
            !succeeded(volery_measure(context->measure_world.world, column->key, value, &error), &error,
                       failure))
            return false;
    }
    return true;
}

static bool add_to_statistics(Analysis *analysis, size_t row, size_t count, Failure *failure) {
    const char *keys[MAX_COLUMNS] = {NULL};
    double values[MAX_COLUMNS] = {0};
    for (size_t i = FIRST_MEASURE_COLUMN; i < analysis->column_count; i++) {
        keys[i - FIRST_MEASURE_COLUMN] = analysis->columns[i].key;
        values[i - FIRST_MEASURE_COLUMN] = analysis->columns[i].values[row];
    }
    volery_error error;
    return succeeded(volery_statistics_add_values(analysis->statistics, count, keys, values, &error), &error,
                     failure);
}

static bool measure_frame(AnalysisContext *context, size_t index, Failure *failure) {
    Analysis *analysis = context->analysis;
    const AnalysisOptions *options = context->options;
    MeasureWorld *measure_world = &context->measure_world;
    const int64_t frame = analysis->motion.table.frames[index].number;
    const FrameCounts counts = motion_frame(&analysis->motion, index, context->boids);
    const size_t count = (size_t)counts.animals, with_velocity = (size_t)counts.with_velocity;
    analysis->rows.predators += counts.predators;
    if (!has_enough_animals(context, count)) {
        analysis->frames_skipped++;
        return true;
    }
    analysis->rows.animals += counts.animals;
    analysis->rows.with_velocity += counts.with_velocity;
    analysis->rows.moving += counts.moving;
    const size_t row = analysis->frames_used++;
    analysis->columns[FRAME_COLUMN].values[row] = (double)frame;
    analysis->columns[TIME_COLUMN].values[row] = motion_time(&analysis->motion, index);
    analysis->columns[COUNT_COLUMN].values[row] = (double)count;

    if (!measure_world_place(measure_world, frame, context->boids, count, failure) ||
        !fill_row(context, row, false, failure))
        return false;
    volery_world *world = measure_world->world;
    if (options->anisotropy && !append_curve(world, "anisotropy", frame, &analysis->anisotropy, failure))
        return false;

    if (!measure_world_keep_first(measure_world, context->boids, with_velocity, failure) ||
        !fill_row(context, row, true, failure))
        return false;
    if (options->correlation && !append_curve(world, "correlation", frame, &analysis->correlation, failure))
        return false;
    if (options->turn_delay && has_enough_animals(context, with_velocity) &&
        !add_to_turn(context, index, failure))
        return false;
    return add_to_statistics(analysis, row, count, failure);
}

static bool report_progress(const AnalysisOptions *options, size_t done, size_t total, Failure *failure) {
    return !options->progress || options->progress(options->user, done, total) ||
           FAIL(failure, "interrupted");
}

static bool measure_frames(AnalysisContext *context, Failure *failure) {
    Analysis *analysis = context->analysis;
    const TrackTable *table = &analysis->motion.table;
    for (size_t index = 0; index < table->frame_count; index++) {
        if (!report_progress(context->options, index, table->frame_count, failure) ||
            !measure_frame(context, index, failure))
            return false;
        int64_t step = index ? table->frames[index].number - table->frames[index - 1].number : 0;
        if (step > table->frame_stride)
            analysis->frames_skipped += (uint64_t)((step - 1) / table->frame_stride);
    }
    if (analysis->frames_used == 0)
        return REFUSE(failure,
                      "no frame has %d animals (animals: %zu, frames: %zu, read as %s); see --ids, --columns "
                      "and --layout",
                      MIN_ANIMALS, table->animal_count, table->frame_count,
                      table->layout ? table->layout : "given");
    const bool empty_velocities =
        table->velocity && analysis->rows.animals > 0 && analysis->rows.with_velocity == 0;
    return !(empty_velocities && table->has_columns) ||
           REFUSE(failure, "the columns of velocities are empty; --columns vx=none takes the velocities from "
                           "the positions");
}

static bool sample_with_unit(AnalysisContext *context, double unit, Failure *failure) {
    enum { MAX_FRAMES = 20000 };
    Analysis *analysis = context->analysis;
    const TrackTable *table = &analysis->motion.table;
    const double frames = fmin(MAX_FRAMES / (double)table->frame_count, 1);
    const double animals = MAX_SAMPLED / (frames * (double)table->row_count);
    animal_samples_free(&analysis->samples);
    analysis->samples = (AnimalSamples){.unit = unit};
    measure_world_close(&context->measure_world);
    bool ok = measure_world_open(&context->measure_world, &analysis->motion, context->options, failure);
    for (size_t index = 0, taken = 0; ok && index < table->frame_count; index++) {
        if (golden_ratio_sample(index) >= frames) continue;
        const FrameCounts counts = motion_frame(&analysis->motion, index, context->boids);
        motion_accelerations(&analysis->motion, index, context->accelerations);
        ok = !has_enough_animals(context, (size_t)counts.animals) ||
             (report_progress(context->options, index, table->frame_count, failure) &&
              measure_world_place(&context->measure_world, table->frames[index].number, context->boids,
                                  (size_t)counts.animals, failure) &&
              animal_samples_add(&analysis->samples, context->measure_world.world, context->accelerations,
                                 (size_t)counts.with_velocity, animals, taken++, failure));
    }
    animal_samples_sort(&analysis->samples);
    return ok;
}

/* A second pass, since the map's unit is the mean spacing over the first. Where strays, such as a herd's dog,
 * inflate that mean, a third uses the median. */
static bool sample_animals(AnalysisContext *context, Failure *failure) {
    const double mean = analysis_statistic(context->analysis, "nearest_neighbor");
    if (!sample_with_unit(context, mean, failure)) return false;
    const double median = median_above_zero(&context->analysis->samples.spacings);
    return !(median > 0 && mean > 1.5 * median) || sample_with_unit(context, median, failure);
}

static bool find_walls(Analysis *analysis, const AnalysisOptions *options, Failure *failure) {
    if (options->walls_text)
        return choose_walls(&analysis->walls, options->walls_text, &analysis->motion, failure);
    analysis->walls = options->scene ? space_of_scene(options->scene).walls : options->walls;
    if (options->scene && !walls_hold(&analysis->walls, &analysis->motion.table))
        analysis->walls.shape = WALLS_NONE;
    return true;
}

static bool measure(Analysis *analysis, const AnalysisOptions *options, Failure *failure) {
    AnalysisContext context = {.analysis = analysis, .options = options};
    context.boids = calloc(analysis->motion.max_rows + 1, sizeof *context.boids);
    context.accelerations = calloc(analysis->motion.max_rows + 1, sizeof *context.accelerations);
    volery_error error;
    bool ok = ((context.boids && context.accelerations && add_columns(analysis, options)) ||
               OUT_OF_MEMORY(failure)) &&
              succeeded(volery_statistics_create(options->request.keys, NULL, &analysis->statistics, &error),
                        &error, failure) &&
              measure_world_open(&context.measure_world, &analysis->motion, options, failure) &&
              find_walls(analysis, options, failure) && measure_frames(&context, failure) &&
              motion_measure(&analysis->motion, &analysis->walls, 1, analysis->motion_statistics, failure) &&
              (!options->turn_delay || rank_turners(&context, failure)) &&
              (!options->animals || (analysis->animals = animal_table_make(&analysis->motion)) != NULL ||
               OUT_OF_MEMORY(failure)) &&
              (!options->patterns || sample_animals(&context, failure));
    volery_turn_destroy(context.turn);
    measure_world_close(&context.measure_world);
    free(context.boids);
    free(context.accelerations);
    return ok;
}

bool analysis_from_table(Analysis *analysis, const char *name, TrackTable *table,
                         const AnalysisOptions *options, Failure *failure) {
    *analysis = (Analysis){.name = string_copy(name)};
    if (motion_prepare(&analysis->motion, table, &options->motion, options->scene, failure) &&
        (analysis->name || OUT_OF_MEMORY(failure)) && measure(analysis, options, failure))
        return true;
    failure_locate(failure, "%s", name);
    return false;
}

bool analysis_run(Analysis *analysis, const char *const *paths, size_t path_count,
                  const AnalysisOptions *options, Failure *failure) {
    *analysis = (Analysis){0};
    TrackTable table;
    if (!track_table_read(&table, paths, path_count, &options->reading, failure)) return false;
    char several[512];
    snprintf(several, sizeof several, "%.400s and %zu more", paths[0], path_count - 1);
    return analysis_from_table(analysis, path_count > 1 ? several : paths[0], &table, options, failure);
}

void analysis_free(Analysis *analysis) {
    for (size_t i = 0; i < analysis->column_count; i++) free(analysis->columns[i].values);
    volery_statistics_destroy(analysis->statistics);
    animal_samples_free(&analysis->samples);
    motion_free(&analysis->motion);
    free(analysis->correlation.items);
    free(analysis->anisotropy.items);
    free(analysis->animals);
    free(analysis->turners);
    free(analysis->turn_status);
    free(analysis->name);
    *analysis = (Analysis){0};
}

const AnalysisColumn *analysis_column(const Analysis *analysis, const char *key) {
    for (size_t i = 0; i < analysis->column_count; i++)
        if (strcmp(analysis->columns[i].key, key) == 0) return &analysis->columns[i];
    return NULL;
}

double analysis_statistic(const Analysis *analysis, const char *key) {
    double value = 0;
    if (strcmp(key, "count") == 0) {
        for (size_t row = 0; row < analysis->frames_used; row++)
            value += analysis->columns[COUNT_COLUMN].values[row];
        return value / (double)analysis->frames_used;
    }
    for (size_t i = 0; i < analysis->column_count; i++) {
        const AnalysisColumn *column = &analysis->columns[i];
        if (column->missing_setting && strncmp(key, column->key, strlen(column->key)) == 0) return NAN;
    }
    return volery_statistics_number(analysis->statistics, key);
}
