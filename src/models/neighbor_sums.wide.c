/* The sums over each boid's neighbours: it gives each batch of candidates to the pair bodies that the plan
 * needs, and turns their integer sums into a tile's floats. */
#include "models/neighbor_sums.h"

#include "models/flocking.h"
#include "models/refine.h"
#include "models/separation.h"

void KERNEL(vl_round_columns)(const NeighborPlan *plan, const Grid *grid, size_t first, size_t end) {
    const Agents *agents = &grid->agents;
    for (size_t row = first; row < end; row += LANES) {
        const vec position = times(splat(plan->position_scale), vec_load(agents->position, row));
        const vec velocity = vec_load(agents->velocity, row);
        const vec aligned =
            times(splat(plan->velocity_scale), plan->aligns_headings ? unit(velocity) : velocity);
        EACH_AXIS(axis) {
            int_store(grid->fixed_position[axis] + row, to_wrapping_int(position.at[axis]));
            int_store(grid->fixed_velocity[axis] + row, to_int(aligned.at[axis]));
        }
    }
}

/* Returns how many it has listed in `close`. */
INLINE int flock_batch_of(ClusterSums *cluster_sums, const CandidateBatch *batch, uint32_t *close,
                          unsigned sums) {
    FlockPass pass = {.plan = cluster_sums->plan,
                      .grid = cluster_sums->grid,
                      .filter = cluster_sums->filter[sums & VELOCITIES ? ALIGNMENT : COHESION],
                      .offset_scale = cluster_sums->offset_scale,
                      .close2 = cluster_sums->filter[SEPARATION].radius2,
                      .close_end = close};
    const unsigned checks = extra_checks(&pass.filter, batch);
    if (checks & FILTERED || (ON_DEVICE && checks))
        run_flock_pass(&pass, batch, sums, checks & (FILTERED | ALL_AXES));
    else if (checks)
        run_flock_pass(&pass, batch, sums, ALL_AXES);
    else if (!ON_DEVICE && pass.plan->all_round)
        run_flock_pass(&pass, batch, sums, NO_CONE);
    else
        run_flock_pass(&pass, batch, sums, 0);

    const uint32_t first = batch->cluster->first;
    wide_int *alignment = cluster_sums->batch[ALIGNMENT], *cohesion = cluster_sums->batch[COHESION];
    EACH_AXIS(axis) {
        /* A boid that sees itself is taken out once, whichever batch it is in. */
        if (sums & VELOCITIES)
            alignment[SUM_VECTOR + axis] =
                velocity_sum(&pass, first, batch->is_first ? pass.filter.itself : first_lanes(0), axis);
        if (sums & POSITIONS) cohesion[SUM_VECTOR + axis] = offset_sum(&pass, first, axis);
        if (sums & OFFSETS) cohesion[SUM_VECTOR + axis] = pass.position[axis];
    }
    if (sums & VELOCITIES) alignment[SUM_COUNT] = pass.count;
    if (sums & (POSITIONS | OFFSETS)) cohesion[SUM_COUNT] = pass.count;
    return (int)(pass.close_end - close);
}

/* Alignment and cohesion, where they need more than the usual pass. */
static void add_flocking(ClusterSums *cluster_sums, const CandidateBatch *batch, uint32_t *unused) {
    const NeighborPlan *plan = cluster_sums->plan;
    const bool aligns = plan->reach[ALIGNMENT] >= 0, joins = plan->reach[COHESION] >= 0;
    if (USES_CURVES(plan)) {
        if (aligns) KERNEL(vl_sum_by_curve)(cluster_sums, ALIGNMENT, batch);
        if (joins) KERNEL(vl_sum_by_curve)(cluster_sums, COHESION, batch);
    } else if (HAS_ONE_ZONE(plan)) {
        flock_batch_of(cluster_sums, batch, unused, VELOCITIES | OFFSETS);
    } else {
        if (aligns) flock_batch_of(cluster_sums, batch, unused, VELOCITIES);
        if (joins && SUM_FORM(plan) == SUMS_OF_SHELLS)
            KERNEL(vl_sum_separation)(cluster_sums, COHESION, SEPARATION_UNIT, batch);
        else if (joins && USES_NEAREST(plan))
            flock_batch_of(cluster_sums, batch, unused, OFFSETS);
        else if (joins)
            flock_batch_of(cluster_sums, batch, unused, POSITIONS);
    }
}

