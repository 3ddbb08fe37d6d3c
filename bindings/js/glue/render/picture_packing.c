/* Packs a picture for the shaders of bindings/js/src/render/shaders/, as a block of uniforms and as texels.
 */
#include "bindings/js/glue/render/picture.h"
#include "lib/render/birds.h"

#include <string.h>

enum { DEPTH_LAYERS = 2048 };

_Static_assert(sizeof(Knot) == 16, "knots are uploaded as they are, one to a texel");
_Static_assert(sizeof(Corner) == 16, "so are corners");

typedef struct Float4 {
    float x, y, z, w;
} Float4;

/* The block `Shot` of common.glsl, which says what each part holds. */
typedef struct Uniforms {
    Float4 target, right, up, forward, screen, box;
    Float4 background, horizon, neutral, ink;
    Float4 group, ring, air;
    Float4 toward, sun, sky, bounce, sun_target, sun_right, sun_up;
    Float4 outlines[SHAPE_COUNT], styles[LOOK_SPECIES], wheel[LOOK_HUES], tapers[HISTORY_MAX_KNOTS + 1];
} Uniforms;

/* Two texels. */
typedef struct PackedBird {
    float position[3];
    Tint tint;
    uint8_t species, knot_count;
    float velocity[3];
    uint32_t first_knot;
} PackedBird;

_Static_assert(sizeof(Silhouette) == 8 * sizeof(Float4), "birds.glsl reads eight texels");

/* As solids.glsl and meshes.glsl read it. */
typedef struct PackedSolid {
    Float4 bounds, position, half_size, direction, low, high, color, axes[3];
    uint32_t first_corner, corner_count, unused[2];
} PackedSolid;

FOR_PAGE void web_pack_group(Viewport *viewport, int which);
FOR_PAGE void web_pack_birds(const Viewport *viewport, int which, PackedBird *packed,
                             Silhouette *silhouettes);
FOR_PAGE size_t web_solid_count(const Viewport *viewport);
FOR_PAGE void web_pack_solids(const Viewport *viewport, PackedSolid *packed);
FOR_PAGE void web_scenery_textures(const Viewport *viewport);

static Float4 vector_with(const float vector[3], float last) {
    return (Float4){vector[0], vector[1], vector[2], last};
}
static Float4 color_with(Color color, float last) {
    return (Float4){color.red, color.green, color.blue, last};
}

static void pack_lighting(Uniforms *uniforms, const Scenery *scenery) {
    const Lighting *lighting = &scenery->lighting;
    const Camera *sun = &scenery->shadows.camera;
    uniforms->toward = vector_with(lighting->toward, scenery->look->has_sun);
    uniforms->sun = color_with(lighting->sun, scenery->look->caustics);
    uniforms->sky = color_with(lighting->sky, lighting->caustic_scale);
    uniforms->bounce = color_with(lighting->bounce, lighting->caustic_phase);
    uniforms->sun_target = vector_with(sun->target, sun->scale);
    uniforms->sun_right = vector_with(sun->right, scenery->look->shafts);
    uniforms->sun_up = vector_with(sun->up, 0);
}

static void pack_shot(Uniforms *uniforms, const Viewport *viewport) {
    const Shot *shot = &viewport->shot;
    const Camera *camera = &shot->camera;
    const Look *look = shot->look;
    uniforms->target = vector_with(camera->target, camera->scale);
    uniforms->right = vector_with(camera->right, camera->nearness);
    uniforms->up = vector_with(camera->up, camera->depth_range);
    uniforms->forward = vector_with(camera->forward, FAR_STRENGTH);
    uniforms->screen = (Float4){camera->middle_x, camera->middle_y, (float)shot->width, (float)shot->height};
    uniforms->box = vector_with(shot->space->size, shot->space->wraps);
    uniforms->background = color_with(look->background, look->opacity_slope);
    uniforms->horizon = color_with(look->horizon, look->transparent);
    uniforms->air = (Float4){camera->haze, viewport->list.top, viewport->list.height, look->pale};
    uniforms->neutral = color_with(
        look->neutral, look_opacity(look, shot->space->dimensions == 3 ? BOX_STRENGTH : BORDER_STRENGTH));
    uniforms->ink = color_with(look->ink, line_width(shot));
    memcpy(uniforms->outlines, body_outlines, sizeof uniforms->outlines);
}

/* Sends the page the uniforms' address and size, the birds, the segments to a trail, and the knots' address
 * and count. */
void web_pack_group(Viewport *viewport, int which) {
    static Uniforms uniforms;
    const Look *look = viewport->shot.look;
    AgentGroup groups[AGENT_GROUPS];
    Composer composer = compose_begin(&viewport->shot, &viewport->list, groups);
    const AgentGroup *group = &groups[which];
    const TrailHistory *history = group->history;
    int segments = group->point_count > 1 ? group->point_count - 1 : 0;

    pack_shot(&uniforms, viewport);
    pack_lighting(&uniforms, &viewport->scenery);
    uniforms.group = (Float4){composer.length, group->opacity, group->last_fraction, group->is_predator};
    uniforms.ring =
        (Float4){(float)history->newest, (float)history->length, (float)group->first_knot, (float)segments};
    for (int species = 0; species < LOOK_SPECIES; species++) {
        BodyStyle style = group->is_predator ? look->predator_style : look->styles[species];
        uniforms.styles[species] = (Float4){(float)style.shape, style.size, 0, 0};
    }
    for (int hue = 0; hue < LOOK_HUES; hue++)
        uniforms.wheel[hue] = color_with(group->is_predator ? look->predator : look->wheel[hue], 0);
    for (int point = 0; point < group->point_count; point++)
        uniforms.tapers[point] = (Float4){group->tapers[point].width, group->tapers[point].opacity, 0, 0};

    take_address(&uniforms);
    take_number(sizeof uniforms);
    take_number((double)history->count);
    take_number(segments);
    take_address(history->knots);
    take_number((double)history->count * history->length);
}

