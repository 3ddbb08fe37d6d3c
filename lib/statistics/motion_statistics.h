/* Statistics that tell models apart, from the frames of a flight or of a recording. Their memory does not
 * grow with the number of frames, and they are the same bits on every machine. */
#ifndef VOLERY_STATISTICS_MOTION_STATISTICS_H
#define VOLERY_STATISTICS_MOTION_STATISTICS_H

#include "lib/statistics/space.h"
#include "volery/world.h"

typedef enum Statistic {
#define STATISTIC(name, ...) STATISTIC_##name,
#include "lib/statistics/motion_statistics.def"
#undef STATISTIC
    STATISTIC_COUNT
} Statistic;

/* How two values are compared: by their difference, their ratio, the ratio of numbers that may be 0, or the
 * ratio of what they lack to 1. */
typedef enum StatisticScale { SCALE_PLAIN, SCALE_RATIO, SCALE_SPREAD, SCALE_ORDER } StatisticScale;

enum {
    STATISTIC_STANDARD = 1, /* the core measures it too, and reports give the core's value */
    STATISTIC_HELD_OUT = 2  /* a fit is checked on it, and not fitted to it */
};

typedef struct StatisticRow {
    const char *key, *label, *dimension;
    StatisticScale scale;
    unsigned flags;
} StatisticRow;

extern const StatisticRow statistic_rows[STATISTIC_COUNT];

typedef struct MotionStatistics MotionStatistics;

/* Frames are `interval` apart. Neighbours and the group's shape are measured in every `thinning`-th. NULL if
 * out of memory. */
MotionStatistics *motion_statistics_create(const Space *space, double interval, size_t thinning);
void motion_statistics_destroy(MotionStatistics *statistics);

/* Adds a frame. Its `number` counts intervals, and must rise. The first `with_velocity` animals have a
 * velocity, and are in the order of their ids. False if out of memory. */
bool motion_statistics_add(MotionStatistics *statistics, int64_t number, const volery_boid *animals,
                           size_t count, size_t with_velocity);

/* NaN where one is undefined. */
void motion_statistics_read(const MotionStatistics *statistics, double values[STATISTIC_COUNT]);

#endif
