/* Builds the polygons of one boid or predator. */
#include "lib/render/birds.h"
#include "lib/render/composer.h"
#include "lib/render/lighting.h"

#include <math.h>

enum { DOT_CORNERS = 20 };

const Outline body_outlines[SHAPE_COUNT] = {
    [SHAPE_TRIANGLE] = {2.0f / 3, -1.0f / 3, 0.24f, -1.0f / 3},
    [SHAPE_ARROW] = {0.66f, -0.48f, 0.38f, -0.18f},
    [SHAPE_DOT] = {.span = 0.28f},
    /* Not their real outlines: these have their average areas, for when they are drawn as specks. */
    [SHAPE_BIRD] = {0.5f, -0.5f, 0.3f, -0.5f},
    [SHAPE_FISH] = {0.5f, -0.5f, 0.13f, -0.5f}};

/* A direction on screen, and the body's foreshortening. */
typedef struct ScreenHeading {
    float x, y, shortening;
} ScreenHeading;

static ScreenHeading screen_heading(const Camera *camera, const Projection *projected,
                                    const float velocity[3]) {
    /* In perspective, what recedes also drifts towards the vanishing point. */
    float away = dot(velocity, camera->forward), drift = away * camera->nearness / camera->scale;
    float x = dot(velocity, camera->right) - drift * (projected->x - camera->middle_x);
    float y = -dot(velocity, camera->up) - drift * (projected->y - camera->middle_y);
    float across = x * x + y * y;
    if (!(across > 0)) return (ScreenHeading){1, 0, 1};
    return (ScreenHeading){x / sqrtf(across), y / sqrtf(across),
                           maxf(sqrtf(across / (across + away * away)), 0.5f)};
}

static float signed_area(const Vertex *a, const Vertex *b, const Vertex *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static void add_wing(const Composer *composer, const Vertex *points, const Vertex *wing) {
    const Vertex neck = points[SILHOUETTE_NECK], hips = points[SILHOUETTE_HIPS];
    if (signed_area(&neck, &wing[0], &wing[2]) * signed_area(&wing[0], &wing[1], &wing[2]) > 0) {
        add_primitive(composer, PRIMITIVE_POLYGON, (Vertex[]){neck, wing[0], wing[1], wing[2], hips}, 5);
        return;
    }
    /* The hand is folded over the arm, and one outline would cross itself. */
    add_primitive(composer, PRIMITIVE_POLYGON, (Vertex[]){neck, wing[0], wing[2], hips}, 4);
    add_primitive(composer, PRIMITIVE_POLYGON, wing, 3);
}

static void color_points(Vertex points[SILHOUETTE_POINTS], Color color) {
    for (int index = 0; index < SILHOUETTE_POINTS; index++) points[index].color = color;
}

/* `middle` has the colour before light and haze. */
static void add_silhouette(const Composer *composer, const Silhouette *silhouette, Vertex middle,
                           float length, float clear) {
    Vertex points[SILHOUETTE_POINTS];
    for (int index = 0; index < SILHOUETTE_POINTS; index++) {
        points[index] = middle;
        points[index].x += length * silhouette->points[index][0];
        points[index].y += length * silhouette->points[index][1];
    }
    const float *shines = silhouette->shines;
    for (int first = silhouette->is_outline ? PART_BODY : 0, part = first; part < SILHOUETTE_PARTS; part++) {
        if (part == first || shines[part] != shines[part - 1])
            color_points(points,
                         through_haze(composer, body_light(composer->shot, middle.color, shines[part]), clear,
                                      middle.y));
        if (part != PART_BODY)
            add_wing(composer, points,
                     &points[part == PART_RIGHT_WING ? SILHOUETTE_RIGHT_WING : SILHOUETTE_LEFT_WING]);
    }
    if (silhouette->is_outline) {
        add_primitive(composer, PRIMITIVE_POLYGON, points, SILHOUETTE_POINTS);
        return;
    }
    add_primitive(composer, PRIMITIVE_POLYGON, &points[SILHOUETTE_BODY], 4);
    add_primitive(composer, PRIMITIVE_POLYGON,
                  (Vertex[]){points[SILHOUETTE_NECK], points[SILHOUETTE_TAIL], points[SILHOUETTE_TAIL + 1]},
                  3);
}

void add_body(const Composer *composer, const Bird *bird, BodyStyle style, Color color, float clear,
              bool on_top) {
    const Camera *camera = &composer->shot->camera;
    Projection projected = camera_project(camera, bird->position);
    if (projected.magnification == 0) return;
    const float length = composer->length * style.size * projected.magnification;
    const float depth = on_top ? DEPTH_ON_TOP : body_depth(composer, style, projected.depth);
    if (style.shape >= SHAPE_BIRD) {
        const Silhouette silhouette = silhouette_of(style.shape, composer->shot, bird, &projected);
        add_silhouette(composer, &silhouette, (Vertex){projected.x, projected.y, 0, 1, color, depth}, length,
                       clear);
        return;
    }

    color = through_haze(composer, color, clear, projected.y);
    ScreenHeading heading = screen_heading(camera, &projected, bird->velocity);
    Vertex corners[DOT_CORNERS];
    const Outline *shape = &body_outlines[style.shape];
    const float outline[4][2] = {{shape->nose, 0},
                                 {shape->wing, shape->span},
                                 {style.shape == SHAPE_ARROW ? shape->tail : shape->wing,
                                  style.shape == SHAPE_ARROW ? 0 : -shape->span},
                                 {shape->wing, -shape->span}};
    int count = style.shape == SHAPE_DOT ? DOT_CORNERS : style.shape == SHAPE_ARROW ? 4 : 3;
    for (int index = 0; index < count; index++) {
        float turn = FULL_TURN * (float)index / DOT_CORNERS;
        float ahead =
            style.shape == SHAPE_DOT ? shape->span * cosf(turn) : outline[index][0] * heading.shortening;
        float aside = style.shape == SHAPE_DOT ? shape->span * sinf(turn) : outline[index][1];
        corners[index] = (Vertex){.x = projected.x + length * (ahead * heading.x - aside * heading.y),
                                  .y = projected.y + length * (ahead * heading.y + aside * heading.x),
                                  .opacity = 1,
                                  .color = color,
                                  .depth = depth};
    }
    add_primitive(composer, PRIMITIVE_POLYGON, corners, count);
}
