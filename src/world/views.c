/* The host's read-only views of a world, its hash, and the invalidation of cached results. */
#include "base/float_mode.h"
#include "world/world.h"

volery_flock vl_view_of(const volery_world *world, const Agents *agents) {
    volery_flock view = {.count = agents->count,
                         .dimensions = world->settings.box.dimensions,
                         .id = agents->id,
                         .species = agents->species,
                         .behavior = agents->behavior};
    for (int axis = 0; axis < 3; axis++) {
        view.position[axis] = agents->position[axis];
        view.velocity[axis] = agents->velocity[axis];
        view.origin[axis] = world->origin[axis];
    }
    return view;
}

void vl_invalidate(volery_world *world) {
    world->measured = 0;
    world->sorted = world->influences_gathered = false;
    vl_update_views(world);
}

void vl_update_views(volery_world *world) {
    world->revision++;
    world->indexed = false;
    world->boid_view = vl_view_of(world, &world->boids);
    world->predator_view = vl_view_of(world, &world->predators);
    world->leader_view = vl_view_of(world, &world->leaders);
}

const Obstacles *vl_obstacles(volery_world *world) {
    vl_refresh_obstacles(&world->obstacles, world->scene, &world->settings, world->origin);
    return &world->obstacles;
}

uint64_t volery_step_count(const volery_world *world) { return world->clock.step; }

double volery_time(const volery_world *world) {
    const Clock *clock = &world->clock;
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    /* Volatile keeps the sum from moving past the change of mode. */
    const volatile double time =
        clock->segment_time + (double)(clock->step - clock->segment_step) * scene_value(world->scene, KEY_DT);
    vl_leave_float_mode(&host_mode);
    return time;
}

const volery_scene *volery_world_scene(const volery_world *world) { return world->scene; }
const volery_flock *volery_boids(const volery_world *world) {
    (void)vl_bring_boids_back(world, NULL); /* the next step reports a lost device */
    return &world->boid_view;
}
size_t volery_boid_count(const volery_world *world) { return world->boids.count; }
const volery_flock *volery_predators(const volery_world *world) { return &world->predator_view; }
const volery_flock *volery_leaders(const volery_world *world) { return &world->leader_view; }

const volery_obstacle *volery_obstacle_at(volery_world *world, size_t index) {
    if (world->obstacles.stale) {
        fenv_t host_mode;
        vl_enter_float_mode(&host_mode);
        (void)vl_obstacles(world);
        vl_leave_float_mode(&host_mode);
    }
    return index < world->obstacles.count ? &obstacle_at(&world->obstacles, index)->shown : NULL;
}

static void add_hashes(void *hash, const void *other) { *(uint64_t *)hash += *(const uint64_t *)other; }

static uint64_t hash_of(const volery_world *world) {
    uint64_t salt = 0;
    for (int axis = 0; axis < 3; axis++) salt = hash_double(salt, world->origin[axis]);
    uint64_t boids = world->device.residence == BOIDS_ON_DEVICE
                         ? world->backend->hash((volery_world *)world, salt)
                         : vl_agents_hash(&world->boids, salt);
    comm_of(world)->merge(comm_of(world), &boids, 1, sizeof boids, add_hashes);
    return boids + vl_agents_hash(&world->predators, ~salt) + vl_agents_hash(&world->leaders, salt + 1);
}

uint64_t volery_hash(const volery_world *world) {
    const uint64_t hash = hash_of(world);
    if (!world->device.must_roll_back) return hash;
    (void)vl_settle_device(world, NULL);
    return hash_of(world);
}
