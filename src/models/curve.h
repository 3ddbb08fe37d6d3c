/* A curve of strength, from 0 to 1, against a share of some distance. */
#ifndef VOLERY_MODELS_CURVE_H
#define VOLERY_MODELS_CURVE_H

#include "simd/maths.h"

#define CURVE_NAMES "constant|linear|exponential|custom"
#define CURVE_HELP                                                                                           \
    "The custom curve, as [[share of the distance, strength], ...]: both from 0 to 1, and the shares "       \
    "rising."

typedef enum CurveKind { CURVE_CONSTANT, CURVE_LINEAR, CURVE_EXPONENTIAL, CURVE_CUSTOM } CurveKind;

enum { MAX_CURVE_POINTS = 16 };

/* Straight from point to point, and level before the first and after the last. */
typedef struct Curve {
    CurveKind kind;
    int count;
    float share[MAX_CURVE_POINTS], strength[MAX_CURVE_POINTS];
} Curve;

/* The exponential curve is e^(-4 share), here as a power of two. */
#define CURVE_DECAY (-4 / LOG_TWO)

static inline wide curve_at(GLOBAL const Curve *curve, wide share) {
    share = clamp(share, zero(), splat(1));
    if (curve->kind == CURVE_CONSTANT) return splat(1);
    if (curve->kind == CURVE_LINEAR) return sub(splat(1), share);
    if (curve->kind == CURVE_EXPONENTIAL) return power_of_two(mul(share, splat(CURVE_DECAY)));
    wide strength = splat(curve->strength[0]);
    for (int i = 1; i < curve->count; i++) {
        const float run = curve->share[i] - curve->share[i - 1],
                    rise = curve->strength[i] - curve->strength[i - 1];
        const wide along = clamp(sub(share, splat(curve->share[i - 1])), zero(), splat(run));
        strength = add(strength, mul(along, splat(rise / run)));
    }
    return strength;
}

#endif
