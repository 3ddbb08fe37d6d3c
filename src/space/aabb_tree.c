/* A tree of bounding boxes, split at the median of its longest axis. */
#include "space/aabb_tree.h"

bool vl_tree_reserve(const volery_allocator *allocator, AabbTree *tree, size_t count) {
    const size_t item_size = 3 * sizeof(AabbNode) + sizeof(Aabb);
    if (count == 0) return true;
    if (!vl_buffer_reserve(allocator, &tree->storage, count + MAX_LANES, item_size)) return false;
    const size_t capacity = tree->storage.size / item_size;
    tree->nodes = tree->storage.data;
    tree->leaves = tree->nodes + 2 * capacity;
    for (size_t axis = 0; axis < 3; axis++) {
        tree->middle[axis] = (float *)(tree->leaves + capacity) + 2 * axis * capacity;
        tree->half[axis] = tree->middle[axis] + capacity;
    }
    return true;
}

/* Hoare's selection: afterwards nothing before the middle leaf lies beyond anything from it on. */
static void split_at_median(AabbNode *leaves, size_t count, int axis) {
    const ptrdiff_t middle = (ptrdiff_t)count / 2;
    for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
        const float pivot = leaves[middle].bounds.middle[axis];
        ptrdiff_t i = first, j = last;
        while (i <= j) {
            while (leaves[i].bounds.middle[axis] < pivot) i++;
            while (pivot < leaves[j].bounds.middle[axis]) j--;
            if (i > j) break;
            const AabbNode swapped = leaves[i];
            leaves[i++] = leaves[j];
            leaves[j--] = swapped;
        }
        if (j < middle) first = i;
        if (middle < i) last = j;
    }
}

/* The axis along which the leaves' middles are most spread. */
static int widest_axis(const AabbNode *leaves, size_t count) {
    int widest = 0;
    float most = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = leaves[0].bounds.middle[axis], high = low;
        for (size_t i = 1; i < count; i++) {
            low = minimum(low, leaves[i].bounds.middle[axis]);
            high = maximum(high, leaves[i].bounds.middle[axis]);
        }
        if (high - low > most) most = high - low, widest = axis;
    }
    return widest;
}

static void build_from(const AabbTree *tree, uint32_t at, size_t first, size_t count) {
    AabbNode *nodes = tree->nodes, *leaves = tree->leaves + first;
    if (count == 1) {
        nodes[at] = (AabbNode){leaves[0].bounds, leaves[0].item, at + 1};
        for (int axis = 0; axis < 3; axis++) {
            tree->middle[axis][first] = leaves[0].bounds.middle[axis];
            tree->half[axis][first] = leaves[0].bounds.half[axis];
        }
        return;
    }
    split_at_median(leaves, count, widest_axis(leaves, count));
    build_from(tree, at + 1, first, count / 2);
    const AabbNode *left = &nodes[at + 1], *right = &nodes[left->past];
    build_from(tree, left->past, first + count / 2, count - count / 2);
    float low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        const Aabb *a = &left->bounds, *b = &right->bounds;
        low[axis] = minimum(a->middle[axis] - a->half[axis], b->middle[axis] - b->half[axis]);
        high[axis] = maximum(a->middle[axis] + a->half[axis], b->middle[axis] + b->half[axis]);
    }
    nodes[at] = (AabbNode){vl_aabb_of(low, high, 0), (uint32_t)first, right->past};
}

void vl_tree_build(AabbTree *tree, const Box *box, size_t count) {
    tree->box = *box;
    tree->count = count;
    if (count > 0) build_from(tree, 0, 0, count);
}
