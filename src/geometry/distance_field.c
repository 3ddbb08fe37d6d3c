/* Builds a mesh's distance field: exactly near the surface, and by passing nearest points on from there. */
#include <float.h>

#include "base/exact.h"
#include "geometry/mesh.h"
#include "simd/vec.h"

/* A mesh of few triangles gets few cells, as its exact queries are cheap. */
enum { CELLS_PER_TRIANGLE = 2, FEWEST_CELLS = 8192, MOST_CELLS = 1 << 20, SIDE_SHIFT = 30 };

/* A little more than from a cell's centre to its corner. */
#define HALF_DIAGONAL 0.88F

static size_t cell_count(const DistanceField *field) {
    return (size_t)field->size[0] * (size_t)field->size[1] * (size_t)field->size[2];
}

/* Cubes that cover the mesh, and two more on each side. */
static void lay_out(DistanceField *field, const Mesh *mesh) {
    const double wanted =
        smaller(larger((double)CELLS_PER_TRIANGLE * mesh->triangle_count, FEWEST_CELLS), MOST_CELLS);
    float longest = 0, farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = maximum(longest, mesh->high[axis] - mesh->low[axis]);
        farthest = maximum(farthest, maximum(mesh->high[axis], -mesh->low[axis]));
    }
    /* Far from zero, smaller cells would drown in the rounding of their centres. */
    field->spacing = maximum(longest / 1000, farthest * 0x1p-14F);
    for (;;) {
        for (int axis = 0; axis < 3; axis++) {
            field->size[axis] = (int)((mesh->high[axis] - mesh->low[axis]) / field->spacing) + 5;
            field->first[axis] =
                (mesh->low[axis] + mesh->high[axis] - (float)(field->size[axis] - 1) * field->spacing) / 2;
        }
        if ((double)cell_count(field) <= wanted) return;
        field->spacing *= 1.05F;
    }
}

typedef struct CellPlace {
    int at[3];
} CellPlace;

static CellPlace place_of(const DistanceField *field, size_t index) {
    const int row = (int)index / field->size[0];
    return (CellPlace){{(int)index % field->size[0], row % field->size[1], row / field->size[1]}};
}

static vec centre_of(const DistanceField *field, CellPlace place) {
    vec centre;
    EACH_AXIS(axis) centre.at[axis] = field->first[axis] + (float)place.at[axis] * field->spacing;
    return centre;
}

/* These hold the way from the surface to each centre in cells, and its squared length as the distance. */
static void seed_band(const Mesh *mesh, vec *aways) {
    const DistanceField *field = &mesh->field;
    const float in_cells[3] = {1 / field->spacing, 1 / field->spacing, 1 / field->spacing};
    for (size_t index = 0; index < cell_count(field); index++) {
        /* The neighbour's distance bounds this one's, which prunes the search from the start. */
        const CellPlace place = place_of(field, index);
        const float reach = place.at[0] > 0
                                ? minimum(root(field->cells[index - 1].distance) + 1.01F, FIELD_BAND)
                                : FIELD_BAND;
        const bool near = vl_mesh_nearest(mesh, in_cells, centre_of(field, place).at, reach, aways[index].at);
        field->cells[index].distance = near ? dot(aways[index], aways[index]) : FLT_MAX;
    }
}

/* One raster scan, in which each cell tries the nearest points of its 13 neighbours that came before. */
static void propagate(const DistanceField *field, vec *aways, int sense) {
    const size_t count = cell_count(field);
    for (size_t turn = 0; turn < count; turn++) {
        const size_t index = sense > 0 ? turn : count - 1 - turn;
        FieldCell *cell = &field->cells[index];
        if (cell->distance < square(FIELD_BAND)) continue;
        const CellPlace place = place_of(field, index);
        UNROLL for (int neighbor = 0; neighbor < 13; neighbor++) {
            const int step[3] = {sense * (neighbor % 3 - 1), sense * (neighbor / 3 % 3 - 1),
                                 sense * (neighbor / 9 - 1)};
            bool exists = true;
            EACH_AXIS(axis) exists &= (unsigned)(place.at[axis] + step[axis]) < (unsigned)field->size[axis];
            const int other = (int)index + step[0] + field->size[0] * (step[1] + field->size[1] * step[2]);
            if (!exists || field->cells[other].distance == FLT_MAX) continue;
            const vec away = minus(aways[other], (vec){{(float)step[0], (float)step[1], (float)step[2]}});
            if (dot(away, away) < cell->distance) cell->distance = dot(away, away), aways[index] = away;
        }
    }
}

static MeshSide side_in(const FieldCell *cell) { return (MeshSide)(cell->packed >> SIDE_SHIFT); }

/* No surface touches a cell that has a side, so a neighbour that has one is on the same side. */
static MeshSide find_side(const Mesh *mesh, size_t index) {
    const DistanceField *field = &mesh->field;
    if (field->cells[index].distance <= HALF_DIAGONAL * field->spacing) return SIDE_UNKNOWN;
    const CellPlace place = place_of(field, index);
    for (size_t axis = 0, stride = 1; axis < 3; stride *= (size_t)field->size[axis++])
        if (place.at[axis] > 0 && side_in(&field->cells[index - stride]) != SIDE_UNKNOWN)
            return side_in(&field->cells[index - stride]);
    return vl_mesh_side_by_rays(mesh, centre_of(field, place).at);
}

bool vl_build_distance_field(const volery_allocator *allocator, Mesh *mesh) {
    DistanceField *field = &mesh->field;
    lay_out(field, mesh);
    Buffer scratch = {0};
    if (!vl_buffer_reserve(allocator, &field->storage, cell_count(field), sizeof(FieldCell)) ||
        !vl_buffer_reserve(allocator, &scratch, cell_count(field), sizeof(vec)))
        return false;
    field->cells = field->storage.data;
    vec *aways = scratch.data;
    seed_band(mesh, aways);
    propagate(field, aways, 1);
    propagate(field, aways, -1);
    for (size_t index = 0; index < cell_count(field); index++) {
        FieldCell *cell = &field->cells[index];
        const vec normal = times(FIELD_NORMAL_UNIT, unit(aways[index]));
        cell->distance = root(cell->distance) * field->spacing;
        EACH_AXIS(axis) cell->packed |= (to_int(normal.at[axis]) & 0x3ffU) << 10 * axis;
        cell->packed |= (uint32_t)find_side(mesh, index) << SIDE_SHIFT;
    }
    vl_buffer_free(allocator, &scratch);
    return true;
}

/* NULL beyond the grid. */
static const FieldCell *cell_at(const DistanceField *field, const float point[3]) {
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const float coordinate = axis == 1 ? maximum(point[1], field->floor) : point[axis];
        const float place = (coordinate - field->first[axis]) / field->spacing + 0.5F;
        if (!(place >= 0 && place < (float)field->size[axis])) return NULL;
        index = index * (size_t)field->size[axis] + (size_t)place;
    }
    return &field->cells[index];
}

MeshSide vl_mesh_side(const Mesh *mesh, const float point[3]) {
    const FieldCell *cell = cell_at(&mesh->field, point);
    if (!cell) return SIDE_OUTSIDE;
    return side_in(cell) == SIDE_UNKNOWN ? vl_mesh_side_by_rays(mesh, point) : side_in(cell);
}

float vl_mesh_clearance(const Mesh *mesh, const float point[3]) {
    const FieldCell *cell = cell_at(&mesh->field, point);
    const float spacing = mesh->field.spacing;
    return cell ? certain_distance(cell->distance, spacing) - HALF_DIAGONAL * spacing : 0;
}
