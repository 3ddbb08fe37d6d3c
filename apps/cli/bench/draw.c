/* Times the drawing of frames of the standard workload. The steps between them are not timed. */
#include "apps/cli/bench/bench.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "lib/os/clock.h"
#include "lib/render/renderer.h"
#include "lib/scene/scene_json.h"

/* The frames are the last of the run, when the flocks have formed and the trails have their full length. */
enum { FRAME_WIDTH = 1920, FRAME_HEIGHT = 1080, TIMED_FRAMES = 20 };

/* One untimed frame comes first, to allocate the memory. */
static bool draw_frames(Simulation *simulation, Renderer *renderer, int64_t steps, double *each,
                        Failure *failure) {
    int64_t frames = steps < TIMED_FRAMES ? steps : TIMED_FRAMES;
    for (int64_t left = steps; left >= 0 && !interrupted(); left--) {
        bool seen = left <= frames + (int64_t)renderer_history_steps(renderer);
        double began = monotonic_seconds();
        if ((seen && !renderer_observe(renderer, simulation->world)) ||
            (left <= frames && !renderer_draw(renderer, simulation->world)))
            return OUT_OF_MEMORY(failure);
        if (left < frames) *each += (monotonic_seconds() - began) / (double)frames;
        if (left > 0 && !simulation_step(simulation, failure)) return false;
    }
    return true;
}

bool time_drawing(const Bench *bench, Trial *trial, double *seconds, Failure *failure) {
    Simulation simulation = {0};
    volery_scene *scene = trial_scene(bench, trial, failure);
    bool ok = scene && (!trial->without_trails || scene_assign(scene, "look.trails", "0", failure)) &&
              trial_create(&simulation, scene, trial, failure);
    Renderer *renderer = ok ? renderer_create(simulation.world, FRAME_WIDTH, FRAME_HEIGHT, true) : NULL;
    double each = 0;
    ok = ok && (renderer || OUT_OF_MEMORY(failure)) &&
         draw_frames(&simulation, renderer, trial->steps, &each, failure);
    *seconds = each * (double)trial->steps;
    renderer_destroy(renderer);
    simulation_close(&simulation);
    volery_scene_destroy(scene);
    return ok;
}
