/* Gathers the influences that act now: the scene's, then the leaders' pulls, then the pointer. */
#include "base/float_mode.h"
#include "world/world.h"

static vec point_at(const volery_world *world, Address first) {
    double point[3];
    for (int axis = 0; axis < 3; axis++) point[axis] = field_of(world->scene, first, first.key + axis);
    return vl_local_point(world, point);
}

static float radius_at(const volery_world *world, Address address, float otherwise) {
    const double radius = vl_value(world->scene, address);
    return isnan(radius) ? otherwise : as_float(radius);
}

static unsigned species_at(const volery_world *world, const char *names) {
    unsigned bits = 0;
    (void)vl_read_species(world->scene, names, "", &bits, NULL);
    return bits;
}

/* Attaches an influence to a leader. If the leader is a boid that has been removed, it has no effect. */
static void attach_to_leader(const volery_world *world, size_t leader, const double offset[3],
                             Influence *influence) {
    const Box *box = &world->settings.box;
    for (int axis = 0; axis < axes_of(box); axis++)
        influence->shown.position[axis] =
            vl_local_coordinate(box, axis, world->leaders.position[axis][leader] + offset[axis]);
    const double boid = field_of(world->scene, record_of(KEY_LEADERS, leader), KEY_LEADER_BOID);
    influence->carrier_id = isnan(boid) ? NO_ID : (uint32_t)boid;
    if (world->leaders.state[LEADER_BOID_REMOVED][leader] != 0) influence->species = 0;
}

static Influence listed_influence(const volery_world *world, size_t index) {
    const volery_scene *scene = world->scene;
    const Address record = record_of(KEY_INFLUENCES, index);
    const volery_influence_kind kind = (volery_influence_kind)field_of(scene, record, KEY_INFLUENCE_KIND);
    const bool acts_outside = kind == VOLERY_INFLUENCE_TETHER || kind == VOLERY_INFLUENCE_GOAL;
    const float usual_radius = kind == VOLERY_INFLUENCE_PATH ? as_float(scene_value(scene, KEY_VISION_RADIUS))
                               : acts_outside                ? 0
                                                             : ENDLESS_RADIUS;
    Influence influence = {
        .shown.kind = kind,
        .shown.radius = radius_at(world, with_key(record, KEY_INFLUENCE_RADIUS), usual_radius),
        .shown.weight = as_float(field_of(scene, record, KEY_INFLUENCE_WEIGHT)),
        .species = species_at(world, vl_text(scene, with_key(record, KEY_INFLUENCE_SPECIES))),
        .carrier_id = NO_ID};
    (void)vl_read_curve(scene, with_key(record, KEY_INFLUENCE_CURVE), &influence.curve, NULL);
    const vec position = point_at(world, with_key(record, KEY_INFLUENCE_X));
    const vec wind_direction = vl_read_direction(scene, with_key(record, KEY_INFLUENCE_DIRECTION_X));
    double offset[3];
    EACH_AXIS(axis) {
        influence.shown.position[axis] = position.at[axis];
        influence.shown.direction[axis] = wind_direction.at[axis];
        offset[axis] = field_of(scene, record, KEY_INFLUENCE_X + axis);
    }
    if (is_given(scene, record, KEY_INFLUENCE_LEADER))
        attach_to_leader(world, (size_t)field_of(scene, record, KEY_INFLUENCE_LEADER), offset, &influence);
    return influence;
}

static Influence leader_pull(const volery_world *world, size_t leader) {
    const Address record = record_of(KEY_LEADERS, leader);
    const vec aim = vl_leader_aim(world, leader);
    Influence pull = {.shown.kind = VOLERY_INFLUENCE_ATTRACTOR,
                      .shown.radius = radius_at(world, with_key(record, KEY_LEADER_RADIUS), ENDLESS_RADIUS),
                      .shown.weight = as_float(field_of(world->scene, record, KEY_LEADER_WEIGHT)),
                      .curve.kind = CURVE_CONSTANT,
                      .species =
                          species_at(world, vl_text(world->scene, with_key(record, KEY_LEADER_SPECIES))),
                      .aim = {aim.at[0], aim.at[1], aim.at[2]}};
    attach_to_leader(world, leader, (const double[3]){0}, &pull);
    return pull;
}

static Influence pointer_influence(const volery_world *world, bool scares) {
    const vec position = point_at(world, top_address(KEY_POINTER_X));
    Influence pointer = {.shown.kind = scares ? VOLERY_INFLUENCE_REPULSOR : VOLERY_INFLUENCE_ATTRACTOR,
                         .shown.position = {position.at[0], position.at[1], position.at[2]},
                         .shown.radius = radius_at(world, top_address(KEY_POINTER_RADIUS), 0),
                         .shown.weight = as_float(scene_value(world->scene, KEY_POINTER_WEIGHT)),
                         .species = species_at(world, NULL),
                         .by_fear = scares,
                         .carrier_id = NO_ID};
    (void)vl_read_curve(world->scene, top_address(KEY_POINTER_CURVE), &pointer.curve, NULL);
    return pointer;
}

void vl_gather_influences(volery_world *world) {
    if (world->influences_gathered) return;
    Influence *first = world->influences.data, *next = first;
    for (size_t index = 0; index < list_length(world->scene, KEY_INFLUENCES); index++)
        *next++ = listed_influence(world, index);
    for (size_t leader = 0; leader < world->leaders.count; leader++) *next++ = leader_pull(world, leader);
    const double mode = scene_value(world->scene, KEY_POINTER_MODE);
    if (mode != POINTER_NONE) *next++ = pointer_influence(world, mode == POINTER_SCARES);
    world->influence_count = (size_t)(next - first);
    world->influences_gathered = true;
}

const volery_influence *volery_influence_at(volery_world *world, size_t index) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    vl_gather_influences(world);
    vl_leave_float_mode(&host_mode);
    return index < list_length(world->scene, KEY_INFLUENCES)
               ? &((const Influence *)world->influences.data)[index].shown
               : NULL;
}
