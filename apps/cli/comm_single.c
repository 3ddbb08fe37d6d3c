/* comm.h for plain `volery`, which is a single process. */
#include "apps/cli/comm.h"
#include "apps/cli/progress.h"
#include "lib/scene/checkpoint.h"

void comm_init(void) {}
void comm_finalize(void) {}
size_t comm_rank(void) { return 0; }
size_t comm_size(void) { return 1; }
size_t comm_local_size(void) { return 1; }
bool comm_any(bool flag) { return flag; }
void comm_broadcast(void *bytes, size_t size) { (void)bytes, (void)size; }

bool comm_all_equal(uint32_t checksum) {
    (void)checksum;
    return true;
}

bool comm_any_interrupted(void) { return interrupted(); }
const RecordingFormat *const *comm_tracks_formats(void) { return tracks_formats; }

bool comm_all_ok(bool ok, Failure *failure) {
    (void)failure;
    return ok;
}

bool comm_check_options(const Options *options, Failure *failure) {
    (void)options, (void)failure;
    return true;
}

volery_status comm_create_world(const volery_scene *scene, const volery_boid *boids, size_t count,
                                size_t *culprit, volery_world **world, volery_error *error) {
    return boids ? volery_create_with(scene, boids, count, culprit, world, error)
                 : volery_create(scene, world, error);
}

bool comm_load_checkpoint(TextFile *file, size_t max_bytes, const volery_allocator *allocator,
                          volery_world **world, Failure *failure) {
    return checkpoint_read(file, max_bytes, allocator, world, failure);
}

bool comm_save_checkpoint(Output *output, volery_world *world, Failure *failure) {
    return checkpoint_write(output, world, failure);
}

bool comm_run_sweep(const Scheduler *scheduler, const SweepPlan *plan, const SweepFolder *folder,
                    RunCounts *counts, Failure *failure) {
    return scheduler_run(scheduler, plan, folder, counts, failure);
}

bool comm_describe(json_t *report) {
    (void)report;
    return true;
}
