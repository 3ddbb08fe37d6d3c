/* The sums over each boid's neighbours, which the models steer by. */
#ifndef VOLERY_MODELS_NEIGHBOR_SUMS_H
#define VOLERY_MODELS_NEIGHBOR_SUMS_H

#include "models/step_parameters.h"
#include "models/tile.h"
#include "space/point_query.h"

/* 1 << species, through a float's exponent, since not every instruction set can shift lanes apart. */
INLINE wide_int species_bit(wide_int species) {
    return to_int(from_bits(shift_left(int_add(species, int_splat(127)), 23)));
}

/* Fills the grid's `fixed_position` and `fixed_velocity` for the sorted rows; `first` is a multiple of
 * MAX_LANES. */
typedef void RoundKernel(const NeighborPlan *plan, const Grid *grid, size_t first, size_t end);
RoundKernel KERNEL(vl_round_columns);

/* Fills a tile's `sum`, `seen` and, with curves, `strength`. */
void KERNEL(vl_sum_neighbors)(const NeighborPlan *plan, Tile *tile);

#if !ON_DEVICE
/* Lists the neighbours of a tile's first boid, each with the rules that count it. */
typedef void ListKernel(const NeighborPlan *plan, Tile *tile, NeighborVisitor *visitor, void *context);
ListKernel KERNEL(vl_list_neighbors);
#endif

#endif
