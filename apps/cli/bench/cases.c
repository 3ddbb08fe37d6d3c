/* The cases of `volery bench`: which trials each sets up, and how it compares them. */
#include "apps/cli/bench/baseline.h"
#include "apps/cli/bench/bench.h"

#include <math.h>

/* When nearly every boid sees every other, a tenth of the boids and ten steps make enough pairs. */
enum { CROWD_SHARE = 10, CROWD_STEPS = 10, SCALING_FACTOR = 10, SPARSE_FACTOR = 30 };

Trial *add_trial(const Bench *bench, Trials *trials, const char *name, TrialFunction *run) {
    Trial *trial = &trials->list[trials->count++];
    *trial = (Trial){.name = name,
                     .run = run,
                     .count = bench->count,
                     .steps = bench->steps,
                     .threads = 1,
                     .mean_neighbors = NAN,
                     .pairs_per_boid = NAN,
                     .allocated_bytes = NAN,
                     .resident_bytes = NAN};
    return trial;
}

Trial *add_engine(const Bench *bench, Trials *trials, const char *name) {
    Trial *trial = add_trial(bench, trials, name, time_engine);
    trial->simd = bench->simd;
    trial->threads = bench->threads;
    trial->device = bench->device;
    return trial;
}

static void add_thread_counts(const Bench *bench, Trials *trials, const char *simd) {
    if (bench->options->threads == NOT_GIVEN && bench->threads > 1) {
        Trial *single = add_engine(bench, trials, "volery");
        single->simd = simd;
        single->threads = 1;
    }
    add_engine(bench, trials, "volery")->simd = simd;
}

static void setup_standard(const Bench *bench, Trials *trials) {
    if (bench->yardstick.program[0]) add_trial(bench, trials, "yardstick", time_yardstick);
    add_trial(bench, trials, "baseline", time_baseline);
    if (bench->device)
        add_engine(bench, trials, "volery");
    else if (bench->options->simd)
        add_thread_counts(bench, trials, bench->simd);
    else
        for (size_t i = 0; volery_simd_at(i); i++) add_thread_counts(bench, trials, volery_simd_at(i));
}

static bool put_bytes(const Trial *trial, json_t *row) {
    return put_figure(row, "bytes_per_boid", trial->allocated_bytes / (double)trial->count);
}

bool compare_with_plain_c(const Trials *trials, const Trial *trial, json_t *row) {
    for (const Trial *plain = trials->list; plain->run != time_engine; plain++)
        if (!put_figure(row, plain->run == time_baseline ? "times_baseline" : "times_yardstick",
                        trial_nanoseconds(plain) / trial_nanoseconds(trial)))
            return false;
    return put_bytes(trial, row);
}

static void setup_scaling(const Bench *bench, Trials *trials) {
    add_engine(bench, trials, "standard");
    add_engine(bench, trials, "large")->count *= SCALING_FACTOR;
}

static bool compare_per_boid(const Trials *trials, const Trial *trial, json_t *row) {
    return put_figure(row, "ns_per_boid", trial_nanoseconds(trial)) &&
           put_figure(row, "per_boid_ratio", trial_nanoseconds(trial) / trial_nanoseconds(trials->list)) &&
           put_bytes(trial, row);
}

/* The system reports only the whole process's peak, which is meaningful only for the largest trial. */
static bool compare_scaling(const Trials *trials, const Trial *trial, json_t *row) {
    double resident = trial == trials->list ? NAN : trial->resident_bytes;
    return put_figure(row, "steps_per_second", 1e9 / trial_nanoseconds(trial) / (double)trial->count) &&
           compare_per_boid(trials, trial, row) &&
           put_figure(row, "resident_per_boid", resident / (double)trial->count);
}

static Trial *add_beside_standard(const Bench *bench, Trials *trials, const char *name) {
    add_engine(bench, trials, "standard")->counts_pairs = true;
    Trial *trial = add_engine(bench, trials, name);
    trial->counts_pairs = true;
    trial->width = standard_width(bench->count);
    return trial;
}

static Trial *add_crowd(const Bench *bench, Trials *trials, const char *name) {
    Trial *trial = add_beside_standard(bench, trials, name);
    trial->count /= CROWD_SHARE;
    if (trial->steps > CROWD_STEPS) trial->steps = CROWD_STEPS;
    return trial;
}

static void setup_clump(const Bench *bench, Trials *trials) {
    add_crowd(bench, trials, "clump")->start_width = STANDARD_VISION_RADIUS;
}

static void setup_sparse(const Bench *bench, Trials *trials) {
    add_beside_standard(bench, trials, "sparse")->width *= SPARSE_FACTOR;
}

