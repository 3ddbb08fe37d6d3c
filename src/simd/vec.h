/* A vector of the compilation's dimension in each lane. */
#ifndef VOLERY_SIMD_VEC_H
#define VOLERY_SIMD_VEC_H

#include "simd/wide.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared here */
#define EACH_AXIS(axis) UNROLL for (int axis = 0; (axis) < DIMENSIONS; (axis)++)

typedef struct vec {
    /* NOLINTNEXTLINE(bugprone-branch-clone): a device runs plain code, which expects three, in 2D too */
    wide at[ON_DEVICE ? 3 : DIMENSIONS];
} vec;

INLINE vec vec_zero(void) {
    vec a;
    EACH_AXIS(axis) a.at[axis] = zero();
    return a;
}

INLINE vec vec_splat(const float point[3]) {
    vec a;
    EACH_AXIS(axis) a.at[axis] = splat(point[axis]);
    return a;
}

/* The rows from `row` on of a column for each axis. */
INLINE vec vec_load(GLOBAL float *const columns[3], size_t row) {
    vec a;
    EACH_AXIS(axis) a.at[axis] = load(columns[axis] + row);
    return a;
}

INLINE void vec_store(GLOBAL float *const columns[3], size_t row, vec a) {
    EACH_AXIS(axis) store(columns[axis] + row, a.at[axis]);
}

INLINE vec plus(vec a, vec b) {
    EACH_AXIS(axis) a.at[axis] = add(a.at[axis], b.at[axis]);
    return a;
}

INLINE vec minus(vec a, vec b) {
    EACH_AXIS(axis) a.at[axis] = sub(a.at[axis], b.at[axis]);
    return a;
}

INLINE vec times(wide factor, vec a) {
    EACH_AXIS(axis) a.at[axis] = mul(factor, a.at[axis]);
    return a;
}

INLINE vec vec_choose(mask which, vec yes, vec no) {
    EACH_AXIS(axis) yes.at[axis] = choose(which, yes.at[axis], no.at[axis]);
    return yes;
}

INLINE vec vec_only(mask which, vec a) {
    EACH_AXIS(axis) a.at[axis] = only(which, a.at[axis]);
    return a;
}

INLINE wide dot(vec a, vec b) {
    wide sum = mul(a.at[0], b.at[0]);
    UNROLL for (int axis = 1; axis < DIMENSIONS; axis++) sum = add(sum, mul(a.at[axis], b.at[axis]));
    return sum;
}

INLINE wide length(vec a) { return root(dot(a, a)); }

/* Below this length a vector's square has too few bits to give a direction, and it counts as zero. */
#define SHORTEST 1e-18F

INLINE mask is_zero(vec a) { return less(dot(a, a), splat(SHORTEST * SHORTEST)); }

/* a / divisor, or zero where the divisor is not positive. */
INLINE vec over(vec a, wide divisor) { return times(ratio(splat(1), divisor), a); }

/* The direction of a vector whose length is known; zero for zero. */
INLINE vec direction(vec a, wide size) {
    return times(only(at_most(splat(SHORTEST), size), divide(splat(1), size)), a);
}

INLINE vec unit(vec a) { return direction(a, length(a)); }

/* Shortens a vector to at most `most`. */
INLINE vec cap(vec a, wide most) {
    const wide size = length(a);
    return times(choose(less(most, size), divide(most, size), splat(1)), a);
}

/* Keeps each part within `most` of zero. */
INLINE vec vec_within(vec a, float most) {
    EACH_AXIS(axis) a.at[axis] = clamp(a.at[axis], splat(-most), splat(most));
    return a;
}

/* The part of `a` that lies across the unit vector `axis`. */
INLINE vec across(vec a, vec axis) { return minus(a, times(dot(a, axis), axis)); }

/* To the left of a heading and level, with y up in 3D; a vertical heading has none. */
INLINE vec left_of(vec a) {
    vec left = vec_zero();
    left.at[0] = DIMENSIONS == 3 ? a.at[DIMENSIONS - 1] : negate(a.at[1]);
    left.at[DIMENSIONS - 1] = DIMENSIONS == 3 ? negate(a.at[0]) : a.at[0];
    return left;
}

/* A quarter turn from x towards y, in that plane. */
INLINE vec quarter_turn(vec a) {
    vec turned = vec_zero();
    turned.at[0] = negate(a.at[1]);
    turned.at[1] = a.at[0];
    return turned;
}

#endif
