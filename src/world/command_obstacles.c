/* Commands that add, move and remove obstacles and influences, by editing the scene's lists. */
#include "base/error.h"
#include "geometry/faceted.h"
#include "world/command.h"

/* A drawn obstacle is a quarter of the pointer's reach wide. */
#define DRAWN_SHARE (1.0 / 8)
#define ERASER_SHARE (1.0 / 3)

enum { MAX_FIELDS = 32 };

static void put_field(Cell *cells, ParameterKey list, ParameterKey key, double value) {
    cells[key - list - 1] = number_cell(value);
}

static volery_status add_record(volery_world *world, ParameterKey list, const Cell *cells,
                                volery_error *error) {
    const size_t index = list_length(world->scene, list);
    TRY(vl_append_record(world->scene, list, cells, error));
    const volery_status status = vl_apply_record(world, record_of(list, index), error);
    if (status != VOLERY_OK) (void)vl_resize_list(world->scene, list, index, NULL);
    return status;
}

static void describe_obstacle(const LayoutObstacle *obstacle, Cell *cells) {
    put_field(cells, KEY_OBSTACLES, KEY_OBSTACLE_SHAPE, obstacle->shape);
    put_field(cells, KEY_OBSTACLES, KEY_OBSTACLE_RADIUS, obstacle->radius);
    for (int axis = 0; axis < 3; axis++)
        put_field(cells, KEY_OBSTACLES, KEY_OBSTACLE_X + axis, obstacle->position[axis]);
}

static bool newest_overlaps_agent(const volery_world *world) {
    const size_t index = list_length(world->scene, KEY_OBSTACLES) - 1;
    const Agents *const kinds[] = {&world->boids, &world->predators, &world->leaders};
    bool covers = false;
    vl_read_boids(world);
    for (size_t kind = 0; kind < LENGTH(kinds); kind++)
        covers |= vl_obstacle_covers(world->scene, &world->settings.box, world->origin, index, kinds[kind]);
    return vl_comm_sum(comm_of(world), covers) > 0;
}

volery_status vl_add_obstacle(volery_world *world, const Cell *command, volery_error *error) {
    LayoutObstacle obstacle = {.shape = VOLERY_SHAPE_BALL,
                               .radius = vl_command_radius(world, command, DRAWN_SHARE)};
    vl_command_point(world, command, obstacle.position);
    Cell cells[MAX_FIELDS] = {0};
    describe_obstacle(&obstacle, cells);
    const bool overlapped = world->overlapped;
    TRY(add_record(world, KEY_OBSTACLES, cells, error));
    /* Resolving overlaps rebuilds the tree, which is too slow to do for each of thousands of commands. */
    if (overlapped || newest_overlaps_agent(world)) vl_resolve_overlaps(world);
    world->overlapped = false;
    return VOLERY_OK;
}

bool vl_may_sweep_agents(const volery_world *world, Address address, Obstacle *old_pose) {
    if (!has_flag(address.key, POSE) || address.index >= list_length(world->scene, KEY_OBSTACLES) ||
        field_of(world->scene, address, KEY_OBSTACLE_SHAPE) < VOLERY_SHAPE_MESH)
        return false;
    *old_pose = vl_listed_obstacle(world->scene, &world->settings.box, world->origin, address.index);
    return true;
}

void vl_sweep_with_obstacle(volery_world *world, size_t index, const Obstacle *old_pose) {
    const Box *box = &world->settings.box;
    const Obstacle moved = old_pose->mesh ? vl_listed_obstacle(world->scene, box, world->origin, index)
                                          : *obstacle_at(vl_obstacles(world), index);
    vl_edit_boids(world);
    Agents *const kinds[] = {&world->boids, &world->predators, &world->leaders};
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) vl_sweep_agents(old_pose, &moved, box, kinds[kind]);
    vl_sync_boid_leaders(world);
    vl_invalidate(world);
}

