/* Builds a mesh's bounding volume hierarchy, by the surface area heuristic over bins. */
#include <float.h>

#include "geometry/mesh.h"
#include "simd/wide.h"

/* Below HALVING_DEPTH ranges are split in half, which bounds the depth whatever the mesh. */
enum { LEAF_SIZE = 4, BINS = 16, HALVING_DEPTH = MESH_MAX_DEPTH - 28 };

typedef struct Bounds {
    float low[3], high[3];
} Bounds;

static const Bounds no_bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

typedef struct TreeBuilder {
    Mesh *mesh;
    Bounds *bounds; /* of each triangle, and reordered with them */
    MeshNode *nodes;
    uint32_t node_count;
} TreeBuilder;

INLINE void extend(Bounds *bounds, const float low[3], const float high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = minimum(bounds->low[axis], low[axis]);
        bounds->high[axis] = maximum(bounds->high[axis], high[axis]);
    }
}

static float half_area(const Bounds *bounds) {
    const float x = bounds->high[0] - bounds->low[0], y = bounds->high[1] - bounds->low[1],
                z = bounds->high[2] - bounds->low[2];
    return x * y + y * z + z * x;
}

/* Bins lie along one axis, and hold triangles by twice the centre of their bounds. */
typedef struct Binning {
    int axis;
    float start, scale;
} Binning;

INLINE int bin_of(Binning binning, const Bounds *bounds) {
    return (int)minimum(
        (bounds->low[binning.axis] + bounds->high[binning.axis] - binning.start) * binning.scale, BINS - 1);
}

/* The last bin of the left child. */
static int cheapest_split(const Bounds *bounds, uint32_t count, Binning binning) {
    Bounds bins[BINS], side = no_bounds;
    uint32_t counts[BINS] = {0}, taken = 0;
    for (int bin = 0; bin < BINS; bin++) bins[bin] = no_bounds;
    for (uint32_t i = 0; i < count; i++) {
        const int bin = bin_of(binning, &bounds[i]);
        extend(&bins[bin], bounds[i].low, bounds[i].high);
        counts[bin]++;
    }
    float right_costs[BINS], least = FLT_MAX;
    for (int bin = BINS - 1; bin > 0; bin--) {
        extend(&side, bins[bin].low, bins[bin].high);
        taken += counts[bin];
        right_costs[bin] = taken > 0 ? half_area(&side) * (float)taken : 0;
    }
    int best = 0;
    side = no_bounds, taken = 0;
    for (int bin = 0; bin < BINS - 1; bin++) {
        extend(&side, bins[bin].low, bins[bin].high);
        taken += counts[bin];
        if (taken == 0 || taken == count) continue;
        const float cost = half_area(&side) * (float)taken + right_costs[bin + 1];
        if (cost < least) least = cost, best = bin;
    }
    return best;
}

/* Reorders a range, and returns the size of its left part. */
static uint32_t partition(const TreeBuilder *builder, uint32_t first, uint32_t count, const Bounds *centres) {
    Bounds *bounds = builder->bounds + first;
    MeshTriangle *triangles = builder->mesh->triangles + first;
    int widest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (centres->high[axis] - centres->low[axis] > centres->high[widest] - centres->low[widest])
            widest = axis;
    const float width = centres->high[widest] - centres->low[widest];
    if (width < 1e-30F) return count / 2;
    const Binning binning = {widest, centres->low[widest], BINS / width};
    const int last_bin = cheapest_split(bounds, count, binning);
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(binning, &bounds[i]) > last_bin) continue;
        const Bounds moved_bounds = bounds[i];
        const MeshTriangle moved = triangles[i];
        bounds[i] = bounds[left], triangles[i] = triangles[left];
        bounds[left] = moved_bounds, triangles[left++] = moved;
    }
    return left > 0 && left < count ? left : count / 2;
}

static void build_node(TreeBuilder *builder, uint32_t at, uint32_t first, uint32_t count, int depth) {
    Bounds whole = no_bounds, centres = no_bounds;
    for (const Bounds *bounds = builder->bounds + first; bounds < builder->bounds + first + count; bounds++) {
        const float centre[3] = {bounds->low[0] + bounds->high[0], bounds->low[1] + bounds->high[1],
                                 bounds->low[2] + bounds->high[2]};
        extend(&whole, bounds->low, bounds->high);
        extend(&centres, centre, centre);
    }
    MeshNode *node = &builder->nodes[at];
    memcpy(node->low, whole.low, sizeof node->low);
    memcpy(node->high, whole.high, sizeof node->high);
    node->first = count <= LEAF_SIZE ? first : builder->node_count;
    node->count = count <= LEAF_SIZE ? count : 0;
    if (count <= LEAF_SIZE) return;
    builder->node_count += 2;
    const uint32_t left = depth < HALVING_DEPTH ? partition(builder, first, count, &centres) : count / 2;
    build_node(builder, node->first, first, left, depth + 1);
    build_node(builder, node->first + 1, first + left, count - left, depth + 1);
}

bool vl_build_mesh_tree(const volery_allocator *allocator, Mesh *mesh) {
    const uint32_t count = mesh->triangle_count;
    Buffer bounds = {0}, nodes = {0};
    bool done = vl_buffer_reserve(allocator, &bounds, count, sizeof(Bounds)) &&
                vl_buffer_reserve(allocator, &nodes, 2 * (size_t)count, sizeof(MeshNode));
    /* The second node is left out, so that siblings share a cache line. */
    TreeBuilder builder = {mesh, bounds.data, nodes.data, 2};
    for (uint32_t i = 0; done && i < count; i++) {
        builder.bounds[i] = no_bounds;
        for (int corner = 0; corner < 3; corner++) {
            const float *point = corner_of(mesh, &mesh->triangles[i], corner);
            extend(&builder.bounds[i], point, point);
        }
    }
    if (done) build_node(&builder, 0, 0, count, 0);
    vl_buffer_free(allocator, &bounds);
    done = done && vl_buffer_reserve(allocator, &mesh->node_storage, builder.node_count, sizeof(MeshNode));
    if (done)
        mesh->nodes = memcpy(mesh->node_storage.data, nodes.data, builder.node_count * sizeof(MeshNode));
    vl_buffer_free(allocator, &nodes);
    return done;
}
