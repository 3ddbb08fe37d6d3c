/* `volery render`: simulates a scene or plays back tracks, and writes the frames as an image or a video. */
#include "apps/cli/commands.h"
#include "apps/cli/option_hints.h"
#include "apps/cli/playback.h"
#include "apps/cli/progress.h"
#include "apps/cli/report.h"
#include "apps/cli/simulation.h"
#include "lib/image/frame_writer.h"
#include "lib/os/files.h"
#include "lib/os/memory_budget.h"
#include "lib/os/numbered_path.h"
#include "lib/render/renderer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A film shows the flocks forming; a still waits until they have. */
enum { STILL_STEPS = 200, FILM_STEPS = 0, FILM_FRAMES = 200, STEPS_PER_FRAME = 2, FILM_FPS = 25 };

typedef struct RenderJob {
    const char *path;
    uint64_t first_steps, frames, steps_per_frame, total_steps, frames_written;
    Simulation simulation;
    Playback playback; /* its boids are NULL for a scene */
    Renderer *renderer;
    ImageFile image_file;
    FrameWriter *frame_writer;
    Progress progress;
} RenderJob;

static bool plan_frames(RenderJob *job, const Options *options, Failure *failure) {
    const ImageFormat *format = job->image_file.format;
    job->image_file.numbered =
        !format->film && (path_is_numbered(job->path) || given_or(options->frames, 1) > 1);
    bool animated = format->film || job->image_file.numbered;
    job->first_steps = link_steps(options) + steps_or(options, animated ? FILM_STEPS : STILL_STEPS);
    job->frames = (uint64_t)given_or(options->frames, animated ? FILM_FRAMES : 1);
    job->steps_per_frame = (uint64_t)given_or(options->steps_per_frame, STEPS_PER_FRAME);
    double fps = job->image_file.fps = options->fps == NOT_GIVEN ? FILM_FPS : options->fps;

    if (format->film && !(fps >= format->min_fps && fps <= format->max_fps))
        return REFUSE(
            failure,
            "--fps %g: %s plays from %g to %g frames a second; for faster flight, raise --steps-per-frame",
            fps, format->name, format->min_fps, format->max_fps);
    if (job->frames - 1 > (INT64_MAX - job->first_steps) / job->steps_per_frame)
        return REFUSE(failure, "--frames times --steps-per-frame is more steps than can be counted");
    job->total_steps = job->first_steps + (job->frames - 1) * job->steps_per_frame;
    return true;
}

static bool plan_output(RenderJob *job, const Options *options, Failure *failure) {
    if (!options->output)
        return REFUSE(failure, "render needs a file to write, as in -o flock.gif or -o flock.png");
    job->path = options->output;
    job->image_file.format = image_format_for_path(job->path, failure);
    if (job->image_file.format) return plan_frames(job, options, failure);
    const char *hint = hint_for_picture(job->path);
    if (hint) failure_append(failure, "; %s", hint);
    return false;
}

static bool check_count(const RenderJob *job, Failure *failure) {
    const ImageFormat *format = job->image_file.format;
    size_t count = volery_boid_count(job->simulation.world);
    if (format->max_boids && count > format->max_boids)
        return REFUSE(failure,
                      "%s: %s takes up to %zu boids, and the scene has %zu; lower count, or name a .png",
                      job->path, format->name, format->max_boids, count);
    double needed = renderer_bytes(job->renderer, count) + frame_writer_bytes(job->frame_writer);
    double available = (double)(memory_budget()->limit - memory_budget()->used);
    if (needed <= available) return true;
    return REFUSE(failure,
                  "drawing %zu boids takes about %.0f MB of memory, and %.0f MB is free; lower count or "
                  "--size, or set look.trails=0",
                  count, needed / 1e6, available / 1e6);
}

/* A film of tracks shows all of their frames, and a still the middle one. */
static bool open_tracks(RenderJob *job, const Options *options, Failure *failure) {
    if (options->start_frame != NOT_GIVEN || options->tracks_fps > 0)
        return REFUSE(failure,
                      "--start-frame and --start-fps go with --start; --steps skips frames of tracks");
    if (!playback_open(&job->playback, &job->simulation, options, failure)) return false;
    const uint64_t last = job->playback.motion.table.frame_count - 1;
    bool animated = job->image_file.format->film || job->image_file.numbered;
    job->first_steps = steps_or(options, animated ? 0 : (int64_t)(last / 2));
    job->steps_per_frame = (uint64_t)given_or(options->steps_per_frame, 1);
    if (job->first_steps > last)
        return REFUSE(failure, "--steps %" PRIu64 ": %s has only %" PRIu64 " frames", job->first_steps,
                      options->scene, last + 1);
    uint64_t frames = (last - job->first_steps) / job->steps_per_frame + 1;
    if (options->frames > (int64_t)frames) notice("%s ends after %" PRIu64 " frames", options->scene, frames);
    if (animated && (options->frames == NOT_GIVEN || job->frames > frames)) job->frames = frames;
    job->total_steps = job->first_steps + (job->frames - 1) * job->steps_per_frame;
    return true;
}

