/* Finds the items of a tree that are near a tile's boids, for a few boids at a time, so that the cost follows
 * the number that are near and not the number that there are. */
#ifndef VOLERY_KERNELS_TREE_SEARCH_H
#define VOLERY_KERNELS_TREE_SEARCH_H

#include "kernels/avoidance_query.h"

enum { SMALL_SUBTREE = 32, CANDIDATE_CAPACITY = 128, PAIR_CAPACITY = 1024 };

/* The lanes of the group at `i` that lie from `from` to before `to`. */
INLINE mask lanes_between(int i, int from, int to) {
    return but_not(first_lanes((uint32_t)(to - i)), first_lanes((uint32_t)(from - i)));
}

/* Many pairs, for a span of boids. Each is its group times CANDIDATE_CAPACITY, plus its place in `items`.
 */
typedef struct ItemPairs {
    const uint32_t *codes, *items;
    size_t count;
    int from, to;
} ItemPairs;

INLINE ItemPair pair_at(const ItemPairs *pairs, size_t index) {
    const uint32_t code = pairs->codes[index];
    const int i = (int)(code / CANDIDATE_CAPACITY * LANES);
    return (ItemPair){pairs->items[code % CANDIDATE_CAPACITY], i, lanes_between(i, pairs->from, pairs->to)};
}

/* Applies each item to its lanes. Over a whole list, the roots and divisions of several pairs overlap. */
typedef void ItemCallback(AvoidanceQuery *query, ItemPairs pairs);

/* Some of the tree's items, in its order, with their bounds as columns. */
typedef struct Candidates {
    float middle[DIMENSIONS][CANDIDATE_CAPACITY], half[DIMENSIONS][CANDIDATE_CAPACITY];
    uint32_t items[CANDIDATE_CAPACITY], count;
} Candidates;

/* As aabbs_overlap, for a box in each lane. */
INLINE mask overlapping(const Box *box, vec middle, vec half, const Aabb *bounds) {
    mask overlap = first_lanes(LANES);
    EACH_AXIS(axis) {
        const wide lap = splat(box->edges == EDGES_WRAP ? box->size[axis] * (1 - 0x1p-21F) : FLT_MAX);
        const wide apart = absolute(sub(middle.at[axis], splat(bounds->middle[axis])));
        overlap = both(
            overlap, at_most(minimum(apart, sub(lap, apart)), add(half.at[axis], splat(bounds->half[axis]))));
    }
    return overlap;
}

/* Descends to small subtrees, and tests their leaves together. False if the search must be continued. */
static bool collect_candidates(Candidates *list, const AabbTree *tree, Aabb region, uint32_t *cursor) {
    const Box box = tree->box;
    const uint32_t end = tree->count > 0 ? tree->nodes[0].past : 0;
    uint32_t found[CANDIDATE_CAPACITY], *last = found, at = *cursor;
    while (at < end && last - found <= CANDIDATE_CAPACITY - SMALL_SUBTREE) {
        const AabbNode *node = &tree->nodes[at];
        const uint32_t leaves = (node->past - at + 1) / 2;
        const bool overlaps = aabbs_overlap(&box, &node->bounds, &region);
        /* Only a tree of one item has a leaf that is reached on its own. */
        const uint32_t first = leaves > 1 ? node->item : 0;
        for (uint32_t leaf = 0; overlaps && leaves <= SMALL_SUBTREE && leaf < leaves; leaf += LANES) {
            const mask near = overlapping(&box, vec_load(tree->middle, first + leaf),
                                          vec_load(tree->half, first + leaf), &region);
            last = append_lanes(last, first + leaf, lane_bits(both(near, first_lanes(leaves - leaf))));
        }
        at = overlaps && leaves > SMALL_SUBTREE ? at + 1 : node->past;
    }
    list->count = (uint32_t)(last - found);
    for (uint32_t i = 0; i < list->count; i++) {
        list->items[i] = tree->leaves[found[i]].item;
        EACH_AXIS(axis) {
            list->middle[axis][i] = tree->middle[axis][found[i]];
            list->half[axis][i] = tree->half[axis][found[i]];
        }
    }
    *cursor = at;
    return at >= end;
}

static void visit_candidates(AvoidanceQuery *query, const Candidates *list, int from, int to,
                             ItemCallback *callback) {
    if (list->count == 0) return;
    const Box box = query->tree->box;
    uint32_t codes[PAIR_CAPACITY], *last = codes;
    for (int start = from / SPAN * SPAN; start < to; start += SPAN) {
        const int begin = start > from ? start : from, end = start + SPAN < to ? start + SPAN : to;
        const Aabb bounds = span_aabb(query->tile, begin, end, query->reach);
        for (uint32_t first = 0; first < list->count; first += LANES) {
            vec middle, half;
            EACH_AXIS(axis) {
                middle.at[axis] = load(list->middle[axis] + first);
                half.at[axis] = load(list->half[axis] + first);
            }
            const unsigned near =
                lane_bits(both(first_lanes(list->count - first), overlapping(&box, middle, half, &bounds)));
            for (int group = begin / LANES; group * LANES < end; group++)
                last = append_lanes(last, (uint32_t)group * CANDIDATE_CAPACITY + first, near);
        }
        if (end < to && last - codes <= PAIR_CAPACITY - SPAN / LANES * CANDIDATE_CAPACITY) continue;
        callback(query, (ItemPairs){codes, list->items, (size_t)(last - codes), from, to});
        last = codes;
    }
}

/* The tree is searched once for many boids. A span with too many candidates is split in half. */
static void visit_span(AvoidanceQuery *query, Candidates *list, int from, int to, ItemCallback *callback) {
    const Aabb bounds = KERNEL(vl_tile_aabb)(query->tile, from, to, query->reach);
    uint32_t cursor = 0;
    for (bool whole = false; !whole;) {
        whole = collect_candidates(list, query->tree, bounds, &cursor);
        if (!whole && to - from > 1) {
            const int half = to - from > SPAN ? ((to - from) / SPAN + 1) / 2 * SPAN : (to - from) / 2;
            visit_span(query, list, from, from + half, callback);
            visit_span(query, list, from + half, to, callback);
            return;
        }
        visit_candidates(query, list, from, to, callback);
    }
}

static void visit_nearby(AvoidanceQuery *query, const StepParameters *step, Tile *tile, const AabbTree *tree,
                         float reach, ItemCallback *callback) {
    begin_avoidance(query, step, tile, tree, reach);
    Candidates list = {0};
    visit_span(query, &list, 0, tile->count, callback);
}

#endif
