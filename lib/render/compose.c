/* Builds the primitives for the box, the trails and the boids. */
#include "lib/render/composer.h"

#include "lib/render/density.h"

#include <math.h>
#include <string.h>

/* A boid's length is this fraction of the picture's longer side, or of the mean spacing where that is less.
 */
#define LENGTH_BY_PICTURE (1.0f / 76)
#define LENGTH_BY_SPACING 0.5f
#define LENGTH_IN_PERSPECTIVE 0.75f /* the box fills less of the picture, and boids overlap more */

/* Widths are fractions of a boid's length, and strengths are as in look_opacity. */
#define TRAIL_WIDTH 0.17f
#define TRAIL_STRENGTH 0.56f
#define UNFOCUSED_STRENGTH 0.38f

/* Over a ground, the sky's gradient ends at the horizon, and is at least this share of the picture high. */
#define LEAST_SKY 0.45f

#define LONGEST_SPECK 2.5f /* pixels */
#define CROWD_COUNT 20000
#define SPECK_CLOUD_TRAIL 0.35f /* this much of a trail has most of its light */

/* The opacity that the haze leaves at that depth. */
static inline float visibility(const Shot *shot, float depth) {
    if (shot->camera.nearness == 0) return 1;
    return look_opacity(shot->look, mix(1, FAR_STRENGTH, camera_haze(&shot->camera, depth)));
}

static inline Vertex ribbon_vertex(const Shot *shot, const float position[3], Color color, Taper taper) {
    Projection projected = camera_project(&shot->camera, position);
    return (Vertex){projected.x,
                    projected.y,
                    taper.width * projected.magnification,
                    taper.opacity * visibility(shot, projected.depth),
                    color,
                    projected.depth};
}

static BodyStyle style_of(const Look *look, const AgentGroup *group, const Bird *bird) {
    return group->is_predator ? look->predator_style : look->styles[bird->species];
}

static Color color_of(const Look *look, const AgentGroup *group, Tint tint) {
    return group->is_predator ? look->predator : look_color(look, tint);
}

static inline Vertex trail_vertex(const Shot *shot, const AgentGroup *group, const Bird *bird,
                                  const float position[3], Tint tint, int point) {
    Taper taper = group->tapers[point];
    taper.width *= style_of(shot->look, group, bird).size;
    return ribbon_vertex(shot, position, color_of(shot->look, group, tint), taper);
}

void add_box(const Composer *composer) {
    const Shot *shot = composer->shot;
    if (shot->space->dimensions != 3 || !shot_shows_box(shot)) return;
    Region box = space_region(shot->space);
    Taper line = {line_width(shot), look_opacity(shot->look, BOX_STRENGTH)};
    Vertex corners[8];
    for (int index = 0; index < 8; index++) {
        float corner[3];
        region_corner(&box, index, corner);
        corners[index] = ribbon_vertex(shot, corner, shot->look->neutral, line);
    }
    for (int index = 0; index < 8; index++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(index & bit) && corners[index].width > 0 && corners[index | bit].width > 0)
                add_primitive(composer, PRIMITIVE_RIBBON, (Vertex[]){corners[index], corners[index | bit]},
                              2);
}

/* From 0 to 1: how far the flock is a huge cloud of specks. The faint ends of trails are invisible in one,
 * and are skipped. */
static float speck_cloud_factor(const Composer *composer, const AgentGroup *group) {
    float length = composer->length * composer->shot->look->styles[0].size;
    return clamp((float)group->history->count / CROWD_COUNT - 1, 0, 1) *
           clamp(2 - length / LONGEST_SPECK, 0, 1);
}

