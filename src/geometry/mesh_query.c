/* Exact queries on a mesh's tree: the nearest point, the first crossing, and the side that a point is on. */
#include <float.h>

#include "base/exact.h"
#include "geometry/mesh.h"
#include "geometry/vec64.h"
#include "simd/wide.h"

/* Triangles overlap by this share of their size, so that nothing passes between two of them. */
#define EDGE_OVERLAP 1e-9

/* Nodes that wait for a visit, each with a lower bound on what it may give. */
typedef struct NodeStack {
    struct {
        const MeshNode *node;
        double bound;
    } entries[MESH_MAX_DEPTH + 2];
    int height;
} NodeStack;

INLINE void push(NodeStack *stack, const MeshNode *node, double bound, double limit) {
    stack->entries[stack->height].node = node;
    stack->entries[stack->height].bound = bound;
    stack->height += bound <= limit;
}

/* The more promising child goes on top. */
INLINE void push_children(NodeStack *stack, const MeshNode *children, double left, double right,
                          double limit) {
    const bool left_first = left < right;
    push(stack, children + left_first, left_first ? right : left, limit);
    push(stack, children + !left_first, left_first ? left : right, limit);
}

INLINE const MeshNode *pop(NodeStack *stack, double limit) {
    while (stack->height > 0)
        if (stack->entries[--stack->height].bound <= limit) return stack->entries[stack->height].node;
    return NULL;
}

INLINE double distance2_to(const MeshNode *node, const float scale[3], const float point[3]) {
    double sum = 0;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        const double gap =
            scale[axis] * (point[axis] - clamp(point[axis], node->low[axis], node->high[axis]));
        sum += gap * gap;
    }
    return sum;
}

/* Replaces `nearest` if the triangle comes nearer to the origin than the root of `least`. */
INLINE void approach_triangle(const vec64 corners[3], vec64 *nearest, double *least) {
    const vec64 normal = cross64(minus64(corners[1], corners[0]), minus64(corners[2], corners[0]));
    const double height = dot64(normal, corners[0]), size2 = dot64(normal, normal);
    if (height * height > *least * size2) return;
    bool over_face = size2 > 0;
    UNROLL for (int edge = 0; edge < 3; edge++) {
        const vec64 from = corners[edge], to = corners[(edge + 1) % 3];
        if (dot64(normal, cross64(from, to)) > 0) continue;
        over_face = false;
        const vec64 point = nearest_on_segment(from, to);
        if (dot64(point, point) < *least) *least = dot64(point, point), *nearest = point;
    }
    if (over_face) *least = height * height / size2, *nearest = times64(height / size2, normal);
}

bool vl_mesh_nearest(const Mesh *mesh, const float scale[3], const float point[3], float reach,
                     float away[3]) {
    const vec64 origin = load64(point), stretch = load64(scale);
    double least = (double)reach * reach;
    vec64 nearest = {0};
    NodeStack stack;
    stack.height = 0;
    push(&stack, mesh->nodes, distance2_to(mesh->nodes, scale, point), least);
    for (const MeshNode *node = NULL; (node = pop(&stack, least)) != NULL;) {
        if (node->count == 0) {
            const MeshNode *children = mesh->nodes + node->first;
            push_children(&stack, children, distance2_to(children, scale, point),
                          distance2_to(children + 1, scale, point), least);
        }
        for (uint32_t i = 0; i < node->count; i++) {
            vec64 corners[3];
            UNROLL for (int corner = 0; corner < 3; corner++) corners[corner] = scaled64(
                stretch, minus64(load64(corner_of(mesh, &mesh->triangles[node->first + i], corner)), origin));
            approach_triangle(corners, &nearest, &least);
        }
    }
    store64(away, times64(-1, nearest));
    return least < (double)reach * reach;
}

typedef struct Ray {
    vec64 origin, stride;
    double start[3], inverse[3];
    bool closed_only;
} Ray;

static Ray ray_along(const float from[3], vec64 stride, bool closed_only) {
    const double parts[3] = {stride.x, stride.y, stride.z};
    Ray ray = {.origin = load64(from), .stride = stride, .closed_only = closed_only};
    for (int axis = 0; axis < 3; axis++) {
        ray.start[axis] = from[axis];
        ray.inverse[axis] = parts[axis] == 0 ? 1e200 : 1 / parts[axis];
    }
    return ray;
}

/* The share of the ray at which it enters a node's bounds, or DBL_MAX. The tiny terms keep a ray that runs
 * along a face of the bounds inside them. */
INLINE double entry_into(const MeshNode *node, const Ray *ray, double after) {
    double entry = after, exit = DBL_MAX;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        const double low = (node->low[axis] - ray->start[axis] - 1e-100) * ray->inverse[axis],
                     high = (node->high[axis] - ray->start[axis] + 1e-100) * ray->inverse[axis];
        entry = larger(entry, smaller(low, high));
        exit = smaller(exit, larger(low, high));
    }
    entry *= 1 - EDGE_OVERLAP;
    return entry <= exit ? entry : DBL_MAX;
}

