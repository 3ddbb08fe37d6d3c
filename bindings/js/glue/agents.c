/* Copies agents to and from a script's arrays. The core reorders its rows at every step; scripts get them in
 * the order of their ids, so that an entry is the same boid in every frame. */
#include "bindings/js/glue/glue.h"

#include <stdlib.h>
#include <string.h>

typedef enum Column { IDS, SPECIES, BEHAVIORS, POSITIONS, VELOCITIES } Column;

FOR_PAGE size_t web_count(const volery_flock *flock);
FOR_PAGE volery_status web_read_column(const volery_flock *flock, Column column, bool doubles, void *values,
                                       volery_error *error);
FOR_PAGE volery_flock *web_sort_flock(const volery_flock *flock);
FOR_PAGE volery_status web_fill_instances(volery_instancer *instancer, volery_world *world,
                                          const volery_flock *flock, size_t first, size_t count,
                                          float fraction, float *matrices, float *positions, float *rotations,
                                          float *phases, uint8_t *behaviors, double x, double y, double z,
                                          volery_error *error);
FOR_PAGE volery_status web_add_forces(volery_world *world, const double *forces, volery_error *error);
FOR_PAGE volery_status web_move_boids(volery_world *world, const double *positions, const double *velocities,
                                      volery_error *error);
FOR_PAGE volery_status web_place(volery_world *world, size_t count, const double *positions,
                                 const double *velocities, const uint32_t *ids, const uint32_t *species,
                                 volery_error *error);
FOR_PAGE volery_status web_query(volery_world *world, double x, double y, double z, float radius,
                                 volery_error *error);

/* Ids that span at most this many times their number are sorted by a table with a slot for each. */
enum { MAX_SPARSENESS = 8 };

static volery_status out_of_memory(volery_error *error) {
    *error = (volery_error){"There is not enough memory."};
    return VOLERY_NO_MEMORY;
}

/* Never NULL for want of items. */
static void *allocate(size_t count, size_t size) {
    return count < SIZE_MAX / size ? malloc((count + 1) * size) : NULL;
}

static int compare_keys(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static uint32_t *sort_sparse(const volery_flock *flock) {
    uint64_t *keys = allocate(flock->count, sizeof *keys);
    uint32_t *rows = keys ? allocate(flock->count, sizeof *rows) : NULL;
    if (rows) {
        for (size_t row = 0; row < flock->count; row++) keys[row] = (uint64_t)flock->id[row] << 32 | row;
        qsort(keys, flock->count, sizeof *keys, compare_keys);
        for (size_t index = 0; index < flock->count; index++) rows[index] = (uint32_t)keys[index];
    }
    free(keys);
    return rows;
}

/* The rows in the order of their ids, for the caller to free; NULL when out of memory. */
static uint32_t *rows_by_id(const volery_flock *flock) {
    const size_t count = flock->count;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t row = 0; row < count; row++) {
        lowest = flock->id[row] < lowest ? flock->id[row] : lowest;
        highest = flock->id[row] > highest ? flock->id[row] : highest;
    }
    const size_t span = count > 0 ? (size_t)(highest - lowest) + 1 : 0;
    if (span / MAX_SPARSENESS > count) return sort_sparse(flock);
    uint32_t *rows = allocate(span, sizeof *rows);
    if (!rows) return NULL;
    memset(rows, UINT8_MAX, span * sizeof *rows);
    for (size_t row = 0; row < count; row++) rows[flock->id[row] - lowest] = (uint32_t)row;
    for (size_t slot = 0, kept = 0; span > count && slot < span; slot++)
        if (rows[slot] != UINT32_MAX) rows[kept++] = rows[slot];
    return rows;
}

/* Copies a column of 4-byte items. A column that the flock lacks is all zeros. */
static void *gather(void *sorted, const void *column, const uint32_t *rows, size_t count) {
    if (!column) return memset(sorted, 0, 4 * count);
#pragma clang loop unroll_count(8)
    for (size_t index = 0; index < count; index++)
        memcpy((char *)sorted + 4 * index, (const char *)column + 4 * (size_t)rows[index], 4);
    return sorted;
}

/* Ids without a gap, as most flocks have, are counted and not fetched. */
static uint32_t *gather_ids(uint32_t *ids, const volery_flock *flock, const uint32_t *rows) {
    const size_t count = flock->count;
    const uint32_t lowest = count > 0 ? flock->id[rows[0]] : 0;
    if (count > 0 && flock->id[rows[count - 1]] - lowest >= count) return gather(ids, flock->id, rows, count);
    for (size_t index = 0; index < count; index++) ids[index] = lowest + (uint32_t)index;
    return ids;
}

size_t web_count(const volery_flock *flock) { return flock->count; }

/* Writes a uint32_t for each agent, or for a vector its floats or doubles. */
volery_status web_read_column(const volery_flock *flock, Column column, bool doubles, void *values,
                              volery_error *error) {
    uint32_t *rows = rows_by_id(flock);
    if (!rows) return out_of_memory(error);
    const uint32_t *const labels[] = {flock->id, flock->species, flock->behavior};
    const size_t axes = column < POSITIONS ? 0 : (size_t)flock->dimensions;
    if (axes == 0) gather(values, labels[column], rows, flock->count);
    for (size_t axis = 0; axis < axes; axis++) {
        const float *source = (column == POSITIONS ? flock->position : flock->velocity)[axis];
        const double origin = column == POSITIONS ? flock->origin[axis] : 0;
        for (size_t index = 0; index < flock->count; index++) {
            const double value = origin + source[rows[index]];
            if (doubles)
                ((double *)values)[index * axes + axis] = value;
            else
                ((float *)values)[index * axes + axis] = (float)value;
        }
    }
    free(rows);
    return VOLERY_OK;
}

