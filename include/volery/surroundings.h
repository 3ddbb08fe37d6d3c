/* What is in a world besides its boids, as it stands now, for drawing. To change it, use commands. */
#ifndef VOLERY_SURROUNDINGS_H
#define VOLERY_SURROUNDINGS_H

#include "volery/world.h"

/* These views last as volery_boids's does. Predators take their ids from the same series as boids; a leader's
 * id is its index in the scene's `leaders`. */
VOLERY_API const volery_flock *volery_predators(const volery_world *world);
VOLERY_API const volery_flock *volery_leaders(const volery_world *world);

typedef enum volery_shape {
    VOLERY_SHAPE_BALL = 0,
    VOLERY_SHAPE_BOX = 1,
    VOLERY_SHAPE_PILLAR = 2,
    VOLERY_SHAPE_PLANE = 3
} volery_shape;

/* All that is within `radius` of a box, or all that is behind a plane. */
typedef struct volery_obstacle {
    volery_shape shape;
    float position[3];  /* from the flock's origin: the centre, or a point on the plane */
    float half_size[3]; /* zero for a ball; a pillar in 3D is endless along y, and has 1e15 there */
    float radius;       /* zero for a box */
    float direction[3]; /* the unit vector out of a plane */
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

#endif
