/* volery sweep: turns the command line into a plan, runs it, and reports the result. */
#include "apps/cli/comm.h"
#include "apps/cli/commands.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "apps/cli/settings.h"
#include "apps/cli/simulation.h"
#include "apps/cli/text.h"
#include "lib/os/clock.h"
#include "lib/os/memory_budget.h"
#include "lib/sweep/points_file.h"
#include "lib/sweep/reports.h"
#include "lib/sweep/scheduler.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_STEPS = 1000, MIN_DEFAULT_WARMUP = 1000 };

typedef struct Sweep {
    const Options *options;
    SceneSource source;
    StartFile start;
    json_t *points;
    SweepPlan plan;
    Scheduler scheduler;
    volery_device *device;
    SweepFolder *folder;
    RunCounts counts;
} Sweep;

static bool open_scene(Sweep *sweep, Failure *failure) {
    const Options *options = sweep->options;
    if (!options->output)
        return REFUSE(failure, "`volery sweep` needs a folder to write in, as in -o results");
    if (!source_read(&sweep->source, options, failure)) return false;
    if (sweep->source.world)
        return REFUSE(failure,
                      "%s is a checkpoint, and a sweep starts each run anew; `volery scenes` prints its "
                      "scene, and --start takes its tracks",
                      options->scene);
    if (options->tracks_option && !options->start)
        return REFUSE(failure, "%s is for a file of tracks, as in --start fish.csv", options->tracks_option);
    if (link_steps(options) > 0) notice("ignoring the link's step: each run starts at step 0");
    return scene_apply_settings(sweep->source.scene, options, failure) &&
           (!options->start || simulation_read_start(&sweep->start, (RowPartition){0, 1}, sweep->source.scene,
                                                     options, failure));
}

static bool make_plan(Sweep *sweep, Failure *failure) {
    static const volery_boid no_boids;
    const Options *options = sweep->options;
    const int64_t steps = given_or(options->steps, DEFAULT_STEPS);
    const int64_t warmup = steps > MIN_DEFAULT_WARMUP ? steps : MIN_DEFAULT_WARMUP;
    if (options->points && !(sweep->points = points_file_read(options->points, failure))) return false;
    SweepSpec spec = {.scene = sweep->source.scene,
                      .vary = options->vary.texts,
                      .vary_count = options->vary.count,
                      .table = sweep->points,
                      .repeats = (uint64_t)given_or(options->repeats, 1),
                      .warmup = (uint64_t)given_or(options->warmup, warmup),
                      .steps = (uint64_t)steps,
                      .every = (uint64_t)given_or(options->every, 0),
                      .ramp = options->ramp,
                      .request = options->request,
                      .start_count = sweep->start.count};
    if (options->start) spec.start = sweep->start.count ? sweep->start.boids : &no_boids;
    if (!plan_make(&sweep->plan, &spec, failure)) return false;
    for (size_t i = 0; i < options->setting_count; i++) {
        const SweepAxis *axis = plan_axis(&sweep->plan, options->settings[i].key);
        if (axis)
            return REFUSE(failure, "%s is given to both %s and %s; give it once", axis->key,
                          options->settings[i].option, plan_option(&sweep->plan, axis));
    }
    return true;
}

/* Creates a point's world, as `run` would, to find the thread count and how many worlds fit in memory. */
static bool dry_run(Sweep *sweep, size_t point, Failure *failure) {
    const Options *options = sweep->options;
    const SweepPlan *plan = &sweep->plan;
    Budget *budget = memory_budget();
    size_t before = budget->used, bad_row = sweep->start.count;
    budget->peak = before;
    volery_world *world = NULL;
    bool created = job_dry_run(plan, point / plan->stages * plan->spec.repeats, &world, &bad_row, failure);
    if (!created && bad_row < sweep->start.count && sweep->start.lines)
        failure_locate(failure, "%s, line %" PRIu64, options->start, sweep->start.lines[bad_row]);
    else if (!created && bad_row < sweep->start.count)
        failure_locate(failure, "%s", options->start);
    if (!created && budget->exceeded) failure->kind = FAILURE_BAD_INPUT; /* too many boids */
    Options on_cpu = *options;                                           /* the worlds share one device */
    on_cpu.device = NULL;
    bool ok = created && simulation_configure(world, &on_cpu, failure) &&
              simulation_use_device(world, sweep->device, failure);
    if (ok) {
        /* Half is reserved for measures and for worlds that grow. */
        double worlds_that_fit = (double)(budget->limit - before) / (2 * (double)(budget->peak - before));
        sweep->scheduler.max_worlds = (int)fmax(fmin(worlds_that_fit, sweep->scheduler.max_worlds), 1);
        sweep->scheduler.threads = volery_threads(world);
    }
    volery_destroy(world);
    return ok;
}