volery_status vl_add_influence(volery_world *world, const Cell *command, volery_error *error) {
    double point[3];
    vl_command_point(world, command, point);
    Cell cells[MAX_FIELDS] = {0};
    put_field(cells, KEY_INFLUENCES, KEY_INFLUENCE_KIND,
              argument_or(command, KEY_COMMAND_KIND, VOLERY_INFLUENCE_ATTRACTOR));
    put_field(cells, KEY_INFLUENCES, KEY_INFLUENCE_RADIUS, vl_command_radius(world, command, 1));
    put_field(cells, KEY_INFLUENCES, KEY_INFLUENCE_WEIGHT, argument_or(command, KEY_COMMAND_WEIGHT, 1));
    for (int axis = 0; axis < 3; axis++)
        put_field(cells, KEY_INFLUENCES, KEY_INFLUENCE_X + axis, point[axis]);
    return add_record(world, KEY_INFLUENCES, cells, error);
}

/* The region to erase. Without a point, it is everywhere. */
typedef struct Eraser {
    const volery_world *world;
    bool everything;
    vec point;
    float radius;
} Eraser;

static Eraser eraser_of(const volery_world *world, const Cell *command) {
    double point[3];
    vl_command_point(world, command, point);
    return (Eraser){world, !has_argument(command, KEY_COMMAND_X), vl_local_point(world, point),
                    (float)vl_command_radius(world, command, ERASER_SHARE)};
}

static bool touches_obstacle(const void *context, size_t index) {
    const Eraser *eraser = context;
    const Obstacle *obstacle = obstacle_at(&eraser->world->obstacles, index);
    return eraser->everything ||
           vl_nearest_surface(obstacle, offset_from(obstacle, &eraser->world->settings.box, eraser->point))
                   .gap < eraser->radius;
}

static bool touches_influence(const void *context, size_t index) {
    const Eraser *eraser = context;
    const Influence *influence = (const Influence *)eraser->world->influences.data + index;
    const Guide *guide = vl_find_guide(&eraser->world->direction, index);
    const vec position = guide ? guide->position : vec_splat(influence->shown.position);
    return eraser->everything ||
           length(offset_between(&eraser->world->settings.box, eraser->point, position)) < eraser->radius;
}

/* Copies the layout's obstacles into the list, in order, so that single ones can be removed. */
static volery_status copy_layout_to_list(volery_scene *scene, volery_error *error) {
    const size_t listed = list_length(scene, KEY_OBSTACLES), count = vl_layout_count(scene);
    TRY(vl_parameter_check(vl_row(KEY_OBSTACLES), "obstacles.list", (double)(listed + count), error));
    TRY(vl_resize_list(scene, KEY_OBSTACLES, listed + count, error));
    for (size_t index = 0; index < count; index++) {
        const LayoutObstacle obstacle = vl_layout_obstacle(scene, index);
        describe_obstacle(&obstacle, vl_cell(scene, with_key(record_of(KEY_OBSTACLES, listed + index),
                                                             KEY_OBSTACLE_SHAPE)));
    }
    return VOLERY_OK;
}

/* Eases would follow an index to another record, so they end when records move up. */
static void remove_touched(volery_world *world, ParameterKey list, bool (*touches)(const void *, size_t),
                           const Eraser *eraser) {
    const size_t before = list_length(world->scene, list);
    vl_remove_records(world->scene, list, touches, eraser);
    if (list_length(world->scene, list) < before) vl_end_eases(world, top_address(list));
}

volery_status vl_remove_obstacles(volery_world *world, const Cell *command, volery_error *error) {
    const Eraser eraser = eraser_of(world, command);
    const size_t count = vl_obstacles(world)->count;
    bool breaks_layout = false;
    for (size_t index = list_length(world->scene, KEY_OBSTACLES); index < count; index++)
        breaks_layout |= touches_obstacle(&eraser, index);
    if (breaks_layout && !eraser.everything) TRY(copy_layout_to_list(world->scene, error));
    if (breaks_layout) world->scene->top[KEY_OBSTACLES_LAYOUT] = number_cell(OBSTACLES_NONE);
    remove_touched(world, KEY_OBSTACLES, touches_obstacle, &eraser);
    world->obstacles.stale = true;
    return VOLERY_OK;
}

volery_status vl_remove_influences(volery_world *world, const Cell *command, volery_error *error) {
    const Eraser eraser = eraser_of(world, command);
    if (!world->direction.fresh) TRY(vl_build_guides(world, error));
    vl_pose_guides(world);
    remove_touched(world, KEY_INFLUENCES, touches_influence, &eraser);
    world->influences_gathered = world->direction.fresh = false;
    return VOLERY_OK;
}
