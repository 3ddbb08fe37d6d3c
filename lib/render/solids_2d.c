/* Paints the obstacles of a flat world by each pixel's distance from their outlines. */
#include "lib/render/scenery.h"

#include <math.h>
#include <string.h>

/* Edges that stay this many pixels from a row cannot shade it. */
#define EDGE_REACH 2

enum { RUN = 256 };

/* The squared distance to the nearest edge, and the winding number, of points along one line. */
typedef struct PolygonRun {
    float squares[RUN];
    int windings[RUN];
} PolygonRun;

static void place_corner(const volery_obstacle *obstacle, const Corner *corner, float point[2]) {
    for (int axis = 0; axis < 2; axis++)
        point[axis] = obstacle->position[axis] +
                      corner->position[0] * obstacle->scale[0] * obstacle->axes[0][axis] +
                      corner->position[1] * obstacle->scale[1] * obstacle->axes[1][axis];
}

/* The gaps at `count` points, `spacing` apart along x. They are exact where they are less than `reach`. */
static void polygon_gaps(const Scenery *scenery, const Solid *solid, const float start[2], float spacing,
                         int count, float reach, float *gaps) {
    const Corner *corners = scenery->corners + solid->corners.first;
    PolygonRun run;
    for (int index = 0; index < count; index++) run.squares[index] = INFINITY, run.windings[index] = 0;
    float from[2], to[2];
    place_corner(&solid->obstacle, &corners[solid->corners.count - 1], to);
    for (size_t corner = 0; corner < solid->corners.count; corner++) {
        memcpy(from, to, sizeof from);
        place_corner(&solid->obstacle, &corners[corner], to);
        if (minf(from[1], to[1]) > start[1] + reach || maxf(from[1], to[1]) < start[1] - reach) continue;
        const float along_x = to[0] - from[0], along_y = to[1] - from[1], y = start[1] - from[1];
        const float reciprocal = 1 / maxf(along_x * along_x + along_y * along_y, 1e-30f);
        const int crossing = (to[1] > start[1]) - (from[1] > start[1]);
        for (int index = 0; index < count; index++) {
            const float x = start[0] + spacing * (float)index - from[0];
            const float share = clamp((x * along_x + y * along_y) * reciprocal, 0, 1);
            const float aside_x = x - share * along_x, aside_y = y - share * along_y;
            run.squares[index] = minf(run.squares[index], aside_x * aside_x + aside_y * aside_y);
            run.windings[index] += (along_x * y - along_y * x) * (float)crossing > 0 ? crossing : 0;
        }
    }
    for (int index = 0; index < count; index++)
        gaps[index] =
            sqrtf(run.squares[index]) * ((run.windings[index] != 0) != solid->obstacle.hollow ? -1.0f : 1);
}

float solid_gap(const Scenery *scenery, const Solid *solid, const float point[3], int dimensions) {
    const volery_obstacle *obstacle = &solid->obstacle;
    float offset[3], outside[3] = {0}, gap = -INFINITY;
    for (int axis = 0; axis < 3; axis++) offset[axis] = point[axis] - obstacle->position[axis];
    if (obstacle->shape == VOLERY_SHAPE_PLANE) return dot(offset, obstacle->direction);
    if (obstacle->shape == VOLERY_SHAPE_POLYGON) {
        polygon_gaps(scenery, solid, point, 0, 1, INFINITY, &gap);
        return gap;
    }
    for (int own = 0; own < (dimensions == 3 ? 3 : 2); own++) {
        const float beyond = fabsf(dot(offset, obstacle->axes[own])) - obstacle->half_size[own];
        outside[own] = maxf(beyond, 0);
        gap = maxf(gap, beyond);
    }
    gap = sqrtf(dot(outside, outside)) + minf(gap, 0) - obstacle->radius;
    return obstacle->hollow ? -gap : gap;
}

/* Paints the solid, shrunk by `inset` pixels. */
static void paint_row(const Canvas *canvas, const Scenery *scenery, const Solid *solid, int row, Color color,
                      float inset) {
    if ((float)row + 1 < solid->bounds.top || (float)row > solid->bounds.bottom) return;
    const int end = (int)clamp(solid->bounds.right + 1, canvas->clip.left, canvas->clip.right);
    const float pixel = 1 / scenery->camera.scale;
    const bool is_polygon = solid->obstacle.shape == VOLERY_SHAPE_POLYGON;
    LinearRgba *light = canvas_row(canvas, row);
    for (int first = (int)clamp(solid->bounds.left, canvas->clip.left, canvas->clip.right); first < end;
         first += RUN) {
        const int count = end - first < RUN ? end - first : RUN;
        float gaps[RUN];
        if (is_polygon)
            polygon_gaps(scenery, solid,
                         camera_ray(&scenery->camera, (float)first + 0.5f, (float)row + 0.5f).start, pixel,
                         count, (inset + EDGE_REACH) * pixel, gaps);
        for (int index = 0; index < count; index++) {
            const Ray ray = camera_ray(&scenery->camera, (float)(first + index) + 0.5f, (float)row + 0.5f);
            const float gap = is_polygon ? gaps[index] : solid_gap(scenery, solid, ray.start, 2);
            light[first + index] = rgba_mix(light[first + index], rgba_of(color),
                                            clamp(0.5f - gap * scenery->camera.scale - inset, 0, 1));
        }
    }
}

/* All rims go under all fills, so that obstacles that overlap have one outline. */
void paint_scenery_2d(const Canvas *canvas, const Scenery *scenery) {
    const Solid *end = scenery->solids + scenery->count;
    for (int row = (int)canvas->clip.top; row < (int)canvas->clip.bottom; row++) {
        for (const Solid *solid = scenery->solids; solid < end; solid++)
            paint_row(canvas, scenery, solid, row, solid_rim(scenery->look, solid), 0);
        for (const Solid *solid = scenery->solids; solid < end; solid++)
            paint_row(canvas, scenery, solid, row, solid->color, maxf(1.25f, (float)canvas->width / 640));
    }
}
