/* Times the velocity correlation of a flock of `spin`, and the steps of that same flock. */
#include "apps/cli/bench/bench.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "lib/os/clock.h"
#include "lib/scene/scene_json.h"

#include <math.h>

/* The radius of a ball that holds one bird at the model's density of 0.3. */
#define RADIUS_FOR_ONE 0.9267

static bool run_spin_flock(const Trial *trial, Simulation *simulation, Failure *failure) {
    volery_scene *scene = scene_new(failure);
    bool ok =
        scene && scene_assign(scene, "model", "spin", failure) &&
        scene_assign_number(scene, "count", (double)trial->count, failure) &&
        scene_assign_number(scene, "start.radius", RADIUS_FOR_ONE * cbrt((double)trial->count), failure) &&
        trial_create(simulation, scene, trial, failure);
    volery_scene_destroy(scene);
    while (ok && simulation->steps < (uint64_t)trial->steps && !interrupted())
        ok = simulation_step(simulation, failure);
    return ok;
}

bool time_spin(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    Simulation simulation = {0};
    bool ok = run_spin_flock(trial, &simulation, failure);
    *seconds = simulation.step_seconds;
    simulation_close(&simulation);
    (void)bench;
    return ok;
}

bool time_correlation(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    Simulation simulation = {0};
    bool ok = run_spin_flock(trial, &simulation, failure);
    volery_error error;
    double length = 0, began = monotonic_seconds();
    ok = ok &&
         succeeded(volery_measure(simulation.world, "correlation_length", &length, &error), &error, failure);
    *seconds = (monotonic_seconds() - began) * (double)trial->steps;
    simulation_close(&simulation);
    (void)bench;
    return ok;
}
