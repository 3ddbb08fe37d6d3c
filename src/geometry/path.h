/* A polyline that boids stream along. */
#ifndef VOLERY_GEOMETRY_PATH_H
#define VOLERY_GEOMETRY_PATH_H

#include "base/memory.h"
#include "space/box.h"

typedef struct Path {
    Buffer vertices; /* a closed path ends with its first again */
    Buffer spheres;  /* a binary heap of bounds, round ever shorter runs of segments */
    size_t segments;
    bool closed;
} Path;

/* Takes at least one point, and drops those that repeat the one before. False without memory. */
bool vl_build_path(const volery_allocator *allocator, Path *path, const vec *points, size_t count,
                   bool closed);
void vl_free_path(const volery_allocator *allocator, Path *path);

typedef struct PathPoint {
    vec offset; /* from it to the boid */
    double arc; /* how far along the path it is */
    float cost; /* the squared distance, and the penalty */
    bool at_end;
} PathPoint;

/* The nearest point, where a segment across the heading counts as `penalty` farther in squared distance, and
 * one against it as twice that. So a boid keeps to its own branch where a path crosses itself. */
PathPoint vl_nearest_on_path(const Path *path, const Box *box, vec position, vec heading, float penalty);

/* From the point at `arc` to the one that is `ahead` further on. An open path goes on straight. */
vec vl_path_chord(const Path *path, double arc, float ahead);

#endif
