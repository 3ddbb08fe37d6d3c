/* Lists the neighbours of one boid, each with the rules that count it. */
#include "models/neighbor_filter.h"

typedef struct NeighborListing {
    ClusterSums cluster_sums;
    NeighborVisitor *visitor;
    void *context;
} NeighborListing;

static bool list_batch(void *context, const CandidateBatch *batch) {
    const NeighborListing *listing = context;
    const ClusterSums *cluster_sums = &listing->cluster_sums;
    for (int i = 0; i < batch->count; i++) {
        Neighbor neighbor = {.agent = batch->agents[i]};
        EACH_RULE(rule, cluster_sums->plan) {
            const NeighborFilter *filter = &cluster_sums->filter[rule];
            const Pair pair =
                make_pair(cluster_sums->grid, filter, neighbor.agent, extra_checks(filter, batch));
            neighbor.rules |= (lane_bits(pair.seen) & 1) << rule;
            EACH_AXIS(axis) neighbor.offset[axis] = lane_of(pair.offset.at[axis], 0);
            neighbor.distance2 = lane_of(pair.distance2, 0);
        }
        if (neighbor.rules && neighbor.agent != cluster_sums->cluster->first)
            listing->visitor(listing->context, &neighbor);
    }
    return true;
}

void KERNEL(vl_list_neighbors)(const NeighborPlan *plan, Tile *tile, NeighborVisitor *visitor,
                               void *context) {
    NeighborListing listing = {.visitor = visitor, .context = context};
    Cluster cluster;
    ClusterCursor cursor = clusters_in(tile->grid, tile->first, tile->first + 1);
    if (!next_cluster(tile->grid, &cursor, &cluster)) return;
    KERNEL(vl_begin_sums)(&listing.cluster_sums, plan, tile);
    KERNEL(vl_init_filters)(&listing.cluster_sums, &cluster);
    VISIT_CANDIDATES(&listing.cluster_sums, list_batch, &listing);
}
