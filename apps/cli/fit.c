/* volery fit: opens the recording and the scenes, flies each fit's rounds as sweeps, and writes the result.
 */
#include "apps/cli/comm.h"
#include "apps/cli/commands.h"
#include "apps/cli/fit_output.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "apps/cli/simulation.h"
#include "apps/cli/tracks.h"
#include "lib/analysis/walls_choice.h"
#include "lib/import/track_loader.h"
#include "lib/os/files.h"
#include "lib/os/memory_budget.h"
#include "lib/text/string_util.h"

#include <math.h>
#include <zlib.h>

#define DEFAULT_MODELS "burst_coast,couzin,proportional"

typedef struct FitRun {
    const Options *options;
    FitRequest request;
    AnalysisSetting *settings;
    volery_scene *scenes[MAX_CANDIDATES]; /* until their fits take them */
    Fit fits[MAX_CANDIDATES];
    size_t count;
    FitRecording recording;
    Scheduler scheduler;
    Progress progress;
    size_t done, found, round_size; /* flights of earlier rounds; of those, the ones that a journal had */
} FitRun;

static bool add_scene(FitRun *run, volery_scene *scene, Failure *failure) {
    if (scene && run->count < MAX_CANDIDATES) return (run->scenes[run->count++] = scene) != NULL;
    volery_scene_destroy(scene);
    return scene && REFUSE(failure, "a fit ranks at most %d models and scenes", MAX_CANDIDATES);
}

static bool add_given_scene(FitRun *run, const char *text, Failure *failure) {
    Options alone = {.scene = text, .link = {.step = LINK_HAS_NO_STEP}};
    SceneSource source = {0};
    bool ok = scene_parse_link(&alone, failure) && source_read(&source, &alone, failure);
    if (ok) {
        volery_scene *scene =
            volery_scene_copy(source.world ? volery_world_scene(source.world) : source.scene);
        ok = scene ? add_scene(run, scene, failure) : OUT_OF_MEMORY(failure);
    }
    scene_source_close(&source);
    link_free(&alone.link);
    return ok;
}

static bool add_model(FitRun *run, const char *name, Failure *failure) {
    if (!add_scene(run, scene_new(failure), failure)) return false;
    if (scene_assign(run->scenes[run->count - 1], "model", name, failure)) return true;
    failure_locate(failure, "--model");
    return false;
}

static bool add_models(FitRun *run, const char *list, Failure *failure) {
    char *copy = string_copy(list);
    bool ok = copy || OUT_OF_MEMORY(failure);
    for (char *rest = copy; ok && rest;) {
        const char *name = string_next_item(&rest);
        if (strcmp(name, "all") != 0) ok = add_model(run, name, failure);
        for (size_t i = 0; ok && strcmp(name, "all") == 0 && volery_model_at(i); i++)
            ok = add_model(run, volery_model_at(i)->name, failure);
    }
    free(copy);
    return ok;
}

static bool open_scenes(FitRun *run, Failure *failure) {
    const Options *options = run->options;
    const char *set_model = options_setting(options, "model"), *models = options->models;
    if (set_model && (models || options->scenes.count > 1))
        return REFUSE(failure,
                      "--set model would make all the fits alike; name the models with --model alone");
    for (size_t i = 0; i < options->scenes.count; i++)
        if (!add_given_scene(run, options->scenes.texts[i], failure)) return false;
    if (!models && run->count == 0) models = set_model ? set_model : DEFAULT_MODELS;
    return !models || add_models(run, models, failure);
}

static bool read_request(FitRun *run, Failure *failure) {
    const Options *options = run->options;
    if (options->files.count == 0)
        return REFUSE(failure, "fit needs a file of tracks, as in `volery fit fish.csv -o fit`");
    if (!options->output) return REFUSE(failure, "`volery fit` needs a folder to write in, as in -o fit");
    run->settings = calloc(options->setting_count + 1, sizeof *run->settings);
    if (!run->settings) return OUT_OF_MEMORY(failure);
    for (size_t i = 0; i < options->setting_count; i++)
        run->settings[i] = (AnalysisSetting){options->settings[i].key, options->settings[i].value};
    run->request = (FitRequest){.settings = run->settings,
                                .setting_count = options->setting_count,
                                .free = options->free.texts,
                                .free_count = options->free.count,
                                .walls = options->walls,
                                .noise = options->noise,
                                .flights = (size_t)options->flights};
    for (size_t i = 0; i < options->free.count; i++)
        if (!free_parameter_read(&(FreeParameter){0}, options->free.texts[i], failure)) return false;
    return true;
}

