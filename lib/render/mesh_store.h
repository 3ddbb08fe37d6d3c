/* The meshes and polygons of a world, as both renderers draw them. Each is prepared once, when it appears. */
#ifndef VOLERY_RENDER_MESH_STORE_H
#define VOLERY_RENDER_MESH_STORE_H

#include "volery/surroundings.h"

/* A corner of a triangle or of a polygon, in the obstacle's own frame. It is one texel for the GPU. */
typedef struct Corner {
    float position[3];
    int8_t normal[3]; /* in 127ths, on the side from which the triangle runs anticlockwise */
    int8_t cavity;    /* in 127ths: how far the surface closes round that side; negative on a ridge */
} Corner;

/* A mesh's corners, three to a triangle, or a polygon's in order. */
typedef struct CornerRange {
    size_t first, count;
    size_t wall_count; /* of the first corners, which form the outer wall and face out */
    float low[3], high[3];
} CornerRange;

/* Zero-initialise it. */
typedef struct MeshStore {
    Corner *corners;
    struct StoredMesh *meshes;
    size_t corner_count, corner_capacity, mesh_count, mesh_capacity;
    uint32_t version; /* changes with the corners */
} MeshStore;

/* Drops what the world no longer has, which moves the rest. Call it before mesh_store_find, in each frame. */
void mesh_store_prune(MeshStore *store, volery_world *world);

/* Adds the obstacle's mesh or outline if it is new. Other shapes get an empty range. False when out of
 * memory. */
bool mesh_store_find(MeshStore *store, const volery_obstacle *obstacle, CornerRange *range);
void mesh_store_free(MeshStore *store);

/* Fills three corners for each triangle, and counts those of the outer wall. False when out of memory. */
bool mesh_prepare(const volery_asset *mesh, Corner *corners, size_t *wall_count);

/* Finds each point's offset towards the middle of the surface near it, in units of that nearness. */
bool mesh_measure_cavities(const volery_asset *mesh, float (*offsets)[3]);

#endif
