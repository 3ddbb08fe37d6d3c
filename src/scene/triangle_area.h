/* A mesh's triangles as a shape sees them: in 2D, their shadows on the plane of x and y. */
#ifndef VOLERY_SCENE_TRIANGLE_AREA_H
#define VOLERY_SCENE_TRIANGLE_AREA_H

#include "simd/vec.h"
#include "volery/assets.h"

static inline vec asset_point(const volery_asset *asset, size_t index, int dimensions) {
    const float *point = asset->points + 3 * index;
    return (vec){{point[0], point[1], dimensions == 3 ? point[2] : 0}};
}

static inline vec triangle_corner(const volery_asset *mesh, size_t triangle, size_t corner, int dimensions) {
    return asset_point(mesh, mesh->triangles[3 * triangle + corner], dimensions);
}

static inline double triangle_area(const volery_asset *mesh, size_t triangle, int dimensions) {
    const vec first = triangle_corner(mesh, triangle, 0, dimensions),
              a = minus(triangle_corner(mesh, triangle, 1, dimensions), first),
              b = minus(triangle_corner(mesh, triangle, 2, dimensions), first);
    double sum = 0;
    EACH_AXIS(axis) {
        const double part =
            (double)a.at[axis] * b.at[(axis + 1) % 3] - (double)a.at[(axis + 1) % 3] * b.at[axis];
        sum += part * part;
    }
    return sqrt(sum) / 2;
}

#endif
