/* Samples a run's statistics at the scheduled steps. */
#include "lib/export/sampler.h"

#include <stdlib.h>

bool sampler_open(Sampler *sampler, const volery_world *world, uint64_t warmup, uint64_t every,
                  const OptionalMeasures *request, Failure *failure) {
    *sampler = (Sampler){.warm_at = volery_step_count(world) + warmup, .every = every};
    if (request && request->motion) {
        const volery_scene *scene = volery_world_scene(world);
        const Space space = space_of_scene(scene);
        sampler->motion =
            motion_statistics_create(&space, (double)every * volery_scene_number(scene, "dt"), 1);
        if (!sampler->motion) return OUT_OF_MEMORY(failure);
    }
    volery_error error;
    return succeeded(
        volery_statistics_create(request ? request->keys : NULL, NULL, &sampler->statistics, &error), &error,
        failure);
}

static bool sample_motion(Sampler *sampler, const volery_world *world) {
    const volery_flock *flock = volery_boids(world);
    volery_boid *boids = calloc(flock->count + 1, sizeof *boids);
    bool ok = boids && id_order_sort(&sampler->order, flock->id, flock->count);
    for (size_t i = 0; ok && i < flock->count; i++) {
        const size_t row = sampler->order.rows[i];
        boids[i].id = flock->id[row];
        for (int axis = 0; axis < flock->dimensions; axis++) {
            boids[i].position[axis] = flock->origin[axis] + flock->position[axis][row];
            boids[i].velocity[axis] = flock->velocity[axis][row];
        }
    }
    ok = ok && motion_statistics_add(sampler->motion, (int64_t)(volery_step_count(world) / sampler->every),
                                     boids, flock->count, flock->count);
    free(boids);
    return ok;
}

static bool sample(Sampler *sampler, volery_world *world, Failure *failure) {
    volery_error error;
    sampler->sampled = true;
    if (sampler->motion && !sample_motion(sampler, world)) return OUT_OF_MEMORY(failure);
    return succeeded(volery_statistics_add(sampler->statistics, world, &error), &error, failure);
}

bool sampler_after_step(Sampler *sampler, volery_world *world, Failure *failure) {
    uint64_t step = volery_step_count(world);
    return step <= sampler->warm_at || step % sampler->every != 0 || sample(sampler, world, failure);
}

bool sampler_finish(Sampler *sampler, volery_world *world, Failure *failure) {
    return sampler->sampled || volery_step_count(world) < sampler->warm_at || sample(sampler, world, failure);
}

const char *result_name_at(const volery_statistics *statistics, bool motion, size_t index,
                           Statistic *statistic) {
    *statistic = STATISTIC_COUNT;
    const char *name = volery_statistics_at(statistics, index, NULL);
    if (name || !motion) return name;
    size_t place = index;
    while (!volery_statistics_at(statistics, place - 1, NULL)) place--;
    for (*statistic = 0; *statistic < STATISTIC_COUNT; ++*statistic)
        if (!(statistic_rows[*statistic].flags & STATISTIC_STANDARD) && place++ == index)
            return statistic_rows[*statistic].key;
    return NULL;
}

const char *sampler_result_at(const Sampler *sampler, size_t index, double *value) {
    Statistic statistic = STATISTIC_COUNT;
    const char *name = result_name_at(sampler->statistics, sampler->motion != NULL, index, &statistic);
    if (statistic == STATISTIC_COUNT) return volery_statistics_at(sampler->statistics, index, value);
    double values[STATISTIC_COUNT];
    motion_statistics_read(sampler->motion, values);
    *value = values[statistic];
    return name;
}

double sampler_drift(const Sampler *sampler, const char *name) {
    char whole[64];
    snprintf(whole, sizeof whole, "%s_drift", name);
    return volery_statistics_number(sampler->statistics, whole);
}

bool sampler_to_json(const Sampler *sampler, json_t *object, Failure *failure) {
    const char *name = NULL;
    double value = 0;
    for (size_t i = 0; (name = sampler_result_at(sampler, i, &value)); i++)
        if (!json_put(object, name, json_from_number(value))) return OUT_OF_MEMORY(failure);
    return true;
}

void sampler_close(Sampler *sampler) {
    volery_statistics_destroy(sampler->statistics);
    motion_statistics_destroy(sampler->motion);
    id_order_free(&sampler->order);
    *sampler = (Sampler){0};
}
