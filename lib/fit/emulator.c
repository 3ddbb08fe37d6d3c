/* Fits a quadratic to each statistic, and a multivariate Student's t to the flights' scatter about them. */
#include "lib/fit/emulator.h"

#include "lib/statistics/portable_maths.h"

#include <math.h>

/* Flocks switch between states, so their statistics have heavier tails than a normal distribution. */
#define DEGREES_OF_FREEDOM 4.0
enum { REWEIGHTINGS = 3 };

/* On a statistic's scale. Smaller differences are rounding, or come from the start of a flight. */
#define RESOLUTION 2e-4

/* How far the regression is trusted beyond the shell in which most of its flights lie, in standard
 * deviations.
 */
#define TRUSTED_MARGIN 2.5

/* In a compromise, the statistics that describe a group at first sight count this much. */
#define STANDARD_WEIGHT 3

double statistic_to_scale(Statistic which, double value) {
    if (!isfinite(value)) return NAN;
    switch (statistic_rows[which].scale) {
    case SCALE_RATIO: return value > 0 ? portable_log(value) : NAN;
    case SCALE_SPREAD: return portable_log(value + 0.1);
    case SCALE_ORDER: return -0.5 * portable_log(1.01 - value);
    case SCALE_PLAIN: break;
    }
    return value;
}

/* In place, in the lower triangle of a matrix with `size` columns. */
static void cholesky(double *matrix, size_t size) {
    for (size_t row = 0; row < size; row++)
        for (size_t column = 0; column <= row; column++) {
            const double entry = matrix[row * size + column];
            double sum = entry;
            for (size_t k = 0; k < column; k++) sum -= matrix[row * size + k] * matrix[column * size + k];
            matrix[row * size + column] =
                column < row ? sum / matrix[column * size + column] : sqrt(fmax(sum, 1e-12 * entry + 1e-20));
        }
}

/* Solves root x = vector in place, and returns the squared length of x. */
static double solve_lower(const double *root, size_t size, double *vector) {
    double squares = 0;
    for (size_t row = 0; row < size; row++) {
        double sum = vector[row];
        for (size_t k = 0; k < row; k++) sum -= root[row * size + k] * vector[k];
        vector[row] = sum / root[row * size + row];
        squares += vector[row] * vector[row];
    }
    return squares;
}

static void solve_upper(const double *root, size_t size, double *vector) {
    for (size_t row = size; row-- > 0;) {
        for (size_t k = row + 1; k < size; k++) vector[row] -= root[k * size + row] * vector[k];
        vector[row] /= root[row * size + row];
    }
}

static void add_outer_product(double *matrix, size_t size, const double *vector, double weight) {
    for (size_t row = 0; row < size; row++) {
        const double factor = weight * vector[row];
        for (size_t column = 0; column <= row; column++)
            matrix[row * size + column] += factor * vector[column];
    }
}

void ellipsoid_fit(Ellipsoid *ellipsoid, const Point *points, size_t count, size_t dimensions) {
    *ellipsoid = (Ellipsoid){.dimensions = dimensions};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < dimensions; k++) ellipsoid->centre.at[k] += points[i].at[k] / (double)count;
    for (size_t i = 0; i < count; i++) {
        Point offset;
        for (size_t k = 0; k < dimensions; k++) offset.at[k] = points[i].at[k] - ellipsoid->centre.at[k];
        add_outer_product(ellipsoid->root, dimensions, offset.at, 1 / (double)count);
    }
    cholesky(ellipsoid->root, dimensions);
}

double ellipsoid_distance(const Ellipsoid *ellipsoid, const Point *point, double *whitened) {
    Point unused;
    double *offset = whitened ? whitened : unused.at;
    for (size_t k = 0; k < ellipsoid->dimensions; k++) offset[k] = point->at[k] - ellipsoid->centre.at[k];
    return sqrt(solve_lower(ellipsoid->root, ellipsoid->dimensions, offset));
}

/* 1, the parameters, their squares, and then their products if there are flights enough for those. Returns
 * the distance from the training set's centre. */
