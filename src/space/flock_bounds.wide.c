/* Finds the bounds of positions and velocities. */
#include "space/flock_bounds.h"

#include "simd/vec.h"

typedef struct WideBounds {
    vec low, high;
    wide fastest;
} WideBounds;

INLINE void widen_axis(WideBounds *bounds, int axis, wide position, wide velocity) {
    bounds->low.at[axis] = minimum(bounds->low.at[axis], position);
    bounds->high.at[axis] = maximum(bounds->high.at[axis], position);
    bounds->fastest = maximum(bounds->fastest, absolute(velocity));
}

/* All columns in one loop, so that they come from memory side by side. */
void KERNEL(vl_find_bounds)(const Agents *agents, size_t first, size_t end, FlockBounds *bounds) {
    WideBounds found = {vec_splat(bounds->low), vec_splat(bounds->high), splat(bounds->fastest)};
    for (; first + LANES <= end; first += LANES)
        EACH_AXIS(axis)
            widen_axis(&found, axis, load(agents->position[axis] + first),
                       load(agents->velocity[axis] + first));
    for (; first < end; first++)
        EACH_AXIS(axis)
            widen_axis(&found, axis, splat(agents->position[axis][first]),
                       splat(agents->velocity[axis][first]));
    EACH_AXIS(axis) {
        bounds->low[axis] = lowest_lane(found.low.at[axis]);
        bounds->high[axis] = highest_lane(found.high.at[axis]);
    }
    bounds->fastest = highest_lane(found.fastest);
}
