/* Times the writing of a tracks file, including its sync, in a temporary folder. */
#include "apps/cli/bench/bench.h"
#include "apps/cli/progress.h"
#include "lib/export/recording.h"
#include "lib/os/clock.h"
#include "lib/os/temp_folder.h"

/* The steps between the frames are not timed. */
static bool write_frames(Simulation *simulation, const char *path, uint64_t frames, double *seconds,
                         Failure *failure) {
    Schedule schedule = {.first_step = 1, .last_step = frames, .every = 1, .fps = 1};
    double began = monotonic_seconds();
    Recording recording;
    bool ok = recording_open(&recording, path, true, tracks_formats, failure) &&
              recording_begin(&recording, simulation->world, schedule, failure);
    do
        ok = ok && simulation_step(simulation, failure) &&
             recording_add(&recording, simulation->world, failure);
    while (ok && simulation->steps < frames && !interrupted());
    ok = ok && recording_finish(&recording, failure);
    *seconds = monotonic_seconds() - began - simulation->step_seconds;
    recording_close(&recording);
    return ok;
}

bool time_export(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    char folder[PATH_CAPACITY], path[PATH_CAPACITY + 32];
    if (!temp_folder_create(folder, sizeof folder, failure)) return false;
    snprintf(path, sizeof path, "%s/tracks.%s", folder, trial->name);
    Simulation simulation = {0};
    volery_scene *scene = trial_scene(bench, trial, failure);
    bool ok = scene && trial_create(&simulation, scene, trial, failure) &&
              write_frames(&simulation, path, (uint64_t)trial->steps, seconds, failure);
    simulation_close(&simulation);
    volery_scene_destroy(scene);
    temp_folder_remove(folder);
    return ok;
}