INLINE void add_batch(ClusterSums *cluster_sums, const CandidateBatch *batch) {
    const NeighborPlan *plan = cluster_sums->plan;
    uint32_t agents[MAX_BATCH + 1];
    CandidateBatch close = {.agents = agents, .wraps = batch->wraps};
    if (HAS_ONE_ZONE(plan) && !USES_NEAREST(plan)) {
        close.count = flock_batch_of(cluster_sums, batch, agents, VELOCITIES | POSITIONS | CLOSE);
    } else {
        add_flocking(cluster_sums, batch, agents);
        if (USES_NEAREST(plan))
            close = *batch;
        else if (plan->reach[SEPARATION] >= 0)
            close.count = KERNEL(vl_keep_within)(cluster_sums->grid, cluster_sums->cluster,
                                                 cluster_sums->filter[SEPARATION].radius2, batch, agents);
    }
    if (plan->reach[SEPARATION] >= 0 && USES_CURVES(plan))
        KERNEL(vl_sum_by_curve)(cluster_sums, SEPARATION, &close);
    else if (plan->reach[SEPARATION] >= 0)
        KERNEL(vl_sum_separation)(cluster_sums, SEPARATION, SEPARATION_KERNEL(plan), &close);
    if (USES_AVOIDANCE(plan)) KERNEL(vl_sum_separation)(cluster_sums, AVOIDANCE, SEPARATION_LINEAR, batch);
}

static void add_to_totals(ClusterSums *cluster_sums) {
    if (!cluster_sums->uses_totals) memset(cluster_sums->totals, 0, sizeof cluster_sums->totals);
    cluster_sums->uses_totals = true;
    EACH_RULE(rule, cluster_sums->plan)
        UNROLL_ON_DEVICE for (int kind = 0; kind < SUM_KINDS; kind++)
            fixed_sum_add(&cluster_sums->totals[rule][kind], cluster_sums->batch[rule][kind]);
}

/* Both ways round the same integer once, and so give the same bits. */
INLINE wide total_of(const ClusterSums *cluster_sums, Rule rule, int kind) {
    return cluster_sums->uses_totals ? fixed_sum_value(cluster_sums->totals[rule][kind])
                                     : to_float(cluster_sums->batch[rule][kind]);
}

INLINE vec vector_total(const ClusterSums *cluster_sums, Rule rule, int kind, wide factor) {
    vec sum;
    EACH_AXIS(axis) sum.at[axis] = mul(total_of(cluster_sums, rule, kind + axis), factor);
    return sum;
}

/* Less the boid itself, which only the pair body for curves leaves out. */
INLINE wide neighbor_count(const ClusterSums *cluster_sums, Rule rule) {
    const wide count = total_of(cluster_sums, rule, SUM_COUNT);
    return USES_CURVES(cluster_sums->plan) ? count
                                           : sub(count, only(cluster_sums->filter[rule].itself, splat(1)));
}

INLINE vec finish_separation(ClusterSums *cluster_sums, Rule rule, SeparationKernel kernel) {
    const NeighborFilter *filter = &cluster_sums->filter[rule];
    const mask coincide = less(only(filter->itself, splat(1)), total_of(cluster_sums, rule, SUM_COINCIDENT));
    if (any(both(cluster_sums->cluster->live, coincide))) {
        if (!cluster_sums->uses_totals) add_to_totals(cluster_sums);
        KERNEL(vl_separate_coincident)(cluster_sums, rule, kernel);
    }
    const vec sum = vector_total(cluster_sums, rule, SUM_VECTOR, splat(1 / FULL_TERM));
    if (kernel != SEPARATION_INVERSE) return sum;
    return over(plus(sum, vector_total(cluster_sums, rule, SUM_COARSE, splat(0x1p16F / FULL_TERM))),
                inverse_scale(cluster_sums->grid, filter));
}

INLINE void store_separation(ClusterSums *cluster_sums, int i, SeparationKernel kernel) {
    Tile *tile = cluster_sums->tile;
    tile_store(tile->sum[SEPARATION], i, finish_separation(cluster_sums, SEPARATION, kernel));
    if (kernel == SEPARATION_UNIT)
        store(tile->seen[SEPARATION] + i, neighbor_count(cluster_sums, SEPARATION));
}

