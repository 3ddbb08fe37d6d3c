/* The radius query. It takes a run of agents from each nearby row, and culls those that are out of reach of
 * the cluster's bounding box. Every bound is widened by more than rounding can take away.
 *
 * Runs are cut into blocks of LANES agents, and the blocks of several clusters are culled in one loop. So no
 * phase waits for the result of the one before, and there is hardly a branch to mispredict. */
#include "space/radius_query.h"

enum { MAX_BLOCKS = MAX_BATCH / LANES, USUAL_BLOCKS = LANES == 4 ? 12 : LANES < 8 ? 8 : LANES };

#define FOUR_BLOCKS(n) (n) * LANES, ((n) + 1) * LANES, ((n) + 2) * LANES, ((n) + 3) * LANES
static const uint32_t block_starts[MAX_LANES] = {FOUR_BLOCKS(0), FOUR_BLOCKS(4), FOUR_BLOCKS(8),
                                                 FOUR_BLOCKS(12)};

typedef struct RadiusQuery {
    const Grid *grid;
    const Cluster *clusters;
    float reach;
    BatchVisitor *visitor;
    RunVisitor *run_visitor; /* if set, it takes the runs, and there are no batches */
    void *context;

    /* The clusters from `pending` to `current` have blocks that wait, all with the same `wraps`. */
    uint32_t pending, current;
    bool pending_begun; /* the first of them has had a batch */
    unsigned wraps;
    uint32_t blocks;
    uint32_t block_first[MAX_BLOCKS],
        block_left[MAX_BLOCKS]; /* its first agent, and how many remain in its run */
    uint32_t block_cluster[MAX_BLOCKS];
} RadiusQuery;

/* Notes which lanes of each block are within reach. */
INLINE void cull_blocks(const RadiusQuery *query, uint32_t *within, bool wraps) {
    const Grid *grid = query->grid;
    const Cluster *clusters = query->clusters;
    float *const columns[3] = {grid->agents.position[0], grid->agents.position[1], grid->agents.position[2]};
    const wide reach2 = splat(query->reach * query->reach);
    vec lap;
    EACH_AXIS(axis) lap.at[axis] = splat(grid->box.size[axis] - seam_slack(grid, axis));
    for (size_t block = 0, blocks = query->blocks; block < blocks; block++) {
        const Cluster *cluster = &clusters[query->block_cluster[block]];
        vec gap = vec_load(columns, query->block_first[block]);
        EACH_AXIS(axis) gap.at[axis] = gap_to_box(cluster, axis, gap.at[axis], lap.at[axis], wraps);
        within[block] =
            lane_bits(both(first_lanes(query->block_left[block]), at_most(dot(gap, gap), reach2)));
    }
}

/* Hands over a batch for each pending cluster, and for the current one if it is `unfinished`. */
static bool flush_blocks(RadiusQuery *query, bool unfinished) {
    uint32_t within[MAX_BLOCKS], candidates[MAX_BATCH], *ends[MAX_QUERY_CLUSTERS], *start = candidates;
    const uint32_t end = query->current + unfinished;
    for (uint32_t index = query->pending; index < end; index++) ends[index] = candidates;
    if (query->wraps)
        cull_blocks(query, within, true);
    else
        cull_blocks(query, within, false);
    uint32_t *last = candidates;
    for (size_t block = 0, blocks = query->blocks; block < blocks; block++)
        ends[query->block_cluster[block]] = last =
            append_lanes(last, query->block_first[block], within[block]);
    for (uint32_t index = query->pending; index < end; index++) {
        const CandidateBatch batch = {.agents = start,
                                      .count = ends[index] > start ? (int)(ends[index] - start) : 0,
                                      .wraps = query->wraps,
                                      .cluster = &query->clusters[index],
                                      .is_first = index > query->pending || !query->pending_begun,
                                      .is_last = index < query->current};
        if (!query->visitor(query->context, &batch)) return false;
        start += batch.count;
    }
    query->pending = query->current;
    query->pending_begun = unfinished;
    query->blocks = 0;
    return true;
}

