/* Helpers that the SVG writer's files share: paths, paints and gradients. */
#ifndef VOLERY_IMAGE_SVG_H
#define VOLERY_IMAGE_SVG_H

#include "lib/render/scenery.h"

#include <stdio.h>

typedef struct Svg {
    FILE *stream;
    const DrawList *list;
    int width, height;
    bool transparent;
    unsigned gradients; /* written so far; the last one's number is its id */
} Svg;

typedef struct SvgPoint {
    float x, y;
} SvgPoint;

/* As SVG blends it: in sRGB. */
typedef struct SvgPaint {
    Pixel color;
    float opacity;
} SvgPaint;

typedef struct SvgStop {
    float offset;
    SvgPaint paint;
} SvgStop;

static inline SvgPaint svg_opaque(Color color) { return (SvgPaint){color_to_pixel(color), 1}; }

/* These write a gradient for the next svg_fill. A radial one spreads from `from` as far as `to`. */
void svg_linear_gradient(Svg *svg, SvgPoint from, SvgPoint to, const SvgStop *stops, int count);
void svg_radial_gradient(Svg *svg, SvgPoint from, SvgPoint to, const SvgStop *stops, int count);

/* Fills an outline with a paint, or with the last gradient for NULL. */
void svg_fill(const Svg *svg, const SvgPoint *outline, int count, const SvgPaint *paint);

/* Writes the obstacles of a 2D view. */
void svg_solids_2d(Svg *svg);

/* Writes one obstacle in perspective. */
void svg_solid_3d(Svg *svg, const Solid *solid);

void svg_primitive(Svg *svg, const Primitive *primitive);

/* Writes the scenery of a 3D view with the primitives among it. Returns false when out of memory. */
bool svg_layers(Svg *svg);

#endif