/* --set may give the first scene its torus. A wrong setting is reported when it is staged. */
static bool open_recording(FitRun *run, Failure *failure) {
    const Options *options = run->options;
    MotionOptions motion;
    TrackTable table;
    if (!tracks_motion_options(&motion, options, failure)) return false;
    tracks_warn_skipped(options->files.texts[0]);
    if (!track_table_read(&table, options->files.texts, options->files.count, &options->reading, failure))
        return false;
    volery_scene *scene = volery_scene_copy(run->scenes[0]);
    for (size_t i = 0; scene && i < options->setting_count; i++)
        (void)scene_assign(scene, run->settings[i].key, run->settings[i].value, failure);
    const bool ok =
        fit_recording_open(&run->recording, options->files.texts[0], &table, &motion, scene, failure);
    volery_scene_destroy(scene);
    return ok;
}

static void name_apart(FitRun *run, size_t index) {
    Candidate *candidate = &run->fits[index].candidate;
    const char *model = volery_scene_text(candidate->scene, "model");
    int alike = 0;
    for (size_t i = 0; i < index; i++)
        alike += strcmp(volery_scene_text(run->fits[i].candidate.scene, "model"), model) == 0;
    if (alike) snprintf(candidate->name, sizeof candidate->name, "%s-%d", model, alike + 1);
}

static bool prepare_fits(FitRun *run, Failure *failure) {
    const FitRequest *request = &run->request;
    bool *used = calloc(request->free_count + 1, sizeof *used), ok = used || OUT_OF_MEMORY(failure);
    for (size_t i = 0; ok && i < run->count; i++) {
        Candidate *candidate = &run->fits[i].candidate;
        volery_scene *scene = run->scenes[i];
        run->scenes[i] = NULL;
        ok = candidate_stage(candidate, scene, &run->recording, i == 0, request, failure) &&
             candidate_choose_free(candidate, &run->recording, request, used, failure) &&
             fit_prepare(&run->fits[i], &run->recording, request->flights, failure);
        if (ok) name_apart(run, i);
        if (!ok && run->count > 1 && *candidate->name) failure_locate(failure, "%s", candidate->name);
    }
    for (size_t i = 0; ok && i < request->free_count; i++)
        ok = used[i] ||
             REFUSE(failure, "--free %.200s has no effect: %s has no such key; `volery params` lists them",
                    request->free[i], run->count > 1 ? "each model" : run->fits->candidate.name);
    free(used);
    return ok;
}

/* Each flight at work holds a world, and two copies of the tracks. */
static bool prepare_scheduler(FitRun *run, Failure *failure) {
    const TrackTable *table = &run->recording.raw.table;
    const double bytes = (double)table->row_count * (double)track_row_bytes(table->dimensions, false) +
                         1e3 * (double)run->recording.count;
    volery_scene *scene = scene_new(failure);
    volery_world *world = NULL;
    volery_error error;
    const bool ok = scene && succeeded(volery_create(scene, &world, &error), &error, failure) &&
                    simulation_configure(world, run->options, failure);
    if (ok)
        run->scheduler =
            (Scheduler){.threads = volery_threads(world),
                        .max_worlds = (int)fmax(
                            fmin((double)memory_budget()->limit / (2 * bytes), VOLERY_MOST_THREADS), 1),
                        .simd = run->options->simd};
    volery_destroy(world);
    volery_scene_destroy(scene);
    return ok;
}

static void describe_plan(const FitRun *run) {
    const FitRecording *recording = &run->recording;
    notice("%s: %zu animals in %zu frames, read as %s%s; walls: %s (see --walls)", recording->name,
           recording->count, recording->raw.table.frame_count, recording->raw.table.layout,
           recording->raw.timed ? "" : ", with time in frames (see --fps)",
           walls_text(&recording->space).text);
    tracks_report_torus(recording->name, &recording->raw);
    for (const Fit *fit = run->fits; fit < run->fits + run->count; fit++)
        if (fit->candidate.length_factor > 0)
            notice("%s: scaled to the recording's units, with lengths times %.4g and times times %.4g",
                   fit->candidate.name, fit->candidate.length_factor, fit->candidate.time_factor);
}

