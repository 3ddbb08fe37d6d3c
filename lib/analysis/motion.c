/* Prepares a table of tracks, and finds each animal's velocity from the frames on either side. */
#include "lib/analysis/motion.h"

#include "lib/analysis/gaps.h"
#include "lib/analysis/torus.h"
#include "lib/analysis/torus_choice.h"
#include "lib/analysis/track_cursor.h"
#include "lib/text/species_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Near a gap or an end the window shrinks on both sides, so that it never drags an animal along its path. */
static void smooth_row(const Motion *motion, TrackCursor middle, const double *values, bool wraps,
                       double *mean) {
    const size_t axes = (size_t)motion->table.dimensions;
    TrackCursor ends[2] = {middle, middle};
    double offset[2][3] = {{0}}, sum[3] = {0}, count = 1;
    for (int radius = 1; 2 * radius < motion->options.smooth; radius++) {
        TrackCursor next[2] = {ends[0], ends[1]};
        if (!track_cursor_step(&motion->table, &next[0], -1) ||
            !track_cursor_step(&motion->table, &next[1], 1))
            break;
        if (isnan(values[next[0].row * axes]) || isnan(values[next[1].row * axes])) break;
        for (int side = 0; side < 2; side++) {
            for (size_t axis = 0; axis < axes; axis++) {
                double from = values[ends[side].row * axes + axis], to = values[next[side].row * axes + axis];
                offset[side][axis] += wraps ? torus_offset(motion->options.torus[axis], from, to) : to - from;
                sum[axis] += offset[side][axis];
            }
            ends[side] = next[side];
        }
        count += 2;
    }
    for (size_t axis = 0; axis < axes; axis++)
        mean[axis] = values[middle.row * axes + axis] + sum[axis] / count;
}

static bool smooth(const Motion *motion, double **values, bool wraps) {
    const TrackTable *table = &motion->table;
    if (motion->options.smooth < 3 || !*values) return true;
    const size_t axes = (size_t)table->dimensions;
    double *means = calloc(table->row_count, axes * sizeof *means);
    if (!means) return false;
    for (size_t index = 0; index < table->frame_count; index++) {
        const TrackedFrame *frame = &table->frames[index];
        for (size_t row = frame->first; row < frame->first + frame->count; row++)
            smooth_row(motion, (TrackCursor){index, row}, *values, wraps, &means[row * axes]);
    }
    free(*values);
    *values = means;
    return true;
}

static bool parse_uint32(const char *name, uint32_t *whole) {
    size_t length = strlen(name);
    if (length == 0 || length > 10 || strspn(name, "0123456789") < length) return false;
    unsigned long long value = strtoull(name, NULL, 10);
    *whole = (uint32_t)value;
    return value < UINT32_MAX;
}

/* A simulated boid keeps its id, on which its own vision may depend. */
static void assign_ids(Motion *motion) {
    bool numbered = true;
    uint32_t *ids = motion->ids;
    for (size_t i = 0; numbered && i < motion->table.animal_count; i++)
        numbered = parse_uint32(motion->table.animals[i].name, &ids[i]) && (i == 0 || ids[i] > ids[i - 1]);
    for (size_t i = 0; !numbered && i < motion->table.animal_count; i++) ids[i] = (uint32_t)i;
}

static bool assign_species(Motion *motion, const volery_scene *scene, Failure *failure) {
    const SpeciesNames names = species_names(scene);
    for (size_t i = 0; names.count > 1 && i < motion->table.animal_count; i++) {
        const Animal *animal = &motion->table.animals[i];
        if (!animal->species || animal->predator) continue;
        uint32_t *kind = &motion->species[i];
        while (*kind < names.count && strcmp(names.name[*kind], animal->species) != 0) ++*kind;
        if (*kind == names.count && !(parse_uint32(animal->species, kind) && *kind < names.count))
            return REFUSE(failure,
                          "animal \"%.60s\" is of the species \"%.60s\", which the scene lacks; leave it out "
                          "with --ids, or give --columns species=none",
                          animal->name, animal->species);
    }
    return true;
}

