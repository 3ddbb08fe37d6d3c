/* The pair body for models whose neighbours count by a curve of their distance. */
#include "models/neighbor_filter.h"

/* A neighbour's whole term, before its strength, scaled to FULL_TERM. */
INLINE vec plain_term(const ClusterSums *cluster_sums, Rule rule, uint32_t agent, Pair pair, wide distance) {
    if (rule == COHESION) return times(cluster_sums->offset_scale, pair.offset);
    if (rule == SEPARATION)
        return vec_choose(is_coincident(pair), vec_zero(),
                          times(divide(splat(-FULL_TERM), distance), pair.offset));
    vec heading;
    EACH_AXIS(axis) heading.at[axis] = to_float(int_splat(cluster_sums->grid->fixed_velocity[axis][agent]));
    return heading;
}

INLINE void curved_batch(ClusterSums *cluster_sums, Rule rule, const CandidateBatch *batch) {
    const NeighborFilter filter = cluster_sums->filter[rule];
    GLOBAL const Curve *curve = &cluster_sums->plan->curves[rule];
    const wide inverse_radius = ratio(splat(1), filter.radius);
    const wide_int own = int_add(int_splat(cluster_sums->cluster->first), int_load(lane_numbers));
    const unsigned checks = extra_checks(&filter, batch);
    wide_int count = int_splat(0), coincident = count, strengths = count, along[DIMENSIONS];
    EACH_AXIS(axis) along[axis] = count;
    for (int i = 0; i < batch->count; i++) {
        const uint32_t agent = batch->agents[i];
        const Pair pair = make_pair(cluster_sums->grid, &filter, agent, checks);
        const mask other = but_not(pair.seen, int_equal(int_splat(agent), own));
        const wide distance = root(pair.distance2), strength = curve_at(curve, mul(distance, inverse_radius));
        const vec term = times(strength, plain_term(cluster_sums, rule, agent, pair, distance));
        count = count_where(other, count);
        if (rule == SEPARATION) coincident = count_where(is_coincident(pair), coincident);
        strengths = add_where(other, strengths, to_int(mul(strength, splat(FULL_TERM))));
        EACH_AXIS(axis) along[axis] = add_where(other, along[axis], to_int(term.at[axis]));
    }
    wide_int *sums = cluster_sums->batch[rule];
    EACH_AXIS(axis) sums[SUM_VECTOR + axis] = along[axis];
    sums[SUM_COUNT] = count;
    sums[SUM_COINCIDENT] = coincident;
    sums[SUM_STRENGTH] = strengths;
}

void KERNEL(vl_sum_by_curve)(ClusterSums *cluster_sums, Rule rule, const CandidateBatch *batch) {
    switch (rule) {
    case SEPARATION: curved_batch(cluster_sums, SEPARATION, batch); break;
    case ALIGNMENT: curved_batch(cluster_sums, ALIGNMENT, batch); break;
    default: curved_batch(cluster_sums, COHESION, batch); break;
    }
}
