/* A picture: all that is needed to draw one state. The worker's module makes it, and the page's draws it. */
#ifndef VOLERY_JS_PICTURE_H
#define VOLERY_JS_PICTURE_H

#include "bindings/js/glue/glue.h"
#include "lib/render/composer.h"
#include "lib/render/scenery.h"

enum { AGENT_GROUPS = 2 }; /* the boids and the predators */
enum { TEXTURE_WIDTH = 2048 };

/* It is transferred as one block: this struct, each history's birds and knots, the figures, the
 * obstacles, the influences and, if they have changed, the meshes' corners. So no picture may be skipped. */
typedef struct Picture {
    Look look;
    Space space;
    CameraView view; /* the page overrides its aim, so that it need not wait for the worker */
    Region region;
    TrailHistory histories[AGENT_GROUPS];
    Overlay overlay;
    ObstacleList obstacles;
    const volery_influence *influences;
    size_t influence_count, reference_count;
    bool has_corners;
} Picture;

/* A picture as the page's camera sees it. */
typedef struct Viewport {
    Picture *picture;
    CameraView view;
    Shot shot;
    Scenery scenery;
    DrawList list;
    Corner *corners; /* the latest that a picture had */
    uint32_t corner_version;
} Viewport;

/* As 0xrrggbb. */
static inline void take_color(Color color) {
    Pixel pixel = color_to_pixel(color);
    take_number(pixel.red << 16 | pixel.green << 8 | pixel.blue);
}

#endif