static void plan_trails(const Composer *composer, AgentGroup *group) {
    const Look *look = composer->shot->look;
    const TrailHistory *history = group->history;
    int newest_age = (int)(history->step % (uint64_t)history->stride);
    group->first_knot = newest_age == 0; /* a knot added at this step lies under the boid */
    float speck_cloud = group->speck_cloud = speck_cloud_factor(composer, group);
    float end = look_trail_steps(look) * mix(1, SPECK_CLOUD_TRAIL, speck_cloud), age = 0, previous_age = 0;
    for (int point = 0; point <= history->length - group->first_knot; point++) {
        if (point > 0) age = (float)(newest_age + (point - 1 + group->first_knot) * history->stride);
        float strength = look_trail_strength(look, age);
        group->tapers[point] = (Taper){composer->length * TRAIL_WIDTH * mix(0.3f, 1, sqrtf(strength)),
                                       group->opacity * look_opacity(look, TRAIL_STRENGTH * strength)};
        float late = age < end ? age / end : 1;
        group->tapers[point].opacity *= age < end ? 1 - speck_cloud * late * late * late * late : 0;
        group->point_count = point + 1;
        group->last_fraction = age > end ? (end - previous_age) / (age - previous_age) : 1;
        if (age >= end) break;
        previous_age = age;
    }
}

/* Moves `point` to its periodic image nearest to `from`. Returns whether that crosses a seam. */
static bool unwrap(const Space *space, const float from[3], float point[3]) {
    bool crossed = false;
    for (int axis = 0; space->wraps && axis < space->dimensions; axis++) {
        float offset = point[axis] - from[axis];
        if (fabsf(offset) <= space->size[axis] / 2) continue;
        point[axis] -= copysignf(space->size[axis], offset);
        crossed = true;
    }
    return crossed;
}

/* Scales the opacity of the vertices from `first` on by the density at their bird. */
static void apply_density(const Composer *composer, const AgentGroup *group, const Bird *bird, size_t first) {
    if (!group->density) return;
    Projection projected = camera_project(&composer->shot->camera, bird->position);
    float opacity = density_opacity(group->density, projected.x, projected.y);
    for (size_t index = first; index < composer->list->vertex_count; index++)
        composer->list->vertices[index].opacity *= opacity;
}

void add_trail(const Composer *composer, const AgentGroup *group, size_t index) {
    const Shot *shot = composer->shot;
    const Bird *bird = &group->history->birds[index];
    int points = bird->knot_count - group->first_knot + 1;
    if (points > group->point_count) points = group->point_count;
    if (points < 2) return;

    Vertex ribbon[HISTORY_MAX_KNOTS + 1];
    const float *from = bird->position;
    size_t first = composer->list->vertex_count;
    int count = 0;
    ribbon[count++] = trail_vertex(shot, group, bird, from, bird->tint, 0);
    for (int point = 1; point < points; point++) {
        const Knot *knot = history_knot(group->history, index, point - 1 + group->first_knot);
        float to[3];
        memcpy(to, knot->position, sizeof to);
        bool crossed = unwrap(shot->space, from, to);
        if (point == group->point_count - 1)
            for (int axis = 0; axis < 3; axis++) to[axis] = mix(from[axis], to[axis], group->last_fraction);
        Vertex next = trail_vertex(shot, group, bird, to, knot->tint, point);
        if (next.width == 0 || ribbon[0].width == 0) break; /* it crosses the near plane */
        ribbon[count++] = next;
        if (crossed) {
            add_primitive(composer, PRIMITIVE_RIBBON, ribbon, count);
            ribbon[0] = trail_vertex(shot, group, bird, knot->position, knot->tint, point);
            count = 1;
        }
        from = knot->position;
    }
    add_primitive(composer, PRIMITIVE_RIBBON, ribbon, count);
    apply_density(composer, group, bird, first);
}

static float body_area(BodyShape shape, float length) {
    const Outline *outline = &body_outlines[shape];
    float along = shape == SHAPE_DOT ? FULL_TURN / 2 * outline->span : outline->nose - outline->tail;
    return along * outline->span * length * length;
}

/* A trail covers about as many pixels as a body. */
float boid_area(const Composer *composer, const AgentGroup *group) {
    BodyStyle style = composer->shot->look->styles[0];
    return body_area(style.shape, composer->length * style.size) * (group->point_count > 1 ? 2.0f : 1.0f);
}

/* As in add_body, a boid heading towards the camera is foreshortened, by up to a half. */
static float shortening(const Camera *camera, BodyShape shape, const float velocity[3]) {
    float away = dot(velocity, camera->forward);
    if (away == 0 || shape == SHAPE_DOT) return 1;
    return sqrtf(maxf(1 - away * away / dot(velocity, velocity), 0.25f));
}