static bool check_options(const MotionOptions *options, Failure *failure) {
    if (!(options->fps >= 0 && options->scale >= 0 && isfinite(options->fps + options->scale)))
        return REFUSE(failure, "--fps and --scale must be numbers above 0");
    if (options->fill < 0 || options->fill > MAX_FILL_FRAMES)
        return REFUSE(failure, "--fill must be from 0 to %d frames", MAX_FILL_FRAMES);
    return options->smooth == 0 ||
           (options->smooth > 0 && options->smooth <= MAX_SMOOTH_FRAMES && options->smooth % 2 == 1) ||
           REFUSE(failure, "--smooth must be an odd number of frames up to %d, such as 5, not %d",
                  MAX_SMOOTH_FRAMES, options->smooth);
}

static void rescale(TrackTable *table, double scale) {
    for (size_t i = 0; scale != 1 && i < table->row_count * (size_t)table->dimensions; i++) {
        table->position[i] *= scale;
        if (table->velocity) table->velocity[i] *= scale;
    }
}

bool motion_prepare(Motion *motion, TrackTable *table, const MotionOptions *options,
                    const volery_scene *scene, Failure *failure) {
    *motion = (Motion){.table = *table, .options = *options};
    *table = (TrackTable){0};
    table = &motion->table;
    if (!check_options(options, failure)) return false;
    if (scene && volery_scene_number(scene, "dimensions") != table->dimensions)
        return REFUSE(failure, "the tracks are in %dD, and the scene is not; give --set dimensions=%d",
                      table->dimensions, table->dimensions);
    if (options->scale == 0) motion->options.scale = table->scale > 0 ? table->scale : 1;
    if (table->frame_stride < 1) table->frame_stride = 1;
    motion->timed = options->fps > 0 || table->time_per_frame > 0;
    motion->frame_time = motion->timed ? table->time_per_frame : 1;
    if (options->fps > 0) motion->frame_time = 1 / options->fps;

    motion->ids = calloc(table->animal_count + 1, sizeof *motion->ids);
    motion->species = calloc(table->animal_count + 1, sizeof *motion->species);
    if (!motion->ids || !motion->species) return OUT_OF_MEMORY(failure);
    assign_ids(motion);
    if (!choose_torus(motion, scene, failure) || (scene && !assign_species(motion, scene, failure)))
        return false;
    rescale(table, motion->options.scale);
    const size_t recorded_rows = table->row_count;
    if (!fill_gaps(table, options->fill, motion->options.torus, failure)) return false;
    motion->filled = table->row_count - recorded_rows;
    if (!smooth(motion, &table->position, true) || !smooth(motion, &table->velocity, false))
        return OUT_OF_MEMORY(failure);
    for (size_t i = 0; i < table->frame_count; i++)
        if (table->frames[i].count > motion->max_rows) motion->max_rows = table->frames[i].count;
    return true;
}

void motion_free(Motion *motion) {
    track_table_free(&motion->table);
    free(motion->ids);
    free(motion->species);
    *motion = (Motion){0};
}

/* Returns how many neighbouring frames the velocity comes from: 0, 1 or 2. The file's own counts as 2. */
static int make_boid(const Motion *motion, TrackCursor cursor, volery_boid *boid) {
    const TrackTable *table = &motion->table;
    const size_t axes = (size_t)table->dimensions, animal = table->animal[cursor.row];
    *boid = (volery_boid){.id = motion->ids[animal], .species = motion->species[animal]};
    const double *here = &table->position[cursor.row * axes];
    memcpy(boid->position, here, axes * sizeof *here);
    if (table->velocity) {
        if (isnan(table->velocity[cursor.row * axes])) return 0;
        memcpy(boid->velocity, &table->velocity[cursor.row * axes], axes * sizeof *here);
        return 2;
    }
    TrackCursor before = cursor, after = cursor;
    int sides = track_cursor_step(&motion->table, &before, -1) + track_cursor_step(&motion->table, &after, 1);
    for (size_t axis = 0; sides > 0 && axis < axes; axis++) {
        double from = table->position[before.row * axes + axis],
               to = table->position[after.row * axes + axis];
        const double side = motion->options.torus[axis];
        double displacement =
            side > 0 ? torus_offset(side, here[axis], to) - torus_offset(side, here[axis], from) : to - from;
        boid->velocity[axis] = displacement / (sides * (double)table->frame_stride * motion->frame_time);
    }
    return sides;
}

