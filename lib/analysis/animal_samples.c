/* Samples single animals and their neighbours, with the core's neighbour search. */
#include "lib/analysis/animal_samples.h"

#include "lib/statistics/portable_maths.h"
#include "lib/statistics/space.h"
#include "volery/host.h"

#include <math.h>

typedef struct FocalAnimal {
    uint32_t row;
    float position[3];
    double heading[3], speed;
    const double *acceleration; /* or NULL */
} FocalAnimal;

/* The fractional part of `index` times the golden ratio. */
double golden_ratio_sample(uint64_t index) { return (double)(index * 0x9e3779b97f4a7c15U >> 11) * 0x1p-53; }

static FocalAnimal focal_at(const volery_flock *flock, size_t row) {
    FocalAnimal focal = {.row = (uint32_t)row};
    for (int axis = 0; axis < flock->dimensions; axis++) {
        focal.position[axis] = flock->position[axis][row];
        focal.heading[axis] = flock->velocity[axis][row];
        focal.speed = hypot(focal.speed, focal.heading[axis]);
    }
    for (int axis = 0; focal.speed > 0 && axis < flock->dimensions; axis++)
        focal.heading[axis] /= focal.speed;
    return focal;
}

/* In 3D every neighbour counts as on the right, and the left is its mirror image. */
static void add_response(AnimalSamples *samples, const FocalAnimal *focal, const volery_neighbor *other,
                         size_t row, size_t column, int dimensions) {
    const double *heading = focal->heading, forward = dot3(focal->acceleration, heading);
    double right[3] = {heading[1], -heading[0], 0};
    if (dimensions == 3) {
        const double offset[3] = {other->offset[0], other->offset[1], other->offset[2]};
        for (int axis = 0; axis < 3; axis++)
            right[axis] = offset[axis] - dot3(offset, heading) * heading[axis];
    }
    const double size = sqrt(dot3(right, right)),
                 rightward = size > 0 ? dot3(focal->acceleration, right) / size : 0;
    Response *cells = &samples->responses[row * RESPONSE_SIDE], *cell = &cells[column];
    *cell = (Response){cell->count + 1, cell->rightward + rightward, cell->forward + forward};
    if (dimensions == 3)
        cells[RESPONSE_SIDE - 1 - column] = (Response){cell->count, -cell->rightward, cell->forward};
}

static void add_to_map(AnimalSamples *samples, const FocalAnimal *focal, const volery_neighbor *other,
                       int dimensions) {
    const double *heading = focal->heading, cell = 2.0 * MAP_REACH * samples->unit / MAP_SIDE;
    const float *offset = other->offset;
    double ahead = heading[0] * offset[0] + heading[1] * offset[1];
    double right = heading[1] * offset[0] - heading[0] * offset[1];
    if (dimensions == 3) {
        ahead += heading[2] * offset[2];
        right = sqrt(fmax((double)other->distance * other->distance - ahead * ahead, 0));
    }
    double row = floor(ahead / cell + MAP_SIDE / 2.0), column = floor(right / cell + MAP_SIDE / 2.0);
    if (!(row >= 0 && row < MAP_SIDE && column >= 0 && column < MAP_SIDE)) return;
    double *cells = &samples->map[(size_t)row * MAP_SIDE];
    cells[(size_t)column] += dimensions == 3 ? 1 / (2 * column - MAP_SIDE + 1) : 1;
    if (dimensions == 3) cells[MAP_SIDE - 1 - (size_t)column] = cells[(size_t)column];
    if (focal->acceleration)
        add_response(samples, focal, other, (size_t)row * RESPONSE_SIDE / MAP_SIDE,
                     (size_t)column * RESPONSE_SIDE / MAP_SIDE, dimensions);
}

/* The first search covers the corners of the map. It widens for an animal that is alone there. */
static bool sample_neighbors(AnimalSamples *samples, volery_world *world, const FocalAnimal *focal,
                             Failure *failure) {
    enum { MAX_SEARCHES = 24 };
    double nearest = INFINITY;
    for (int search = 0; search < MAX_SEARCHES && isinf(nearest); search++) {
        const double radius = ldexp(1.42 * MAP_REACH * samples->unit, search);
        const volery_neighbor *found = NULL;
        size_t count = 0;
        volery_error error;
        if (!succeeded(volery_query(world, focal->position, (float)fmin(radius, 1e9), &found, &count, &error),
                       &error, failure))
            return false;
        for (size_t i = 0; i < count; i++) {
            if (found[i].row == focal->row) continue;
            nearest = fmin(nearest, found[i].distance);
            if (focal->speed > 0) add_to_map(samples, focal, &found[i], volery_boids(world)->dimensions);
        }
    }
    return isinf(nearest) || array_append(&samples->spacings, &nearest, sizeof nearest) ||
           OUT_OF_MEMORY(failure);
}

bool animal_samples_add(AnimalSamples *samples, volery_world *world, const Acceleration *accelerations,
                        size_t with_velocity, double fraction, uint64_t frame, Failure *failure) {
    const size_t count = volery_boids(world)->count;
    for (size_t row = 0; row < count; row++) {
        if (golden_ratio_sample(frame * count + row) >= fraction) continue;
        FocalAnimal focal = focal_at(volery_boids(world), row);
        if (row < with_velocity && !isnan(accelerations[row].along[0]))
            focal.acceleration = accelerations[row].along;
        if (row < with_velocity && !array_append(&samples->speeds, &focal.speed, sizeof focal.speed))
            return OUT_OF_MEMORY(failure);
        if (count > 1 && samples->unit > 0 && !sample_neighbors(samples, world, &focal, failure))
            return false;
    }
    return true;
}

void animal_samples_sort(AnimalSamples *samples) {
    const Array *arrays[] = {&samples->speeds, &samples->spacings};
    for (size_t i = 0; i < 2; i++)
        if (arrays[i]->count > 0) qsort(arrays[i]->items, arrays[i]->count, sizeof(double), compare_doubles);
}

double median_above_zero(const Array *sorted) {
    const double *values = sorted->items;
    size_t zeros = 0;
    while (zeros < sorted->count && values[zeros] == 0) zeros++;
    return zeros < sorted->count ? values[(zeros + sorted->count) / 2] : 0;
}

void animal_samples_free(AnimalSamples *samples) {
    free(samples->speeds.items);
    free(samples->spacings.items);
    samples->speeds = samples->spacings = (Array){0};
}
