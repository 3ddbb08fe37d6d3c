/* Exact collision of agents with obstacles. Few agents come this close to one, so the code is scalar. */
#include <float.h>

#include "geometry/faceted.h"
#include "simd/random.h"

enum { MAX_LEGS = 16, MAX_APPROACHES = 24, MAX_PUSHES = 8, HOPS = 160, HOPS_PER_DOUBLING = 4 };

float vl_overlap(const Obstacle *obstacle, vec offset) {
    return is_faceted(obstacle) ? vl_faceted_overlap(obstacle, offset) : surface_at(obstacle, offset).gap;
}

Surface vl_nearest_surface(const Obstacle *obstacle, vec offset) {
    return is_faceted(obstacle) ? vl_faceted_surface(obstacle, offset) : surface_at(obstacle, offset);
}

const Obstacle *vl_obstacle_containing(const Obstacles *obstacles, vec point) {
    const Aabb query = vl_aabb_of(point.at, point.at, 0);
    const Obstacle *deepest = NULL;
    float least = 0;
    for (uint32_t cursor = 0, item = 0; vl_tree_next(&obstacles->tree, &query, &cursor, &item);) {
        const Obstacle *obstacle = obstacle_at(obstacles, item);
        const float gap = vl_overlap(obstacle, offset_from(obstacle, &obstacles->tree.box, point));
        if (gap < least || (deepest && gap == least && obstacle < deepest)) least = gap, deepest = obstacle;
    }
    return deepest;
}

bool vl_is_habitable(const Obstacles *obstacles, vec point) {
    if (vl_obstacle_containing(obstacles, point)) return false;
    const Aabb query = vl_aabb_of(point.at, point.at, 0);
    for (uint32_t cursor = 0, item = 0;
         obstacles->has_faceted && vl_tree_next(&obstacles->tree, &query, &cursor, &item);) {
        const Obstacle *obstacle = obstacle_at(obstacles, item);
        if (!vl_faceted_admits(obstacle, offset_from(obstacle, &obstacles->tree.box, point))) return false;
    }
    return true;
}

static vec moved(const Box *box, vec point, vec stride) {
    vec velocity = vec_zero();
    return move_in_box(box, point, stride, &velocity);
}

static vec any_direction(const Box *box, RandomBits bits) {
    return box->dimensions == 3 ? random_direction(bits) : random_level_direction(bits);
}

/* The shortest move out of one obstacle. */
static vec penetration_vector(const Obstacle *obstacle, const Box *box, vec point, RandomBits bits) {
    const vec offset = offset_from(obstacle, box, point);
    const Surface surface = vl_nearest_surface(obstacle, offset);
    const float outward = 2 * surface.skin - surface.gap;
    if (!is_zero(surface.normal)) return times(outward, surface.normal);
    if (obstacle->shown.shape != VOLERY_SHAPE_BOX) {
        vec way = any_direction(box, bits);
        if (obstacle->shown.half_size[1] > 0) way.at[1] = 0;
        return times(outward, to_world_axes(obstacle, unit(way)));
    }
    const vec own = to_own_axes(obstacle, offset);
    vec way = vec_zero();
    float shallowest = FLT_MAX;
    for (int axis = 0; axis < axes_of(box); axis++) {
        const float depth = obstacle->shown.half_size[axis] - fabsf(own.at[axis]);
        if (depth >= shallowest) continue;
        shallowest = depth;
        way = vec_zero();
        way.at[axis] = own.at[axis] < 0 ? -(depth + outward) : depth + outward;
    }
    return to_world_axes(obstacle, way);
}

/* Pushes straight out if that ends in free space. Otherwise tries ever longer random hops, and finally any
 * free point. */
static vec free_point_near(const Obstacles *obstacles, vec point, uint64_t key, uint32_t id) {
    const Box *box = &obstacles->tree.box;
    vec tried = point;
    for (uint32_t push = 0; push < MAX_PUSHES; push++) {
        const Obstacle *obstacle = vl_obstacle_containing(obstacles, tried);
        if (!obstacle) return tried;
        tried = moved(box, tried, penetration_vector(obstacle, box, tried, random_bits(key, id, push)));
    }
    float reach = longest_side(box) * 0x1p-10F;
    for (uint32_t hop = 1; hop <= HOPS; hop++) {
        tried = moved(box, point, times(reach, any_direction(box, random_bits(key, id, MAX_PUSHES + hop))));
        if (!vl_obstacle_containing(obstacles, tried)) return tried;
        if (hop % HOPS_PER_DOUBLING == 0 && (box->edges == EDGES_OPEN || reach < longest_side(box)))
            reach *= 2;
    }
    uint32_t trial = 0;
    return vl_find_free_point(obstacles, &trial, &tried) ? tried : point;
}

