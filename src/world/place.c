/* Sets agents' positions in bulk: boids that the host places or moves, and all agents when the edges change.
 */
#include <math.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "world/world.h"

#define MAX_PLACED_SPEED 1e9
#define MAX_PLACED_COORDINATE 1e14

static const char *const axis_names[] = {"x", "y", "z"};

static volery_status check_position(const volery_world *world, int axis, double place, volery_error *error) {
    static const ParameterKey sides[] = {KEY_WORLD_WIDTH, KEY_WORLD_HEIGHT, KEY_WORLD_DEPTH};
    const Box *box = &world->settings.box;
    if (!(fabs(place) <= MAX_PLACED_COORDINATE))
        return REFUSE(error, "%s must be a number within 1e14 of zero, not %s", axis_names[axis],
                      vl_number_text(place).text);
    if (!has_walls(box) || (place >= 0 && (float)place <= box->size[axis])) return VOLERY_OK;
    const double side = scene_value(world->scene, sides[axis]);
    if (place >= 0 && place <= side) return VOLERY_OK;
    return REFUSE(error,
                  "%s is %s, outside the walls at 0 and %s; move the boid, or change %s or world.edges",
                  axis_names[axis], vl_number_text(place).text, vl_number_text(side).text,
                  vl_row(sides[axis])->shown.key);
}

static volery_status check_velocity(int axis, double speed, volery_error *error) {
    if (fabs(speed) <= MAX_PLACED_SPEED) return VOLERY_OK;
    return REFUSE(error, "v%s must be a number within 1e9 of zero, not %s", axis_names[axis],
                  vl_number_text(speed).text);
}

static volery_status check_boid(const volery_world *world, const volery_boid *boid, volery_error *error) {
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++) {
        TRY(check_position(world, axis, boid->position[axis], error));
        TRY(check_velocity(axis, boid->velocity[axis], error));
    }
    if (boid->id == UINT32_MAX) return REFUSE(error, "id must be below 4294967295");
    if (boid->species >= (uint32_t)world->settings.traits.species)
        return REFUSE(error, "species is %lu, but the scene has %d, counted from 0",
                      (unsigned long)boid->species, world->settings.traits.species);
    return VOLERY_OK;
}

/* The index of the first boid whose id came before, or `count`. `slots` is a zeroed table of twice as many.
 */
static size_t first_duplicate_id(const volery_boid *boids, size_t count, uint32_t *slots) {
    for (size_t i = 0; i < count; i++) {
        size_t slot = (size_t)(hash_word(0, boids[i].id) % (2 * count));
        for (; slots[slot]; slot = slot + 1 < 2 * count ? slot + 1 : 0)
            if (slots[slot] == boids[i].id + 1) return i;
        slots[slot] = boids[i].id + 1;
    }
    return count;
}

static volery_status check_boids(const volery_world *world, const volery_boid *boids, size_t count,
                                 size_t *culprit, volery_error *error) {
    TRY(vl_parameter_check(vl_row(KEY_COUNT), "count", (double)count, error));
    for (*culprit = 0; *culprit < count; ++*culprit) TRY(check_boid(world, &boids[*culprit], error));
    Buffer slots = {0};
    if (!vl_buffer_reserve(&world->allocator, &slots, count, 2 * sizeof(uint32_t)))
        return OUT_OF_MEMORY(error, "the boids");
    *culprit = first_duplicate_id(boids, count, slots.data);
    vl_buffer_free(&world->allocator, &slots);
    return *culprit < count
               ? REFUSE(error, "id %lu is taken; give each boid its own", (unsigned long)boids[*culprit].id)
               : VOLERY_OK;
}

typedef struct PlacedAxis {
    const volery_boid *boids;
    int axis;
} PlacedAxis;

static double placed_coordinate(const void *context, size_t row) {
    const PlacedAxis *placed = context;
    return placed->boids[row].position[placed->axis];
}

