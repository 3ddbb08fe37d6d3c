/* Keeps track of whether the host or a device has the boids, and goes back in time when a device is lost.
 *
 * Where the columns are is no part of a world's state, so these functions serve a const world too. */
#include "base/error.h"
#include "world/world.h"

void vl_read_boids(const volery_world *world) {
    volery_world *own = (volery_world *)world;
    if (own->device.residence != BOIDS_ON_DEVICE) return;
    own->backend->fetch_boids(own);
    if (!own->device.lost) own->device.residence = BOIDS_ON_BOTH;
}

void vl_edit_boids(volery_world *world) {
    vl_read_boids(world);
    world->device.residence = BOIDS_ON_HOST;
}

volery_status vl_hand_over_boids(volery_world *world, volery_error *error) {
    DeviceLink *link = &world->device;
    if (link->residence != BOIDS_ON_DEVICE)
        TRY(link->fallback ? volery_snapshot_take(link->fallback, error)
                           : volery_snapshot_create(world, &link->fallback, error));
    link->residence = BOIDS_ON_DEVICE;
    return VOLERY_OK;
}

void vl_lose_device(volery_world *world, const volery_error *cause) {
    DeviceLink *link = &world->device;
    if (link->lost) return;
    link->lost = true;
    link->must_roll_back = link->residence == BOIDS_ON_DEVICE;
    link->residence = BOIDS_ON_HOST;
    link->cause = *cause;
}

volery_status vl_settle_device(const volery_world *world, volery_error *error) {
    DeviceLink *link = &((volery_world *)world)->device;
    if (!link->lost) return VOLERY_OK;
    if (link->must_roll_back) TRY(volery_snapshot_restore(link->fallback, error));
    vl_write_error(error,
                   "%.300s; the world is as it was at step %llu, the last that came back from the device",
                   link->cause.message, (unsigned long long)world->clock.step);
    return VOLERY_DEVICE_FAILED;
}

volery_status vl_bring_boids_back(const volery_world *world, volery_error *error) {
    vl_read_boids(world);
    return world->device.must_roll_back ? vl_settle_device(world, error) : VOLERY_OK;
}

volery_status vl_take_boids_back(volery_world *world, volery_error *error) {
    TRY(vl_bring_boids_back(world, error));
    vl_edit_boids(world);
    return VOLERY_OK;
}

void vl_leave_device(volery_world *world) {
    if (world->device.flock) world->backend->release(world);
    volery_snapshot_destroy(world->device.fallback);
    world->device = (DeviceLink){0};
    world->backend = &vl_cpu_backend;
}
