/* Follows a flock's poses by id from frame to frame, and fills a host's arrays from them. */
#include "base/error.h"
#include "base/float_mode.h"
#include "world/world.h"

enum { POSE_GRAIN = 4096, POSE_BLOCK = 256, BATCH_ALIGNMENT = 16 };
_Static_assert(BATCH_ALIGNMENT % MAX_LANES == 0, "a batch must start a group of lanes");

/* After this many reference steps nothing is left of the last pose, and the phase would lose its digits. */
#define LONGEST_GAP 1024

struct volery_instancer {
    volery_allocator allocator;
    float scale, beats;

    /* The flock at the last call. */
    int dimensions;
    size_t count, capacity;
    uint32_t *ids, *last_rows;
    IdIndex index;
    uint64_t step, revision;
    double time;   /* in reference steps */
    float elapsed; /* from `before` to `after`, on that scale */

    /* Its poses then, and at the step that was seen before that. */
    float *before[POSE_COLUMNS], *after[POSE_COLUMNS];
    Buffer storage;
};

volery_instancer *volery_instancer_create(const volery_allocator *allocator) {
    const volery_allocator chosen = vl_allocator(allocator);
    volery_instancer *instancer = vl_allocate(&chosen, sizeof *instancer);
    if (instancer) *instancer = (volery_instancer){.allocator = chosen, .scale = 1, .beats = 1.0F / 16};
    return instancer;
}

void volery_instancer_destroy(volery_instancer *instancer) {
    if (!instancer) return;
    const volery_allocator allocator = instancer->allocator;
    vl_buffer_free(&allocator, &instancer->storage);
    vl_buffer_free(&allocator, &instancer->index.slots);
    vl_release(&allocator, instancer, sizeof *instancer);
}

volery_status volery_instancer_set_scale(volery_instancer *instancer, float scale, volery_error *error) {
    if (!(scale >= 0 && scale <= 1e9F))
        return REFUSE(error, "an instance's scale must be from 0 to 1e9, not %s", vl_rough_text(scale).text);
    instancer->scale = scale;
    return VOLERY_OK;
}

volery_status volery_instancer_set_beat(volery_instancer *instancer, float beats, volery_error *error) {
    if (!(beats >= 0 && beats <= 100))
        return REFUSE(error, "the beats in a reference step must be from 0 to 100, not %s",
                      vl_rough_text(beats).text);
    instancer->beats = beats;
    return VOLERY_OK;
}

/* Keeps the poses, unless the flock has other dimensions now. */
static bool reserve_poses(volery_instancer *instancer, const volery_flock *flock) {
    if (flock->count <= instancer->capacity && flock->dimensions == instancer->dimensions) return true;
    volery_instancer grown = *instancer;
    grown.dimensions = flock->dimensions;
    grown.count = flock->dimensions == instancer->dimensions ? instancer->count : 0;
    grown.capacity = flock->count + (instancer->capacity > 0 ? flock->count / 4 : 0);
    grown.storage = (Buffer){0};
    const size_t columns = (size_t)pose_columns(flock->dimensions), stride = vl_column_stride(grown.capacity);
    if (!vl_index_reserve(&instancer->allocator, &instancer->index, grown.capacity) ||
        !vl_buffer_reserve(&instancer->allocator, &grown.storage, stride, (2 * columns + 2) * CELL_SIZE))
        return false;
    grown.index = instancer->index;
    grown.ids = grown.storage.data;
    grown.last_rows = grown.ids + stride;
    if (grown.count > 0) memcpy(grown.ids, instancer->ids, grown.count * CELL_SIZE);
    for (size_t c = 0; c < columns; c++) {
        grown.before[c] = (float *)grown.storage.data + (2 + c) * stride;
        grown.after[c] = grown.before[c] + columns * stride;
        if (grown.count == 0) continue;
        memcpy(grown.before[c], instancer->before[c], grown.count * CELL_SIZE);
        memcpy(grown.after[c], instancer->after[c], grown.count * CELL_SIZE);
    }
    vl_buffer_free(&instancer->allocator, &instancer->storage);
    *instancer = grown;
    return true;
}

