/* Welds a mesh's vertices, drops its repeated triangles, and finds those that form closed surfaces. */
#include <float.h>

#include "base/exact.h"
#include "base/hash.h"
#include "geometry/mesh.h"
#include "geometry/vec64.h"

typedef struct Key {
    uint32_t word[3];
} Key;

typedef Key KeyOf(const Mesh *mesh, uint32_t item);

/* For each item, the first that has the same key. */
static bool find_firsts(const volery_allocator *allocator, const Mesh *mesh, size_t count, KeyOf *key_of,
                        Buffer *firsts) {
    const size_t last_slot = (size_t)power_of_two_above(1.25 * (double)count + 1) - 1;
    Buffer table = {0};
    if (!vl_buffer_reserve(allocator, firsts, count, sizeof(uint32_t)) ||
        !vl_buffer_reserve(allocator, &table, last_slot + 1, sizeof(uint32_t)))
        return false;
    uint32_t *slots = table.data;
    for (uint32_t item = 0; item < count; item++) {
        const Key key = key_of(mesh, item);
        size_t slot = (size_t)hash_word(hash_word(0, (uint64_t)key.word[0] << 32 | key.word[1]), key.word[2]);
        for (; slots[slot &= last_slot]; slot++) {
            const Key other = key_of(mesh, slots[slot] - 1);
            if (memcmp(&key, &other, sizeof key) == 0) break;
        }
        if (!slots[slot]) slots[slot] = item + 1;
        ((uint32_t *)firsts->data)[item] = slots[slot] - 1;
    }
    vl_buffer_free(allocator, &table);
    return true;
}

static Key point_key(const Mesh *mesh, uint32_t point) {
    const float *given = mesh->points + 3 * (size_t)point;
    const float without_negative_zero[3] = {given[0] + 0.0F, given[1] + 0.0F, given[2] + 0.0F};
    Key key;
    memcpy(&key, without_negative_zero, sizeof key);
    return key;
}

static uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t greater(uint32_t a, uint32_t b) { return a < b ? b : a; }

static Key triangle_key(const Mesh *mesh, uint32_t triangle) {
    const uint32_t *c = mesh->triangles[triangle].corner;
    return (Key){{lesser(c[0], lesser(c[1], c[2])), greater(c[0], greater(c[1], c[2])), c[0] ^ c[1] ^ c[2]}};
}

/* Half-edge 3t + k runs from corner k of triangle t to the next. */
static uint32_t end_of(const Mesh *mesh, uint32_t half_edge, uint32_t end) {
    return mesh->triangles[half_edge / 3].corner[(half_edge + end) % 3];
}

static Key edge_key(const Mesh *mesh, uint32_t half_edge) {
    const uint32_t from = end_of(mesh, half_edge, 0), to = end_of(mesh, half_edge, 1);
    return (Key){{lesser(from, to), greater(from, to), 0}};
}

static void weld(Mesh *mesh, const volery_asset *source, const uint32_t *firsts) {
    for (const uint32_t *c = source->triangles; c < source->triangles + 3 * source->triangle_count; c += 3) {
        const uint32_t a = firsts[c[0]], b = firsts[c[1]], last = firsts[c[2]];
        if (a != b && b != last && last != a)
            mesh->triangles[mesh->triangle_count++] = (MeshTriangle){{a, b, last}, true};
    }
}

static void drop_repeats(Mesh *mesh, const uint32_t *firsts) {
    uint32_t kept = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        if (firsts[triangle] == triangle) mesh->triangles[kept++] = mesh->triangles[triangle];
    mesh->triangle_count = kept;
}

/* It stands at the place of its first half-edge. */
typedef struct Edge {
    uint32_t count;
    uint32_t triangles; /* their exclusive or, which is the triangle itself when one is left */
} Edge;

