/* Copies a world's state to a snapshot and back. Rows keep their order, so nothing is sorted or validated. */
#include "base/error.h"
#include "scene/asset_store.h"
#include "scene/mirror.h"
#include "world/command.h"

enum { AGENT_KINDS = 3 };

/* Some agents' columns, end to end. */
typedef struct SavedAgents {
    size_t count;
    uint64_t columns;
    Buffer cells;
} SavedAgents;

struct volery_snapshot {
    volery_allocator allocator;
    volery_world *world;           /* NULL once that is destroyed */
    volery_snapshot *next, **link; /* in the world's list */

    volery_scene *scene;
    Settings settings;
    SavedAgents agents[AGENT_KINDS];
    double origin[3];
    uint32_t next_id;
    Clock clock;
    Timeline timeline; /* of its buffers, only the eases are the snapshot's own */
    size_t script_length;
    bool overlapped;
    uint32_t free_point;
    uint64_t direction_columns;
};

static Agents *agents_of_kind(volery_world *world, int kind) {
    return kind == 0 ? &world->boids : kind == 1 ? &world->predators : &world->leaders;
}

static void save_agents(SavedAgents *saved, const Agents *agents) {
    const size_t size = agents->count * CELL_SIZE;
    saved->count = agents->count;
    saved->columns = agents->columns;
    char *cells = saved->cells.data;
    for (int c = 0; size > 0 && c < end_of_columns(agents); c++)
        if (agents->column[c]) cells = (char *)memcpy(cells, agents->column[c], size) + size;
}

/* The agents may have more columns, which are cleared. */
static void restore_agents(Agents *agents, const SavedAgents *saved) {
    const size_t size = saved->count * CELL_SIZE;
    const char *cells = saved->cells.data;
    agents->count = saved->count;
    for (int c = 0; size > 0 && c < end_of_columns(agents); c++) {
        if (c >= COLUMN_STATE || saved->columns >> c & 1) {
            memcpy(agents->column[c], cells, size);
            cells += size;
        } else if (agents->column[c]) {
            memset(agents->column[c], 0, size);
        }
    }
}

static void copy_progress(Timeline *to, const Timeline *from) {
    if (from->ease_count > 0) memcpy(to->eases.data, from->eases.data, from->ease_count * sizeof(Ease));
    to->ease_count = from->ease_count;
    to->done = from->done;
    to->behind = from->behind;
    to->cleared = from->cleared;
    to->replayable = from->replayable;
}

/* As much as the world has, so that this is needed again only when the world allocates too. */
static bool reserve_snapshot(volery_snapshot *snapshot, volery_world *world) {
    const volery_allocator *allocator = &snapshot->allocator;
    for (int kind = 0; kind < AGENT_KINDS; kind++)
        if (!vl_buffer_reserve(allocator, &snapshot->agents[kind].cells,
                               agents_of_kind(world, kind)->storage.size, 1))
            return false;
    return vl_buffer_reserve(allocator, &snapshot->timeline.eases, world->timeline.eases.size, 1) &&
           vl_reserve_mirror(snapshot->scene, world->scene);
}

static volery_status check_world_exists(const volery_snapshot *snapshot, volery_error *error) {
    return snapshot->world ? VOLERY_OK : REFUSE(error, "the snapshot's world has been destroyed");
}

volery_status volery_snapshot_take(volery_snapshot *snapshot, volery_error *error) {
    TRY(check_world_exists(snapshot, error));
    volery_world *world = snapshot->world;
    TRY(vl_bring_boids_back(world, error));
    if (!reserve_snapshot(snapshot, world)) return OUT_OF_MEMORY(error, "a snapshot");
    (void)vl_mirror_scene(snapshot->scene, world->scene);
    snapshot->settings = world->settings;
    for (int kind = 0; kind < AGENT_KINDS; kind++)
        save_agents(&snapshot->agents[kind], agents_of_kind(world, kind));
    memcpy(snapshot->origin, world->origin, sizeof world->origin);
    snapshot->next_id = world->next_id;
    snapshot->clock = world->clock;
    copy_progress(&snapshot->timeline, &world->timeline);
    snapshot->script_length = list_length(world->timeline.script, KEY_TIMELINE);
    snapshot->overlapped = world->overlapped;
    snapshot->free_point = world->obstacles.free_point;
    snapshot->direction_columns = world->direction.columns;
    return VOLERY_OK;
}

