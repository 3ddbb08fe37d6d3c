/* Chooses the cells of a device's grid, and runs its sort.
 *
 * A device does not order a crowded cell, so its grid folds along x too: a stray then cannot make the cells
 * of the flock any larger. */
#include <math.h>

#include "opencl/flock.h"

enum { SPARE_CELLS = 1024, MAX_SLICES = 8, MAX_RESORTS = 12 };

size_t vl_device_cells(size_t count) {
    return (count * CELLS_PER_AGENT / CELLS_PER_ITEM + 1) * CELLS_PER_ITEM + SPARE_CELLS;
}

/* Returns the cells in use, with one that holds the count, in whole runs of the scan. */
static uint32_t lay_out(DeviceFlock *flock, const Box *box, double radius, double slices) {
    const Grid fitted = {.box = *box, .bounds = flock->bounds};
    GridLayout *grid = &flock->grid;
    *grid =
        (GridLayout){.flock = flock->layout, .box = *box, .bounds = flock->bounds, .height = (float)radius};
    const double height = vl_grid_row_height(&fitted, flock->layout.count, radius);
    double budget = (double)vl_device_cells(flock->layout.count) - CELLS_PER_ITEM, wanted[3];
    for (int axis = 0; axis < 3; axis++) wanted[axis] = vl_grid_axis(&fitted, axis, height, INFINITY).cells;

    /* Each axis may have its even share of the budget, and what the later ones do not need. */
    const double share = cbrt(budget), narrower = smaller(wanted[0], wanted[1]);
    const double depth =
        larger(narrower < share ? sqrt(budget / narrower) : share, budget / (wanted[0] * wanted[1]));
    grid->axes[2] = vl_grid_axis(&fitted, 2, height, depth);
    budget /= grid->axes[2].slots;
    grid->axes[1] = vl_grid_axis(&fitted, 1, height, larger(sqrt(budget), budget / wanted[0]));
    budget /= grid->axes[1].slots;
    grid->axes[0] =
        vl_grid_axis(&fitted, 0, height / larger(1, smaller(slices, budget / (wanted[0] + 1))), budget);
    const uint32_t cells = grid->axes[0].slots * grid->axes[1].slots * grid->axes[2].slots;
    return (cells / CELLS_PER_ITEM + 1) * CELLS_PER_ITEM;
}

static void count_cells(DeviceFlock *flock, uint32_t cells) {
    Queue *queue = queue_of(flock);
    vl_device_clear(queue, &flock->cells, cells * sizeof(uint32_t));
    LAUNCH(queue, flock->kernels->count_cells, flock->layout.count, BY_VALUE(flock->grid),
           IN_MEMORY(flock->boids), IN_MEMORY(flock->cells), IN_MEMORY(flock->ranks));
    LAUNCH(queue, flock->kernels->total_cells, vl_reduction_groups(cells) * GROUP_SIZE, BY_VALUE(cells),
           IN_MEMORY(flock->cells), IN_MEMORY(flock->parts));
}

/* The rows are best about as high as a cube that holds the neighbours sought, and a cell is half of one. The
 * cells' counts correct the guess. Their geometric mean serves, which a pile on one spot hardly moves. */
static uint32_t count_by_density(DeviceFlock *flock, const Box *box, int nearest) {
    const double crowd = larger(nearest, 8), count = flock->layout.count, power = 1.0 / box->dimensions;
    double extent = 0;
    for (int axis = 0; axis < box->dimensions; axis++)
        extent = larger(extent, flock_extent(&flock->bounds, axis));
    const double even = extent * pow(crowd / (count + 1), power);
    if (!(flock->nearest_radius > 0) || flock->nearest_radius > even) flock->nearest_radius = even;
    for (int round = 1;; round++) {
        const uint32_t cells = lay_out(flock, box, flock->nearest_radius, 2);
        count_cells(flock, cells);
        uint64_t sums[2];
        vl_sum_parts(flock, vl_reduction_groups(cells), sums, LENGTH(sums));
        const double others = exp2((double)sums[1] / 256 / larger(count, 1)) - 1;
        const double factor = smaller(larger(pow(crowd / 2 / larger(others, 0.1), power), 0.125), 2);
        const double radius = smaller(flock->nearest_radius * factor, even);
        const bool settled =
            radius > flock->nearest_radius / 2 || radius < even * 0x1p-24 || round == MAX_RESORTS;
        flock->nearest_radius = larger(radius, even * 0x1p-24);
        if (settled || queue_of(flock)->status != CL_SUCCESS) return cells;
    }
}

void vl_device_sort(DeviceFlock *flock, const Box *box, double radius, int nearest, Rounding rounding) {
    const uint32_t cells =
        nearest > 0 ? count_by_density(flock, box, nearest) : lay_out(flock, box, radius, MAX_SLICES);
    if (nearest == 0) count_cells(flock, cells);
    LAUNCH(queue_of(flock), flock->kernels->scan_cells, vl_reduction_groups(cells) * GROUP_SIZE,
           BY_VALUE(cells), IN_MEMORY(flock->cells), IN_MEMORY(flock->parts));
    LAUNCH(queue_of(flock), flock->kernels->scatter, flock->layout.count, BY_VALUE(flock->grid),
           BY_VALUE(rounding), IN_MEMORY(flock->boids), IN_MEMORY(flock->sorted), IN_MEMORY(flock->fixed),
           IN_MEMORY(flock->cells), IN_MEMORY(flock->ranks));
}
