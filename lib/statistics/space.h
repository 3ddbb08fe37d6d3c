/* The space that animals move in: its dimensions, whether it wraps, and its walls. */
#ifndef VOLERY_STATISTICS_SPACE_H
#define VOLERY_STATISTICS_SPACE_H

#include "volery/scene.h"

typedef enum WallShape { WALLS_NONE, WALLS_BOX, WALLS_ROUND } WallShape;

typedef struct Walls {
    WallShape shape;
    double low[3], high[3]; /* the corners of the box, or of the box round the circle or sphere */
} Walls;

typedef struct Space {
    int dimensions;
    double torus[3]; /* its sides, or zeros */
    Walls walls;
} Space;

/* The walls are the first hollow ball among the obstacles, or else the box, if boids cannot leave it. */
Space space_of_scene(const volery_scene *scene);

/* The index of the first hollow ball among its obstacles, or -1. */
int round_wall_of_scene(const volery_scene *scene);

/* To the nearest wall; negative outside. */
double wall_distance(const Space *space, const double position[3]);

static inline double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The keys of the box's size along each axis. */
extern const char *const world_side_keys[3];

#endif
