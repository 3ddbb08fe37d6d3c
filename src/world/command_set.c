/* Sets a live parameter atomically. The new value is stored in the scene and validated there. Every operation
 * that can fail comes before any that changes an agent. */
#include "base/error.h"
#include "world/command.h"
#include "world/precision.h"

void vl_update_counts(volery_world *world) {
    world->scene->top[KEY_COUNT] = number_cell((double)vl_flock_count(world));
    world->scene->top[KEY_PREDATORS_COUNT] = number_cell((double)world->predators.count);
    vl_invalidate(world);
}

volery_status vl_check_boid_exists(const volery_world *world, Address address, volery_error *error) {
    const double id = vl_value(world->scene, address);
    if (isnan(id) || vl_lookup_boid(world, (uint32_t)id).found) return VOLERY_OK;
    return REFUSE(error, "%s: there is no boid with the id %s", vl_address_text(address).text,
                  vl_number_text(id).text);
}

static volery_status check_strides(const volery_world *world, const Settings *settings, volery_error *error) {
    return vl_is_easing_through_rest(world) ? VOLERY_OK
                                            : vl_check_strides(world->scene, settings, false, error);
}

volery_status vl_apply_record(volery_world *world, Address record, volery_error *error) {
    TRY(vl_check_record(world->scene, record, error));
    if (has_flag(record.key, SETS_STRIDE)) TRY(check_strides(world, &world->settings, error));
    if (record.list == KEY_INFLUENCES) TRY(vl_reserve_influences(world, error));
    if (record.list == KEY_OBSTACLES) {
        TRY(vl_update_obstacle(&world->obstacles, world->scene, &world->settings, world->origin, record.index,
                               error));
        world->overlapped = true;
    }
    if (has_flag(record.key, SETS_POINTS)) world->direction.fresh = false;
    if (record.key == KEY_LEADER_PATH) world->path_cursors[record.index] = (PathCursor){0};
    if (record.key == KEY_LEADER_BOID) {
        TRY(vl_check_boid_exists(world, record, error));
        vl_sync_boid_leaders(world);
    }
    world->influences_gathered = false;
    return VOLERY_OK;
}

/* Removes all but the `kept` lowest ids, which are found by bisection. */
static void keep_oldest(const Comm *comm, Agents *agents, size_t kept) {
    uint32_t cut = 0;
    for (uint32_t bit = 0x80000000U; bit > 0; bit >>= 1) {
        size_t below = 0;
        for (size_t row = 0; row < agents->count; row++) below += agents->id[row] < (cut | bit);
        if (vl_comm_sum(comm, below) <= kept) cut |= bit;
    }
    for (size_t row = 0; row < agents->count; row++)
        if (agents->id[row] >= cut) agents->id[row] = NO_ID;
    vl_remove_dead(agents);
}

static size_t shortfall(size_t present, size_t wanted) { return wanted > present ? wanted - present : 0; }

static void bring_counts_to(volery_world *world, size_t present, size_t boids, size_t predators) {
    if (boids == present && predators == world->predators.count) return;
    if (boids != present) vl_edit_boids(world);
    if (boids < present) keep_oldest(comm_of(world), &world->boids, boids);
    if (predators < world->predators.count)
        keep_oldest(&vl_single_process.comm, &world->predators, predators);
    vl_spawn_boids(world, shortfall(present, boids));
    while (world->predators.count < predators) vl_spawn_predator(world, NULL);
    vl_resolve_overlaps(world);
}

static volery_status apply_scene_change(volery_world *world, ParameterKey key, volery_error *error) {
    const volery_scene *scene = world->scene;
    const size_t boids = (size_t)scene_value(scene, KEY_COUNT),
                 predators = (size_t)scene_value(scene, KEY_PREDATORS_COUNT);
    Settings settings;
    TRY(vl_compile_scene(scene, &settings, error));
    if (has_flag(key, SETS_STRIDE) || predators > world->predators.count)
        TRY(check_strides(world, &settings, error));
    const size_t present = vl_flock_count(world), added = shortfall(present, boids);
    TRY(vl_check_ids_left(world, added + shortfall(world->predators.count, predators), error));
    if (has_flag(key, MOVES_OBSTACLES)) {
        static const double zero_origin[3];
        TRY(vl_check_list(scene, KEY_OBSTACLES, error));
        TRY(vl_build_obstacles(&world->obstacles, scene, &settings,
                               settings.box.edges == EDGES_OPEN ? world->origin : zero_origin, error));
    }
    if (settings.perch.wanted && !world->settings.perch.wanted)
        TRY(vl_check_perches(&(Perches){scene, vl_obstacles(world), &settings.perch}, error));
    if (key == KEY_INFLUENCES) world->direction.fresh = false;
    TRY(vl_reserve_influences(world, error));
    TRY(vl_reserve_predators(world, predators, error));
    TRY(vl_reserve_boids(world, &settings, world->boids.count + vl_capacity_after_spawn(world, added),
                         error));

    world->settings = settings;
    if (key == KEY_WORLD_EDGES) vl_confine(world);
    if (has_flag(key, MOVES_OBSTACLES)) vl_resolve_overlaps(world);
    bring_counts_to(world, present, boids, predators);
    vl_update_counts(world);
    return VOLERY_OK;
}