static bool set_up(RenderJob *job, const Options *options, Failure *failure) {
    if (playback_applies(options) ? !open_tracks(job, options, failure)
                                  : !simulation_open(&job->simulation, options, failure))
        return false;
    Size size = options->size;
    if (size.width == NOT_GIVEN)
        renderer_default_size(volery_world_scene(job->simulation.world), &size.width, &size.height);
    job->renderer =
        renderer_create(job->simulation.world, size.width, size.height, job->image_file.format->film);
    if (!job->renderer) return OUT_OF_MEMORY(failure);
    job->image_file.look = renderer_look(job->renderer);
    job->image_file.scene = volery_world_scene(job->simulation.world);
    job->image_file.width = size.width;
    job->image_file.height = size.height;
    job->frame_writer = frame_writer_open(job->path, &job->image_file, job->frames,
                                          volery_threads(job->simulation.world), failure);
    return job->frame_writer && check_count(job, failure);
}

/* Steps to the next frame, and passes the renderer the steps that its history needs. */
static bool advance(RenderJob *job, uint64_t steps, Failure *failure) {
    for (uint64_t left = steps; !interrupted(); left--) {
        if (left <= renderer_history_steps(job->renderer) &&
            !renderer_observe(job->renderer, job->simulation.world))
            return OUT_OF_MEMORY(failure);
        if (left == 0) break;
        if (job->playback.boids ? !playback_step(&job->playback, &job->simulation, failure)
                                : !simulation_step(&job->simulation, failure))
            return false;
        progress_update(&job->progress, job->simulation.steps);
    }
    return true;
}

static bool write_frame(RenderJob *job, Failure *failure) {
    if (job->image_file.format->add_primitives) {
        const DrawList *primitives = renderer_compose(job->renderer, job->simulation.world);
        return primitives ? frame_writer_add_primitives(job->frame_writer, primitives, failure)
                          : OUT_OF_MEMORY(failure);
    }
    const Image *image = renderer_draw(job->renderer, job->simulation.world);
    return image ? frame_writer_add(job->frame_writer, image, failure) : OUT_OF_MEMORY(failure);
}

static bool write_frames(RenderJob *job, Failure *failure) {
    for (; job->frames_written < job->frames; job->frames_written++) {
        if (!advance(job, job->frames_written == 0 ? job->first_steps : job->steps_per_frame, failure))
            return false;
        if (interrupted()) break;
        if (!write_frame(job, failure)) return false;
    }
    return true;
}

/* A program that reads the sequence would run on into the frames of a longer one. */
static bool check_no_stale_frames(const RenderJob *job, Failure *failure) {
    if (!job->image_file.numbered) return true;
    char *next = numbered_path(job->path, job->frames, job->frames);
    const bool ok =
        (next || OUT_OF_MEMORY(failure)) &&
        (path_kind(next) != PATH_FILE ||
         REFUSE(failure,
                "%s is left from a longer sequence, and would pass for the next frame of this one; "
                "remove the old frames, or choose another name",
                next));
    free(next);
    return ok;
}

/* After an early stop, later frames of an older sequence may remain. */
static void warn_about_stale_frames(const RenderJob *job) {
    char *next = numbered_path(job->path, job->frames_written, job->frames);
    if (next && path_kind(next) == PATH_FILE) notice("%s is older, and no part of this sequence", next);
    free(next);
}

/* Printed before the simulation starts, while it is cheap to start again. */
static void warn_about_output(const RenderJob *job) {
    if (job->image_file.format->film && volery_scene_number(job->image_file.scene, "look.transparent") == 1)
        notice("%s keeps the sky; for transparency, write a sequence, as in -o frame-%%04d.png", job->path);
    if (!job->image_file.format->film && !path_is_numbered(job->path) && strstr(path_leaf(job->path), "##"))
        notice("%s: # is kept as it is; %%04d stands for a frame's number", job->path);
}

static bool write_files(RenderJob *job, Failure *failure) {
    if (!check_no_stale_frames(job, failure)) return false;
    warn_about_output(job);
    job->progress = progress_begin("steps", job->total_steps);
    bool ok = write_frames(job, failure) && frame_writer_finish(job->frame_writer, failure);
    progress_end(&job->progress);
    if (!ok) return false;

    if (job->frames_written == 0)
        notice("stopped before the first frame; %s was not written", job->path);
    else if (job->frames_written < job->frames)
        notice("stopped early; %s holds %" PRIu64 " of %" PRIu64 " frames", job->path, job->frames_written,
               job->frames);
    if (job->image_file.numbered && job->frames_written > 0) warn_about_stale_frames(job);
    return true;
}

int command_render(const Options *options) {
    Failure failure = {0};
    RenderJob job = {0};
    bool ok = plan_output(&job, options, &failure) && set_up(&job, options, &failure) &&
              write_files(&job, &failure) && report_simulation(&job.simulation, options, &failure);
    frame_writer_close(job.frame_writer);
    renderer_destroy(job.renderer);
    playback_close(&job.playback);
    simulation_close(&job.simulation);
    return exit_status(ok, &failure);
}
