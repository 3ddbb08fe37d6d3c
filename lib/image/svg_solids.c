/* Writes obstacles as SVG. In 3D their outlines and shades are traced by the raster's own rays. */
#include "lib/image/svg.h"

#include <math.h>

enum { GRID = 48, SPOKES = 16, MAX_POINTS = 512, STOPS = 12 };

#define TOLERANCE 0.05f /* in pixels */

static void begin_path(const Svg *svg, Color color) {
    const Pixel fill = color_to_pixel(color);
    fprintf(svg->stream, "<path fill=\"#%02x%02x%02x\" ", fill.red, fill.green, fill.blue);
}

/* Ends a path's outline. A hollow one is cut out of a square round the picture. */
static void end_outline(const Svg *svg, const Solid *solid) {
    if (solid->obstacle.hollow)
        fprintf(svg->stream, "M-9 -9H%dV%dH-9z\" fill-rule=\"evenodd", svg->width + 9, svg->height + 9);
    fputs("\"/>\n", svg->stream);
}

static void write_point(const Svg *svg, const char *verb, const volery_obstacle *obstacle, float x, float y) {
    float point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = obstacle->position[axis] + x * obstacle->scale[0] * obstacle->axes[0][axis] +
                      y * obstacle->scale[1] * obstacle->axes[1][axis];
    const Projection projected = camera_project(&svg->list->scenery->camera, point);
    fprintf(svg->stream, "%s%.2f %.2f", verb, projected.x, projected.y);
}

/* A disc or a box. */
static void write_rounded(Svg *svg, const Solid *solid, Color color, float inset) {
    const volery_obstacle *obstacle = &solid->obstacle;
    const float scale = svg->list->scenery->camera.scale;
    const float radius = obstacle->radius + (obstacle->hollow ? inset : -inset) / scale;
    const float x = obstacle->half_size[0] + radius, y = obstacle->half_size[1] + radius;
    if (!(x > 0 && y > 0)) return;
    begin_path(svg, color);
    if (obstacle->shape == VOLERY_SHAPE_BOX) {
        for (int corner = 0; corner < 4; corner++)
            write_point(svg, corner ? "L" : "d=\"M", obstacle, corner % 3 ? x : -x, corner < 2 ? y : -y);
    } else {
        write_point(svg, "d=\"M", obstacle, x, 0);
        for (int half = 0; half < 2; half++) {
            fprintf(svg->stream, "A%.2f %.2f 0 0 0", x * scale, x * scale);
            write_point(svg, " ", obstacle, half ? x : -x, 0);
        }
    }
    fputc('z', svg->stream);
    end_outline(svg, solid);
}

/* Its rim is a stroke, which lies half outside it. */
static void write_polygon(Svg *svg, const Solid *solid, Color color, float inset) {
    const Scenery *scenery = svg->list->scenery;
    const Pixel rim = color_to_pixel(solid_rim(scenery->look, solid));
    if (inset == 0) return;
    begin_path(svg, color);
    fprintf(svg->stream, "stroke=\"#%02x%02x%02x\" stroke-width=\"%.2f\" stroke-linejoin=\"round\" ", rim.red,
            rim.green, rim.blue, inset);
    for (size_t index = 0; index < solid->corners.count; index++) {
        const float *corner = scenery->corners[solid->corners.first + index].position;
        write_point(svg, index ? "L" : "d=\"M", &solid->obstacle, corner[0], corner[1]);
    }
    fputc('z', svg->stream);
    end_outline(svg, solid);
}

/* The part of the picture that lies behind a plane. */
static void write_half_plane(Svg *svg, const Solid *solid, Color color, float inset) {
    const volery_obstacle *plane = &solid->obstacle;
    const Projection on = camera_project(&svg->list->scenery->camera, plane->position);
    const float right = (float)svg->width, bottom = (float)svg->height;
    const SvgPoint corners[4] = {{0, 0}, {right, 0}, {right, bottom}, {0, bottom}};
    float gaps[4];
    for (int index = 0; index < 4; index++)
        gaps[index] = (corners[index].x - on.x) * plane->direction[0] -
                      (corners[index].y - on.y) * plane->direction[1] + inset;
    SvgPoint outline[8];
    int count = 0;
    for (int index = 0; index < 4; index++) {
        int next = (index + 1) % 4;
        if (gaps[index] < 0) outline[count++] = corners[index];
        if ((gaps[index] < 0) == (gaps[next] < 0)) continue;
        float fraction = gaps[index] / (gaps[index] - gaps[next]);
        outline[count++] = (SvgPoint){mix(corners[index].x, corners[next].x, fraction),
                                      mix(corners[index].y, corners[next].y, fraction)};
    }
    SvgPaint paint = svg_opaque(color);
    if (count > 0) svg_fill(svg, outline, count, &paint);
}

void svg_solids_2d(Svg *svg) {
    const Scenery *scenery = svg->list->scenery;
    const float insets[2] = {0, maxf(1.25f, (float)svg->width / 640)};
    for (int layer = 0; layer < 2; layer++)
        for (const Solid *solid = scenery->solids; solid && solid < scenery->solids + scenery->count; solid++)
            (solid->obstacle.shape == VOLERY_SHAPE_PLANE     ? write_half_plane
             : solid->obstacle.shape == VOLERY_SHAPE_POLYGON ? write_polygon
                                                             : write_rounded)(
                svg, solid, layer ? solid->color : solid_rim(scenery->look, solid), insets[layer]);
}

/* A whole solid, or its flat face across one axis. Either is convex, so each ray from `center` crosses its
 * edge once. */
