/* The loops that the Blender add-on needs, which are too tight for Python. This is not a public API.
 *
 * volery_blender/library.py mirrors these declarations for ctypes. */
#ifndef VOLERY_BINDINGS_BLENDER_BRIDGE_BRIDGE_H
#define VOLERY_BINDINGS_BLENDER_BRIDGE_BRIDGE_H

#include "volery/volery.h"

/* Blender's space has z up, and its own origin and unit. */
typedef struct bridge_space {
    double origin[3]; /* in the scene's coordinates */
    double metres;    /* in one of Blender's units */
} bridge_space;

/* The boids in the order of their ids, and then the predators, in Blender's space. */
typedef struct bridge_points {
    size_t count;
    float *position, *velocity, *rotation; /* three each; a rotation is XYZ Euler angles */
    float *phase;
    float *fold;                      /* of the wings, from 0 to 1 */
    int32_t *id, *species, *behavior; /* a predator's species is -1 */
} bridge_points;

VOLERY_API size_t bridge_count(const volery_world *world);

/* Fills arrays for bridge_count points. `before` has those of `seconds` earlier, or is NULL. The first
 * instancer follows the boids, and the second the predators. */
VOLERY_API volery_status bridge_fill_points(volery_world *world, volery_instancer *const instancers[2],
                                            const bridge_space *space, const bridge_points *before,
                                            float seconds, const bridge_points *points, volery_error *error);

#endif