/* A copy of what instances need, by id, for the caller to free; NULL when out of memory. Sorting these few
 * columns is cheaper than sorting the matrices. */
volery_flock *web_sort_flock(const volery_flock *flock) {
    const size_t count = flock->count, columns = 2 + 2 * (size_t)flock->dimensions;
    uint32_t *rows = rows_by_id(flock);
    volery_flock *sorted = rows ? allocate(count + sizeof *sorted, columns * sizeof *rows) : NULL;
    if (sorted) {
        *sorted = *flock;
        sorted->species = NULL;
        uint32_t *next = (uint32_t *)(sorted + 1);
        sorted->id = gather_ids(next, flock, rows);
        if (flock->behavior) sorted->behavior = gather(next += count, flock->behavior, rows, count);
        for (int axis = 0; axis < flock->dimensions; axis++) {
            sorted->position[axis] = gather(next += count, flock->position[axis], rows, count);
            sorted->velocity[axis] = gather(next += count, flock->velocity[axis], rows, count);
        }
    }
    free(rows);
    return sorted;
}

volery_status web_fill_instances(volery_instancer *instancer, volery_world *world, const volery_flock *flock,
                                 size_t first, size_t count, float fraction, float *matrices,
                                 float *positions, float *rotations, float *phases, uint8_t *behaviors,
                                 double x, double y, double z, volery_error *error) {
    volery_instances arrays = {.origin = {x, y, z}};
    arrays.matrices = matrices, arrays.positions = positions, arrays.rotations = rotations;
    arrays.phases = phases, arrays.behaviors = behaviors;
    return volery_fill_instance_rows(instancer, world, flock, first, count, fraction, &arrays, error);
}

volery_status web_add_forces(volery_world *world, const double *forces, volery_error *error) {
    const volery_flock *boids = volery_boids(world);
    const size_t count = boids->count, axes = (size_t)boids->dimensions;
    uint32_t *rows = rows_by_id(boids);
    float *columns = rows ? allocate(count, axes * sizeof *columns) : NULL;
    for (size_t axis = 0; columns && axis < axes; axis++)
        for (size_t index = 0; index < count; index++)
            columns[axis * count + rows[index]] = (float)forces[index * axes + axis];
    const volery_status status = columns ? volery_add_forces(world, columns, columns + count,
                                                             axes == 3 ? columns + 2 * count : NULL, error)
                                         : out_of_memory(error);
    free(rows);
    free(columns);
    return status;
}

/* Either array may be NULL. */
volery_status web_move_boids(volery_world *world, const double *positions, const double *velocities,
                             volery_error *error) {
    const volery_flock *boids = volery_boids(world);
    const size_t count = boids->count, axes = (size_t)boids->dimensions;
    const double *const given[2] = {positions, velocities};
    uint32_t *rows = rows_by_id(boids);
    double *block = rows ? allocate(count, 2 * axes * sizeof *block) : NULL, *by_row[2] = {NULL, NULL};
    for (size_t side = 0; block && side < 2; side++) {
        if (given[side]) by_row[side] = block + side * axes * count;
        for (size_t index = 0; given[side] && index < count; index++)
            memcpy(by_row[side] + rows[index] * axes, given[side] + index * axes, axes * sizeof *block);
    }
    const volery_status status =
        block ? volery_move_boids(world, by_row[0], by_row[1], NULL, error) : out_of_memory(error);
    free(rows);
    free(block);
    return status;
}

/* Without `ids` they count from 0, and without `species` all are of the first. */
volery_status web_place(volery_world *world, size_t count, const double *positions, const double *velocities,
                        const uint32_t *ids, const uint32_t *species, volery_error *error) {
    const size_t axes = (size_t)volery_boids(world)->dimensions;
    volery_boid *boids = allocate(count, sizeof *boids);
    if (!boids) return out_of_memory(error);
    for (size_t index = 0; index < count; index++) {
        boids[index] =
            (volery_boid){.id = ids ? ids[index] : (uint32_t)index, .species = species ? species[index] : 0};
        memcpy(boids[index].position, positions + index * axes, axes * sizeof *positions);
        memcpy(boids[index].velocity, velocities + index * axes, axes * sizeof *velocities);
    }
    const volery_status status = volery_place(world, boids, count, NULL, error);
    free(boids);
    return status;
}

/* The point is absolute. Sends the id, the distance and the offset of each boid that is found. */
volery_status web_query(volery_world *world, double x, double y, double z, float radius,
                        volery_error *error) {
    const volery_flock *boids = volery_boids(world);
    const float point[3] = {(float)(x - boids->origin[0]), (float)(y - boids->origin[1]),
                            (float)(z - boids->origin[2])};
    const volery_neighbor *found = NULL;
    size_t count = 0;
    const volery_status status = volery_query(world, point, radius, &found, &count, error);
    for (size_t index = 0; index < count; index++) {
        take_number(found[index].id);
        take_number(found[index].distance);
        for (int axis = 0; axis < boids->dimensions; axis++) take_number(found[index].offset[axis]);
    }
    return status;
}
