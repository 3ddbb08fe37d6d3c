/* A boid's pose for drawing: its heading, its bank and the phase of its beat. */
#ifndef VOLERY_KERNELS_POSES_H
#define VOLERY_KERNELS_POSES_H

#include "space/box.h"
#include "volery/instances.h"

/* The level is the up vector without the bank, which is the tangent of an angle. 2D needs neither it nor a
 * third part of the heading. A heading of zero marks a boid that has no pose yet. */
enum { POSE_PHASE, POSE_BANK, POSE_HEADING, POSE_LEVEL = POSE_HEADING + 3, POSE_COLUMNS = POSE_LEVEL + 3 };

static inline int pose_columns(int dimensions) { return dimensions == 3 ? POSE_COLUMNS : POSE_HEADING + 2; }

typedef struct PoseTask {
    const volery_flock *flock; /* its columns need not be padded */
    float *const *before, *const *after;

    /* To advance. */
    float elapsed; /* from `before` to `after`, in reference steps */
    float beats, full_speed;

    /* To write. */
    const volery_instances *instances;
    size_t first_written; /* the row at the start of its arrays */
    Box box;
    float blend;     /* from `before` to `after` */
    float time_back; /* from the flock's present, at most 0 */
    float offset[3], scale;
} PoseTask;

/* These take the rows from `first`, a multiple of MAX_LANES, to before `end`. The first computes `after`. */
typedef void PoseKernel(const PoseTask *task, size_t first, size_t end);
PoseKernel KERNEL(vl_advance_poses), KERNEL(vl_write_poses);

#endif
