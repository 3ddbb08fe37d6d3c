/* Lists the figures that mark leaders and influences, and those that explain the focus boid. */
#include "lib/render/overlay.h"

#include "lib/render/draw_list.h"
#include "volery/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RULES = 3, MOST_PATH_LINES = 512 };

#define UNLIMITED_RADIUS 1e17f
#define LONGEST_ARROW 0.9f /* as a fraction of the widest zone */

static void add(Overlay *overlay, OverlayFigure figure, const float position[3], const float vector[3]) {
    OverlayFigure *figures =
        array_reserve(overlay->figures, &overlay->capacity, overlay->count + 1, sizeof figure);
    if (!figures) {
        overlay->failed = true;
        return;
    }
    memcpy(figure.position, position, sizeof figure.position);
    if (vector) memcpy(figure.vector, vector, sizeof figure.vector);
    overlay->figures = figures;
    figures[overlay->count++] = figure;
}

static void read_row(const float *const columns[3], size_t row, float vector[3]) {
    for (int axis = 0; axis < 3; axis++) vector[axis] = columns[axis] ? columns[axis][row] : 0;
}

static void add_arrow(Overlay *overlay, Color color, float stroke, const float position[3],
                      const float direction[3], float scale) {
    add(overlay, (OverlayFigure){.kind = FIGURE_ARROW, .color = color, .stroke = stroke}, position,
        (float[3]){direction[0] * scale, direction[1] * scale, direction[2] * scale});
}

static void add_influence(Overlay *overlay, const Look *look, const volery_influence *influence, float side) {
    bool repels = (influence->kind == VOLERY_INFLUENCE_REPULSOR) != (influence->weight < 0);
    Color color = repels && influence->kind != VOLERY_INFLUENCE_WIND ? look->rules[0] : look->ink;
    if (influence->radius < UNLIMITED_RADIUS)
        add(overlay,
            (OverlayFigure){.kind = FIGURE_DISC,
                            .radius = influence->radius,
                            .angle = FULL_TURN,
                            .color = color,
                            .stroke = 0.2f},
            influence->position, NULL);
    if (influence->kind == VOLERY_INFLUENCE_WIND)
        add_arrow(overlay, color, 0.4f, influence->position, influence->direction,
                  (repels ? -side : side) / 20);
    else
        add(overlay,
            (OverlayFigure){
                .kind = FIGURE_RING, .radius = 0.45f, .color = color, .stroke = 0.7f, .fill = 0.3f},
            influence->position, NULL);
}

static void guide_point(const volery_guide *guide, size_t index, float point[3]) {
    const float *local = guide->points + 3 * (index % guide->point_count);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = guide->position[axis] + local[0] * guide->axes[0][axis] +
                      local[1] * guide->axes[1][axis] + local[2] * guide->axes[2][axis];
}

/* A finely drawn path is thinned, since a line shorter than a pixel is left out. */
static void add_path(Overlay *overlay, const Look *look, const volery_guide *path) {
    const size_t segments = path->point_count - !path->closed,
                 lines = segments < MOST_PATH_LINES ? segments : MOST_PATH_LINES;
    for (size_t line = 0; line < lines; line++) {
        float from[3], span[3];
        guide_point(path, line * segments / lines, from);
        guide_point(path, (line + 1) * segments / lines, span);
        for (int axis = 0; axis < 3; axis++) span[axis] -= from[axis];
        add(overlay, (OverlayFigure){.kind = FIGURE_LINE, .color = look->ink, .stroke = 0.3f}, from, span);
    }
}

bool overlay_influence(volery_world *world, size_t index, volery_influence *marked) {
    const volery_influence *influence = volery_influence_at(world, index);
    if (!influence) return false;
    *marked = *influence;
    const volery_guide *guide = volery_guide_of(world, index);
    if (guide) memcpy(marked->position, guide->position, sizeof marked->position);
    return true;
}

static void add_markers(Overlay *overlay, const Look *look, volery_world *world) {
    float side = (float)volery_scene_number(volery_world_scene(world), "world.width");
    volery_influence influence;
    for (size_t index = 0; overlay_influence(world, index, &influence); index++) {
        add_influence(overlay, look, &influence, side);
        const volery_guide *path =
            influence.kind == VOLERY_INFLUENCE_PATH ? volery_guide_of(world, index) : NULL;
        if (path) add_path(overlay, look, path);
    }
    const volery_flock *leaders = volery_leaders(world);
    for (size_t row = 0; row < leaders->count; row++) {
        float position[3];
        read_row(leaders->position, row, position);
        add(overlay,
            (OverlayFigure){
                .kind = FIGURE_RING, .radius = 0.95f, .color = look->ink, .stroke = 0.8f, .fill = 0.15f},
            position, NULL);
    }
}

