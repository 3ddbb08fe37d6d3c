/* Welds a mesh, winds its triangles alike, finds its outer wall, and smooths its normals but for its creases.
 */
#include "lib/render/mesh_store.h"
#include "lib/render/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CREASE_COSINE 0.75f /* about 41 degrees */
#define CAVITY_GAIN 1.6f

/* More triangles than this round one point are a fan, which is left flat so that the work stays linear. */
enum { MAX_VALENCE = 64 };

typedef struct Face {
    float normal[3]; /* a unit vector, as the file winds it */
    float sign;      /* -1 where it must be turned over; 0 until it is reached */
    uint32_t shell;  /* the first triangle of its connected piece */
    bool redundant;  /* it keeps a zero normal, and is written as a point */
} Face;

typedef struct Topology {
    const volery_asset *mesh;
    Face *faces;
    uint32_t *starts, *around; /* the triangles round each point */
    uint32_t *queue;
    float (*cavities)[3];
} Topology;

static const uint32_t *points_of(const Topology *topology, uint32_t triangle) {
    return topology->mesh->triangles + 3 * (size_t)triangle;
}

static const float *position_of(const Topology *topology, uint32_t point) {
    return topology->mesh->points + 3 * (size_t)point;
}

static uint32_t valence(const Topology *topology, uint32_t point) {
    return topology->starts[point + 1] - topology->starts[point];
}

/* Returns twice the area. */
static double face_normal(const Topology *topology, uint32_t triangle, float normal[3]) {
    const uint32_t *points = points_of(topology, triangle);
    double sides[2][3], product[3], square = 0;
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 3; axis++)
            sides[side][axis] = (double)position_of(topology, points[side + 1])[axis] -
                                position_of(topology, points[0])[axis];
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        product[axis] = sides[0][next] * sides[1][last] - sides[0][last] * sides[1][next];
        square += product[axis] * product[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = square > 0 ? (float)(product[axis] / sqrt(square)) : 0;
    return sqrt(square);
}

static int compare_points(const void *left, const void *right) {
    const float *a = *(const float *const *)left, *b = *(const float *const *)right;
    for (int axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return (a > b) - (a < b);
}

/* Points each corner at the first vertex that lies in its place, as an STL file repeats them all. */
static bool weld(const volery_asset *mesh, uint32_t *triangles) {
    const float **sorted = calloc(mesh->point_count + 1, sizeof *sorted);
    uint32_t *firsts = calloc(mesh->point_count + 1, sizeof *firsts);
    const bool allocated = sorted && firsts;
    if (allocated) {
        for (size_t point = 0; point < mesh->point_count; point++) sorted[point] = mesh->points + 3 * point;
        qsort((void *)sorted, mesh->point_count, sizeof *sorted, compare_points);
        const float *first = sorted[0];
        for (size_t slot = 0; slot < mesh->point_count; slot++) {
            const float *point = sorted[slot];
            if (point[0] != first[0] || point[1] != first[1] || point[2] != first[2]) first = point;
            firsts[(point - mesh->points) / 3] = (uint32_t)((first - mesh->points) / 3);
        }
        for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
            triangles[corner] = firsts[mesh->triangles[corner]];
    }
    free((void *)sorted);
    free(firsts);
    return allocated;
}

static void list_triangles_round_points(const Topology *topology) {
    const volery_asset *mesh = topology->mesh;
    uint32_t *next = topology->starts + 1;
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) next[mesh->triangles[corner] + 1]++;
    for (size_t point = 0; point < mesh->point_count; point++) next[point + 1] += next[point];
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        topology->around[next[mesh->triangles[corner]]++] = (uint32_t)(corner / 3);
}

/* 1 if the triangle has the edge in that direction, -1 if in the other, and otherwise 0. */
static float edge_direction(const uint32_t *points, uint32_t from, uint32_t to) {
    for (int corner = 0; corner < 3; corner++)
        if (points[corner] == from)
            return (float)(points[(corner + 1) % 3] == to) - (float)(points[(corner + 2) % 3] == to);
    return 0;
}

/* Whether it has no area, or an earlier triangle has the same corners. */
static bool is_redundant(const Topology *topology, uint32_t triangle) {
    const uint32_t *points = points_of(topology, triangle);
    if (points[0] == points[1] || points[1] == points[2] || points[2] == points[0]) return true;
    const uint32_t hub = points[valence(topology, points[1]) < valence(topology, points[0])];
    const uint32_t *other = topology->around + topology->starts[hub];
    for (int slot = 0; slot < MAX_VALENCE && other[slot] < triangle; slot++)
        if (edge_direction(points_of(topology, other[slot]), points[0], points[1]) != 0 &&
            edge_direction(points_of(topology, other[slot]), points[1], points[2]) != 0)
            return true;
    return false;
}

/* Neighbours that are wound alike run along their common edge in opposite directions. */
static uint32_t queue_neighbors(const Topology *topology, uint32_t triangle, uint32_t queued) {
    const uint32_t *points = points_of(topology, triangle);
    const Face *face = &topology->faces[triangle];
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t from = points[corner], to = points[(corner + 1) % 3];
        const uint32_t hub = valence(topology, from) < valence(topology, to) ? from : to;
        for (uint32_t slot = 0; slot < valence(topology, hub) && slot < MAX_VALENCE; slot++) {
            const uint32_t other = topology->around[topology->starts[hub] + slot];
            if (topology->faces[other].sign != 0 || topology->faces[other].redundant) continue;
            topology->faces[other].sign = -face->sign * edge_direction(points_of(topology, other), from, to);
            topology->faces[other].shell = face->shell;
            if (topology->faces[other].sign != 0) topology->queue[queued++] = other;
        }
    }
    return queued;
}

