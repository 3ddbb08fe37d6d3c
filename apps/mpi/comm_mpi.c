/* Implements apps/cli/comm.h on MPI, where the ranks divide one flock among them. */
#include "apps/cli/comm.h"

#include "apps/cli/commands.h"
#include "apps/cli/progress.h"
#include "apps/cli/scene.h"
#include "apps/cli/usage.h"
#include "apps/mpi/checkpoint.h"
#include "apps/mpi/chunks.h"
#include "apps/mpi/halo.h"
#include "apps/mpi/slabs.h"
#include "apps/mpi/sweep.h"
#include "apps/mpi/tracks.h"
#include "lib/os/files.h"
#include "lib/scene/scene_json.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

static void merge(const Comm *comm, void *items, size_t count, size_t item_size, Merge *merging) {
    job_reduce(items, count, item_size, merging);
    (void)comm;
}

static volery_status agree(volery_world *world, volery_status status) {
    (void)world;
    if (!job_any(status != VOLERY_OK) || status != VOLERY_OK) return status;
    job_mark_secondary_failure();
    return VOLERY_STOPPED;
}

static Partition partition = {{0, 1, merge}, halo_exchange, groups_join, agree};

void comm_init(void) {
    job_begin();
    partition.comm.rank = comm_rank();
    partition.comm.rank_count = comm_size();
}

void comm_finalize(void) {
    halo_free();
    slabs_free();
    job_end();
}

size_t comm_rank(void) { return (size_t)job.rank; }
size_t comm_size(void) { return (size_t)job.ranks; }
size_t comm_local_size(void) { return (size_t)job.local_ranks; }
bool comm_all_ok(bool ok, Failure *failure) { return job_all_ok(ok, failure); }
bool comm_any(bool flag) { return job_any(flag); }
void comm_broadcast(void *bytes, size_t size) { job_broadcast(bytes, size); }
bool comm_any_interrupted(void) { return job_any(interrupted()); }
const RecordingFormat *const *comm_tracks_formats(void) { return distributed_tracks_formats(); }

static bool refuse_undistributed(const char *what, Failure *failure) {
    return REFUSE(
        failure, "%s needs the whole flock in one process; --save a checkpoint, and use plain volery on that",
        what);
}

static bool check_distributed_run(const Options *options, Failure *failure) {
    if (options->correlation) return refuse_undistributed("--correlation", failure);
    if (options->anisotropy) return refuse_undistributed("--anisotropy", failure);
    if (options->turn_delay) return refuse_undistributed("--turn-delay", failure);
    for (const char *const *key = options->request.keys; *key; key++)
        if (strcmp(*key, "collisions") != 0) return refuse_undistributed(*key, failure);
    if (options->request.motion) return refuse_undistributed("--measure motion", failure);
    if (options->tracks &&
        (path_has_ending(options->tracks, ".glb") || path_has_ending(options->tracks, ".usda")))
        return refuse_undistributed("an animation in --tracks", failure);
    return !options->save || path_kind(options->save) != PATH_STREAM ||
           REFUSE(failure, "--save %s: every rank writes its part of a checkpoint, so it must be a file",
                  options->save);
}

/* Each rank would read only part of a pipe, and only rank 0 gets standard input. */
static bool all_can_read(const char *path, Failure *failure) {
    return !path || path_kind(path) != PATH_STREAM ||
           REFUSE(failure, "%s: every rank reads it, so it must be a file", path);
}

bool comm_check_options(const Options *options, Failure *failure) {
    if (!all_can_read(scene_file(options), failure) || !all_can_read(options->start, failure)) return false;
    for (size_t i = 0; i < options->files.count; i++)
        if (!all_can_read(options->files.texts[i], failure)) return false;
    for (size_t i = 0; i < options->scenes.count; i++)
        if (!all_can_read(options->scenes.texts[i], failure)) return false;
    if (options->command->execute == command_run) return check_distributed_run(options, failure);
    return options->command->execute == command_sweep || options->command->execute == command_fit ||
           REFUSE(failure, "volery-mpi has only run, sweep and fit; use plain volery for %s",
                  options->command->name);
}

