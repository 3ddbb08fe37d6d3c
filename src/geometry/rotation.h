/* A rotation that a scene gives as three angles. */
#ifndef VOLERY_GEOMETRY_ROTATION_H
#define VOLERY_GEOMETRY_ROTATION_H

#include "scene/scene.h"

/* Reads the three keys from `first` on as degrees about the world's x, then y, then z; in 2D only z counts.
 * axes[k] gets where the unit vector along axis k ends up. False if nothing turns. */
bool vl_read_rotation(const volery_scene *scene, Address first, float axes[3][3]);

#endif
