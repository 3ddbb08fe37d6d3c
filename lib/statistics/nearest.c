/* Walks away from an animal along x, both ways, until x alone is too far. */
#include "lib/statistics/nearest.h"

#include <math.h>
#include <stdlib.h>

static int compare_entries(const void *left, const void *right) {
    const SweepEntry *a = left, *b = right;
    if (a->position[0] != b->position[0]) return a->position[0] > b->position[0] ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

void nearest_sort(const Space *space, const volery_boid *animals, size_t count, SweepEntry *entries) {
    for (size_t row = 0; row < count; row++) {
        entries[row] = (SweepEntry){.row = row};
        for (int axis = 0; axis < space->dimensions; axis++) {
            const double side = space->torus[axis], place = animals[row].position[axis];
            entries[row].position[axis] = side > 0 ? place - side * floor(place / side) : place;
        }
    }
    qsort(entries, count, sizeof *entries, compare_entries);
}

static inline double offset_along(const Space *space, const SweepEntry *from, const SweepEntry *to,
                                  int axis) {
    const double offset = to->position[axis] - from->position[axis], side = space->torus[axis];
    if (side == 0 || 2 * fabs(offset) <= side) return offset;
    return offset > 0 ? offset - side : offset + side;
}

static inline size_t step_round(size_t index, bool forward, size_t count) {
    if (forward) return index + 1 < count ? index + 1 : 0;
    return (index > 0 ? index : count) - 1;
}

static inline void keep_if_nearer(const SweepEntry **found, double *squared, const SweepEntry *other,
                                  double distance2) {
    if (!(distance2 < squared[NEAREST_COUNT - 1])) return;
    int rank = NEAREST_COUNT - 1;
    for (; rank > 0 && distance2 < squared[rank - 1]; rank--)
        squared[rank] = squared[rank - 1], found[rank] = found[rank - 1];
    squared[rank] = distance2, found[rank] = other;
}

void nearest_find(const Space *space, const SweepEntry *entries, size_t count, size_t focal,
                  NearestAnimals *nearest) {
    const SweepEntry *own = &entries[focal], *found[NEAREST_COUNT] = {NULL};
    double squared[NEAREST_COUNT];
    for (int rank = 0; rank < NEAREST_COUNT; rank++) squared[rank] = INFINITY;
    const double side = space->torus[0];
    size_t cursor[2] = {focal, focal}, unvisited = count - 1;
    double lap[2] = {0, 0};
    bool open[2] = {true, true};
    for (int way = 0; unvisited > 0 && (open[0] || open[1]); way ^= 1) {
        if (!open[way]) continue;
        const bool at_end = cursor[way] == (way ? count - 1 : 0);
        if (at_end) lap[way] = side > 0 ? side : INFINITY;
        cursor[way] = step_round(cursor[way], way, count);
        const SweepEntry *other = &entries[cursor[way]];
        const double apart = (way ? 1 : -1) * (other->position[0] - own->position[0]) + lap[way];
        open[way] = apart * apart < squared[NEAREST_COUNT - 1];
        if (!open[way]) continue;
        unvisited--;
        const double x = offset_along(space, own, other, 0), y = offset_along(space, own, other, 1),
                     z = offset_along(space, own, other, 2), distance2 = x * x + y * y + z * z;
        keep_if_nearer(found, squared, other, distance2);
    }
    nearest->count = 0;
    for (int rank = 0; rank < NEAREST_COUNT && found[rank]; rank++, nearest->count++) {
        nearest->row[rank] = found[rank]->row;
        nearest->distance[rank] = sqrt(squared[rank]);
        for (int axis = 0; axis < 3; axis++)
            nearest->offset[rank][axis] = offset_along(space, own, found[rank], axis);
    }
}