static void confine(const Box *box, int axis, double origin, Agents *agents) {
    const Box torus = {box->dimensions, EDGES_WRAP, {box->size[0], box->size[1], box->size[2]}};
    for (size_t row = 0; row < agents->count; row++) {
        const double place = origin + agents->position[axis][row];
        agents->position[axis][row] =
            vl_local_coordinate(place >= 0 && place <= box->size[axis] ? box : &torus, axis, place);
    }
}

void vl_confine(volery_world *world) {
    vl_edit_boids(world);
    const Box *box = &world->settings.box;
    for (int axis = 0; axis < axes_of(box) && box->edges != EDGES_OPEN; axis++) {
        confine(box, axis, world->origin[axis], &world->boids);
        confine(box, axis, world->origin[axis], &world->predators);
        confine(box, axis, world->origin[axis], &world->leaders);
        vl_shift_seats(&world->boids, axis, -world->origin[axis]);
        world->origin[axis] = 0;
    }
    world->obstacles.stale = true;
}

void vl_remove_dead(Agents *agents) {
    for (size_t row = agents->count; row-- > 0;)
        if (agents->id[row] == NO_ID) vl_agents_remove(agents, row);
}

/* Placed boids may have taken the predators' ids. */
static void renumber_predators(volery_world *world, uint32_t highest_placed) {
    for (size_t row = 0; row < world->predators.count; row++)
        if (world->predators.id[row] <= highest_placed) world->predators.id[row] = world->next_id++;
}

volery_status vl_place(volery_world *world, const volery_boid *boids, size_t count, size_t *culprit,
                       volery_error *error) {
    const Box *box = &world->settings.box;
    TRY(world->partition->agree(world, check_boids(world, boids, count, culprit, error)));
    const size_t whole = vl_comm_sum(comm_of(world), count);
    uint32_t highest = 0;
    for (size_t row = 0; row < count; row++) highest = boids[row].id > highest ? boids[row].id : highest;
    highest = (uint32_t)vl_comm_max(comm_of(world), highest);
    if (world->predators.count > NO_ID - (highest >= world->next_id ? highest + 1 : world->next_id))
        return REFUSE(error, "the boids' ids leave none above them for the predators");
    TRY(vl_reserve_boids(world, &world->settings, count, error));
    world->boids.count = 0;
    for (int axis = 0; axis < axes_of(box) && box->edges == EDGES_OPEN; axis++) {
        const PlacedAxis placed = {boids, axis};
        vl_shift_origin(world, axis,
                        vl_origin_shift(world, count, placed_coordinate, &placed) - world->origin[axis]);
    }
    for (const volery_boid *boid = boids; world->boids.count < count; boid++) {
        float position[3] = {0}, velocity[3] = {0};
        for (int axis = 0; axis < axes_of(box); axis++) {
            position[axis] = vl_coordinate_inside(box, axis, boid->position[axis] - world->origin[axis]);
            velocity[axis] = (float)boid->velocity[axis];
        }
        vl_agents_append(&world->boids, position, velocity, boid->id, boid->species);
    }
    if (whole > 0 && highest >= world->next_id) world->next_id = highest + 1;
    renumber_predators(world, highest);
    world->timeline.replayable = false;
    world->scene->top[KEY_COUNT] = number_cell((double)whole);
    vl_resolve_overlaps(world);
    return VOLERY_OK;
}

volery_status volery_place(volery_world *world, const volery_boid *boids, size_t count, size_t *culprit,
                           volery_error *error) {
    TRY(vl_take_boids_back(world, error));
    size_t bad_index = count;
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const volery_status status =
        leave_float_mode_with(&host_mode, vl_place(world, boids, count, &bad_index, error));
    if (culprit) *culprit = bad_index;
    return status;
}

/* One axis of the host's array, which has a row for each boid; `values` is NULL if none was given. */
typedef struct AssignedAxis {
    const double *values;
    size_t stride;
    double origin;
} AssignedAxis;

