/* Vectors in double precision, in which the difference of two floats, and nearly their product, is exact. */
#ifndef VOLERY_GEOMETRY_VEC64_H
#define VOLERY_GEOMETRY_VEC64_H

#include <math.h>

typedef struct vec64 {
    double x, y, z;
} vec64;

static inline vec64 load64(const float a[3]) { return (vec64){a[0], a[1], a[2]}; }
static inline vec64 plus64(vec64 a, vec64 b) { return (vec64){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec64 minus64(vec64 a, vec64 b) { return (vec64){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec64 times64(double k, vec64 a) { return (vec64){k * a.x, k * a.y, k * a.z}; }
static inline vec64 scaled64(vec64 k, vec64 a) { return (vec64){k.x * a.x, k.y * a.y, k.z * a.z}; }
static inline double dot64(vec64 a, vec64 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length64(vec64 a) { return sqrt(dot64(a, a)); }

static inline vec64 cross64(vec64 a, vec64 b) {
    return (vec64){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vec64 unit64(vec64 a) {
    const double size = length64(a);
    return times64(size > 0 ? 1 / size : 0, a);
}

static inline void store64(float to[3], vec64 a) {
    to[0] = (float)a.x, to[1] = (float)a.y, to[2] = (float)a.z;
}

/* Twice as long as the triangle's area. */
static inline vec64 triangle_normal(const float a[3], const float b[3], const float c[3]) {
    return cross64(minus64(load64(b), load64(a)), minus64(load64(c), load64(a)));
}

/* The point of a segment that is nearest to the origin. */
static inline vec64 nearest_on_segment(vec64 a, vec64 b) {
    const vec64 edge = minus64(b, a);
    const double along = -dot64(a, edge), size2 = dot64(edge, edge);
    if (along <= 0) return a;
    return along >= size2 ? b : plus64(a, times64(along / size2, edge));
}

#endif