static vec refined(const ClusterSums *cluster_sums, Rule rule, Term term, wide scale, vec sum) {
    const NeighborPlan *plan = cluster_sums->plan;
    const NeighborSum precise = {plan,
                                 cluster_sums->grid,
                                 cluster_sums->cluster,
                                 &cluster_sums->filter[rule],
                                 USES_NEAREST(plan) ? cluster_sums->knn.reach : outer_reach(plan),
                                 term,
                                 USES_CURVES(plan) ? &plan->curves[rule] : NULL};
    if (plan->reach[rule] >= 0) (void)KERNEL(vl_refine_sum)(&precise, scale, &sum);
    return sum;
}

INLINE void store_mean_terms(const ClusterSums *cluster_sums, int i, Rule rule, Term term, wide scale) {
    Tile *tile = cluster_sums->tile;
    tile_store(tile->sum[rule], i, vector_total(cluster_sums, rule, SUM_VECTOR, divide(splat(1), scale)));
    store(tile->seen[rule] + i, neighbor_count(cluster_sums, rule));
    if (any(may_be_coarse(cluster_sums->plan, term, scale)))
        tile_store(tile->sum[rule], i, refined(cluster_sums, rule, term, scale, sum_of(tile, i, rule)));
}

INLINE void store_sums(ClusterSums *cluster_sums) {
    const NeighborPlan *plan = cluster_sums->plan;
    Tile *tile = cluster_sums->tile;
    const int i = place_in_tile(tile, cluster_sums->cluster);
    store_separation(cluster_sums, i, SEPARATION_KERNEL(plan));
    store_mean_terms(cluster_sums, i, ALIGNMENT, TERM_VELOCITY, splat(plan->velocity_scale));
    if (SUM_FORM(plan) == SUMS_OF_SHELLS)
        tile_store(tile->sum[COHESION], i,
                   minus(vec_zero(), finish_separation(cluster_sums, COHESION, SEPARATION_UNIT)));
    else
        store_mean_terms(cluster_sums, i, COHESION, TERM_OFFSET, cluster_sums->offset_scale);
    if (USES_AVOIDANCE(plan))
        tile_store(tile->sum[AVOIDANCE], i, finish_separation(cluster_sums, AVOIDANCE, SEPARATION_LINEAR));
    for (int rule = SEPARATION; USES_CURVES(plan) && rule <= COHESION; rule++)
        store(tile->strength[rule] + i,
              mul(total_of(cluster_sums, (Rule)rule, SUM_STRENGTH), splat(1 / FULL_TERM)));
}

static bool sum_batch(void *context, const CandidateBatch *batch) {
    ClusterSums *cluster_sums = context;
    cluster_sums->cluster = batch->cluster; /* in every batch, so that a device can keep it in registers */
    if (batch->is_first) {
        cluster_sums->uses_totals = false;
        if (!USES_NEAREST(cluster_sums->plan)) KERNEL(vl_init_filters)(cluster_sums, batch->cluster);
    }
    add_batch(cluster_sums, batch);
    if (!batch->is_first || !batch->is_last) add_to_totals(cluster_sums);
    if (batch->is_last) store_sums(cluster_sums);
    return true;
}