/* Writes as many blocks as a run usually has, and keeps those that it does have. */
INLINE bool add_run(RadiusQuery *query, uint32_t *blocks, uint32_t first, uint32_t end) {
    do {
        if (*blocks > MAX_BLOCKS - USUAL_BLOCKS) {
            query->blocks = *blocks;
            if (!flush_blocks(query, true)) return false;
            *blocks = 0;
        }
        const wide_int owner = int_splat(query->current);
        UNROLL for (uint32_t block = 0; block < USUAL_BLOCKS; block += LANES) {
            const wide_int skipped = int_load(block_starts + block);
            int_store(query->block_first + *blocks + block, int_add(int_splat(first), skipped));
            int_store(query->block_left + *blocks + block, int_sub(int_splat(end - first), skipped));
            int_store(query->block_cluster + *blocks + block, owner);
        }
        const uint32_t needed = (end - first + LANES - 1) / LANES;
        *blocks += needed < USUAL_BLOCKS ? needed : USUAL_BLOCKS;
        first += USUAL_BLOCKS * LANES;
    } while (first < end);
    return true;
}

/* The range within reach of the current cluster's bounding box, and its cells. */
typedef struct Interval {
    float from, to;
    uint32_t first_cell, last_cell;
    bool crosses_seam;
} Interval;

INLINE Interval interval_of(const RadiusQuery *query, int axis, bool wraps) {
    const GridAxis *cells = &query->grid->axes[axis];
    const Cluster *cluster = &query->clusters[query->current];
    const ReachRange range =
        reach_range(query->grid, axis, cluster->low.at[axis], cluster->high.at[axis], query->reach, wraps);
    return (Interval){lane_of(range.from, 0), lane_of(range.to, 0), first_lane(cell_of(cells, range.from)),
                      first_lane(cell_of(cells, range.to)),
                      wraps && any(either(range.wraps_below, range.wraps_above))};
}

/* Slots that follow one another, round the end if need be. */
typedef struct SlotRange {
    uint32_t first, count;
} SlotRange;

/* On a folded axis, a cluster's agents share a slot but may lie far apart. So each counts from its own cell.
 */
static SlotRange folded_slots(const RadiusQuery *query, int axis, vec position, bool wraps) {
    const GridAxis *cells = &query->grid->axes[axis];
    const ReachRange range =
        reach_range(query->grid, axis, position.at[axis], position.at[axis], query->reach, wraps);
    const wide_int own = cell_of(cells, position.at[axis]), lap = int_splat(cells->cells);
    const wide_int below = add_where(range.wraps_below, int_sub(own, cell_of(cells, range.from)), lap);
    const wide_int above = add_where(range.wraps_above, int_sub(cell_of(cells, range.to), own), lap);
    const uint32_t before = (uint32_t)highest_lane(to_float(below));
    return (SlotRange){first_lane(own) - before, before + 1 + (uint32_t)highest_lane(to_float(above))};
}

INLINE SlotRange slots_within_reach(const RadiusQuery *query, int axis, bool wraps) {
    if (axis >= DIMENSIONS) return (SlotRange){0, 1};
    const GridAxis *cells = &query->grid->axes[axis];
    const Cluster *cluster = &query->clusters[query->current];
    SlotRange range;
    if (cells->slots < cells->cells && any(cluster->live)) {
        range = folded_slots(query, axis, cluster->position, wraps);
    } else {
        const Interval interval = interval_of(query, axis, wraps);
        range = (SlotRange){interval.first_cell, interval.last_cell - interval.first_cell + 1 +
                                                     (interval.crosses_seam ? cells->cells : 0)};
    }
    return (SlotRange){range.first & cells->fold_mask,
                       range.count < cells->slots ? range.count : cells->slots};
}

INLINE uint32_t slot_at(const GridAxis *axis, SlotRange slots, uint32_t index) {
    const uint32_t slot = slots.first + index;
    return slot < axis->slots ? slot : slot - axis->slots;
}

/* A place in a cell with nobody at or past `x` before it; with `after`, with nobody up to `x` from there on.
 */
static uint32_t bisect_cell(const Grid *grid, const uint32_t *cell, float x, bool after) {
    uint32_t low = cell[0], high = cell[1];
    while (high - low > CROWDED_CELL) {
        const uint32_t middle = low + (high - low) / 2;
        const float there = grid->agents.position[0][middle];
        *(there < x || (after && there == x) ? &low : &high) = middle;
    }
    return after ? high : low;
}

/* The highest row of a query is new to the cache, and the next clusters will read on from here. */
INLINE void prefetch_agents(const Grid *grid, uint32_t agent) {
    EACH_AXIS(axis) {
        PREFETCH(grid->agents.position[axis] + agent + MAX_LANES);
        PREFETCH(grid->fixed_position[axis] + agent);
        PREFETCH(grid->fixed_velocity[axis] + agent);
    }
}

