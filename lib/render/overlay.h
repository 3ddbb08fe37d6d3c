/* What is drawn over a flock to explain it, as figures in the coordinates of the positions. */
#ifndef VOLERY_RENDER_OVERLAY_H
#define VOLERY_RENDER_OVERLAY_H

#include "lib/render/look.h"
#include "volery/surroundings.h"
#include "volery/world.h"

typedef enum FigureKind {
    FIGURE_LINE,  /* from `position` along `vector` */
    FIGURE_ARROW, /* the same, with a head */
    FIGURE_DISC,  /* facing the camera; with an angle below a full turn, a sector about `vector` */
    FIGURE_RING,  /* about as large as a boid at any zoom: `radius` is in boids' lengths */
    FIGURE_BOID   /* the boid `id`, in another colour */
} FigureKind;

typedef struct OverlayFigure {
    FigureKind kind;
    float position[3], vector[3];
    float radius, angle; /* the whole angle, in radians */
    Color color;
    float stroke, fill; /* strengths, as in look_opacity */
    uint32_t id;
} OverlayFigure;

/* From back to front. Zero-initialise it. It reuses its memory between frames. */
typedef struct Overlay {
    OverlayFigure *figures;
    size_t count, capacity;
    bool focused; /* the focus boid exists */
    bool failed;
} Overlay;

/* Lists the markers of leaders and influences, and then the focus boid's figures. Returns false when out of
 * memory. */
bool overlay_read(Overlay *overlay, const Look *look, volery_world *world);
void overlay_free(Overlay *overlay);

/* An influence, with the position at which it is marked and can be erased. False past the last one. */
bool overlay_influence(volery_world *world, size_t index, volery_influence *marked);

#endif
