/* The OpenCL back end: moves a world's boids to a device and back, and answers for them while they are there.
 */
#include "opencl/flock.h"

#include "base/error.h"
#include "base/float_mode.h"

enum { ROWS_PER_ITEM = 16 };

size_t vl_reduction_groups(size_t items) {
    const size_t groups = items / ((size_t)GROUP_SIZE * ROWS_PER_ITEM) + 1;
    return groups < MAX_GROUPS ? groups : MAX_GROUPS;
}

const void *vl_read_parts(DeviceFlock *flock, size_t groups, size_t size) {
    vl_device_read(queue_of(flock), &flock->parts, 0, flock->results.data, groups * size);
    return flock->results.data;
}

void vl_sum_parts(DeviceFlock *flock, size_t groups, uint64_t *totals, size_t count) {
    const uint64_t *parts = vl_read_parts(flock, groups, count * sizeof *parts);
    memset(totals, 0, count * sizeof *totals);
    for (size_t i = 0; i < groups * count; i++) totals[i % count] += parts[i];
}

bool vl_has_failed(volery_world *world) {
    volery_error cause;
    if (device_failure(world->device.flock->device, &cause) != VOLERY_OK) vl_lose_device(world, &cause);
    return world->device.lost;
}

/* Drivers allocate lazily, and some then fail badly, so the sizes are checked here first. */
static volery_status reserve_columns(volery_world *world, volery_error *error) {
    DeviceFlock *flock = world->device.flock;
    const volery_device *device = flock->device;
    const size_t stride = vl_column_stride(world->boids.capacity), column = stride * CELL_SIZE;
    const size_t all_columns = count_columns(world->boids.columns) * column;
    const size_t parts = vl_reduction_groups(vl_device_cells(stride)) * sizeof(Sums);
    const struct {
        DeviceBuffer *buffer;
        size_t size;
    } wanted[] = {{&flock->boids, all_columns},
                  {&flock->sorted, all_columns},
                  {&flock->fixed, 2 * (size_t)world->settings.box.dimensions * column},
                  {&flock->ranks, column},
                  {&flock->cells, vl_device_cells(stride) * sizeof(uint32_t)},
                  {&flock->parts, parts}};
    double total = 0, largest = 0;
    for (size_t i = 0; i < LENGTH(wanted); i++)
        total += (double)wanted[i].size, largest = larger(largest, (double)wanted[i].size);
    if (total > (double)device->info.memory || largest > (double)device->largest_buffer) {
        vl_write_error(error,
                       "%s has too little memory for %s boids: they need %.0f MB, %.0f in one block, and it "
                       "has %.0f MB, %.0f in one block; use fewer, or the device cpu",
                       device->info.name, vl_number_text((double)world->boids.count).text, total / 1e6,
                       largest / 1e6, (double)device->info.memory / 1e6,
                       (double)device->largest_buffer / 1e6);
        return VOLERY_NO_MEMORY;
    }
    if (!vl_buffer_reserve(&world->allocator, &flock->results, parts, 1))
        return OUT_OF_MEMORY(error, "a device's results");
    for (size_t i = 0; i < LENGTH(wanted); i++)
        vl_device_reserve(queue_of(flock), wanted[i].buffer, wanted[i].size);
    flock->layout = (FlockLayout){world->boids.columns, (uint32_t)world->boids.count, (uint32_t)stride};
    return device_failure(flock->device, error);
}

void vl_find_device_bounds(DeviceFlock *flock) {
    const size_t groups = vl_reduction_groups(flock->layout.count);
    LAUNCH(queue_of(flock), flock->kernels->find_bounds, groups * GROUP_SIZE, BY_VALUE(flock->layout),
           IN_MEMORY(flock->boids), IN_MEMORY(flock->parts));
    const FlockBounds *parts = vl_read_parts(flock, groups, sizeof *parts);
    flock->bounds = empty_flock_bounds();
    for (size_t group = 0; group < groups; group++) merge_flock_bounds(&flock->bounds, &parts[group]);
}

static void copy_columns(volery_world *world, bool to_device) {
    const DeviceFlock *flock = world->device.flock;
    const size_t size = world->boids.count * CELL_SIZE;
    size_t offset = 0;
    for (int c = 0; c < end_of_columns(&world->boids); c++) {
        if (!world->boids.column[c]) continue;
        if (to_device)
            vl_device_write(queue_of(flock), &flock->boids, offset, world->boids.column[c], size);
        else
            vl_device_read(queue_of(flock), &flock->boids, offset, world->boids.column[c], size);
        offset += (size_t)flock->layout.stride * CELL_SIZE;
    }
}

volery_status vl_send_boids(volery_world *world, volery_error *error) {
    if (world->device.residence != BOIDS_ON_HOST) return VOLERY_OK;
    TRY(reserve_columns(world, error));
    copy_columns(world, true);
    vl_find_device_bounds(world->device.flock);
    if (vl_has_failed(world)) return VOLERY_DEVICE_FAILED;
    world->device.residence = BOIDS_ON_BOTH;
    return VOLERY_OK;
}

