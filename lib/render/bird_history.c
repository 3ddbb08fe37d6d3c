/* Tracks boids by id from step to step, as they change rows, spawn and die. */
#include "lib/render/bird_history.h"

#include "lib/render/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Trails are drawn in straight segments of about this many pixels, and this many steps at most. */
#define SEGMENT_PIXELS 10.0
#define SEGMENT_STEPS 12.0

TrailHistory history_plan(const Space *space, double steps, double step_length, double scale,
                          double knots_each) {
    double step_pixels = step_length * scale;
    double max_knots = fmin(fmax(floor(knots_each), 3), HISTORY_MAX_KNOTS);

    double stride = fmin(floor(SEGMENT_PIXELS / step_pixels), fmin(SEGMENT_STEPS, ceil(steps / 2)));
    stride = fmax(stride, ceil(steps / (max_knots - 1)));
    /* On a torus, a segment longer than half the box would be drawn the other way round. */
    for (int axis = 0; space->wraps && axis < space->dimensions; axis++)
        stride = fmin(stride, floor(0.45 * space->size[axis] / step_length));
    stride = fmax(stride, 1);
    return (TrailHistory){.stride = (int)stride,
                          .length = steps > 0 ? (int)fmin(ceil(steps / stride) + 1, max_knots) : 0};
}

static int compare_ids(const void *left, const void *right) {
    uint32_t a = ((const Bird *)left)->id, b = ((const Bird *)right)->id;
    return (a > b) - (a < b);
}

Bird *history_find(const TrailHistory *history, uint32_t id) {
    if (history->count == 0) return NULL;
    if (id < history->count && history->birds[id].id == id) return &history->birds[id];
    Bird key = {.id = id};
    return bsearch(&key, history->birds, history->count, sizeof key, compare_ids);
}

/* Rebuilds the list of birds, keeping the trails of the survivors. */
static bool rebuild_birds(TrailHistory *history, const volery_flock *flock) {
    size_t length = (size_t)history->length;
    Bird *birds = calloc(flock->count + 1, sizeof *birds);
    Knot *knots = calloc(flock->count + 1, (length ? length : 1) * sizeof *knots);
    if (!birds || !knots) {
        free(birds);
        free(knots);
        return false;
    }
    for (size_t row = 0; row < flock->count; row++) birds[row].id = flock->id[row];
    qsort(birds, flock->count, sizeof *birds, compare_ids);
    for (size_t index = 0; index < flock->count; index++) {
        const Bird *before = history_find(history, birds[index].id);
        if (!before) continue;
        birds[index].knot_count = before->knot_count;
        memcpy(&knots[index * length], &history->knots[(size_t)(before - history->birds) * length],
               length * sizeof *knots);
    }
    free(history->birds);
    free(history->knots);
    history->birds = birds;
    history->knots = knots;
    history->count = flock->count;
    return true;
}

typedef struct GatherTask {
    TrailHistory *history;
    const volery_flock *flock;
    const Tint *tints;
    bool found_unknown_id[VOLERY_MOST_THREADS]; /* this thread found a boid that is not in the list */
} GatherTask;

static void gather_batch(void *context, size_t index, int worker) {
    enum { ROWS_AHEAD = 16 };
    GatherTask *task = context;
    const TrailHistory *history = task->history;
    const volery_flock *flock = task->flock;
    BatchRange batch = batch_at(index, flock->count);
    for (size_t row = batch.first; row < batch.end; row++) {
        if (row + ROWS_AHEAD < batch.end && flock->id[row + ROWS_AHEAD] < history->count)
            PREFETCH(&history->birds[flock->id[row + ROWS_AHEAD]].id);
        Bird *bird = history_find(history, flock->id[row]);
        if (!bird) {
            task->found_unknown_id[worker] = true;
            return;
        }
        if (task->tints) bird->tint = task->tints[row];
        bird->species = (uint8_t)(flock->species ? flock->species[row] % LOOK_SPECIES : 0);
        bird->behavior = (uint8_t)(flock->behavior ? flock->behavior[row] : 0);
        for (int axis = 0; axis < flock->dimensions; axis++) {
            bird->position[axis] = flock->position[axis][row];
            bird->velocity[axis] = flock->velocity[axis][row];
        }
    }
}

/* Returns false if the flock's ids differ from the list's. */
static bool gather(TrailHistory *history, const volery_flock *flock, const Tint *tints,
                   volery_world *workers) {
    if (flock->count != history->count) return false;
    GatherTask task = {history, flock, tints, {false}};
    parallel_run(workers, gather_batch, &task, batch_count(flock->count));
    for (int worker = 0; worker < worker_count(workers); worker++)
        if (task.found_unknown_id[worker]) return false;
    return true;
}

static void shift_to_origin(TrailHistory *history, const double origin[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float shift = (float)(history->origin[axis] - origin[axis]);
        history->origin[axis] = origin[axis];
        if (shift == 0) continue;
        for (size_t index = 0; index < history->count * (size_t)history->length; index++)
            history->knots[index].position[axis] += shift;
    }
}

static void append_knots(void *context, size_t number, int worker) {
    (void)worker;
    const TrailHistory *history = context;
    BatchRange batch = batch_at(number, history->count);
    for (size_t index = batch.first; index < batch.end; index++) {
        Bird *bird = &history->birds[index];
        Knot *knot = &history->knots[index * (size_t)history->length + (size_t)history->newest];
        memcpy(knot->position, bird->position, sizeof knot->position);
        knot->tint = bird->tint;
        if (bird->knot_count < history->length) bird->knot_count++;
    }
}

bool history_record(TrailHistory *history, const volery_flock *flock, const Tint *tints, uint64_t step,
                    volery_world *workers) {
    if (!gather(history, flock, tints, workers) &&
        !(rebuild_birds(history, flock) && gather(history, flock, tints, workers)))
        return false;
    shift_to_origin(history, flock->origin);
    if (history->started && step == history->step) return true;
    if (step != history->step + 1)
        for (size_t index = 0; index < history->count; index++) history->birds[index].knot_count = 0;
    history->started = true;
    history->step = step;
    if (history->length == 0 || step % (uint64_t)history->stride != 0) return true;
    history->newest = (history->newest + 1) % history->length;
    parallel_run(workers, append_knots, history, batch_count(history->count));
    return true;
}

void history_free(TrailHistory *history) {
    free(history->birds);
    free(history->knots);
    free(history->rotations);
    volery_instancer_destroy(history->instancer);
    history->birds = NULL;
    history->knots = NULL;
    history->rotations = NULL;
    history->instancer = NULL;
    history->count = history->rotation_capacity = 0;
}