/* Moeller and Trumbore's test. It returns the share of the ray, or -1. */
INLINE double crossing_of(const Mesh *mesh, const MeshTriangle *triangle, const Ray *ray) {
    const vec64 corner = load64(corner_of(mesh, triangle, 0)), arm = minus64(ray->origin, corner),
                first = minus64(load64(corner_of(mesh, triangle, 1)), corner),
                second = minus64(load64(corner_of(mesh, triangle, 2)), corner);
    const vec64 sweep = cross64(ray->stride, second), swing = cross64(arm, first);
    const double volume = dot64(first, sweep);
    if (volume == 0) return -1;
    const double inverse = 1 / volume, u = dot64(arm, sweep) * inverse,
                 v = dot64(ray->stride, swing) * inverse;
    if (u < -EDGE_OVERLAP || v < -EDGE_OVERLAP || u + v > 1 + EDGE_OVERLAP) return -1;
    return dot64(second, swing) * inverse;
}

/* The first crossing at a share from `after` to 1. */
static bool cast_ray(const Mesh *mesh, const Ray *ray, double after, MeshHit *hit) {
    const MeshTriangle *met = NULL;
    double limit = 1;
    NodeStack stack;
    stack.height = 0;
    push(&stack, mesh->nodes, entry_into(mesh->nodes, ray, after), limit);
    for (const MeshNode *node = NULL; (node = pop(&stack, limit)) != NULL;) {
        if (node->count == 0) {
            const MeshNode *children = mesh->nodes + node->first;
            push_children(&stack, children, entry_into(children, ray, after),
                          entry_into(children + 1, ray, after), limit);
        }
        for (uint32_t i = 0; i < node->count; i++) {
            const MeshTriangle *triangle = &mesh->triangles[node->first + i];
            if (ray->closed_only && !triangle->closed) continue;
            const double share = crossing_of(mesh, triangle, ray);
            if (share >= after && share <= limit) limit = share, met = triangle;
        }
    }
    if (!met) return false;
    const vec64 normal =
        unit64(triangle_normal(corner_of(mesh, met, 0), corner_of(mesh, met, 1), corner_of(mesh, met, 2)));
    hit->share = limit;
    hit->from_front = dot64(normal, ray->stride) < 0;
    store64(hit->normal, times64(hit->from_front ? 1 : -1, normal));
    return true;
}

bool vl_mesh_cast(const Mesh *mesh, const float from[3], const float to[3], MeshHit *hit) {
    const Ray ray = ray_along(from, minus64(load64(to), load64(from)), false);
    return cast_ray(mesh, &ray, 0, hit);
}

enum { PROBES = 12, MAX_CROSSINGS = 1000 };

/* A ray out of the mesh, towards a corner of an icosahedron. That is tilted, as meshes follow the axes. */
static Ray probe(const Mesh *mesh, const float point[3], int index, bool closed_only) {
    static const vec64 ways[PROBES / 2] = {{0.0161, 0.2495, 0.9683}, {0.1953, -0.7360, 0.6483},
                                           {0.3689, 0.9022, 0.2233}, {-0.6589, 0.6922, 0.2945},
                                           {0.8968, 0.0196, 0.4420}, {0.7662, 0.3203, -0.5571}};
    const double reach = 1.01 * length64(minus64(load64(mesh->high), load64(mesh->low)));
    return ray_along(point, times64(index % 2 ? -reach : reach, ways[index / 2]), closed_only);
}

#define SAME_PLACE 1e-6 /* as a share of a ray */

/* Crossings at one place count once, so doubled walls and shared edges do no harm. */
static int count_crossings(const Mesh *mesh, const Ray *ray, bool *first_from_front) {
    int count = 0;
    MeshHit hit = {.share = -SAME_PLACE};
    while (count < MAX_CROSSINGS && cast_ray(mesh, ray, hit.share + SAME_PLACE, &hit))
        if (count++ == 0) *first_from_front = hit.from_front;
    return count;
}

static bool within_bounds(const Mesh *mesh, const float point[3]) {
    return distance2_to(mesh->nodes, (const float[3]){1, 1, 1}, point) == 0;
}

static bool is_under_terrain(const Mesh *mesh, const float point[3]) {
    const float top[3] = {point[0], mesh->high[1] + 1, point[2]};
    return point[1] <= mesh->high[1] && vl_mesh_cast(mesh, point, top, &(MeshHit){0});
}

/* Inside, no ray escapes. On a clean mesh each crosses an odd number of walls; with inner walls only some do.
 * Where solids overlap none does, but then some ray meets its first wall from behind. */
MeshSide vl_mesh_side_by_rays(const Mesh *mesh, const float point[3]) {
    if (mesh->terrain.points) return is_under_terrain(mesh, point) ? SIDE_INSIDE : SIDE_OUTSIDE;
    if (!mesh->has_solid || !within_bounds(mesh, point)) return SIDE_OUTSIDE;
    int odd = 0, from_behind = 0;
    for (int index = 0; index < PROBES; index++) {
        const Ray ray = probe(mesh, point, index, true);
        bool from_front = false;
        const int crossings = count_crossings(mesh, &ray, &from_front);
        if (crossings == 0) return SIDE_OUTSIDE;
        odd += crossings % 2;
        from_behind += mesh->winding == (from_front ? -1 : 1);
    }
    if (odd >= 2) return SIDE_INSIDE;
    return from_behind >= 2 ? SIDE_NESTED : SIDE_OUTSIDE;
}

bool vl_mesh_surrounds(const Mesh *mesh, const float point[3]) {
    if (!within_bounds(mesh, point)) return false;
    int even = 0;
    for (int index = 0; index < PROBES && even <= PROBES / 4; index++) {
        const Ray ray = probe(mesh, point, index, false);
        even += count_crossings(mesh, &ray, &(bool){0}) % 2 == 0;
    }
    return even <= PROBES / 4;
}
