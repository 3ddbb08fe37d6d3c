/* The measures of spacing: how many each agent sees, and how far off its nearest is. */
#include "measures/measures.h"
#include "space/knn_query.h"

typedef struct Counting {
    const Grid *grid;
    vec position, heading;
    wide radius2, cone;
    wide_int count;
} Counting;

static bool count_batch(void *context, const CandidateBatch *batch) {
    Counting counting = *(Counting *)context;
    for (int i = 0; i < batch->count; i++) {
        const vec offset = offset_to(counting.grid, counting.position, batch->agents[i], batch->wraps);
        const wide distance2 = dot(offset, offset);
        const mask seen = both(less(distance2, counting.radius2),
                               in_cone(counting.heading, counting.cone, offset, distance2));
        counting.count = count_where(seen, counting.count);
    }
    ((Counting *)context)->count = counting.count;
    return true;
}

static void look_up_views(const MeasureInput *input, const Agents *agents, const Cluster *cluster,
                          wide *radius, wide *cone) {
#if !ON_DEVICE /* where each work-item's input has its own view already */
    if (!input->own_view) return;
    float radii[LANES] = {0}, cones[LANES] = {0};
    for (uint32_t lane = 0, row = cluster->first; lane < LANES && lane < cluster->count; lane++, row++)
        input->own_view(input->owner, agents->id[row], agents->species ? agents->species[row] : 0,
                        &radii[lane], &cones[lane]);
    *radius = load(radii);
    *cone = load(cones);
#endif
}

/* Also leaves each agent's count in the grid's first spare column. */
void KERNEL(vl_count_neighbors)(const MeasureInput *input, const Grid *grid, size_t first, size_t end,
                                Sums *sums) {
    Cluster cluster;
    for (ClusterCursor cursor = clusters_in(grid, first, end); next_cluster(grid, &cursor, &cluster);) {
        const vec heading = unit(vec_load(grid->agents.velocity, cluster.first));
        wide radius = splat(input->vision_radius), cone = splat(input->vision_cone);
        look_up_views(input, &grid->agents, &cluster, &radius, &cone);
        const wide radius2 = square(radius);
        const wide_int itself = count_where(positive(radius2), int_splat(0));
        Counting counting = {grid, cluster.position, heading, radius2, cone_for(heading, cone), int_splat(0)};
        radius_query(grid, &cluster, input->vision_radius, count_batch, &counting);
        uint32_t counts[LANES];
        int_store(counts, int_sub(counting.count, itself));
        for (uint32_t lane = 0; lane < LANES && lane < cluster.count; lane++) {
            grid->spare[0][cluster.first + lane] = counts[lane];
            if (!is_ghost(input, grid, cluster.first + lane)) sums->neighbors += counts[lane];
        }
    }
}

void KERNEL(vl_find_spacing)(const MeasureInput *input, const Grid *grid, size_t first, size_t end,
                             Sums *sums) {
    Cluster cluster;
    KnnBound knn = {.reach = 0};
    for (ClusterCursor cursor = clusters_in(grid, first, end); next_cluster(grid, &cursor, &cluster);) {
        const KnnRequest request = all_round_request(1, &knn);
        KERNEL(vl_find_knn_bound)(grid, &cluster, &request, &knn);
        float distances[LANES];
        store(distances, root(knn.distance2));
        for (uint32_t lane = 0; lane < LANES && lane < cluster.count; lane++)
            if (!is_ghost(input, grid, cluster.first + lane)) exact_add(&sums->spacing, distances[lane]);
    }
}

void KERNEL(vl_span_nearest)(const MeasureInput *input, const Grid *grid, int k, int axis, float span[2]) {
    const wide_int own = int_splat((uint32_t)(input->agents->count - input->ghosts));
    Cluster cluster;
    KnnBound knn = {.reach = 0};
    for (ClusterCursor cursor = clusters_in(grid, 0, grid->agents.count);
         next_cluster(grid, &cursor, &cluster);) {
        cluster.live = both(cluster.live, id_less(int_load(grid->order + cluster.first), own));
        if (!any(cluster.live)) continue;
        const vec heading = unit(vec_load(grid->agents.velocity, cluster.first));
        wide radius = zero(), cone = splat(input->vision_cone);
        look_up_views(input, &grid->agents, &cluster, &radius, &cone);
        const KnnRequest request = {heading, cone_for(heading, cone), square(splat(knn.reach)), k, false};
        KERNEL(vl_find_knn_bound)(grid, &cluster, &request, &knn);
        const wide place = load(grid->agents.position[axis] + cluster.first), distance = root(knn.distance2);
        span[0] =
            lowest_lane(minimum(splat(span[0]), choose(cluster.live, sub(place, distance), splat(span[0]))));
        span[1] =
            highest_lane(maximum(splat(span[1]), choose(cluster.live, add(place, distance), splat(span[1]))));
    }
}