static volery_status apply_change(volery_world *world, Address address, volery_error *error) {
    const bool record_only =
        address.list == KEY_OBSTACLES || address.list == KEY_INFLUENCES || address.list == KEY_LEADERS;
    const volery_status status =
        record_only ? vl_apply_record(world, address, error) : apply_scene_change(world, address.key, error);
    if (status != VOLERY_OK) world->obstacles.stale = true;
    return status;
}

/* A shortened list keeps its records until the change has succeeded. */
static volery_status change_length(volery_world *world, ParameterKey list, size_t length,
                                   volery_error *error) {
    volery_scene *scene = world->scene;
    const size_t before = list_length(scene, list);
    if (length > before) TRY(vl_resize_list(scene, list, length, error));
    scene->top[list].number = (double)length;
    const volery_status status = apply_change(world, top_address(list), error);
    scene->top[list].number = (double)(length > before ? length : before);
    (void)vl_resize_list(scene, list, status == VOLERY_OK ? length : before, NULL);
    return status;
}

/* An index just past the end of a live list adds a record. */
static volery_status ensure_record(volery_world *world, Address address, volery_error *error) {
    if (address.list == KEY_END || address.index < list_length(world->scene, address.list)) return VOLERY_OK;
    const size_t length = list_length(world->scene, address.list);
    if (address.index == length && vl_row(address.list)->shown.flags & VOLERY_FLAG_LIVE)
        return vl_resize_list(world->scene, address.list, length + 1, error);
    return REFUSE(error, "%s: there is no such record; %s has %lu, counted from 0",
                  vl_address_text(address).text, vl_row(address.list)->shown.key, (unsigned long)length);
}

/* Swaps the cell in. Afterwards `cell` holds the value to free: the old one, or on failure the new one. */
static volery_status try_cell(volery_world *world, Address address, Cell *cell, volery_error *error) {
    Obstacle old_pose;
    const bool sweeps = vl_may_sweep_agents(world, address, &old_pose);
    TRY(ensure_record(world, address, error));
    Cell *place = vl_cell(world->scene, address);
    const Cell before = *place;
    *place = *cell;
    if (address.list != KEY_END)
        vl_stamp_records(world->scene, address.list, address.index, address.index + 1);
    const volery_status status = apply_change(world, address, error);
    if (status == VOLERY_OK && sweeps) vl_sweep_with_obstacle(world, address.index, &old_pose);
    if (status == VOLERY_OK)
        *cell = before;
    else
        *place = before;
    return status;
}

volery_status vl_set_live_value(volery_world *world, Address address, const char *text, const double *number,
                                volery_error *error) {
    volery_scene *scene = world->scene;
    Cell cell;
    TRY(vl_make_cell(scene, address, text, number, &cell, error));
    if (scene->fields[address.key] > 0) return change_length(world, address.key, (size_t)cell.number, error);
    const size_t length = address.list == KEY_END ? 0 : list_length(scene, address.list);
    const bool new_segment = address.key == KEY_DT || address.key == KEY_REFERENCE_DT;
    const uint64_t step = world->clock.step;
    const Clock clock =
        new_segment ? (Clock){step, step, volery_time(world), phase_at(world, step)} : world->clock;
    const volery_status status = try_cell(world, address, &cell, error);
    vl_drop_cell(scene, address.key, &cell);
    if (status != VOLERY_OK && address.list != KEY_END)
        (void)vl_resize_list(scene, address.list, length, NULL);
    if (status == VOLERY_OK) world->clock = clock;
    return status;
}
