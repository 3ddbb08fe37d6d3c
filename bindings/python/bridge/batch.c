/* Steps and measures many worlds in one call, a world to a thread. */
#include "bindings/python/bridge/bridge.h"

#include "lib/os/clock.h"

typedef struct BatchTask {
    const bridge_batch *batch;
    int64_t steps;
    const char *key;
    double *values;
} BatchTask;

/* The first world's failure is reported, whichever thread came first. */
static volery_status for_each_world(bridge_batch *batch, volery_task *task, BatchTask *context) {
    volery_parallel_for(batch->pool, task, context, batch->count);
    for (batch->culprit = 0; batch->culprit < batch->count; batch->culprit++)
        if (batch->statuses[batch->culprit] != VOLERY_OK) return batch->statuses[batch->culprit];
    return VOLERY_OK;
}

static void step_world(void *user, size_t index, int worker) {
    const BatchTask *task = user;
    const bridge_batch *batch = task->batch;
    volery_status status = VOLERY_OK;
    for (int64_t step = 0; step < task->steps && status == VOLERY_OK; step++)
        status = volery_step(batch->worlds[index], &batch->errors[index]);
    batch->statuses[index] = status;
    (void)worker;
}

/* The rounds grow, so that a world stays in the cache for many steps, and all end at the same step. */
int64_t bridge_step_batch(bridge_batch *batch, int64_t steps) {
    const double until = monotonic_seconds() + BRIDGE_RETURN_MILLISECONDS / 1e3;
    BatchTask task = {.batch = batch, .steps = 1};
    do {
        if (task.steps > steps) task.steps = steps;
        const volery_status status = for_each_world(batch, step_world, &task);
        if (status != VOLERY_OK) return -(int64_t)status;
        steps -= task.steps;
        task.steps *= 2;
    } while (steps > 0 && monotonic_seconds() < until);
    return steps;
}

static void measure_world(void *user, size_t index, int worker) {
    const BatchTask *task = user;
    const bridge_batch *batch = task->batch;
    batch->statuses[index] =
        volery_measure(batch->worlds[index], task->key, &task->values[index], &batch->errors[index]);
    (void)worker;
}

volery_status bridge_measure_batch(bridge_batch *batch, const char *key, double *values) {
    BatchTask task = {.batch = batch, .key = key};
    task.values = values;
    return for_each_world(batch, measure_world, &task);
}
