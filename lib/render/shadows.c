/* A shadow map: the depth of the solids along the sun's rays, and how much of each ray the boids take. */
#include "lib/render/lighting.h"
#include "lib/render/triangles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TEXELS = SHADOW_SIDE * SHADOW_SIDE };

/* In texels. A surface is tested this far off itself, so that it casts no shadow on itself. */
#define NORMAL_OFFSET 2.0f
#define DEPTH_OFFSET 1.0f

/* The share of a boid's length squared that it covers, and the widest half of its shadow, in texels. */
#define BOID_COVER 0.3f
#define WIDEST_BOID 8.0f

/* A ceiling or a cave would put everything in the dark. */
static bool casts_shadow(const Solid *solid) {
    return !solid->obstacle.hollow && solid->obstacle.shape != VOLERY_SHAPE_PLANE;
}

/* It takes in the box, and in open space the solids too. */
static Camera sun_camera(const Scenery *scenery, const Shot *shot) {
    Solid all = {0};
    for (int axis = 0; axis < 3; axis++) {
        all.low[axis] = (float)-shot->history->origin[axis];
        all.high[axis] = all.low[axis] + shot->space->size[axis];
        for (const Solid *solid = scenery->solids;
             shot->space->open && solid < scenery->solids + scenery->count; solid++) {
            if (solid->obstacle.shape == VOLERY_SHAPE_PLANE || solid->obstacle.shape == VOLERY_SHAPE_PILLAR)
                continue;
            all.low[axis] = minf(all.low[axis], solid->low[axis]);
            all.high[axis] = maxf(all.high[axis], solid->high[axis]);
        }
    }
    Camera camera = camera_from_angles(shot->look->sun_yaw, shot->look->sun_pitch);
    for (int axis = 0; axis < 3; axis++) camera.target[axis] = (all.low[axis] + all.high[axis]) / 2;
    float reach = 0;
    for (int pass = 0; pass < 2; pass++) {
        float sum = 0;
        for (int axis = 0; axis < 3; axis++)
            sum += fabsf((pass ? camera.up : camera.right)[axis]) * (all.high[axis] - all.low[axis]);
        reach = maxf(reach, sum);
    }
    camera.scale = 0.9f * SHADOW_SIDE / reach;
    camera.middle_x = camera.middle_y = SHADOW_SIDE / 2.0f;
    return camera;
}

static uint64_t hash_floats(uint64_t key, const float *numbers, size_t count) {
    for (size_t index = 0; index < count; index++) {
        uint32_t bits = 0;
        memcpy(&bits, &numbers[index], sizeof bits);
        key = (key ^ bits) * 0x9e3779b97f4a7c15U;
        key ^= key >> 32;
    }
    return key;
}

static uint64_t key_of(const Scenery *scenery, const Camera *camera, uint32_t mesh_version) {
    uint64_t key = hash_floats(hash_floats(mesh_version, camera->target, 3), camera->forward, 3);
    key = hash_floats(hash_floats(key, camera->right, 3), &camera->scale, 1);
    for (const Solid *solid = scenery->solids; solid < scenery->solids + scenery->count; solid++) {
        if (!casts_shadow(solid)) continue;
        const volery_obstacle *obstacle = &solid->obstacle;
        const float *const vectors[] = {solid->low,        solid->high,       obstacle->position,
                                        obstacle->axes[0], obstacle->axes[1], obstacle->half_size};
        key += solid->corners.first * 8 + obstacle->shape;
        for (size_t index = 0; index < sizeof vectors / sizeof *vectors; index++)
            key = hash_floats(key, vectors[index], 3);
    }
    return key;
}

static void draw_mesh(const ShadowMap *shadows, const Solid *solid, const Corner *corners) {
    const MeshView view = mesh_view(&shadows->camera, solid, corners);
    for (size_t corner = solid->corners.first; corner < solid->corners.first + solid->corners.count;
         corner += 3) {
        ScreenTriangle triangle;
        if (!triangle_project(&view, corner, &triangle)) continue;
        const PixelRect bounds = triangle_bounds(&triangle);
        const int end = (int)clamp(bounds.bottom + 0.5f, 0, SHADOW_SIDE);
        for (int row = (int)clamp(bounds.top + 0.5f, 0, SHADOW_SIDE); row < end; row++) {
            const Span span = triangle_span(&triangle, 0.5f, (float)row + 0.5f, SHADOW_SIDE);
            float *depths = shadows->depths + (ptrdiff_t)row * SHADOW_SIDE;
            for (int column = span.first; column < span.end; column++)
                depths[column] =
                    minf(depths[column], span.key + span.key_step * (float)(column - span.first));
        }
    }
}

