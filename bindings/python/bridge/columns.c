/* Copies agents' columns between worlds and the Python package's arrays, in the order of the ids. */
#include "bindings/python/bridge/bridge.h"

#include "lib/export/id_order.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const volery_flock *flock_of(const volery_world *world, bool predators) {
    return predators ? volery_predators(world) : volery_boids(world);
}

size_t bridge_most_rows(volery_world *const *worlds, size_t count, bool predators) {
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        if (flock_of(worlds[i], predators)->count > most) most = flock_of(worlds[i], predators)->count;
    return most;
}

static volery_status out_of_memory(volery_error *error) {
    snprintf(error->message, sizeof error->message, "out of memory for an array");
    return VOLERY_NO_MEMORY;
}

static void read_vectors(const volery_flock *flock, const uint32_t *order, bool positions, size_t rows,
                         double *values) {
    const size_t axes = (size_t)flock->dimensions;
    for (size_t axis = 0; axis < axes; axis++) {
        const float *column = positions ? flock->position[axis] : flock->velocity[axis];
        const double origin = positions ? flock->origin[axis] : -0.0; /* which keeps a zero's sign */
        for (size_t i = 0; i < flock->count; i++) values[i * axes + axis] = column[order[i]] + origin;
    }
    for (size_t i = flock->count * axes; i < rows * axes; i++) values[i] = NAN;
}

static void read_labels(const volery_flock *flock, const uint32_t *order, bridge_column which, size_t rows,
                        int64_t *values) {
    const uint32_t *column = which == BRIDGE_IDS       ? flock->id
                             : which == BRIDGE_SPECIES ? flock->species
                                                       : flock->behavior;
    for (size_t i = 0; i < flock->count; i++) values[i] = column ? column[order[i]] : 0;
    for (size_t i = flock->count; i < rows; i++) values[i] = -1;
}

volery_status bridge_read(volery_world *const *worlds, size_t count, bool predators, bridge_column column,
                          size_t rows, void *values, volery_error *error) {
    IdOrder order = {0};
    size_t i = 0;
    for (; i < count; i++) {
        const volery_flock *flock = flock_of(worlds[i], predators);
        if (!id_order_sort(&order, flock->id, flock->count)) break;
        if (column >= BRIDGE_IDS)
            read_labels(flock, order.rows, column, rows, (int64_t *)values + i * rows);
        else
            read_vectors(flock, order.rows, column == BRIDGE_POSITIONS, rows,
                         (double *)values + i * rows * (size_t)flock->dimensions);
    }
    id_order_free(&order);
    return i == count ? VOLERY_OK : out_of_memory(error);
}

/* What an array is for, and the largest value that the core takes for it. */
typedef struct Quantity {
    const char *name;
    bool of_predators;
    double limit;
} Quantity;

static volery_status refuse_value(const volery_flock *flock, size_t index, const char *place,
                                  Quantity quantity, double value, volery_error *error) {
    IdOrder order = {0};
    const bool sorted = id_order_sort(&order, flock->id, flock->count);
    if (sorted)
        snprintf(error->message, sizeof error->message,
                 "%srow %zu: the %s %lu must be a number within %g of zero, not %g", place, index,
                 quantity.name, (unsigned long)flock->id[order.rows[index]], quantity.limit, value);
    id_order_free(&order);
    return sorted ? VOLERY_BAD_INPUT : out_of_memory(error);
}

/* All is checked first, so that a refusal leaves every world as it was. */
static volery_status check_values(volery_world *const *worlds, size_t count, size_t rows,
                                  const double *values, Quantity quantity, volery_error *error) {
    for (size_t world = 0; world < count; world++) {
        const volery_flock *flock = flock_of(worlds[world], quantity.of_predators);
        const size_t axes = (size_t)flock->dimensions;
        for (size_t i = 0; i < flock->count * axes; i++) {
            const double value = values[world * rows * axes + i];
            if (fabs(value) <= quantity.limit) continue;
            char place[32] = "";
            if (count > 1) snprintf(place, sizeof place, "world %zu, ", world);
            return refuse_value(flock, i / axes, place, quantity, value, error);
        }
    }
    return VOLERY_OK;
}

volery_status bridge_add_forces(volery_world *const *worlds, size_t count, size_t rows, const double *forces,
                                volery_error *error) {
    volery_status status =
        check_values(worlds, count, rows, forces, (Quantity){"force on boid", false, 1e9}, error);
    float *columns = calloc(3 * rows + 1, sizeof *columns);
    IdOrder order = {0};
    for (size_t world = 0; status == VOLERY_OK && world < count; world++) {
        const volery_flock *boids = volery_boids(worlds[world]);
        const size_t axes = (size_t)boids->dimensions;
        if (!columns || !id_order_sort(&order, boids->id, boids->count)) status = out_of_memory(error);
        if (status != VOLERY_OK) break;
        for (size_t axis = 0; axis < axes; axis++)
            for (size_t i = 0; i < boids->count; i++)
                columns[axis * rows + order.rows[i]] = (float)forces[(world * rows + i) * axes + axis];
        status = volery_add_forces(worlds[world], columns, columns + rows, columns + 2 * rows, error);
    }
    id_order_free(&order);
    free(columns);
    return status;
}

static volery_status set_predator(volery_world *world, uint32_t id, bool position, const double *vector,
                                  volery_error *error) {
    static const char *const names[2][3] = {{"vx", "vy", "vz"}, {"x", "y", "z"}};
    const size_t axes = (size_t)volery_predators(world)->dimensions;
    volery_argument arguments[4] = {{"id", id, NULL}};
    for (size_t axis = 0; axis < axes; axis++)
        arguments[1 + axis] = (volery_argument){names[position][axis], vector[axis], NULL};
    return volery_command(world, "set_predator", arguments, 1 + axes, error);
}

volery_status bridge_set_predators(volery_world *const *worlds, size_t count, bridge_column column,
                                   size_t rows, const double *values, volery_error *error) {
    const bool position = column == BRIDGE_POSITIONS;
    const Quantity quantity = {position ? "position of predator" : "velocity of predator", true,
                               volery_parameter_find(position ? "timeline.0.x" : "timeline.0.vx")->maximum};
    volery_status status = check_values(worlds, count, rows, values, quantity, error);
    IdOrder order = {0};
    for (size_t world = 0; status == VOLERY_OK && world < count; world++) {
        const volery_flock *predators = volery_predators(worlds[world]);
        if (!id_order_sort(&order, predators->id, predators->count)) status = out_of_memory(error);
        for (size_t i = 0; status == VOLERY_OK && i < predators->count; i++)
            status = set_predator(worlds[world], predators->id[order.rows[i]], position,
                                  values + (world * rows + i) * (size_t)predators->dimensions, error);
    }
    id_order_free(&order);
    return status;
}
