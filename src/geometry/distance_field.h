/* A grid over a mesh that holds, for each cell's centre, the way from the nearest surface. With it, a boid
 * that is not about to touch the mesh reads one cell, however many triangles there are. */
#ifndef VOLERY_GEOMETRY_DISTANCE_FIELD_H
#define VOLERY_GEOMETRY_DISTANCE_FIELD_H

#include "base/memory.h"
#include "simd/wide.h"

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

/* A lower bound on the true distance from a cell's centre. */
INLINE wide certain_distance(wide distance, wide spacing) {
    const wide far = mul(sub(distance, mul(splat(FIELD_SLACK), spacing)), splat(1 / FIELD_STRETCH));
    return mul(maximum(minimum(distance, mul(splat(FIELD_BAND), spacing)), far), splat(0.99F));
}

typedef struct DistanceField {
    FieldCell *cells; /* x runs fastest */
    int size[3];
    float first[3]; /* the centre of the first cell */
    float spacing;
    float floor; /* a lower point is as far from the mesh as the one at this y above it */
    Buffer storage;
} DistanceField;

#endif