static AssignedAxis assigned_axis(const volery_world *world, const double *values, int axis, double origin) {
    return (AssignedAxis){values ? values + axis : NULL, (size_t)axes_of(&world->settings.box), origin};
}

static double assigned_value(const AssignedAxis *assigned, size_t row) {
    return assigned->values[row * assigned->stride];
}

static double assigned_coordinate(const void *assigned, size_t row) {
    return assigned_value(assigned, row) - ((const AssignedAxis *)assigned)->origin;
}

/* Compared as the host reads it: far from zero, adding the origin rounds a float's last bits away. */
static bool differs(const AssignedAxis *assigned, const float *column, size_t row) {
    return assigned->values && assigned_value(assigned, row) != assigned->origin + column[row];
}

static volery_status check_moves(const volery_world *world, const double *positions, const double *velocities,
                                 size_t *culprit, volery_error *error) {
    for (*culprit = 0; *culprit < world->boids.count; ++*culprit) {
        for (int axis = 0; axis < axes_of(&world->settings.box); axis++) {
            const AssignedAxis place = assigned_axis(world, positions, axis, world->origin[axis]),
                               speed = assigned_axis(world, velocities, axis, 0);
            if (differs(&place, world->boids.position[axis], *culprit))
                TRY(check_position(world, axis, assigned_value(&place, *culprit), error));
            if (differs(&speed, world->boids.velocity[axis], *culprit))
                TRY(check_velocity(axis, assigned_value(&speed, *culprit), error));
        }
    }
    return VOLERY_OK;
}

/* These return whether anything changed. */

static bool assign_positions(volery_world *world, const double *positions, int axis) {
    const Box *box = &world->settings.box;
    float *column = world->boids.position[axis];
    AssignedAxis place = assigned_axis(world, positions, axis, world->origin[axis]);
    bool changed = false;
    for (size_t row = 0; row < world->boids.count; row++) changed |= differs(&place, column, row);
    if (!changed) return false;
    if (box->edges == EDGES_OPEN)
        vl_shift_origin(world, axis, vl_origin_shift(world, world->boids.count, assigned_coordinate, &place));
    place.origin = world->origin[axis];
    for (size_t row = 0; row < world->boids.count; row++)
        if (differs(&place, column, row))
            column[row] = vl_coordinate_inside(box, axis, assigned_coordinate(&place, row));
    return true;
}

static bool assign_velocities(volery_world *world, const double *velocities, int axis) {
    float *column = world->boids.velocity[axis];
    const AssignedAxis speed = assigned_axis(world, velocities, axis, 0);
    bool changed = false;
    for (size_t row = 0; row < world->boids.count; row++) {
        if (!differs(&speed, column, row)) continue;
        column[row] = (float)assigned_value(&speed, row);
        changed = true;
    }
    return changed;
}

static volery_status move_boids(volery_world *world, const double *positions, const double *velocities,
                                size_t *culprit, volery_error *error) {
    TRY(check_moves(world, positions, velocities, culprit, error));
    bool moved = false, turned = false;
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++) {
        moved |= assign_positions(world, positions, axis);
        turned |= assign_velocities(world, velocities, axis);
    }
    if (!moved && !turned) return VOLERY_OK;
    if (moved) vl_resolve_overlaps(world);
    vl_sync_boid_leaders(world);
    world->timeline.replayable = false;
    vl_invalidate(world);
    return VOLERY_OK;
}

volery_status volery_move_boids(volery_world *world, const double *positions, const double *velocities,
                                size_t *culprit, volery_error *error) {
    TRY(vl_take_boids_back(world, error));
    size_t bad_index = 0;
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const volery_status status =
        leave_float_mode_with(&host_mode, move_boids(world, positions, velocities, &bad_index, error));
    if (culprit) *culprit = bad_index;
    return status;
}