INLINE bool add_rows(RadiusQuery *query, Interval along, bool wraps) {
    enum { LONG_RUN = 64 };
    const Grid *grid = query->grid;
    const SlotRange levels = slots_within_reach(query, 1, wraps),
                    layers = slots_within_reach(query, 2, wraps);
    uint32_t blocks = query->blocks;
    for (uint32_t layer = 0; layer < layers.count; layer++) {
        const uint32_t base =
            DIMENSIONS == 3 ? slot_at(&grid->axes[2], layers, layer) * grid->axes[1].slots : 0;
        for (uint32_t level = 0; level < levels.count; level++) {
            const uint32_t row = base + slot_at(&grid->axes[1], levels, level);
            const uint32_t *cells = grid->cell_start + (size_t)row * grid->axes[0].slots;
            uint32_t first = cells[along.first_cell], end = cells[along.last_cell + 1];
            PREFETCH(cells + along.last_cell + (size_t)CELLS_PER_AGENT * MAX_LANES);
            if (level + 1 == levels.count) prefetch_agents(grid, end);
            if (end - first > LONG_RUN) {
                first = bisect_cell(grid, cells + along.first_cell, along.from, false);
                end = bisect_cell(grid, cells + along.last_cell, along.to, true);
            }
            if (query->run_visitor)
                query->run_visitor(query->context, first, end, query->wraps);
            else if (!add_run(query, &blocks, first, end))
                return false;
        }
    }
    query->blocks = blocks;
    return true;
}

INLINE bool add_cluster(RadiusQuery *query, bool wraps) {
    Interval along = interval_of(query, 0, wraps);
    if (along.crosses_seam) {
        /* The two ends of each row, or all of it where they meet in a cell. */
        const Interval row = {-FLT_MAX, FLT_MAX, 0, query->grid->axes[0].cells - 1, false};
        Interval start = along;
        start.from = row.from, start.first_cell = row.first_cell;
        along.to = row.to, along.last_cell = row.last_cell;
        if (start.last_cell >= along.first_cell)
            along = row;
        else if (!add_rows(query, start, wraps))
            return false;
    }
    return add_rows(query, along, wraps);
}

void KERNEL(vl_radius_query_many)(const Grid *grid, const Cluster *clusters, uint32_t count, float reach,
                                  BatchVisitor *visitor, void *context) {
    RadiusQuery query; /* not zeroed: the lists are long */
    query.grid = grid;
    query.clusters = clusters;
    query.reach = padded_reach(reach);
    query.visitor = visitor;
    query.run_visitor = NULL;
    query.context = context;
    query.pending = query.blocks = query.wraps = 0;
    query.pending_begun = false;
    for (query.current = 0; query.current < count; query.current++) {
        const unsigned seams = grid->box.edges == EDGES_WRAP
                                   ? seams_within_reach(grid, &clusters[query.current], query.reach)
                                   : 0;
        /* Flushing between clusters spares most of them a second batch. */
        const bool nearly_full = query.blocks > MAX_BLOCKS / 2;
        if ((nearly_full || (seams != query.wraps && query.current > 0)) && !flush_blocks(&query, false))
            return;
        query.wraps = seams;
        if (!(seams ? add_cluster(&query, true) : add_cluster(&query, false))) return;
    }
    (void)flush_blocks(&query, false);
}

void KERNEL(vl_radius_query_runs)(const Grid *grid, const Cluster *cluster, float reach, RunVisitor *visitor,
                                  void *context) {
    RadiusQuery query;
    query.grid = grid;
    query.clusters = cluster;
    query.reach = padded_reach(reach);
    query.run_visitor = visitor;
    query.context = context;
    query.current = query.blocks = 0;
    query.wraps = grid->box.edges == EDGES_WRAP ? seams_within_reach(grid, cluster, query.reach) : 0;
    (void)add_cluster(&query, query.wraps != 0);
}

int KERNEL(vl_keep_within)(const Grid *grid, const Cluster *cluster, wide distance2,
                           const CandidateBatch *batch, uint32_t *kept) {
    return batch->wraps ? keep_within(grid, cluster->position, distance2, batch, kept, batch->wraps)
                        : keep_within(grid, cluster->position, distance2, batch, kept, 0);
}
