/* volery bench: times the chosen cases, and reports a row for each trial. */
#include "apps/cli/bench/bench.h"

#include "apps/cli/bench/baseline.h"
#include "apps/cli/commands.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "apps/cli/settings.h"
#include "lib/text/spelling_hint.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_COUNT = 100000, DEFAULT_STEPS = 200, DEFAULT_REPEATS = 3, NAME_CAPACITY = 256 };

static int compare_numbers(const void *first, const void *second) {
    double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
}

double trial_nanoseconds(const Trial *trial) {
    Trial sorted = *trial;
    int count = trial->repeats_done;
    qsort(sorted.seconds, (size_t)count, sizeof(double), compare_numbers);
    double median = (sorted.seconds[(count - 1) / 2] + sorted.seconds[count / 2]) / 2;
    return 1e9 * median / ((double)trial->count * (double)trial->steps);
}

bool put_figure(json_t *row, const char *key, double figure) {
    char text[DECIMAL_CAPACITY];
    snprintf(text, sizeof text, "%.4g", figure);
    return json_put(row, key, json_from_number(strtod(text, NULL)));
}

/* The repeats are interleaved, so that a slow period of the machine affects all trials equally. */
static bool time_trials(const Bench *bench, Trials *trials, Failure *failure) {
    int total = bench->repeats * trials->count;
    Progress progress = progress_begin("runs", (uint64_t)total);
    bool ok = true;
    for (int run = 0; ok && run < total; run++) {
        Trial *trial = &trials->list[run % trials->count];
        if (trial->repeats_done < bench->repeats) {
            ok = trial->run(bench, trial, &trial->seconds[trial->repeats_done], failure) &&
                 (!interrupted() || FAIL(failure, "interrupted"));
            trial->repeats_done++;
        }
        progress_update(&progress, (uint64_t)run + 1);
    }
    progress_end(&progress);
    return ok;
}

/* Plain C is slow, so it is timed once, and later cases reuse the result. */
static void share_plain_c(Trials *cached, Trials *trials) {
    for (Trial *trial = trials->list; trial < trials->list + trials->count; trial++) {
        if (trial->run != time_baseline && trial->run != time_yardstick) continue;
        Trial *kept = &cached->list[trial->run == time_yardstick];
        if (kept->repeats_done > 0)
            *trial = *kept;
        else
            *kept = *trial;
    }
}

static json_t *rows_of(const BenchCase *bench_case, const Trials *trials) {
    json_t *rows = json_array();
    for (const Trial *trial = trials->list; trial < trials->list + trials->count; trial++) {
        json_t *row = json_pack("{ss ss? si sI sI}", "name", trial->name, "simd",
                                trial->device ? "opencl" : trial->simd, "threads", trial->threads, "count",
                                (json_int_t)trial->count, "steps", (json_int_t)trial->steps);
        if (json_array_append_new(rows, row) != 0 ||
            !put_figure(row, "boid_steps_per_second", 1e9 / trial_nanoseconds(trial)) ||
            !put_figure(row, "mean_neighbors", trial->mean_neighbors) ||
            !bench_case->compare(trials, trial, row)) {
            json_decref(rows);
            return NULL;
        }
    }
    return rows;
}

static bool run_case(const Bench *bench, const BenchCase *bench_case, Trials *cached, json_t *results,
                     Failure *failure) {
    Trials trials = {.count = 0};
    bench_case->setup(bench, &trials);
    share_plain_c(cached, &trials);
    if (!time_trials(bench, &trials, failure)) return false;
    share_plain_c(cached, &trials);
    json_t *rows = rows_of(bench_case, &trials);
    if (!json_put(results, bench_case->name, rows)) return OUT_OF_MEMORY(failure);
    if (bench->options->json) return true;
    printf("%s%s: %s; median of %d\n\n", json_object_size(results) > 1 ? "\n" : "", bench_case->name,
           bench_case->summary, bench->repeats);
    print_bench_table(rows);
    fflush(stdout);
    return true;
}

/* Whether the first name of a list with commas is `name`. */
static bool begins_with(const char *list, const char *name) {
    return strcspn(list, ",") == strlen(name) && strncmp(list, name, strlen(name)) == 0;
}

