/* Times Vicsek's model: one large flock, and a whole sweep of small ones, with its reports. */
#include "apps/cli/bench/bench.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "lib/os/clock.h"
#include "lib/os/resources.h"
#include "lib/os/temp_folder.h"
#include "lib/sweep/reports.h"
#include "lib/sweep/scheduler.h"

#include <math.h>

enum { DENSITY = 3, NOISES = 10, RUNS_BETWEEN_SAMPLES = 64 };

static volery_scene *vicsek_scene(size_t count, Failure *failure) {
    char boids[DECIMAL_CAPACITY], side[DECIMAL_CAPACITY];
    decimal_from_whole(boids, count);
    decimal_from_double(side, sqrt((double)count / DENSITY));
    volery_scene *scene = scene_new(failure);
    if (scene && scene_assign(scene, "model", "vicsek", failure) &&
        scene_assign(scene, "count", boids, failure) && scene_assign(scene, "world.width", side, failure) &&
        scene_assign(scene, "world.height", side, failure) &&
        scene_assign(scene, "noise.amount", "2", failure))
        return scene;
    volery_scene_destroy(scene);
    return NULL;
}

bool time_vicsek(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    (void)bench;
    Simulation simulation = {0};
    volery_scene *scene = vicsek_scene(trial->count, failure);
    bool ok = scene && trial_create(&simulation, scene, trial, failure);
    while (ok && simulation.steps < (uint64_t)trial->steps && !interrupted())
        ok = simulation_step(&simulation, failure);
    *seconds = simulation.step_seconds;
    volery_error error;
    ok = ok && succeeded(volery_measure(simulation.world, "mean_neighbors", &trial->mean_neighbors, &error),
                         &error, failure);
    simulation_close(&simulation);
    volery_scene_destroy(scene);
    return ok;
}

typedef struct MemorySampler {
    double max_bytes;
    size_t next_sample;
} MemorySampler;

/* The process's own peak would be that of an earlier, larger trial. */
static bool watch_memory(void *user, size_t runs_done, double share) {
    (void)share;
    MemorySampler *sampler = user;
    if (runs_done >= sampler->next_sample) {
        sampler->next_sample = runs_done + RUNS_BETWEEN_SAMPLES;
        sampler->max_bytes = fmax(sampler->max_bytes, memory_resident_bytes());
    }
    return !interrupted();
}

static bool sweep_into(const char *path, const SweepSpec *spec, Trial *trial, Failure *failure) {
    MemorySampler sampler = {.max_bytes = NAN};
    Scheduler scheduler = {.threads = trial->threads,
                           .max_worlds = trial->threads,
                           .simd = trial->simd,
                           .device = trial->device,
                           .watch = watch_memory,
                           .user = &sampler};
    SweepPlan plan;
    RunCounts tally;
    SweepFolder *folder = plan_make(&plan, spec, failure) ? folder_open(path, &plan, failure) : NULL;
    bool ok =
        folder && scheduler_run(&scheduler, &plan, folder, &tally, failure) &&
        (interrupted() || (write_tables(&plan, folder, failure) && write_plots(&plan, folder, failure)));
    if (trial->repeats_done == 0) trial->resident_bytes = fmax(sampler.max_bytes, memory_resident_bytes());
    folder_close(folder);
    plan_free(&plan);
    return ok;
}

bool time_sweep(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    (void)bench;
    char path[PATH_CAPACITY], noises[64];
    if (!temp_folder_create(path, sizeof path, failure)) return false;
    snprintf(noises, sizeof noises, "noise.amount=0.5:5:%d", NOISES);
    volery_scene *scene = vicsek_scene(BOIDS_PER_SWEEP_RUN, failure);
    SweepSpec spec = {.scene = scene,
                      .vary = (const char *const[]){noises},
                      .vary_count = 1,
                      .repeats = trial->count / BOIDS_PER_SWEEP_RUN / NOISES,
                      .steps = (uint64_t)trial->steps};
    double began = monotonic_seconds();
    bool ok = scene && sweep_into(path, &spec, trial, failure);
    *seconds = monotonic_seconds() - began;
    volery_scene_destroy(scene);
    temp_folder_remove(path);
    return ok;
}
