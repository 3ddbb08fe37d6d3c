/* A frame as a list of primitives in pixel coordinates, from back to front. It does not depend on boids. */
#ifndef VOLERY_RENDER_DRAW_LIST_H
#define VOLERY_RENDER_DRAW_LIST_H

#include "lib/render/color.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Vertex {
    float x, y;
    float width; /* of a ribbon; for a speck, its area */
    float opacity;
    Color color;
    float depth; /* scenery that is nearer hides it */
} Vertex;

#define DEPTH_ON_TOP (-1e30f)

typedef enum PrimitiveKind {
    PRIMITIVE_POLYGON, /* filled with its first vertex's colour; its edges must not cross */
    PRIMITIVE_RIBBON,  /* a line whose width, opacity and colour change from vertex to vertex */
    PRIMITIVE_SPECK    /* one vertex: something too small to have a shape */
} PrimitiveKind;

/* A speck is painted as a square, which is never smaller than a pixel, so that it does not twinkle. */
static inline float speck_side(float area) { return sqrtf(maxf(area, 1)); }

typedef struct PixelRect {
    float left, top, right, bottom;
} PixelRect;

static inline PixelRect rect_include(PixelRect bounds, float x, float y, float margin) {
    return (PixelRect){minf(bounds.left, x - margin), minf(bounds.top, y - margin),
                       maxf(bounds.right, x + margin), maxf(bounds.bottom, y + margin)};
}

/* How far a polygon or a speck moves while the shutter is open. */
typedef struct MotionBlur {
    float x, y;
} MotionBlur;

typedef struct Primitive {
    PrimitiveKind kind;
    uint32_t first, count; /* its vertices */
    float top, bottom;
    MotionBlur blur;
} Primitive;

/* Zero-initialise it. It reuses its memory between frames. */
typedef struct DrawList {
    Color background, horizon; /* the sky at the row `top`, and `height` pixels below that */
    float top, height;
    PixelRect clip;                /* nothing is drawn outside it */
    bool failed;                   /* an allocation failed, so primitives are missing */
    const struct Scenery *scenery; /* under the primitives; NULL for none */
    MotionBlur blur;               /* of the primitives that are added next */
    Primitive *primitives;
    Vertex *vertices;
    size_t primitive_count, primitive_capacity, vertex_count, vertex_capacity;
} DrawList;

/* The sky is plain until a horizon is set. */
void draw_list_begin(DrawList *list, Color background, PixelRect clip);
void draw_list_free(DrawList *list);

static inline bool draw_list_graded(const DrawList *list) {
    return list->background.red != list->horizon.red || list->background.green != list->horizon.green ||
           list->background.blue != list->horizon.blue;
}

/* The sky at that height. The gradient is even in the root of light, as brightness roughly is. */
Color draw_list_sky(const DrawList *list, float y);

/* Adds a primitive, unless it lies outside the clip. */
void draw_list_add(DrawList *list, PrimitiveKind kind, const Vertex *vertices, int count);

/* Adds a primitive on a torus whose one period is the clip: what leaves at one side comes in at the other. */
void draw_list_add_wrapped(DrawList *list, PrimitiveKind kind, const Vertex *vertices, int count);

/* Grows the array to hold `needed` items. When out of memory, returns NULL and leaves it unchanged. */
void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

/* The same, and zeroes the new items. */
void *array_reserve_zeroed(void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
