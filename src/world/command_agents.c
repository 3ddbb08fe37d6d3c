/* Commands on agents: scaring and attracting with the pointer, and adding, setting and removing boids and
 * predators. */
#include "base/error.h"
#include "world/command.h"
#include "world/precision.h"

/* Boids are added and erased within this share of the pointer's reach. */
#define BRUSH_SHARE (1.0 / 3)

void vl_command_point(const volery_world *world, const Cell *command, double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] =
            argument_or(command, KEY_COMMAND_X + axis, scene_value(world->scene, KEY_WORLD_WIDTH + axis) / 2);
}

double vl_command_radius(const volery_world *world, const Cell *command, double share) {
    return argument_or(command, KEY_COMMAND_RADIUS, share * scene_value(world->scene, KEY_POINTER_RADIUS));
}

static vec point_of(const volery_world *world, const Cell *command) {
    double point[3];
    vl_command_point(world, command, point);
    return vl_local_point(world, point);
}

static vec point_inside(const volery_world *world, const Cell *command) {
    vec point = point_of(world, command);
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++)
        point.at[axis] = vl_coordinate_inside(&world->settings.box, axis, point.at[axis]);
    return point;
}

static float distance2_to(const volery_world *world, const Agents *agents, size_t row, vec point) {
    vec position;
    read_row(agents->position, row, position.at);
    const vec offset = offset_between(&world->settings.box, point, position);
    return dot(offset, offset);
}

volery_status vl_use_pointer(volery_world *world, const Cell *command, volery_error *error) {
    Cell *top = world->scene->top;
    const Action action = action_of(command);
    top[KEY_POINTER_MODE] = number_cell(action == ACTION_RELEASE ? 0 : 1 + (action == ACTION_ATTRACT));
    for (int axis = 0; axis < 3 && action != ACTION_RELEASE; axis++) {
        top[KEY_POINTER_X + axis] = *argument(command, KEY_COMMAND_X + axis);
        vl_end_eases(world, top_address(KEY_POINTER_X + axis));
    }
    world->influences_gathered = false;
    (void)error;
    return VOLERY_OK;
}

static bool has_any_axis(const volery_world *world, const Cell *command, ParameterKey first) {
    bool given = false;
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++)
        given |= has_argument(command, first + axis);
    return given;
}

/* The new agents are the rows from `first` on. Without a velocity they keep the random one they have. */
static volery_status finish_spawn(volery_world *world, Agents *agents, size_t first, const Cell *command) {
    const bool indexed = world->indexed;
    for (int axis = 0; has_any_axis(world, command, KEY_COMMAND_VX) && axis < axes_of(&world->settings.box);
         axis++)
        for (size_t row = first; row < agents->count; row++)
            agents->velocity[axis][row] = as_float(argument_or(command, KEY_COMMAND_VX + axis, 0));
    vl_resolve_overlaps(world);
    vl_update_counts(world);
    vl_keep_index(world, indexed, first, agents == &world->boids ? agents->count : first);
    return VOLERY_OK;
}

volery_status vl_add_boids(volery_world *world, const Cell *command, volery_error *error) {
    vl_edit_boids(world);
    const size_t count = (size_t)argument_or(command, KEY_COMMAND_COUNT, 1);
    unsigned bits = 0;
    TRY(vl_read_species(world->scene, text_argument(command, KEY_COMMAND_SPECIES), "species", &bits, error));
    TRY(vl_parameter_check(vl_row(KEY_COUNT), "count", (double)(vl_flock_count(world) + count), error));
    TRY(vl_check_ids_left(world, count, error));
    TRY(vl_reserve_boids(world, &world->settings, world->boids.count + vl_capacity_after_spawn(world, count),
                         error));
    uint32_t species = 0;
    while (!(bits >> species & 1)) species++;
    const size_t first = world->boids.count;
    vl_spawn_boids_at(world, count, point_inside(world, command),
                      (float)vl_command_radius(world, command, BRUSH_SHARE), species);
    return finish_spawn(world, &world->boids, first, command);
}

/* On a rank that does not hold the agent, its row is the count. */
static volery_status find_agent(volery_world *world, const Agents *agents, const Cell *command, size_t *row,
                                volery_error *error) {
    const double id = argument_or(command, KEY_COMMAND_ID, 0);
    *row = agents == &world->boids ? vl_find_boid(world, (uint32_t)id) : vl_agents_find(agents, (uint32_t)id);
    if (vl_comm_sum(comm_of(world), *row < agents->count) > 0) return VOLERY_OK;
    return REFUSE(error, "there is no %s with the id %s%s", agents == &world->boids ? "boid" : "predator",
                  vl_number_text(id).text, id < world->next_id ? " any more" : "");
}

