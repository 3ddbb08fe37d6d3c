/* Where on the obstacles a boid can sit. Seats are drawn at random and never stored, so obstacles may move.
 */
#ifndef VOLERY_GEOMETRY_PERCHES_H
#define VOLERY_GEOMETRY_PERCHES_H

#include "geometry/obstacles.h"

typedef struct Perches {
    const volery_scene *scene;
    const Obstacles *obstacles;
    const PerchSettings *settings;
} Perches;

/* Whether boids may sit on this obstacle. */
bool vl_is_perch(const Perches *perches, size_t obstacle);

/* One try at a seat on an obstacle, by the random numbers of `key` and `id`. On an endless one in open space,
 * it is within half a box of `near`. */
bool vl_draw_seat(const Perches *perches, size_t obstacle, vec near, uint64_t key, uint32_t id, vec *seat);

/* The normal of the perch that a seat is on, or zero if it is on none. */
vec vl_seat_normal(const Perches *perches, vec seat);

/* Whether nothing stands between a point and the one at this offset. */
bool vl_is_way_clear(const Obstacles *obstacles, vec from, vec offset);

/* Rejects a scene in which many tries find no seat. */
volery_status vl_check_perches(const Perches *perches, volery_error *error);

#endif
