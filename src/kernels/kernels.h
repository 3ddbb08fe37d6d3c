/* The wide functions of one instruction set and dimension, and the choice among them at run time. */
#ifndef VOLERY_KERNELS_KERNELS_H
#define VOLERY_KERNELS_KERNELS_H

#include "kernels/poses.h"
#include "kernels/stages.h"
#include "kernels/view_lists.h"
#include "measures/measures.h"
#include "space/nearest_query.h"

typedef struct Kernels {
    GridKernels grid;
    RoundKernel *round_columns;
    StepKernel *step_boids;
    Stage *step_others;
    ListKernel *list_neighbors;
    PointQueryKernel *point_query;
    NearestKernel *find_nearest;
    ViewKernel *list_views;
    PoseKernel *advance_poses, *write_poses;
    MeasureKernels measures;
} Kernels;

extern const Kernels KERNEL(vl_kernels);

typedef struct InstructionSet {
    const char *name;
    const Kernels *kernels_2d, *kernels_3d;
} InstructionSet;

/* By name, or "auto" for the widest that runs here. */
volery_status vl_find_instruction_set(const char *name, const InstructionSet **set, volery_error *error);

#endif
