/* Prepares a recording for a fit: its scales, a boid for each animal, and the states that flights start in.
 */
#include "lib/fit/recording.h"

#include "lib/analysis/motion_measures.h"
#include "lib/analysis/torus.h"
#include "lib/analysis/track_cursor.h"
#include "lib/statistics/portable_maths.h"
#include "lib/statistics/space.h"

#include <zlib.h>

/* In frames. A flight would forget its start in a longer pause, so it starts again after one. */
enum { LONGEST_PAUSE = 50, LONGEST_REWIND = 20 };
enum { NEIGHBOR_SAMPLES = 8000, MAX_THINNING = 8, NOISE_SAMPLES = 20000, COMPARED_FRAMES = 100 };

#define NO_BOID UINT32_MAX

static void find_bounds(FitRecording *recording, const TrackTable *table, double scale) {
    for (int axis = 0; axis < table->dimensions; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t row = 0; row < table->row_count; row++) {
            const double place = scale * table->position[row * (size_t)table->dimensions + (size_t)axis];
            low = fmin(low, place), high = fmax(high, place);
        }
        recording->low[axis] = low, recording->high[axis] = high;
    }
}

bool recording_fits_box(const FitRecording *recording, const volery_scene *scene) {
    bool fits = volery_scene_number(scene, "dimensions") == recording->space.dimensions;
    for (int axis = 0; fits && axis < recording->space.dimensions; axis++) {
        const double side = volery_scene_number(scene, world_side_keys[axis]);
        fits = recording->low[axis] >= -0.02 * side && recording->high[axis] <= 1.02 * side;
    }
    return fits;
}

/* A scene may be in other units than the tracks, so its torus counts only if they reach across it. */
static void take_scene_torus(FitRecording *recording, const volery_scene *scene, MotionOptions *options) {
    if (!scene || options->no_torus || options->torus[0] > 0 || !recording_fits_box(recording, scene)) return;
    const Space space = space_of_scene(scene);
    for (int axis = 0; axis < space.dimensions; axis++)
        if (space.torus[axis] > 0 && recording->high[axis] - recording->low[axis] > 0.8 * space.torus[axis])
            memcpy(options->torus, space.torus, sizeof space.torus);
}

static double step_along(const FitRecording *recording, size_t from_row, size_t to_row, int axis) {
    const TrackTable *table = &recording->raw.table;
    const double *place = table->position + axis;
    return torus_offset(recording->space.torus[axis], place[from_row * (size_t)table->dimensions],
                        place[to_row * (size_t)table->dimensions]);
}

/* Independent errors give a third difference 20 times their variance, and the animals' own motion adds to it.
 */
static bool bound_noise(FitRecording *recording) {
    const TrackTable *table = &recording->raw.table;
    const size_t stride = table->row_count / NOISE_SAMPLES + 1;
    Array sizes = {0};
    bool ok = true;
    for (size_t row = 0, frame = 0; ok && row < table->row_count; row += stride) {
        while (row >= table->frames[frame].first + table->frames[frame].count) frame++;
        TrackCursor at[4] = {{frame, row}};
        int found = 1;
        while (found < 4 && (at[found] = at[found - 1], track_cursor_step(table, &at[found], 1))) found++;
        for (int axis = 0; ok && found == 4 && axis < table->dimensions; axis++) {
            const double size = fabs(step_along(recording, at[0].row, at[3].row, axis) -
                                     3 * step_along(recording, at[1].row, at[2].row, axis));
            ok = array_append(&sizes, &size, sizeof size);
        }
    }
    if (ok && sizes.count > 0) {
        qsort(sizes.items, sizes.count, sizeof(double), compare_doubles);
        const double median = ((double *)sizes.items)[sizes.count / 2];
        recording->largest_noise = 1.25 * median / 0.6745 / sqrt(20);
    }
    free(sizes.items);
    return ok;
}

static bool assign_boids(FitRecording *recording) {
    const TrackTable *table = &recording->raw.table;
    size_t *last_row = calloc(table->animal_count, sizeof *last_row), idle_count = 0;
    uint32_t *idle = calloc(table->animal_count, sizeof *idle);
    uint32_t *boids = recording->boid_of_animal = calloc(table->animal_count, sizeof *boids);
    const bool ok = last_row && idle && boids;
    for (size_t row = 0; ok && row < table->row_count; row++) last_row[table->animal[row]] = row;
    for (size_t animal = 0; ok && animal < table->animal_count; animal++) boids[animal] = NO_BOID;
    for (const TrackedFrame *frame = table->frames; ok && frame < table->frames + table->frame_count;
         frame++) {
        for (size_t row = frame->first; row < frame->first + frame->count; row++)
            if (boids[table->animal[row]] == NO_BOID && !table->animals[table->animal[row]].predator)
                boids[table->animal[row]] = idle_count ? idle[--idle_count] : (uint32_t)recording->count++;
        for (size_t row = frame->first; row < frame->first + frame->count; row++)
            if (last_row[table->animal[row]] == row && boids[table->animal[row]] != NO_BOID)
                idle[idle_count++] = boids[table->animal[row]];
    }
    free(last_row);
    free(idle);
    return ok;
}

