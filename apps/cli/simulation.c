/* Makes the world that the command line describes, and times its steps. */
#include "apps/cli/simulation.h"

#include "apps/cli/comm.h"
#include "apps/cli/commands.h"
#include "apps/cli/scene.h"
#include "apps/cli/tracks.h"
#include "lib/os/cgroup_limits.h"
#include "lib/os/clock.h"
#include "lib/os/memory_budget.h"
#include "lib/os/resources.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Running out of memory before the first step means that the scene is too large, which is bad input. */
static bool check_created(volery_status status, const volery_error *error, const volery_scene *scene,
                          Failure *failure) {
    if (status != VOLERY_NO_MEMORY || !memory_budget()->exceeded) return succeeded(status, error, failure);
    return REFUSE(failure, "%s in the %zu MB of memory that are available; lower count%s", error->message,
                  memory_budget()->limit / 1000000,
                  volery_scene_number(scene, "timeline") > 0 ? ", or what the timeline adds" : "");
}

/* The library counts the cores that the process may run on. A container's CPU quota can be lower. */
static bool use_threads(volery_world *world, int threads, Failure *failure) {
    if (threads == 0)
        threads = (int)fmin(volery_threads(world),
                            ceil(fmin(core_quota(""), machine_cores()) / (double)comm_local_size()));
    volery_error error;
    return succeeded(volery_use_threads(world, threads, &error), &error, failure);
}

static bool use_simd(volery_world *world, const char *simd, Failure *failure) {
    volery_error error;
    if (!simd || succeeded(volery_use_simd(world, simd, &error), &error, failure)) return true;
    failure_locate(failure, "--simd");
    return false;
}

bool simulation_open_device(const char *choice, volery_device **device, Failure *failure) {
    volery_error error;
    if (succeeded(volery_device_open(choice, NULL, device, &error), &error, failure)) return true;
    failure_locate(failure, "--device");
    return false;
}

bool simulation_use_device(volery_world *world, volery_device *device, Failure *failure) {
    volery_error error;
    if (succeeded(volery_use_device(world, device, &error), &error, failure)) return true;
    failure_locate(failure, "--device");
    return false;
}

static bool create_from_scene(Simulation *simulation, const volery_scene *scene, Failure *failure) {
    volery_error error;
    return check_created(comm_create_world(scene, NULL, 0, NULL, &simulation->world, &error), &error, scene,
                         failure);
}

bool simulation_create(Simulation *simulation, const volery_scene *scene, int threads, const char *simd,
                       Failure *failure) {
    *simulation = (Simulation){0};
    return create_from_scene(simulation, scene, failure) &&
           use_threads(simulation->world, threads, failure) && use_simd(simulation->world, simd, failure);
}

static bool create_from_boids(Simulation *simulation, const volery_scene *scene, const StartFile *start,
                              const char *path, Failure *failure) {
    volery_error error;
    static const volery_boid no_boids;
    size_t bad_row = start->count;
    if (check_created(comm_create_world(scene, start->count > 0 ? start->boids : &no_boids, start->count,
                                        &bad_row, &simulation->world, &error),
                      &error, scene, failure))
        return true;
    if (bad_row < start->count && start->lines)
        failure_locate(failure, "%s, line %" PRIu64, path, start->lines[bad_row]);
    else
        failure_locate(failure, "%s", path);
    return false;
}

/* `asked` is the scene's count. */
static bool check_count(const StartFile *start, const Options *options, double asked, Failure *failure) {
    return !options_setting(options, "count") || asked == (double)start->rows ||
           REFUSE(failure, "%s: its rows set count to %zu, not to %.0f; leave count out", options->start,
                  start->rows, asked);
}

static void print_start_notices(const StartFile *start, const char *path) {
    if (start->several_frames) notice("%s: starting from its last frame, %.15g", path, start->frame);
    if (start->predators > 0)
        notice("%s: skipping %zu predator row%s; the scene's predators.count starts predators anew", path,
               start->predators, start->predators > 1 ? "s" : "");
    if (start->rows == 0) notice("%s: there are no boids below the header", path);
}

bool simulation_read_start(StartFile *start, RowPartition partition, const volery_scene *scene,
                           const Options *options, Failure *failure) {
    /* Half of the memory is for the rows, and half for the world. */
    size_t rows_that_fit = memory_budget()->limit / 2 / (sizeof(volery_boid) + sizeof(uint64_t));
    size_t max_rows = (size_t)fmin((double)rows_that_fit, volery_parameter_find("count")->maximum);
    bool ok = tracks_read_start(start, scene, partition, max_rows, options, failure) &&
              check_count(start, options, volery_scene_number(scene, "count"), failure);
    if (ok) print_start_notices(start, options->start);
    return ok;
}

static bool start_from_file(Simulation *simulation, const volery_scene *scene, const Options *options,
                            Failure *failure) {
    StartFile start;
    const RowPartition partition = {comm_rank(), comm_size()};
    bool ok = comm_all_ok(simulation_read_start(&start, partition, scene, options, failure), failure) &&
              (comm_all_equal(start.checksum) ||
               REFUSE(failure, "%s: the ranks have read different boids; all must see the same files",
                      options->start)) &&
              create_from_boids(simulation, scene, &start, options->start, failure);
    start_file_free(&start);
    return ok;
}

static bool create_world(Simulation *simulation, SceneSource *source, const Options *options,
                         Failure *failure) {
    if (source->scene)
        return options->start ? start_from_file(simulation, source->scene, options, failure)
                              : create_from_scene(simulation, source->scene, failure);
    simulation->world = source->world;
    source->world = NULL;
    return !options->start ||
           REFUSE(failure,
                  "--start: %s is a checkpoint, which has its own boids; `volery scenes` prints its scene",
                  options->scene);
}

bool simulation_configure(volery_world *world, const Options *options, Failure *failure) {
    volery_device *device = NULL;
    const bool ok = use_threads(world, (int)given_or(options->threads, 0), failure) &&
                    use_simd(world, options->simd, failure) &&
                    simulation_open_device(options->device, &device, failure) &&
                    simulation_use_device(world, device, failure);
    volery_device_close(device);
    return ok;
}

bool simulation_open(Simulation *simulation, const Options *options, Failure *failure) {
    *simulation = (Simulation){0};
    if (options->tracks_option && !options->start)
        return REFUSE(failure, "%s is for a file of tracks, as in --start fish.csv", options->tracks_option);
    SceneSource source;
    bool ok = comm_all_ok(source_open(&source, options, failure), failure) &&
              create_world(simulation, &source, options, failure) &&
              simulation_configure(simulation->world, options, failure);
    scene_source_close(&source);
    return comm_all_ok(ok, failure);
}

bool simulation_step(Simulation *simulation, Failure *failure) {
    volery_error error;
    double began = monotonic_seconds();
    volery_status status = volery_step(simulation->world, &error);
    simulation->step_seconds += monotonic_seconds() - began;
    simulation->steps++;
    if (succeeded(status, &error, failure)) return true;
    failure_locate(failure, "at step %" PRIu64, volery_step_count(simulation->world));
    return false;
}

void simulation_close(Simulation *simulation) {
    volery_destroy(simulation->world);
    simulation->world = NULL;
}
