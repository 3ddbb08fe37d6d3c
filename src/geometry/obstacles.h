/* Obstacles: their shapes, their index, and keeping agents out of them. */
#ifndef VOLERY_GEOMETRY_OBSTACLES_H
#define VOLERY_GEOMETRY_OBSTACLES_H

#include "scene/settings.h"
#include "space/aabb_tree.h"
#include "space/agents.h"
#include "volery/surroundings.h"

typedef struct Obstacle {
    float centre[3]; /* of its bounds */
    float skin;      /* exceeds the rounding error of a distance to it */
    bool plain;      /* convex, solid and not turned */
    bool turned;
    uint8_t dimensions;
    volery_obstacle shown;
    float extent[3]; /* half of its bounds, whether it is hollow or not */
    float middle[3]; /* the centre in the frame of a mesh or polygon */
    const struct Mesh *mesh;
} Obstacle;

/* The scene's obstacles as seen from the origin. They are derived, and rebuilt when `stale`. */
typedef struct Obstacles {
    Buffer storage, outlines;
    size_t count;
    AabbTree tree;
    double origin[3];
    uint64_t revision; /* counts the rebuilds */
    bool stale;
    bool has_faceted, has_hollow;
    Aabb room;           /* what the box and the bounds of all hollow shapes share */
    uint32_t free_point; /* a trial point that was last found to be free */
} Obstacles;

/* Meshes, terrain and polygons, which geometry/faceted.h answers for. */
#define is_faceted(obstacle) (!ON_DEVICE && (obstacle)->shown.shape >= VOLERY_SHAPE_MESH)

/* Whether it is terrain whose ground reaches without end along this axis, beyond its extent. */
static inline bool is_bottomless(const Obstacle *obstacle, int axis) {
    return obstacle->shown.shape == VOLERY_SHAPE_TERRAIN && obstacle->shown.axes[1][axis] != 0;
}

/* A device works on a copy, of which its compiler loads only what is used. */
#if ON_DEVICE
#define obstacle_at(obstacles, index)                                                                        \
    ((__private const Obstacle[]){((GLOBAL const Obstacle *)(obstacles)->storage.data)[index]})
#else
static inline const Obstacle *obstacle_at(const Obstacles *obstacles, size_t index) {
    return (const Obstacle *)obstacles->storage.data + index;
}
#endif

/* Reserves memory for the scene's obstacles and builds them; rejects them when they fill the box. */
volery_status vl_build_obstacles(Obstacles *obstacles, const volery_scene *scene, const Settings *settings,
                                 const double origin[3], volery_error *error);

/* The same when only one record of the list has changed. Usually only that obstacle has to be tested. */
volery_status vl_update_obstacle(Obstacles *obstacles, const volery_scene *scene, const Settings *settings,
                                 const double origin[3], size_t index, volery_error *error);

/* One record of the list. A polygon has no outline yet, and a mesh is NULL until it has been built. */
Obstacle vl_listed_obstacle(const volery_scene *scene, const Box *box, const double origin[3], size_t index);

/* Whether a ball of the list lies over any of these. It needs no index, so stale obstacles will do. */
bool vl_obstacle_covers(const volery_scene *scene, const Box *box, const double origin[3], size_t index,
                        const Agents *agents);

/* Rebuilds stale obstacles. It never allocates. */
void vl_refresh_obstacles(Obstacles *obstacles, const volery_scene *scene, const Settings *settings,
                          const double origin[3]);
void vl_free_obstacles(const volery_allocator *allocator, Obstacles *obstacles);

/* An obstacle of the layout, in the scene's coordinates. */
typedef struct LayoutObstacle {
    volery_shape shape;
    double position[3], radius;
} LayoutObstacle;

size_t vl_layout_count(const volery_scene *scene);
LayoutObstacle vl_layout_obstacle(const volery_scene *scene, size_t index);

/* The point at these shares, from 0 to 1, of the sides of `room`. */
vec vl_point_in_room(const Obstacles *obstacles, vec shares);

/* Finds the first free trial point of the box, or of the room inside hollow shapes. */
bool vl_find_free_point(const Obstacles *obstacles, uint32_t *trial, vec *free_point);

/* Negative if a point at this offset lies in the obstacle, and the more so the deeper. */
float vl_overlap(const Obstacle *obstacle, vec offset);

/* Whether an agent may start at a point: it is in no obstacle, and on the right side of meshes with holes. */
bool vl_is_habitable(const Obstacles *obstacles, vec point);

/* The obstacle that a point is deepest in, or NULL. */
const Obstacle *vl_obstacle_containing(const Obstacles *obstacles, vec point);

/* Puts every agent that is inside an obstacle outside, and returns how many were. */
size_t vl_push_out_of_obstacles(const Obstacles *obstacles, Agents *agents, uint64_t key);

/* Moves for `dt`, bouncing off any obstacle or wall on the way. */
void vl_move_with_collisions(const Obstacles *obstacles, float dt, float position[3], float velocity[3]);