static void draw_solid(const ShadowMap *shadows, Solid solid) {
    solid.bounds = solid_bounds(&shadows->camera, &solid);
    const int end_row = (int)clamp(solid.bounds.bottom, 0, SHADOW_SIDE),
              end = (int)clamp(solid.bounds.right, 0, SHADOW_SIDE);
    for (int row = (int)clamp(solid.bounds.top, 0, SHADOW_SIDE); row < end_row; row++)
        for (int column = (int)clamp(solid.bounds.left, 0, SHADOW_SIDE); column < end; column++) {
            RayHit hit;
            float *depth = &shadows->depths[row * SHADOW_SIDE + column];
            if (solid_raycast(&shadows->camera, &solid, (float)column + 0.5f, (float)row + 0.5f, &hit))
                *depth = minf(*depth, hit.depth);
        }
}

/* Each boid that the sun reaches darkens a small tent of texels. All that is lit there lies behind it. */
static void draw_flock(const ShadowMap *shadows, const TrailHistory *flock, const Look *look, float length,
                       bool are_predators) {
    for (const Bird *bird = flock->birds; bird && bird < flock->birds + flock->count; bird++) {
        const Projection at = camera_project(&shadows->camera, bird->position);
        const float size = length * (are_predators ? look->predator_style : look->styles[bird->species]).size;
        const float half = clamp(size * 0.7f, 1, WIDEST_BOID);
        if (!(minf(at.x, at.y) > half && maxf(at.x, at.y) < SHADOW_SIDE - half - 1) ||
            shadows->depths[(int)at.y * SHADOW_SIDE + (int)at.x] < at.depth)
            continue;
        const float peak = minf(BOID_COVER * size * size / (half * half), 0.7f);
        for (int row = (int)(at.y - half + 0.5f); row < (int)(at.y + half + 0.5f); row++)
            for (int column = (int)(at.x - half + 0.5f); column < (int)(at.x + half + 0.5f); column++) {
                const float share = peak * (1 - fabsf((float)column + 0.5f - at.x) / half) *
                                    (1 - fabsf((float)row + 0.5f - at.y) / half);
                uint8_t *taken = &shadows->flock[row * SHADOW_SIDE + column];
                *taken = (uint8_t)(mix(*taken, UINT8_MAX, maxf(share, 0)) + 0.5f);
            }
    }
}

bool shadows_update(Scenery *scenery, const Shot *shot, uint32_t mesh_version) {
    ShadowMap *shadows = &scenery->shadows;
    if (!shadows->depths) shadows->depths = malloc(TEXELS * sizeof *shadows->depths);
    if (!shadows->flock) shadows->flock = malloc(TEXELS);
    if (!shadows->depths || !shadows->flock) return false;
    shadows->camera = sun_camera(scenery, shot);
    const uint64_t key = key_of(scenery, &shadows->camera, mesh_version);
    if (key != shadows->key || shadows->version == 0) {
        shadows->key = key;
        shadows->version++;
        for (size_t index = 0; index < TEXELS; index++) shadows->depths[index] = INFINITY;
        for (const Solid *solid = scenery->solids; solid < scenery->solids + scenery->count; solid++) {
            if (casts_shadow(solid) && solid_is_mesh(solid)) draw_mesh(shadows, solid, scenery->corners);
            if (casts_shadow(solid) && !solid_is_mesh(solid)) draw_solid(shadows, *solid);
        }
    }
    memset(shadows->flock, 0, TEXELS);
    const float length = shot_boid_length(shot) / shot->camera.scale * shadows->camera.scale;
    draw_flock(shadows, shot->history, shot->look, length, false);
    draw_flock(shadows, shot->predators, shot->look, length, true);
    return true;
}

/* Filters nine texels with a quadratic B-spline. */
static float filter(const ShadowMap *shadows, const float point[3], bool with_flock) {
    float weights[2][3];
    const Projection at = camera_project(&shadows->camera, point);
    if (!(minf(at.x, at.y) >= 1 && maxf(at.x, at.y) < SHADOW_SIDE - 1)) return 1;
    const int places[2] = {(int)at.x, (int)at.y};
    for (int axis = 0; axis < 2; axis++) {
        const float part = (axis ? at.y : at.x) - (float)places[axis];
        weights[axis][0] = (1 - part) * (1 - part) / 2;
        weights[axis][2] = part * part / 2;
        weights[axis][1] = 1 - weights[axis][0] - weights[axis][2];
    }
    const float depth = at.depth - DEPTH_OFFSET / shadows->camera.scale;
    float light = 0;
    for (int down = 0; down < 3; down++)
        for (int across = 0; across < 3; across++) {
            const int index = (places[1] + down - 1) * SHADOW_SIDE + places[0] + across - 1;
            const float passed =
                shadows->depths[index] > depth ? (float)(UINT8_MAX - with_flock * shadows->flock[index]) : 0;
            light += weights[0][across] * weights[1][down] * passed;
        }
    return light / UINT8_MAX;
}

float shadows_light(const ShadowMap *shadows, const float point[3], const float normal[3]) {
    float lifted[3];
    for (int axis = 0; axis < 3; axis++)
        lifted[axis] = point[axis] + NORMAL_OFFSET / shadows->camera.scale * normal[axis];
    return filter(shadows, lifted, true);
}

float shadows_passed(const ShadowMap *shadows, const float point[3]) { return filter(shadows, point, false); }
