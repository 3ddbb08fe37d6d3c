/* Casts rays at balls, boxes, pillars and planes. */
#include "lib/render/scenery.h"

#include <math.h>
#include <string.h>

/* Where a ray enters a convex region, and where it leaves. Both normals face the ray. */
typedef struct RayInterval {
    RayHit entry, exit;
} RayInterval;

static void set_end(RayHit *end, float depth, const float normal[3], float scale, int face) {
    *end = (RayHit){depth, {normal[0] * scale, normal[1] * scale, normal[2] * scale}, 0, face};
}

/* Narrows the interval to where `start + depth * direction`, measured along `axis`, is from `low` to `high`.
 */
static inline void intersect_slab(RayInterval *interval, float start, float direction, float low, float high,
                                  const float axis[3], int face) {
    const float reciprocal = 1 / (direction == 0 ? 1e-20f : direction),
                facing = reciprocal > 0 ? -1.0f : 1.0f;
    const float first = (low - start) * reciprocal, second = (high - start) * reciprocal;
    if (minf(first, second) > interval->entry.depth)
        set_end(&interval->entry, minf(first, second), axis, facing, face);
    if (maxf(first, second) < interval->exit.depth)
        set_end(&interval->exit, maxf(first, second), axis, facing, face);
}

/* Narrows the interval to a ball or a pillar. Returns false for a miss. */
static bool intersect_round(RayInterval *interval, const volery_obstacle *obstacle, const float start[3],
                            const float heading[3]) {
    const bool is_pillar = obstacle->shape == VOLERY_SHAPE_PILLAR;
    const float *spine = obstacle->axes[1];
    const float start_along = is_pillar ? dot(start, spine) : 0,
                heading_along = is_pillar ? dot(heading, spine) : 0;
    float offset[3], direction[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = start[axis] - start_along * spine[axis];
        direction[axis] = heading[axis] - heading_along * spine[axis];
    }
    const float reciprocal = 1 / maxf(dot(direction, direction), 1e-12f),
                nearest = -dot(offset, direction) * reciprocal;
    for (int axis = 0; axis < 3; axis++) offset[axis] += nearest * direction[axis];
    const float inside = obstacle->radius * obstacle->radius - dot(offset, offset);
    if (!(inside > 0)) return false;
    const float half = sqrtf(inside * reciprocal);
    float near[3], far[3];
    for (int axis = 0; axis < 3; axis++) {
        near[axis] = offset[axis] - half * direction[axis];
        far[axis] = offset[axis] + half * direction[axis];
    }
    if (nearest - half >= interval->entry.depth)
        set_end(&interval->entry, nearest - half, near, 1 / obstacle->radius, FACE_ROUND);
    if (nearest + half <= interval->exit.depth)
        set_end(&interval->exit, nearest + half, far, -1 / obstacle->radius, FACE_ROUND);
    return true;
}

/* Only a plane's front face is drawn, so that a ceiling or a wall hides no boids. */
static bool intersect_plane(RayInterval *interval, const volery_obstacle *plane, const float start[3],
                            const float heading[3]) {
    const float approach = dot(heading, plane->direction), depth = -dot(start, plane->direction) / approach;
    if (!(approach < 0) || depth < interval->entry.depth) return false;
    set_end(&interval->entry, depth, plane->direction, 1, FACE_ROUND);
    return true;
}

bool solid_raycast(const Camera *camera, const Solid *solid, float x, float y, RayHit *hit) {
    static const float world_axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const PixelRect *bounds = &solid->bounds;
    if (x < bounds->left || x > bounds->right || y < bounds->top || y > bounds->bottom) return false;
    const volery_obstacle *obstacle = &solid->obstacle;
    const Ray ray = camera_ray(camera, solid->is_ground ? camera->middle_x : x, y);
    RayInterval interval = {.entry.depth = -INFINITY, .exit.depth = INFINITY};
    float start[3];
    for (int axis = 0; axis < 3; axis++) {
        intersect_slab(&interval, ray.start[axis], ray.direction[axis], solid->low[axis], solid->high[axis],
                       world_axes[axis], axis);
        start[axis] = ray.start[axis] - obstacle->position[axis];
    }
    const bool is_plane = obstacle->shape == VOLERY_SHAPE_PLANE;
    if (obstacle->shape == VOLERY_SHAPE_BOX)
        for (int own = 0; own < 3; own++)
            intersect_slab(&interval, dot(start, obstacle->axes[own]),
                           dot(ray.direction, obstacle->axes[own]), -obstacle->half_size[own],
                           obstacle->half_size[own], obstacle->axes[own], own);
    else if (!(is_plane ? intersect_plane : intersect_round)(&interval, obstacle, start, ray.direction))
        return false;
    *hit = obstacle->hollow && !is_plane ? interval.exit : interval.entry;
    return interval.entry.depth <= interval.exit.depth && 1 + hit->depth * camera->nearness > CAMERA_NEAREST;
}
