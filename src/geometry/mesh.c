/* Builds the mesh of an asset, and samples its surface. */
#include "geometry/mesh.h"

#include <float.h>

#include "base/error.h"
#include "geometry/vec64.h"

static void destroy_mesh(const volery_allocator *allocator, AssetCache *cache) {
    Mesh *mesh = (Mesh *)cache;
    Buffer *const buffers[] = {&mesh->triangle_storage, &mesh->node_storage,      &mesh->area_storage,
                               &mesh->terrain_points,   &mesh->terrain_triangles, &mesh->field.storage};
    for (size_t i = 0; i < LENGTH(buffers); i++) vl_buffer_free(allocator, buffers[i]);
    vl_release(allocator, mesh, sizeof *mesh);
}

static vec64 normal_of(const Mesh *mesh, const MeshTriangle *triangle) {
    return triangle_normal(corner_of(mesh, triangle, 0), corner_of(mesh, triangle, 1),
                           corner_of(mesh, triangle, 2));
}

static bool sum_areas(const volery_allocator *allocator, Mesh *mesh) {
    if (!vl_buffer_reserve(allocator, &mesh->area_storage, mesh->triangle_count, sizeof(float))) return false;
    mesh->area_sums = mesh->area_storage.data;
    double total = 0, sum = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        total += length64(normal_of(mesh, &mesh->triangles[i]));
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        sum += length64(normal_of(mesh, &mesh->triangles[i]));
        mesh->area_sums[i] = total > 0 ? (float)(sum / total) : 1;
    }
    return true;
}

/* Smaller meshes would overflow the reciprocal of a cell's size. */
#define SMALLEST_MESH 1e-9F

static volery_status fill_mesh(const Asset *asset, Mesh *mesh, volery_error *error) {
    const volery_allocator *allocator = &asset->allocator;
    const bool is_terrain = asset->shown.kind == VOLERY_ASSET_HEIGHT_MAP;
    volery_asset source = asset->shown;
    if ((is_terrain && !vl_triangulate_terrain(allocator, mesh, &asset->shown, &source)) ||
        !vl_clean_mesh(allocator, mesh, &source) ||
        (mesh->triangle_count > 0 && !vl_build_mesh_tree(allocator, mesh)))
        return OUT_OF_MEMORY(error, "a mesh");
    bool has_size = false;
    for (int axis = 0; axis < 3 && mesh->triangle_count > 0; axis++) {
        mesh->low[axis] = is_terrain ? mesh->terrain.low[axis] : mesh->nodes[0].low[axis];
        mesh->high[axis] = mesh->nodes[0].high[axis];
        has_size |= mesh->high[axis] - mesh->low[axis] >= SMALLEST_MESH;
    }
    if (!has_size)
        return REFUSE(error, "the mesh has no surface: it needs a triangle with three different corners");
    mesh->terrain.name = asset->shown.name;
    mesh->field.floor = is_terrain ? mesh->low[1] : -FLT_MAX;
    return sum_areas(allocator, mesh) && vl_build_distance_field(allocator, mesh)
               ? VOLERY_OK
               : OUT_OF_MEMORY(error, "a mesh");
}

volery_status vl_build_mesh(const Asset *asset, const Mesh **mesh, volery_error *error) {
    *mesh = vl_mesh_of(asset);
    if (*mesh) return VOLERY_OK;
    Mesh *built = vl_allocate(&asset->allocator, sizeof *built);
    if (!built) return OUT_OF_MEMORY(error, "a mesh");
    built->cache.destroy = destroy_mesh;
    const volery_status status = fill_mesh(asset, built, error);
    if (status == VOLERY_OK)
        *mesh = (const Mesh *)vl_keep_asset_cache(asset, &built->cache);
    else
        destroy_mesh(&asset->allocator, &built->cache);
    return status;
}

void vl_mesh_sample(const Mesh *mesh, const float shares[3], float point[3], float normal[3]) {
    uint32_t first = 0;
    for (uint32_t last = mesh->triangle_count - 1; first < last;) {
        const uint32_t middle = first + (last - first) / 2;
        if (mesh->area_sums[middle] > shares[0])
            last = middle;
        else
            first = middle + 1;
    }
    const MeshTriangle *triangle = &mesh->triangles[first];
    const bool folded = shares[1] + shares[2] > 1;
    const vec64 start = load64(corner_of(mesh, triangle, 0));
    vec64 sum = start;
    for (int corner = 1; corner < 3; corner++)
        sum = plus64(sum, times64(folded ? 1 - shares[corner] : shares[corner],
                                  minus64(load64(corner_of(mesh, triangle, corner)), start)));
    store64(point, sum);
    store64(normal, unit64(normal_of(mesh, triangle)));
}
