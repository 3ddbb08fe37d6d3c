/* The camera: projects world points to pixels. In both 2D and 3D, x is right and y is up. */
#ifndef VOLERY_RENDER_CAMERA_H
#define VOLERY_RENDER_CAMERA_H

#include "lib/render/numbers.h"
#include "volery/scene.h"

#include <stdint.h>

/* The near plane, as a fraction of the distance to the target. */
#define CAMERA_NEAREST 0.1f

/* The world's size and edges. */
typedef struct Space {
    int dimensions;
    float size[3]; /* the third is 0 in 2D */
    bool wraps, open;
} Space;

/* A box to show, as a centre and half sizes, relative to the flock's origin. */
typedef struct Region {
    float center[3], half_size[3];
} Region;

/* The scene's `camera.*` keys. */
typedef struct CameraView {
    float zoom, yaw, pitch; /* the angles are in radians */
    double target[3];       /* absolute; NaN where it is the region's centre */
    float field_of_view, haze;
    float distance; /* from the eye to the target; NaN where the field of view sets it */
    double orbit;   /* degrees a step, or NaN */
    float orbited;  /* what the orbit has added to the yaw */
    bool follows;   /* the region is the flock's, and not the box */
} CameraView;

typedef struct Camera {
    float target[3];
    float right[3], up[3], forward[3];
    float nearness; /* 1 over the distance from the eye to the target; 0 is orthographic */
    float scale;    /* pixels per unit of length, at the target */
    float middle_x, middle_y;
    float depth_range; /* how far the region extends before and behind the target */
    float haze;
} Camera;

typedef struct Projection {
    float x, y;          /* in pixels from the top left corner */
    float depth;         /* how far behind the target */
    float magnification; /* 1 at the target; 0 for what is too near the eye or behind it */
} Projection;

Space space_read(const volery_scene *scene);
Region space_region(const Space *space);

CameraView view_read(const volery_scene *scene);

/* The angles are in degrees, as the keys' are. */
void view_aim(CameraView *view, float zoom, double yaw, double pitch, const double target[3]);

/* Sets the orbit's angle for that step. */
void view_orbit(CameraView *view, uint64_t step);

/* Orthographic. It looks from the +z side, `yaw` radians to the right and `pitch` radians from above. */
Camera camera_from_angles(float yaw, float pitch);

/* The camera that just fits `region` in an image of that size: orthographic in 2D, in perspective in 3D. It
 * ignores the view's zoom and target. */
Camera camera_showing(const Region *region, const CameraView *view, int dimensions, int width, int height);

/* The same, then aimed and zoomed as the view says. `origin` is the flock's. */
Camera camera_viewing(const Region *region, const CameraView *view, const double origin[3], int dimensions,
                      int width, int height);

/* The points that project to one pixel: `start + depth * direction`. */
typedef struct Ray {
    float start[3], direction[3];
} Ray;

static inline Ray camera_ray(const Camera *camera, float x, float y) {
    float across = (x - camera->middle_x) / camera->scale, upward = (camera->middle_y - y) / camera->scale;
    Ray ray;
    for (int axis = 0; axis < 3; axis++) {
        float aside = across * camera->right[axis] + upward * camera->up[axis];
        ray.start[axis] = camera->target[axis] + aside;
        ray.direction[axis] = camera->forward[axis] + aside * camera->nearness;
    }
    return ray;
}

/* The amount of haze at that depth, from 0 to 1. */
static inline float camera_haze(const Camera *camera, float depth) {
    return camera->nearness == 0
               ? 0
               : minf(camera->haze * clamp(0.35f + 0.8f * depth / camera->depth_range, 0, 1), 1);
}

static inline Projection camera_project(const Camera *camera, const float point[3]) {
    float offset[3] = {point[0] - camera->target[0], point[1] - camera->target[1],
                       point[2] - camera->target[2]};
    float depth = dot(offset, camera->forward);
    float distance = 1 + depth * camera->nearness;
    float magnification = distance > CAMERA_NEAREST ? 1 / distance : 0;
    float scale = camera->scale * magnification;
    return (Projection){camera->middle_x + dot(offset, camera->right) * scale,
                        camera->middle_y - dot(offset, camera->up) * scale, depth, magnification};
}

/* The row at which level ground ends, which may lie outside the picture. */
static inline float camera_horizon(const Camera *camera) {
    return camera->middle_y +
           camera->scale * camera->forward[1] / (maxf(camera->up[1], 1e-3f) * camera->nearness);
}

/* Corner 0 to 7 of a region; each bit of the index picks the high side of one axis. */
void region_corner(const Region *region, int index, float corner[3]);

#endif