static bool watch(void *user, size_t runs_done, double share) {
    FitRun *run = user;
    const double flown = (double)(run->done - run->found) + share * (double)run->round_size;
    progress_update_fraction(&run->progress, run->done + runs_done,
                             flown / (double)(run->progress.total - run->found));
    return !interrupted();
}

/* A round's folder is named by all that decides its flights, so any fit that has the round may use it. */
static SweepFolder *open_round(const FitRun *run, const SweepPlan *plan, Failure *failure) {
    json_t *description = plan_describe(plan);
    char *text = description ? json_exact_text(description, JSON_COMPACT) : NULL, name[32] = "";
    if (text) snprintf(name, sizeof name, "flights/%08lx", crc32_z(0, (const Bytef *)text, strlen(text)));
    char *path = text ? path_join(run->options->output, name) : NULL;
    SweepFolder *folder = path ? folder_open(path, plan, failure) : NULL;
    if (!path) failure_set(failure, FAILURE_SYSTEM, "out of memory");
    free(path);
    free(text);
    json_decref(description);
    return folder;
}

static bool read_round(const FitRun *run, const SweepFolder *folder, const RunCounts *counts,
                       double (*results)[STATISTIC_COUNT], Failure *failure) {
    if (counts->found + counts->flown < run->round_size)
        return FAIL(failure, "interrupted after %zu of %zu flights; the same command goes on from there",
                    run->done + counts->found + counts->flown, (size_t)run->progress.total);
    for (size_t i = 0; i < run->round_size; i++) {
        RunResult outcome;
        if (!journal_get(folder, i, &outcome, failure)) return false;
        memcpy(results[i], outcome.results, sizeof *results);
    }
    return true;
}

/* Every rank gets the results, and so works out the same next round. */
static bool fly_round(void *user, const SweepPlan *plan, double (*results)[STATISTIC_COUNT],
                      Failure *failure) {
    FitRun *run = user;
    SweepFolder *folder = comm_is_root() ? open_round(run, plan, failure) : NULL;
    RunCounts counts = {0};
    run->round_size = plan->runs;
    const bool ok = comm_all_ok(folder || !comm_is_root(), failure) &&
                    comm_run_sweep(&run->scheduler, plan, folder, &counts, failure) &&
                    comm_all_ok(!folder || read_round(run, folder, &counts, results, failure), failure);
    folder_close(folder);
    if (ok) comm_broadcast(results, plan->runs * sizeof *results);
    run->done += plan->runs;
    run->found += counts.found;
    return ok;
}

static bool run_fits(FitRun *run, Failure *failure) {
    size_t flights = 0;
    for (size_t i = 0; i < run->count; i++) flights += run->fits[i].flights;
    describe_plan(run);
    (void)interrupted(); /* from now on, an interrupt lets the journal be finished */
    run->progress = progress_begin("flights", flights);
    run->scheduler.watch = watch;
    run->scheduler.user = run;
    bool ok = true;
    for (size_t i = 0; ok && i < run->count; i++)
        ok = fit_run(&run->fits[i], &run->recording, fly_round, run, failure);
    progress_end(&run->progress);
    if (ok && run->found > 0) notice("%zu of %zu flights had been flown before", run->found, flights);
    if (ok) fits_rank(run->fits, run->count);
    return ok;
}

int command_fit(const Options *options) {
    Failure failure;
    FitRun *run = calloc(1, sizeof *run);
    if (!run) return exit_status(OUT_OF_MEMORY(&failure), &failure);
    run->options = options;
    bool ok = comm_all_ok(read_request(run, &failure) && open_scenes(run, &failure) &&
                              open_recording(run, &failure) && prepare_fits(run, &failure) &&
                              prepare_scheduler(run, &failure) &&
                              (!comm_is_root() || fit_output_check(options, run->fits, run->count, &failure)),
                          &failure) &&
              run_fits(run, &failure);
    if (ok && comm_is_root())
        ok = fit_output_write(options, run->fits, run->count, &run->recording, &failure);
    for (size_t i = 0; i < run->count; i++) {
        volery_scene_destroy(run->scenes[i]);
        fit_free(&run->fits[i]);
    }
    fit_recording_free(&run->recording);
    free(run->settings);
    free(run);
    return exit_status(ok, &failure);
}
