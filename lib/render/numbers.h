/* Float helpers for drawing. Unlike fminf and fmaxf, these compile to single instructions. */
#ifndef VOLERY_RENDER_NUMBERS_H
#define VOLERY_RENDER_NUMBERS_H

#include <math.h>

#define FULL_TURN 6.2831853f

static inline float minf(float a, float b) { return a < b ? a : b; }
static inline float maxf(float a, float b) { return a > b ? a : b; }

/* NaN comes out as `low`, so the result is always safe to convert to an integer. */
static inline float clamp(float value, float low, float high) { return minf(maxf(value, low), high); }

static inline float mix(float from, float to, float fraction) { return from + (to - from) * fraction; }

static inline float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross(const float a[3], const float b[3], float product[3]) {
    for (int axis = 0; axis < 3; axis++)
        product[axis] = a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

/* A zero vector stays zero. */
static inline void normalize(float vector[3]) {
    const float reciprocal = 1 / sqrtf(maxf(dot(vector, vector), 1e-30f));
    for (int axis = 0; axis < 3; axis++) vector[axis] *= reciprocal;
}

#endif
