/* Creates and destroys worlds. */
#include "world/world.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "scene/units.h"
#include "scene/upgrade.h"
#include "world/command.h"
#include "world/precision.h"

const char *volery_version(void) { return VOLERY_VERSION; }

size_t vl_resolve_overlaps(volery_world *world) {
    const uint64_t key = random_key(world->settings.seed, world->clock.step, PURPOSE_ESCAPE);
    if (vl_obstacles(world)->count > 0) vl_read_boids(world);
    size_t inside = vl_push_out_of_obstacles(vl_obstacles(world), &world->boids, key);
    if (inside > 0) vl_edit_boids(world);
    inside += vl_push_out_of_obstacles(vl_obstacles(world), &world->predators, key);
    inside += vl_push_out_of_obstacles(vl_obstacles(world), &world->leaders, key);
    vl_sync_boid_leaders(world);
    world->overlapped = false;
    vl_invalidate(world);
    return inside;
}

vec vl_local_point(const volery_world *world, const double point[3]) {
    vec local = vec_zero();
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++)
        local.at[axis] = vl_local_coordinate(&world->settings.box, axis, point[axis] - world->origin[axis]);
    return local;
}

static volery_status init_world(volery_world *world, volery_error *error) {
    const volery_scene *scene = world->scene;
    world->workers.count = vl_default_threads();
    TRY(vl_find_instruction_set("auto", &world->instruction_set, error));
    TRY(vl_upgrade(world->scene, false, error));
    TRY(vl_upgrade(world->timeline.script, false, error));
    TRY(vl_compile_and_validate(scene, &world->settings, error));
    TRY(vl_resize_list(world->scene, KEY_TIMELINE, 0, error));
    vl_buffer_free(&world->allocator, &world->scene->records[KEY_TIMELINE]);
    TRY(vl_reserve_influences(world, error));
    TRY(vl_reserve_predators(world, (size_t)scene_value(scene, KEY_PREDATORS_COUNT), error));
    return vl_reserve_leaders(world, error);
}

volery_status vl_create_empty_world(const Partition *partition, volery_scene *scene, volery_scene *script,
                                    volery_world **world, volery_error *error) {
    *world = scene && script ? vl_allocate(&scene->allocator, sizeof **world) : NULL;
    if (!*world) {
        volery_scene_destroy(scene);
        volery_scene_destroy(script);
        return OUT_OF_MEMORY(error, "a world");
    }
    (*world)->allocator = scene->allocator;
    (*world)->partition = partition;
    (*world)->backend = &vl_cpu_backend;
    (*world)->scene = scene;
    (*world)->timeline.script = script;
    return init_world(*world, error);
}

typedef struct InitialBoids {
    const volery_boid *boids;
    size_t count, culprit;
} InitialBoids;

static volery_status create_world(const Partition *partition, const volery_scene *scene, InitialBoids *given,
                                  volery_world **created, volery_error *error) {
    if (!scene) return OUT_OF_MEMORY(error, "a scene");
    TRY(vl_create_empty_world(partition, volery_scene_copy(scene), volery_scene_copy(scene), created, error));
    volery_world *world = *created;
    scene = world->timeline.script; /* the same, in the present format */
    TRY(vl_check_kinds_given(scene, error));
    if (!given) TRY(vl_check_start_units(scene, error));
    TRY(vl_check_strides(scene, &world->settings, false, error));
    TRY(vl_build_obstacles(&world->obstacles, scene, &world->settings, world->origin, error));
    if (given) {
        TRY(vl_place(world, given->boids, given->count, &given->culprit, error));
    } else {
        const size_t count =
            scene_value(scene, KEY_START_LAYOUT) == LAYOUT_NONE ? 0 : (size_t)scene_value(scene, KEY_COUNT);
        TRY(vl_reserve_boids(world, &world->settings, vl_capacity_after_spawn(world, count), error));
        vl_spawn_boids(world, count);
    }
    const size_t predators = (size_t)scene_value(scene, KEY_PREDATORS_COUNT);
    TRY(vl_check_ids_left(world, predators, error));
    while (world->predators.count < predators) vl_spawn_predator(world, NULL);
    for (size_t leader = 0; leader < list_length(scene, KEY_LEADERS); leader++)
        TRY(vl_check_boid_exists(world, with_key(record_of(KEY_LEADERS, leader), KEY_LEADER_BOID), error));
    vl_spawn_leaders(world);
    vl_resolve_overlaps(world);
    vl_update_counts(world);
    TRY(vl_start_direction(world, !given, error));
    world->timeline.replayable = !given;
    TRY(vl_order_timeline(world, list_length(scene, KEY_TIMELINE), error));
    return vl_advance_timeline(world, error);
}

