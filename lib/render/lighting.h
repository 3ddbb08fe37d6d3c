/* The light of a 3D view, and its shadows. bindings/js/src/render/shaders/lighting.glsl does the same. */
#ifndef VOLERY_RENDER_LIGHTING_H
#define VOLERY_RENDER_LIGHTING_H

#include "lib/render/compose.h"
#include "lib/render/scenery.h"

/* Near a sine, with the period FULL_TURN, and several times as quick. */
static inline float wave(float angle) {
    const float turns = angle * (1 / FULL_TURN), part = turns - (float)(int)clamp(turns, -1e9f, 1e9f);
    const float centered = part - copysignf(0.5f, part);
    return 16 * centered * (fabsf(centered) - 0.5f);
}

Lighting lighting_of(const Shot *shot);

/* Draws the solids again only if they or the sun have moved. Returns false when out of memory. */
bool shadows_update(Scenery *scenery, const Shot *shot, uint32_t mesh_version);

/* The share of the sun that reaches a point of a surface. */
float shadows_light(const ShadowMap *shadows, const float point[3], const float normal[3]);

/* The share of the sun that the obstacles let through to a point in the air. */
float shadows_passed(const ShadowMap *shadows, const float point[3]);

/* The same for a boid, in a shot that has a sun. */
static inline float body_sunlit(const Shot *shot, const float point[3]) {
    return shot->scenery->count > 0 ? shadows_passed(&shot->scenery->shadows, point) : 1;
}

/* Fills the scenery's grid of shafts for a picture of that size. Returns false when out of memory. */
bool shafts_update(Scenery *scenery, int width, int height, volery_world *workers);

/* The sunlit length of a pixel's ray up to `depth`, in depth ranges, times its streak. */
float shafts_at(const Scenery *scenery, float x, float y, float depth);

/* The colour of a part of a bird or fish. `shine` is about 1 in full light. */
Color body_light(const Shot *shot, Color color, float shine);

#endif
