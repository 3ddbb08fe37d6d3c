/* Gives each boid a slot of its own in its shape, which it keeps for as long as it is in that shape. */
#include "world/world.h"

const Guide *vl_shape_of(const volery_world *world, size_t row) {
    const Agents *boids = &world->boids;
    const Guide *shape = world->direction.shape_of[species_in_row(boids, row)];
    const bool free = behavior_in_row(boids, row) == VOLERY_BEHAVIOR_FLYING;
    return shape && free && boids->id[row] != shape->influence->carrier_id ? shape : NULL;
}

vec vl_slot_position(const volery_world *world, const Guide *shape, uint32_t slot) {
    const Box *box = &world->settings.box;
    const vec local = ((const vec *)shape->slots.positions.data)[slot];
    vec position = shape->position;
    EACH_AXIS(axis) position = plus(position, times(local.at[axis], shape->axes[axis]));
    for (int axis = 0; axis < axes_of(box); axis++)
        if (!(position.at[axis] >= 0 && position.at[axis] < box->size[axis]))
            position.at[axis] = vl_coordinate_inside(box, axis, position.at[axis]);
    return position;
}

/* Newcomers get the lowest free slots, which cover the shape best, matched so that few flights cross. */
static void fill_shape(volery_world *world, const Guide *shape) {
    Agents *boids = &world->boids;
    TaggedPoint *members = world->direction.points.data;
    size_t count = 0;
    for (size_t row = 0; row < boids->count; row++)
        if (vl_shape_of(world, row) == shape)
            members[count++] = (TaggedPoint){vec_in_row(boids->position, row), boids->id[row], (uint32_t)row,
                                             boids->shape[row] ? boids->slot[row] : NO_ID, 0};
    count = vl_gather_points(world, members, count);
    bool *taken = memset(world->direction.indices.data, 0, count * sizeof *taken);
    size_t newcomers = 0;
    for (size_t i = 0; i < count; i++) {
        if (members[i].link < count) taken[members[i].link] = true;
        if (members[i].link == NO_ID) members[newcomers++] = members[i];
    }
    TaggedPoint *slots = members + newcomers;
    for (uint32_t slot = 0, found = 0; found < newcomers; slot++)
        if (!taken[slot])
            slots[found++] = (TaggedPoint){.position = vl_slot_position(world, shape, slot), .id = slot};
    vl_kd_sort(slots, members, newcomers);
    for (size_t i = 0; i < newcomers; i++) {
        if (members[i].row == NO_ID) continue;
        boids->slot[members[i].row] = slots[i].id;
        boids->shape[members[i].row] = shape->key;
    }
}

void vl_assign_slots(volery_world *world) {
    Agents *boids = &world->boids;
    /* Slots far beyond the flock's count are given up, so that a flock that shrinks closes its gaps. */
    const double limit = 2 * scene_value(world->scene, KEY_COUNT);
    uint32_t waiting = 0; /* a bit for each species */
    for (size_t row = 0; row < boids->count; row++) {
        const Guide *shape = vl_shape_of(world, row);
        if (shape && boids->shape[row] == shape->key && boids->slot[row] < limit) continue;
        boids->shape[row] = boids->slot[row] = 0;
        if (shape) waiting |= 1U << species_in_row(boids, row);
    }
    vl_comm_or(comm_of(world), &waiting, 1);
    for (int species = 0; species < MAX_SPECIES; species++)
        if (waiting >> species & 1) fill_shape(world, world->direction.shape_of[species]);
}
