/* Distributes a plan's units among this process's threads, and writes their runs to the journal. */
#ifndef VOLERY_SWEEP_SCHEDULER_H
#define VOLERY_SWEEP_SCHEDULER_H

#include "lib/sweep/folder.h"
#include "volery/devices.h"

/* Receives the number of finished runs, and the fraction done of the work that was left at the start. It is
 * called often, from any thread but never concurrently. Returning false stops the sweep. */
typedef bool ProgressCallback(void *user, size_t runs_done, double share);

/* The source of units and the sink of results. It is thread-safe. */
typedef struct WorkQueue {
    bool (*next)(void *user, size_t *unit); /* false when none is left */
    bool (*take)(void *user, size_t run, const RunResult *outcome, Failure *failure);
    void (*close)(void *user); /* stops the sweep */
    void *user;
} WorkQueue;

typedef struct Scheduler {
    int threads;             /* 1 or more. The scene's allocator is called from all of them. */
    int max_worlds;          /* how many fit in memory at once; 1 or more */
    const char *simd;        /* or NULL */
    volery_device *device;   /* or NULL. It flies one world at a time. */
    ProgressCallback *watch; /* or NULL */
    void *user;

    /* For a sweep across several processes; otherwise NULL. The process with the folder passes its queue to
     * `serve`, on a separate thread. The others get a `queue` that forwards to it, and no folder. */
    bool (*serve)(const WorkQueue *queue, Failure *failure);
    const WorkQueue *queue;
} Scheduler;

typedef struct RunCounts {
    size_t found, flown; /* runs */
} RunCounts;

/* Runs the units that the journal lacks. Being stopped is not a failure: the counts then fall short of the
 * plan. */
bool scheduler_run(const Scheduler *scheduler, const SweepPlan *plan, const SweepFolder *folder,
                   RunCounts *counts, Failure *failure);

#endif
