/* Sums over single animals against their own past, against their neighbours, and over the whole group. */
#include "lib/statistics/motion_statistics.h"

#include "lib/statistics/nearest.h"
#include "lib/statistics/portable_maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const StatisticRow statistic_rows[STATISTIC_COUNT] = {
#define STATISTIC(name, ...) {__VA_ARGS__},
#include "lib/statistics/motion_statistics.def"
#undef STATISTIC
};

enum { HISTORY = 17, MAX_FOCAL = 1000, ANIMALS_PER_CELL = 8, MAX_CELLS = 4096 };

#define DEGREES_PER_RADIAN 57.29577951308232

/* Changes of speed below this share of the mean are rounding, and count as uncorrelated. */
#define SPEED_RESOLUTION 1e-3

/* An animal that has a velocity. At rest, its heading is zero. */
typedef struct Mover {
    double speed, heading[3], turn[3]; /* the turn is the change of heading since the last frame */
    uint32_t id;
    bool turned; /* it had a heading then too */
} Mover;

typedef struct MoverFrame {
    int64_t number;
    size_t count, capacity;
    Mover *movers;
} MoverFrame;

typedef struct Mean {
    double sum, weight;
} Mean;

typedef struct Correlation {
    double count, first, second, first2, second2, product;
} Correlation;

struct MotionStatistics {
    Space space;
    double interval;
    size_t thinning, frames, capacity;
    MoverFrame history[HISTORY]; /* the frame that was added as the n-th is at n % HISTORY */
    SweepEntry *entries;
    Mean means[STATISTIC_COUNT]; /* for a coefficient of variation, the mean square */
    Correlation correlations[STATISTIC_COUNT];
};

static inline void add_weighted(MotionStatistics *statistics, Statistic which, double term, double weight) {
    statistics->means[which].sum += term;
    statistics->means[which].weight += weight;
}

static inline void add(MotionStatistics *statistics, Statistic which, double value) {
    add_weighted(statistics, which, value, 1);
}

static inline void add_speeds(MotionStatistics *statistics, Statistic which, double first, double second) {
    Correlation *sums = &statistics->correlations[which];
    sums->count++;
    sums->first += first, sums->first2 += first * first;
    sums->second += second, sums->second2 += second * second;
    sums->product += first * second;
}

static void compare_with_last(MotionStatistics *statistics, Mover *now, const Mover *then) {
    add_speeds(statistics, STATISTIC_SPEED_MEMORY_1, now->speed, then->speed);
    now->turned = now->speed > 0 && then->speed > 0;
    if (!now->turned) return;
    for (int axis = 0; axis < 3; axis++) now->turn[axis] = now->heading[axis] - then->heading[axis];
    const double rate =
        angle_of_chord(sqrt(dot3(now->turn, now->turn))) * DEGREES_PER_RADIAN / statistics->interval;
    add(statistics, STATISTIC_TURNING_RATE, rate);
    add(statistics, STATISTIC_TURNING_CV, rate * rate);
}

static void compare_with_past(MotionStatistics *statistics, int lag, Mover *now, const Mover *then) {
    if (lag == 1) {
        compare_with_last(statistics, now, then);
    } else if (lag == 2) {
        if (now->turned && then->turned)
            add_weighted(statistics, STATISTIC_TURNING_MEMORY, dot3(now->turn, then->turn),
                         (dot3(now->turn, now->turn) + dot3(then->turn, then->turn)) / 2);
    } else {
        add_speeds(statistics, lag == 4 ? STATISTIC_SPEED_MEMORY_4 : STATISTIC_SPEED_MEMORY_16, now->speed,
                   then->speed);
        if (now->speed > 0 && then->speed > 0)
            add(statistics, lag == 4 ? STATISTIC_PERSISTENCE_4 : STATISTIC_PERSISTENCE_16,
                dot3(now->heading, then->heading));
    }
}

