/* The wide type: a float for each of several boids, which all get the same arithmetic.
 *
 * A *.wide.c file is compiled once for each instruction set and dimension. Any other file that includes this
 * gets one lane and three dimensions, so the same functions serve plain code. */
#ifndef VOLERY_SIMD_WIDE_H
#define VOLERY_SIMD_WIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* Columns are padded by this, so that a load at the last boid stays inside. */
enum { MAX_LANES = 16 };

TABLE uint32_t lane_numbers[MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

#if defined(SIMD_AVX512)
#include "simd/avx512.h"
#elif defined(SIMD_AVX2)
#include "simd/avx2.h"
#elif defined(SIMD_SSE2)
#include "simd/sse2.h"
#elif defined(SIMD_NEON)
#include "simd/neon.h"
#elif defined(SIMD_WASM)
#include "simd/wasm.h"
#else
#include "simd/scalar.h"
#endif

#ifndef DIMENSIONS
#define DIMENSIONS 3
#endif

/* The name of this compilation's copy of a function: KERNEL(vl_step_boids) is vl_step_boids_avx2_3d, say. */
#define KERNEL(name) KERNEL_FOR(name, SIMD_NAME, DIMENSIONS)
#define KERNEL_FOR(name, simd, dimensions) KERNEL_JOIN(name, simd, dimensions)
#define KERNEL_JOIN(name, simd, dimensions) name##_##simd##_##dimensions##d

INLINE wide zero(void) { return splat(0); }
INLINE wide negate(wide a) { return sub(zero(), a); }
INLINE wide square(wide a) { return mul(a, a); }
INLINE wide clamp(wide a, wide least, wide most) { return minimum(maximum(a, least), most); }
INLINE mask positive(wide a) { return less(zero(), a); }
INLINE bool any(mask which) { return lane_bits(which) != 0; }

/* a / b, or 0 where b is not positive. */
INLINE wide ratio(wide a, wide b) { return only(positive(b), divide(a, b)); }

INLINE wide_int int_choose(mask which, wide_int yes, wide_int no) {
    return bits_of(choose(which, from_bits(yes), from_bits(no)));
}

INLINE float lane_of(wide a, int lane) {
    float lanes[LANES];
    store(lanes, a);
    return lanes[lane];
}

/* The first `count` lanes, or all of them. */
INLINE mask first_lanes(uint32_t count) { return int_less_signed(int_load(lane_numbers), int_splat(count)); }

/* Adding 1.5 * 2^23 rounds a number below 2^22 in size, and leaves the integer in the low bits. Unlike the
 * conversion instructions, it also gives the same bits everywhere for numbers beyond that. */
#define ROUNDER 0x1.8p23F
#define ROUNDER_BITS 0x4b400000U
INLINE wide nearest_whole(wide a) { return sub(add(a, splat(ROUNDER)), splat(ROUNDER)); }
/* The integer plus ROUNDER_BITS, which a sum can take off once for all of its terms. */
INLINE wide_int to_biased_int(wide a) { return bits_of(add(a, splat(ROUNDER))); }
INLINE wide_int to_int(wide a) { return int_sub(to_biased_int(a), int_splat(ROUNDER_BITS)); }

#endif
