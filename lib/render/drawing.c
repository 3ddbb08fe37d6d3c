/* Sorts the birds, and builds a separate draw list for each batch of them. */
#include "lib/render/drawing.h"

#include "lib/render/composer.h"
#include "lib/render/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, PREFETCH_DISTANCE = 8 };

/* The boids are numbered first, and then the predators. */
typedef struct ComposeTask {
    Drawing *drawing;
    Composer composer;
    AgentGroup groups[2];
    size_t boids, birds;
    const uint64_t *order; /* in 3D */
} ComposeTask;

/* An integer key that sorts floats in descending order. */
static uint32_t farthest_first(float depth) {
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : ~bits & UINT32_MAX >> 1;
}

static void project_batch(void *context, size_t index, int worker) {
    (void)worker;
    const ComposeTask *task = context;
    BatchRange batch = batch_at(index, task->birds);
    for (size_t number = batch.first; number < batch.end; number++) {
        bool is_predator = number >= task->boids;
        const Bird *bird =
            &task->groups[is_predator].history->birds[is_predator ? number - task->boids : number];
        Projection projected = camera_project(&task->composer.shot->camera, bird->position);
        task->drawing->projected[number] = projected;
        task->drawing->sort_keys[number] = (uint64_t)farthest_first(projected.depth) << 32 | number;
    }
}

static bool project(ComposeTask *task, volery_world *workers) {
    Drawing *drawing = task->drawing;
    Projection *projected =
        array_reserve(drawing->projected, &drawing->seen_capacity, task->birds, sizeof *projected);
    if (projected) drawing->projected = projected;
    uint64_t *sort_keys =
        array_reserve(drawing->sort_keys, &drawing->sort_key_capacity, 2 * task->birds, sizeof *sort_keys);
    if (sort_keys) drawing->sort_keys = sort_keys;
    if (projected && sort_keys) parallel_run(workers, project_batch, task, batch_count(task->birds));
    return projected && sort_keys;
}

/* A radix sort, so birds at one depth stay in the order of their ids. */
static const uint64_t *radix_sort(uint64_t *sort_keys, size_t count) {
    uint64_t *spare = sort_keys + count;
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t index = 0; index < count; index++) next[(sort_keys[index] >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
        for (size_t index = 0; index < count; index++)
            spare[next[(sort_keys[index] >> shift) % DIGITS]++] = sort_keys[index];
        uint64_t *sorted = spare;
        spare = sort_keys;
        sort_keys = sorted;
    }
    return sort_keys;
}

/* A macro, because GCC treats a function that only prefetches as having no effect, and drops it. */
#define PREFETCH_BOID(history, index)                                                                        \
    do {                                                                                                     \
        if ((index) >= (history)->count) break;                                                              \
        PREFETCH(&(history)->birds[index]);                                                                  \
        PREFETCH(&(history)->birds[index].knot_count);                                                       \
        if ((history)->length < 3) break;                                                                    \
        PREFETCH(history_knot(history, index, 0));                                                           \
        PREFETCH(history_knot(history, index, 2));                                                           \
    } while (0)

static void add_by_depth(const ComposeTask *task, const Composer *composer, BatchRange batch) {
    const TrailHistory *boids = task->groups->history;
    for (size_t slot = batch.first; slot < batch.end; slot++) {
        size_t upcoming =
            slot + PREFETCH_DISTANCE < batch.end ? (uint32_t)task->order[slot + PREFETCH_DISTANCE] : SIZE_MAX;
        PREFETCH_BOID(boids, upcoming);
        size_t number = (uint32_t)task->order[slot];
        bool is_predator = number >= task->boids;
        add_trail(composer, &task->groups[is_predator], is_predator ? number - task->boids : number);
        add_bird(composer, &task->groups[is_predator], is_predator ? number - task->boids : number);
    }
}

/* In 2D the items are each boid's trail, then each body, and then the same for the predators. */
static void add_item(const ComposeTask *task, const Composer *composer, size_t item) {
    const AgentGroup *group = &task->groups[item >= 2 * task->boids];
    size_t index = group->is_predator ? item - 2 * task->boids : item;
    if (index < group->history->count)
        add_trail(composer, group, index);
    else
        add_bird(composer, group, index - group->history->count);
}

/* The order of specks is invisible, so a batch of them is sorted by y. A band's primitives are then
 * contiguous in memory. */