static void measure_against_past(MotionStatistics *statistics, MoverFrame *frame) {
    static const int lags[] = {1, 2, 4, 16};
    for (size_t i = 0; i < sizeof lags / sizeof *lags; i++)
        for (const MoverFrame *past = statistics->history; past < statistics->history + HISTORY; past++) {
            if (past->number != frame->number - lags[i]) continue;
            for (size_t row = 0, old = 0; row < frame->count; row++) {
                while (old < past->count && past->movers[old].id < frame->movers[row].id) old++;
                if (old < past->count && past->movers[old].id == frame->movers[row].id)
                    compare_with_past(statistics, lags[i], &frame->movers[row], &past->movers[old]);
            }
        }
}

/* The part of a turn that goes towards a direction, weighted by the turn's size. */
static void add_response(MotionStatistics *statistics, Statistic which, const Mover *mover,
                         const double direction[3]) {
    const double size = sqrt(dot3(direction, direction));
    if (size > 0)
        add_weighted(statistics, which, dot3(mover->turn, direction) / size,
                     sqrt(dot3(mover->turn, mover->turn)));
}

static void measure_heading_against(MotionStatistics *statistics, const MoverFrame *frame, const Mover *mover,
                                    const NearestAnimals *nearest) {
    double centre[3] = {0}, headings[3] = {0};
    for (int rank = 0; rank < nearest->count; rank++) {
        for (int axis = 0; axis < 3; axis++) centre[axis] += nearest->offset[rank][axis];
        if (nearest->row[rank] >= frame->count || frame->movers[nearest->row[rank]].speed == 0) continue;
        const double *heading = frame->movers[nearest->row[rank]].heading;
        for (int axis = 0; axis < 3; axis++) headings[axis] += heading[axis];
        if (rank == 0) add(statistics, STATISTIC_ALIGNMENT_1, dot3(mover->heading, heading));
        add(statistics, STATISTIC_ALIGNMENT_6, dot3(mover->heading, heading));
    }
    if (nearest->distance[0] > 0) {
        const double ahead = dot3(mover->heading, nearest->offset[0]) / nearest->distance[0];
        add(statistics, STATISTIC_BEARING_AHEAD, ahead);
        add(statistics, STATISTIC_BEARING_ABREAST, 1 - statistics->space.dimensions * ahead * ahead);
    }
    if (!mover->turned) return;
    add_response(statistics, STATISTIC_TURN_TO_NEAREST, mover, nearest->offset[0]);
    add_response(statistics, STATISTIC_TURN_TO_GROUP, mover, centre);
    add_response(statistics, STATISTIC_TURN_TO_HEADING, mover, headings);
}

static void measure_against_neighbors(MotionStatistics *statistics, const MoverFrame *frame,
                                      const volery_boid *animals, size_t count) {
    const size_t stride = (count - 1) / MAX_FOCAL + 1;
    nearest_sort(&statistics->space, animals, count, statistics->entries);
    for (size_t focal = statistics->frames % stride; focal < count; focal += stride) {
        NearestAnimals nearest;
        nearest_find(&statistics->space, statistics->entries, count, focal, &nearest);
        if (nearest.count == 0) continue;
        add(statistics, STATISTIC_SPACING, nearest.distance[0]);
        add(statistics, STATISTIC_SPACING_CV, nearest.distance[0] * nearest.distance[0]);
        if (nearest.count == NEAREST_COUNT)
            add(statistics, STATISTIC_SPACING_6, nearest.distance[NEAREST_COUNT - 1]);
        if (statistics->entries[focal].row >= frame->count) continue;
        const Mover *mover = &frame->movers[statistics->entries[focal].row];
        if (nearest.row[0] < frame->count)
            add_speeds(statistics, STATISTIC_SPEED_MATCHING, mover->speed,
                       frame->movers[nearest.row[0]].speed);
        if (mover->speed > 0) measure_heading_against(statistics, frame, mover, &nearest);
    }
}

/* Over the group, or over the torus. */
typedef struct CountingGrid {
    size_t side, cells;
    double low[3], scale[3];
} CountingGrid;