/* Peels off triangles that have an edge to themselves, until none has. Sheets and fins vanish that way. */
static void peel_open_triangles(Mesh *mesh, const uint32_t *firsts, Edge *edges, uint32_t *stack) {
    const uint32_t half_edges = 3 * mesh->triangle_count;
    for (uint32_t half = 0; half < half_edges; half++) {
        edges[firsts[half]].count++;
        edges[firsts[half]].triangles ^= half / 3;
    }
    uint32_t height = 0;
    for (uint32_t half = 0; half < half_edges; half++) {
        if (edges[firsts[half]].count != 1 || !mesh->triangles[half / 3].closed) continue;
        mesh->triangles[half / 3].closed = false;
        stack[height++] = half / 3;
    }
    mesh->has_border = height > 0;
    while (height > 0) {
        const uint32_t triangle = stack[--height];
        for (uint32_t half = 3 * triangle; half < 3 * triangle + 3; half++) {
            Edge *edge = &edges[firsts[half]];
            edge->triangles ^= triangle;
            if (--edge->count != 1 || !mesh->triangles[edge->triangles].closed) continue;
            mesh->triangles[edge->triangles].closed = false;
            stack[height++] = edge->triangles;
        }
    }
}

/* The winding means something only if each edge is run along equally often in both directions. */
static int find_winding(const Mesh *mesh, const uint32_t *firsts, Edge *edges) {
    const uint32_t half_edges = 3 * mesh->triangle_count;
    memset(edges, 0, half_edges * sizeof *edges);
    for (uint32_t half = 0; half < half_edges; half++)
        if (mesh->triangles[half / 3].closed)
            edges[firsts[half]].count += end_of(mesh, half, 0) < end_of(mesh, half, 1) ? 1 : UINT32_MAX;
    for (uint32_t half = 0; half < half_edges; half++)
        if (edges[half].count != 0) return 0;
    const vec64 apex = load64(corner_of(mesh, mesh->triangles, 0));
    double volume = 0;
    for (const MeshTriangle *t = mesh->triangles; t < mesh->triangles + mesh->triangle_count; t++)
        if (t->closed)
            volume +=
                dot64(minus64(load64(corner_of(mesh, t, 0)), apex),
                      triangle_normal(corner_of(mesh, t, 0), corner_of(mesh, t, 1), corner_of(mesh, t, 2)));
    return (volume > 0) - (volume < 0);
}

static double volume_of_bounds(const Mesh *mesh, bool closed_only) {
    double low[3] = {DBL_MAX, DBL_MAX, DBL_MAX}, high[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    for (const MeshTriangle *t = mesh->triangles; t < mesh->triangles + mesh->triangle_count; t++)
        for (int corner = 0; corner < 3 && (t->closed || !closed_only); corner++)
            for (int axis = 0; axis < 3; axis++) {
                low[axis] = smaller(low[axis], corner_of(mesh, t, corner)[axis]);
                high[axis] = larger(high[axis], corner_of(mesh, t, corner)[axis]);
            }
    return high[0] < low[0] ? 0 : (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
}

static bool find_closed_surfaces(const volery_allocator *allocator, Mesh *mesh, Buffer *firsts) {
    const size_t count = mesh->triangle_count;
    Buffer edges = {0}, stack = {0};
    const bool reserved = find_firsts(allocator, mesh, 3 * count, edge_key, firsts) &&
                          vl_buffer_reserve(allocator, &edges, 3 * count, sizeof(Edge)) &&
                          vl_buffer_reserve(allocator, &stack, count, sizeof(uint32_t));
    if (reserved) {
        peel_open_triangles(mesh, firsts->data, edges.data, stack.data);
        mesh->winding = find_winding(mesh, firsts->data, edges.data);
        const double solid = volume_of_bounds(mesh, true);
        mesh->has_solid = solid > 0;
        mesh->encloses = mesh->has_solid && solid >= volume_of_bounds(mesh, false) / 2;
    }
    vl_buffer_free(allocator, &edges);
    vl_buffer_free(allocator, &stack);
    return reserved;
}

bool vl_clean_mesh(const volery_allocator *allocator, Mesh *mesh, const volery_asset *source) {
    if (!vl_buffer_reserve(allocator, &mesh->triangle_storage, source->triangle_count, sizeof(MeshTriangle)))
        return false;
    mesh->points = source->points;
    mesh->triangles = mesh->triangle_storage.data;
    Buffer firsts = {0};
    bool done = find_firsts(allocator, mesh, source->point_count, point_key, &firsts);
    if (done) weld(mesh, source, firsts.data);
    done = done && find_firsts(allocator, mesh, mesh->triangle_count, triangle_key, &firsts);
    if (done) drop_repeats(mesh, firsts.data);
    done = done && (mesh->triangle_count == 0 || find_closed_surfaces(allocator, mesh, &firsts));
    vl_buffer_free(allocator, &firsts);
    return done;
}
