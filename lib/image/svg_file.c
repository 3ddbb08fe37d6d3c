/* Writes a frame's primitives as SVG: a path for each body, and a tapering path with a gradient for each
 * trail. */
#include "lib/image/image_file.h"
#include "lib/image/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SEGMENTS = 12, MAX_CORNERS = 256, SKY_STOPS = 9 };

#define MIN_TURN_COSINE 0.7f /* the cosine of the widest turn that one gradient follows */

static float difference(uint8_t to, uint8_t from) { return (float)to - (float)from; }

static uint8_t extrapolate(uint8_t from, uint8_t to, float fraction) {
    return (uint8_t)lroundf(clamp((float)from + difference(to, from) / fraction, 0, 255));
}

static float fraction_of(uint8_t from, uint8_t between, uint8_t to) {
    return from == to ? 0 : difference(between, from) / difference(to, from);
}

/* The raster blends in linear light and SVG in sRGB. This is the paint that looks the same over the sky. */
static SvgPaint paint_of(const Svg *svg, const Vertex *vertex) {
    Pixel full = color_to_pixel(vertex->color);
    float opacity = clamp(vertex->opacity, 0, 1);
    if (svg->transparent || opacity == 1) return (SvgPaint){full, opacity};
    Color behind = draw_list_sky(svg->list, vertex->y);
    Pixel sky = color_to_pixel(behind), result = color_to_pixel(color_mix(behind, vertex->color, opacity));
    float fraction = maxf(fraction_of(sky.red, result.red, full.red),
                          maxf(fraction_of(sky.green, result.green, full.green),
                               fraction_of(sky.blue, result.blue, full.blue)));
    if (!(fraction > 0)) return (SvgPaint){full, opacity};
    return (SvgPaint){{extrapolate(sky.red, result.red, fraction),
                       extrapolate(sky.green, result.green, fraction),
                       extrapolate(sky.blue, result.blue, fraction)},
                      fraction};
}

static void write_polygon(Svg *svg, const Vertex *vertices, int count) {
    SvgPoint outline[MAX_CORNERS];
    int corners = count < MAX_CORNERS ? count : MAX_CORNERS;
    for (int corner = 0; corner < corners; corner++) {
        const Vertex *vertex = &vertices[corner * count / corners];
        outline[corner] = (SvgPoint){vertex->x, vertex->y};
    }
    SvgPaint paint = paint_of(svg, vertices);
    svg_fill(svg, outline, corners, &paint);
}

static SvgPoint direction_between(const Vertex *from, const Vertex *to) {
    float length = maxf(hypotf(to->x - from->x, to->y - from->y), 1e-6f);
    return (SvgPoint){(to->x - from->x) / length, (to->y - from->y) / length};
}

static float along(SvgPoint direction, SvgPoint other) {
    return direction.x * other.x + direction.y * other.y;
}

/* From a ribbon's vertex to its edge, along the bisector of the turn there. */
static SvgPoint edge_offset(const Vertex *vertices, int count, int index) {
    SvgPoint before = direction_between(&vertices[index - (index > 0)], &vertices[index]),
             after = direction_between(&vertices[index], &vertices[index + (index + 1 < count)]);
    SvgPoint sum = {before.x + after.x, before.y + after.y};
    float scale = vertices[index].width / 2 / maxf(1, maxf(along(sum, before), along(sum, after)));
    return (SvgPoint){-sum.y * scale, sum.x * scale};
}

static bool same_paint(SvgPaint a, SvgPaint b) {
    return a.opacity == b.opacity && memcmp(&a.color, &b.color, sizeof a.color) == 0;
}

/* The part of a ribbon from vertex `first` to `last`, which is nearly straight. */
static void write_piece(Svg *svg, const Vertex *vertices, int count, int first, int last) {
    SvgPoint outline[2 * MAX_SEGMENTS + 2];
    SvgStop stops[MAX_SEGMENTS + 1] = {0};
    SvgPoint from = {vertices[first].x, vertices[first].y}, to = {vertices[last].x, vertices[last].y};
    SvgPoint chord = {to.x - from.x, to.y - from.y};
    int corners = 2 * (last - first + 1), stop_count = 0;
    bool plain = true;
    for (int index = first; index <= last; index++) {
        const Vertex *vertex = &vertices[index];
        SvgPoint offset = edge_offset(vertices, count, index);
        outline[index - first] = (SvgPoint){vertex->x + offset.x, vertex->y + offset.y};
        outline[corners - 1 - (index - first)] = (SvgPoint){vertex->x - offset.x, vertex->y - offset.y};
        if ((index - first) % 3 != 0 && index != last) continue;
        float reached = along((SvgPoint){vertex->x - from.x, vertex->y - from.y}, chord);
        stops[stop_count] = (SvgStop){reached / maxf(along(chord, chord), 1e-6f), paint_of(svg, vertex)};
        plain = same_paint(stops[stop_count++].paint, stops[0].paint) && plain;
    }
    if (!plain) svg_linear_gradient(svg, from, to, stops, stop_count);
    svg_fill(svg, outline, corners, plain ? &stops[0].paint : NULL);
}