static CountingGrid counting_grid(const Space *space, const SweepEntry *entries, size_t count) {
    CountingGrid grid = {.side = 2, .cells = space->dimensions == 3 ? 8 : 4};
    for (size_t more = 3;; more++) {
        const size_t all = more * more * (space->dimensions == 3 ? more : 1);
        if (all > MAX_CELLS || all * ANIMALS_PER_CELL > count) break;
        grid.side = more, grid.cells = all;
    }
    for (int axis = 0; axis < space->dimensions; axis++) {
        double least = entries[0].position[axis], most = least;
        for (size_t i = 0; i < count; i++) {
            const double place = entries[i].position[axis];
            least = place < least ? place : least, most = place > most ? place : most;
        }
        if (space->torus[axis] > 0) least = 0, most = space->torus[axis];
        grid.low[axis] = least, grid.scale[axis] = most > least ? (double)grid.side / (most - least) : 0;
    }
    return grid;
}

/* The variance over the mean of the counts in the cells. */
static void measure_fluctuations(MotionStatistics *statistics, size_t count) {
    const Space *space = &statistics->space;
    const SweepEntry *entries = statistics->entries;
    const CountingGrid grid = counting_grid(space, entries, count);
    const size_t side = grid.side, cells = grid.cells;
    uint32_t counts[MAX_CELLS];
    memset(counts, 0, cells * sizeof *counts);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        size_t cell = 0;
        for (int axis = 0; axis < space->dimensions; axis++) {
            const double place = (entries[i].position[axis] - grid.low[axis]) * grid.scale[axis];
            cell = cell * side + (place > 0 ? (place < (double)side ? (size_t)place : side - 1) : 0);
        }
        squares += 2.0 * counts[cell]++ + 1;
    }
    const double mean = (double)count / (double)cells;
    add(statistics, STATISTIC_NUMBER_FLUCTUATIONS, (squares / mean - (double)count) / (double)(cells - 1));
}

static void measure_rotation(MotionStatistics *statistics, const MoverFrame *frame,
                             const volery_boid *animals, const double centre[3]) {
    double spin[3] = {0}, moving = 0;
    for (size_t row = 0; row < frame->count; row++) {
        const double *heading = frame->movers[row].heading;
        double out[3] = {0};
        for (int axis = 0; axis < statistics->space.dimensions; axis++)
            out[axis] = animals[row].position[axis] - centre[axis];
        const double distance = sqrt(dot3(out, out));
        moving += frame->movers[row].speed > 0;
        for (int axis = 0; distance > 0 && axis < 3; axis++) {
            const int next = (axis + 1) % 3, last = (axis + 2) % 3;
            spin[axis] += (out[next] * heading[last] - out[last] * heading[next]) / distance;
        }
    }
    if (moving > 1) add(statistics, STATISTIC_ROTATION, sqrt(dot3(spin, spin)) / moving);
}

static void measure_shape(MotionStatistics *statistics, const MoverFrame *frame, const volery_boid *animals,
                          size_t count) {
    const int dimensions = statistics->space.dimensions == 3 ? 3 : 2;
    double centre[3] = {0}, trace = 0, squares = 0;
    for (int axis = 0; axis < dimensions; axis++) {
        for (size_t row = 0; row < count; row++) centre[axis] += animals[row].position[axis];
        centre[axis] /= (double)count;
    }
    for (int a = 0; a < dimensions; a++)
        for (int b = 0; b <= a; b++) {
            double moment = 0;
            for (size_t row = 0; row < count; row++)
                moment += (animals[row].position[a] - centre[a]) * (animals[row].position[b] - centre[b]);
            trace += a == b ? moment : 0;
            squares += (a == b ? 1 : 2) * moment * moment;
        }
    add(statistics, STATISTIC_GYRATION, sqrt(trace / (double)count));
    if (trace > 0 && count > 2)
        add(statistics, STATISTIC_ELONGATION,
            sqrt(fmax(dimensions * squares / (trace * trace) - 1, 0) / (dimensions - 1)));
    measure_rotation(statistics, frame, animals, centre);
}

