/* Gathers triangles into an indexed mesh in which equal vertices are one. */
#ifndef VOLERY_IMPORT_MESH_BUILDER_H
#define VOLERY_IMPORT_MESH_BUILDER_H

#include "lib/os/array.h"
#include "lib/os/failure.h"

/* Begin with all zeros. */
typedef struct MeshBuilder {
    Array points;    /* of three floats, in the order of their first use */
    Array triangles; /* of three uint32_t */
    uint32_t *slots; /* a hash table of the points' indices, plus 1 */
    size_t slot_count;
} MeshBuilder;

bool mesh_builder_add_point(MeshBuilder *builder, const float point[3], uint32_t *index, Failure *failure);
bool mesh_builder_add_triangle(MeshBuilder *builder, const uint32_t corners[3], Failure *failure);
void mesh_builder_free(MeshBuilder *builder);

#endif
