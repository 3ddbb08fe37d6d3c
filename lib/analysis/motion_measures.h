/* The statistics of motion of a whole recording. */
#ifndef VOLERY_ANALYSIS_MOTION_MEASURES_H
#define VOLERY_ANALYSIS_MOTION_MEASURES_H

#include "lib/analysis/motion.h"
#include "lib/statistics/motion_statistics.h"

Space motion_space(const Motion *motion, const Walls *walls);

/* Whether a frame is in step with the others, as the first and the last of a flight may not be. If so,
 * `number` counts its place in strides. */
bool motion_frame_in_step(const Motion *motion, size_t index, int64_t *number);

/* `thinning` is as motion_statistics_create takes it. */
bool motion_measure(const Motion *motion, const Walls *walls, size_t thinning, double values[STATISTIC_COUNT],
                    Failure *failure);

#endif