static void setup_wide(const Bench *bench, Trials *trials) {
    Trial *trial = add_crowd(bench, trials, "wide");
    trial->width = trial->vision_radius = standard_width(trial->count);
}

static double nanoseconds_per_pair(const Trial *trial) {
    return trial_nanoseconds(trial) / trial->pairs_per_boid;
}

static bool compare_per_pair(const Trials *trials, const Trial *trial, json_t *row) {
    return compare_per_boid(trials, trial, row) && put_figure(row, "pairs_per_boid", trial->pairs_per_boid) &&
           put_figure(row, "ns_per_pair", nanoseconds_per_pair(trial)) &&
           put_figure(row, "per_pair_ratio",
                      nanoseconds_per_pair(trial) / nanoseconds_per_pair(trials->list));
}

enum { BOIDS_PER_PREDATOR = 1000, BOIDS_PER_ROCK = 100, NEAREST = 7 };

/* Found by experiment: over 200 steps, a boid in 3D then sees about as many as in the standard workload. */
#define VOLUME_PER_BOID 4600.0

Trial *add_single_thread(const Bench *bench, Trials *trials, const char *name) {
    Trial *trial = add_engine(bench, trials, name);
    trial->counts_pairs = true;
    if (bench->options->threads == NOT_GIVEN) trial->threads = 1;
    return trial;
}

static void setup_world(const Bench *bench, Trials *trials) {
    size_t rocks = bench->count / BOIDS_PER_ROCK;
    add_single_thread(bench, trials, "standard");
    Trial *dangers = add_single_thread(bench, trials, "dangers");
    dangers->predators = (bench->count + BOIDS_PER_PREDATOR - 1) / BOIDS_PER_PREDATOR;
    dangers->rocks = rocks;
    add_single_thread(bench, trials, "nearest")->nearest = NEAREST;
    Trial *space = add_single_thread(bench, trials, "3d");
    space->is_3d = true;
    space->width = cbrt((double)bench->count * VOLUME_PER_BOID / (0.75 * 0.75));
    add_single_thread(bench, trials, "rocks")->rocks = rocks;
    add_single_thread(bench, trials, "more_rocks")->rocks =
        (size_t)fmin((double)(SCALING_FACTOR * rocks), volery_parameter_find("obstacles.count")->maximum);
}

static bool compare_world(const Trials *trials, const Trial *trial, json_t *row) {
    bool more_rocks = trial == &trials->list[trials->count - 1];
    double growth = more_rocks ? trial_nanoseconds(trial) / trial_nanoseconds(trial - 1) : NAN;
    return json_put(row, "predators", json_integer((json_int_t)trial->predators)) &&
           json_put(row, "obstacles", json_integer((json_int_t)trial->rocks)) &&
           put_figure(row, "pairs_per_boid", trial->pairs_per_boid) && compare_per_boid(trials, trial, row) &&
           put_figure(row, "rocks_ratio", growth);
}

/* By default, five times as many birds as that scene has, in the same volume. */
enum { MURMURATION_SHARE = 5 };

static void setup_models(const Bench *bench, Trials *trials) {
    add_single_thread(bench, trials, "standard");
    add_single_thread(bench, trials, "reynolds")->model = "reynolds";
    Trial *dense = add_single_thread(bench, trials, "murmuration");
    dense->scene = "murmuration";
    dense->count /= MURMURATION_SHARE;
    add_single_thread(bench, trials, "own_rule")->has_rule = true;
}

static void add_drawing(const Bench *bench, Trials *trials, bool without_trails, int threads) {
    Trial *trial = add_engine(bench, trials, without_trails ? "no_trails" : "trails");
    trial->run = time_drawing;
    trial->without_trails = without_trails;
    trial->threads = threads;
}

static void add_plain_c(const Bench *bench, Trials *trials) {
    bool outside = bench->yardstick.program[0];
    add_trial(bench, trials, outside ? "yardstick" : "baseline", outside ? time_yardstick : time_baseline);
}

static void setup_draw(const Bench *bench, Trials *trials) {
    add_plain_c(bench, trials);
    for (int without_trails = 0; without_trails < 2; without_trails++) {
        if (bench->options->threads == NOT_GIVEN && bench->threads > 1)
            add_drawing(bench, trials, without_trails, 1);
        add_drawing(bench, trials, without_trails, bench->threads);
    }
}

static bool compare_with_a_step(const Trials *trials, const Trial *trial, json_t *row) {
    return put_figure(row, "milliseconds", trial_nanoseconds(trial) * (double)trial->count / 1e6) &&
           put_figure(row, "share_of_step", trial_nanoseconds(trial) / trial_nanoseconds(trials->list));
}

