/* The radius query: for a cluster of agents, one to a lane, it lists everybody who may be near any of them.
 */
#ifndef VOLERY_SPACE_RADIUS_QUERY_H
#define VOLERY_SPACE_RADIUS_QUERY_H

#include "space/cluster.h"

/* Cuts a range of sorted agents into clusters. */
typedef struct ClusterCursor {
    uint32_t next, end, row, row_end;
} ClusterCursor;

INLINE ClusterCursor clusters_in(const Grid *grid, size_t first, size_t end) {
    const uint32_t row = vl_grid_row_of(grid, first);
    return (ClusterCursor){(uint32_t)first, (uint32_t)end, row, row_start(grid, row + 1)};
}

/* False when there is none left. */
INLINE bool next_cluster(const Grid *grid, ClusterCursor *cursor, Cluster *cluster) {
    const uint32_t first = cursor->next;
    if (first >= cursor->end) return false;
    while (cursor->row_end <= first) cursor->row_end = row_start(grid, ++cursor->row + 1);
    const uint32_t left = (cursor->row_end < cursor->end ? cursor->row_end : cursor->end) - first;
    const mask live = first_lanes(left);
    cursor->next += left < LANES ? left : LANES;
    cluster->first = first;
    cluster->count = cursor->next - first;
    cluster->live = live;
    EACH_AXIS(axis) {
        const float *column = grid->agents.position[axis] + first;
        const wide position = choose(live, load(column), splat(*column));
        cluster->position.at[axis] = position;
        cluster->low.at[axis] = splat(lowest_lane(position));
        cluster->high.at[axis] = splat(highest_lane(position));
    }
    return true;
}

/* Only the bounding box of some sorted agents, with no live lane. There may be more than LANES, but not none.
 */
INLINE Cluster cluster_around(const Grid *grid, uint32_t first, uint32_t end) {
    Cluster cluster = {.first = first, .count = end - first};
    EACH_AXIS(axis) {
        const float *column = grid->agents.position[axis];
        wide low = splat(column[first]), high = low;
        for (uint32_t agent = first; agent < end; agent += LANES) {
            const wide place = choose(first_lanes(end - agent), load(column + agent), splat(column[first]));
            low = minimum(low, place);
            high = maximum(high, place);
        }
        cluster.low.at[axis] = splat(lowest_lane(low));
        cluster.high.at[axis] = splat(highest_lane(high));
    }
    return cluster;
}

/* From a cluster's bounding box to each of some coordinates; with `wraps`, the short way round a lap. */
INLINE wide gap_to_box(const Cluster *cluster, int axis, wide coordinate, wide lap, bool wraps) {
    const wide low = cluster->low.at[axis], high = cluster->high.at[axis];
    const wide gap = sub(coordinate, clamp(coordinate, low, high));
    if (!wraps) return gap;
    const wide other_way = sub(lap, add(absolute(gap), sub(high, low)));
    return minimum(absolute(gap), maximum(other_way, zero()));
}

/* The same on all axes, squared. */
INLINE wide gap2_to_box(const Grid *grid, const Cluster *cluster, vec point, bool wraps) {
    EACH_AXIS(axis)
        point.at[axis] = gap_to_box(cluster, axis, point.at[axis],
                                    splat(grid->box.size[axis] - seam_slack(grid, axis)), wraps);
    return dot(point, point);
}

/* Is handed at most MAX_BATCH candidates. Returns false to stop. */
typedef bool BatchVisitor(void *context, const CandidateBatch *batch);

enum { MAX_QUERY_CLUSTERS = 32 };

/* Hands over one or more batches for each cluster in turn. This is faster than a query for each. */
void KERNEL(vl_radius_query_many)(const Grid *grid, const Cluster *clusters, uint32_t count, float reach,
                                  BatchVisitor *visitor, void *context);

INLINE void radius_query(const Grid *grid, const Cluster *cluster, float reach, BatchVisitor *visitor,
                         void *context) {
    KERNEL(vl_radius_query_many)(grid, cluster, 1, reach, visitor, context);
}

/* The same for the sorted agents from `first` to before `end`. The visitor must not stop it. */
INLINE void radius_query_range(const Grid *grid, size_t first, size_t end, float reach, BatchVisitor *visitor,
                               void *context) {
    Cluster clusters[MAX_QUERY_CLUSTERS];
    ClusterCursor cursor = clusters_in(grid, first, end);
    while (cursor.next < cursor.end) {
        uint32_t count = 0;
        while (count < MAX_QUERY_CLUSTERS && next_cluster(grid, &cursor, &clusters[count])) count++;
        KERNEL(vl_radius_query_many)(grid, clusters, count, reach, visitor, context);
    }
}

/* Is handed the sorted agents from `first` to before `end`, who may be none. `wraps` is as in a batch. */
typedef void RunVisitor(void *context, uint32_t first, uint32_t end, unsigned wraps);

/* Hands over the run of each nearby row without reading it, for a visitor that can skip most of it. */
void KERNEL(vl_radius_query_runs)(const Grid *grid, const Cluster *cluster, float reach, RunVisitor *visitor,
                                  void *context);

/* Lists those of a batch that are at most this far from some lane, and returns how many they are. */
int KERNEL(vl_keep_within)(const Grid *grid, const Cluster *cluster, wide distance2,
                           const CandidateBatch *batch, uint32_t *kept);

#endif
