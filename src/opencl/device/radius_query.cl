/* The device's radius query, in place of space/radius_query.h. A cluster is one agent. Its candidates are one
 * run of each nearby row, or two where the run wraps round; neighbouring work-items read nearly the same
 * runs. */
#include "space/cluster.h"

typedef struct ClusterCursor {
    uint32_t row;
    bool done;
} ClusterCursor;

INLINE ClusterCursor clusters_in(const Grid *grid, size_t first, size_t end) {
    return (ClusterCursor){(uint32_t)first, false};
}

INLINE Cluster cluster_of_row(const Grid *grid, uint32_t row) {
    const vec position = vec_load(grid->agents.position, row);
    return (Cluster){position, position, position, true, row, 1};
}

INLINE bool next_cluster(const Grid *grid, ClusterCursor *cursor, Cluster *cluster) {
    const bool more = !cursor->done;
    cursor->done = true;
    *cluster = cluster_of_row(grid, cursor->row);
    return more;
}

/* Slots that follow one another, round the end if need be. */
typedef struct SlotRange {
    uint32_t first, count;
} SlotRange;

INLINE SlotRange slots_within_reach(const Grid *grid, int axis, float place, float reach, bool wraps) {
    const GridAxis *cells = &grid->axes[axis];
    const ReachRange range = reach_range(grid, axis, place, place, reach, wraps);
    const uint32_t first = cell_of(cells, range.from),
                   lap = range.wraps_below || range.wraps_above ? cells->cells : 0;
    return (SlotRange){first & cells->fold_mask,
                       min(cell_of(cells, range.to) + lap - first + 1, cells->slots)};
}

/* A walk over the runs within reach of a point. */
typedef struct RunWalk {
    SlotRange slots[3];
    uint32_t level, layer;
    bool in_second_part;
    unsigned wraps;
    uint32_t next, end; /* what is left of the present run */
} RunWalk;

INLINE RunWalk walk_around(const Grid *grid, const Cluster *cluster, float reach) {
    RunWalk walk = {.slots[2].count = 1};
    walk.wraps = grid->box.edges == EDGES_WRAP ? seams_within_reach(grid, cluster, reach) : 0;
    EACH_AXIS(axis)
        walk.slots[axis] =
            slots_within_reach(grid, axis, cluster->position.at[axis], reach, walk.wraps >> axis & 1);
    return walk;
}

INLINE uint32_t slot_at(const Grid *grid, const RunWalk *walk, int axis, uint32_t index) {
    const uint32_t slot = walk->slots[axis].first + index, slots = grid->axes[axis].slots;
    return slot < slots ? slot : slot - slots;
}

INLINE bool next_run(const Grid *grid, RunWalk *walk) {
    if (walk->layer == walk->slots[2].count) return false;
    const uint32_t width = grid->axes[0].slots, end = walk->slots[0].first + walk->slots[0].count;
    const uint32_t row = slot_at(grid, walk, 1, walk->level) +
                         (DIMENSIONS == 3 ? slot_at(grid, walk, 2, walk->layer) * grid->axes[1].slots : 0);
    GLOBAL const uint32_t *cells = grid->cell_start + row * width;
    walk->next = cells[walk->in_second_part ? 0 : walk->slots[0].first];
    walk->end = cells[walk->in_second_part ? end - width : min(end, width)];
    walk->in_second_part = !walk->in_second_part && end > width;
    if (!walk->in_second_part && ++walk->level == walk->slots[1].count) walk->level = 0, walk->layer++;
    return true;
}

INLINE int list_from_run(const Grid *grid, RunWalk *walk, vec position, float reach, uint32_t *agents,
                         uint32_t count, unsigned wraps) {
    const uint32_t end = min(walk->end, walk->next + MAX_BATCH - count);
    for (uint32_t agent = walk->next; agent < end; agent++) {
        const vec offset = offset_to(grid, position, agent, wraps);
        if (dot(offset, offset) <= reach * reach) agents[count++] = agent;
    }
    walk->next = end;
    return count;
}

/* A processor tests sixteen at once, with no branch to mispredict. The columns have room for the lanes beyond
 * the run. */
INLINE int list_sixteen(const Grid *grid, RunWalk *walk, vec position, float reach, uint32_t *agents,
                        int count) {
    const uint32_t first = walk->next,
                   lanes = min(min(walk->end - first, 16U), (uint32_t)(MAX_BATCH - count));
    float16 distance2 = 0;
    EACH_AXIS(axis) {
        const float16 offset = vload16(0, grid->agents.position[axis] + first) - position.at[axis];
        distance2 += offset * offset;
    }
    const int16 bits = (distance2 <= reach * reach) &
                       ((int16)1 << (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    const int8 eight = bits.lo | bits.hi;
    const int4 four = eight.lo | eight.hi;
    const uint32_t within = (four.x | four.y | four.z | four.w) & ((1U << lanes) - 1);
    UNROLL for (int lane = 0; lane < 16; lane++) agents[count] = first + lane, count += within >> lane & 1;
    walk->next += lanes;
    return count;
}

/* Lists the next agents within reach. The pair bodies then run on full lists, and diverge less. */
INLINE int list_candidates(const Grid *grid, RunWalk *walk, vec position, float reach, uint32_t *agents) {
    int count = 0;
    while (count < MAX_BATCH && (walk->next < walk->end || next_run(grid, walk)))
        count = walk->wraps     ? list_from_run(grid, walk, position, reach, agents, count, walk->wraps)
                : BUILT_FOR_CPU ? list_sixteen(grid, walk, position, reach, agents, count)
                                : list_from_run(grid, walk, position, reach, agents, count, 0);
    return count;
}

INLINE int KERNEL(vl_keep_within)(const Grid *grid, const Cluster *cluster, wide distance2,
                                  const CandidateBatch *batch, uint32_t *kept) {
    return keep_within(grid, cluster->position, distance2, batch, kept, batch->wraps);
}

#define radius_query(grid, around, reach, visitor, context)                                                  \
    do {                                                                                                     \
        uint32_t listed[MAX_BATCH + 1];                                                                      \
        const float padded = padded_reach(reach);                                                            \
        RunWalk walk = walk_around(grid, around, padded);                                                    \
        CandidateBatch found = {listed, 0, walk.wraps, around, true, false};                                 \
        for (; !found.is_last; found.is_first = false) {                                                     \
            found.count = list_candidates(grid, &walk, (around)->position, padded, listed);                  \
            found.is_last = found.count < MAX_BATCH;                                                         \
            if (!visitor(context, &found)) break;                                                            \
        }                                                                                                    \
    } while (0)

#define radius_query_range(grid, first, end, reach, visitor, context)                                        \
    do {                                                                                                     \
        const Cluster own = cluster_of_row(grid, (uint32_t)(first));                                         \
        radius_query(grid, &own, reach, visitor, context);                                                   \
    } while (0)