static void fill_frame(MotionStatistics *statistics, MoverFrame *frame, const volery_boid *animals) {
    double headings[3] = {0}, moving = 0;
    for (size_t row = 0; row < frame->count; row++) {
        Mover *mover = &frame->movers[row];
        const double *velocity = animals[row].velocity;
        *mover = (Mover){.id = animals[row].id, .speed = sqrt(dot3(velocity, velocity))};
        add(statistics, STATISTIC_MEAN_SPEED, mover->speed);
        add(statistics, STATISTIC_SPEED_CV, mover->speed * mover->speed);
        if (mover->speed == 0) continue;
        const double inverse = 1 / mover->speed;
        for (int axis = 0; axis < 3; axis++)
            headings[axis] += mover->heading[axis] = velocity[axis] * inverse;
        moving++;
    }
    if (moving > 1) add(statistics, STATISTIC_POLARIZATION, sqrt(dot3(headings, headings)) / moving);
}

static bool reserve(void **items, size_t *capacity, size_t count, size_t size) {
    if (count <= *capacity) return true;
    free(*items);
    *items = calloc(count, size);
    *capacity = *items ? count : 0;
    return *items != NULL;
}

bool motion_statistics_add(MotionStatistics *statistics, int64_t number, const volery_boid *animals,
                           size_t count, size_t with_velocity) {
    MoverFrame *frame = &statistics->history[statistics->frames % HISTORY];
    void *movers = frame->movers, *entries = statistics->entries;
    const bool reserved = reserve(&movers, &frame->capacity, with_velocity, sizeof(Mover)) &&
                          reserve(&entries, &statistics->capacity, count, sizeof(SweepEntry));
    frame->movers = movers, statistics->entries = entries;
    frame->number = number, frame->count = reserved ? with_velocity : 0;
    if (!reserved) return false;
    fill_frame(statistics, frame, animals);
    measure_against_past(statistics, frame);
    if (statistics->frames++ % statistics->thinning != 0) return true;
    for (size_t row = 0; statistics->space.walls.shape != WALLS_NONE && row < count; row++)
        add(statistics, STATISTIC_WALL_DISTANCE,
            fmax(wall_distance(&statistics->space, animals[row].position), 0));
    if (count < 2) return true;
    measure_against_neighbors(statistics, frame, animals, count);
    if (count >= ANIMALS_PER_CELL) measure_fluctuations(statistics, count);
    if (statistics->space.torus[0] == 0) measure_shape(statistics, frame, animals, count);
    return true;
}

static double correlation_of(const Correlation *sums) {
    const double first = sums->first / sums->count, second = sums->second / sums->count;
    const double variances =
        (sums->first2 / sums->count - first * first) * (sums->second2 / sums->count - second * second);
    const double spread = sqrt(fmax(variances, 0)) + SPEED_RESOLUTION * SPEED_RESOLUTION * first * second;
    return spread > 0 ? (sums->product / sums->count - first * second) / spread : 0;
}

static double variation_of(double mean, double mean_square) {
    if (isnan(mean)) return NAN;
    return mean > 0 ? sqrt(fmax(mean_square - mean * mean, 0)) / mean : 0;
}

void motion_statistics_read(const MotionStatistics *statistics, double values[STATISTIC_COUNT]) {
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        const Mean *mean = &statistics->means[i];
        values[i] = mean->weight > 0 ? mean->sum / mean->weight : NAN;
        if (statistics->correlations[i].count > 1) values[i] = correlation_of(&statistics->correlations[i]);
    }
    values[STATISTIC_SPEED_CV] = variation_of(values[STATISTIC_MEAN_SPEED], values[STATISTIC_SPEED_CV]);
    values[STATISTIC_TURNING_CV] = variation_of(values[STATISTIC_TURNING_RATE], values[STATISTIC_TURNING_CV]);
    values[STATISTIC_SPACING_CV] = variation_of(values[STATISTIC_SPACING], values[STATISTIC_SPACING_CV]);
}

MotionStatistics *motion_statistics_create(const Space *space, double interval, size_t thinning) {
    MotionStatistics *statistics = calloc(1, sizeof *statistics);
    if (statistics)
        *statistics = (MotionStatistics){.space = *space, .interval = interval, .thinning = thinning};
    return statistics;
}

void motion_statistics_destroy(MotionStatistics *statistics) {
    if (!statistics) return;
    for (int i = 0; i < HISTORY; i++) free(statistics->history[i].movers);
    free(statistics->entries);
    free(statistics);
}
