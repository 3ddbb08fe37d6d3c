/* Scan conversion of a mesh's triangles in homogeneous coordinates, which needs no clipping at the near
 * plane. */
#ifndef VOLERY_RENDER_TRIANGLES_H
#define VOLERY_RENDER_TRIANGLES_H

#include "lib/render/scenery.h"

/* Depth over magnification's inverse. It orders surfaces as depth does, and is linear across the picture. */
static inline float depth_key(const Camera *camera, float depth) {
    return depth / (1 + depth * camera->nearness);
}

static inline float key_depth(const Camera *camera, float key) {
    return key * camera->nearness < 1 ? key / (1 - key * camera->nearness) : INFINITY;
}

/* A mesh as a camera sees it. The rows take a point of the mesh to x w, y w, w and depth. */
typedef struct MeshView {
    float rows[4][4];
    const Corner *corners;
    size_t wall_end;   /* triangles before this corner show only from inside */
    float nearest_key; /* of the near plane */
} MeshView;

MeshView mesh_view(const Camera *camera, const Solid *solid, const Corner *corners);

/* Each plane is a function a x + b y + c of the place in the picture. */
typedef struct ScreenTriangle {
    float corners[3][4]; /* as the view's rows give them */
    double edges[3][3];  /* not negative inside, and in proportion to the opposite corner's weight */
    double key[3];
    bool from_behind;
} ScreenTriangle;

/* Returns false for a triangle that is edge on, or that is the near wall of a hollow mesh. */
bool triangle_project(const MeshView *view, size_t first_corner, ScreenTriangle *triangle);

/* The corners, in pixels, of the part beyond the near plane. Returns how many: 0, 3 or 4. */
int triangle_outline(const ScreenTriangle *triangle, float outline[4][2]);
PixelRect triangle_bounds(const ScreenTriangle *triangle);

/* The pixels of a row whose samples lie in a triangle. Two that share an edge share no sample, and miss none.
 */
typedef struct Span {
    int first, end;
    float key, key_step; /* at the first, and from each to the next */
} Span;

/* `offset` is the sample's place in its pixel along x, and `y` its place in the picture. */
Span triangle_span(const ScreenTriangle *triangle, float offset, float y, int width);

/* The surface of a triangle that is `solid`'s, at a place in the picture. */
RayHit triangle_hit(const Scenery *scenery, const Solid *solid, size_t first_corner,
                    const ScreenTriangle *triangle, float x, float y);

#endif
