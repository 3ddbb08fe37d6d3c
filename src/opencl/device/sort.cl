/* The device's counting sort: count the boids in each cell, sum the counts, and scatter the boids. The order
 * within a cell is left to chance, which no result depends on. */
#include "opencl/device/columns.cl"

INLINE uint32_t cell_key(const GridLayout *layout, vec position) {
    uint32_t key = 0;
    UNROLL for (int axis = DIMENSIONS - 1; axis >= 0; axis--) key =
        key * layout->axes[axis].slots +
        (cell_of(&layout->axes[axis], position.at[axis]) & layout->axes[axis].fold_mask);
    return key;
}

ENTRY count_cells(GridLayout layout, GLOBAL uint32_t *boids, GLOBAL uint32_t *counts,
                  GLOBAL uint32_t *ranks) {
    const uint32_t row = get_global_id(0);
    if (row >= layout.flock.count) return;
    Agents agents;
    find_columns(&agents, boids, layout.flock);
    ranks[row] = atomic_inc(&counts[cell_key(&layout, vec_load(agents.position, row))]);
}

/* For each group: its boids, and the sum over them of the logarithm of their cell's count, in 256ths. */
ENTRY total_cells(uint32_t cells, GLOBAL const uint32_t *counts, GLOBAL uint64_t *totals) {
    __local uint64_t scratch[2 * GROUP_SIZE];
    const Share share = group_share(cells, GROUP_SIZE * CELLS_PER_ITEM);
    uint64_t sums[2] = {0, 0};
    for (uint32_t cell = share.first + get_local_id(0); cell < share.end; cell += GROUP_SIZE) {
        const uint32_t count = counts[cell];
        sums[0] += count;
        sums[1] += (uint64_t)count * ((bits_of((float)count) - bits_of(1)) >> 15);
    }
    sum_over_group(sums, 2, scratch, totals);
}

/* Turns each count into the sum of those before it. `cells` is a multiple of CELLS_PER_ITEM. */
ENTRY scan_cells(uint32_t cells, GLOBAL uint32_t *counts, GLOBAL const uint64_t *totals) {
    __local uint32_t sums[GROUP_SIZE];
    const uint32_t item = get_local_id(0);
    const Share share = group_share(cells, GROUP_SIZE * CELLS_PER_ITEM);
    uint32_t earlier = 0, before_block = 0;
    for (uint32_t group = item; group < get_group_id(0); group += GROUP_SIZE) earlier += totals[2 * group];
    sums[item] = earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < GROUP_SIZE; other++) before_block += sums[other];
    for (uint32_t block = share.first; block < share.end; block += GROUP_SIZE * CELLS_PER_ITEM) {
        const uint32_t first = block + item * CELLS_PER_ITEM;
        uint32_t starts[CELLS_PER_ITEM], sum = 0, before = before_block;
        UNROLL for (int i = 0; i < CELLS_PER_ITEM; i++) {
            starts[i] = sum;
            sum += first < share.end ? counts[first + i] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint32_t other = 0; other < GROUP_SIZE; other++) {
            before += other < item ? sums[other] : 0;
            before_block += sums[other];
        }
        if (first < share.end)
            UNROLL for (int i = 0; i < CELLS_PER_ITEM; i++) counts[first + i] = before + starts[i];
    }
}

INLINE void copy_row(GLOBAL uint32_t *to, uint32_t to_row, GLOBAL const uint32_t *from, uint32_t from_row,
                     FlockLayout flock) {
    const size_t end =
        columns_before(flock, COLUMN_STATE + (int)(flock.columns >> COLUMN_STATE)) * flock.stride;
    for (size_t column = 0; column < end; column += flock.stride)
        to[column + to_row] = from[column + from_row];
}

ENTRY scatter(GridLayout layout, Rounding rounding, GLOBAL uint32_t *boids, GLOBAL uint32_t *sorted,
              GLOBAL uint32_t *fixed, GLOBAL uint32_t *cell_start, GLOBAL const uint32_t *ranks) {
    const uint32_t row = get_global_id(0);
    if (row >= layout.flock.count) return;
    Agents agents;
    Grid grid;
    find_columns(&agents, boids, layout.flock);
    find_grid(&grid, &layout, sorted, fixed, cell_start);
    const uint32_t place = cell_start[cell_key(&layout, vec_load(agents.position, row))] + ranks[row];
    copy_row(sorted, place, boids, row, layout.flock);
    const NeighborPlan plan = {.position_scale = rounding.position_scale,
                               .velocity_scale = rounding.velocity_scale,
                               .aligns_headings = rounding.aligns_headings};
    KERNEL(vl_round_columns)(&plan, &grid, place, place + 1);
}

/* Fills the rows of removed boids: each move is a row and the row that it takes the place of. */
ENTRY move_rows(FlockLayout flock, GLOBAL uint32_t *boids, uint32_t count, GLOBAL const uint32_t *moves) {
    const uint32_t move = get_global_id(0);
    if (move < count) copy_row(boids, moves[2 * move + 1], boids, moves[2 * move], flock);
}