static void setup_measures(const Bench *bench, Trials *trials) {
    add_plain_c(bench, trials);
    add_single_thread(bench, trials, "measures")->run = time_measures;
}

/* Text is ten times as large, so fewer frames of it are written. */
enum { TEXT_SHARE = 40 };

static void setup_export(const Bench *bench, Trials *trials) {
    static const char *const formats[] = {"npy", "csv", "xyz", "usda"};
    add_plain_c(bench, trials);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        Trial *trial = add_engine(bench, trials, formats[i]);
        trial->run = time_export;
        if (i > 0) trial->steps = (trial->steps + TEXT_SHARE - 1) / TEXT_SHARE;
    }
}

static void setup_correlation(const Bench *bench, Trials *trials) {
    for (int measured = 0; measured < 2; measured++) {
        Trial *trial = add_engine(bench, trials, measured ? "correlation" : "spin");
        trial->run = measured ? time_correlation : time_spin;
        trial->count = (bench->count + CROWD_SHARE - 1) / CROWD_SHARE;
    }
}

static void setup_vicsek(const Bench *bench, Trials *trials) {
    add_plain_c(bench, trials);
    Trial *trial = add_engine(bench, trials, "vicsek");
    trial->run = time_vicsek;
    if (bench->options->threads == NOT_GIVEN) trial->threads = 1;
}

static bool compare_rates(const Trials *trials, const Trial *trial, json_t *row) {
    return put_figure(row, trials->list->run == time_baseline ? "times_baseline" : "times_yardstick",
                      trial_nanoseconds(trials->list) / trial_nanoseconds(trial));
}

enum { MORE_RUNS = 100 };

static void setup_sweep(const Bench *bench, Trials *trials) {
    static const char *const names[] = {"one_thread", "two_threads", "more_runs"};
    size_t runs = 10 * (size_t)fmin(ceil((double)bench->count / 2000), 1000);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Trial *trial = add_engine(bench, trials, names[i]);
        trial->run = time_sweep;
        trial->threads = i == 0 ? 1 : 2;
        trial->count = BOIDS_PER_SWEEP_RUN * runs * (i == 2 ? MORE_RUNS : 1);
        if (i == 2) trial->steps = 1;
    }
}

static bool compare_sweeps(const Trials *trials, const Trial *trial, json_t *row) {
    const Trial *two = &trials->list[1];
    return json_put(row, "runs", json_integer((json_int_t)(trial->count / BOIDS_PER_SWEEP_RUN))) &&
           put_figure(row, "gain",
                      trial == two ? trial_nanoseconds(trials->list) / trial_nanoseconds(two) : NAN) &&
           put_figure(row, "resident_mb", trial->resident_bytes / 1e6) &&
           put_figure(row, "memory_ratio", trial > two ? trial->resident_bytes / two->resident_bytes : NAN);
}

const BenchCase bench_cases[] = {
    {"standard", "the standard workload beside plain C", setup_standard, compare_with_plain_c},
    {"scaling", "ten times the boids, at the same density", setup_scaling, compare_scaling},
    {"clump", "a flock that starts within one vision radius", setup_clump, compare_per_pair},
    {"sparse", "a world with 900 times the area", setup_sparse, compare_per_pair},
    {"wide", "a vision radius as large as the world", setup_wide, compare_per_pair},
    {"world", "predators, obstacles, the nearest seven, and 3D", setup_world, compare_world},
    {"models", "Reynolds's rules, a dense murmuration, and a host's rule", setup_models, compare_per_pair},
    {"density", "from a sixteenth of the density to sixteen times", setup_density, compare_density},
    {"threads", "a small flock with and without threads, and four threads", setup_threads, compare_threads},
    {"measures", "the basic measures, beside a step of plain C", setup_measures, compare_with_a_step},
    {"draw", "a frame of 1920 x 1080 beside a step of plain C", setup_draw, compare_with_a_step},
    {"export", "writing a frame of tracks, beside a step of plain C", setup_export, compare_with_a_step},
    {"correlation", "the velocity correlation of a flock, beside its step", setup_correlation,
     compare_with_a_step},
    {"vicsek", "Vicsek's model at density 3 and noise 2, beside plain C", setup_vicsek, compare_rates},
    {"sweep", "a sweep of small runs, and one of a hundred times as many", setup_sweep, compare_sweeps},
    {"counts", "from a thousandth of the boids to a hundred times", setup_counts, compare_counts},
    {"device", "--device beside the CPU, with up to forty times the boids", setup_device, compare_device},
    {0},
};