static void add_zone(Overlay *overlay, Color color, float radius, float degrees, const float position[3],
                     const float heading[3]) {
    if (radius > 0 && radius < UNLIMITED_RADIUS && degrees > 0)
        add(overlay,
            (OverlayFigure){.kind = FIGURE_DISC,
                            .radius = radius,
                            .angle = degrees / 360 * FULL_TURN,
                            .color = color,
                            .stroke = 0.55f,
                            .fill = 0.045f},
            position, heading);
}

/* The colour of the smallest zone that contains the neighbour; on a tie, the first. */
static Color zone_color(const Look *look, const volery_explanation *explanation,
                        const volery_neighbor *neighbor) {
    int zone = -1;
    for (int rule = 0; rule < RULES; rule++)
        if ((neighbor->rules >> rule & 1) &&
            (zone < 0 || explanation->radius[rule] < explanation->radius[zone]))
            zone = rule;
    return zone < 0 ? look->ink : look->rules[zone];
}

static void add_neighbors(Overlay *overlay, const Look *look, const volery_explanation *explanation,
                          const float position[3]) {
    static const FigureKind kinds[] = {FIGURE_LINE, FIGURE_BOID};
    for (int pass = 0; pass < 2; pass++)
        for (size_t index = 0; index < explanation->neighbor_count; index++) {
            const volery_neighbor *neighbor = &explanation->neighbors[index];
            add(overlay,
                (OverlayFigure){.kind = kinds[pass],
                                .color = zone_color(look, explanation, neighbor),
                                .stroke = 0.4f,
                                .id = neighbor->id},
                position, neighbor->offset);
        }
}

/* The models' forces differ in scale, so the arrows are to scale with one another only. */
static void add_forces(Overlay *overlay, const Look *look, const volery_explanation *explanation,
                       const float position[3]) {
    float sum[3] = {0}, longest = 0, reach = explanation->vision_radius;
    for (int rule = 0; rule < RULES; rule++) {
        const float *force = explanation->forces[rule].vector;
        for (int axis = 0; axis < 3; axis++) sum[axis] += force[axis];
        longest = maxf(longest, sqrtf(dot(force, force)));
        if (explanation->radius[rule] < UNLIMITED_RADIUS) reach = maxf(reach, explanation->radius[rule]);
    }
    longest = maxf(longest, sqrtf(dot(sum, sum)));
    if (!(longest > 1e-12f)) return;
    float scale = LONGEST_ARROW * reach / longest;
    add_arrow(overlay, look->ink, 1, position, sum, scale);
    for (int rule = 0; rule < RULES; rule++)
        add_arrow(overlay, look->rules[rule], 1, position, explanation->forces[rule].vector, scale);
}

static void add_focus(Overlay *overlay, const Look *look, volery_world *world) {
    const volery_explanation *explanation = NULL;
    if (volery_explain(world, look->focus, &explanation, NULL) != VOLERY_OK) {
        overlay->failed = true;
        return;
    }
    float position[3], heading[3];
    read_row(volery_boids(world)->position, explanation->row, position);
    read_row(volery_boids(world)->velocity, explanation->row, heading);
    add_zone(overlay, look->ink, explanation->vision_radius, explanation->vision_angle, position, heading);
    for (int rule = RULES - 1; rule >= 0; rule--)
        add_zone(overlay, look->rules[rule], explanation->radius[rule], explanation->angle[rule], position,
                 heading);
    add_neighbors(overlay, look, explanation, position);
    add_forces(overlay, look, explanation, position);
    add(overlay, (OverlayFigure){.kind = FIGURE_BOID, .color = look->ink, .id = look->focus}, position, NULL);
}

bool overlay_read(Overlay *overlay, const Look *look, volery_world *world) {
    size_t row = 0;
    overlay->count = 0;
    overlay->failed = false;
    overlay->focused = look->focus != LOOK_NO_FOCUS && volery_find(world, look->focus, &row);
    if (look->markers) add_markers(overlay, look, world);
    if (overlay->focused) add_focus(overlay, look, world);
    return !overlay->failed;
}

void overlay_free(Overlay *overlay) {
    free(overlay->figures);
    *overlay = (Overlay){0};
}
