/* Random numbers as a pure function of a key (see random_key) and an agent's id. */
#ifndef VOLERY_SIMD_RANDOM_H
#define VOLERY_SIMD_RANDOM_H

#include "simd/maths.h"
#include "simd/vec.h"

typedef struct RandomBits {
    wide_int first, second;
} RandomBits;

TABLE int threefry_rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};

/* Threefry-2x32 with 20 rounds (Salmon et al. 2011), which needs no multiplication. `draw` tells apart the
 * draws of one agent under one key. */
static inline RandomBits random_bits(uint64_t key, wide_int id, uint32_t draw) {
    const uint32_t low = (uint32_t)key, high = (uint32_t)(key >> 32);
    const uint32_t schedule[3] = {low, high, low ^ high ^ 0x1bd11bdaU};
    wide_int a = int_add(id, int_splat(low)), b = int_splat(draw + high);
    UNROLL for (uint32_t round = 0; round < 20; round++) {
        const int rotation = threefry_rotations[round % 8];
        a = int_add(a, b);
        b = int_xor(int_xor(shift_left(b, rotation), shift_right(b, 32 - rotation)), a);
        if (round % 4 == 3) {
            const uint32_t injection = round / 4 + 1;
            a = int_add(a, int_splat(schedule[injection % 3]));
            b = int_add(b, int_splat(schedule[(injection + 1) % 3] + injection));
        }
    }
    return (RandomBits){a, b};
}

/* From 0 to just under 1. */
INLINE wide uniform(wide_int bits) { return mul(to_float(shift_right(bits, 8)), splat(0x1p-24F)); }

/* A standard normal, by Box and Muller's method. */
static inline wide normal(RandomBits bits) {
    const wide radius = root(mul(splat(-2), logarithm(sub(splat(1), uniform(bits.first)))));
    return mul(radius, angle_of(uniform(bits.second)).cos);
}

/* A standard normal on each axis. It takes the draws from 3 * `draw` on. */
static inline vec normal_vector(uint64_t key, wide_int id, uint32_t draw) {
    vec result;
    EACH_AXIS(axis) result.at[axis] = normal(random_bits(key, id, 3 * draw + (uint32_t)axis));
    return result;
}

/* A unit vector in the plane of x and y. */
static inline vec random_level_direction(RandomBits bits) {
    const Angle angle = angle_of(uniform(bits.first));
    vec result = vec_zero();
    result.at[0] = angle.cos;
    result.at[1] = angle.sin;
    return result;
}

/* A unit vector, with no direction favoured. */
static inline vec random_direction(RandomBits bits) {
    vec result = random_level_direction(bits);
    if (DIMENSIONS == 3) {
        const wide height = sub(mul(splat(2), uniform(bits.second)), splat(1));
        result = times(root(sub(splat(1), square(height))), result);
        result.at[DIMENSIONS - 1] = height;
    }
    return result;
}

/* A unit vector at right angles to the unit vector `heading`, with no side favoured. */
static inline vec random_side(RandomBits bits, vec heading) {
    if (DIMENSIONS == 2) {
        const wide sign = choose(int_less_signed(bits.first, int_splat(0)), splat(-1), splat(1));
        return times(sign, quarter_turn(heading));
    }
    /* The shortest rotation from the nearer pole to the heading carries the equator to its sides. */
    const vec level = random_level_direction(bits);
    const wide height = heading.at[DIMENSIONS - 1];
    vec halfway = heading;
    halfway.at[DIMENSIONS - 1] = add(height, choose(less(height, zero()), splat(-1), splat(1)));
    return minus(level, times(divide(dot(level, heading), add(splat(1), absolute(height))), halfway));
}

#endif
