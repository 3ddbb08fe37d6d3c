/* The parts of `volery bench`. A case sets up trials, which are timed in turn, several times. */
#ifndef VOLERY_CLI_BENCH_BENCH_H
#define VOLERY_CLI_BENCH_BENCH_H

#include "apps/cli/simulation.h"
#include "lib/text/json.h"

enum { MAX_TRIALS = 24, MAX_REPEATS = 99, PATH_CAPACITY = 4096 };

/* The external program of --yardstick. */
typedef struct Yardstick {
    char program[PATH_CAPACITY + 16]; /* "" if there is none */
    char folder[PATH_CAPACITY];       /* where it was compiled, or "" */
} Yardstick;

typedef struct Bench {
    const Options *options;
    size_t count;
    int64_t steps;
    int repeats;
    int threads;           /* as asked for, or the default */
    const char *simd;      /* likewise */
    volery_device *device; /* or NULL */
    Yardstick yardstick;
} Bench;

typedef struct Trial Trial;

/* Runs a trial once, and gives the seconds that its steps took. */
typedef bool TrialFunction(const Bench *bench, Trial *trial, double *seconds, Failure *failure);

struct Trial {
    const char *name;
    TrialFunction *run;
    size_t count;
    int64_t steps;
    int threads;

    /* For the engine. 0 or NULL means the standard workload's value. */
    const char *simd, *model;
    volery_device *device;
    const char *scene; /* a built-in one, in place of the standard workload */
    double width, start_width, vision_radius;
    size_t predators, rocks, nearest;
    bool is_3d;    /* 3D, as deep as it is high */
    bool has_rule; /* a host's rule that does nothing, with the boids' own view */
    bool counts_pairs, without_trails;

    /* Results, or NaN. All but the seconds come from the first repeat. */
    int repeats_done;
    double seconds[MAX_REPEATS];
    double mean_neighbors;                  /* at the end */
    double pairs_per_boid;                  /* in view, over the whole flight */
    double allocated_bytes, resident_bytes; /* the first on the host and the device together */
    double device_bytes;
    uint64_t hash;
};

typedef struct Trials {
    Trial list[MAX_TRIALS];
    int count;
} Trials;

typedef struct BenchCase {
    const char *name; /* NULL ends the table */
    const char *summary;
    void (*setup)(const Bench *bench, Trials *trials);
    /* Adds the case's own figures to the row of one trial. */
    bool (*compare)(const Trials *trials, const Trial *trial, json_t *row);
} BenchCase;

extern const BenchCase bench_cases[];

/* These add a trial of the standard workload, for the caller to change: any function on one thread; the
 * engine with the threads asked for; and the engine on one thread by default, with its pairs counted. */
Trial *add_trial(const Bench *bench, Trials *trials, const char *name, TrialFunction *run);
Trial *add_engine(const Bench *bench, Trials *trials, const char *name);
Trial *add_single_thread(const Bench *bench, Trials *trials, const char *name);

/* The cases that vary one quantity. */
void setup_counts(const Bench *bench, Trials *trials);
void setup_density(const Bench *bench, Trials *trials);
void setup_threads(const Bench *bench, Trials *trials);
bool compare_counts(const Trials *trials, const Trial *trial, json_t *row);
bool compare_density(const Trials *trials, const Trial *trial, json_t *row);
bool compare_threads(const Trials *trials, const Trial *trial, json_t *row);

/* Pairs of trials at three counts: on the CPU, and then on the device, which must end at the same hash. */
void setup_device(const Bench *bench, Trials *trials);
bool compare_device(const Trials *trials, const Trial *trial, json_t *row);

bool compare_with_plain_c(const Trials *trials, const Trial *trial, json_t *row);

/* Makes the world of a trial, with its threads, SIMD and device. */
bool trial_create(Simulation *simulation, const volery_scene *scene, const Trial *trial, Failure *failure);

TrialFunction time_engine, time_export, time_spin, time_vicsek, time_baseline, time_yardstick;

/* Its count is the boids of all its runs together, which come in tens. */
enum { BOIDS_PER_SWEEP_RUN = 100 };
TrialFunction time_sweep;

/* These give the seconds that drawing a frame, or measuring, at every step would take. */
TrialFunction time_drawing, time_measures, time_correlation;

/* The standard workload as `trial` and --set change it. NULL on failure. */
volery_scene *trial_scene(const Bench *bench, const Trial *trial, Failure *failure);

/* Nanoseconds for one step of one boid: the median of the repeats. */
double trial_nanoseconds(const Trial *trial);

/* Sets a figure, rounded to four digits. */
bool put_figure(json_t *row, const char *key, double figure);

/* Compiles a C source, or takes an executable as it is. Call yardstick_close afterwards in any case. */
bool yardstick_open(Yardstick *yardstick, const char *path, Failure *failure);
void yardstick_close(Yardstick *yardstick);

/* Prints the rows of a case as a table. */
void print_bench_table(const json_t *rows);

#endif