/* The last step, which is the velocity that most models have; at the start of a track, the next. */
static void difference_velocity(const FitRecording *recording, TrackCursor cursor, double velocity[3]) {
    TrackCursor before = cursor, after = cursor;
    if (!track_cursor_step(&recording->raw.table, &before, -1))
        (void)track_cursor_step(&recording->raw.table, &after, 1);
    for (int axis = 0; axis < recording->space.dimensions; axis++)
        velocity[axis] = step_along(recording, before.row, after.row, axis) / recording->interval;
}

/* A tracker's own velocities may be in another unit than its positions and times imply. */
static bool velocities_agree(const FitRecording *recording) {
    const TrackTable *table = &recording->raw.table;
    double own = 0, implied = 0;
    for (size_t index = 0; index < table->frame_count && index < COMPARED_FRAMES; index++)
        for (size_t row = table->frames[index].first;
             row < table->frames[index].first + table->frames[index].count; row++) {
            double given[3] = {0}, velocity[3] = {0};
            memcpy(given, &table->velocity[row * (size_t)table->dimensions],
                   (size_t)table->dimensions * sizeof *given);
            if (isnan(given[0])) return false;
            difference_velocity(recording, (TrackCursor){index, row}, velocity);
            own += sqrt(dot3(given, given)), implied += sqrt(dot3(velocity, velocity));
        }
    return own > implied / 1.5 && own < implied * 1.5;
}

/* Moves a boid that is next seen in the frame `seen` back to the start. Otherwise its track would jump after
 * the gap, and a flight's speeds would vary more than the animals'. */
static void rewind_to_start(const FitRecording *recording, const Bout *bout, TrackCursor seen,
                            volery_boid *boid) {
    const TrackTable *table = &recording->raw.table;
    const double late = (double)(table->frames[seen.frame].number - table->frames[bout->start].number) /
                        (double)table->frame_stride;
    const TrackedFrame *before = &table->frames[bout->start - (bout->start > bout->first)];
    for (size_t row = before->first; late > 0 && row < before->first + before->count; row++)
        for (int axis = 0; table->animal[row] == table->animal[seen.row] && axis < table->dimensions; axis++)
            boid->velocity[axis] =
                step_along(recording, row, seen.row, axis) / ((late + 1) * recording->interval);
    for (int axis = 0; late <= LONGEST_REWIND && axis < table->dimensions; axis++)
        boid->position[axis] -= late * recording->interval * boid->velocity[axis];
}

/* A boid whose animal is missing at the start takes its state from where it is next seen. Until a flight
 * starts, `species` holds its animal. */
static void fill_start(const FitRecording *recording, Bout *bout, size_t last, const double *velocities) {
    const TrackTable *table = &recording->raw.table;
    const size_t axes = (size_t)table->dimensions;
    for (size_t boid = 0; boid < recording->count; boid++) bout->boids[boid].id = NO_BOID;
    size_t missing = recording->count;
    for (size_t index = bout->start; missing > 0 && index < last; index++)
        for (size_t row = table->frames[index].first;
             row < table->frames[index].first + table->frames[index].count; row++) {
            const uint32_t id = recording->boid_of_animal[table->animal[row]];
            if (id == NO_BOID || bout->boids[id].id != NO_BOID) continue;
            volery_boid *boid = &bout->boids[id];
            *boid = (volery_boid){.id = id, .species = table->animal[row]};
            memcpy(boid->position, &table->position[row * axes], axes * sizeof(double));
            if (velocities && !isnan(velocities[row * axes]))
                memcpy(boid->velocity, &velocities[row * axes], axes * sizeof(double));
            else
                difference_velocity(recording, (TrackCursor){index, row}, boid->velocity);
            rewind_to_start(recording, bout, (TrackCursor){index, row}, boid);
            missing--;
        }
    for (size_t boid = 0; boid < recording->count; boid++) bout->boids[boid].id = (uint32_t)boid;
}

static bool find_bouts(FitRecording *recording) {
    const TrackTable *table = &recording->raw.table;
    const double *velocities = table->velocity && velocities_agree(recording) ? table->velocity : NULL;
    for (size_t first = 0, end = 1; first < table->frame_count; first = end++) {
        while (end < table->frame_count &&
               (table->frames[end].number - table->frames[end - 1].number) / table->frame_stride <=
                   LONGEST_PAUSE)
            end++;
        Bout bout = {first, first, end, calloc(recording->count + 1, sizeof(volery_boid))};
        if (!bout.boids || !array_append(&recording->bouts, &bout, sizeof bout)) {
            free(bout.boids);
            return false;
        }
        Bout *added = (Bout *)recording->bouts.items + recording->bouts.count - 1;
        if (first == 0)
            fill_start(recording, added, table->frame_count, velocities);
        else
            memcpy(added->boids, added[-1].boids, recording->count * sizeof(volery_boid));
        added->start += !velocities && end > first + 1;
        fill_start(recording, added, end, velocities);
        recording->intervals +=
            (uint64_t)((table->frames[end - 1].number - table->frames[added->start].number) /
                       table->frame_stride);
    }
    return true;
}

