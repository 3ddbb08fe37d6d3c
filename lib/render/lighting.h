/* The light of a 3D view, and its shadows. bindings/js/src/render/shaders/lighting.glsl does the same. */
#ifndef VOLERY_RENDER_LIGHTING_H
#define VOLERY_RENDER_LIGHTING_H

#include "lib/render/compose.h"
#include "lib/render/scenery.h"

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

/* The colour of a part of a bird or fish. `shine` is about 1 in full light. */
Color body_light(const Shot *shot, Color color, float shine);

#endif
