/* Welds vertices, so that a mesh is the same asset whether its file shares them, as OBJ does, or not, as STL.
 */
#include "lib/import/mesh_builder.h"

#include "volery/assets.h"

enum { POINT_SIZE = 3 * sizeof(float), FIRST_SLOTS = 1024 };

static const char *point_at(const MeshBuilder *builder, size_t index) {
    return (const char *)builder->points.items + index * POINT_SIZE;
}

/* The slot that holds this point, or the empty one where it belongs. */
static uint32_t *slot_of(const MeshBuilder *builder, const void *point) {
    uint32_t bits[3];
    memcpy(bits, point, POINT_SIZE);
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) hash = (hash ^ hash >> 32 ^ bits[axis]) * 0x9e3779b97f4a7c15U;
    for (size_t place = (size_t)(hash >> 36);; place++) {
        uint32_t *slot = &builder->slots[place & (builder->slot_count - 1)];
        if (*slot == 0 || memcmp(point_at(builder, *slot - 1), point, POINT_SIZE) == 0) return slot;
    }
}

static bool grow_slots(MeshBuilder *builder) {
    free(builder->slots);
    builder->slot_count = builder->slot_count ? 2 * builder->slot_count : FIRST_SLOTS;
    builder->slots = calloc(builder->slot_count, sizeof *builder->slots);
    for (size_t i = 0; builder->slots && i < builder->points.count; i++)
        *slot_of(builder, point_at(builder, i)) = (uint32_t)i + 1;
    return builder->slots != NULL;
}

bool mesh_builder_add_point(MeshBuilder *builder, const float point[3], uint32_t *index, Failure *failure) {
    if (2 * builder->points.count >= builder->slot_count && !grow_slots(builder))
        return OUT_OF_MEMORY(failure);
    uint32_t *slot = slot_of(builder, point);
    if (*slot == 0) {
        if (builder->points.count == VOLERY_MAX_ASSET_POINTS)
            return REFUSE(failure, "a mesh may have at most %d vertices; simplify it",
                          VOLERY_MAX_ASSET_POINTS);
        if (!array_append(&builder->points, point, POINT_SIZE)) return OUT_OF_MEMORY(failure);
        *slot = (uint32_t)builder->points.count;
    }
    *index = *slot - 1;
    return true;
}

bool mesh_builder_add_triangle(MeshBuilder *builder, const uint32_t corners[3], Failure *failure) {
    if (builder->triangles.count == VOLERY_MAX_ASSET_TRIANGLES)
        return REFUSE(failure, "a mesh may have at most %d triangles; simplify it",
                      VOLERY_MAX_ASSET_TRIANGLES);
    return array_append(&builder->triangles, corners, 3 * sizeof *corners) || OUT_OF_MEMORY(failure);
}

void mesh_builder_free(MeshBuilder *builder) {
    free(builder->points.items);
    free(builder->triangles.items);
    free(builder->slots);
}
