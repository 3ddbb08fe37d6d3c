/* Each thread takes the next unit when it is free. A thread with no unit left is added to a running world. */
#include "lib/sweep/scheduler.h"

#include "lib/os/task.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct SchedulerState {
    const Scheduler *scheduler;
    const SweepPlan *plan;
    const SweepFolder *folder;
    WorkQueue queue;
    size_t found;
    double work; /* in boid-steps */
    atomic_size_t next_unit, flown;
    _Atomic uint64_t work_done;
    atomic_int spare_threads;
    atomic_bool stopping;
    atomic_flag reporting;
} SchedulerState;

typedef struct Worker {
    SchedulerState *state;
    Task *task;
    int threads;
    size_t unit, stage;
    bool stopped, failed;
    Failure failure;
} Worker;

/* An estimate of a step's cost, for the progress report. */
static uint64_t step_cost(const SweepPlan *plan, size_t point) {
    return (uint64_t)plan_boids(plan, point) + STEP_OVERHEAD;
}

static void report_progress(SchedulerState *state) {
    if (!state->scheduler->watch || atomic_flag_test_and_set(&state->reporting)) return;
    double share = (double)state->work_done / state->work;
    if (!state->scheduler->watch(state->scheduler->user, state->found + state->flown, share))
        state->stopping = true;
    atomic_flag_clear(&state->reporting);
}

static bool poll(void *user, volery_world *world, uint64_t steps, Failure *failure) {
    Worker *worker = user;
    SchedulerState *state = worker->state;
    state->work_done += steps * step_cost(state->plan, plan_point(state->plan, worker->unit, worker->stage));
    report_progress(state);
    worker->stopped = state->stopping;
    if (worker->stopped) return FAIL(failure, "stopped");
    int extra_threads = atomic_exchange(&state->spare_threads, 0);
    worker->threads += extra_threads;
    volery_error error;
    const char *simd = state->scheduler->simd;
    if (steps == 0 && simd && !succeeded(volery_use_simd(world, simd, &error), &error, failure)) return false;
    volery_device *device = state->scheduler->device;
    if (steps == 0 && device && !succeeded(volery_use_device(world, device, &error), &error, failure))
        return false;
    return (steps > 0 && extra_threads == 0) ||
           succeeded(volery_use_threads(world, worker->threads, &error), &error, failure);
}

static bool next_unit(void *user, size_t *unit) {
    SchedulerState *state = user;
    while (!state->stopping && (*unit = state->next_unit++) < state->plan->units)
        if (!journal_has_unit(state->folder, *unit)) return true;
    return false;
}

static bool record_run(void *user, size_t run, const RunResult *outcome, Failure *failure) {
    SchedulerState *state = user;
    if (!journal_put(state->folder, run, outcome, failure)) return false;
    state->flown++;
    return true;
}

static uint64_t steps_per_run(const SweepPlan *plan) {
    return plan->spec.warmup + plan->spec.steps + 1; /* the one is for setting up */
}

/* Another process does not report its steps, so its whole run is counted at once. */
static bool record_remote_run(void *user, size_t run, const RunResult *outcome, Failure *failure) {
    SchedulerState *state = user;
    state->work_done += steps_per_run(state->plan) * step_cost(state->plan, run / state->plan->spec.repeats);
    report_progress(state);
    return record_run(user, run, outcome, failure);
}

static void close_queue(void *state) { ((SchedulerState *)state)->stopping = true; }

static bool take(void *user, size_t run, const RunResult *outcome, Failure *failure) {
    Worker *worker = user;
    SchedulerState *state = worker->state;
    state->work_done += step_cost(state->plan, plan_point(state->plan, worker->unit, worker->stage++));
    return state->queue.take(state->queue.user, run, outcome, failure);
}

static void work(void *context) {
    Worker *worker = context;
    SchedulerState *state = worker->state;
    const RunCallbacks callbacks = {poll, take, worker};
    while (!state->stopping && state->queue.next(state->queue.user, &worker->unit)) {
        worker->stage = 0;
        if (job_run(state->plan, worker->unit, &callbacks, &worker->failure)) continue;
        worker->failed = !worker->stopped;
        state->stopping = true;
    }
    state->spare_threads += worker->threads;
}

static void serve(void *context) {
    Worker *server = context;
    server->failed = !server->state->scheduler->serve(
        &(WorkQueue){next_unit, record_remote_run, close_queue, server->state}, &server->failure);
}

static void count_remaining_work(SchedulerState *state) {
    const SweepPlan *plan = state->plan;
    double steps = (double)steps_per_run(plan);
    for (size_t unit = 0; unit < plan->units; unit++) {
        bool done = state->folder && journal_has_unit(state->folder, unit);
        if (done) state->found += plan->stages;
        for (size_t stage = 0; !done && stage < plan->stages; stage++)
            state->work += steps * (double)step_cost(plan, plan_point(plan, unit, stage));
    }
}

bool scheduler_run(const Scheduler *scheduler, const SweepPlan *plan, const SweepFolder *folder,
                   RunCounts *counts, Failure *failure) {
    SchedulerState state = {
        .scheduler = scheduler, .plan = plan, .folder = folder, .reporting = ATOMIC_FLAG_INIT};
    state.queue =
        scheduler->queue ? *scheduler->queue : (WorkQueue){next_unit, record_run, close_queue, &state};
    count_remaining_work(&state);
    *counts = (RunCounts){.found = state.found};
    size_t units_left = (plan->runs - state.found) / plan->stages;
    int count = (int)fmax(
        fmin((double)units_left, fmin(scheduler->threads, scheduler->device ? 1 : scheduler->max_worlds)), 1);
    Worker *workers = calloc((size_t)count + 1, sizeof *workers);
    if (!workers) return OUT_OF_MEMORY(failure);
    Worker *server = &workers[count];
    server->state = &state;
    if (scheduler->serve) server->task = task_start(serve, server);
    for (int i = count; i-- > 0;) {
        workers[i].state = &state;
        workers[i].threads = (scheduler->threads + i) / count;
        if (i > 0) workers[i].task = task_start(work, &workers[i]);
    }
    work(&workers[0]);
    const Worker *failed = NULL;
    for (const Worker *worker = workers; worker <= server; worker++) {
        task_wait(worker->task);
        if (worker->failed && (!failed || worker->unit < failed->unit)) failed = worker;
    }
    if (failed) *failure = failed->failure;
    bool ok = !failed;
    free(workers);
    counts->flown = state.flown;
    return ok;
}
