/* The trivial partition of a single process, and queries on the whole flock under any partition. */
#include "world/world.h"

static void merge_nothing(const Comm *comm, void *items, size_t count, size_t item_size, Merge *merge) {
    (void)comm, (void)items, (void)count, (void)item_size, (void)merge;
}

static volery_status exchange_nothing(volery_world *world, HaloRequest request, volery_error *error) {
    (void)world, (void)request, (void)error;
    return VOLERY_OK;
}

static volery_status keep_groups(volery_world *world, volery_error *error) {
    (void)world, (void)error;
    return VOLERY_OK;
}

static volery_status keep_status(volery_world *world, volery_status status) {
    (void)world;
    return status;
}

const Partition vl_single_process = {{0, 1, merge_nothing}, exchange_nothing, keep_groups, keep_status};

void vl_drop_ghosts(volery_world *world) {
    world->boids.count -= world->ghosts;
    world->ghosts = 0;
}

size_t vl_flock_count(const volery_world *world) { return vl_comm_sum(comm_of(world), world->boids.count); }

/* Shares are uneven and have ghosts, and growing later would take a quarter more at once. */
size_t vl_capacity_after_spawn(const volery_world *world, size_t count) {
    const Share share = share_of(comm_of(world), count);
    const size_t own = share.end - share.first;
    return own + (own < count ? own / 12 : 0);
}

static void keep_found(void *lookup, const void *other) {
    if (((const BoidLookup *)other)->found) *(BoidLookup *)lookup = *(const BoidLookup *)other;
}

BoidLookup vl_lookup_boid(const volery_world *world, uint32_t id) {
    if (world->device.residence == BOIDS_ON_DEVICE) return world->backend->look_up((volery_world *)world, id);
    const size_t row = vl_agents_find(&world->boids, id);
    BoidLookup lookup = {.found = row < world->boids.count};
    if (lookup.found) {
        read_row(world->boids.position, row, lookup.position);
        read_row(world->boids.velocity, row, lookup.velocity);
    }
    comm_of(world)->merge(comm_of(world), &lookup, 1, sizeof lookup, keep_found);
    return lookup;
}
