/* An even sample of single animals, for the report: speeds, spacings, and maps of their neighbours. */
#ifndef VOLERY_ANALYSIS_ANIMAL_SAMPLES_H
#define VOLERY_ANALYSIS_ANIMAL_SAMPLES_H

#include "lib/analysis/motion.h"
#include "lib/os/array.h"
#include "lib/os/failure.h"
#include "volery/world.h"

/* The map reaches this many of its units each way. */
enum { MAP_SIDE = 36, MAP_REACH = 3, MAX_SAMPLED = 100000, RESPONSE_SIDE = MAP_SIDE / 3 };

/* Sums of an animal's acceleration over the times that it had a neighbour in one place. */
typedef struct Response {
    double count, rightward, forward;
} Response;

typedef struct AnimalSamples {
    Array speeds, spacings; /* of double */
    double unit;            /* of the map: a typical distance to the nearest neighbour */

    /* In rows from behind to ahead, each from left to right. In 3D the sides are mirror images, by the
     * distance from the line of travel, and neighbours are weighted to be per volume. */
    double map[MAP_SIDE * MAP_SIDE];
    Response responses[RESPONSE_SIDE * RESPONSE_SIDE]; /* likewise, in larger cells */
} AnimalSamples;

/* Adds about `fraction` of the world's animals, in a sample that depends on `frame`. Only the first
 * `with_velocity` have a speed and an acceleration. */
bool animal_samples_add(AnimalSamples *samples, volery_world *world, const Acceleration *accelerations,
                        size_t with_velocity, double fraction, uint64_t frame, Failure *failure);

/* Sorts the speeds and the spacings, after the last frame. */
void animal_samples_sort(AnimalSamples *samples);
void animal_samples_free(AnimalSamples *samples);

/* Of sorted doubles; 0 if none is above zero. */
double median_above_zero(const Array *sorted);

/* A low-discrepancy sequence from 0 to 1, which cannot alias with a period in the data. */
double golden_ratio_sample(uint64_t index);

#endif
