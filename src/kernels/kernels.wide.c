/* The table of this compilation's kernels. */
#include "kernels/kernels.h"

const Kernels KERNEL(vl_kernels) = {
    .grid = {KERNEL(vl_find_bounds), KERNEL(vl_find_cell_keys)},
    .round_columns = KERNEL(vl_round_columns),
    .step_boids = KERNEL(vl_step_boids),
    .step_others = KERNEL(vl_step_others),
    .list_neighbors = KERNEL(vl_list_neighbors),
    .point_query = KERNEL(vl_point_query),
    .find_nearest = KERNEL(vl_find_nearest),
    .list_views = KERNEL(vl_list_views),
    .advance_poses = KERNEL(vl_advance_poses),
    .write_poses = KERNEL(vl_write_poses),
    .measures = {KERNEL(vl_count_neighbors), KERNEL(vl_find_spacing), KERNEL(vl_find_chains),
                 KERNEL(vl_link_groups), KERNEL(vl_sum_bearings), KERNEL(vl_span_nearest)},
};
