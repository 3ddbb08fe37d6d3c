/* The runs of a sweep. A plan is read-only, so threads may share it.
 *
 * A point is a value for each varied key, with a direction on a ramp. A run is a point and a repeat, and
 * gives a row. A unit is the work of one world: one run, or a whole ramp. All are numbered from 0 in the
 * order of the tables, in which the last key changes fastest. */
#ifndef VOLERY_SWEEP_PLAN_H
#define VOLERY_SWEEP_PLAN_H

#include "lib/export/measures.h"
#include "lib/sweep/axis.h"

enum { SWEEP_MAX_RESULTS = 64, SWEEP_JOURNAL_FORMAT = 2 };

/* Takes a run's statistics of motion in its own way, in place of the warm-up, the steps and their samples.
 * Each run then has a seed of its own. */
struct RunCallbacks;
typedef struct SweepObserver {
    /* Steps the world with job_advance. Any threads may call it at once. */
    bool (*observe)(const void *user, size_t run, volery_world *world, const struct RunCallbacks *callbacks,
                    double *results, Failure *failure);
    const void *user;
    json_t *description; /* of all else that decides its results */
} SweepObserver;

/* All that it points to must outlive the plan. */
typedef struct SweepSpec {
    const volery_scene *scene; /* it need only be valid once the varied keys are set */
    const char *const *vary;
    size_t vary_count;
    json_t *table; /* NULL, or a column for each key, all equally long. The grid is flown at each row. */
    const SweepObserver *observer; /* or NULL */
    uint64_t repeats, warmup, steps;
    uint64_t every; /* 0 chooses it from `steps` */
    bool ramp;
    OptionalMeasures request;
    const volery_boid *start; /* NULL starts as the scene says */
    size_t start_count;
} SweepSpec;

typedef struct SweepPlan {
    SweepSpec spec;
    SweepAxis *axes;
    size_t axis_count;
    size_t table_axes; /* the first axes are the table's columns, which move together */
    size_t stages;     /* the runs in a unit */
    size_t points, runs, units;
    uint64_t first_seed;
    volery_statistics *results; /* without samples: it names the results of a run */
    size_t result_count;
} SweepPlan;

/* Fails if a corner of the grid is an invalid scene. Call plan_free afterwards, even on failure. */
bool plan_make(SweepPlan *plan, const SweepSpec *spec, Failure *failure);

/* Fails if any point is an invalid scene, or a key has no effect at any point. For a million points it takes
 * seconds. */
bool plan_check(const SweepPlan *plan, Failure *failure);
void plan_free(SweepPlan *plan);

static inline size_t plan_point(const SweepPlan *plan, size_t unit, size_t stage) {
    return unit / plan->spec.repeats * plan->stages + stage;
}

static inline size_t plan_run(const SweepPlan *plan, size_t unit, size_t stage) {
    return plan_point(plan, unit, stage) * plan->spec.repeats + unit % plan->spec.repeats;
}

/* Of a run, or of a unit. */
static inline uint64_t plan_seed(const SweepPlan *plan, size_t number) {
    return plan->first_seed + (plan->spec.observer ? number : number % plan->spec.repeats);
}

/* Which of an axis's values a point has. */
size_t plan_value_index(const SweepPlan *plan, size_t point, size_t axis);

/* 0, or 1 on a ramp's way back; and that as "up" or "down". */
size_t plan_leg(const SweepPlan *plan, size_t point);
const char *plan_direction(const SweepPlan *plan, size_t leg);

/* The option that gave an axis. */
const char *plan_option(const SweepPlan *plan, const SweepAxis *axis);

/* The axis of a key, or NULL. */
const SweepAxis *plan_axis(const SweepPlan *plan, const char *key);

/* A point's scene, with the first seed. NULL on failure. */
volery_scene *plan_scene(const SweepPlan *plan, size_t point, Failure *failure);

/* The boids that a point starts with; 0 where a varied model's default decides. */
double plan_boids(const SweepPlan *plan, size_t point);

/* Puts the point before a failure's message, as in "at count=40, noise.amount=2". */
void plan_prefix_failure(const SweepPlan *plan, size_t point, Failure *failure);

const char *plan_result_name(const SweepPlan *plan, size_t result);

/* The index of the result named `head` followed by `tail`; result_count if there is none. */
size_t plan_result(const SweepPlan *plan, const char *head, const char *tail);

/* Everything that determines the results, with the version and the whole scene. NULL when out of memory. */
json_t *plan_describe(const SweepPlan *plan);

#endif