static double features_at(const Emulator *emulator, const Point *point, double *features) {
    const size_t dimensions = emulator->region.dimensions;
    const double distance = ellipsoid_distance(&emulator->region, point, features + 1), *z = features + 1;
    size_t count = 1 + dimensions;
    features[0] = 1;
    for (size_t a = 0; a < dimensions; a++) features[count++] = z[a] * z[a] - 1;
    for (size_t a = 1; a < dimensions && count < emulator->features; a++)
        for (size_t b = 0; b < a; b++) features[count++] = z[a] * z[b];
    return distance;
}

static void predict(const Emulator *emulator, const double coefficients[][STATISTIC_COUNT],
                    const double *features, double *values) {
    const size_t statistics = emulator->training->statistic_count;
    for (size_t j = 0; j < statistics; j++) {
        double sum = 0;
        for (size_t k = 0; k < emulator->features; k++) sum += features[k] * coefficients[k][j];
        values[j] = sum;
    }
}

typedef struct Workspace {
    double gram[MAX_FEATURES * MAX_FEATURES], scatter[STATISTIC_COUNT * STATISTIC_COUNT];
    double (*errors)[STATISTIC_COUNT], *weights, *distances;
} Workspace;

/* Weighted least squares, with a ridge worth one flight on the curvature. */
static void regress(Emulator *emulator, Workspace *work) {
    const TrainingSet *training = emulator->training;
    const size_t size = emulator->features;
    memset(work->gram, 0, size * size * sizeof *work->gram);
    memset(emulator->coefficients, 0, sizeof emulator->coefficients);
    double features[MAX_FEATURES] = {0};
    for (size_t i = 0; i < training->count; i++) {
        (void)features_at(emulator, &training->points[i], features);
        add_outer_product(work->gram, size, features, work->weights[i]);
        for (size_t k = 0; k < size; k++)
            for (size_t j = 0; j < training->statistic_count; j++)
                emulator->coefficients[k][j] += work->weights[i] * features[k] * training->residuals[i][j];
    }
    for (size_t k = 1 + training->dimensions; k < size; k++) work->gram[k * size + k] += 1;
    cholesky(work->gram, size);
    for (size_t j = 0; j < training->statistic_count; j++) {
        double column[MAX_FEATURES] = {0};
        for (size_t k = 0; k < size; k++) column[k] = emulator->coefficients[k][j];
        (void)solve_lower(work->gram, size, column);
        solve_upper(work->gram, size, column);
        for (size_t k = 0; k < size; k++) emulator->coefficients[k][j] = column[k];
    }
}

/* Finds the scatter, and weights each flight by how far out it lies, as the EM algorithm for a t does. */
static void reweigh(Emulator *emulator, Workspace *work) {
    const TrainingSet *training = emulator->training;
    const size_t size = training->statistic_count;
    double total = 0;
    for (size_t i = 0; i < training->count; i++) total += work->weights[i];
    total *= 1 - (double)emulator->features / (double)training->count;
    memset(work->scatter, 0, sizeof work->scatter);
    for (size_t i = 0; i < training->count; i++) {
        double features[MAX_FEATURES] = {0};
        (void)features_at(emulator, &training->points[i], features);
        predict(emulator, (const double(*)[STATISTIC_COUNT])emulator->coefficients, features,
                work->errors[i]);
        for (size_t j = 0; j < size; j++) work->errors[i][j] -= training->residuals[i][j];
        add_outer_product(work->scatter, size, work->errors[i], work->weights[i] / total);
    }
    for (size_t j = 0; j < size; j++)
        emulator->variances[j] = work->scatter[j * size + j] += RESOLUTION * RESOLUTION;
    cholesky(work->scatter, size);
    for (size_t i = 0; i < training->count; i++) {
        work->distances[i] = solve_lower(work->scatter, size, work->errors[i]);
        work->weights[i] = (DEGREES_OF_FREEDOM + (double)size) / (DEGREES_OF_FREEDOM + work->distances[i]);
    }
}

