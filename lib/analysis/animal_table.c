/* Averages each animal's speed and place over the frames. */
#include "lib/analysis/animal_table.h"

#include "lib/analysis/leadership.h"
#include "lib/analysis/motion_measures.h"
#include "lib/statistics/nearest.h"

#include <math.h>

/* In space, the border is found along the directions to the surface points of a lattice this wide. */
enum { DIRECTION_LATTICE = 7 };

typedef struct AnimalSums {
    const Motion *motion;
    AnimalRow *sums, *counts;
    Array *headings; /* of Heading, for each animal */

    /* For one frame. */
    volery_boid *boids;
    SweepEntry *sorted;
    size_t *hull;
    bool *on_border;
} AnimalSums;

static void add(const AnimalSums *state, size_t animal, AnimalColumn column, double value) {
    state->sums[animal].values[column] += value;
    state->counts[animal].values[column]++;
}

static int compare_places(const void *left, const void *right) {
    const double *a = ((const SweepEntry *)left)->position, *b = ((const SweepEntry *)right)->position;
    const int axis = a[0] == b[0];
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

static bool turns_left(const double *a, const double *b, const double *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
}

/* Andrew's monotone chain. */
static void mark_convex_hull(const AnimalSums *state, size_t count) {
    SweepEntry *sorted = state->sorted;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (SweepEntry){{state->boids[i].position[0], state->boids[i].position[1]}, i};
    qsort(sorted, count, sizeof *sorted, compare_places);
    for (int upper = 0; upper < 2; upper++) {
        size_t *hull = state->hull, size = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t next = upper ? count - 1 - i : i;
            while (size > 1 && !turns_left(sorted[hull[size - 2]].position, sorted[hull[size - 1]].position,
                                           sorted[next].position))
                size--;
            hull[size++] = next;
        }
        for (size_t i = 0; i < size; i++) state->on_border[sorted[hull[i]].row] = true;
    }
}

static void mark_outermost(const AnimalSums *state, size_t count) {
    const int side = DIRECTION_LATTICE, half = side / 2;
    for (int point = 0; point < side * side * side; point++) {
        const int x = point % side - half, y = point / side % side - half, z = point / (side * side) - half;
        if (abs(x) < half && abs(y) < half && abs(z) < half) continue;
        const double direction[3] = {x, y, z};
        size_t outermost = 0;
        double farthest = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            const double reach = dot3(direction, state->boids[i].position);
            if (reach > farthest) farthest = reach, outermost = i;
        }
        state->on_border[outermost] = true;
    }
}

/* `course` is the sum of the headings. */
static void add_places(const AnimalSums *state, size_t count, const double course[3]) {
    double centre[3] = {0};
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) centre[axis] += state->boids[i].position[axis] / (double)count;
    memset(state->on_border, 0, count * sizeof *state->on_border);
    (state->motion->table.dimensions == 3 ? mark_outermost : mark_convex_hull)(state, count);
    const double length = sqrt(dot3(course, course));
    for (size_t i = 0; i < count; i++) {
        const size_t animal = motion_find_animal(state->motion, state->boids[i].id);
        double offset[3];
        for (int axis = 0; axis < 3; axis++) offset[axis] = state->boids[i].position[axis] - centre[axis];
        if (length > 0) add(state, animal, ANIMAL_AHEAD, dot3(offset, course) / length);
        add(state, animal, ANIMAL_FROM_CENTRE, sqrt(dot3(offset, offset)));
        add(state, animal, ANIMAL_BORDER, state->on_border[i]);
    }
}

static bool add_frame(const AnimalSums *state, size_t index) {
    const FrameCounts counts = motion_frame(state->motion, index, state->boids);
    Heading heading = {0};
    const bool in_step = motion_frame_in_step(state->motion, index, &heading.frame);
    double course[3] = {0};
    for (size_t i = 0; i < counts.animals; i++) {
        const size_t animal = motion_find_animal(state->motion, state->boids[i].id);
        const double *velocity = state->boids[i].velocity, speed = sqrt(dot3(velocity, velocity));
        state->counts[animal].values[ANIMAL_FRAMES]++;
        if (i < counts.with_velocity) add(state, animal, ANIMAL_SPEED, speed);
        if (speed == 0) continue;
        for (int axis = 0; axis < 3; axis++) course[axis] += heading.along[axis] = velocity[axis] / speed;
        if (in_step && !array_append(&state->headings[animal], &heading, sizeof heading)) return false;
    }
    if (counts.animals > 1 && state->motion->options.torus[0] == 0)
        add_places(state, (size_t)counts.animals, course);
    return true;
}

static void add_leadership(const AnimalSums *state) {
    const TrackTable *table = &state->motion->table;
    const double interval = state->motion->frame_time * (double)table->frame_stride;
    const size_t animals = table->animal_count, offsets = leadership_offsets(table);
    /* Partners are spread evenly over the list of animals. Half-way round it, a pair would come up twice. */
    for (size_t i = 1; animals > 1 && i <= offsets; i++) {
        const size_t offset = i * (animals / 2) / offsets;
        for (size_t one = 0; one < (2 * offset == animals ? offset : animals); one++) {
            const size_t other = (one + offset) % animals;
            const double delay = directional_delay(&state->headings[one], &state->headings[other]);
            if (isnan(delay)) continue;
            add(state, one, ANIMAL_LEADERSHIP, delay * interval);
            add(state, other, ANIMAL_LEADERSHIP, -delay * interval);
        }
    }
}

static void take_means(const AnimalSums *state, size_t animal) {
    double *values = state->sums[animal].values;
    const double *counts = state->counts[animal].values;
    for (int column = 0; column < ANIMAL_COLUMN_COUNT; column++)
        values[column] = counts[column] > 0 ? values[column] / counts[column] : NAN;
    values[ANIMAL_FRAMES] = counts[ANIMAL_FRAMES];
    values[ANIMAL_PAIRS] = counts[ANIMAL_LEADERSHIP];
}

AnimalRow *animal_table_make(const Motion *motion) {
    const size_t animals = motion->table.animal_count, rows = motion->max_rows + 1;
    const AnimalSums state = {.motion = motion,
                              .sums = calloc(animals, sizeof(AnimalRow)),
                              .counts = calloc(animals, sizeof(AnimalRow)),
                              .headings = calloc(animals, sizeof(Array)),
                              .boids = calloc(rows, sizeof(volery_boid)),
                              .sorted = calloc(rows, sizeof(SweepEntry)),
                              .hull = calloc(rows, sizeof(size_t)),
                              .on_border = calloc(rows, sizeof(bool))};
    bool ok = state.sums && state.counts && state.headings && state.boids && state.sorted && state.hull &&
              state.on_border;
    for (size_t index = 0; ok && index < motion->table.frame_count; index++) ok = add_frame(&state, index);
    if (ok) add_leadership(&state);
    for (size_t animal = 0; ok && animal < animals; animal++) take_means(&state, animal);
    for (size_t animal = 0; state.headings && animal < animals; animal++) free(state.headings[animal].items);
    free(state.counts);
    free(state.headings);
    free(state.boids);
    free(state.sorted);
    free(state.hull);
    free(state.on_border);
    if (!ok) free(state.sums);
    return ok ? state.sums : NULL;
}
