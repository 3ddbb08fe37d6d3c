/* Runs one trial of the benchmark with the engine or with the baseline. Only the steps are timed. */
#include "apps/cli/bench/baseline.h"
#include "apps/cli/bench/bench.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "apps/cli/settings.h"
#include "lib/os/clock.h"
#include "lib/os/memory_budget.h"
#include "lib/os/resources.h"
#include "lib/scene/scene_json.h"
#include "lib/statistics/space.h"

#include <stdlib.h>

enum { PAIR_SAMPLES = 20, MEASURED_STEPS = 10 };

static bool set_workload(volery_scene *scene, const char *model, const Trial *trial, Failure *failure) {
    double width = trial->width > 0 ? trial->width : standard_width(trial->count);
    const struct {
        const char *key;
        double value;
    } values[] = {
        {"world.width", width},
        {"world.height", 0.75 * width},
        {"vision.radius", trial->vision_radius > 0 ? trial->vision_radius : STANDARD_VISION_RADIUS},
        {"vision.angle", STANDARD_VISION_ANGLE},
        {"separation.radius", STANDARD_SEPARATION_RADIUS},
        {"separation.weight", STANDARD_SEPARATION_WEIGHT},
        {"alignment.weight", 1},
        {"cohesion.weight", 1},
        {"speed.min", STANDARD_SPEED_MIN},
        {"speed.max", STANDARD_SPEED_MAX},
        {"steering.strength", STANDARD_STRENGTH},
        {"steering.cruise", STANDARD_CRUISE},
        {"steering.wander", 0},
        {"steering.max_turn", 0},
    };
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (volery_parameter_applies(volery_parameter_find(values[i].key), model) &&
            !scene_assign_number(scene, values[i].key, values[i].value, failure))
            return false;
    return scene_assign(scene, "model", model, failure) &&
           scene_assign(scene, "world.edges", "wrap", failure) &&
           scene_assign(scene, "start.layout", "random", failure) &&
           scene_assign(scene, "start.heading", "random", failure);
}

static bool set_world(volery_scene *scene, const Trial *trial, Failure *failure) {
    return scene_assign_number(scene, "predators.count", (double)trial->predators, failure) &&
           (!trial->rocks ||
            (scene_assign(scene, "obstacles.layout", "rocks", failure) &&
             scene_assign_number(scene, "obstacles.count", (double)trial->rocks, failure))) &&
           (!trial->nearest ||
            (scene_assign(scene, "neighbors.rule", "nearest", failure) &&
             scene_assign_number(scene, "neighbors.k", (double)trial->nearest, failure))) &&
           (!trial->is_3d || (scene_assign_number(scene, "dimensions", 3, failure) &&
                              scene_assign_number(scene, "world.depth", 0.75 * trial->width, failure)));
}

static volery_scene *built_in_scene(const Trial *trial, Failure *failure) {
    volery_scene *scene = scene_open_builtin(trial->scene, failure);
    if (scene && scene_assign_number(scene, "count", (double)trial->count, failure)) return scene;
    volery_scene_destroy(scene);
    return NULL;
}

volery_scene *trial_scene(const Bench *bench, const Trial *trial, Failure *failure) {
    if (trial->scene) return built_in_scene(trial, failure);
    const char *model = options_setting(bench->options, "model");
    if (!model) model = trial->model;
    volery_scene *scene = scene_new(failure);
    if (scene && set_workload(scene, model ? model : "proportional", trial, failure) &&
        set_world(scene, trial, failure) && scene_apply_settings(scene, bench->options, failure) &&
        scene_assign_number(scene, "count", (double)trial->count, failure))
        return scene;
    volery_scene_destroy(scene);
    return NULL;
}

bool trial_create(Simulation *simulation, const volery_scene *scene, const Trial *trial, Failure *failure) {
    const bool ok = simulation_create(simulation, scene, trial->threads, trial->simd, failure) &&
                    simulation_use_device(simulation->world, trial->device, failure);
    /* The CPU's grid is gone before the device allocates. */
    if (trial->device) memory_budget()->peak = memory_budget()->used;
    return ok;
}

/* Shrinks the random start towards the middle of the world. */
static bool shrink_start(volery_world *world, double width, Failure *failure) {
    const volery_flock *flock = volery_boids(world);
    const volery_scene *scene = volery_world_scene(world);
    double scale = width / volery_scene_number(scene, world_side_keys[0]);
    volery_boid *boids = calloc(flock->count, sizeof *boids);
    if (!boids) return OUT_OF_MEMORY(failure);
    for (int axis = 0; axis < 3 && flock->position[axis]; axis++) {
        double middle = volery_scene_number(scene, world_side_keys[axis]) / 2;
        for (size_t i = 0; i < flock->count; i++) {
            boids[i].id = flock->id[i];
            boids[i].position[axis] =
                middle + scale * (flock->origin[axis] + flock->position[axis][i] - middle);
            boids[i].velocity[axis] = flock->velocity[axis][i];
        }
    }
    volery_error error;
    bool ok = succeeded(volery_place(world, boids, flock->count, NULL, &error), &error, failure);
    free(boids);
    return ok;
}

