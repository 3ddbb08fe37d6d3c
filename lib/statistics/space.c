/* Finds a scene's walls, and distances to walls. */
#include "lib/statistics/space.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const world_side_keys[3] = {"world.width", "world.height", "world.depth"};

static double obstacle_number(const volery_scene *scene, int index, const char *field) {
    char key[64];
    snprintf(key, sizeof key, "obstacles.list.%d.%s", index, field);
    return volery_scene_number(scene, key);
}

int round_wall_of_scene(const volery_scene *scene) {
    for (int i = 0; i < (int)volery_scene_number(scene, "obstacles.list"); i++)
        if (obstacle_number(scene, i, "hollow") == 1 && obstacle_number(scene, i, "shape") == 0) return i;
    return -1;
}

Space space_of_scene(const volery_scene *scene) {
    static const char *const axes[] = {"x", "y", "z"};
    const char *edges = volery_scene_text(scene, "world.edges");
    const bool wraps = strcmp(edges, "wrap") == 0;
    const int dimensions = volery_scene_number(scene, "dimensions") == 3 ? 3 : 2;
    Space space = {.dimensions = dimensions};
    if (!wraps && strcmp(edges, "open") != 0) space.walls.shape = WALLS_BOX;
    for (int axis = 0; axis < dimensions; axis++)
        (wraps ? space.torus : space.walls.high)[axis] = volery_scene_number(scene, world_side_keys[axis]);
    const int wall = round_wall_of_scene(scene);
    for (int axis = 0; wall >= 0 && axis < dimensions; axis++) {
        const double centre = obstacle_number(scene, wall, axes[axis]);
        space.walls.shape = WALLS_ROUND;
        space.walls.low[axis] = centre - obstacle_number(scene, wall, "radius");
        space.walls.high[axis] = centre + obstacle_number(scene, wall, "radius");
    }
    return space;
}

double wall_distance(const Space *space, const double position[3]) {
    const Walls *walls = &space->walls;
    double nearest = INFINITY, squared = 0;
    for (int axis = 0; axis < space->dimensions; axis++) {
        const double below = position[axis] - walls->low[axis], above = walls->high[axis] - position[axis];
        nearest = fmin(nearest, below < above ? below : above);
        squared += (below - above) * (below - above) / 4;
    }
    return walls->shape == WALLS_BOX ? nearest : (walls->high[0] - walls->low[0]) / 2 - sqrt(squared);
}
