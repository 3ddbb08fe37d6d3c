/* Sets up who each rule counts: by its radius, or among the k nearest, and by species. */
#include "models/neighbor_filter.h"

/* Narrows a filter to the k nearest in view. Only separation and avoidance keep their radii. */
static void restrict_to_nearest(NeighborFilter *filter, Rule rule, const KnnBound *knn, wide vision_cone) {
    const wide just_beyond = from_bits(int_add(bits_of(knn->distance2), int_splat(1)));
    const bool repels = rule == SEPARATION || rule == AVOIDANCE;
    filter->radius2 = repels ? minimum(filter->radius2, just_beyond) : just_beyond;
    filter->cone = maximum(filter->cone, vision_cone);
    filter->tie2 = knn->distance2;
    filter->last_id = knn->last_id;
}

static void find_nearest(ClusterSums *cluster_sums, Tile *tile, int i) {
    const NeighborPlan *plan = cluster_sums->plan;
    const vec heading = heading_of(tile, i);
    const wide cone = cone_for(heading, trait(tile, i, TRAIT_VISION_CONE));
    KnnBound *knn = &cluster_sums->knn;
    const Cluster *cluster = cluster_sums->cluster;
    const KnnRequest request = {heading, cone, load(tile->from->knn_hint + cluster->first), plan->nearest,
                                true};
    KERNEL(vl_find_knn_bound)(cluster_sums->grid, cluster, &request, knn);
    store(tile->knn_distance2 + i, knn->distance2);
    EACH_RULE(rule, plan) {
        if (plan->reach[rule] >= 0) restrict_to_nearest(&cluster_sums->filter[rule], (Rule)rule, knn, cone);
        cluster_sums->filter[rule].filtered = plan->filtered[rule] || knn->tied;
    }
    cluster_sums->offset_scale = lane_term_scale(minimum(root(knn->distance2), splat(plan->extent)));
}

static void set_species_masks(ClusterSums *cluster_sums, const Tile *tile, int i) {
    const Agents *agents = &cluster_sums->grid->agents;
    const uint32_t first = cluster_sums->cluster->first;
    const wide_int own_bit = species_bit(agents->species ? int_load(agents->species + first) : int_splat(0));
    EACH_RULE(rule, cluster_sums->plan) {
        NeighborFilter *filter = &cluster_sums->filter[rule];
        filter->species_mask = to_int(trait(tile, i, TRAIT_SPECIES_MASK + rule));
        filter->itself = but_not(positive(filter->radius2),
                                 is_excluded(filter, zero(), int_load(agents->id + first), own_bit));
    }
}

void KERNEL(vl_begin_sums)(ClusterSums *cluster_sums, const NeighborPlan *plan, Tile *tile) {
    cluster_sums->plan = plan;
    cluster_sums->grid = tile->grid;
    cluster_sums->tile = tile;
    cluster_sums->offset_scale = splat(plan->position_scale);
    memset(cluster_sums->batch, 0, sizeof cluster_sums->batch);
    UNROLL_ON_DEVICE for (int rule = 0; rule < RULE_COUNT; rule++) cluster_sums->filter[rule] =
        (NeighborFilter){
            .filtered = plan->filtered[rule], .tie2 = splat(-1), .last_id = int_splat(UINT32_MAX)};
}

void KERNEL(vl_init_filters)(ClusterSums *cluster_sums, const Cluster *cluster) {
    const NeighborPlan *plan = cluster_sums->plan;
    Tile *tile = cluster_sums->tile;
    const int i = place_in_tile(tile, cluster);
    cluster_sums->cluster = cluster;
    UNROLL for (int rule = 0; rule < RULE_COUNT; rule++) if (plan->reach[rule] >= 0)
        set_zone(&cluster_sums->filter[rule], tile, i, cluster->position, (Rule)rule);
    /* A model's own query may locate a pair with the filter of a rule that counts nobody. */
    UNROLL for (int rule = 0; rule < AVOIDANCE; rule++) if (SUM_FORM(plan) == SUMS_OF_ITS_OWN) {
        cluster_sums->filter[rule].position = cluster->position;
        cluster_sums->filter[rule].heading = heading_of(tile, i);
    }
    if (SUM_FORM(plan) == SUMS_OF_SHELLS)
        cluster_sums->filter[COHESION].inner_radius2 = cluster_sums->filter[ALIGNMENT].radius2;
    if (USES_NEAREST(plan)) find_nearest(cluster_sums, tile, i);
    if (USES_NEAREST(plan) || plan->any_filtered) set_species_masks(cluster_sums, tile, i);
}
