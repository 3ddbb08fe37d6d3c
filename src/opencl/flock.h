/* A world's boids on a device. */
#ifndef VOLERY_OPENCL_FLOCK_H
#define VOLERY_OPENCL_FLOCK_H

#include "opencl/device.h"
#include "world/world.h"

typedef struct DeviceFlock {
    volery_device *device;
    const Program *kernels; /* the flock's, in the world's dimension */
    FlockLayout layout;
    FlockBounds bounds;
    GridLayout grid;       /* of the last sort */
    double nearest_radius; /* the height of rows that last suited the k nearest */
    uint64_t obstacles_revision;

    DeviceBuffer boids, sorted, fixed, ranks, cells;
    DeviceBuffer parts; /* of a reduction */
    DeviceBuffer packet, obstacles, prey;
    Buffer staging, results, hunted; /* on the host: the packet, the parts, and what the predators found */
} DeviceFlock;

static inline Queue *queue_of(const DeviceFlock *flock) { return &flock->device->queue; }

/* flock.c */

/* Copies the boids to the device if it lacks them, and finds their bounds. */
volery_status vl_send_boids(volery_world *world, volery_error *error);
void vl_find_device_bounds(DeviceFlock *flock);

/* The work-groups that reduce so many items, and their parts of `size` bytes each. */
size_t vl_reduction_groups(size_t items);
const void *vl_read_parts(DeviceFlock *flock, size_t groups, size_t size);

/* Adds up the groups' parts of `count` words. */
void vl_sum_parts(DeviceFlock *flock, size_t groups, uint64_t *totals, size_t count);

/* True if a call has failed, and so the device is lost. */
bool vl_has_failed(volery_world *world);

/* coverage.c */

volery_status vl_check_device_can_fly(volery_world *world, volery_error *error);

/* sort.c */

size_t vl_device_cells(size_t count);

/* Sorts for searches within about `radius`, or of the `nearest` nearest. */
void vl_device_sort(DeviceFlock *flock, const Box *box, double radius, int nearest, Rounding rounding);

/* step.c */

Variant vl_variant_of(const volery_world *world, const StepParameters *step);
volery_status vl_step_on_device(volery_world *world, const StepParameters *step, volery_error *error);

/* measures.c */

bool vl_measure_on_device(volery_world *world, const MeasureInput *input, MeasureFamily family);

#endif
