/* The cell grid: a copy of the agents, sorted by cell. Cells are short along x, so a row of them holds its
 * agents nearly in the order of x, and a search reads one contiguous run from each nearby row.
 *
 * A row is about one search radius high (and deep). There are about two cells for each agent, so memory
 * follows the count and not the volume: where a world has more rows than the agents could fill, distant rows
 * share cells. None of this shows in a result, because a search tests every candidate. */
#ifndef VOLERY_SPACE_GRID_H
#define VOLERY_SPACE_GRID_H

#include <string.h>

#include "base/parallel.h"
#include "space/box.h"
#include "space/flock_bounds.h"

/* A cell with more agents than this is kept in exact order of x, and searched by bisection. It is one
 * less than a power of two, so that the OR of all counts shows whether there is such a cell. */
enum { CROWDED_CELL = 15 };

enum { CELLS_PER_AGENT = 2 };

/* The sort notes the range of cells in each block of this many source rows. */
enum { KEY_BLOCK = 256 };

/* How a coordinate maps to cells. */
typedef struct GridAxis {
    float origin, scale; /* the middle of the first cell, and cells per unit of length */
    float last_cell;
    uint32_t cells;
    uint32_t slots;     /* the cells that are left after folding */
    uint32_t fold_mask; /* all ones without folding */
} GridAxis;

typedef struct KeyRange {
    uint32_t least, most;
} KeyRange;

typedef struct Grid Grid;

/* Writes the cell of each source row from `first`, a multiple of KEY_BLOCK, and each block's range. */
typedef void KeyKernel(const Grid *grid, const Agents *source, size_t first, size_t end, uint32_t *keys);
KeyKernel KERNEL(vl_find_cell_keys);

struct Grid {
    const struct GridKernels *kernels;
    Box box;
    FlockBounds bounds;
    Agents agents;          /* sorted */
    GLOBAL uint32_t *order; /* for each sorted agent, its row in the source */
    float height;           /* of a row, as it was asked for */
    GridAxis axes[3];
    uint32_t rows;
    GLOBAL uint32_t *cell_start; /* where each cell's agents begin, row after row, and then the count */
    GLOBAL uint32_t *spare[2];   /* an entry per agent, free for any use between sorts */

    /* Positions, and velocities or headings, in fixed point: rounded once for each agent, not for each pair.
     */
    GLOBAL uint32_t *fixed_position[3], *fixed_velocity[3];
    Buffer indices, fixed_columns, key_ranges, partial_bounds;
};

#if !ON_DEVICE
typedef struct GridKernels {
    BoundsKernel *find_bounds;
    KeyKernel *find_cell_keys;
} GridKernels;
#endif

/* Reserves memory to sort `count` agents with these columns on this many workers. */
bool vl_grid_reserve(const volery_allocator *allocator, Grid *grid, size_t count, uint64_t columns,
                     int workers);
void vl_grid_free(const volery_allocator *allocator, Grid *grid);

/* Sets the grid's box and bounds for these agents. It must come before their sort. */
void vl_grid_fit(Grid *grid, const Box *box, const Agents *agents, const Workers *workers);

/* Sorts for searches within about `radius`. */
void vl_grid_sort(Grid *grid, const Agents *agents, double radius, const Workers *workers);

/* Sorts for searches of the `nearest` nearest. `radius` is a first guess, or 0; it gets a better one. */
void vl_grid_sort_by_density(Grid *grid, const Agents *agents, int nearest, double *radius,
                             const Workers *workers);

/* For the sort: chooses the cells. */
void vl_grid_lay_out(Grid *grid, size_t count, double radius);

/* Cells of about this size along one axis, folded to at most `max_slots`. */
GridAxis vl_grid_axis(const Grid *grid, int axis, double radius, double max_slots);

/* In a very dense flock, rows as high as the radius would make each cluster a long sliver. */
double vl_grid_row_height(const Grid *grid, size_t count, double radius);

/* The row that holds a sorted agent. */
uint32_t vl_grid_row_of(const Grid *grid, size_t agent);

INLINE uint32_t row_start(const Grid *grid, uint32_t row) {
    return grid->cell_start[(size_t)row * grid->axes[0].slots];
}

/* A coordinate's cell, before folding. It never falls as the coordinate rises, which is all that a search
 * relies on: rounding cannot make it miss an agent. */
INLINE wide_int cell_of(const GridAxis *axis, wide coordinate) {
    const wide cell = mul(sub(coordinate, splat(axis->origin)), splat(axis->scale));
    return to_int(clamp(cell, zero(), splat(axis->last_cell)));
}

#endif
