/* A cheap ambient occlusion. The surface near a point has its centroid in front of a hollow, behind a ridge,
 * and on a plane exactly in it, however the mesh is divided into triangles. */
#include "lib/render/mesh_store.h"
#include "lib/render/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCALES = 3, FINEST = 54, SIDE = FINEST + 2, CELLS = SIDE * SIDE * SIDE };

/* The sum of area times position, and then of area. */
typedef float Moments[4];

/* The eight cells round a point, with their trilinear weights. */
typedef struct Stencil {
    float place[3]; /* in cells */
    size_t cells[8];
    float weights[8];
} Stencil;

static Stencil stencil_at(const volery_asset *mesh, size_t point, float per_length) {
    Stencil stencil;
    for (int axis = 0; axis < 3; axis++)
        stencil.place[axis] =
            clamp((mesh->points[3 * point + (size_t)axis] - mesh->low[axis]) * per_length, 0, FINEST);
    for (int corner = 0; corner < 8; corner++) {
        stencil.cells[corner] = 0;
        stencil.weights[corner] = 1;
        for (int axis = 0; axis < 3; axis++) {
            const int cell = (int)stencil.place[axis] + (corner >> axis & 1);
            stencil.cells[corner] = stencil.cells[corner] * SIDE + (size_t)cell;
            stencil.weights[corner] *= 1 - fabsf(stencil.place[axis] - (float)cell);
        }
    }
    return stencil;
}

static void share_areas(const volery_asset *mesh, float per_length, float *areas) {
    for (const uint32_t *c = mesh->triangles; c < mesh->triangles + 3 * mesh->triangle_count; c += 3) {
        float sides[2][3], normal[3];
        for (int side = 0; side < 2; side++)
            for (size_t axis = 0; axis < 3; axis++)
                sides[side][axis] =
                    (mesh->points[3 * (size_t)c[side + 1] + axis] - mesh->points[3 * (size_t)c[0] + axis]) *
                    per_length;
        cross(sides[0], sides[1], normal);
        for (int corner = 0; corner < 3; corner++) areas[c[corner]] += sqrtf(dot(normal, normal));
    }
}

static void add_scale(const volery_asset *mesh, float per_length, const float *areas, Moments *grid,
                      float (*offsets)[3]) {
    memset(grid, 0, CELLS * sizeof *grid);
    for (size_t point = 0; point < mesh->point_count; point++) {
        const Stencil stencil = stencil_at(mesh, point, per_length);
        for (int corner = 0; corner < 8; corner++)
            for (int part = 0; part < 4; part++)
                grid[stencil.cells[corner]][part] +=
                    stencil.weights[corner] * areas[point] * (part < 3 ? stencil.place[part] : 1);
    }
    for (size_t point = 0; point < mesh->point_count; point++) {
        const Stencil stencil = stencil_at(mesh, point, per_length);
        Moments sum = {0};
        for (int corner = 0; corner < 8; corner++)
            for (int part = 0; part < 4; part++)
                sum[part] += stencil.weights[corner] * grid[stencil.cells[corner]][part];
        for (int axis = 0; axis < 3 && sum[3] > 0; axis++)
            offsets[point][axis] += sum[axis] / sum[3] - stencil.place[axis];
    }
}

bool mesh_measure_cavities(const volery_asset *mesh, float (*offsets)[3]) {
    static const float cells_across[SCALES] = {11, 24, FINEST};
    float longest = 1e-30f;
    for (int axis = 0; axis < 3; axis++) longest = maxf(longest, mesh->high[axis] - mesh->low[axis]);
    float *areas = calloc(mesh->point_count + 1, sizeof *areas);
    Moments *grid = malloc(CELLS * sizeof *grid);
    const bool allocated = areas && grid;
    if (allocated) share_areas(mesh, 1 / longest, areas);
    for (int scale = 0; allocated && scale < SCALES; scale++)
        add_scale(mesh, cells_across[scale] / longest, areas, grid, offsets);
    free(areas);
    free(grid);
    return allocated;
}
