/* The bounds of a flock's positions and velocities, which size the grid and scale the fixed-point sums. */
#ifndef VOLERY_SPACE_FLOCK_BOUNDS_H
#define VOLERY_SPACE_FLOCK_BOUNDS_H

#include <float.h>

#include "base/comm.h"
#include "simd/wide.h"
#include "space/agents.h"

typedef struct FlockBounds {
    float low[3], high[3]; /* the bounds of the positions */
    float fastest;         /* the largest size of any part of a velocity */
} FlockBounds;

static inline FlockBounds empty_flock_bounds(void) {
    return (FlockBounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}, 0};
}

static inline void merge_flock_bounds(void *total, const void *other) {
    FlockBounds *bounds = total;
    const FlockBounds *part = other;
    for (int axis = 0; axis < 3; axis++) {
        if (part->low[axis] < bounds->low[axis]) bounds->low[axis] = part->low[axis];
        if (part->high[axis] > bounds->high[axis]) bounds->high[axis] = part->high[axis];
    }
    if (part->fastest > bounds->fastest) bounds->fastest = part->fastest;
}

#if !ON_DEVICE
static inline void reduce_flock_bounds(const Comm *comm, FlockBounds *bounds) {
    comm->merge(comm, bounds, 1, sizeof *bounds, merge_flock_bounds);
}
#endif

static inline double flock_extent(const FlockBounds *bounds, int axis) {
    return bounds->high[axis] > bounds->low[axis] ? (double)bounds->high[axis] - bounds->low[axis] : 0;
}

/* Widens `bounds` to include some rows. */
typedef void BoundsKernel(const Agents *agents, size_t first, size_t end, FlockBounds *bounds);
BoundsKernel KERNEL(vl_find_bounds);

#endif
