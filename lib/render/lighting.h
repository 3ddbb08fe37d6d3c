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

#endif
