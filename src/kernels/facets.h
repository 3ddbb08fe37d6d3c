/* What a group of boids senses of a mesh, terrain or polygon. */
#ifndef VOLERY_KERNELS_FACETS_H
#define VOLERY_KERNELS_FACETS_H

#include "geometry/obstacles.h"

typedef struct Sensed {
    wide gap; /* good enough to steer by, where it is less than the reach */
    vec normal;
    wide clearance; /* never more than the true gap */
} Sensed;

/* Cells of the distance field that are smaller than `tolerance` are trusted even where the surface is. */
Sensed KERNEL(vl_sense_facets)(const Obstacle *obstacle, vec offset, mask lanes, float reach,
                               float tolerance);

#endif
