/* The Python package's loops over steps, boids and neighbours. */
#include "bindings/python/bridge/bridge.h"

#include "lib/os/cgroup_limits.h"
#include "lib/os/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

volery_status bridge_use_threads(volery_world *world, int threads, volery_error *error) {
    volery_status status = volery_use_threads(world, threads, error);
    if (status != VOLERY_OK || threads != 0) return status;
    return volery_use_threads(world, (int)fmin(volery_threads(world), ceil(core_quota(""))), error);
}

int64_t bridge_step(volery_world *world, int64_t steps, volery_error *error) {
    const double until = steps > 1 ? monotonic_seconds() + BRIDGE_RETURN_MILLISECONDS / 1e3 : 0;
    do {
        volery_status status = volery_step(world, error);
        if (status != VOLERY_OK) return -(int64_t)status;
    } while (--steps > 0 && monotonic_seconds() < until);
    return steps;
}

volery_status bridge_place(volery_world *world, size_t count, const double *positions,
                           const double *velocities, const uint32_t *ids, const uint32_t *species,
                           size_t *culprit, volery_error *error) {
    const size_t axes = (size_t)volery_boids(world)->dimensions;
    volery_boid *boids = calloc(count + 1, sizeof *boids);
    *culprit = count;
    if (!boids) {
        snprintf(error->message, sizeof error->message, "out of memory for %zu boids", count);
        return VOLERY_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        boids[i] = (volery_boid){.id = ids[i], .species = species[i]};
        for (size_t axis = 0; axis < axes; axis++) {
            boids[i].position[axis] = positions[i * axes + axis];
            boids[i].velocity[axis] = velocities[i * axes + axis];
        }
    }
    volery_status status = volery_place(world, boids, count, culprit, error);
    free(boids);
    return status;
}

static void add_pair(bridge_pairs *pairs, const volery_neighbor *neighbor, size_t axes) {
    const size_t pair = pairs->count++;
    pairs->boid[pair] = (int64_t)pairs->next;
    pairs->other[pair] = pairs->index_of_row[neighbor->row];
    pairs->distance[pair] = neighbor->distance;
    for (size_t axis = 0; axis < axes; axis++) pairs->offset[pair * axes + axis] = neighbor->offset[axis];
}

volery_status bridge_list_pairs(volery_world *world, float radius, bridge_pairs *pairs, volery_error *error) {
    for (pairs->count = 0; pairs->next < volery_boids(world)->count; pairs->next++) {
        const volery_flock *boids = volery_boids(world);
        const size_t row = (size_t)pairs->row_of_index[pairs->next], axes = (size_t)boids->dimensions;
        float point[3] = {0};
        for (size_t axis = 0; axis < axes; axis++) point[axis] = boids->position[axis][row];
        const volery_neighbor *found = NULL;
        size_t count = 0;
        volery_status status = volery_query(world, point, radius, &found, &count, error);
        if (status != VOLERY_OK) return status;
        if (count > pairs->capacity - pairs->count) break;
        for (size_t i = 0; i < count; i++)
            if (found[i].row != row) add_pair(pairs, &found[i], axes);
    }
    return VOLERY_OK;
}
