/* The pair body for separation, which alone takes a square root and a division for each pair. */
#ifndef VOLERY_MODELS_SEPARATION_H
#define VOLERY_MODELS_SEPARATION_H

#include "models/neighbor_filter.h"

/* 1/r has no bound, so r is taken to be at least this share of its scale. */
#define CLOSEST_SHARE 0x1p-16F

/* `constant` is FULL_TERM / radius for a linear kernel, and the scale for an inverse one. */
INLINE wide separation_factor(SeparationKernel kernel, wide distance, wide constant) {
    if (kernel == SEPARATION_UNIT) return divide(splat(FULL_TERM), distance);
    if (kernel == SEPARATION_LINEAR) return sub(divide(splat(FULL_TERM), distance), constant);
    const wide held = maximum(distance, mul(constant, splat(CLOSEST_SHARE)));
    return divide(mul(constant, splat(FULL_TERM)), mul(distance, held));
}

/* The distance is 0 in the lanes that do not count. */
typedef struct ClosePair {
    vec offset;
    wide distance;
} ClosePair;

enum { PAIRS_AT_ONCE = ON_DEVICE ? 1 : 64 };

/* In two loops: one long chain of operations would fill the processor's scheduler, and stall it. */
INLINE void separation_batch(const Grid *grid, const NeighborFilter *zone, const CandidateBatch *batch,
                             wide_int *sums, SeparationKernel kernel, unsigned checks) {
    const NeighborFilter filter = *zone;
    const wide constant =
        kernel == SEPARATION_INVERSE ? inverse_scale(grid, &filter) : ratio(splat(FULL_TERM), filter.radius);
    wide_int seen = int_splat(0), coincident = seen, fine[DIMENSIONS], coarse[DIMENSIONS];
    const wide coarse_rounder = splat(ROUNDER * 0x1p16F); /* rounds to a multiple of 2^16 */
    EACH_AXIS(axis) {
        fine[axis] = int_splat((uint32_t)batch->count * ROUNDER_BITS);
        coarse[axis] = int_splat((uint32_t)batch->count * (ROUNDER_BITS + (16U << 23)));
    }
    for (const uint32_t *agents = batch->agents, *end = agents + batch->count; agents < end;) {
        ClosePair pairs[PAIRS_AT_ONCE];
        const ptrdiff_t count = end - agents < PAIRS_AT_ONCE ? end - agents : PAIRS_AT_ONCE;
        for (ptrdiff_t i = 0; i < count; i++) {
            const Pair pair = make_pair(grid, &filter, *agents++, checks);
            const mask coincides = is_coincident(pair);
            if (kernel == SEPARATION_UNIT) seen = count_where(pair.seen, seen);
            coincident = count_where(coincides, coincident);
            pairs[i] = (ClosePair){pair.offset, root(only(but_not(pair.seen, coincides), pair.distance2))};
        }
        for (ptrdiff_t i = 0; i < count; i++) {
            const wide factor =
                only(positive(pairs[i].distance), separation_factor(kernel, pairs[i].distance, constant));
            EACH_AXIS(axis) {
                wide term = mul(factor, pairs[i].offset.at[axis]);
                if (kernel == SEPARATION_INVERSE) {
                    const wide biased = add(term, coarse_rounder);
                    coarse[axis] = int_sub(coarse[axis], bits_of(biased));
                    term = sub(term, sub(biased, coarse_rounder));
                }
                fine[axis] = int_sub(fine[axis], to_biased_int(term));
            }
        }
    }
    EACH_AXIS(axis) sums[SUM_VECTOR + axis] = fine[axis];
    if (kernel == SEPARATION_INVERSE)
        EACH_AXIS(axis) sums[SUM_COARSE + axis] = coarse[axis];
    if (kernel == SEPARATION_UNIT) sums[SUM_COUNT] = seen;
    sums[SUM_COINCIDENT] = coincident;
}

#endif
