/* Clusters of sorted agents and their candidates: what a radius query hands to the pair bodies. */
#ifndef VOLERY_SPACE_CLUSTER_H
#define VOLERY_SPACE_CLUSTER_H

#include "simd/fixed_sum.h"
#include "space/grid.h"

/* Up to LANES agents that follow one another in a row of the grid, or one point in all lanes. */
typedef struct Cluster {
    vec position;
    vec low, high; /* their bounding box, the same in all lanes */
    mask live;
    uint32_t first, count;
} Cluster;

/* A cluster at a point, which on a torus must be inside the box. */
INLINE Cluster cluster_at(const float point[3]) {
    const vec position = vec_splat(point);
    return (Cluster){
        .position = position, .low = position, .high = position, .live = first_lanes(1), .count = 1};
}

/* A reach with a margin for rounding. The squares of very short offsets lose bits. */
INLINE float padded_reach(float reach) { return reach * (1 + 0x1p-18F) + SHORTEST; }

/* How far rounding can move an offset on a torus. */
INLINE float seam_slack(const Grid *grid, int axis) { return grid->box.size[axis] * 0x1p-21F; }

/* The coordinates within reach of a range on one axis. Across the seam, `from` is above `to`. */
typedef struct ReachRange {
    wide from, to;
    mask wraps_below, wraps_above;
} ReachRange;

INLINE ReachRange reach_range(const Grid *grid, int axis, wide low, wide high, float padded, bool wraps) {
    const wide reach = splat(padded + (wraps ? seam_slack(grid, axis) : 0));
    const wide from = sub(low, reach), to = add(high, reach), size = splat(grid->box.size[axis]);
    if (!wraps) return (ReachRange){from, to, first_lanes(0), first_lanes(0)};
    const mask all = at_most(size, sub(to, from));
    const mask below = but_not(less(from, zero()), all), above = but_not(at_most(size, to), all);
    return (ReachRange){choose(all, zero(), add(from, only(below, size))),
                        choose(all, size, sub(to, only(above, size))), below, above};
}

/* A bit for each axis on which the cluster is within reach of a torus's seam. */
INLINE unsigned seams_within_reach(const Grid *grid, const Cluster *cluster, float reach) {
    unsigned seams = 0;
    EACH_AXIS(axis) {
        const wide span = splat(reach + seam_slack(grid, axis));
        const wide to_far_side = sub(splat(grid->box.size[axis]), cluster->high.at[axis]);
        seams |= (lane_bits(at_most(minimum(cluster->low.at[axis], to_far_side), span)) & 1) << axis;
    }
    return seams;
}

/* Sorted agents that may be within reach. Each comes once in a query, the cluster's own among them. */
typedef struct CandidateBatch {
    const uint32_t *agents;
    int count;
    unsigned wraps; /* a bit for each axis on which an offset that matters may cross the seam of a torus */
    const Cluster *cluster;
    bool is_first, is_last; /* of that cluster's batches */
} CandidateBatch;

INLINE vec wrapped(const Grid *grid, vec offset, unsigned wraps) {
    EACH_AXIS(axis)
        if (wraps >> axis & 1) offset.at[axis] = nearest_image(offset.at[axis], grid->box.size[axis]);
    return offset;
}

/* The offset from each lane to one sorted agent. */
INLINE vec offset_to(const Grid *grid, vec position, uint32_t agent, unsigned wraps) {
    vec other;
    EACH_AXIS(axis) other.at[axis] = splat(grid->agents.position[axis][agent]);
    return wrapped(grid, minus(other, position), wraps);
}

INLINE int keep_within(const Grid *grid, vec position, wide distance2, const CandidateBatch *batch,
                       uint32_t *kept, unsigned wraps) {
    uint32_t *end = kept;
    for (const uint32_t *agent = batch->agents, *last = agent + batch->count; agent < last; agent++) {
        const vec offset = offset_to(grid, position, *agent, wraps);
        *end = *agent;
        end += any(at_most(dot(offset, offset), distance2));
    }
    return (int)(end - kept);
}

/* A view cone is kept as cos |cos| of its half angle, which needs no square root to test against. */
#define ALL_ROUND (-2.0F)

INLINE mask within_cone(wide cone, wide ahead, wide distance2) {
    return at_most(mul(cone, distance2), mul(ahead, absolute(ahead)));
}

INLINE mask in_cone(vec heading, wide cone, vec offset, wide distance2) {
    return within_cone(cone, dot(heading, offset), distance2);
}

INLINE mask out_of_cone(vec heading, wide cone, vec offset, wide distance2) {
    const wide ahead = dot(heading, offset);
    return less(mul(ahead, absolute(ahead)), mul(cone, distance2));
}

/* An agent at rest has no heading, and sees all round. */
INLINE wide cone_for(vec heading, wide cone) { return choose(is_zero(heading), splat(ALL_ROUND), cone); }

#endif
