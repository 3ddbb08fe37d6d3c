/* The agent nearest to a point. It is looked for in the nearby rows first. A wider radius could take in the
 * whole flock at once, so after that the search goes by the bounding boxes of blocks of sorted agents. */
#include "space/nearest_query.h"

#include <math.h>

#include "space/radius_query.h"

enum { NEARBY_TRIES = 3, MIN_BLOCK = 64 };

#define NOBODY UINT32_MAX

typedef struct Nearest {
    const Grid *grid;
    vec point;
    Neighbor best; /* while that is NOBODY, its distance is the limit */
} Nearest;

static void search_run(void *context, uint32_t first, uint32_t end, unsigned wraps) {
    Nearest *nearest = context;
    const Agents *agents = &nearest->grid->agents;
    Neighbor *best = &nearest->best;
    for (; first < end; first += LANES) {
        const vec offset =
            wrapped(nearest->grid, minus(vec_load(agents->position, first), nearest->point), wraps);
        const wide distance2 = dot(offset, offset);
        const mask close = both(first_lanes(end - first), at_most(distance2, splat(best->distance2)));
        if (!any(close)) continue;
        const float least = lowest_lane(choose(close, distance2, splat(FLT_MAX)));
        uint32_t tied[LANES];
        const uint32_t *last =
            append_lanes(tied, first, lane_bits(both(close, equal(distance2, splat(least)))));
        for (const uint32_t *agent = tied; agent < last; agent++) {
            if (least == best->distance2 &&
                (best->agent == NOBODY || agents->id[*agent] >= agents->id[best->agent]))
                continue;
            *best = (Neighbor){.agent = *agent, .distance2 = least};
            EACH_AXIS(axis) best->offset[axis] = lane_of(offset.at[axis], (int)(*agent - first));
        }
    }
}

/* The blocks have a column for each axis's lower bounds, then for the upper, and then one of distances. */
static float *block_column(const NearestSearch *search, int column) {
    return (float *)search->grid->spare[1] + (size_t)column * (search->blocks + LANES);
}

static uint32_t block_end(const NearestSearch *search, uint32_t block) {
    return block + 1 < search->blocks ? (block + 1) * search->block_size
                                      : (uint32_t)search->grid->agents.count;
}

/* A search reads all boxes and a few blocks, so both counts follow the root of the agents' count. */
static void bound_blocks(NearestSearch *search) {
    const uint32_t count = (uint32_t)search->grid->agents.count;
    search->block_size = ((uint32_t)sqrt(count) / 2 / MIN_BLOCK + 1) * MIN_BLOCK;
    search->blocks = (count + search->block_size - 1) / search->block_size;
    for (uint32_t block = 0; block < search->blocks; block++) {
        const Cluster box =
            cluster_around(search->grid, block * search->block_size, block_end(search, block));
        EACH_AXIS(axis) {
            store(block_column(search, axis) + block, box.low.at[axis]);
            store(block_column(search, DIMENSIONS + axis) + block, box.high.at[axis]);
        }
    }
}

/* Reads the blocks whose boxes are at most this far, squared, and not beyond the best so far. */
static void search_blocks_within(const NearestSearch *search, Nearest *nearest, float limit2,
                                 unsigned wraps) {
    const float *gaps2 = block_column(search, 2 * DIMENSIONS);
    for (uint32_t first = 0; first < search->blocks; first += LANES) {
        const mask close =
            at_most(load(gaps2 + first), minimum(splat(limit2), splat(nearest->best.distance2)));
        if (!any(close)) continue;
        uint32_t blocks[LANES];
        const uint32_t *last =
            append_lanes(blocks, first, lane_bits(both(close, first_lanes(search->blocks - first))));
        for (const uint32_t *block = blocks; block < last; block++)
            search_run(nearest, *block * search->block_size, block_end(search, *block), wraps);
    }
}

static void search_blocks(NearestSearch *search, Nearest *nearest) {
    if (search->block_size == 0) bound_blocks(search);
    const unsigned wraps = search->grid->box.edges == EDGES_WRAP ? (1U << DIMENSIONS) - 1 : 0;
    wide least2 = splat(FLT_MAX);
    for (uint32_t first = 0; first < search->blocks; first += LANES) {
        Cluster boxes;
        EACH_AXIS(axis) {
            boxes.low.at[axis] = load(block_column(search, axis) + first);
            boxes.high.at[axis] = load(block_column(search, DIMENSIONS + axis) + first);
        }
        const wide gap2 = gap2_to_box(search->grid, &boxes, nearest->point, wraps);
        store(block_column(search, 2 * DIMENSIONS) + first, gap2);
        least2 = minimum(least2, gap2);
    }
    /* The nearest box first, so that the bound is tight for the rest. */
    search_blocks_within(search, nearest, lowest_lane(least2), wraps);
    search_blocks_within(search, nearest, FLT_MAX, wraps);
}

bool KERNEL(vl_find_nearest)(NearestSearch *search, const float point[3], float reach, Neighbor *found) {
    const Cluster cluster = cluster_at(point);
    Nearest nearest = {search->grid, cluster.position, {.agent = NOBODY}};
    float radius = search->grid->height / 2;
    for (int tries = 0;; tries++) {
        if (radius > reach || tries == NEARBY_TRIES) radius = reach;
        nearest.best.distance2 = radius * radius;
        if (tries < NEARBY_TRIES)
            KERNEL(vl_radius_query_runs)(search->grid, &cluster, radius, search_run, &nearest);
        else
            search_blocks(search, &nearest);
        *found = nearest.best;
        if (found->agent != NOBODY || radius == reach) return found->agent != NOBODY;
        radius *= 3;
    }
}
