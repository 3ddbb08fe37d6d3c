/* A tree of bounding boxes, for the things of any size that boids must find quickly: obstacles and predators.
 */
#ifndef VOLERY_SPACE_AABB_TREE_H
#define VOLERY_SPACE_AABB_TREE_H

#include <math.h>

#include "base/memory.h"
#include "space/box.h"

typedef struct Aabb {
    float middle[3], half[3];
} Aabb;

/* Across the seam of a torus too, where both middles are inside the box. */
static inline bool aabbs_overlap(const Box *box, const Aabb *a, const Aabb *b) {
    bool overlap = true;
    for (int axis = 0; axis < axes_of(box); axis++) {
        const float apart = fabsf(a->middle[axis] - b->middle[axis]), reach = a->half[axis] + b->half[axis];
        overlap &= (apart <= reach) |
                   ((box->edges == EDGES_WRAP) & (box->size[axis] * (1 - 0x1p-21F) - apart <= reach));
    }
    return overlap;
}

/* The nodes lie in depth-first order, so a search needs no stack. */
typedef struct AabbNode {
    Aabb bounds;
    uint32_t item; /* for a leaf; for any other node, the place of its first leaf in the columns */
    uint32_t past; /* the node after all that is under this one; for a leaf, the next */
} AabbNode;

typedef struct AabbTree {
    Box box;
    size_t count; /* of items */
    GLOBAL AabbNode
        *leaves; /* for the owner to fill with `bounds` and `item`, before vl_tree_build reorders them */
    GLOBAL AabbNode *nodes;
    GLOBAL float *middle[3], *half[3]; /* the leaves' bounds again, in order, to test several at once */
    Buffer storage;
} AabbTree;

/* Reserves memory for `count` items. The tree must be built again afterwards. */
bool vl_tree_reserve(const volery_allocator *allocator, AabbTree *tree, size_t count);
void vl_tree_build(AabbTree *tree, const Box *box, size_t count);

/* Finds the next item whose bounds may overlap `query`, across the seam too. Start with *cursor at 0;
 * afterwards it is just past the item's node. */
static inline bool vl_tree_next(const AabbTree *tree, const Aabb *query, uint32_t *cursor, uint32_t *item) {
    const uint32_t end = tree->count > 0 ? tree->nodes[0].past : 0;
    for (uint32_t at = *cursor; at < end;) {
        const AabbNode node = tree->nodes[at];
        const bool overlaps = aabbs_overlap(&tree->box, &node.bounds, query);
        if (overlaps && node.past == at + 1) {
            *cursor = at + 1;
            *item = node.item;
            return true;
        }
        at = overlaps ? at + 1 : node.past;
    }
    return false;
}

/* Bounds from `low` to `high` and `reach` beyond, with a margin for rounding. */
static inline Aabb vl_aabb_of(const float low[3], const float high[3], float reach) {
    Aabb bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.middle[axis] = (low[axis] + high[axis]) / 2;
        bounds.half[axis] =
            (high[axis] - low[axis]) / 2 + reach + (fabsf(low[axis]) + fabsf(high[axis]) + reach) * 0x1p-20F;
    }
    return bounds;
}

#endif
