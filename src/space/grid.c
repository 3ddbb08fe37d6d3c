/* The cell grid's memory, and the choice of its cells. */
#include "space/grid.h"

#include <math.h>

#include "base/exact.h"

enum { AGENTS_PER_ROW = 16, SPARE_ROWS = 32, BOUNDS_GRAIN = 32768 };

/* Rows are halved while a cube of their height holds more agents than DENSE_CUBE. */
enum { DENSE_CUBE = 256, MAX_HALVINGS = 4 };

/* Beyond this, a float cannot count an axis's cells. */
#define MAX_AXIS_CELLS 0x1p22

static size_t max_rows(size_t count) { return count / AGENTS_PER_ROW + SPARE_ROWS; }
static size_t max_cells(size_t count) { return max_rows(count) * AGENTS_PER_ROW * CELLS_PER_AGENT; }

bool vl_grid_reserve(const volery_allocator *allocator, Grid *grid, size_t count, uint64_t columns,
                     int workers) {
    const size_t stride = max_cells(count) / CELLS_PER_AGENT + MAX_LANES;
    const size_t fixed_stride = vl_column_stride(count), axes = columns >> (COLUMN_POSITION + 2) & 1 ? 3 : 2;
    grid->agents.count = 0;
    if (!vl_agents_reserve(allocator, &grid->agents, count, columns) ||
        !vl_buffer_reserve(allocator, &grid->indices, stride, (3 + CELLS_PER_AGENT) * sizeof(uint32_t)) ||
        !vl_buffer_reserve(allocator, &grid->fixed_columns, fixed_stride, 2 * axes * sizeof(uint32_t)) ||
        !vl_buffer_reserve(allocator, &grid->key_ranges, count / KEY_BLOCK + 1, sizeof(KeyRange)) ||
        !vl_buffer_reserve(allocator, &grid->partial_bounds, (size_t)workers, sizeof(FlockBounds)))
        return false;
    grid->order = grid->indices.data;
    grid->spare[0] = grid->order + stride;
    grid->spare[1] = grid->spare[0] + stride;
    grid->cell_start = grid->spare[1] + stride;
    for (size_t axis = 0; axis < axes; axis++) {
        grid->fixed_position[axis] = (uint32_t *)grid->fixed_columns.data + 2 * axis * fixed_stride;
        grid->fixed_velocity[axis] = grid->fixed_position[axis] + fixed_stride;
    }
    return true;
}

void vl_grid_free(const volery_allocator *allocator, Grid *grid) {
    vl_agents_free(allocator, &grid->agents);
    vl_buffer_free(allocator, &grid->indices);
    vl_buffer_free(allocator, &grid->fixed_columns);
    vl_buffer_free(allocator, &grid->key_ranges);
    vl_buffer_free(allocator, &grid->partial_bounds);
}

typedef struct BoundsTask {
    const Grid *grid;
    const Agents *agents;
} BoundsTask;

static void find_bounds(void *context, size_t first, size_t end, int worker) {
    const BoundsTask *task = context;
    FlockBounds *parts = task->grid->partial_bounds.data;
    task->grid->kernels->find_bounds(task->agents, first, end, &parts[worker]);
}

void vl_grid_fit(Grid *grid, const Box *box, const Agents *agents, const Workers *workers) {
    FlockBounds *parts = grid->partial_bounds.data;
    grid->box = *box;
    grid->bounds = empty_flock_bounds();
    for (int worker = 0; worker < workers->count; worker++) parts[worker] = grid->bounds;
    vl_parallel_for(workers, agents->count, BOUNDS_GRAIN, find_bounds, &(BoundsTask){grid, agents});
    for (int worker = 0; worker < workers->count; worker++) merge_flock_bounds(&grid->bounds, &parts[worker]);
}

static GridAxis make_axis(double low, double extent, double cells, double slots) {
    const double scale = extent > 1e-20 ? cells / extent : 0;
    return (GridAxis){.origin = scale > 0 ? (float)(low + extent / cells / 2) : 0,
                      .scale = (float)scale,
                      .last_cell = (float)(cells - 1),
                      .cells = (uint32_t)cells,
                      .slots = (uint32_t)slots,
                      .fold_mask = slots < cells ? (uint32_t)slots - 1 : UINT32_MAX};
}

/* Rows a little higher than the radius, so that a search seldom needs more than the next one. */
static double rows_wanted(const Grid *grid, int axis, double radius) {
    const double extent = axis < grid->box.dimensions ? flock_extent(&grid->bounds, axis) : 0;
    return radius > 0 ? larger(1, floor(extent / (radius * (1 + 0x1p-10)))) : MAX_AXIS_CELLS;
}

GridAxis vl_grid_axis(const Grid *grid, int axis, double radius, double max_slots) {
    if (axis >= grid->box.dimensions) return make_axis(0, 0, 1, 1);
    double low = grid->bounds.low[axis], extent = flock_extent(&grid->bounds, axis);
    double cells = rows_wanted(grid, axis, radius);
    if (cells > MAX_AXIS_CELLS) {
        /* A stray must not make the flock's rows higher. Those far from zero share the first and last row. */
        const double covered = extent * MAX_AXIS_CELLS / cells;
        low = larger(low, smaller(-covered / 2, low + extent - covered));
        extent = covered;
        cells = MAX_AXIS_CELLS;
    }
    const double slots = cells > max_slots ? power_of_two_above(floor(max_slots) + 1) / 2 : cells;
    /* Across the seam of a torus, the first cell's slot must follow the last one's. */
    return make_axis(low, extent, floor(cells / slots) * slots, slots);
}

double vl_grid_row_height(const Grid *grid, size_t count, double radius) {
    double volume = 1;
    for (int axis = 0; axis < grid->box.dimensions; axis++) volume *= flock_extent(&grid->bounds, axis);
    for (int halving = 0; halving < MAX_HALVINGS && volume > 0; halving++) {
        const double cube = radius * radius * (grid->box.dimensions == 3 ? radius : 1);
        if (cube * (double)count <= DENSE_CUBE * volume) break;
        radius /= 2;
    }
    return radius;
}

void vl_grid_lay_out(Grid *grid, size_t count, double radius) {
    grid->height = (float)radius;
    radius = vl_grid_row_height(grid, count, radius);
    const double budget = (double)max_rows(count), high = rows_wanted(grid, 1, radius);
    grid->axes[2] = vl_grid_axis(grid, 2, radius, larger(sqrt(budget), budget / high));
    grid->axes[1] = vl_grid_axis(grid, 1, radius, budget / grid->axes[2].slots);
    grid->rows = grid->axes[1].slots * grid->axes[2].slots;
    const double cells = smaller(floor((double)max_cells(count) / grid->rows), MAX_AXIS_CELLS);
    grid->axes[0] = make_axis(grid->bounds.low[0], flock_extent(&grid->bounds, 0), cells, cells);
}

uint32_t vl_grid_row_of(const Grid *grid, size_t agent) {
    uint32_t low = 0, high = grid->rows;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(row_start(grid, middle) <= agent ? &low : &high) = middle;
    }
    return low;
}
