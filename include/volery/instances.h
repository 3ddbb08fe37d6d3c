/* Instances: what a renderer needs for each boid, at a step or between two.
 *
 * A bank and a wingbeat depend on the past, so an instancer follows one flock from call to call. It never
 * changes the flight, and is no part of a checkpoint or a snapshot. */
#ifndef VOLERY_INSTANCES_H
#define VOLERY_INSTANCES_H

#include "volery/world.h"

typedef struct volery_instancer volery_instancer;

/* A NULL allocator means malloc. Returns NULL when out of memory. */
VOLERY_API volery_instancer *volery_instancer_create(const volery_allocator *allocator);
VOLERY_API void volery_instancer_destroy(volery_instancer *instancer);

/* The scale of the matrices; 1 at first. */
VOLERY_API volery_status volery_instancer_set_scale(volery_instancer *instancer, float scale,
                                                    volery_error *error);

/* The beats of wing or tail in a reference step, at full speed; 1/16 at first. */
VOLERY_API volery_status volery_instancer_set_beat(volery_instancer *instancer, float beats,
                                                   volery_error *error);

/* Your arrays, with an entry for each row of the flock. Any may be NULL.
 *
 * A transform places a model whose nose points along +x and whose back points along +y. The nose follows the
 * velocity, and the back leans into turns; at level flight it points along +y in 3D, and along +z in 2D. */
typedef struct volery_instances {
    float *matrices;    /* 16 each, column by column, as OpenGL and three.js take them */
    float *positions;   /* 3 each; z is 0 in 2D */
    float *rotations;   /* 4 each: a unit quaternion x, y, z, w, with w at least 0 */
    float *phases;      /* of the wingbeat or the tail, from 0 to below 1; it stands still at rest */
    uint8_t *behaviors; /* a volery_behavior */
    double origin[3];   /* the point of the scene that positions are measured from */
} volery_instances;

/* Fills the arrays for `flock`, as it was `fraction` (0 to 1) of the way through the world's last step. The
 * flock is volery_boids, volery_predators or volery_leaders, or a view of your own with some of their rows.
 *
 * Call it in every frame, with the same instancer for the same flock. Boids may have come and gone, and any
 * number of steps may have passed or been rolled back. It allocates only when the flock has grown. */
VOLERY_API volery_status volery_fill_instances(volery_instancer *instancer, volery_world *world,
                                               const volery_flock *flock, float fraction,
                                               const volery_instances *instances, volery_error *error);

/* The same for `count` rows from `first`, a multiple of 16, which go to the starts of the arrays. This fills
 * a large flock in batches. In each frame, begin with the batch at row 0, and pass the whole flock to all. */
VOLERY_API volery_status volery_fill_instance_rows(volery_instancer *instancer, volery_world *world,
                                                   const volery_flock *flock, size_t first, size_t count,
                                                   float fraction, const volery_instances *instances,
                                                   volery_error *error);

#endif
