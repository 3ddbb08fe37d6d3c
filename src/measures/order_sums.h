/* The sums behind the measures of order, which need no sort. */
#ifndef VOLERY_MEASURES_ORDER_SUMS_H
#define VOLERY_MEASURES_ORDER_SUMS_H

#include <math.h>

#include "measures/measures.h"
#include "simd/maths.h"

typedef struct Double3 {
    double at[3];
} Double3;

static inline double size_of(Double3 a) {
    return sqrt(a.at[0] * a.at[0] + a.at[1] * a.at[1] + a.at[2] * a.at[2]);
}
static inline int64_t in_parts(double share) { return (int64_t)(share / UNIT_PART); }

static inline Double3 row_of(GLOBAL float *const columns[3], size_t row) {
    return (Double3){{columns[0][row], columns[1][row], columns[2] ? columns[2][row] : 0}};
}

static inline void sum_motion(const MeasureInput *input, const Grid *grid, size_t first, size_t end,
                              Sums *sums) {
    const Box *box = &input->box;
    for (size_t row = first; row < end; row++) {
        const Double3 velocity = row_of(input->agents->velocity, row);
        const double speed = size_of(velocity), inverse = speed > 0 ? 1 / speed : 0;
        exact_add(&sums->speed, speed);
        sums->moving += speed > 0;
        for (int axis = 0; axis < axes_of(box); axis++) {
            const float place = input->agents->position[axis][row];
            sums->heading[axis] += in_parts(velocity.at[axis] * inverse);
            if (box->edges == EDGES_WRAP) {
                const Angle angle = angle_of(place / box->size[axis]);
                sums->around[axis][0] += in_parts(angle.cos);
                sums->around[axis][1] += in_parts(angle.sin);
            } else {
                exact_add(&sums->position[axis], place);
            }
        }
    }
    (void)grid;
}

static inline void sum_spin(const MeasureInput *input, const Grid *grid, size_t first, size_t end,
                            Sums *sums) {
    const Double3 centre = {{input->centre[0], input->centre[1], input->centre[2]}};
    const Box *box = &input->box;
    for (size_t row = first; row < end; row++) {
        const Double3 velocity = row_of(input->agents->velocity, row);
        Double3 offset = row_of(input->agents->position, row);
        for (int axis = 0; axis < axes_of(box); axis++) {
            const double apart = offset.at[axis] - centre.at[axis],
                         lap = box->edges == EDGES_WRAP ? box->size[axis] : 0;
            offset.at[axis] = apart - (apart > lap / 2 ? lap : 0) + (apart < -lap / 2 ? lap : 0);
        }
        const double sizes = size_of(offset) * size_of(velocity), inverse = sizes > 0 ? 1 / sizes : 0;
        for (int axis = axes_of(box) == 3 ? 0 : 2; axis < 3; axis++) {
            const int a = (axis + 1) % 3, b = (axis + 2) % 3;
            sums->spin[axis] +=
                in_parts((offset.at[a] * velocity.at[b] - offset.at[b] * velocity.at[a]) * inverse);
        }
    }
    (void)grid;
}

#endif
