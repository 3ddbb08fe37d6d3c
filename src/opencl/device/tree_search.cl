/* The device's search for predators and obstacles, in place of kernels/tree_search.h: each boid walks the
 * tree. */
#include "kernels/avoidance_query.h"

typedef struct ItemPairs {
    uint32_t item;
    size_t count;
} ItemPairs;

INLINE ItemPair pair_at(const ItemPairs *pairs, size_t index) { return (ItemPair){pairs->item, 0, true}; }

#define visit_nearby(query, step, tile, tree, reach, callback)                                               \
    do {                                                                                                     \
        begin_avoidance(query, step, tile, tree, reach);                                                     \
        const Aabb region = span_aabb(tile, 0, 1, reach);                                                    \
        for (uint32_t cursor = 0, item = 0; vl_tree_next(tree, &region, &cursor, &item);)                    \
            callback(query, (ItemPairs){item, 1});                                                           \
    } while (0)
