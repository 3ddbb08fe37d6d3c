/* Finds boids by id. The index is made when it is first needed, and again after rows have been reordered. */
#include "world/world.h"

size_t vl_find_boid(volery_world *world, uint32_t id) {
    const Agents *boids = &world->boids;
    if (!world->indexed) {
        if (!vl_index_reserve(&world->allocator, &world->index, boids->capacity))
            return vl_agents_find(boids, id);
        vl_index_build(&world->index, boids->id, boids->count);
        world->indexed = true;
    }
    const uint32_t row = index_find(&world->index, boids->id, boids->count, id);
    return row == NO_ROW ? boids->count : row;
}

void vl_keep_index(volery_world *world, bool was_indexed, size_t first, size_t end) {
    for (size_t row = first; was_indexed && row < end && row < world->boids.count; row++)
        was_indexed = vl_index_add(&world->index, world->boids.id[row], row);
    world->indexed = was_indexed;
}

bool volery_find(const volery_world *world, uint32_t id, size_t *row) {
    (void)vl_bring_boids_back(world, NULL);
    *row = vl_find_boid((volery_world *)world, id); /* the index is a cache, which the host cannot see */
    return *row < world->boids.count;
}
