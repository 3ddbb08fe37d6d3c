/* Reserves a world's memory ahead of the work, so that a step or a command cannot fail halfway. */
#include "base/error.h"
#include "world/world.h"

volery_status vl_reserve_boids(volery_world *world, const Settings *settings, size_t count,
                               volery_error *error) {
    const volery_allocator *allocator = &world->allocator;
    const int dimensions = settings->box.dimensions;
    const uint64_t directed =
        world->direction.columns |
        (settings->perch.wanted ? perch_columns(dimensions) | cue_columns(dimensions) : 0);
    const uint64_t columns =
        settings->columns | directed | column_bits(COLUMN_FORCE, world->takes_forces ? dimensions : 0);
    world->sorted = false;
    if (count > world->boids.capacity || columns != world->boids.columns) vl_edit_boids(world);
    const bool fits =
        vl_buffer_reserve(allocator, &world->tiles, (size_t)world->workers.count, sizeof(Tile)) &&
        (world->device.flock ||
         vl_grid_reserve(allocator, &world->grid, count, columns, world->workers.count)) &&
        vl_agents_reserve(allocator, &world->boids, count, columns);
    if (fits) {
        world->direction.columns = directed;
        return VOLERY_OK;
    }
    vl_write_error(error, "not enough memory for a count of %s boids", vl_number_text((double)count).text);
    return VOLERY_NO_MEMORY;
}

static uint64_t columns_of_others(const volery_world *world, int state) {
    return basic_columns(world->settings.box.dimensions) | state_columns(state);
}

volery_status vl_reserve_predators(volery_world *world, size_t count, volery_error *error) {
    TRY(vl_parameter_check(vl_row(KEY_PREDATORS_COUNT), "predators.count", (double)count, error));
    const bool fits = vl_tree_reserve(&world->allocator, &world->predator_tree, count) &&
                      vl_agents_reserve(&world->allocator, &world->predators, count,
                                        columns_of_others(world, PREDATOR_COLUMNS));
    vl_invalidate(world); /* the columns may have moved, even if the caller then fails */
    return fits ? VOLERY_OK : OUT_OF_MEMORY(error, "the predators");
}

volery_status vl_reserve_leaders(volery_world *world, volery_error *error) {
    const bool fits =
        vl_agents_reserve(&world->allocator, &world->leaders, list_length(world->scene, KEY_LEADERS),
                          columns_of_others(world, LEADER_COLUMNS));
    return fits ? VOLERY_OK : OUT_OF_MEMORY(error, "the leaders");
}

volery_status vl_reserve_influences(volery_world *world, volery_error *error) {
    const size_t count =
        list_length(world->scene, KEY_INFLUENCES) + list_length(world->scene, KEY_LEADERS) + 1;
    return vl_buffer_reserve(&world->allocator, &world->influences, count, sizeof(Influence))
               ? VOLERY_OK
               : OUT_OF_MEMORY(error, "the influences");
}

volery_status vl_prepare_workspace(volery_world *world, volery_error *error) {
    vl_read_boids(world);
    TRY(vl_reserve_boids(world, &world->settings, world->boids.count, error));
    if (world->device.flock && !vl_grid_reserve(&world->allocator, &world->grid, world->boids.count,
                                                world->boids.columns, world->workers.count))
        return OUT_OF_MEMORY(error, "a search on the CPU");
    world->grid.kernels = &kernels_of(world)->grid;
    const bool ready = vl_workers_prepare(&world->workers, &world->allocator, world->boids.count);
    return ready ? VOLERY_OK : OUT_OF_MEMORY(error, "threads");
}
