/* A polyline, with a tree of spheres to find its nearest segment. */
#include "geometry/path.h"

#include <float.h>

#include "base/exact.h"

typedef struct Vertex {
    vec position, tangent; /* and the length, of the segment that begins here */
    float length;
    double arc;
} Vertex;

typedef struct Sphere {
    vec centre;
    float radius;
} Sphere;

static void bound_segments(Path *path, size_t node, size_t first, size_t end) {
    const Vertex *vertices = path->vertices.data;
    Sphere *sphere = (Sphere *)path->spheres.data + node;
    *sphere = (Sphere){times(0.5F, plus(vertices[first].position, vertices[end].position)), 0};
    for (size_t i = first; i <= end; i++)
        sphere->radius = maximum(sphere->radius, length(minus(vertices[i].position, sphere->centre)));
    if (end - first < 2) return;
    bound_segments(path, 2 * node, first, (first + end) / 2);
    bound_segments(path, 2 * node + 1, (first + end) / 2, end);
}

bool vl_build_path(const volery_allocator *allocator, Path *path, const vec *points, size_t count,
                   bool closed) {
    if (!vl_buffer_reserve(allocator, &path->vertices, count + 1, sizeof(Vertex)) ||
        !vl_buffer_reserve(allocator, &path->spheres, 4 * count, sizeof(Sphere)))
        return false;
    Vertex *vertices = path->vertices.data, *last = vertices;
    vertices[0] = vertices[1] = (Vertex){.position = points[0]};
    for (size_t i = 1; i < count + closed; i++) {
        const vec span = minus(points[i % count], last->position);
        if (is_zero(span)) continue;
        last->tangent = unit(span);
        last->length = length(span);
        last[1] = (Vertex){.position = points[i % count], .arc = last->arc + last->length};
        last++;
    }
    path->closed = closed && last > vertices;
    path->segments = last > vertices ? (size_t)(last - vertices) : 1;
    bound_segments(path, 1, 0, path->segments);
    return true;
}

void vl_free_path(const volery_allocator *allocator, Path *path) {
    vl_buffer_free(allocator, &path->vertices);
    vl_buffer_free(allocator, &path->spheres);
}

typedef struct PathSearch {
    const Path *path;
    const Box *box;
    vec position, heading;
    float penalty;
    PathPoint best;
} PathSearch;

/* On a torus, a path may be drawn over several laps. */
static vec offset_from_sphere(const PathSearch *search, size_t node) {
    vec offset = minus(search->position, ((const Sphere *)search->path->spheres.data)[node].centre);
    for (int axis = 0; axis < axes_of(search->box) && search->box->edges == EDGES_WRAP; axis++)
        offset.at[axis] = without_laps(offset.at[axis], search->box->size[axis], search->box->size[axis]);
    return offset;
}

static float gap_to_sphere(const PathSearch *search, size_t node) {
    return length(offset_from_sphere(search, node)) -
           ((const Sphere *)search->path->spheres.data)[node].radius;
}

static void try_segment(PathSearch *search, size_t node, size_t segment) {
    const Vertex *start = (const Vertex *)search->path->vertices.data + segment;
    const vec from_middle = offset_from_sphere(search, node);
    const float half = start->length / 2, along = clamp(dot(from_middle, start->tangent), -half, half);
    const vec offset = minus(from_middle, times(along, start->tangent));
    const float cost = dot(offset, offset) + search->penalty * (1 - dot(search->heading, start->tangent));
    const bool at_end = !search->path->closed && segment + 1 == search->path->segments && along == half;
    if (cost < search->best.cost) search->best = (PathPoint){offset, start->arc + half + along, cost, at_end};
}

static void search_segments(PathSearch *search, size_t node, size_t first, size_t end) {
    if (end - first == 1) {
        try_segment(search, node, first);
        return;
    }
    const size_t cuts[] = {first, (first + end) / 2, end};
    const float gaps[] = {gap_to_sphere(search, 2 * node), gap_to_sphere(search, 2 * node + 1)};
    for (size_t turn = 0, child = gaps[1] < gaps[0]; turn < 2; turn++, child ^= 1)
        if (square(maximum(gaps[child], 0)) < search->best.cost)
            search_segments(search, 2 * node + child, cuts[child], cuts[child + 1]);
}

PathPoint vl_nearest_on_path(const Path *path, const Box *box, vec position, vec heading, float penalty) {
    PathSearch search = {path, box, position, heading, penalty, {.cost = FLT_MAX}};
    search_segments(&search, 1, 0, path->segments);
    return search.best;
}

static vec point_at_arc(const Path *path, double arc) {
    const Vertex *vertices = path->vertices.data;
    const double whole = vertices[path->segments].arc;
    if (path->closed) arc -= whole * floor(arc / whole);
    size_t first = 0;
    for (size_t end = path->segments; end - first > 1;) {
        const size_t middle = (first + end) / 2;
        *(vertices[middle].arc <= arc ? &first : &end) = middle;
    }
    return plus(vertices[first].position, times((float)(arc - vertices[first].arc), vertices[first].tangent));
}

vec vl_path_chord(const Path *path, double arc, float ahead) {
    const double whole = ((const Vertex *)path->vertices.data)[path->segments].arc;
    return minus(point_at_arc(path, arc + (path->closed ? smaller(ahead, whole / 4) : ahead)),
                 point_at_arc(path, arc));
}