typedef struct FillTask {
    const volery_instancer *instancer;
    const Kernels *kernels;
    PoseTask poses;
    bool advances;
} FillTask;

/* Finds each boid's row at the last call. Mostly that is where the step's sort took it from, or the same, so
 * the index is built only when both guesses fail. A newcomer gets a row of the padding. */
static void find_last_rows(volery_instancer *instancer, const Grid *grid, const volery_flock *flock) {
    const uint32_t *last_ids = instancer->ids, *order = grid->order;
    const size_t last_count = instancer->count, sorted = order ? grid->agents.count : 0, count = flock->count;
    uint32_t *last_rows = instancer->last_rows;
    bool indexed = false;
    for (size_t row = 0; row < count; row++) {
        const uint32_t id = flock->id[row];
        uint32_t last = row < sorted ? order[row] : NO_ROW;
        if (last >= last_count || last_ids[last] != id) {
            last = (uint32_t)row;
            if (last >= last_count || last_ids[last] != id) {
                if (!indexed) vl_index_build(&instancer->index, last_ids, last_count);
                indexed = true;
                last = index_find(&instancer->index, last_ids, last_count, id);
                if (last == NO_ROW) last = (uint32_t)instancer->capacity;
            }
        }
        last_rows[row] = last;
    }
}

/* Copies `after` to `before`, in the flock's new order. */
static void gather_poses(void *context, size_t first, size_t end, int worker) {
    const FillTask *task = context;
    const volery_instancer last = *task->instancer;
    for (int c = 0; c < pose_columns(last.dimensions); c += 4) {
        float *const *from = last.after + c, *const *to = last.before + c;
        for (size_t row = first; row < end; row++) {
            const uint32_t last_row = last.last_rows[row];
            UNROLL for (int part = 0; part < 4; part++) to[part][row] = from[part][last_row];
        }
    }
    (void)worker;
}

static void advance_rows(void *context, size_t first, size_t end, int worker) {
    const FillTask *task = context;
    task->kernels->advance_poses(&task->poses, first, end);
    (void)worker;
}

/* `first` and `end` are places in the host's arrays. */
static void fill_rows(void *context, size_t first, size_t end, int worker) {
    const FillTask *task = context;
    const size_t start = task->poses.first_written;
    for (size_t block = start + first; block < start + end; block += POSE_BLOCK) {
        const size_t block_end = start + end - block < POSE_BLOCK ? start + end : block + POSE_BLOCK;
        if (task->advances) task->kernels->advance_poses(&task->poses, block, block_end);
        task->kernels->write_poses(&task->poses, block, block_end);
    }
    uint8_t *behaviors = task->poses.instances->behaviors;
    const uint32_t *column = task->poses.flock->behavior;
    if (behaviors && !column) memset(behaviors + first, VOLERY_BEHAVIOR_FLYING, end - first);
    for (size_t at = first; behaviors && column && at < end; at++)
        behaviors[at] = (uint8_t)column[start + at];
    (void)worker;
}

static bool has_same_rows(const volery_instancer *instancer, const volery_flock *flock) {
    if (instancer->count != flock->count) return false;
    uint32_t differences = 0; /* not memcmp, which goes by bytes in WebAssembly */
    for (size_t row = 0; row < flock->count; row++) differences |= instancer->ids[row] ^ flock->id[row];
    return differences == 0;
}

/* A frame's first batch has compared the rows for the others. */
static bool is_up_to_date(const volery_instancer *instancer, const volery_world *world,
                          const volery_flock *flock, size_t first) {
    return instancer->step == world->clock.step && instancer->revision == world->revision &&
           instancer->count == flock->count && (first > 0 || has_same_rows(instancer, flock));
}