/* A start file must be valid at every point. Without one, checking the point with the most boids is enough.
 */
static bool dry_run_all(Sweep *sweep, Failure *failure) {
    const SweepPlan *plan = &sweep->plan;
    sweep->scheduler =
        (Scheduler){.max_worlds = VOLERY_MOST_THREADS, .simd = sweep->options->simd, .device = sweep->device};
    size_t largest = 0;
    for (size_t point = 0; point < plan->points; point += plan->stages) {
        if (plan_boids(plan, point) >= plan_boids(plan, largest)) largest = point;
        if (plan->spec.start && !dry_run(sweep, point, failure)) return false;
    }
    return plan->spec.start || dry_run(sweep, largest, failure);
}

static bool watch(void *user, size_t runs_done, double fraction) {
    progress_update_fraction(user, runs_done, fraction);
    return !interrupted();
}

static bool run_sweep(Sweep *sweep, Failure *failure) {
    (void)interrupted(); /* from now on, an interrupt lets the folder's files be finished */
    if (comm_is_root()) sweep->folder = folder_open(sweep->options->output, &sweep->plan, failure);
    if (!comm_all_ok(sweep->folder || !comm_is_root(), failure)) return false;
    Progress progress = progress_begin("runs", sweep->plan.runs);
    Scheduler scheduler = sweep->scheduler;
    scheduler.watch = watch;
    scheduler.user = &progress;
    bool ok = comm_run_sweep(&scheduler, &sweep->plan, sweep->folder, &sweep->counts, failure);
    progress_end(&progress);
    size_t done = sweep->counts.found + sweep->counts.flown;
    return ok && (!comm_is_root() || done == sweep->plan.runs ||
                  FAIL(failure, "interrupted after %zu of %zu runs; the same command goes on from there",
                       done, sweep->plan.runs));
}

static bool report(const Sweep *sweep, double seconds, Failure *failure) {
    const SweepPlan *plan = &sweep->plan;
    size_t drifting = 0;
    if (!count_drifting_points(plan, sweep->folder, &drifting, failure)) return false;
    if (drifting > 0)
        notice("%zu of %zu points still drift%s after %" PRIu64
               " steps of warm-up; summary.csv names the measures. "
               "Raise --warmup, or --steps if they only fluctuate slowly",
               drifting, plan->points, drifting > 1 ? "" : "s", plan->spec.warmup);
    if (sweep->options->json)
        return json_print(json_pack("{sI sI sI sI sI sI si so}", "points", (json_int_t)plan->points, "runs",
                                    (json_int_t)plan->runs, "flown", (json_int_t)sweep->counts.flown,
                                    "drifting", (json_int_t)drifting, "warmup", (json_int_t)plan->spec.warmup,
                                    "every", (json_int_t)plan->spec.every, "threads",
                                    sweep->scheduler.threads, "seconds",
                                    json_from_number(round(1000 * seconds) / 1000)),
                          stdout, failure);
    printf("%zu run%s at %zu point%s, in %.1f s", plan->runs, plan->runs > 1 ? "s" : "", plan->points,
           plan->points > 1 ? "s" : "", seconds);
    if (sweep->counts.found > 0) printf("; %zu had been flown before", sweep->counts.found);
    printf(".\nThe tables runs.csv and summary.csv%s are in ", plan->axis_count ? ", and the plots," : "");
    print_sanitized(sweep->options->output, stdout);
    putchar('\n');
    return true;
}

int command_sweep(const Options *options) {
    Sweep sweep = {.options = options};
    Failure failure;
    double began = monotonic_seconds();
    bool ok = comm_all_ok(open_scene(&sweep, &failure) && make_plan(&sweep, &failure) &&
                              simulation_open_device(options->device, &sweep.device, &failure) &&
                              dry_run_all(&sweep, &failure) && plan_check(&sweep.plan, &failure),
                          &failure) &&
              run_sweep(&sweep, &failure);
    if (ok && comm_is_root())
        ok = write_tables(&sweep.plan, sweep.folder, &failure) &&
             write_plots(&sweep.plan, sweep.folder, &failure) &&
             report(&sweep, monotonic_seconds() - began, &failure);
    folder_close(sweep.folder);
    volery_device_close(sweep.device);
    plan_free(&sweep.plan);
    json_decref(sweep.points);
    start_file_free(&sweep.start);
    scene_source_close(&sweep.source);
    return exit_status(ok, &failure);
}
