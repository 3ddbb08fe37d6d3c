/* Runs one unit of a plan. It uses no files or other units, so any thread or rank can run it. */
#ifndef VOLERY_SWEEP_JOB_H
#define VOLERY_SWEEP_JOB_H

#include "lib/export/sampler.h"
#include "lib/sweep/plan.h"

/* A step costs about as much as this many more boids would. */
enum { STEP_OVERHEAD = 50 };

/* Of the polarization. A point's susceptibility and Binder cumulant are pooled from these. */
enum { MOMENT_BOIDS, MOMENT_MEAN, MOMENT_VARIANCE, MOMENT_FOURTH, MOMENT_COUNT };

typedef struct RunResult {
    uint64_t hash;                     /* after the run's last step */
    double results[SWEEP_MAX_RESULTS]; /* as the plan names them */
    double drifts[SWEEP_MAX_RESULTS];  /* of each of those, for is_drift */
    double moments[MOMENT_COUNT];
} RunResult;

/* Callbacks of job_run. Either one aborts the unit by setting the failure and returning false. */
typedef struct RunCallbacks {
    /* Is called before the first step and then every millisecond or so, with the steps since the last call.
     * It may choose the world's threads and instruction set. */
    bool (*poll)(void *user, volery_world *world, uint64_t steps, Failure *failure);
    bool (*take)(void *user, size_t run, const RunResult *outcome, Failure *failure);
    void *user;
} RunCallbacks;

/* Steps a world. The sampler and the callbacks may be NULL. */
bool job_advance(volery_world *world, uint64_t steps, Sampler *sampler, const RunCallbacks *callbacks,
                 Failure *failure);

bool job_run(const SweepPlan *plan, size_t unit, const RunCallbacks *callbacks, Failure *failure);

/* Validates a unit: creates its world and applies its ramp's values without stepping. Destroy `*world`
 * afterwards, even on failure. `culprit` is as for volery_place. */
bool job_dry_run(const SweepPlan *plan, size_t unit, volery_world **world, size_t *culprit, Failure *failure);

#endif
