/* Converts a world's instances to the attributes of Blender's points. */
#include "bridge.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK = 1024 };
static const float FOLD_SECONDS = 0.25F, UNFOLD_SECONDS = 0.1F, RIGHT_ANGLE = 1.57079633F;

size_t bridge_count(const volery_world *world) {
    return volery_boids(world)->count + volery_predators(world)->count;
}

/* The rows in the order of their ids, by a radix sort. `rows` has space for twice the count. */
static const uint32_t *sort_rows(const volery_flock *flock, uint32_t *rows) {
    enum { BITS = 11, DIGITS = 1 << BITS };
    uint32_t *sorted = rows + flock->count, used_bits = 0;
    for (uint32_t row = 0; row < flock->count; row++) rows[row] = row, used_bits |= flock->id[row];
    for (int shift = 0; shift < 32 && used_bits >> shift; shift += BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t row = 0; row < flock->count; row++) next[(flock->id[row] >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
        for (size_t i = 0; i < flock->count; i++)
            sorted[next[(flock->id[rows[i]] >> shift) % DIGITS]++] = rows[i];
        uint32_t *spare = rows;
        rows = sorted, sorted = spare;
    }
    return rows;
}

static void store_vector(float *out, const double vector[3], double scale) {
    out[0] = (float)(scale * vector[0]);
    out[1] = (float)(-scale * vector[2]);
    out[2] = (float)(scale * vector[1]);
}

/* atan2 to within 1e-6, several times as fast as the C library's. The terms are a least-squares fit. */
static inline float angle_of(float y, float x) {
    static const float terms[] = {0.999995623F,  -0.333160008F,  0.197968814F,  -0.13195862F,
                                  0.0789990956F, -0.0331046068F, 0.00665807492F};
    const float t = (fabsf(y) - fabsf(x)) / (fabsf(y) + fabsf(x) + 1e-30F), s = t * t;
    const float sum =
        terms[0] +
        s * (terms[1] + s * (terms[2] + s * (terms[3] + s * (terms[4] + s * (terms[5] + s * terms[6])))));
    return copysignf(RIGHT_ANGLE - copysignf(RIGHT_ANGLE / 2 - t * sum, x), y);
}

/* From a quaternion with y up to XYZ Euler angles with z up, in place. */
static inline void convert_rotation(float turn[4][BLOCK], size_t i) {
    const float x = turn[0][i], y = -turn[2][i], z = turn[1][i], w = turn[3][i];
    /* The half sum and half difference of roll and yaw stay accurate when the nose points straight up. */
    const float a = w - y, b = x + z, c = w + y, d = z - x;
    const float half_sum = angle_of(b, a), half_difference = angle_of(d, c);
    turn[0][i] = half_sum - half_difference;
    turn[1][i] = 2 * angle_of(sqrtf(c * c + d * d), sqrtf(a * a + b * b)) - RIGHT_ANGLE;
    turn[2][i] = half_sum + half_difference;
}

typedef struct StoreTask {
    const volery_flock *flock;
    const volery_instances *instances;
    const uint32_t *rows;
    const bridge_space *space;
    const bridge_points *points;
    size_t first_point;
} StoreTask;

static void store_block(void *user, size_t block, int worker) {
    const StoreTask *task = user;
    const volery_flock *flock = task->flock;
    const bridge_points *points = task->points;
    const double scale = 1 / task->space->metres;
    const size_t start = block * BLOCK, count = flock->count - start < BLOCK ? flock->count - start : BLOCK;
    const size_t first = task->first_point + start;
    float turn[4][BLOCK];
    for (size_t i = 0; i < count; i++) {
        const size_t row = task->rows[start + i], point = first + i;
        double position[3], velocity[3];
        for (int axis = 0; axis < 3; axis++) {
            position[axis] = flock->origin[axis] - task->space->origin[axis] + flock->position[axis][row];
            velocity[axis] = flock->velocity[axis][row];
        }
        store_vector(&points->position[3 * point], position, scale);
        store_vector(&points->velocity[3 * point], velocity, scale);
        for (int part = 0; part < 4; part++) turn[part][i] = task->instances->rotations[4 * row + part];
        points->phase[point] = task->instances->phases[row];
        points->behavior[point] = task->instances->behaviors[row];
        points->id[point] = (int32_t)flock->id[row];
        points->species[point] = flock->species ? (int32_t)flock->species[row] : 0;
    }
    /* A loop of its own, which the compiler vectorizes. */
    for (size_t i = 0; i < count; i++) convert_rotation(turn, i);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) points->rotation[3 * (first + i) + axis] = turn[axis][i];
    (void)worker;
}

static volery_status fill_flock(volery_world *world, volery_instancer *instancer, const volery_flock *flock,
                                const bridge_space *space, const bridge_points *points, size_t first,
                                volery_error *error) {
    const size_t count = flock->count;
    if (count == 0) return VOLERY_OK;
    float *numbers = malloc(5 * count * sizeof *numbers);
    uint32_t *rows = malloc(2 * count * sizeof *rows);
    uint8_t *behaviors = malloc(count);
    volery_status status = VOLERY_NO_MEMORY;
    if (numbers && rows && behaviors) {
        const volery_instances instances = {
            .rotations = numbers, .phases = numbers + 4 * count, .behaviors = behaviors};
        status = volery_fill_instances(instancer, world, flock, 1, &instances, error);
        StoreTask task = {flock, &instances, sort_rows(flock, rows), space, points, first};
        if (status == VOLERY_OK) volery_parallel_for(world, store_block, &task, (count + BLOCK - 1) / BLOCK);
    } else {
        snprintf(error->message, sizeof error->message, "out of memory for %zu instances", count);
    }
    free(numbers);
    free(rows);
    free(behaviors);
    return status;
}

/* A boid that was not there before has its wings as they should be. */
static void fold_wings(const bridge_points *before, float seconds, const bridge_points *points) {
    const size_t known = before ? before->count : 0;
    for (size_t point = 0, old = 0; point < points->count; point++) {
        const bool perched = points->behavior[point] == VOLERY_BEHAVIOR_PERCHED;
        while (old < known && before->id[old] < points->id[point]) old++;
        float fold = perched ? 1 : 0;
        if (old < known && before->id[old] == points->id[point])
            fold = before->fold[old] + (perched ? seconds / FOLD_SECONDS : -seconds / UNFOLD_SECONDS);
        points->fold[point] = fold < 0 ? 0 : fold > 1 ? 1 : fold;
    }
}

volery_status bridge_fill_points(volery_world *world, volery_instancer *const instancers[2],
                                 const bridge_space *space, const bridge_points *before, float seconds,
                                 const bridge_points *points, volery_error *error) {
    const size_t boids = volery_boids(world)->count;
    volery_status status = fill_flock(world, instancers[0], volery_boids(world), space, points, 0, error);
    if (status == VOLERY_OK)
        status = fill_flock(world, instancers[1], volery_predators(world), space, points, boids, error);
    if (status != VOLERY_OK) return status;
    for (size_t point = boids; point < points->count; point++) points->species[point] = -1;
    fold_wings(before, seconds, points);
    return VOLERY_OK;
}
