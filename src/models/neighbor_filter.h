/* Who counts as a neighbour: the one test that every pair body uses. */
#ifndef VOLERY_MODELS_NEIGHBOR_FILTER_H
#define VOLERY_MODELS_NEIGHBOR_FILTER_H

#include "models/neighbor_sums.h"
#include "space/knn_query.h"

INLINE int place_in_tile(const Tile *tile, const Cluster *cluster) {
    return TILE_SIZE > 1 ? (int)(cluster->first - tile->first) : 0;
}

/* One rule's zone round each lane of a cluster. */
typedef struct NeighborFilter {
    vec position, heading;
    wide radius;        /* the rule's own, which its terms are measured against */
    wide radius2, cone; /* what a neighbour must be within */
    mask itself;        /* the lanes that pass their own test */

    /* The rest is read only where this is set. */
    bool filtered;
    wide_int species_mask;
    wide inner_radius2; /* nobody nearer counts */
    wide tie2;          /* at this squared distance, only the ids up to `last_id` count */
    wide_int last_id;
} NeighborFilter;

INLINE mask is_excluded(const NeighborFilter *filter, wide distance2, wide_int id, wide_int species_bit) {
    const mask other_species = int_equal(int_and(filter->species_mask, species_bit), int_splat(0));
    return either(either(other_species, less(distance2, filter->inner_radius2)),
                  both(equal(distance2, filter->tie2), id_less(filter->last_id, id)));
}

/* A rule's filter by its radius and angle alone, for the cluster whose traits begin at `i`. */
INLINE void set_zone(NeighborFilter *filter, const Tile *tile, int i, vec position, Rule rule) {
    filter->position = position;
    filter->heading = heading_of(tile, i);
    filter->radius = trait(tile, i, TRAIT_RADIUS + rule);
    filter->radius2 = square(filter->radius);
    filter->cone = cone_for(filter->heading, trait(tile, i, TRAIT_CONE + rule));
    filter->itself = positive(filter->radius2);
}

/* What a pair body must check besides the zone: the batch's wraps, and FILTERED. Mostly that is nothing, and
 * on the CPU each pair body has a loop of its own for that. NO_CONE spares the test of a view that is all
 * round. */
enum { ALL_AXES = 7, FILTERED = 8, NO_CONE = 16 };
INLINE unsigned extra_checks(const NeighborFilter *filter, const CandidateBatch *batch) {
    return batch->wraps | (filter->filtered ? FILTERED : 0);
}

/* One candidate, as each lane has it. */
typedef struct Pair {
    vec offset;
    wide distance2, ahead;
    mask seen;
} Pair;

/* All but `seen`. */
INLINE Pair locate_pair(const Grid *grid, const NeighborFilter *filter, uint32_t agent, unsigned checks) {
    const vec offset = offset_to(grid, filter->position, agent, checks);
    return (Pair){.offset = offset, .distance2 = dot(offset, offset), .ahead = dot(filter->heading, offset)};
}

/* A boid can see itself: sums take that off afterwards. */
INLINE mask is_seen(const Grid *grid, const NeighborFilter *filter, Pair pair, uint32_t agent,
                    unsigned checks) {
    mask seen = less(pair.distance2, filter->radius2);
    if (!(checks & NO_CONE)) seen = both(seen, within_cone(filter->cone, pair.ahead, pair.distance2));
    if (!(checks & FILTERED)) return seen;
    const uint32_t species = grid->agents.species ? grid->agents.species[agent] : 0;
    return but_not(seen, is_excluded(filter, pair.distance2, int_splat(grid->agents.id[agent]),
                                     int_splat(1U << species)));
}

INLINE Pair make_pair(const Grid *grid, const NeighborFilter *filter, uint32_t agent, unsigned checks) {
    Pair pair = locate_pair(grid, filter, agent, checks);
    pair.seen = is_seen(grid, filter, pair, agent, checks);
    return pair;
}

/* Two boids nearer than this coincide: there is no direction between them. */
#define COINCIDENT_DISTANCE 1e-15F

INLINE mask is_coincident(Pair pair) {
    return both(pair.seen, less(pair.distance2, splat(COINCIDENT_DISTANCE * COINCIDENT_DISTANCE)));
}

/* What is summed for a rule. */
enum {
    SUM_VECTOR,
    SUM_COARSE = SUM_VECTOR + DIMENSIONS, /* in units of 2^16, for terms with too wide a range for one lane */
    SUM_COUNT = SUM_COARSE + DIMENSIONS,
    SUM_COINCIDENT, /* those that coincide with the boid, whose terms are still to come */
    SUM_STRENGTH,   /* of the curve */
    SUM_KINDS
};

/* The state of the sums while a tile's clusters go through them. */
typedef struct ClusterSums {
    const NeighborPlan *plan;
    const Grid *grid;
    Tile *tile;
    const Cluster *cluster;
    NeighborFilter filter[RULE_COUNT];
    wide offset_scale; /* where offsets are rounded pair by pair */

    /* The pair bodies set one batch's sums. Nearly every cluster has only one batch, and needs no `totals`.
     */
    wide_int batch[RULE_COUNT][SUM_KINDS];
    bool uses_totals;
    FixedSum totals[RULE_COUNT][SUM_KINDS];
    KnnBound knn;
} ClusterSums;

/* The distance at which an inverse separation is a full-size term. A radius beyond the world would waste its
 * bits. */
INLINE wide inverse_scale(const Grid *grid, const NeighborFilter *filter) {
    return minimum(filter->radius, splat(longest_side(&grid->box)));
}

/* Prepares for the clusters of a tile. */
void KERNEL(vl_begin_sums)(ClusterSums *cluster_sums, const NeighborPlan *plan, Tile *tile);

/* Sets each rule's filter for a cluster, and under the k-nearest rule finds those. */
void KERNEL(vl_init_filters)(ClusterSums *cluster_sums, const Cluster *cluster);

/* Hands over the candidates of the cluster whose filters were set last. It is a macro because a device has no
 * pointers to functions. */
#define VISIT_CANDIDATES(sums, visitor, context)                                                             \
    do {                                                                                                     \
        if (USES_NEAREST((sums)->plan))                                                                      \
            visit_nearest((sums)->grid, (sums)->cluster, &(sums)->knn, visitor, context);                    \
        else                                                                                                 \
            radius_query((sums)->grid, (sums)->cluster, outer_reach((sums)->plan), visitor, context);        \
    } while (0)

/* Pair bodies, which set a rule's sums for one batch. */
void KERNEL(vl_sum_separation)(ClusterSums *cluster_sums, Rule rule, SeparationKernel kernel,
                               const CandidateBatch *batch);
void KERNEL(vl_sum_by_curve)(ClusterSums *cluster_sums, Rule rule, const CandidateBatch *batch);

/* Adds the separation of coincident boids to a rule's totals. */
void KERNEL(vl_separate_coincident)(ClusterSums *cluster_sums, Rule rule, SeparationKernel kernel);

#endif