size_t emulator_min_flights(size_t dimensions) { return 2 * (size_t)STATISTIC_COUNT + 4 * dimensions; }

bool emulator_train(Emulator *emulator, const TrainingSet *training) {
    const size_t count = training->count, dimensions = training->dimensions, size = training->statistic_count;
    const size_t quadratic = (dimensions + 1) * (dimensions + 2) / 2;
    *emulator = (Emulator){.training = training,
                           .features = count >= 3 * quadratic + size ? quadratic : 1 + 2 * dimensions};
    ellipsoid_fit(&emulator->region, training->points, count, dimensions);
    Workspace *work = calloc(1, sizeof *work);
    if (!work) return false;
    work->errors = calloc(count, sizeof *work->errors);
    work->weights = calloc(count, sizeof *work->weights);
    work->distances = calloc(count, sizeof *work->distances);
    const bool ok = work->errors && work->weights && work->distances;
    for (size_t i = 0; ok && i < count; i++) work->weights[i] = 1;
    for (int pass = 0; ok && pass < REWEIGHTINGS; pass++) {
        regress(emulator, work);
        reweigh(emulator, work);
    }
    if (ok) {
        memcpy(emulator->whitened, emulator->coefficients, sizeof emulator->whitened);
        for (size_t k = 0; k < emulator->features; k++)
            (void)solve_lower(work->scatter, size, emulator->whitened[k]);
        /* The scatter's axes are estimated too (Dodelson and Schneider 2013), so a new flight lies further
         * out than those that they were estimated from, and determines less than it seems to. */
        const double spare = (double)(count - emulator->features - size);
        qsort(work->distances, count, sizeof *work->distances, compare_doubles);
        emulator->largest_usual = 1.5 * work->distances[count * 99 / 100] * (double)count / spare;
        emulator->temperature = 1 + 2 * (double)size / spare;
    }
    free(work->errors);
    free(work->weights);
    free(work->distances);
    free(work);
    return ok;
}

static double distance2_at(const Emulator *emulator, const double *features) {
    double values[STATISTIC_COUNT], squares = 0;
    predict(emulator, emulator->whitened, features, values);
    for (size_t j = 0; j < emulator->training->statistic_count; j++) squares += values[j] * values[j];
    return squares;
}

double emulator_distance2(const Emulator *emulator, const Point *point) {
    double features[MAX_FEATURES] = {0};
    (void)features_at(emulator, point, features);
    return distance2_at(emulator, features);
}

/* Independent t distributions, widened by the tolerance. A statistic that is out of reach pulls only gently.
 */
static double robust_log_likelihood(const Emulator *emulator, const double *features) {
    double values[STATISTIC_COUNT], sum = 0;
    predict(emulator, emulator->coefficients, features, values);
    for (size_t j = 0; j < emulator->training->statistic_count; j++) {
        const double variance = emulator->variances[j] + TOLERANCE * TOLERANCE;
        const bool standard = statistic_rows[emulator->training->statistics[j]].flags & STATISTIC_STANDARD;
        sum += (standard ? STANDARD_WEIGHT : 1) *
               portable_log(1 + values[j] * values[j] / (DEGREES_OF_FREEDOM * variance));
    }
    return -(DEGREES_OF_FREEDOM + 1) / 2 * sum;
}

double emulator_log_likelihood(const Emulator *emulator, const Point *point) {
    const size_t dimensions = emulator->region.dimensions;
    for (size_t k = 0; k < dimensions; k++)
        if (!(point->at[k] >= 0 && point->at[k] <= 1)) return -INFINITY;
    double features[MAX_FEATURES] = {0};
    if (features_at(emulator, point, features) > sqrt((double)dimensions) + TRUSTED_MARGIN) return -INFINITY;
    if (emulator->robust) return robust_log_likelihood(emulator, features);
    return -(DEGREES_OF_FREEDOM + (double)emulator->training->statistic_count) / (2 * emulator->temperature) *
           portable_log(1 + distance2_at(emulator, features) / DEGREES_OF_FREEDOM);
}
