/* A grid over a mesh that holds, for each cell's centre, the way from the nearest surface. With it, a boid
 * that is not about to touch the mesh reads one cell, however many triangles there are. */
#ifndef VOLERY_GEOMETRY_DISTANCE_FIELD_H
#define VOLERY_GEOMETRY_DISTANCE_FIELD_H

#include "base/memory.h"

/* Where a point lies among the closed surfaces of a mesh. */
typedef enum MeshSide {
    SIDE_UNKNOWN,
    SIDE_OUTSIDE,
    SIDE_INSIDE,
    SIDE_NESTED /* inside two of them, as in a boulder in a cave */
} MeshSide;

typedef struct FieldCell {
    float distance;
    uint32_t packed; /* from the lowest bit: the normal as three signed numbers of 10 bits, and a MeshSide */
} FieldCell;

#define FIELD_NORMAL_UNIT 511.0F

/* Distances of up to this many cells are exact. A longer one is at most FIELD_STRETCH times the true one,
 * plus FIELD_SLACK cells. */
#define FIELD_BAND 2.0F
#define FIELD_STRETCH 1.14F
#define FIELD_SLACK 1.9F

typedef struct DistanceField {
    FieldCell *cells; /* x runs fastest */
    int size[3];
    float first[3]; /* the centre of the first cell */
    float spacing;
    float floor; /* a lower point is as far from the mesh as the one at this y above it */
    Buffer storage;
} DistanceField;

#endif