static MotionBlur blur_of(const Shot *shot, const Bird *bird, Projection projected) {
    if (shot->look->shutter == 0 || shot->plain) return (MotionBlur){0, 0};
    float before[3];
    for (int axis = 0; axis < 3; axis++)
        before[axis] = bird->position[axis] - bird->velocity[axis] * shot->look->shutter;
    Projection earlier = camera_project(&shot->camera, before);
    return earlier.magnification > 0 ? (MotionBlur){earlier.x - projected.x, earlier.y - projected.y}
                                     : (MotionBlur){0, 0};
}

void add_bird(const Composer *composer, const AgentGroup *group, size_t index) {
    const Shot *shot = composer->shot;
    const Bird *bird = &group->history->birds[index];
    Projection projected = camera_project(&shot->camera, bird->position);
    if (projected.magnification == 0) return;
    Color color = color_of(shot->look, group, bird->tint);
    float clear = group->opacity * visibility(shot, projected.depth);

    BodyStyle style = style_of(shot->look, group, bird);
    float length = composer->length * style.size * projected.magnification;
    size_t first = composer->list->vertex_count;
    composer->list->blur = blur_of(shot, bird, projected);
    if (length < LONGEST_SPECK && !shot->plain) {
        float area = body_area(style.shape, length) * shortening(&shot->camera, style.shape, bird->velocity);
        add_primitive(composer, PRIMITIVE_SPECK,
                      &(Vertex){projected.x, projected.y, area, 1,
                                through_haze(composer, color, clear, projected.y),
                                body_depth(composer, style, projected.depth)},
                      1);
    } else {
        add_body(composer, bird, style, color, clear, false);
    }
    composer->list->blur = (MotionBlur){0, 0};
    apply_density(composer, group, bird, first);
}

PixelRect world_rect(const Shot *shot, const Camera *camera) {
    if (shot->space->open || shot->space->dimensions == 3)
        return (PixelRect){0, 0, (float)shot->width, (float)shot->height};
    Projection low = camera_project(camera, (float[3]){0});
    Projection high = camera_project(camera, shot->space->size);
    return (PixelRect){low.x, high.y, high.x, low.y};
}

float shot_boid_length(const Shot *shot) {
    Region box = space_region(shot->space);
    Camera default_camera =
        camera_showing(&box, shot->view, shot->space->dimensions, shot->width, shot->height);
    PixelRect world = world_rect(shot, &default_camera);
    float width = world.right - world.left, height = world.bottom - world.top;
    float count = maxf((float)shot->history->count, (float)shot->reference_count);
    float spacing = sqrtf(width * height / maxf(count, 1));
    /* Boids shrink as the camera draws back from a spreading flock, but never to nothing. */
    float zoom =
        shot->view->zoom * clamp(shot->camera.scale / shot->view->zoom / default_camera.scale, 0.4f, 1.5f);
    return zoom * (shot->space->dimensions == 3 ? LENGTH_IN_PERSPECTIVE : 1) *
           minf(LENGTH_BY_PICTURE * maxf(width, height), LENGTH_BY_SPACING * spacing);
}

Composer compose_begin(const Shot *shot, DrawList *list, AgentGroup groups[2]) {
    PixelRect picture = {0, 0, (float)shot->width, (float)shot->height};
    Composer composer = {.shot = shot,
                         .list = list,
                         .backdrop = list,
                         .tiled = shot->space->wraps && shot->space->dimensions == 2,
                         .length = shot_boid_length(shot)};
    groups[0] =
        (AgentGroup){.history = shot->history,
                     .opacity = shot->overlay->focused ? look_opacity(shot->look, UNFOCUSED_STRENGTH) : 1};
    groups[1] = (AgentGroup){.history = shot->predators, .is_predator = true, .opacity = 1};
    for (int group = 0; group < 2; group++) plan_trails(&composer, &groups[group]);
    draw_list_begin(list, shot->look->background, composer.tiled ? world_rect(shot, &shot->camera) : picture);
    list->horizon = shot->look->horizon;
    list->height = (float)shot->height;
    list->top = 0;
    if (shot->look->has_ground) {
        const float horizon = minf(camera_horizon(&shot->camera), list->height);
        list->height = maxf(horizon, LEAST_SKY * list->height);
        list->top = maxf(horizon, 0) - list->height;
    }
    return composer;
}