size_t vl_push_out_of_obstacles(const Obstacles *obstacles, Agents *agents, uint64_t key) {
    size_t inside = 0;
    for (size_t row = 0; obstacles->count > 0 && row < agents->count; row++) {
        vec point;
        read_row(agents->position, row, point.at);
        if (!vl_obstacle_containing(obstacles, point)) continue;
        point = free_point_near(obstacles, point, key, agents->id[row]);
        write_row(agents->position, row, point.at);
        inside++;
    }
    return inside;
}

/* Of two contacts at one place the lower item wins, whatever the order of the tree. */
static void keep_earlier(Contact *contact, float share, vec normal, uint32_t item) {
    if (share < contact->share || (share == contact->share && item < contact->item))
        *contact = (Contact){share, normal, item};
}

/* Conservative advancement. A convex shape lies behind its tangent plane at the nearest point:
 * moving up to that plane is safe, and a move that leads away from it never hits the shape. */
static void advance_to_contact(const Obstacle *obstacle, uint32_t item, vec offset, vec stride,
                               Contact *contact) {
    float share = 0;
    for (int step = 0; share <= contact->share; step++) {
        const Surface surface = surface_at(obstacle, plus(offset, times(share, stride)));
        const float closing = -dot(stride, surface.normal);
        if (closing <= 0) return;
        if (surface.gap <= 3 * surface.skin || step == MAX_APPROACHES) {
            keep_earlier(contact, share, surface.normal, item);
            return;
        }
        share += (surface.gap - 2 * surface.skin) / closing;
    }
}

/* From inside a convex shape, where a move leaves it can be solved for. */
static void leave_hollow(const Obstacle *obstacle, uint32_t item, vec offset, vec stride, Contact *contact) {
    const volery_obstacle *shape = &obstacle->shown;
    const float margin = 3 * surface_at(obstacle, offset).skin;
    offset = to_own_axes(obstacle, offset);
    stride = to_own_axes(obstacle, stride);
    if (shape->shape == VOLERY_SHAPE_BOX) {
        EACH_AXIS(axis) {
            if (stride.at[axis] == 0) continue;
            vec normal = vec_zero();
            normal.at[axis] = stride.at[axis] < 0 ? 1 : -1;
            const float free_distance = shape->half_size[axis] - margin + normal.at[axis] * offset.at[axis];
            keep_earlier(contact, maximum(free_distance, 0) / fabsf(stride.at[axis]),
                         to_world_axes(obstacle, normal), item);
        }
        return;
    }
    if (shape->half_size[1] > 0) offset.at[1] = stride.at[1] = 0;
    const float size = length(stride);
    if (size < SHORTEST) return;
    const vec way = direction(stride, size), aside = across(offset, way);
    const float half_chord = root(maximum(square(shape->radius - margin) - dot(aside, aside), 0));
    const float distance = maximum(half_chord - dot(offset, way), 0);
    const vec inward = minus(vec_zero(), unit(plus(offset, times(distance, way))));
    keep_earlier(contact, distance / size, to_world_axes(obstacle, inward), item);
}

/* It looks a little beyond the move, and stops short of the surface. */
static void cast_at_facets(const Obstacle *obstacle, uint32_t item, vec offset, vec stride,
                           Contact *contact) {
    const float size = length(stride), margin = 3 * obstacle->skin;
    if (size < SHORTEST) return;
    const float reach = contact->share + 16 * margin / size;
    float share = 0;
    vec normal;
    if (!vl_faceted_cast(obstacle, offset, plus(offset, times(reach, stride)), &share, &normal)) return;
    const float closing = -dot(stride, normal);
    keep_earlier(contact, closing > 0 ? maximum(share * reach - margin / closing, 0) : 0, normal, item);
}