static void add_downwards(const ComposeTask *task, const Composer *composer, BatchRange batch) {
    enum { STRIPES = 128 };
    const TrailHistory *boids = task->groups->history;
    const size_t count = batch.end - batch.first;
    const float per_pixel = STRIPES / (float)composer->shot->height;
    uint8_t stripes[BATCH_BIRDS];
    uint16_t order[BATCH_BIRDS] = {0}, next[STRIPES + 1] = {0};
    for (size_t slot = 0; slot < count; slot++) {
        size_t item = batch.first + slot, index = item < boids->count ? item : item - boids->count;
        float y = camera_project(&composer->shot->camera, boids->birds[index].position).y;
        stripes[slot] = (uint8_t)clamp(y * per_pixel, 0, STRIPES - 1);
        next[stripes[slot] + 1]++;
    }
    for (int stripe = 0; stripe < STRIPES; stripe++) next[stripe + 1] += next[stripe];
    for (size_t slot = 0; slot < count; slot++) order[next[stripes[slot]]++] = (uint16_t)slot;
    for (size_t slot = 0; slot < count; slot++) {
        size_t upcoming = batch.first + order[(slot + PREFETCH_DISTANCE) % BATCH_BIRDS];
        PREFETCH_BOID(boids, upcoming);
        add_item(task, composer, batch.first + order[slot]);
    }
}

static void add_flat(const ComposeTask *task, const Composer *composer, BatchRange batch) {
    if (task->groups->speck_cloud == 1 && !composer->shot->plain && batch.end <= 2 * task->boids)
        add_downwards(task, composer, batch);
    else
        for (size_t item = batch.first; item < batch.end; item++) add_item(task, composer, item);
}

static size_t item_count(const ComposeTask *task) { return task->order ? task->birds : 2 * task->birds; }

static void add_items(const ComposeTask *task, const Composer *composer, BatchRange batch) {
    (task->order ? add_by_depth : add_flat)(task, composer, batch);
}

/* Fills a local copy of the list, to avoid false sharing with its neighbours. */
static void compose_batch(void *context, size_t index, int worker) {
    (void)worker;
    const ComposeTask *task = context;
    DrawList *stored = &task->drawing->lists[index + 1], list = *stored;
    Composer composer = task->composer;
    composer.list = &list;
    draw_list_begin(&list, task->composer.list->background, task->composer.list->clip);
    add_items(task, &composer, batch_at(index, item_count(task)));
    *stored = list;
}

static bool prepare(ComposeTask *task, volery_world *workers) {
    Drawing *drawing = task->drawing;
    const Shot *shot = task->composer.shot;
    bool is_3d = shot->space->dimensions == 3, shaded = shot->look->density > 0;
    if ((is_3d || shaded) && !project(task, workers)) return false;
    if (is_3d) task->order = radix_sort(drawing->sort_keys, task->birds);
    if (!shaded) return true;
    task->groups->density = &drawing->density;
    return density_grid_build(&drawing->density, shot, drawing->projected, task->boids,
                              boid_area(&task->composer, task->groups));
}

bool drawing_compose(Drawing *drawing, const Shot *shot, volery_world *workers) {
    ComposeTask task = {.drawing = drawing,
                        .boids = shot->history->count,
                        .birds = shot->history->count + shot->predators->count};
    DrawList *lists = array_reserve_zeroed(drawing->lists, &drawing->list_capacity,
                                           batch_count(2 * task.birds) + 2, sizeof *lists);
    if (!lists) return false;
    drawing->lists = lists;
    drawing->list_count = 1;
    task.composer = compose_begin(shot, lists, task.groups);
    if (!prepare(&task, workers)) return false;

    add_box(&task.composer);
    if (shot->plain) {
        add_items(&task, &task.composer, (BatchRange){0, item_count(&task)});
    } else {
        size_t batches = batch_count(item_count(&task));
        parallel_run(workers, compose_batch, &task, batches);
        drawing->list_count = batches + 2;
        task.composer.list = &lists[batches + 1];
        draw_list_begin(task.composer.list, lists->background, lists->clip);
    }
    add_border(&task.composer);
    add_figures(&task.composer);
    for (size_t index = 0; index < drawing->list_count; index++)
        if (lists[index].failed) return false;
    return true;
}

void drawing_free(Drawing *drawing) {
    for (size_t index = 0; index < drawing->list_capacity; index++) draw_list_free(&drawing->lists[index]);
    free(drawing->lists);
    free(drawing->projected);
    free(drawing->sort_keys);
    free(drawing->density.cells);
    *drawing = (Drawing){0};
}