static volery_status remove_by_id(volery_world *world, Agents *agents, const Cell *command,
                                  volery_error *error) {
    size_t row = 0;
    TRY(find_agent(world, agents, command, &row, error));
    const bool indexed = world->indexed;
    if (row < agents->count) vl_agents_remove(agents, row);
    vl_sync_boid_leaders(world);
    vl_update_counts(world);
    vl_keep_index(world, indexed, row, row + (agents == &world->boids));
    return VOLERY_OK;
}

/* Only that agent is tested against the obstacles, so the cost does not grow with the flock. */
static void set_row(volery_world *world, Agents *agents, size_t row, const Cell *command) {
    const Box *box = &world->settings.box;
    for (int axis = 0; axis < axes_of(box); axis++) {
        const Cell *place = argument(command, KEY_COMMAND_X + axis),
                   *speed = argument(command, KEY_COMMAND_VX + axis);
        if (place->given)
            agents->position[axis][row] =
                vl_coordinate_inside(box, axis, place->number - world->origin[axis]);
        if (speed->given) agents->velocity[axis][row] = as_float(speed->number);
    }
    Agents alone = *agents;
    alone.count = 1;
    for (int c = 0; c < end_of_columns(agents); c++)
        if (alone.column[c]) alone.column[c] += row * CELL_SIZE;
    if (has_any_axis(world, command, KEY_COMMAND_X))
        (void)vl_push_out_of_obstacles(vl_obstacles(world), &alone,
                                       random_key(world->settings.seed, world->clock.step, PURPOSE_ESCAPE));
}

volery_status vl_set_agent(volery_world *world, const Cell *command, volery_error *error) {
    Agents *agents = action_of(command) == ACTION_SET_BOID ? &world->boids : &world->predators;
    size_t row = 0;
    if (agents == &world->boids) vl_edit_boids(world);
    TRY(find_agent(world, agents, command, &row, error));
    const bool indexed = world->indexed;
    if (row < agents->count) set_row(world, agents, row, command);
    vl_sync_boid_leaders(world);
    vl_invalidate(world);
    world->indexed = indexed;
    return VOLERY_OK;
}

volery_status vl_erase_boids(volery_world *world, const Cell *command, volery_error *error) {
    vl_edit_boids(world);
    Agents *boids = &world->boids;
    if (has_argument(command, KEY_COMMAND_ID)) return remove_by_id(world, boids, command, error);
    const vec point = point_of(world, command);
    const float radius2 = square((float)vl_command_radius(world, command, BRUSH_SHARE));
    for (size_t row = 0; row < boids->count; row++)
        if (distance2_to(world, boids, row, point) < radius2) boids->id[row] = NO_ID;
    vl_remove_dead(boids);
    vl_sync_boid_leaders(world);
    vl_update_counts(world);
    return VOLERY_OK;
}

volery_status vl_add_predator(volery_world *world, const Cell *command, volery_error *error) {
    TRY(vl_check_ids_left(world, 1, error));
    if (world->predators.count == 0 && !vl_is_easing_through_rest(world))
        TRY(vl_check_strides(world->scene, &world->settings, true, error));
    TRY(vl_reserve_predators(world, world->predators.count + 1, error));
    const vec point = point_inside(world, command);
    vl_spawn_predator(world, has_argument(command, KEY_COMMAND_X) ? &point : NULL);
    return finish_spawn(world, &world->predators, world->predators.count - 1, command);
}

/* Given a point, removes the nearest predator within the radius. Finding none is not an error. */
volery_status vl_remove_predator(volery_world *world, const Cell *command, volery_error *error) {
    Agents *predators = &world->predators;
    if (has_argument(command, KEY_COMMAND_ID)) return remove_by_id(world, predators, command, error);
    const vec point = point_of(world, command);
    float least = square((float)vl_command_radius(world, command, 1));
    size_t nearest = predators->count;
    for (size_t row = 0; row < predators->count; row++) {
        const float distance2 = distance2_to(world, predators, row, point);
        if (distance2 < least) least = distance2, nearest = row;
    }
    if (nearest < predators->count) vl_agents_remove(predators, nearest);
    vl_update_counts(world);
    return VOLERY_OK;
}
