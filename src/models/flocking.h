/* The pair body for alignment and cohesion, which only adds integers. */
#ifndef VOLERY_MODELS_FLOCKING_H
#define VOLERY_MODELS_FLOCKING_H

#include <math.h>

#include "models/neighbor_filter.h"

/* What one pass over a batch makes. The k nearest may be at any distance, so no one scale serves for their
 * positions, and their OFFSETS are rounded pair by pair. CLOSE lists the candidates for separation. */
enum { VELOCITIES = 1, POSITIONS = 2, OFFSETS = 4, CLOSE = 8 };

typedef struct FlockPass {
    const NeighborPlan *plan;
    const Grid *grid;
    NeighborFilter filter;
    wide offset_scale, close2;
    uint32_t *close_end; /* of the list of those within `close2` of some lane, which needs one spare entry */
    wide_int count, velocity[DIMENSIONS], position[DIMENSIONS];
} FlockPass;

INLINE void add_neighbor(FlockPass *pass, mask seen, uint32_t agent, unsigned sums) {
    pass->count = count_where(seen, pass->count);
    EACH_AXIS(axis) {
        if (sums & VELOCITIES)
            pass->velocity[axis] =
                add_where(seen, pass->velocity[axis], int_splat(pass->grid->fixed_velocity[axis][agent]));
        if (sums & POSITIONS)
            pass->position[axis] =
                add_where(seen, pass->position[axis], int_splat(pass->grid->fixed_position[axis][agent]));
    }
}

/* A pair whose test is still to come. */
typedef struct LocatedPair {
    Pair pair;
    wide_int
        laps[DIMENSIONS]; /* from the agent's rounded position to its image that is nearest to each lane */
    uint32_t agent;
} LocatedPair;

INLINE LocatedPair locate(const FlockPass *pass, uint32_t agent, unsigned checks) {
    const Grid *grid = pass->grid;
    LocatedPair located = {.pair = locate_pair(grid, &pass->filter, agent, checks), .agent = agent};
    EACH_AXIS(axis) {
        if (!(checks >> axis & 1)) continue;
        const wide apart = sub(splat(grid->agents.position[axis][agent]), pass->filter.position.at[axis]);
        const WrapMasks image = image_of(apart, grid->box.size[axis]);
        const wide_int lap = int_splat(pass->plan->lap[axis]), none = int_splat(0);
        located.laps[axis] = int_sub(add_where(image.up, none, lap), add_where(image.down, none, lap));
    }
    return located;
}

/* Returns the lanes that see the agent, and does what needs its offset. */
INLINE mask test_pair(FlockPass *pass, const LocatedPair *located, unsigned sums, unsigned checks) {
    const Pair pair = located->pair;
    const mask seen = is_seen(pass->grid, &pass->filter, pair, located->agent, checks);
    if (sums & CLOSE) {
        *pass->close_end = located->agent;
        pass->close_end += any(less(pair.distance2, pass->close2));
    }
    EACH_AXIS(axis) {
        if (sums & POSITIONS && checks >> axis & 1)
            pass->position[axis] = add_where(seen, pass->position[axis], located->laps[axis]);
        if (sums & OFFSETS)
            pass->position[axis] =
                add_where(seen, pass->position[axis], to_int(mul(pair.offset.at[axis], pass->offset_scale)));
    }
    return seen;
}

#if ON_DEVICE
/* A device hides the waits with other work-items, and has no registers to spare. */
INLINE void run_flock_pass(FlockPass *pass, const CandidateBatch *batch, unsigned sums, unsigned checks) {
    _Static_assert(MAX_BATCH <= 32, "a bit for each candidate");
    uint32_t close = 0;
    for (int i = 0; i < batch->count; i++) {
        const LocatedPair located = locate(pass, batch->agents[i], checks);
        add_neighbor(pass, test_pair(pass, &located, sums & ~CLOSE, checks), located.agent, sums);
        close |= (uint32_t)less(located.pair.distance2, pass->close2) << i;
    }
    for (; sums & CLOSE && close; close &= close - 1)
        *pass->close_end++ = batch->agents[__builtin_ctz(close)];
}
#else
/* Each turn adds one candidate, tests the next and locates a third. No operation then waits long for its
 * operands, which would fill the processor's scheduler and stall it. */
INLINE void run_flock_pass(FlockPass *pass, const CandidateBatch *batch, unsigned sums, unsigned checks) {
    LocatedPair located = {.pair.distance2 = splat(INFINITY)};
    mask seen = first_lanes(0);
    uint32_t tested = 0;
    for (const uint32_t *next = batch->agents, *end = next + batch->count; next < end; next++) {
        add_neighbor(pass, seen, tested, sums);
        seen = test_pair(pass, &located, sums, checks);
        tested = located.agent;
        located = locate(pass, *next, checks);
    }
    add_neighbor(pass, seen, tested, sums);
    add_neighbor(pass, test_pair(pass, &located, sums, checks), located.agent, sums);
}
#endif

/* Takes each boid itself out of the sum of velocities, if `itself` says so. */
INLINE wide_int velocity_sum(const FlockPass *pass, uint32_t first, mask itself, int axis) {
    return add_where(itself, pass->velocity[axis],
                     int_sub(int_splat(0), int_load(pass->grid->fixed_velocity[axis] + first)));
}

/* The sum of positions has wrapped round many times, but what is left after this is small and exact. */
INLINE wide_int offset_sum(const FlockPass *pass, uint32_t first, int axis) {
    return int_sub(pass->position[axis],
                   int_mul(pass->count, int_load(pass->grid->fixed_position[axis] + first)));
}

#endif
