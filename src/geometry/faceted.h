/* Meshes, terrain and polygons where they stand in the world. An offset is from the obstacle's centre. */
#ifndef VOLERY_GEOMETRY_FACETED_H
#define VOLERY_GEOMETRY_FACETED_H

#include "geometry/obstacles.h"

/* Finds the shortest vector from the surface to a point, if it is shorter than `reach`. */
bool vl_faceted_nearest(const Obstacle *obstacle, const float offset[3], float reach, float away[3]);

/* The rest is for plain code, whose vectors have three parts. */
#if LANES == 1 && (DIMENSIONS == 3 || ON_DEVICE)

/* Negative for a point that is in the solid or within the skin, and otherwise 0. */
float vl_faceted_overlap(const Obstacle *obstacle, vec offset);

/* The nearest surface at any distance. The gap is negative, and the normal reversed, in the solid. */
Surface vl_faceted_surface(const Obstacle *obstacle, vec offset);

/* Finds the share of the way at which a segment meets the surface, and the normal that faces its start. */
bool vl_faceted_cast(const Obstacle *obstacle, vec from, vec to, float *share, vec *normal);

/* Whether a move meets the surface, or ends within its skin. */
bool vl_faceted_blocks(const Obstacle *obstacle, vec from, vec to);

/* A mesh with holes has no inside, but boids start only where it lies round them if it is hollow, and
 * otherwise where it does not. */
bool vl_faceted_admits(const Obstacle *obstacle, vec offset);

/* An obstacle has moved, turned or grown: pushes along every agent that its surface has swept over. */
void vl_sweep_agents(const Obstacle *before, const Obstacle *after, const Box *box, Agents *agents);

#endif
#endif
