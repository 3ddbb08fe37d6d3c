/* Keeps the corners of all meshes and polygons in one array, keyed by their content. */
#include "lib/render/mesh_store.h"

#include "lib/render/draw_list.h"

#include <stdlib.h>
#include <string.h>

typedef struct StoredMesh {
    uint64_t key;
    CornerRange range;
    bool used;
} StoredMesh;

/* FNV-1a of a mesh's name, or of a polygon's corners. */
static uint64_t key_of(const volery_obstacle *obstacle) {
    const unsigned char *bytes = obstacle->mesh ? (const void *)obstacle->mesh->name : obstacle->outline;
    const size_t size =
        obstacle->mesh ? strlen(obstacle->mesh->name) : obstacle->outline_count * 2 * sizeof(float);
    uint64_t key = 0xcbf29ce484222325U;
    for (size_t index = 0; index < size; index++) key = (key ^ bytes[index]) * 0x100000001b3U;
    return key;
}

static StoredMesh *look_up(const MeshStore *store, const volery_obstacle *obstacle) {
    const uint64_t key = key_of(obstacle);
    for (size_t index = 0; index < store->mesh_count; index++)
        if (store->meshes[index].key == key) return &store->meshes[index];
    return NULL;
}

void mesh_store_prune(MeshStore *store, volery_world *world) {
    if (store->mesh_count == 0) return;
    const volery_obstacle *obstacle = NULL;
    for (size_t index = 0; (obstacle = volery_obstacle_at(world, index)) != NULL; index++) {
        StoredMesh *stored = obstacle->mesh || obstacle->outline ? look_up(store, obstacle) : NULL;
        if (stored) stored->used = true;
    }
    size_t kept = 0;
    store->corner_count = 0;
    for (size_t index = 0; index < store->mesh_count; index++) {
        StoredMesh mesh = store->meshes[index];
        if (!mesh.used) continue;
        if (kept < index)
            memmove(store->corners + store->corner_count, store->corners + mesh.range.first,
                    mesh.range.count * sizeof(Corner));
        mesh.range.first = store->corner_count;
        mesh.used = false;
        store->corner_count += mesh.range.count;
        store->meshes[kept++] = mesh;
    }
    store->version += kept < store->mesh_count;
    store->mesh_count = kept;
}

static void measure_bounds(const Corner *corners, CornerRange *range) {
    for (size_t index = 0; index < range->count; index++)
        for (int axis = 0; axis < 3; axis++) {
            const float value = corners[index].position[axis];
            range->low[axis] = index ? minf(range->low[axis], value) : value;
            range->high[axis] = index ? maxf(range->high[axis], value) : value;
        }
}

static StoredMesh *add(MeshStore *store, const volery_obstacle *obstacle) {
    CornerRange range = {.first = store->corner_count,
                         .count =
                             obstacle->mesh ? 3 * obstacle->mesh->triangle_count : obstacle->outline_count};
    StoredMesh *meshes =
        array_reserve(store->meshes, &store->mesh_capacity, store->mesh_count + 1, sizeof *meshes);
    if (meshes) store->meshes = meshes;
    Corner *corners =
        array_reserve(store->corners, &store->corner_capacity, range.first + range.count, sizeof *corners);
    if (corners) store->corners = corners;
    if (!meshes || !corners) return NULL;

    corners += range.first;
    if (obstacle->mesh && !mesh_prepare(obstacle->mesh, corners, &range.wall_count)) return NULL;
    for (size_t index = 0; !obstacle->mesh && index < range.count; index++)
        corners[index] =
            (Corner){.position = {obstacle->outline[2 * index], obstacle->outline[2 * index + 1]}};
    measure_bounds(corners, &range);
    store->corner_count += range.count;
    store->version++;
    meshes[store->mesh_count] = (StoredMesh){.key = key_of(obstacle), .range = range};
    return &meshes[store->mesh_count++];
}

bool mesh_store_find(MeshStore *store, const volery_obstacle *obstacle, CornerRange *range) {
    *range = (CornerRange){0};
    if (!obstacle->mesh && !obstacle->outline) return true;
    const StoredMesh *stored = look_up(store, obstacle);
    if (!stored) stored = add(store, obstacle);
    if (stored) *range = stored->range;
    return stored != NULL;
}

void mesh_store_free(MeshStore *store) {
    free(store->corners);
    free(store->meshes);
    *store = (MeshStore){0};
}
