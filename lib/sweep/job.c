/* Runs and measures one unit of a sweep. */
#include "lib/sweep/job.h"

#include "volery/commands.h"

#include <inttypes.h>
#include <string.h>

enum { BOID_STEPS_BETWEEN_POLLS = 20000 };

static bool create_world(const SweepPlan *plan, size_t unit, volery_world **world, size_t *culprit,
                         Failure *failure) {
    const SweepSpec *spec = &plan->spec;
    volery_scene *scene = plan_scene(plan, plan_point(plan, unit, 0), failure);
    if (!scene) return false;
    volery_error error;
    volery_status status = volery_scene_set_number(scene, "seed", (double)plan_seed(plan, unit), &error);
    if (status == VOLERY_OK)
        status = spec->start
                     ? volery_create_with(scene, spec->start, spec->start_count, culprit, world, &error)
                     : volery_create(scene, world, &error);
    volery_scene_destroy(scene);
    return succeeded(status, &error, failure);
}

static bool enter_stage(const SweepPlan *plan, size_t point, volery_world *world, Failure *failure) {
    if (point % plan->stages == 0) return true;
    const SweepAxis *axis = &plan->axes[plan->axis_count - 1];
    char buffer[DECIMAL_CAPACITY];
    const size_t index = plan_value_index(plan, point, plan->axis_count - 1);
    const char *value = axis_text(axis, index, buffer);
    const volery_asset *asset = axis_asset(axis, index);
    volery_error error;
    if (asset && !succeeded(volery_add_asset(world, asset, &value, &error), &error, failure)) return false;
    return succeeded(volery_set(world, axis->key, strcmp(value, "null") == 0 ? NULL : value, &error), &error,
                     failure);
}

bool job_advance(volery_world *world, uint64_t steps, Sampler *sampler, const RunCallbacks *callbacks,
                 Failure *failure) {
    while (steps > 0) {
        uint64_t batch = 1 + BOID_STEPS_BETWEEN_POLLS / (volery_boid_count(world) + STEP_OVERHEAD);
        if (batch > steps) batch = steps;
        volery_error error;
        for (uint64_t step = 0; step < batch; step++)
            if (!succeeded(volery_step(world, &error), &error, failure) ||
                (sampler && !sampler_after_step(sampler, world, failure))) {
                failure_locate(failure, "step %" PRIu64, volery_step_count(world));
                return false;
            }
        steps -= batch;
        if (callbacks && !callbacks->poll(callbacks->user, world, batch, failure)) return false;
    }
    return true;
}

static void read_results(const SweepPlan *plan, const Sampler *sampler, RunResult *outcome) {
    static const char *const moments[MOMENT_COUNT] = {"count", "polarization", "polarization_variance",
                                                      "polarization_fourth_moment"};
    for (size_t i = 0; i < plan->result_count; i++)
        outcome->drifts[i] = sampler_drift(sampler, sampler_result_at(sampler, i, &outcome->results[i]));
    for (size_t i = 0; i < MOMENT_COUNT; i++)
        outcome->moments[i] = volery_statistics_number(sampler->statistics, moments[i]);
}

static bool sample_run(const SweepPlan *plan, volery_world *world, const RunCallbacks *callbacks,
                       RunResult *outcome, Failure *failure) {
    const SweepSpec *spec = &plan->spec;
    Sampler sampler;
    bool ok = sampler_open(&sampler, world, spec->warmup, spec->every, &spec->request, failure) &&
              job_advance(world, spec->warmup + spec->steps, &sampler, callbacks, failure) &&
              sampler_finish(&sampler, world, failure);
    if (ok) read_results(plan, &sampler, outcome);
    sampler_close(&sampler);
    return ok;
}

static bool run_and_measure(const SweepPlan *plan, size_t run, volery_world *world,
                            const RunCallbacks *callbacks, Failure *failure) {
    const SweepObserver *observer = plan->spec.observer;
    RunResult outcome = {0};
    const bool ok = observer
                        ? observer->observe(observer->user, run, world, callbacks, outcome.results, failure)
                        : sample_run(plan, world, callbacks, &outcome, failure);
    outcome.hash = volery_hash(world);
    return ok && callbacks->take(callbacks->user, run, &outcome, failure);
}

bool job_run(const SweepPlan *plan, size_t unit, const RunCallbacks *callbacks, Failure *failure) {
    volery_world *world = NULL;
    size_t point = plan_point(plan, unit, 0);
    bool ok = create_world(plan, unit, &world, NULL, failure) &&
              callbacks->poll(callbacks->user, world, 0, failure);
    for (size_t stage = 0; ok && stage < plan->stages; stage++) {
        point = plan_point(plan, unit, stage);
        ok = enter_stage(plan, point, world, failure) &&
             run_and_measure(plan, plan_run(plan, unit, stage), world, callbacks, failure);
    }
    volery_destroy(world);
    if (ok) return true;
    failure_locate(failure, "seed %" PRIu64, plan_seed(plan, unit));
    plan_prefix_failure(plan, point, failure);
    return false;
}

bool job_dry_run(const SweepPlan *plan, size_t unit, volery_world **world, size_t *culprit,
                 Failure *failure) {
    size_t point = plan_point(plan, unit, 0);
    bool ok = create_world(plan, unit, world, culprit, failure);
    for (size_t stage = 1; ok && stage < plan->stages / 2; stage++)
        ok = enter_stage(plan, ++point, *world, failure);
    if (!ok) plan_prefix_failure(plan, point, failure);
    return ok;
}