typedef struct Patch {
    const DrawList *list;
    const Solid *solid;
    int axis; /* or WHOLE */
    PixelRect bounds;
    SvgPoint center, brightest;
    int count;
    SvgPoint outline[MAX_POINTS];
} Patch;

enum { WHOLE = -1 };

static bool hits_patch(const Patch *patch, SvgPoint point, Color *color) {
    RayHit hit;
    const PixelRect *bounds = &patch->bounds;
    if (point.x < bounds->left || point.x > bounds->right || point.y < bounds->top ||
        point.y > bounds->bottom ||
        !solid_raycast(&patch->list->scenery->camera, patch->solid, point.x, point.y, &hit))
        return false;
    if (color) *color = scenery_shade(patch->list, patch->solid, point.x, point.y, &hit);
    return patch->axis == WHOLE || hit.face == patch->axis;
}

/* Returns false when the patch does not show. */
static bool find_center(Patch *patch) {
    SvgPoint sum = {0, 0};
    float hits = 0, max_light = -1;
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++) {
            SvgPoint point = {mix(patch->bounds.left, patch->bounds.right, ((float)column + 0.5f) / GRID),
                              mix(patch->bounds.top, patch->bounds.bottom, ((float)row + 0.5f) / GRID)};
            Color color;
            if (!hits_patch(patch, point, &color)) continue;
            sum = (SvgPoint){sum.x + point.x, sum.y + point.y};
            hits++;
            if (color.green > max_light) patch->brightest = point;
            max_light = maxf(max_light, color.green);
        }
    if (hits > 0) patch->center = (SvgPoint){sum.x / hits, sum.y / hits};
    return hits > 0;
}

static SvgPoint edge_at(const Patch *patch, float angle) {
    SvgPoint inside = patch->center, direction = {cosf(angle), sinf(angle)};
    float stride = patch->bounds.right - patch->bounds.left + patch->bounds.bottom - patch->bounds.top;
    for (int halving = 0; halving < 22; halving++) {
        stride /= 2;
        SvgPoint farther = {inside.x + stride * direction.x, inside.y + stride * direction.y};
        if (hits_patch(patch, farther, NULL)) inside = farther;
    }
    return inside;
}

/* Traces the outline, halving the angle step until the edge between two rays is straight. */
static void trace(Patch *patch) {
    const float widest = FULL_TURN / SPOKES;
    SvgPoint from = edge_at(patch, 0);
    for (float angle = 0, turn = widest; angle < FULL_TURN && patch->count < MAX_POINTS;) {
        SvgPoint to = edge_at(patch, angle + turn), between = edge_at(patch, angle + turn / 2);
        float across = to.x - from.x, down = to.y - from.y;
        float bulge = fabsf((between.x - from.x) * down - (between.y - from.y) * across);
        if (bulge > TOLERANCE * hypotf(across, down) && turn > 1e-4f) {
            turn /= 2;
            continue;
        }
        patch->outline[patch->count++] = from = to;
        angle += turn;
        turn = minf(2 * turn, widest);
    }
}

/* The angle perpendicular to a pillar, which leans in perspective. */
static float across_pillar(const Patch *patch) {
    const Camera *camera = &patch->list->scenery->camera;
    const Solid *solid = patch->solid;
    float point[3] = {solid->obstacle.position[0], (solid->low[1] + solid->high[1]) / 2,
                      solid->obstacle.position[2]};
    Projection middle = camera_project(camera, point);
    for (int axis = 0; axis < 3; axis++)
        point[axis] += solid->obstacle.radius * solid->obstacle.axes[1][axis];
    Projection above = camera_project(camera, point);
    return atan2f(above.x - middle.x, middle.y - above.y);
}

/* A ball darkens away from its brightest spot, a pillar from side to side, and a face with the haze. */
static void write_shades(Svg *svg, const Patch *patch) {
    const volery_obstacle *obstacle = &patch->solid->obstacle;
    bool ball = patch->axis == WHOLE && obstacle->shape == VOLERY_SHAPE_BALL;
    float angle = FULL_TURN / 4;
    if (patch->axis == WHOLE && obstacle->shape == VOLERY_SHAPE_PILLAR) angle = across_pillar(patch);
    if (ball) angle = atan2f(patch->center.y - patch->brightest.y, patch->center.x - patch->brightest.x);
    SvgPoint from = ball ? patch->brightest : edge_at(patch, angle + FULL_TURN / 2),
             to = edge_at(patch, angle);
    SvgStop stops[STOPS];
    for (int stop = 0; stop < STOPS; stop++) {
        float fraction = ((float)stop + 0.5f) / STOPS;
        Color color = patch->solid->color;
        hits_patch(patch, (SvgPoint){mix(from.x, to.x, fraction), mix(from.y, to.y, fraction)}, &color);
        stops[stop] = (SvgStop){fraction, svg_opaque(color)};
    }
    (ball ? svg_radial_gradient : svg_linear_gradient)(svg, from, to, stops, STOPS);
}

void svg_solid_3d(Svg *svg, const Solid *solid) {
    PixelRect bounds = {maxf(solid->bounds.left, -1), maxf(solid->bounds.top, -1),
                        minf(solid->bounds.right, (float)svg->width + 1),
                        minf(solid->bounds.bottom, (float)svg->height + 1)};
    for (int axis = WHOLE; axis < (solid->obstacle.shape == VOLERY_SHAPE_PLANE ? 0 : 3); axis++) {
        Patch patch = {.list = svg->list, .solid = solid, .axis = axis, .bounds = bounds};
        if (!find_center(&patch)) continue;
        trace(&patch);
        write_shades(svg, &patch);
        svg_fill(svg, patch.outline, patch.count, NULL);
    }
}