bool comm_all_equal(uint32_t checksum) {
    uint32_t root_checksum = checksum;
    job_broadcast(&root_checksum, sizeof root_checksum);
    return !job_any(checksum != root_checksum);
}

static int add_to_sum(const char *text, size_t size, void *sum) {
    *(uLong *)sum = crc32_z(*(uLong *)sum, (const Bytef *)text, size);
    return 0;
}

/* Machines can have different files under one name. Frees `described`. */
static bool same_on_all_ranks(json_t *described) {
    uLong own = 0;
    job_require_memory(described && json_dump_callback(described, add_to_sum, &own, JSON_COMPACT) == 0);
    json_decref(described);
    return comm_all_equal((uint32_t)own);
}

#define SCENES_DIFFER "the ranks have read different scenes; all must see the same files"

/* Each rank has checked only its own. */
static volery_status check_ids(volery_world **world, volery_error *error) {
    size_t repeated = 0;
    ChunkIterator *chunks = chunks_begin(*world, false);
    for (const FlockChunk *chunk = NULL; (chunk = chunks_next(chunks));)
        for (size_t i = 1; i < chunk->flock.count; i++)
            if (chunk->flock.id[chunk->rows[i]] == chunk->flock.id[chunk->rows[i - 1]])
                repeated = (size_t)chunk->flock.id[chunk->rows[i]] + 1;
    chunks_end(chunks);
    repeated = vl_comm_max(&partition.comm, repeated);
    if (repeated == 0) return VOLERY_OK;
    snprintf(error->message, sizeof error->message, "id %zu is taken; give each boid its own", repeated - 1);
    volery_destroy(*world);
    *world = NULL;
    return VOLERY_BAD_INPUT;
}

volery_status comm_create_world(const volery_scene *scene, const volery_boid *boids, size_t count,
                                size_t *culprit, volery_world **world, volery_error *error) {
    if (!same_on_all_ranks(scene_to_texts(scene))) {
        snprintf(error->message, sizeof error->message, SCENES_DIFFER);
        return VOLERY_BAD_INPUT;
    }
    error->message[0] = '\0';
    const volery_status status = vl_create_share(&partition, scene, boids, count, culprit, world, error);
    return status == VOLERY_OK && boids ? check_ids(world, error) : status;
}

bool comm_load_checkpoint(TextFile *file, size_t most, const volery_allocator *allocator,
                          volery_world **world, Failure *failure) {
    (void)most;
    volery_error error;
    const bool loaded = distributed_load(&partition, file->stream, allocator, world, failure);
    if (!loaded) failure_locate(failure, "%s", file->path);
    if (!job_all_ok(loaded, failure)) return false;
    return check_ids(world, &error) == VOLERY_OK ||
           REFUSE(failure, "%s: the checkpoint is damaged: an id occurs twice", file->path);
}

bool comm_save_checkpoint(Output *output, volery_world *world, Failure *failure) {
    return distributed_save(output, world, failure);
}

bool comm_run_sweep(const Scheduler *scheduler, const SweepPlan *plan, const SweepFolder *folder,
                    RunCounts *tally, Failure *failure) {
    if (!same_on_all_ranks(plan_describe(plan))) return REFUSE(failure, SCENES_DIFFER);
    return distributed_sweep(scheduler, plan, folder, tally, failure);
}

static void keep_larger(void *number, const void *other) {
    *(double *)number = fmax(*(double *)number, *(const double *)other);
}

bool comm_describe(json_t *report) {
    double bytes = round(halo_bytes_per_step());
    job_reduce(&bytes, 1, sizeof bytes, keep_larger);
    return json_put(report, "ranks", json_integer(job.ranks)) &&
           json_put(report, "imbalance", json_from_number(round(1000 * slabs_imbalance()) / 1000)) &&
           json_put(report, "halo_bytes", json_from_number(bytes));
}
