/* A rule's separation in a pass of its own, and that of boids which coincide. */
#include "models/separation.h"

#include "simd/random.h"

INLINE void separation_batch_of(const Grid *grid, const NeighborFilter *filter, const CandidateBatch *batch,
                                wide_int *sums, SeparationKernel kernel) {
    if (ON_DEVICE || extra_checks(filter, batch))
        separation_batch(grid, filter, batch, sums, kernel, extra_checks(filter, batch));
    else
        separation_batch(grid, filter, batch, sums, kernel, 0);
}

void KERNEL(vl_sum_separation)(ClusterSums *cluster_sums, Rule rule, SeparationKernel kernel,
                               const CandidateBatch *batch) {
    const Grid *grid = cluster_sums->grid;
    const NeighborFilter *filter = &cluster_sums->filter[rule];
    wide_int *sums = cluster_sums->batch[rule];
    switch (kernel) {
    case SEPARATION_NONE: break;
    case SEPARATION_LINEAR: separation_batch_of(grid, filter, batch, sums, SEPARATION_LINEAR); break;
    case SEPARATION_INVERSE: separation_batch_of(grid, filter, batch, sums, SEPARATION_INVERSE); break;
    case SEPARATION_UNIT: separation_batch_of(grid, filter, batch, sums, SEPARATION_UNIT); break;
    }
}

typedef struct CoincidentSum {
    const NeighborPlan *plan;
    const Grid *grid;
    const NeighborFilter *filter;
    vec own;
    wide size;
    FixedSum *sums;
} CoincidentSum;

/* Each boid draws a direction, and a pair separates along the difference: opposite for the two, zero for one
 * boid with itself, and along no favoured axis. */
static bool separate_batch(void *context, const CandidateBatch *batch) {
    const CoincidentSum *coincident = context;
    const Grid *grid = coincident->grid;
    for (int i = 0; i < batch->count; i++) {
        const Pair pair =
            make_pair(grid, coincident->filter, batch->agents[i], extra_checks(coincident->filter, batch));
        const mask coincides = is_coincident(pair);
        if (!any(coincides)) continue;
        const wide_int id = int_splat(grid->agents.id[batch->agents[i]]);
        const vec away = unit(
            minus(coincident->own, random_direction(random_bits(coincident->plan->coincident_key, id, 0))));
        EACH_AXIS(axis)
            fixed_sum_add(&coincident->sums[axis],
                          to_int(only(coincides, mul(away.at[axis], coincident->size))));
    }
    return true;
}

void KERNEL(vl_separate_coincident)(ClusterSums *cluster_sums, Rule rule, SeparationKernel kernel) {
    const NeighborPlan *plan = cluster_sums->plan;
    const wide_int id = int_load(cluster_sums->grid->agents.id + cluster_sums->cluster->first);
    const wide strength =
        USES_CURVES(plan) && rule == SEPARATION ? curve_at(&plan->curves[rule], zero()) : splat(1);
    CoincidentSum coincident = {
        plan,
        cluster_sums->grid,
        &cluster_sums->filter[rule],
        random_direction(random_bits(plan->coincident_key, id, 0)),
        mul(strength, splat(FULL_TERM)),
        &cluster_sums->totals[rule][kernel == SEPARATION_INVERSE ? SUM_COARSE : SUM_VECTOR]};
    radius_query(cluster_sums->grid, cluster_sums->cluster, COINCIDENT_DISTANCE, separate_batch, &coincident);
}
