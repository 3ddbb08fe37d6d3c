/* Turns the overlay's figures into primitives, on top of everything else. */
#include "lib/render/composer.h"

#include <math.h>

enum { ARC_SEGMENTS = 96 };

#define MIN_GAP 1.0f /* pixels; rounding a picture's sides to even numbers leaves this much */

static Vertex figure_vertex(const Composer *composer, const OverlayFigure *figure, float x, float y,
                            float width) {
    return (Vertex){x,           y, width, look_opacity(composer->shot->look, figure->stroke), figure->color,
                    DEPTH_ON_TOP};
}

static void add_sector(const Composer *composer, const OverlayFigure *figure, Projection projected,
                       float radius, float angle) {
    const Camera *camera = &composer->shot->camera;
    float heading = atan2f(-dot(figure->vector, camera->up), dot(figure->vector, camera->right));
    float width = 1.2f * line_width(composer->shot);
    Vertex outline[ARC_SEGMENTS + 3];
    int count = 0;
    bool whole = angle > 0.9999f * FULL_TURN;
    if (!whole) outline[count++] = figure_vertex(composer, figure, projected.x, projected.y, width);
    for (int index = 0; index <= ARC_SEGMENTS; index++) {
        float turn = heading + angle * ((float)index / ARC_SEGMENTS - 0.5f);
        outline[count++] = figure_vertex(composer, figure, projected.x + radius * cosf(turn),
                                         projected.y + radius * sinf(turn), width);
    }
    if (!whole) outline[count++] = outline[0];
    add_primitive(composer, PRIMITIVE_RIBBON, outline, count);
    outline[0].opacity = look_opacity(composer->shot->look, figure->fill);
    if (figure->fill > 0) add_primitive(composer, PRIMITIVE_POLYGON, outline, count);
}

static void add_line(const Composer *composer, const OverlayFigure *figure, Projection from) {
    float end[3];
    for (int axis = 0; axis < 3; axis++) end[axis] = figure->position[axis] + figure->vector[axis];
    Projection to = camera_project(&composer->shot->camera, end);
    float length = hypotf(to.x - from.x, to.y - from.y);
    if (to.magnification == 0 || !(length > 0.5f)) return;

    bool arrow = figure->kind == FIGURE_ARROW;
    float width = line_width(composer->shot) * (arrow ? 2.4f : 1),
          head = arrow ? minf(4.5f * width, length) : 0;
    float x = (to.x - from.x) / length * head, y = (to.y - from.y) / length * head;
    Vertex shaft[2] = {figure_vertex(composer, figure, from.x, from.y, width),
                       figure_vertex(composer, figure, to.x - 0.85f * x, to.y - 0.85f * y, width)};
    add_primitive(composer, PRIMITIVE_RIBBON, shaft, 2);
    Vertex tip[3] = {figure_vertex(composer, figure, to.x, to.y, 0),
                     figure_vertex(composer, figure, to.x - x - 0.42f * y, to.y - y + 0.42f * x, 0),
                     figure_vertex(composer, figure, to.x - x + 0.42f * y, to.y - y - 0.42f * x, 0)};
    if (arrow) add_primitive(composer, PRIMITIVE_POLYGON, tip, 3);
}

static void add_figure(const Composer *composer, const OverlayFigure *figure) {
    const Shot *shot = composer->shot;
    Projection projected = camera_project(&shot->camera, figure->position);
    if (projected.magnification == 0) return;
    float radius = figure->radius * projected.magnification;
    switch (figure->kind) {
    case FIGURE_LINE:
    case FIGURE_ARROW: add_line(composer, figure, projected); break;
    case FIGURE_DISC:
        add_sector(composer, figure, projected, radius * shot->camera.scale, figure->angle);
        break;
    case FIGURE_RING:
        add_sector(composer, figure, projected, radius * maxf(composer->length, 7 * line_width(shot)),
                   FULL_TURN);
        break;
    case FIGURE_BOID: {
        const Bird *bird = history_find(shot->history, figure->id);
        if (bird) add_body(composer, bird, shot->look->styles[bird->species], figure->color, 1, true);
    }
    }
}

bool shot_shows_box(const Shot *shot) {
    if (!shot->look->box || shot->space->open) return false;
    const PixelRect world = world_rect(shot, &shot->camera);
    return shot->space->dimensions == 3 ||
           maxf(maxf(world.left, (float)shot->width - world.right),
                maxf(world.top, (float)shot->height - world.bottom)) > MIN_GAP;
}

/* Where a flat world ends within the picture, a line inside its edge shows where boids turn or wrap. */
void add_border(const Composer *composer) {
    const Shot *shot = composer->shot;
    if (shot->space->dimensions == 3 || !shot_shows_box(shot)) return;
    const PixelRect world = world_rect(shot, &shot->camera);
    const float width = roundf(line_width(shot)), picture[2] = {(float)shot->width, (float)shot->height};
    const float sides[2][2] = {{world.left, world.right}, {world.top, world.bottom}};
    const OverlayFigure line = {.color = shot->look->neutral, .stroke = BORDER_STRENGTH};
    Vertex outline[5];
    for (int index = 0; index < 5; index++) {
        static const int corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
        float place[2];
        for (int axis = 0; axis < 2; axis++) {
            const int side = corners[index][axis];
            place[axis] = roundf(clamp(sides[axis][side], -2 * width, picture[axis] + 2 * width)) +
                          (side ? -width : width) / 2;
        }
        outline[index] = figure_vertex(composer, &line, place[0], place[1], width);
    }
    draw_list_add(composer->list, PRIMITIVE_RIBBON, outline, 5);
}

void add_figures(const Composer *composer) {
    const Overlay *overlay = composer->shot->overlay;
    for (size_t index = 0; index < overlay->count; index++) add_figure(composer, &overlay->figures[index]);
}