/* Makes `before` the poses to advance from. After a change within a step, the last advance is done again. */
static void follow_flock(volery_instancer *instancer, volery_world *world, FillTask *task) {
    const volery_flock *flock = task->poses.flock;
    const bool again = instancer->step == world->clock.step;
    const double time = phase_at(world, world->clock.step);
    if (!again) instancer->elapsed = (float)larger(smaller(time - instancer->time, LONGEST_GAP), 0);
    const bool reorders = !has_same_rows(instancer, flock);
    for (int c = 0; c < pose_columns(instancer->dimensions); c++) {
        float *before = instancer->before[c];
        if (again == reorders) instancer->before[c] = instancer->after[c], instancer->after[c] = before;
        instancer->after[c][instancer->capacity] = 0;
    }
    if (reorders) {
        find_last_rows(instancer, &world->grid, flock);
        vl_parallel_for(&world->workers, flock->count, POSE_GRAIN, gather_poses, task);
        memcpy(instancer->ids, flock->id, flock->count * CELL_SIZE);
    }
    instancer->count = flock->count;
    instancer->step = world->clock.step;
    instancer->revision = world->revision;
    instancer->time = time;
}

static volery_status fill_instances(volery_instancer *instancer, volery_world *world,
                                    const volery_flock *flock, size_t first, size_t count, float fraction,
                                    const volery_instances *instances, volery_error *error) {
    const Settings *settings = &world->settings;
    if (first % BATCH_ALIGNMENT != 0)
        return REFUSE(error, "a batch must start at a multiple of %d, not at row %zu", BATCH_ALIGNMENT,
                      first);
    if (first > flock->count || count > flock->count - first)
        return REFUSE(error, "%zu rows from row %zu pass the flock's end at %zu", count, first, flock->count);
    if (isnan(fraction)) return REFUSE(error, "the fraction of a step must be from 0 to 1, not nan");
    if (flock->dimensions != settings->box.dimensions)
        return REFUSE(error, "the flock has %d dimensions, and the world has %d", flock->dimensions,
                      settings->box.dimensions);
    if (flock->count == 0) return VOLERY_OK;
    if (!reserve_poses(instancer, flock)) return OUT_OF_MEMORY(error, "the instances");
    const float steps_back = world->clock.step > 0 ? 1 - clamp(fraction, 0, 1) : 0;
    FillTask task = {.instancer = instancer,
                     .kernels = kernels_of(world),
                     .advances = !is_up_to_date(instancer, world, flock, first),
                     .poses = {.flock = flock,
                               .before = instancer->before,
                               .after = instancer->after,
                               .beats = instancer->beats,
                               .full_speed = maximum(settings->traits.largest[TRAIT_SPEED_MAX], 1e-9F),
                               .instances = instances,
                               .first_written = first,
                               .box = settings->box,
                               .time_back = -steps_back * settings->dt,
                               .scale = instancer->scale}};
    for (int axis = 0; axis < 3; axis++)
        task.poses.offset[axis] = (float)(flock->origin[axis] - instances->origin[axis]);
    if (task.advances) follow_flock(instancer, world, &task);
    task.poses.elapsed = instancer->elapsed;
    task.poses.blend = maximum(1 - ratio(steps_back * (float)settings->step_ratio, instancer->elapsed), 0);
    if (task.advances && count < flock->count) {
        vl_parallel_for(&world->workers, flock->count, POSE_GRAIN, advance_rows, &task);
        task.advances = false;
    }
    vl_parallel_for(&world->workers, count, POSE_GRAIN, fill_rows, &task);
    return VOLERY_OK;
}

volery_status volery_fill_instance_rows(volery_instancer *instancer, volery_world *world,
                                        const volery_flock *flock, size_t first, size_t count, float fraction,
                                        const volery_instances *instances, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(
        &host_mode, fill_instances(instancer, world, flock, first, count, fraction, instances, error));
}

volery_status volery_fill_instances(volery_instancer *instancer, volery_world *world,
                                    const volery_flock *flock, float fraction,
                                    const volery_instances *instances, volery_error *error) {
    return volery_fill_instance_rows(instancer, world, flock, 0, flock->count, fraction, instances, error);
}
