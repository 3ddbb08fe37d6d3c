/* What the search for predators or obstacles near a tile's boids fills in. */
#ifndef VOLERY_KERNELS_AVOIDANCE_QUERY_H
#define VOLERY_KERNELS_AVOIDANCE_QUERY_H

#include "kernels/stages.h"
#include "simd/fixed_sum.h"

enum { SPAN = LANES > 8 ? LANES : 8, GROUPS_IN_TILE = TILE_SIZE / LANES };

INLINE Aabb span_aabb(const Tile *tile, int from, int to, float reach) {
    float low[3] = {0}, high[3] = {0};
    EACH_AXIS(axis) {
        GLOBAL const float *column = tile->from->position[axis] + tile->first;
        wide least = splat(column[from]), most = least;
        for (int i = from; i < to; i += LANES) {
            const wide place = choose(first_lanes((uint32_t)(to - i)), load(column + i), least);
            least = minimum(least, place);
            most = maximum(most, place);
        }
        low[axis] = lowest_lane(least);
        high[axis] = highest_lane(most);
    }
    return vl_aabb_of(low, high, reach);
}

/* An item of the tree, and the lanes of the group at `i` that it may be near. */
typedef struct ItemPair {
    uint32_t item;
    int i;
    mask lanes;
} ItemPair;

typedef struct AvoidanceQuery {
    const StepParameters *step;
    Tile *tile;
    const AabbTree *tree;
    float reach;
    /* In fixed point, so that the result is independent of the tree's order. */
    FixedSum away[GROUPS_IN_TILE][DIMENSIONS];
    wide urgency[GROUPS_IN_TILE];
} AvoidanceQuery;

INLINE void begin_avoidance(AvoidanceQuery *query, const StepParameters *step, Tile *tile,
                            const AabbTree *tree, float reach) {
    query->step = step;
    query->tile = tile;
    query->tree = tree;
    query->reach = reach;
    EACH_GROUP(i, tile) {
        EACH_AXIS(axis) query->away[i / LANES][axis] = fixed_sum_zero();
        query->urgency[i / LANES] = zero();
    }
}

#endif