static void write_ribbon(Svg *svg, const Vertex *vertices, int count) {
    for (int first = 0, last = 1; last < count; first = last++) {
        SvgPoint direction = direction_between(&vertices[first], &vertices[last]);
        while (last + 1 < count && last - first < MAX_SEGMENTS &&
               along(direction, direction_between(&vertices[last], &vertices[last + 1])) > MIN_TURN_COSINE)
            last++;
        write_piece(svg, vertices, count, first, last);
    }
}

void svg_primitive(Svg *svg, const Primitive *primitive) {
    (primitive->kind == PRIMITIVE_RIBBON ? write_ribbon : write_polygon)(
        svg, &svg->list->vertices[primitive->first], (int)primitive->count);
}

static bool write_contents(Svg *svg) {
    const DrawList *list = svg->list;
    if (list->scenery && list->scenery->camera.nearness > 0) return svg_layers(svg);
    if (list->scenery) svg_solids_2d(svg);
    for (size_t index = 0; index < list->primitive_count; index++)
        svg_primitive(svg, &list->primitives[index]);
    return true;
}

/* XML cannot represent most control characters, U+FFFE or U+FFFF. */
static void write_text(FILE *stream, const char *element, const char *text) {
    if (!text || !text[0]) return;
    fprintf(stream, "<%s>", element);
    for (const char *next = text; *next; next++) {
        if (strncmp(next, "\xEF\xBF\xBE", 3) == 0 || strncmp(next, "\xEF\xBF\xBF", 3) == 0)
            next += 2;
        else if (strchr("<>&", *next))
            fprintf(stream, "&#%d;", *next);
        else
            fputc((unsigned char)*next < ' ' && *next != '\n' ? ' ' : *next, stream);
    }
    fprintf(stream, "</%s>\n", element);
}

static void write_sky(Svg *svg) {
    const float right = (float)svg->width, bottom = (float)svg->height;
    SvgStop stops[SKY_STOPS];
    for (int stop = 0; stop < SKY_STOPS; stop++) {
        float fraction = (float)stop / (SKY_STOPS - 1);
        stops[stop] = (SvgStop){
            fraction, svg_opaque(draw_list_sky(svg->list, svg->list->top + fraction * svg->list->height))};
    }
    bool plain = !draw_list_graded(svg->list);
    if (!plain)
        svg_linear_gradient(svg, (SvgPoint){0, svg->list->top},
                            (SvgPoint){0, svg->list->top + svg->list->height}, stops, SKY_STOPS);
    svg_fill(svg, (SvgPoint[]){{0, 0}, {right, 0}, {right, bottom}, {0, bottom}}, 4,
             plain ? &stops[0].paint : NULL);
}

/* A failed write is detected when the output is finished. */
static bool add_primitives(ImageFile *file, const DrawList *frame, Failure *failure) {
    Svg svg = {.stream = output_stream(file->output),
               .list = frame,
               .width = file->width,
               .height = file->height,
               .transparent = file->look->transparent};
    fprintf(svg.stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n",
            svg.width, svg.height, svg.width, svg.height);
    write_text(svg.stream, "title", volery_scene_text(file->scene, "title"));
    write_text(svg.stream, "desc", volery_scene_text(file->scene, "description"));
    if (!svg.transparent) write_sky(&svg);
    float left = roundf(maxf(frame->clip.left, 0)), top = roundf(maxf(frame->clip.top, 0));
    fprintf(svg.stream,
            "<clipPath id=\"stage\"><path d=\"M%.0f %.0fH%.0fV%.0fH%.0fz\"/></clipPath>\n"
            "<g clip-path=\"url(#stage)\">\n",
            left, top, roundf(minf(frame->clip.right, (float)svg.width)),
            roundf(minf(frame->clip.bottom, (float)svg.height)), left);
    if (!write_contents(&svg)) return OUT_OF_MEMORY(failure);
    fputs("</g>\n</svg>\n", svg.stream);
    return true;
}

/* With trails, that many make some tens of megabytes, which is as much as viewers open. */
const ImageFormat svg_format = {.name = "SVG",
                                .ending = ".svg",
                                .contents = CONTENTS_SVG,
                                .max_boids = 50000,
                                .add_primitives = add_primitives};
