/* The directional correlation of a pair, and its peak. */
#include "lib/analysis/leadership.h"

#include "lib/statistics/space.h"

#include <math.h>

enum { MAX_DELAY = 30, DELAYS = 2 * MAX_DELAY + 1, MIN_SHARED_FRAMES = 20, MIN_OFFSETS = 4 };

/* As in the paper. */
#define LEAST_CORRELATION 0.5

/* A peak that is flatter than this is rounding: the two never turn. */
#define LEAST_CURVATURE 1e-12

/* In products of two headings. */
#define MOST_WORK 5e8

size_t leadership_offsets(const TrackTable *table) {
    const size_t affordable = (size_t)fmax(MOST_WORK / DELAYS / (double)table->row_count, MIN_OFFSETS);
    return table->animal_count / 2 < affordable ? table->animal_count / 2 : affordable;
}

double directional_delay(const Array *first, const Array *second) {
    const Heading *own = first->items, *others = second->items;
    double sums[DELAYS] = {0}, counts[DELAYS] = {0};
    for (size_t i = 0, start = 0; i < first->count; i++) {
        while (start < second->count && others[start].frame < own[i].frame - MAX_DELAY) start++;
        for (size_t j = start; j < second->count && others[j].frame <= own[i].frame + MAX_DELAY; j++) {
            const int64_t delay = others[j].frame - own[i].frame + MAX_DELAY;
            sums[delay] += dot3(own[i].along, others[j].along);
            counts[delay]++;
        }
    }
    int peak = 0;
    for (int delay = 0; delay < DELAYS; delay++) {
        sums[delay] = counts[delay] >= MIN_SHARED_FRAMES ? sums[delay] / counts[delay] : -INFINITY;
        if (sums[delay] > sums[peak]) peak = delay;
    }
    if (peak == 0 || peak == DELAYS - 1 || sums[peak] < LEAST_CORRELATION) return NAN;
    /* The top of the parabola through the peak and its neighbours. */
    const double before = sums[peak - 1], after = sums[peak + 1], curvature = 2 * sums[peak] - before - after;
    return isfinite(curvature) && curvature > LEAST_CURVATURE
               ? peak - MAX_DELAY + (after - before) / (2 * curvature)
               : NAN;
}
