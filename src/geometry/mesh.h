/* Triangle meshes in their own frame: a tree that is built once for each asset, and the queries on it.
 * Triangles have no front or back, so a mesh may be open, doubled or inside out. */
#ifndef VOLERY_GEOMETRY_MESH_H
#define VOLERY_GEOMETRY_MESH_H

#include "geometry/distance_field.h"
#include "scene/asset.h"

enum { MESH_MAX_DEPTH = 64 };

typedef struct MeshNode {
    float low[3], high[3];
    uint32_t first; /* a leaf's first triangle, or the first of two adjacent children */
    uint32_t count; /* of a leaf's triangles; 0 for any other node */
} MeshNode;

typedef struct MeshTriangle {
    uint32_t corner[3];
    bool closed; /* it belongs to a surface without a border */
} MeshTriangle;

typedef struct Mesh {
    AssetCache cache;
    const float *points;     /* x, y and z of each vertex */
    MeshTriangle *triangles; /* in the tree's order, without repeated or degenerate ones */
    MeshNode *nodes;
    float *area_sums; /* the share of the surface up to and including each triangle */
    uint32_t triangle_count;
    float low[3], high[3];
    bool has_border; /* some triangles are not closed */
    bool has_solid;  /* some triangles are closed */
    bool encloses;   /* and they are the mesh's outer wall, not just a thing inside it */
    int winding;     /* 1 if the closed triangles all face out, -1 if all face in, otherwise 0 */
    DistanceField field;

    /* A terrain spans -0.5 to 0.5 along x and z, and its y is `rise` times the map's value. */
    volery_asset terrain;
    float rise;

    Buffer triangle_storage, node_storage, area_storage, terrain_points, terrain_triangles;
} Mesh;

/* The mesh of an asset that is a mesh or a height map. The first call builds it, and the asset keeps it. */
volery_status vl_build_mesh(const Asset *asset, const Mesh **mesh, volery_error *error);

/* The same once it has been built, or else NULL. */
static inline const Mesh *vl_mesh_of(const Asset *asset) { return (const Mesh *)vl_asset_cache(asset); }

/* Finds the shortest vector from the surface to a point, if it is shorter than `reach`. The point is in the
 * mesh's frame. The vector and the reach are in that frame after it has been stretched by `scale`. */
bool vl_mesh_nearest(const Mesh *mesh, const float scale[3], const float point[3], float reach,
                     float away[3]);

typedef struct MeshHit {
    double share;    /* of the way along the segment */
    float normal[3]; /* a unit vector, on the side that the segment comes from */
    bool from_front; /* the triangle's corners run anticlockwise from there */
} MeshHit;

/* Finds where a segment first meets a triangle, edges included. */
bool vl_mesh_cast(const Mesh *mesh, const float from[3], const float to[3], MeshHit *hit);

MeshSide vl_mesh_side(const Mesh *mesh, const float point[3]);

/* A quick lower bound on the distance to the surface. It may be 0 or less anywhere. */
float vl_mesh_clearance(const Mesh *mesh, const float point[3]);

/* Whether the mesh lies round a point on most sides, as a tank without a lid does. */
bool vl_mesh_surrounds(const Mesh *mesh, const float point[3]);

/* Maps three uniform numbers from 0 to 1 to a uniform point of the surface. `normal` has either sign. */
void vl_mesh_sample(const Mesh *mesh, const float shares[3], float point[3], float normal[3]);

/* The steps of vl_build_mesh, in order. They are false when memory runs out. */
bool vl_clean_mesh(const volery_allocator *allocator, Mesh *mesh, const volery_asset *source);
bool vl_build_mesh_tree(const volery_allocator *allocator, Mesh *mesh);
bool vl_build_distance_field(const volery_allocator *allocator, Mesh *mesh);

/* Turns a height map into mesh->terrain. `solid` also has the walls of the ground below it. */
bool vl_triangulate_terrain(const volery_allocator *allocator, Mesh *mesh, const volery_asset *map,
                            volery_asset *solid);

/* vl_mesh_side without the help of the distance field. */
MeshSide vl_mesh_side_by_rays(const Mesh *mesh, const float point[3]);

static inline const float *corner_of(const Mesh *mesh, const MeshTriangle *triangle, int corner) {
    return mesh->points + 3 * (size_t)triangle->corner[corner];
}

#endif
