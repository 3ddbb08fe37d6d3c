/* Each animal's nearest neighbours in one frame, in double precision, by a sweep along x. */
#ifndef VOLERY_STATISTICS_NEAREST_H
#define VOLERY_STATISTICS_NEAREST_H

#include "lib/statistics/space.h"
#include "volery/world.h"

enum { NEAREST_COUNT = 6 };

typedef struct SweepEntry {
    double position[3];
    size_t row;
} SweepEntry;

typedef struct NearestAnimals {
    int count;
    size_t row[NEAREST_COUNT]; /* the nearest first */
    double offset[NEAREST_COUNT][3], distance[NEAREST_COUNT];
} NearestAnimals;

/* Fills `entries` with the animals, sorted along x. */
void nearest_sort(const Space *space, const volery_boid *animals, size_t count, SweepEntry *entries);

/* Of the animal at `entries[focal]`. */
void nearest_find(const Space *space, const SweepEntry *entries, size_t count, size_t focal,
                  NearestAnimals *nearest);

#endif