bool recording_measure(const FitRecording *recording, TrackTable *tracks, double values[STATISTIC_COUNT],
                       Failure *failure) {
    Motion motion;
    const bool ok = motion_prepare(&motion, tracks, &recording->processing, NULL, failure) &&
                    motion_measure(&motion, &recording->space.walls, recording->thinning, values, failure);
    motion_free(&motion);
    return ok;
}

bool recording_analyze(const FitRecording *recording, const char *name, TrackTable *tracks,
                       Analysis *analysis, Failure *failure) {
    const AnalysisOptions options = {
        .motion = recording->processing, .walls = recording->space.walls, .patterns = true, .threads = 1};
    if (!analysis_from_table(analysis, name, tracks, &options, failure)) return false;
    analysis->motion.options.scale = recording->raw.options.scale; /* which names the unit */
    return true;
}

bool recording_set_walls(FitRecording *recording, const Walls *walls, Failure *failure) {
    recording->space.walls = *walls;
    TrackTable copy;
    if (track_table_copy(&copy, &recording->raw.table))
        return recording_measure(recording, &copy, recording->observed, failure);
    track_table_free(&copy);
    return OUT_OF_MEMORY(failure);
}

static bool check_enough(const FitRecording *recording, Failure *failure) {
    const double *observed = recording->observed;
    const size_t frames = recording->raw.table.frame_count;
    if (frames < MIN_FIT_FRAMES)
        return REFUSE(failure, "a fit needs at least %d frames, and there %s %zu; give a longer recording",
                      MIN_FIT_FRAMES, frames == 1 ? "is" : "are", frames);
    if (!(observed[STATISTIC_SPACING] > 0))
        return REFUSE(failure,
                      "a fit needs at least 2 animals in a frame; see --ids, --columns and --layout");
    if (observed[STATISTIC_MEAN_SPEED] == 0)
        return REFUSE(failure, "no animal moves, so there is nothing to fit");
    return (!isnan(observed[STATISTIC_TURNING_RATE]) && !isnan(observed[STATISTIC_POLARIZATION])) ||
           REFUSE(failure, "too few frames in a row have 2 animals that move; --fill N closes gaps");
}

bool fit_recording_open(FitRecording *recording, const char *name, TrackTable *table,
                        const MotionOptions *options, const volery_scene *scene, Failure *failure) {
    *recording = (FitRecording){.name = name, .space = {.dimensions = table->dimensions}};
    MotionOptions scaling = *options;
    scaling.fill = scaling.smooth = 0;
    find_bounds(recording, table, options->scale > 0 ? options->scale : table->scale > 0 ? table->scale : 1);
    take_scene_torus(recording, scene, &scaling);
    Motion *raw = &recording->raw;
    bool ok = motion_prepare(raw, table, &scaling, NULL, failure);
    if (ok) {
        recording->processing = raw->options;
        recording->processing.scale = 1;
        recording->processing.fill = options->fill;
        recording->processing.smooth = options->smooth;
        recording->processing.no_torus = raw->options.torus[0] == 0;
        memcpy(recording->space.torus, raw->options.torus, sizeof raw->options.torus);
        recording->interval = raw->frame_time * (double)raw->table.frame_stride;
        recording->thinning = (size_t)fmin((double)raw->table.row_count / NEIGHBOR_SAMPLES + 2, MAX_THINNING);
        ok = (assign_boids(recording) && find_bouts(recording) && bound_noise(recording)) ||
             OUT_OF_MEMORY(failure);
        free(raw->table.velocity);
        raw->table.velocity = NULL;
    }
    ok = ok && recording_set_walls(recording, &(Walls){.shape = WALLS_NONE}, failure) &&
         check_enough(recording, failure);
    if (!ok) failure_locate(failure, "%s", name);
    return ok;
}

void fit_recording_free(FitRecording *recording) {
    for (size_t i = 0; i < recording->bouts.count; i++) free(((Bout *)recording->bouts.items)[i].boids);
    free(recording->bouts.items);
    free(recording->boid_of_animal);
    motion_free(&recording->raw);
    *recording = (FitRecording){0};
}

json_t *recording_describe(const FitRecording *recording) {
    const TrackTable *table = &recording->raw.table;
    uLong sum = crc32_z(0, (const Bytef *)table->position,
                        table->row_count * (size_t)table->dimensions * sizeof(double));
    sum = crc32_z(sum, (const Bytef *)table->animal, table->row_count * sizeof *table->animal);
    for (size_t i = 0; i < table->frame_count; i++)
        sum = crc32_z(sum, (const Bytef *)&table->frames[i].number, sizeof table->frames[i].number);
    json_t *observed = json_array();
    for (int i = 0; i < STATISTIC_COUNT; i++)
        if (json_array_append_new(observed, json_from_number(recording->observed[i])) != 0) {
            json_decref(observed);
            return NULL;
        }
    return json_pack("{sI si si so}", "checksum", (json_int_t)sum, "fill", recording->processing.fill,
                     "smooth", recording->processing.smooth, "statistics", observed);
}
