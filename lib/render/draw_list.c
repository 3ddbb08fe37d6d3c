/* Appends primitives to a draw list, culling those outside the clip. */
#include "lib/render/draw_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (items && needed <= *capacity) return items;
    if (needed > UINT32_MAX || needed > SIZE_MAX / 2 / item_size) return NULL;
    size_t larger = needed + needed / 2 + 1;
    void *moved = realloc(items, larger * item_size);
    if (moved) *capacity = larger;
    return moved;
}

void *array_reserve_zeroed(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t before = *capacity;
    char *moved = array_reserve(items, capacity, needed, item_size);
    if (moved) memset(moved + before * item_size, 0, (*capacity - before) * item_size);
    return moved;
}

void draw_list_begin(DrawList *list, Color background, PixelRect clip) {
    list->background = list->horizon = background;
    list->blur = (MotionBlur){0, 0};
    list->clip = clip;
    list->scenery = NULL;
    list->primitive_count = list->vertex_count = 0;
    list->failed = false;
}

void draw_list_free(DrawList *list) {
    free(list->primitives);
    free(list->vertices);
    *list = (DrawList){0};
}

static float gradient_channel(float top, float bottom, float fraction) {
    float root = mix(sqrtf(top), sqrtf(bottom), fraction);
    return root * root;
}

Color draw_list_sky(const DrawList *list, float y) {
    const Color top = list->background, bottom = list->horizon;
    if (!draw_list_graded(list)) return top;
    float fraction = clamp((y - list->top) / list->height, 0, 1);
    return (Color){gradient_channel(top.red, bottom.red, fraction),
                   gradient_channel(top.green, bottom.green, fraction),
                   gradient_channel(top.blue, bottom.blue, fraction)};
}

static inline PixelRect bounds_of(PrimitiveKind kind, const Vertex *vertices, int count, MotionBlur blur) {
    PixelRect bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    float widest = 0;
    for (const Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        bounds = rect_include(bounds, vertex->x, vertex->y, 0);
        widest = maxf(widest, vertex->width);
    }
    float margin = kind == PRIMITIVE_RIBBON  ? widest / 2 + 1
                   : kind == PRIMITIVE_SPECK ? speck_side(widest) / 2
                                             : 0;
    return (PixelRect){bounds.left - margin + minf(blur.x, 0), bounds.top - margin + minf(blur.y, 0),
                       bounds.right + margin + maxf(blur.x, 0), bounds.bottom + margin + maxf(blur.y, 0)};
}

static bool reserve_primitive(DrawList *list, size_t vertex_count) {
    if (list->failed) return false;
    Primitive *primitives = array_reserve(list->primitives, &list->primitive_capacity,
                                          list->primitive_count + 1, sizeof *primitives);
    if (primitives) list->primitives = primitives;
    Vertex *vertices = array_reserve(list->vertices, &list->vertex_capacity,
                                     list->vertex_count + vertex_count, sizeof *vertices);
    if (vertices) list->vertices = vertices;
    list->failed = !primitives || !vertices;
    return !list->failed;
}

static inline void add_shifted(DrawList *list, PrimitiveKind kind, const Vertex *vertices, int count,
                               PixelRect bounds, float shift_x, float shift_y) {
    bool visible = bounds.right + shift_x > list->clip.left && bounds.left + shift_x < list->clip.right &&
                   bounds.bottom + shift_y > list->clip.top && bounds.top + shift_y < list->clip.bottom;
    if (!visible || count < (kind == PRIMITIVE_SPECK ? 1 : 2)) return;
    bool fits = list->primitive_count < list->primitive_capacity &&
                list->vertex_count + (size_t)count <= list->vertex_capacity;
    if (!fits && !reserve_primitive(list, (size_t)count)) return;
    list->primitives[list->primitive_count++] = (Primitive){kind,
                                                            (uint32_t)list->vertex_count,
                                                            (uint32_t)count,
                                                            bounds.top + shift_y,
                                                            bounds.bottom + shift_y,
                                                            list->blur};
    Vertex *copies = &list->vertices[list->vertex_count];
    list->vertex_count += (size_t)count;
    for (int index = 0; index < count; index++) {
        copies[index] = vertices[index];
        copies[index].x += shift_x;
        copies[index].y += shift_y;
    }
}

void draw_list_add(DrawList *list, PrimitiveKind kind, const Vertex *vertices, int count) {
    add_shifted(list, kind, vertices, count, bounds_of(kind, vertices, count, list->blur), 0, 0);
}

void draw_list_add_wrapped(DrawList *list, PrimitiveKind kind, const Vertex *vertices, int count) {
    PixelRect bounds = bounds_of(kind, vertices, count, list->blur), clip = list->clip;
    for (int down = -(bounds.bottom > clip.bottom); down <= (bounds.top < clip.top); down++)
        for (int across = -(bounds.right > clip.right); across <= (bounds.left < clip.left); across++)
            add_shifted(list, kind, vertices, count, bounds, (float)across * (clip.right - clip.left),
                        (float)down * (clip.bottom - clip.top));
}