/* A later snapshot that counted on the dropped commands can still be restored, but not replayed. */
static void drop_recorded_commands(volery_world *world, size_t length) {
    if (length >= list_length(world->timeline.script, KEY_TIMELINE)) return;
    (void)vl_resize_list(world->timeline.script, KEY_TIMELINE, length, NULL);
    for (volery_snapshot *other = world->snapshots; other; other = other->next) {
        if (other->script_length <= length) continue;
        other->script_length = length;
        other->timeline.replayable = false;
    }
}

volery_status volery_snapshot_restore(const volery_snapshot *snapshot, volery_error *error) {
    TRY(check_world_exists(snapshot, error));
    volery_world *world = snapshot->world;
    /* A world keeps these once it has them. Where they are all zero they count as absent. */
    const uint64_t kept = world->boids.columns & column_bits(COLUMN_FORCE, 3);
    if (!vl_agents_lay_out(&world->allocator, &world->boids, snapshot->agents[0].count,
                           snapshot->agents[0].columns | kept))
        return OUT_OF_MEMORY(error, "the boids");
    world->device.residence = BOIDS_ON_HOST;
    world->device.must_roll_back = false;
    for (int kind = 0; kind < AGENT_KINDS; kind++)
        restore_agents(agents_of_kind(world, kind), &snapshot->agents[kind]);
    world->obstacles.stale |= vl_mirror_scene(world->scene, snapshot->scene);
    world->settings = snapshot->settings;
    for (int axis = 0; axis < 3; axis++) {
        world->obstacles.stale |= world->origin[axis] != snapshot->origin[axis];
        world->origin[axis] = snapshot->origin[axis];
    }
    world->next_id = snapshot->next_id;
    world->clock = snapshot->clock;
    const bool had_eases = world->timeline.ease_count > 0;
    copy_progress(&world->timeline, &snapshot->timeline);
    if (had_eases || world->timeline.ease_count > 0) vl_compact_eases(&world->timeline);
    drop_recorded_commands(world, snapshot->script_length);
    world->timeline.replayable &= !world->rule.call;
    world->overlapped = snapshot->overlapped;
    world->obstacles.free_point = snapshot->free_point;
    memset(world->path_cursors, 0, world->leaders.count * sizeof *world->path_cursors);
    world->direction.columns = snapshot->direction_columns;
    world->direction.fresh = false;
    vl_invalidate(world);
    return VOLERY_OK;
}

volery_status volery_snapshot_create(volery_world *world, volery_snapshot **created, volery_error *error) {
    volery_snapshot *snapshot = vl_allocate(&world->allocator, sizeof *snapshot);
    *created = NULL;
    if (!snapshot) return OUT_OF_MEMORY(error, "a snapshot");
    snapshot->allocator = world->allocator;
    snapshot->world = world;
    snapshot->next = world->snapshots;
    snapshot->link = &world->snapshots;
    if (snapshot->next) snapshot->next->link = &snapshot->next;
    world->snapshots = snapshot;
    snapshot->scene = volery_scene_create(&world->allocator);
    const volery_status status =
        snapshot->scene ? volery_snapshot_take(snapshot, error) : OUT_OF_MEMORY(error, "a snapshot");
    if (status == VOLERY_OK)
        *created = snapshot;
    else
        volery_snapshot_destroy(snapshot);
    return status;
}

/* A snapshot holds no assets itself: its world keeps those that it names. */
void vl_mark_assets_of_snapshots(volery_world *world) {
    for (const volery_snapshot *snapshot = world->snapshots; snapshot; snapshot = snapshot->next) {
        vl_mark_used_assets(world->scene, snapshot->scene);
        vl_mark_used_assets(world->timeline.script, snapshot->scene);
    }
}

/* Frees all but the handle, which stays the host's to destroy. */
static void detach(volery_snapshot *snapshot) {
    *snapshot->link = snapshot->next;
    if (snapshot->next) snapshot->next->link = snapshot->link;
    snapshot->world = NULL;
    volery_scene_destroy(snapshot->scene);
    for (int kind = 0; kind < AGENT_KINDS; kind++)
        vl_buffer_free(&snapshot->allocator, &snapshot->agents[kind].cells);
    vl_buffer_free(&snapshot->allocator, &snapshot->timeline.eases);
}

void vl_detach_snapshots(volery_world *world) {
    while (world->snapshots) detach(world->snapshots);
}

void volery_snapshot_destroy(volery_snapshot *snapshot) {
    if (!snapshot) return;
    const volery_allocator allocator = snapshot->allocator;
    if (snapshot->world) detach(snapshot);
    vl_release(&allocator, snapshot, sizeof *snapshot);
}
