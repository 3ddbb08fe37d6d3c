/* What is in a world besides its boids, as it stands now, for drawing. To change it, use commands. */
#ifndef VOLERY_SURROUNDINGS_H
#define VOLERY_SURROUNDINGS_H

#include "volery/assets.h"

/* These views last as volery_boids's does. Predators take their ids from the same series as boids; a leader's
 * id is its index in the scene's `leaders`. */
VOLERY_API const volery_flock *volery_predators(const volery_world *world);
VOLERY_API const volery_flock *volery_leaders(const volery_world *world);

typedef enum volery_shape {
    VOLERY_SHAPE_BALL = 0,
    VOLERY_SHAPE_BOX = 1,
    VOLERY_SHAPE_PILLAR = 2,
    VOLERY_SHAPE_PLANE = 3,
    VOLERY_SHAPE_MESH = 4,
    VOLERY_SHAPE_TERRAIN = 5,
    VOLERY_SHAPE_POLYGON = 6
} volery_shape;

/* All that is within `radius` of a box, all that is behind a plane, or a mesh, terrain or polygon. A point p
 * of those three lies at position + the sum over k of p[k] * scale[k] * axes[k]. */
typedef struct volery_obstacle {
    volery_shape shape;
    float position[3];  /* from the flock's origin: the centre, a point on the plane, or a mesh's zero */
    float half_size[3]; /* along its axes; zero for a ball; a pillar in 3D is endless, and has 1e15 for y */
    float radius;       /* zero but for a ball or a pillar */
    float direction[3]; /* the unit vector out of a plane, which has its rotation and `hollow` in it */
    bool hollow;        /* boids live inside it */
    float axes[3][3];   /* where its own x, y and z point */
    float scale[3];     /* 1 for the first four shapes, whose sizes have the scale in them */

    const volery_asset *mesh; /* the triangles of a mesh or terrain, with a name for their content; or NULL */
    const float *outline;     /* x and y of each of a polygon's corners; or NULL */
    size_t outline_count;
} volery_obstacle;

typedef enum volery_influence_kind {
    VOLERY_INFLUENCE_ATTRACTOR = 0,
    VOLERY_INFLUENCE_REPULSOR = 1,
    VOLERY_INFLUENCE_TETHER = 2,
    VOLERY_INFLUENCE_GOAL = 3,
    VOLERY_INFLUENCE_WIND = 4,
    VOLERY_INFLUENCE_PATH = 5, /* for these two, `position` is how far their points have been moved */
    VOLERY_INFLUENCE_SHAPE = 6
} volery_influence_kind;

typedef struct volery_influence {
    volery_influence_kind kind;
    float position[3]; /* from the flock's origin, wherever its leader has carried it */
    float radius;      /* 1e18 where it acts everywhere */
    float weight;
    float direction[3]; /* the unit vector of a wind */
} volery_influence;

/* Record `index`, or NULL past the last; it lasts until the world changes. The obstacles are those of
 * `obstacles.list`, then those of the layout. The influences are those of `influences`. */
VOLERY_API const volery_obstacle *volery_obstacle_at(volery_world *world, size_t index);
VOLERY_API const volery_influence *volery_influence_at(volery_world *world, size_t index);

/* A path's points, or places that cover a shape. Point p stands at `position` + p[0] axes[0] + p[1] axes[1] +
 * p[2] axes[2], from the flock's origin. */
typedef struct volery_guide {
    const float *points; /* x, y and z of each */
    size_t point_count;
    bool closed; /* a path's last point is joined to its first */
    float position[3], axes[3][3];
} volery_guide;

/* For an influence that is a path or a shape; otherwise, or if an allocation fails, NULL. It lasts until the
 * world changes. */
VOLERY_API const volery_guide *volery_guide_of(volery_world *world, size_t influence);

#endif
