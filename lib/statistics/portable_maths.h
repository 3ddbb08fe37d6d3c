/* Functions that give the same bits everywhere, as the C library's do not. They are good to about 1e-14. */
#ifndef VOLERY_STATISTICS_PORTABLE_MATHS_H
#define VOLERY_STATISTICS_PORTABLE_MATHS_H

#include <stdint.h>

/* Of a positive, finite number. */
double portable_log(double x);
double portable_exp(double x);

/* The angle, in radians, between two unit vectors that are `chord` apart. */
double angle_of_chord(double chord);

/* SplitMix64 (Steele, Lea and Flood 2014). Any state will do. */
typedef struct Random {
    uint64_t state;
} Random;

/* An independent stream for each pair of numbers. */
Random random_stream(uint64_t seed, uint64_t stream);

/* Between 0 and 1, and never either. */
double random_uniform(Random *random);
double random_normal(Random *random);

/* For qsort. */
int compare_doubles(const void *left, const void *right);

#endif