FrameCounts motion_frame(const Motion *motion, size_t index, volery_boid *boids) {
    const TrackTable *table = &motion->table;
    const TrackedFrame *frame = &table->frames[index];
    FrameCounts counts = {0};
    for (size_t row = frame->first; row < frame->first + frame->count; row++) {
        if (table->animals[table->animal[row]].predator) {
            counts.predators++;
            continue;
        }
        volery_boid boid;
        if (make_boid(motion, (TrackCursor){index, row}, &boid) < 2) {
            memset(boid.velocity, 0, sizeof boid.velocity);
            boids[counts.animals++] = boid;
            continue;
        }
        boids[counts.animals++] = boids[counts.with_velocity];
        boids[counts.with_velocity++] = boid;
        counts.moving += boid.velocity[0] != 0 || boid.velocity[1] != 0 || boid.velocity[2] != 0;
    }
    return counts;
}

size_t motion_frame_for_display(const Motion *motion, size_t index, volery_boid *boids) {
    const TrackedFrame *frame = &motion->table.frames[index];
    size_t count = 0;
    for (size_t row = frame->first; row < frame->first + frame->count; row++)
        if (!motion->table.animals[motion->table.animal[row]].predator)
            make_boid(motion, (TrackCursor){index, row}, &boids[count++]);
    return count;
}

void motion_accelerations(const Motion *motion, size_t index, Acceleration *accelerations) {
    const TrackTable *table = &motion->table;
    const TrackedFrame *frame = &table->frames[index];
    const double span = 2 * (double)table->frame_stride * motion->frame_time;
    for (size_t row = frame->first; row < frame->first + frame->count; row++) {
        TrackCursor before = {index, row}, after = before;
        volery_boid earlier, later;
        if (table->animals[table->animal[row]].predator || make_boid(motion, before, &earlier) < 2) continue;
        const bool known = track_cursor_step(table, &before, -1) && track_cursor_step(table, &after, 1) &&
                           make_boid(motion, before, &earlier) == 2 && make_boid(motion, after, &later) == 2;
        for (int axis = 0; axis < 3; axis++)
            accelerations->along[axis] = known ? (later.velocity[axis] - earlier.velocity[axis]) / span : NAN;
        accelerations++;
    }
}

double motion_speed(const Motion *motion, TrackCursor cursor) {
    volery_boid boid;
    return make_boid(motion, cursor, &boid) < 2
               ? NAN
               : hypot(hypot(boid.velocity[0], boid.velocity[1]), boid.velocity[2]);
}

double motion_time(const Motion *motion, size_t index) {
    const TrackedFrame *frame = &motion->table.frames[index];
    if (motion->options.fps > 0) return (double)frame->number / motion->options.fps;
    return isnan(frame->time) ? (double)frame->number * motion->frame_time : frame->time;
}

size_t motion_find_animal(const Motion *motion, uint32_t id) {
    const uint32_t *found = bsearch(&id, motion->ids, motion->table.animal_count, sizeof id, compare_uint32);
    return found ? (size_t)(found - motion->ids) : motion->table.animal_count;
}

const char *motion_animal_name(const Motion *motion, uint32_t id) {
    const size_t animal = motion_find_animal(motion, id);
    return animal < motion->table.animal_count ? motion->table.animals[animal].name : "";
}