volery_status vl_create_share(const Partition *partition, const volery_scene *scene, const volery_boid *boids,
                              size_t count, size_t *culprit, volery_world **world, volery_error *error) {
    InitialBoids given = {boids, count, count};
    fenv_t host_mode;
    *world = NULL;
    vl_enter_float_mode(&host_mode);
    const volery_status status = leave_float_mode_with(
        &host_mode, create_world(partition, scene, boids ? &given : NULL, world, error));
    if (culprit) *culprit = given.culprit;
    if (status == VOLERY_OK) return status;
    volery_destroy(*world);
    *world = NULL;
    return status;
}

volery_status volery_create(const volery_scene *scene, volery_world **world, volery_error *error) {
    return vl_create_share(&vl_single_process, scene, NULL, 0, NULL, world, error);
}

volery_status volery_create_with(const volery_scene *scene, const volery_boid *boids, size_t count,
                                 size_t *culprit, volery_world **world, volery_error *error) {
    static const volery_boid no_boids;
    return vl_create_share(&vl_single_process, scene, count > 0 ? boids : &no_boids, count, culprit, world,
                           error);
}

/* The checks of volery_create, without making any agents. */
static volery_status check_scene(const volery_scene *scene, volery_error *error) {
    Settings settings;
    TRY(vl_compile_and_validate(scene, &settings, error));
    TRY(vl_check_kinds_given(scene, error));
    TRY(vl_check_start_units(scene, error));
    TRY(vl_check_strides(scene, &settings, false, error));
    Obstacles obstacles = {0};
    volery_status status = vl_build_obstacles(&obstacles, scene, &settings, (const double[3]){0}, error);
    if (status == VOLERY_OK && settings.perch.wanted)
        status = vl_check_perches(&(Perches){scene, &obstacles, &settings.perch}, error);
    vl_free_obstacles(&scene->allocator, &obstacles);
    return status;
}

volery_status volery_scene_check(const volery_scene *scene, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, check_scene(scene, error));
}

void volery_destroy(volery_world *world) {
    if (!world) return;
    const volery_allocator allocator = world->allocator;
    Buffer *const buffers[] = {
        &world->tiles,          &world->influences,        &world->predator_tree.storage,
        &world->timeline.order, &world->timeline.eases,    &world->timeline.ease_slots,
        &world->found.gathered, &world->found.order,       &world->found.listed,
        &world->boids.storage,  &world->predators.storage, &world->leaders.storage};
    vl_workers_stop(&world->workers, &allocator);
    for (size_t i = 0; i < LENGTH(buffers); i++) vl_buffer_free(&allocator, buffers[i]);
    vl_leave_device(world);
    vl_detach_snapshots(world);
    vl_buffer_free(&allocator, &world->index.slots);
    vl_free_direction(world);
    vl_grid_free(&allocator, &world->grid);
    vl_free_obstacles(&allocator, &world->obstacles);
    volery_scene_destroy(world->timeline.script);
    volery_scene_destroy(world->scene);
    vl_release(&allocator, world, sizeof *world);
}