/* Turns the piece that has this triangle to face out. Returns six times its volume about the mesh's middle.
 */
static double orient_shell(const Topology *topology, uint32_t first) {
    const volery_asset *mesh = topology->mesh;
    uint32_t queued = 0;
    double volume = 0;
    topology->queue[queued++] = first;
    topology->faces[first] = (Face){.sign = 1, .shell = first};
    for (uint32_t next = 0; next < queued; next++) {
        const uint32_t triangle = topology->queue[next];
        Face *face = &topology->faces[triangle];
        const double area = face_normal(topology, triangle, face->normal);
        const float *point = position_of(topology, points_of(topology, triangle)[0]);
        for (int axis = 0; axis < 3; axis++)
            volume += face->sign * area * face->normal[axis] *
                      (point[axis] - ((double)mesh->low[axis] + mesh->high[axis]) / 2);
        queued = queue_neighbors(topology, triangle, queued);
    }
    for (uint32_t next = 0; volume < 0 && next < queued; next++)
        topology->faces[topology->queue[next]].sign *= -1;
    return fabs(volume);
}

static int8_t to_byte(float value) { return (int8_t)lroundf(127 * clamp(value, -1, 1)); }

static Corner make_corner(const Topology *topology, const Face *face, uint32_t point) {
    float normal[3] = {0};
    for (int axis = 0; axis < 3; axis++) normal[axis] = 1e-3f * face->sign * face->normal[axis];
    const uint32_t count = valence(topology, point) <= MAX_VALENCE ? valence(topology, point) : 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        const Face *other = &topology->faces[topology->around[topology->starts[point] + slot]];
        /* The weight falls to 0 at a crease, so that rough rock has no seams. */
        const float weight =
            maxf(face->sign * other->sign * dot(face->normal, other->normal) - CREASE_COSINE, 0);
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += minf(weight, 0.08f) * other->sign * other->normal[axis];
    }
    normalize(normal);
    Corner corner = {.normal = {to_byte(normal[0]), to_byte(normal[1]), to_byte(normal[2])},
                     .cavity = to_byte(CAVITY_GAIN * dot(normal, topology->cavities[point]))};
    memcpy(corner.position, position_of(topology, point), sizeof corner.position);
    return corner;
}

/* A file may hold the wall in many loose pieces. So all that are near the largest in volume count as wall,
 * and only the small ones as things that stand inside it. */
static size_t write_corners(const Topology *topology, const float *volumes, float largest, Corner *corners) {
    size_t written = 0, wall_count = 0;
    for (int is_wall = 1; is_wall >= 0; is_wall--) {
        for (uint32_t triangle = 0; triangle < topology->mesh->triangle_count; triangle++) {
            const Face *face = &topology->faces[triangle];
            if ((volumes[face->shell] >= largest / 8) != is_wall) continue;
            for (int corner = 0; corner < 3; corner++)
                corners[written++] =
                    face->redundant
                        ? make_corner(topology, face, *points_of(topology, triangle))
                        : make_corner(topology, face,
                                      points_of(topology, triangle)[face->sign > 0 ? corner : 2 - corner]);
        }
        if (is_wall) wall_count = written;
    }
    return wall_count;
}

static bool prepare_welded(const volery_asset *mesh, Corner *corners, size_t *wall_count) {
    const size_t count = mesh->triangle_count + 1;
    const Topology topology = {mesh,
                               calloc(count, sizeof(Face)),
                               calloc(mesh->point_count + 2, sizeof(uint32_t)),
                               calloc(3 * count, sizeof(uint32_t)),
                               calloc(count, sizeof(uint32_t)),
                               calloc(mesh->point_count + 1, sizeof(float[3]))};
    float *volumes = calloc(count, sizeof *volumes), largest = 0;
    const bool ready = topology.faces && topology.starts && topology.around && topology.queue &&
                       topology.cavities && volumes && mesh_measure_cavities(mesh, topology.cavities);
    if (ready) {
        list_triangles_round_points(&topology);
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
            topology.faces[triangle].redundant = is_redundant(&topology, triangle);
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            if (topology.faces[triangle].sign == 0 && !topology.faces[triangle].redundant)
                volumes[triangle] = (float)orient_shell(&topology, triangle);
            largest = maxf(largest, volumes[triangle]);
        }
        *wall_count = write_corners(&topology, volumes, largest, corners);
    }
    free(topology.faces);
    free(topology.starts);
    free(topology.around);
    free(topology.queue);
    free(topology.cavities);
    free(volumes);
    return ready;
}

bool mesh_prepare(const volery_asset *mesh, Corner *corners, size_t *wall_count) {
    uint32_t *triangles = calloc(mesh->triangle_count + 1, 3 * sizeof *triangles);
    volery_asset welded = *mesh;
    welded.triangles = triangles;
    const bool ready = triangles && weld(mesh, triangles) && prepare_welded(&welded, corners, wall_count);
    free(triangles);
    return ready;
}