#if ON_DEVICE
#define visitor_for(plan) sum_batch
#else
/* What sum_batch does for a plain plan and a cluster's only batch, with the sums in registers throughout. */
INLINE void sum_plain_cluster(ClusterSums *cluster_sums, const CandidateBatch *batch, unsigned sums,
                              unsigned checks) {
    const NeighborPlan *plan = cluster_sums->plan;
    const Cluster *cluster = cluster_sums->cluster = batch->cluster;
    Tile *tile = cluster_sums->tile;
    const int i = place_in_tile(tile, cluster);
    NeighborFilter *close_filter = &cluster_sums->filter[SEPARATION];
    if (sums & CLOSE) set_zone(close_filter, tile, i, cluster->position, SEPARATION);
    uint32_t agents[MAX_BATCH + 1];
    FlockPass pass = {
        .plan = plan, .grid = cluster_sums->grid, .close2 = close_filter->radius2, .close_end = agents};
    set_zone(&pass.filter, tile, i, cluster->position, ALIGNMENT);
    run_flock_pass(&pass, batch, sums, checks);

    const wide count = sub(to_float(pass.count), only(pass.filter.itself, splat(1)));
    store(tile->seen[ALIGNMENT] + i, count);
    store(tile->seen[COHESION] + i, sums & POSITIONS ? count : zero());
    EACH_AXIS(axis) {
        const wide velocity = to_float(velocity_sum(&pass, cluster->first, pass.filter.itself, axis));
        const wide offset = sums & POSITIONS ? to_float(offset_sum(&pass, cluster->first, axis)) : zero();
        store(tile->sum[ALIGNMENT][axis] + i, mul(velocity, splat(1 / plan->velocity_scale)));
        store(tile->sum[COHESION][axis] + i, mul(offset, splat(1 / plan->position_scale)));
    }

    const CandidateBatch close = {
        .agents = agents, .count = (int)(pass.close_end - agents), .wraps = batch->wraps};
    cluster_sums->uses_totals = false;
    if (!(sums & CLOSE)) {
        tile_store(tile->sum[SEPARATION], i, vec_zero());
    } else if (checks == 0 && SEPARATION_KERNEL(plan) == SEPARATION_LINEAR) {
        separation_batch(cluster_sums->grid, close_filter, &close, cluster_sums->batch[SEPARATION],
                         SEPARATION_LINEAR, 0);
        store_separation(cluster_sums, i, SEPARATION_LINEAR);
    } else {
        KERNEL(vl_sum_separation)(cluster_sums, SEPARATION, SEPARATION_KERNEL(plan), &close);
        store_separation(cluster_sums, i, SEPARATION_KERNEL(plan));
    }
}

static bool sum_three_rules(void *context, const CandidateBatch *batch) {
    enum { SUMS = VELOCITIES | POSITIONS | CLOSE };
    if (!batch->is_first || !batch->is_last) return sum_batch(context, batch);
    switch (batch->wraps) {
    case 0: sum_plain_cluster(context, batch, SUMS, 0); return true;
    case 1: sum_plain_cluster(context, batch, SUMS, 1); return true;
    case 2: sum_plain_cluster(context, batch, SUMS, 2); return true;
    default: return sum_batch(context, batch);
    }
}

static bool sum_alignment(void *context, const CandidateBatch *batch) {
    if (!batch->is_first || !batch->is_last || batch->wraps) return sum_batch(context, batch);
    sum_plain_cluster(context, batch, VELOCITIES, NO_CONE);
    return true;
}

/* The two most common plans have a shorter way. */
static BatchVisitor *visitor_for(const NeighborPlan *plan) {
    const bool coarse = any(either(may_be_coarse(plan, TERM_OFFSET, splat(plan->position_scale)),
                                   may_be_coarse(plan, TERM_VELOCITY, splat(plan->velocity_scale))));
    if (coarse || plan->any_filtered || USES_CURVES(plan) || USES_AVOIDANCE(plan)) return sum_batch;
    if (plan->reach[SEPARATION] >= 0) return HAS_ONE_ZONE(plan) ? sum_three_rules : sum_batch;
    const bool only_aligns = plan->reach[ALIGNMENT] >= 0 && plan->reach[COHESION] < 0;
    return only_aligns && plan->all_round && SEPARATION_KERNEL(plan) == SEPARATION_NONE ? sum_alignment
                                                                                        : sum_batch;
}
#endif

void KERNEL(vl_sum_neighbors)(const NeighborPlan *plan, Tile *tile) {
    if (SUM_FORM(plan) == SUMS_OF_ITS_OWN && !USES_AVOIDANCE(plan)) return;
    const Grid *grid = tile->grid;
    const size_t end = tile->first + (size_t)tile->count;
    ClusterSums cluster_sums;
    KERNEL(vl_begin_sums)(&cluster_sums, plan, tile);
    if (!USES_NEAREST(plan)) {
        radius_query_range(grid, tile->first, end, outer_reach(plan), visitor_for(plan), &cluster_sums);
        return;
    }
    Cluster cluster;
    for (ClusterCursor cursor = clusters_in(grid, tile->first, end); next_cluster(grid, &cursor, &cluster);) {
        KERNEL(vl_init_filters)(&cluster_sums, &cluster);
        VISIT_CANDIDATES(&cluster_sums, sum_batch, &cluster_sums);
    }
    if (!tile->force_log)
        EACH_GROUP(i, tile) store(tile->to->knn_hint + tile->first + i, load(tile->knn_distance2 + i));
}