static void add_no_force(void *user, const volery_flock *boids, size_t row, const volery_neighbor *neighbors,
                         size_t count, float force[3]) {
    force[0] = 0;
    (void)user, (void)boids, (void)row, (void)neighbors, (void)count;
}

static bool use_empty_rule(volery_world *world, Failure *failure) {
    const volery_scene *scene = volery_world_scene(world);
    float radius = (float)volery_scene_number(scene, "vision.radius");
    float angle = (float)volery_scene_number(scene, "vision.angle");
    volery_error error;
    return succeeded(volery_use_rule(world, add_no_force, NULL, radius, angle, &error), &error, failure);
}

static bool count_neighbors(volery_world *world, double *neighbors, Failure *failure) {
    volery_error error;
    return succeeded(volery_measure(world, "mean_neighbors", neighbors, &error), &error, failure);
}

/* Pairs are counted before evenly spaced steps, and before every step of a short flight. */
static bool run_steps(Simulation *simulation, Trial *trial, bool count_pairs, Failure *failure) {
    int64_t spacing = trial->steps / PAIR_SAMPLES + 1, samples = 0;
    double sum = 0;
    for (int64_t step = 0; step < trial->steps && !interrupted(); step++) {
        if (count_pairs && step % spacing == spacing / 2) {
            double neighbors = 0;
            if (!count_neighbors(simulation->world, &neighbors, failure)) return false;
            sum += neighbors;
            trial->pairs_per_boid = sum / (double)++samples;
        }
        if (!simulation_step(simulation, failure)) return false;
        /* A device's first step builds its kernels and sends the flock, so the mean of the others stands for
         * it. */
        if (trial->device && step == 0 && trial->steps > 1)
            simulation->step_seconds = 0, simulation->steps = 0;
    }
    if (simulation->steps > 0) simulation->step_seconds *= (double)trial->steps / (double)simulation->steps;
    return true;
}

bool time_engine(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    bool first = trial->repeats_done == 0;
    Budget *budget = memory_budget();
    budget->peak = budget->used;
    Simulation simulation = {0};
    volery_scene *scene = trial_scene(bench, trial, failure);
    bool ok = scene && trial_create(&simulation, scene, trial, failure) &&
              (trial->start_width == 0 || shrink_start(simulation.world, trial->start_width, failure)) &&
              (!trial->has_rule || use_empty_rule(simulation.world, failure)) &&
              run_steps(&simulation, trial, first && trial->counts_pairs, failure);
    *seconds = simulation.step_seconds;
    if (ok && first) {
        trial->device_bytes = (double)volery_device_memory_used(trial->device);
        trial->allocated_bytes = (double)budget->peak + trial->device_bytes;
        trial->hash = volery_hash(simulation.world);
        trial->resident_bytes = memory_peak_resident_bytes();
        ok = count_neighbors(simulation.world, &trial->mean_neighbors, failure);
    }
    simulation_close(&simulation);
    volery_scene_destroy(scene);
    return ok;
}

static bool take_measures(volery_world *world, Failure *failure) {
    volery_error error;
    double value = 0;
    for (size_t i = 0; volery_measure_at(i); i++)
        if (!succeeded(volery_measure(world, volery_measure_at(i)->key, &value, &error), &error, failure))
            return false;
    return true;
}

/* They are timed after each of the last steps, when the flocks have formed. */
bool time_measures(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    int64_t measured = trial->steps < MEASURED_STEPS ? trial->steps : MEASURED_STEPS;
    Simulation simulation = {0};
    volery_scene *scene = trial_scene(bench, trial, failure);
    bool ok = scene && trial_create(&simulation, scene, trial, failure);
    *seconds = 0;
    for (int64_t left = trial->steps; ok && left > 0 && !interrupted(); left--) {
        ok = simulation_step(&simulation, failure);
        if (left > measured) continue;
        double began = monotonic_seconds();
        ok = ok && take_measures(simulation.world, failure);
        *seconds += (monotonic_seconds() - began) * (double)trial->steps / (double)measured;
    }
    ok = ok && count_neighbors(simulation.world, &trial->mean_neighbors, failure);
    simulation_close(&simulation);
    volery_scene_destroy(scene);
    return ok;
}

bool time_baseline(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    (void)bench;
    Baseline *baseline = baseline_create(trial->count);
    if (!baseline) return OUT_OF_MEMORY(failure);
    double began = monotonic_seconds();
    for (int64_t step = 0; step < trial->steps && !interrupted(); step++)
        trial->mean_neighbors = baseline_step(baseline);
    *seconds = monotonic_seconds() - began;
    baseline_destroy(baseline);
    return true;
}
