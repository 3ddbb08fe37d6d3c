/* Finds seats by moving random points to an obstacle's nearest surface. That works for every shape, and
 * favours ridges, ledges and wires, as birds do. */
#include "geometry/perches.h"

#include "base/error.h"
#include "base/hash.h"
#include "simd/random.h"

enum { CHECK_TRIES = 8192, LEAST_TRIES_EACH = 8 };

/* Bounds of this size belong to a plane or a pillar. */
#define ENDLESS 1e14F

static Surface surface_of(const Obstacles *obstacles, size_t index, vec point) {
    const Obstacle *obstacle = obstacle_at(obstacles, index);
    return vl_nearest_surface(obstacle, offset_from(obstacle, &obstacles->tree.box, point));
}

bool vl_is_perch(const Perches *perches, size_t obstacle) {
    return obstacle >= list_length(perches->scene, KEY_OBSTACLES) ||
           field_of(perches->scene, record_of(KEY_OBSTACLES, obstacle), KEY_OBSTACLE_PERCH) != 0;
}

static bool is_seat_on(const Perches *perches, Surface surface) {
    const float height = perches->settings->height;
    return surface.normal.at[1] >= perches->settings->least_up && fabsf(surface.gap - height) < height / 2;
}

vec vl_seat_normal(const Perches *perches, vec seat) {
    const Aabb query = vl_aabb_of(seat.at, seat.at, 2 * perches->settings->height);
    uint32_t lowest = UINT32_MAX;
    vec normal = vec_zero();
    for (uint32_t cursor = 0, item = 0; vl_tree_next(&perches->obstacles->tree, &query, &cursor, &item);) {
        if (item > lowest || !vl_is_perch(perches, item)) continue;
        const Surface surface = surface_of(perches->obstacles, item, seat);
        if (is_seat_on(perches, surface)) lowest = item, normal = surface.normal;
    }
    return normal;
}

bool vl_is_way_clear(const Obstacles *obstacles, vec from, vec offset) {
    return obstacles->count == 0 || vl_first_contact(obstacles, from, offset).item == UINT32_MAX;
}

/* A point in the obstacle's bounds. Half are on their top, since one inside a solid is of no use. */
static vec point_near_obstacle(const Perches *perches, size_t obstacle, vec near, uint64_t key, uint32_t id) {
    const Box *box = &perches->obstacles->tree.box;
    const Obstacle *bounds = obstacle_at(perches->obstacles, obstacle);
    vec point = vec_zero();
    for (int axis = 0; axis < axes_of(box); axis++) {
        const RandomBits bits = random_bits(key, id, (uint32_t)axis);
        const bool endless = bounds->extent[axis] >= ENDLESS || bounds->shown.shape == VOLERY_SHAPE_PLANE;
        const float half = endless ? box->size[axis] / 2 : bounds->extent[axis],
                    middle = !endless                   ? bounds->centre[axis]
                             : box->edges == EDGES_OPEN ? near.at[axis]
                                                        : half;
        float low = middle - half, high = middle + half + (axis == 1 ? perches->settings->height : 0);
        if (has_walls(box)) low = maximum(low, 0), high = minimum(high, box->size[axis]);
        const float share = axis == 1 && bits.second & 1 ? 1 : uniform(bits.first);
        point.at[axis] = vl_local_coordinate(box, axis, low + share * (high - low));
    }
    return point;
}

bool vl_draw_seat(const Perches *perches, size_t obstacle, vec near, uint64_t key, uint32_t id, vec *seat) {
    const Obstacles *obstacles = perches->obstacles;
    const Box *box = &obstacles->tree.box;
    const vec point = point_near_obstacle(perches, obstacle, near, key, id);
    const Surface surface = surface_of(obstacles, obstacle, point);
    if (!(surface.normal.at[1] >= perches->settings->least_up)) return false;
    *seat = plus(point, times(perches->settings->height - surface.gap, surface.normal));
    for (int axis = 0; axis < axes_of(box); axis++) {
        seat->at[axis] = vl_local_coordinate(box, axis, seat->at[axis]);
        if (seat->at[axis] != vl_coordinate_inside(box, axis, seat->at[axis])) return false;
    }
    return is_seat_on(perches, surface_of(obstacles, obstacle, *seat)) && vl_is_habitable(obstacles, *seat) &&
           vl_is_way_clear(obstacles, *seat, (vec){{0, perches->settings->spacing, 0}});
}

volery_status vl_check_perches(const Perches *perches, volery_error *error) {
    const Obstacles *obstacles = perches->obstacles;
    const vec centre = times(0.5F, vec_splat(obstacles->tree.box.size));
    size_t count = 0;
    for (size_t obstacle = 0; obstacle < obstacles->count; obstacle++)
        count += vl_is_perch(perches, obstacle);
    if (count == 0)
        return REFUSE(error, "perch.share is above 0, but there is nowhere to perch: %s",
                      obstacles->count == 0 ? "add an obstacle with a surface that faces up, such as a box"
                                            : "set obstacles.list.#.perch to true for an obstacle");
    for (uint32_t attempt = 0; attempt < LEAST_TRIES_EACH + CHECK_TRIES / count; attempt++)
        for (uint32_t obstacle = 0; obstacle < obstacles->count; obstacle++)
            if (vl_is_perch(perches, obstacle) &&
                vl_draw_seat(perches, obstacle, centre, random_key(0, attempt, PURPOSE_PERCH), obstacle,
                             &(vec){{0}}))
                return VOLERY_OK;
    return REFUSE(error,
                  "perch.share is above 0, but there is nowhere to perch: no perch has a surface inside the "
                  "world that slopes less than perch.max_slope and has perch.spacing free above it; add one, "
                  "or change those");
}