/* The fraction of a move that is free, and the surface that is hit there. */
typedef struct Contact {
    float share;
    vec normal;    /* zero for nothing */
    uint32_t item; /* UINT32_MAX for none, or for a wall of the box */
} Contact;

/* Casts a segment from a free point. On a torus it ends after half a lap. */
Contact vl_first_contact(const Obstacles *obstacles, vec point, vec stride);

typedef struct Surface {
    wide gap; /* negative inside, or too near to be sure */
    vec normal;
    wide skin;
} Surface;

/* The nearest surface of any shape, for one point at this offset from it. */
Surface vl_nearest_surface(const Obstacle *obstacle, vec offset);

INLINE vec offset_from(const Obstacle *obstacle, const Box *box, vec point) {
    return offset_between(box, vec_splat(obstacle->centre), point);
}

/* A lower bound on the distance to any image of an obstacle, from the offset to the nearest. */
INLINE wide gap_to_bounds(const Obstacle *obstacle, vec offset) {
    wide gap = zero();
    EACH_AXIS(axis)
        if (!is_bottomless(obstacle, axis))
            gap = maximum(gap, sub(absolute(offset.at[axis]), splat(obstacle->extent[axis])));
    return gap;
}

INLINE vec to_own_axes(const Obstacle *obstacle, vec way) {
    if (!obstacle->turned) return way;
    vec own;
    EACH_AXIS(axis) own.at[axis] = dot(way, vec_splat(obstacle->shown.axes[axis]));
    return own;
}

INLINE vec to_world_axes(const Obstacle *obstacle, vec own) {
    if (!obstacle->turned) return own;
    vec way = vec_zero();
    EACH_AXIS(axis) way = plus(way, times(own.at[axis], vec_splat(obstacle->shown.axes[axis])));
    return way;
}

/* An offset as a point in the frame of a mesh or polygon. */
INLINE vec local_point(const Obstacle *obstacle, vec offset) {
    vec own = to_own_axes(obstacle, offset);
    EACH_AXIS(axis)
        own.at[axis] =
            add(splat(obstacle->middle[axis]), mul(own.at[axis], splat(1 / obstacle->shown.scale[axis])));
    return own;
}

/* A ball, a box and a pillar are all that is within a radius of a box. */
INLINE Surface rounded_box_surface(const Obstacle *obstacle, vec offset) {
    EACH_AXIS(axis) {
        const float half = obstacle->shown.half_size[axis];
        offset.at[axis] = sub(offset.at[axis], clamp(offset.at[axis], splat(-half), splat(half)));
    }
    const wide distance = length(offset);
    return (Surface){sub(distance, splat(obstacle->shown.radius)), direction(offset, distance),
                     splat(obstacle->skin)};
}

/* The same surface from within. */
INLINE Surface hollow_surface(const Obstacle *obstacle, vec offset) {
    Surface surface = rounded_box_surface(obstacle, offset);
    surface.gap = negate(surface.gap);
    surface.normal = minus(vec_zero(), surface.normal);
    if (obstacle->shown.shape != VOLERY_SHAPE_BOX) return surface;
    const mask inside = is_zero(surface.normal);
    surface.gap = choose(inside, splat(4 * FARTHEST), surface.gap);
    EACH_AXIS(axis) {
        if (axis == obstacle->dimensions) break;
        const wide gap = sub(splat(obstacle->shown.half_size[axis]), absolute(offset.at[axis]));
        const mask nearer = both(inside, less(gap, surface.gap));
        vec normal = vec_zero();
        normal.at[axis] = choose(less(offset.at[axis], zero()), splat(1), splat(-1));
        surface.normal = vec_choose(nearer, normal, surface.normal);
        surface.gap = choose(nearer, gap, surface.gap);
    }
    return surface;
}

/* An endless shape's rounding error grows with the offset. */
INLINE Surface with_growing_skin(Surface surface, vec offset) {
    EACH_AXIS(axis) surface.skin = add(surface.skin, mul(absolute(offset.at[axis]), splat(0x1p-20F)));
    return surface;
}

INLINE Surface plain_surface(const Obstacle *obstacle, vec offset) {
    Surface surface;
    if (obstacle->shown.shape == VOLERY_SHAPE_PLANE) {
        const vec normal = vec_splat(obstacle->shown.direction);
        surface = with_growing_skin((Surface){dot(offset, normal), normal, splat(obstacle->skin)}, offset);
    } else {
        surface = rounded_box_surface(obstacle, offset);
    }
    surface.gap = sub(surface.gap, surface.skin);
    return surface;
}

/* The nearest surface of a ball, box, pillar or plane, for a point at this offset from it. */
static inline Surface surface_at(const Obstacle *obstacle, vec offset) {
    if (obstacle->plain) return plain_surface(obstacle, offset);
    const vec own = to_own_axes(obstacle, offset);
    Surface surface =
        obstacle->shown.hollow ? hollow_surface(obstacle, own) : rounded_box_surface(obstacle, own);
    if (obstacle->turned) surface = with_growing_skin(surface, offset);
    return (Surface){sub(surface.gap, surface.skin), to_world_axes(obstacle, surface.normal), surface.skin};
}

#endif
