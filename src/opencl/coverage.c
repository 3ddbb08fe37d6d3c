/* Refuses, by name, what a device cannot fly. */
#include "base/error.h"
#include "opencl/flock.h"

static volery_status refuse_value(const volery_world *world, Address address, volery_error *error) {
    return REFUSE(error, "%s is %s, which a device cannot fly; leave it out, or use the device cpu",
                  vl_address_text(address).text,
                  vl_parameter_format(vl_row(address.key), vl_value(world->scene, address)).text);
}

/* Paths, shapes and perches give each boid a cue, which the host works out from all columns. */
static volery_status check_direction(volery_world *world, volery_error *error) {
    const Direction *direction = &world->direction;
    if (!direction->fresh) TRY(vl_build_guides(world, error));
    if (direction->guide_count > 0)
        return refuse_value(
            world,
            with_key(record_of(KEY_INFLUENCES, ((const Guide *)direction->guides.data)->index),
                     KEY_INFLUENCE_KIND),
            error);
    if (world->settings.perch.wanted)
        return REFUSE(error, "a device cannot fly perching; set perch.share to 0, or use the device cpu");
    if (direction->columns != 0)
        return REFUSE(
            error, "a device cannot fly a flock that has had a path, a shape or a perch; use the device cpu");
    return VOLERY_OK;
}

volery_status vl_check_device_can_fly(volery_world *world, volery_error *error) {
    if (comm_of(world)->rank_count > 1)
        return REFUSE(error, "a device cannot fly a flock that MPI ranks share; use the device cpu");
    if (world->rule.call)
        return REFUSE(
            error,
            "a device cannot call a rule of your own; give its forces in each step, or use the device cpu");
    for (size_t index = 0; vl_obstacles(world)->has_faceted; index++)
        if (is_faceted(obstacle_at(&world->obstacles, index)))
            return refuse_value(world, with_key(record_of(KEY_OBSTACLES, index), KEY_OBSTACLE_SHAPE), error);
    return check_direction(world, error);
}
