/* Takes one boid through a whole step, with the stages that the CPU runs. */
#include "opencl/device/columns.cl"

_Static_assert(sizeof(StepPacket) + sizeof(StepParameters) == BUILT_PACKET_SIZE &&
                   sizeof(Obstacle) == BUILT_OBSTACLE_SIZE,
               "the device lays out structs as the host does");

#define PACKED(type, offset) ((GLOBAL type *)((GLOBAL char *)packet + (offset)))

ENTRY step_boids(GridLayout layout, StepWords words, GLOBAL uint32_t *restrict boids,
                 GLOBAL uint32_t *restrict sorted, GLOBAL uint32_t *restrict fixed,
                 GLOBAL uint32_t *restrict cell_start, GLOBAL char *restrict packet,
                 GLOBAL char *restrict obstacle_bytes) {
    const uint32_t row = get_global_id(0);
    if (row >= layout.flock.count) return;
    GLOBAL const StepPacket *given = PACKED(StepPacket, 0);
    StepParameters step;
    memcpy(&step, &words, sizeof step);
    step.traits = &given->traits;
    step.plan.curves = given->curves;
    step.box.dimensions = DIMENSIONS;
    layout.flock.columns = BUILT_COLUMNS;

    Grid grid;
    Agents moved, predators;
    find_grid(&grid, &layout, sorted, fixed, cell_start);
    find_columns(&moved, boids, layout.flock);
    find_columns(&predators, PACKED(uint32_t, given->predators_at),
                 (FlockLayout){column_bits(COLUMN_POSITION, DIMENSIONS), given->predator_count,
                               given->predator_count});
    const AabbTree predator_tree = {
        .box = step.box, .count = predators.count, .nodes = PACKED(AabbNode, given->predator_tree_at)};
    const size_t obstacle_count = HAS_PART(PART_OBSTACLES) ? given->obstacle_count : 0;
    const Obstacles obstacles = {
        .storage.data = obstacle_bytes,
        .count = obstacle_count,
        .tree = {.box = step.box,
                 .count = obstacle_count,
                 .nodes = (GLOBAL AabbNode *)(obstacle_bytes + obstacle_count * sizeof(Obstacle))}};
    const StepBuffers buffers = {.grid = &grid,
                                 .boids = &moved,
                                 .obstacles = &obstacles,
                                 .influences = PACKED(Influence, given->influences_at),
                                 .influence_count = given->influence_count,
                                 .predators = &predators,
                                 .predator_tree = &predator_tree};
    Tile tile;
    tile.force_log = NULL;
    KERNEL(vl_step_boids)(&step, &buffers, row, (size_t)row + 1, &tile);
}
