/* The floating origin of an open world. It follows the median boid, so outliers cannot drag it away. It moves
 * by multiples of a power of two, so that the flock's coordinates change without rounding. */
#include "world/checkpoint.h"

enum { RECENTER_INTERVAL = 64 };

/* At twice this distance from the origin, a float still resolves thousandths of a step's displacement. */
static double recenter_distance_of(const Settings *settings) {
    return power_of_two_above(larger(1024 * longest_stride(settings), longest_side(&settings->box)));
}

typedef double Coordinate(const void *context, size_t row);

typedef struct AxisSamples {
    const Comm *comm;
    size_t count, total;
    Coordinate *coordinate;
    const void *context;
} AxisSamples;

static bool most_are_beyond(const AxisSamples *samples, double threshold, double sign) {
    size_t beyond = 0;
    for (size_t row = 0; row < samples->count; row++)
        beyond += sign * samples->coordinate(samples->context, row) > threshold;
    return vl_comm_sum(samples->comm, beyond) > samples->total / 2;
}

double vl_origin_shift(const volery_world *world, size_t count, Coordinate *coordinate, const void *context) {
    const AxisSamples samples = {comm_of(world), count, vl_comm_sum(comm_of(world), count), coordinate,
                                 context};
    const double recenter_distance = recenter_distance_of(&world->settings),
                 sign = most_are_beyond(&samples, recenter_distance, 1) ? 1 : -1;
    double stride = recenter_distance, shift = 0;
    while (most_are_beyond(&samples, stride, sign)) stride *= 2;
    while (stride > recenter_distance) {
        stride /= 2;
        if (most_are_beyond(&samples, shift + stride, sign)) shift += stride;
    }
    return sign * shift + 0.0;
}

static double column_coordinate(const void *column, size_t row) { return ((const float *)column)[row]; }

void vl_shift_seats(Agents *boids, int axis, double shift) {
    for (size_t row = 0; boids->goal[axis] && row < boids->count; row++)
        if (boids->behavior[row] == VOLERY_BEHAVIOR_LANDING)
            boids->goal[axis][row] = (float)(boids->goal[axis][row] - shift);
}

void vl_shift_origin(volery_world *world, int axis, double shift) {
    if (shift == 0 || fabs(world->origin[axis] + shift) >= MAX_ORIGIN) return;
    vl_edit_boids(world);
    Agents *const all_agents[] = {&world->boids, &world->predators, &world->leaders};
    for (size_t kind = 0; kind < LENGTH(all_agents); kind++) {
        float *position = all_agents[kind]->position[axis];
        for (size_t row = 0; row < all_agents[kind]->count; row++)
            position[row] = vl_local_coordinate(&world->settings.box, axis, position[row] - shift);
    }
    vl_shift_seats(&world->boids, axis, shift);
    world->origin[axis] += shift;
    world->obstacles.stale = world->overlapped = true;
}

void vl_recenter_origin(volery_world *world) {
    const Box *box = &world->settings.box;
    if (box->edges != EDGES_OPEN || world->clock.step % RECENTER_INTERVAL != 0) return;
    if (world->device.residence == BOIDS_ON_DEVICE &&
        world->backend->most_beyond(world, (float)recenter_distance_of(&world->settings)) <=
            world->boids.count / 2)
        return;
    vl_read_boids(world);
    for (int axis = 0; axis < axes_of(box); axis++)
        vl_shift_origin(
            world, axis,
            vl_origin_shift(world, world->boids.count, column_coordinate, world->boids.position[axis]));
}