static void fetch_boids(volery_world *world) {
    copy_columns(world, false);
    (void)vl_has_failed(world);
}

static volery_status prepare(volery_world *world, volery_error *error) {
    TRY(vl_check_device_can_fly(world, error));
    return vl_reserve_boids(world, &world->settings, world->boids.count, error);
}

static volery_status find_bounds(volery_world *world, FlockBounds *bounds, volery_error *error) {
    TRY(vl_send_boids(world, error));
    *bounds = world->device.flock->bounds;
    return VOLERY_OK;
}

static uint64_t hash(volery_world *world, uint64_t salt) {
    DeviceFlock *flock = world->device.flock;
    const size_t groups = vl_reduction_groups(flock->layout.count);
    uint64_t sum = 0;
    LAUNCH(queue_of(flock), flock->kernels->hash_boids, groups * GROUP_SIZE, BY_VALUE(flock->layout),
           IN_MEMORY(flock->boids), BY_VALUE(salt), IN_MEMORY(flock->parts));
    vl_sum_parts(flock, groups, &sum, 1);
    (void)vl_has_failed(world);
    return sum;
}

static BoidLookup look_up(volery_world *world, uint32_t id) {
    DeviceFlock *flock = world->device.flock;
    float found[7] = {0};
    vl_device_clear(queue_of(flock), &flock->parts, sizeof found);
    LAUNCH(queue_of(flock), flock->kernels->look_up, flock->layout.count, BY_VALUE(flock->layout),
           IN_MEMORY(flock->boids), BY_VALUE(id), IN_MEMORY(flock->parts));
    vl_device_read(queue_of(flock), &flock->parts, 0, found, sizeof found);
    return (BoidLookup){{found[1], found[2], found[3]},
                        {found[4], found[5], found[6]},
                        !vl_has_failed(world) && found[0] != 0};
}

static size_t most_beyond(volery_world *world, float distance) {
    DeviceFlock *flock = world->device.flock;
    const size_t groups = vl_reduction_groups(flock->layout.count);
    uint64_t counts[6], most = 0;
    LAUNCH(queue_of(flock), flock->kernels->count_beyond, groups * GROUP_SIZE, BY_VALUE(flock->layout),
           IN_MEMORY(flock->boids), BY_VALUE(distance), IN_MEMORY(flock->parts));
    vl_sum_parts(flock, groups, counts, LENGTH(counts));
    for (size_t side = 0; side < LENGTH(counts); side++) most = counts[side] > most ? counts[side] : most;
    return vl_has_failed(world) ? 0 : (size_t)most;
}

static void release(volery_world *world) {
    DeviceFlock *flock = world->device.flock;
    DeviceBuffer *const on_device[] = {&flock->boids,  &flock->sorted,    &flock->fixed,
                                       &flock->ranks,  &flock->cells,     &flock->parts,
                                       &flock->packet, &flock->obstacles, &flock->prey};
    Buffer *const on_host[] = {&flock->staging, &flock->results, &flock->hunted};
    for (size_t i = 0; i < LENGTH(on_device); i++) vl_device_free(queue_of(flock), on_device[i]);
    for (size_t i = 0; i < LENGTH(on_host); i++) vl_buffer_free(&world->allocator, on_host[i]);
    volery_device_close(flock->device);
    vl_release(&world->allocator, flock, sizeof *flock);
}

static const Backend opencl_backend = {prepare, find_bounds, vl_step_on_device,    fetch_boids, hash,
                                       look_up, most_beyond, vl_measure_on_device, release};

static volery_status use_device(volery_world *world, volery_device *device, volery_error *error) {
    TRY(vl_bring_boids_back(world, error));
    if (!device) {
        vl_leave_device(world);
        return VOLERY_OK;
    }
    const Program *kernels = NULL;
    TRY(vl_check_device_can_fly(world, error));
    TRY(vl_find_program(
        device, &(Variant){.kernels = KERNELS_FLOCK, .dimensions = (uint32_t)world->settings.box.dimensions},
        &kernels, error));
    DeviceFlock *flock = vl_allocate(&world->allocator, sizeof *flock);
    if (!flock) return OUT_OF_MEMORY(error, "a device's flock");
    *flock = (DeviceFlock){.device = device, .kernels = kernels};
    device->users++;
    vl_leave_device(world);
    world->device.flock = flock;
    world->backend = &opencl_backend;
    vl_grid_free(&world->allocator, &world->grid); /* the CPU's, which is made again if a query needs it */
    world->sorted = false;
    return VOLERY_OK;
}

volery_status volery_use_device(volery_world *world, volery_device *device, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, use_device(world, device, error));
}

const char *volery_world_device(const volery_world *world) {
    return volery_device_name(world->device.flock ? world->device.flock->device : NULL);
}
