/* A regression of flights' statistics on their parameters, from which any parameters get a synthetic
 * likelihood (Wood 2010) without being flown. Parameters are places in their ranges, from 0 to 1. */
#ifndef VOLERY_FIT_EMULATOR_H
#define VOLERY_FIT_EMULATOR_H

#include "lib/fit/candidate.h"

enum { MAX_FEATURES = (MAX_FREE + 1) * (MAX_FREE + 2) / 2 };

typedef struct Point {
    double at[MAX_FREE];
} Point;

/* A difference this small between a model and the animals, on a statistic's scale, is not a misfit. */
#define TOLERANCE 0.05

/* On this scale, a difference of 0.05 is about 5 % of a size, or 0.05 of a correlation. NaN stays NaN. */
double statistic_to_scale(Statistic which, double value);

/* The mean and the spread of some points. */
typedef struct Ellipsoid {
    size_t dimensions;
    Point centre;
    double root[MAX_FREE * MAX_FREE]; /* the Cholesky factor of their covariance */
} Ellipsoid;

void ellipsoid_fit(Ellipsoid *ellipsoid, const Point *points, size_t count, size_t dimensions);

/* In standard deviations. `whitened`, which may be NULL, gets the point on the ellipsoid's own axes. */
double ellipsoid_distance(const Ellipsoid *ellipsoid, const Point *point, double *whitened);

/* Flights, with the residuals of the statistics that are fitted: the flight's, less the recording's. */
typedef struct TrainingSet {
    size_t count, dimensions, statistic_count;
    Statistic statistics[STATISTIC_COUNT];
    Point *points;
    double (*residuals)[STATISTIC_COUNT];
} TrainingSet;

typedef struct Emulator {
    const TrainingSet *training;
    Ellipsoid region; /* of the training set, near which alone the regression holds */
    size_t features;
    double coefficients[MAX_FEATURES][STATISTIC_COUNT];
    double whitened[MAX_FEATURES][STATISTIC_COUNT]; /* the same, on axes along which flights scatter by 1 */
    double variances[STATISTIC_COUNT];              /* of each statistic about the regression */
    double largest_usual;                           /* of the squared distances of flights from it */
    double temperature;                             /* allows for the error in the regression itself */
    bool robust; /* the model cannot explain the recording, so each statistic is allowed to miss */
} Emulator;

/* The fewest flights from which that can be done. */
size_t emulator_min_flights(size_t dimensions);

/* The training set must outlive the emulator. False when out of memory. */
bool emulator_train(Emulator *emulator, const TrainingSet *training);

/* The squared distance of the recording from the flights at a point, in units of their scatter. */
double emulator_distance2(const Emulator *emulator, const Point *point);

/* But for a constant. Minus infinity outside the ranges, and far from the training set. */
double emulator_log_likelihood(const Emulator *emulator, const Point *point);

#endif