/* The farthest layer is the first. */
static size_t layer_of(const Camera *camera, const Bird *bird) {
    if (camera->nearness == 0) return 0;
    float depth = dot(bird->position, camera->forward) - dot(camera->target, camera->forward);
    return (size_t)(clamp(0.5f - depth / camera->depth_range / 4, 0, 1) * (DEPTH_LAYERS - 1));
}

/* From back to front, by a counting sort. The silhouettes, in the same order, are for a look with birds. */
void web_pack_birds(const Viewport *viewport, int which, PackedBird *packed, Silhouette *silhouettes) {
    const TrailHistory *history = &viewport->picture->histories[which];
    const Camera *camera = &viewport->shot.camera;
    size_t starts[DEPTH_LAYERS + 1] = {0};
    for (size_t index = 0; index < history->count; index++)
        starts[layer_of(camera, &history->birds[index]) + 1]++;
    for (int layer = 1; layer < DEPTH_LAYERS; layer++) starts[layer] += starts[layer - 1];
    for (size_t index = 0; index < history->count; index++) {
        const Bird *bird = &history->birds[index];
        PackedBird *slot = &packed[starts[layer_of(camera, bird)]++];
        *slot =
            (PackedBird){.tint = bird->tint,
                         .species = bird->species,
                         .knot_count = (uint8_t)(bird->knot_count < UINT8_MAX ? bird->knot_count : UINT8_MAX),
                         .first_knot = (uint32_t)(index * (size_t)history->length)};
        memcpy(slot->position, bird->position, sizeof slot->position);
        memcpy(slot->velocity, bird->velocity, sizeof slot->velocity);
        if (!viewport->shot.look->has_birds) continue;
        Projection projected = camera_project(camera, bird->position);
        const Look *look = viewport->shot.look;
        const BodyStyle style = which ? look->predator_style : look->styles[bird->species];
        silhouettes[slot - packed] = silhouette_of(style.shape, &viewport->shot, bird, &projected);
    }
}

size_t web_solid_count(const Viewport *viewport) { return viewport->scenery.count; }

/* Sends the page each mesh's index, its first corner, the corner before which only the inside shows, and its
 * end. A mesh's bounds are left empty, since it is drawn as triangles. */
void web_pack_solids(const Viewport *viewport, PackedSolid *packed) {
    const float width = (float)viewport->shot.width, height = (float)viewport->shot.height;
    for (size_t index = 0; index < viewport->scenery.count; index++) {
        const Solid *solid = &viewport->scenery.solids[index];
        const volery_obstacle *obstacle = &solid->obstacle;
        const PixelRect bounds = solid_is_mesh(solid) ? (PixelRect){0} : solid->bounds;
        packed[index] =
            (PackedSolid){.bounds = {clamp(bounds.left, 0, width), clamp(bounds.top, 0, height),
                                     clamp(bounds.right, 0, width), clamp(bounds.bottom, 0, height)},
                          .position = vector_with(obstacle->position, obstacle->radius),
                          .half_size = vector_with(obstacle->half_size, (float)obstacle->shape),
                          .direction = vector_with(obstacle->direction, obstacle->hollow),
                          .low = vector_with(solid->low, 0),
                          .high = vector_with(solid->high, 0),
                          .color = color_with(solid->color, 0),
                          .first_corner = (uint32_t)solid->corners.first,
                          .corner_count = (uint32_t)solid->corners.count};
        for (int own = 0; own < 3; own++)
            packed[index].axes[own] = vector_with(obstacle->axes[own], obstacle->scale[own]);
        if (!solid_is_mesh(solid)) continue;
        take_number((double)index);
        take_number((double)solid->corners.first);
        take_number((double)solid_wall_end(solid));
        take_number((double)(solid->corners.first + solid->corners.count));
    }
}

/* Sends the page the address, the texels and the version of the corners, and of the shadow map's depths; then
 * the address and the texels of the flock's shadows. */
void web_scenery_textures(const Viewport *viewport) {
    const ShadowMap *shadows = &viewport->scenery.shadows;
    const double places =
        viewport->shot.look->has_sun && viewport->scenery.count > 0 ? SHADOW_SIDE * SHADOW_SIDE : 0;
    take_address(viewport->corners);
    take_number((double)viewport->picture->obstacles.meshes.corner_count);
    take_number(viewport->corner_version);
    take_address(shadows->depths);
    take_number(places * sizeof *shadows->depths / sizeof(Float4));
    take_number(shadows->version);
    take_address(shadows->flock);
    take_number(places / sizeof(Float4));
}
