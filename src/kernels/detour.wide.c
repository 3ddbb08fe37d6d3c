/* Turns a goal's pull round the obstacles that lie in its way. */
#include "geometry/detour.h"
#include "kernels/stages.h"

vec KERNEL(vl_way_to)(const StepParameters *step, const Tile *tile, int i, vec offset, float arrival) {
    float ways[DIMENSIONS][LANES];
    const vec straight = unit(offset);
    EACH_AXIS(axis) store(ways[axis], straight.at[axis]);
    for (int lane = 0; lane < LANES && i + lane < KNOWN(TILE_COUNT, tile->count); lane++) {
        const size_t row = tile->first + (size_t)(i + lane);
        DetourQuery query = {.arrival = arrival,
                             .reach = step->look_ahead,
                             .margin = step->obstacle_margin,
                             .whisker = step->obstacle_margin,
                             .key = step_key(step, PURPOSE_DETOUR),
                             .id = tile->from->id[row]};
        EACH_AXIS(axis) {
            query.position[axis] = tile->from->position[axis][row];
            query.heading[axis] = tile->heading[axis][i + lane];
            query.offset[axis] = lane_of(offset.at[axis], lane);
        }
        float way[3];
        if (vl_find_detour(tile->buffers->obstacles, &query, way))
            EACH_AXIS(axis) ways[axis][lane] = way[axis];
    }
    vec way;
    EACH_AXIS(axis) way.at[axis] = load(ways[axis]);
    return way;
}
