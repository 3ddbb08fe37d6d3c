/* The inputs of one frame: a flock, its look, and the camera. */
#ifndef VOLERY_RENDER_COMPOSE_H
#define VOLERY_RENDER_COMPOSE_H

#include "lib/render/bird_history.h"
#include "lib/render/camera.h"
#include "lib/render/draw_list.h"
#include "lib/render/overlay.h"

typedef struct Shot {
    const Look *look;
    const Space *space;
    const CameraView *view;
    const TrailHistory *history, *predators;
    const Overlay *overlay;
    const struct Scenery *scenery; /* for the light; it is built before any boid is drawn */
    size_t
        reference_count; /* boids are sized for at least this count, so that they don't grow as others die */
    Camera camera;
    int width, height;
    bool plain; /* only sharp polygons and ribbons, as a vector format needs */
} Shot;

/* The length in pixels of a boid of size 1, at the camera's target. */
float shot_boid_length(const Shot *shot);

#endif
