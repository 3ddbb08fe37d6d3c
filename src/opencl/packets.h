/* The structs and sizes that the host and an OpenCL device share. */
#ifndef VOLERY_OPENCL_PACKETS_H
#define VOLERY_OPENCL_PACKETS_H

#include "models/step_parameters.h"
#include "space/grid.h"

#define KERNELS_FLOCK 0
#define KERNELS_STEP 1
#define KERNELS_MEASURES 2

/* A reduction gives each work-group one range of rows, and the host merges their parts. */
enum { GROUP_SIZE = 64, MAX_GROUPS = 2048, CELLS_PER_ITEM = 16 };

/* All columns lie in one buffer, `stride` cells apart, in the order of their numbers. */
typedef struct FlockLayout {
    uint64_t columns;
    uint32_t count, stride;
} FlockLayout;

typedef struct GridLayout {
    FlockLayout flock;
    Box box;
    FlockBounds bounds;
    GridAxis axes[3];
    float height;
} GridLayout;

/* How the sort rounds positions and velocities for the sums. */
typedef struct Rounding {
    float position_scale, velocity_scale;
    int aligns_headings;
} Rounding;

/* StepParameters as a kernel's argument, which may hold no pointer. A GPU reads those without a register. */
typedef struct StepWords {
    uint64_t words[sizeof(StepParameters) / sizeof(uint64_t)];
} StepWords;

/* The influences, the predators' positions and their tree follow it, at these offsets in bytes. */
typedef struct StepPacket {
    TraitTable traits;
    Curve curves[AVOIDANCE];
    uint32_t influence_count, predator_count, obstacle_count;
    uint32_t influences_at, predators_at, predator_tree_at;
} StepPacket;

/* A MeasureInput without its pointers. The centre is in the bits of doubles, which not every device has. */
typedef struct MeasurePacket {
    uint64_t centre[3], smallest_group;
    float vision_radius, vision_cone, link;
    int views_differ;
} MeasurePacket;

/* What the self-test computes from each three numbers. */
enum { PROBE_PRODUCT_SUM, PROBE_QUOTIENT, PROBE_ROOT, PROBE_DENORMAL, PROBE_KINDS };

INLINE float probe_arithmetic(int kind, float a, float b, float c) {
    if (kind == PROBE_PRODUCT_SUM) return add(mul(a, b), c);
    if (kind == PROBE_QUOTIENT) return divide(a, b);
    return kind == PROBE_ROOT ? root(a) : add(mul(mul(a, 0x1p-100F), mul(b, 0x1p-32F)), 0x1p-140F);
}

#endif
