/* Sequences whose every beginning is spread evenly. */
#ifndef VOLERY_BASE_LOW_DISCREPANCY_H
#define VOLERY_BASE_LOW_DISCREPANCY_H

#include <math.h>
#include <stdint.h>

/* Point `index` of Roberts's sequence in the unit square or cube. */
static inline double quasi_random(int dimensions, int axis, uint32_t index, double shift) {
    static const double strides[2][3] = {{0.7548776662466927, 0.5698402909980532, 0},
                                         {0.8191725133961645, 0.6710436067037893, 0.5497004779019703}};
    const double share = shift + index * strides[dimensions == 3][axis];
    return share - floor(share);
}

/* Van der Corput's sequence, as a fraction of 2^32. */
static inline uint32_t reversed_bits(uint32_t bits) {
    bits = (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    bits = (bits & 0x0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0fU);
    bits = (bits & 0x00ff00ffU) << 8 | (bits >> 8 & 0x00ff00ffU);
    return bits << 16 | bits >> 16;
}

#endif