static const char *rest_of(const char *list) {
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static bool is_chosen(const BenchCase *bench_case, const Options *options) {
    for (const char *list = options->bench_case ? options->bench_case : "standard"; list;
         list = rest_of(list))
        if (begins_with(list, "all") || begins_with(list, bench_case->name)) return true;
    return false;
}

static bool check_first_case(const char *list, Failure *failure) {
    char typed[NAME_CAPACITY];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(list, ","), list);
    SpellingHint spelling = {.typed = typed};
    for (const BenchCase *bench_case = bench_cases; bench_case->name; bench_case++) {
        if (begins_with(list, "all") || begins_with(list, bench_case->name)) return true;
        spelling_hint_add(&spelling, bench_case->name);
    }
    spelling_hint_add(&spelling, "all");
    return REFUSE(failure, "--case: unknown case \"%s\" (%s)", typed, spelling_hint_text(&spelling));
}

static bool check_cases(const Options *options, Failure *failure) {
    for (const char *list = options->bench_case; list; list = rest_of(list))
        if (!check_first_case(list, failure)) return false;
    return true;
}

static bool read_count(Bench *bench, Failure *failure) {
    bench->count = DEFAULT_COUNT;
    if (!options_setting(bench->options, "count")) return true;
    volery_scene *scene = scene_new(failure);
    bool ok = scene && scene_apply_settings(scene, bench->options, failure);
    if (ok) bench->count = (size_t)volery_scene_number(scene, "count");
    volery_scene_destroy(scene);
    return ok && (bench->count >= STANDARD_MIN_COUNT ||
                  REFUSE(failure, "the standard workload needs a count of %d or more", STANDARD_MIN_COUNT));
}

/* Creating one world finds bad input before anything is timed, and gives the default threads and SIMD. */
static bool check_workload(Bench *bench, Failure *failure) {
    const Options *options = bench->options;
    Simulation simulation = {0};
    volery_scene *scene = trial_scene(bench, &(Trial){.count = bench->count}, failure);
    bool ok = scene && simulation_create(&simulation, scene, (int)given_or(options->threads, 0),
                                         options->simd, failure);
    if (ok) bench->threads = volery_threads(simulation.world);
    for (size_t i = 0; ok && volery_simd_at(i); i++)
        if (strcmp(volery_simd_at(i), volery_simd(simulation.world)) == 0) bench->simd = volery_simd_at(i);
    simulation_close(&simulation);
    volery_scene_destroy(scene);
    return ok;
}

static bool changes_workload(const Options *options) {
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].key, "count") != 0 && strcmp(options->settings[i].key, "seed") != 0)
            return true;
    return false;
}

static bool run_cases(const Bench *bench, Failure *failure) {
    bool changed = changes_workload(bench->options);
    if (changed) notice("--set changes the engine's workload; plain C still flies the standard one");
    json_t *report = json_pack("{ss ss si sb s{}}", "version", volery_version(), "device",
                               volery_device_name(bench->device), "repeats", bench->repeats,
                               "standard_workload", !changed, "cases");
    Trials cached = {.count = 0};
    bool ok = true;
    for (const BenchCase *bench_case = bench_cases; ok && bench_case->name; bench_case++)
        if (is_chosen(bench_case, bench->options))
            ok = run_case(bench, bench_case, &cached, json_object_get(report, "cases"), failure);
    if (ok && bench->options->json) return json_print(report, stdout, failure);
    json_decref(report);
    return ok;
}

int command_bench(const Options *options) {
    Bench bench = {.options = options,
                   .steps = given_or(options->steps, DEFAULT_STEPS),
                   .repeats = (int)given_or(options->repeats, DEFAULT_REPEATS)};
    Failure failure;
    bool ok = check_cases(options, &failure) && read_count(&bench, &failure) &&
              check_workload(&bench, &failure) &&
              simulation_open_device(options->device, &bench.device, &failure) &&
              (!options->yardstick || yardstick_open(&bench.yardstick, options->yardstick, &failure)) &&
              run_cases(&bench, &failure);
    yardstick_close(&bench.yardstick);
    volery_device_close(bench.device);
    return exit_status(ok, &failure);
}