/* On a torus a leg is at most half a lap, so on each axis it can meet only the nearest image and the next. */
static void sweep_obstacle(const Obstacles *obstacles, uint32_t item, vec point, vec stride,
                           Contact *contact) {
    const Box *box = &obstacles->tree.box;
    const Obstacle *obstacle = obstacle_at(obstacles, item);
    const vec nearest = offset_from(obstacle, box, point);
    if (obstacle->shown.hollow && !is_faceted(obstacle)) {
        leave_hollow(obstacle, item, nearest, stride, contact);
        return;
    }
    const unsigned images = box->edges == EDGES_WRAP ? 1U << axes_of(box) : 1;
    for (unsigned image = 0; image < images; image++) {
        vec offset = nearest;
        EACH_AXIS(axis)
            if (image >> axis & 1)
                offset.at[axis] += stride.at[axis] < 0 ? box->size[axis] : -box->size[axis];
        if (is_faceted(obstacle))
            cast_at_facets(obstacle, item, offset, stride, contact);
        else
            advance_to_contact(obstacle, item, offset, stride, contact);
    }
}

static Contact sweep_edges(const Box *box, vec point, vec stride) {
    Contact contact = {1, vec_zero(), UINT32_MAX};
    for (int axis = 0; axis < axes_of(box) && box->edges != EDGES_OPEN; axis++) {
        const float along = stride.at[axis],
                    to_wall = along < 0 ? point.at[axis] : box->size[axis] - point.at[axis];
        const float free_distance = has_walls(box) ? to_wall : box->size[axis] / 2;
        if (!(free_distance < fabsf(along) * contact.share)) continue;
        contact = (Contact){free_distance / fabsf(along), vec_zero(), UINT32_MAX};
        if (has_walls(box)) contact.normal.at[axis] = 1;
    }
    return contact;
}

Contact vl_first_contact(const Obstacles *obstacles, vec point, vec stride) {
    Contact contact = sweep_edges(&obstacles->tree.box, point, stride);
    const vec end = plus(point, times(contact.share, stride));
    vec low, high;
    EACH_AXIS(axis)
        low.at[axis] = minimum(point.at[axis], end.at[axis]),
        high.at[axis] = maximum(point.at[axis], end.at[axis]);
    const Aabb query = vl_aabb_of(low.at, high.at, 0);
    for (uint32_t cursor = 0, item = 0; vl_tree_next(&obstacles->tree, &query, &cursor, &item);)
        sweep_obstacle(obstacles, item, point, stride, &contact);
    return contact;
}

/* Whether rounding has put the end of a free move in or beyond an obstacle. A path that is checked from one
 * stored position to the next cannot slip through a sheet. */
static bool ends_badly(const Obstacles *obstacles, vec point, vec end) {
    const Box *box = &obstacles->tree.box;
    if (!ON_DEVICE && !obstacles->has_faceted) return vl_obstacle_containing(obstacles, end) != NULL;
    const vec stride = offset_between(box, point, end);
    const Aabb query = vl_aabb_of(end.at, end.at, length(stride));
    for (uint32_t cursor = 0, item = 0; vl_tree_next(&obstacles->tree, &query, &cursor, &item);) {
        const Obstacle *obstacle = obstacle_at(obstacles, item);
        const vec from = offset_from(obstacle, box, point), to = offset_from(obstacle, box, end);
        /* Across the seam of a torus the offset leaps to another image. */
        const bool leaps =
            box->edges == EDGES_WRAP && length(minus(minus(to, from), stride)) > 8 * obstacle->skin;
        const bool blocks = is_faceted(obstacle) && !leaps ? vl_faceted_blocks(obstacle, from, to)
                                                           : vl_overlap(obstacle, to) < 0;
        if (blocks) return true;
    }
    return false;
}

void vl_move_with_collisions(const Obstacles *obstacles, float dt, float position[3], float velocity[3]) {
    vec point = vec_splat(position), moving = vec_splat(velocity);
    for (int leg = 0; leg < MAX_LEGS && dt > 0; leg++) {
        const vec stride = times(dt, moving);
        const Contact contact = vl_first_contact(obstacles, point, stride);
        const vec end = moved(&obstacles->tree.box, point, times(contact.share, stride));
        if (ends_badly(obstacles, point, end)) {
            moving = times(-1, moving);
            break;
        }
        /* Nor may bounces lead round a corner, so that a track's line from step to step crosses nothing. */
        if (leg > 0 && obstacles->has_faceted && ends_badly(obstacles, vec_splat(position), end)) break;
        point = end;
        moving = minus(moving, times(2 * dot(moving, contact.normal), contact.normal));
        dt *= 1 - contact.share;
    }
    memcpy(position, point.at, sizeof point.at);
    memcpy(velocity, moving.at, sizeof moving.at);
}
