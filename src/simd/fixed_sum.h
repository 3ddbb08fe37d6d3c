/* Sums over neighbours in fixed point, which come out the same in any order. */
#ifndef VOLERY_SIMD_FIXED_SUM_H
#define VOLERY_SIMD_FIXED_SUM_H

#include "base/exact.h"
#include "simd/wide.h"

/* A term is scaled to at most about FULL_TERM, so that a 32-bit lane can add MAX_BATCH of them. A
 * device lists fewer at a time, as each of its work-items has a list of its own. */
#define FULL_TERM 0x1p20F
enum { MAX_BATCH = ON_DEVICE ? 32 : 1024 };

/* The power of two that scales terms up to `largest`. */
static inline float term_scale(double largest) { return (float)(FULL_TERM / power_of_two_above(largest)); }

/* The same for each lane, from the float's own exponent. */
INLINE wide lane_term_scale(wide largest) {
    const wide_int below = int_and(bits_of(maximum(largest, splat(0x1p-60F))), int_splat(0x7f800000));
    return divide(splat(FULL_TERM / 2), from_bits(below));
}

/* A 48-bit sum. `low` holds exactly the last 16 bits, so equal sums convert alike however they were batched.
 */
typedef struct FixedSum {
    wide_int high, low;
} FixedSum;

INLINE FixedSum fixed_sum_zero(void) { return (FixedSum){int_splat(0), int_splat(0)}; }

INLINE void fixed_sum_add(FixedSum *total, wide_int batch) {
    const wide_int low = int_add(total->low, batch);
    total->high = int_add(total->high, shift_right_signed(low, 16));
    total->low = int_and(low, int_splat(0xffff));
}

INLINE wide fixed_sum_value(FixedSum total) {
    return add(mul(to_float(total.high), splat(0x1p16F)), to_float(total.low));
}

/* The nearest integer to a number of any size, modulo 2^32. Differences of these are exact while they are
 * small, so a position can be rounded once for all of its pairs. */
INLINE wide_int to_wrapping_int(wide a) {
    a = sub(a, mul(nearest_whole(mul(a, splat(0x1p-32F))), splat(0x1p32F)));
    const wide high = mul(a, splat(0x1p-16F));
    return int_add(shift_left(to_int(high), 16), to_int(sub(a, mul(nearest_whole(high), splat(0x1p16F)))));
}

#endif
