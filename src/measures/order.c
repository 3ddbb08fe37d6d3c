/* The measures of order: polarization, rotation, the state that follows from them, and speed.
 * A boid at rest has no heading: it counts for the speed and the centre, but not for the other three. */
#include "measures/order_sums.h"

enum { SWARM, POLARIZED, MILLING, TRANSITIONAL };

#define LOW_ORDER 0.35
#define HIGH_ORDER 0.65

/* The angle of a point in turns, from 0 to 1, by halving: slow, but the same everywhere, and seldom needed.
 */
static double turns_of(double x, double y) {
    double low = y >= 0 ? 0 : 0.5, span = 0.5;
    for (int bit = 0; bit < 26; bit++) {
        span /= 2;
        const Angle middle = angle_of((float)(low + span));
        if (middle.cos * y > middle.sin * x) low += span;
    }
    return low;
}

static double mean_length(const int64_t parts[3], uint64_t count) {
    const Double3 sum = {{(double)parts[0], (double)parts[1], (double)parts[2]}};
    return smaller(1, size_of(sum) * UNIT_PART / (double)count);
}

static int state_of(double polarization, double rotation) {
    if (polarization > HIGH_ORDER && rotation < LOW_ORDER) return POLARIZED;
    if (rotation > HIGH_ORDER && polarization < LOW_ORDER) return MILLING;
    return polarization < LOW_ORDER && rotation < LOW_ORDER ? SWARM : TRANSITIONAL;
}

void vl_measure_order(const MeasureInput *input, const MeasureContext *measure_context, Measures *measures) {
    const size_t count = input->population;
    double *value = measures->value;
    value[POLARIZATION] = value[ROTATION] = value[STATE] = value[MEAN_SPEED] = NAN;
    if (count == 0) return;
    const Sums motion = measure_context->sum(input, measure_context, PASS_MOTION);
    value[MEAN_SPEED] = exact_value(&motion.speed) / (double)count;
    if (motion.moving < 2) return;
    FlockBounds *bounds = measure_context->bounds;
    reduce_flock_bounds(measure_context->comm, bounds);
    MeasureInput centred = *input;
    for (int axis = 0; axis < input->box.dimensions; axis++) {
        const int64_t *around = motion.around[axis];
        const double centre = input->box.edges == EDGES_WRAP
                                  ? input->box.size[axis] * turns_of((double)around[0], (double)around[1])
                                  : exact_value(&motion.position[axis]) / (double)count;
        /* Boids that share a coordinate have it as their centre exactly, or rounding would give them a spin.
         */
        centred.centre[axis] = bounds->low[axis] == bounds->high[axis] ? bounds->low[axis] : centre;
    }
    const Sums turning = measure_context->sum(&centred, measure_context, PASS_SPIN);
    value[POLARIZATION] = mean_length(motion.heading, motion.moving);
    value[ROTATION] = mean_length(turning.spin, motion.moving);
    value[STATE] = state_of(value[POLARIZATION], value[ROTATION]);
}
