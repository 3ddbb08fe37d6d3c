/* Communication between the processes that execute one command line: one in `volery` (comm_single.c), and one
 * per rank in `volery-mpi` (apps/mpi/comm_mpi.c). Every process must make the same calls in the same order.
 */
#ifndef VOLERY_CLI_COMM_H
#define VOLERY_CLI_COMM_H

#include "apps/cli/options.h"
#include "lib/export/recording.h"
#include "lib/sweep/scheduler.h"
#include "lib/text/json.h"
#include "lib/text/text_file.h"
#include "volery/volery.h"

void comm_init(void);
void comm_finalize(void);

/* This process's rank, from 0, and the number of ranks. Only the root prints and owns the files. */
size_t comm_rank(void);
size_t comm_size(void);
static inline bool comm_is_root(void) { return comm_rank() == 0; }

/* How many ranks share this machine's cores and memory. */
size_t comm_local_size(void);

/* Whether `ok` is true on every rank. If not, every rank gets the same failure. */
bool comm_all_ok(bool ok, Failure *failure);

/* Whether `flag` is true on any rank. */
bool comm_any(bool flag);

/* Whether every rank has the same checksum. */
bool comm_all_equal(uint32_t checksum);

/* Gives every rank the root's bytes. */
void comm_broadcast(void *bytes, size_t size);

/* Whether any rank has been asked to stop. */
bool comm_any_interrupted(void);

/* Rejects a command or option that this implementation does not support. */
bool comm_check_options(const Options *options, Failure *failure);

/* As volery_create_with, given this process's boids; as volery_create for NULL. */
volery_status comm_create_world(const volery_scene *scene, const volery_boid *boids, size_t count,
                                size_t *culprit, volery_world **world, volery_error *error);

/* As checkpoint_read and checkpoint_write. Only the root's output is used. */
bool comm_load_checkpoint(TextFile *file, size_t max_bytes, const volery_allocator *allocator,
                          volery_world **world, Failure *failure);
bool comm_save_checkpoint(Output *output, volery_world *world, Failure *failure);

const RecordingFormat *const *comm_tracks_formats(void);

/* As scheduler_run. Only the root has a folder, and gets the counts. */
bool comm_run_sweep(const Scheduler *scheduler, const SweepPlan *plan, const SweepFolder *folder,
                    RunCounts *counts, Failure *failure);

/* Adds to a run's report how the work was divided. False if out of memory. */
bool comm_describe(json_t *report);

#endif
