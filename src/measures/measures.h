/* The measures of a flock. They need only columns of positions and velocities, simulated or not. */
#ifndef VOLERY_MEASURES_MEASURES_H
#define VOLERY_MEASURES_MEASURES_H

#include "base/exact.h"
#include "space/grid.h"
#include "volery/tables.h"

typedef enum Measure {
    POLARIZATION,
    ROTATION,
    STATE,
    GROUPS,
    LARGEST_GROUP,
    ALONE,
    MEAN_NEIGHBORS,
    MEAN_SPEED,
    NEAREST_NEIGHBOR,
    CORRELATION_LENGTH,
    FLOCK_DIAMETER,
    ANISOTROPY,
    COLLISIONS,
    MEASURE_COUNT,
    FIRST_OPTIONAL_MEASURE = CORRELATION_LENGTH
} Measure;

/* Measures that share their work. */
typedef enum MeasureFamily {
    FAMILY_ORDER,
    FAMILY_GROUPS,
    FAMILY_NEIGHBORS,
    FAMILY_SPACING,
    FAMILY_COLLISIONS,
    FAMILY_CORRELATION,
    FAMILY_ANISOTROPY
} MeasureFamily;

typedef struct MeasureRow {
    volery_parameter shown;
    MeasureFamily family;
} MeasureRow;

#if !ON_DEVICE
extern const MeasureRow vl_measure_rows[MEASURE_COUNT];
#endif

volery_status vl_find_measure(const char *key, Measure *measure, volery_error *error);

typedef struct Measures {
    double value[MEASURE_COUNT];
} Measures;

/* What is measured. */
typedef struct MeasureInput {
    const Agents *agents;
    size_t ghosts;     /* the last of them, who are seen but not measured */
    size_t population; /* the number of agents that are measured, over all ranks */
    Box box;
    float vision_radius, vision_cone;

    /* Where agents differ, gives one's own view; the radius above is then the largest. Otherwise NULL. */
#if !ON_DEVICE
    void (*own_view)(const void *owner, uint32_t id, uint32_t species, float *radius, float *cone);
    const void *owner;
#endif
    float link, collision_radius;
    size_t smallest_group;
    double centre[3]; /* that the spin is taken about */
} MeasureInput;

static inline bool is_ghost(const MeasureInput *input, const Grid *grid, size_t sorted) {
    return !ON_DEVICE && grid->order[sorted] >= input->agents->count - input->ghosts;
}

/* Partial sums, which can be merged in any order. Parts of unit vectors are whole multiples of UNIT_PART. */
#define UNIT_PART 0x1p-30
typedef struct Sums {
    int64_t heading[3], spin[3], around[3][2];
    ExactSum position[3], speed, spacing;
    uint64_t neighbors, moving;
    uint64_t groups, grouped, largest_group; /* of one rank's agents, and not merged */
} Sums;

/* A pass over the flock, which fills some of the sums. */
typedef enum MeasurePass { PASS_MOTION, PASS_SPIN, PASS_NEIGHBORS, PASS_SPACING, PASS_GROUPS } MeasurePass;

static inline void add_group(const MeasureInput *input, uint32_t size, Sums *sums) {
    if (size == 0 || size < input->smallest_group) return;
    sums->groups++;
    sums->grouped += size;
    if (size > sums->largest_group) sums->largest_group = size;
}

/* These add the sorted agents from `first` to before `end` to the sums. */
typedef void SumKernel(const MeasureInput *input, const Grid *grid, size_t first, size_t end, Sums *sums);
SumKernel KERNEL(vl_count_neighbors), KERNEL(vl_find_spacing);

/* Widens `span` to take in, along one axis, the distance round each agent to its k-th nearest in view. */
typedef void SpanKernel(const MeasureInput *input, const Grid *grid, int k, int axis, float span[2]);
SpanKernel KERNEL(vl_span_nearest);

/* Two passes over the same ranges of sorted agents, each on many threads, join those who are linked. They
 * leave a forest in the grid's first spare column, where a parent is never after its child, and use the
 * second too. */
typedef void LinkKernel(const Grid *grid, float link, uint32_t first, uint32_t end);
LinkKernel KERNEL(vl_find_chains), KERNEL(vl_link_groups);

/* Adds the directions from some sorted agents to their `ranks` nearest, of whom there must be as many. */
typedef struct Bearings Bearings;
typedef void BearingKernel(const Grid *grid, size_t first, size_t end, int ranks, Bearings *bearings);
BearingKernel KERNEL(vl_sum_bearings);

#if !ON_DEVICE
typedef struct MeasureKernels {
    SumKernel *count_neighbors, *find_spacing;
    LinkKernel *find_chains, *link_groups;
    BearingKernel *sum_bearings;
    SpanKernel *span_nearest;
} MeasureKernels;

/* The resources for measuring. On the CPU they are a grid that is fitted to the agents, and one Sums for each
 * worker. A device takes the passes itself, and needs none of those. */
typedef struct MeasureContext {
    Sums (*sum)(const MeasureInput *input, const struct MeasureContext *context, MeasurePass pass);
    FlockBounds *bounds;
    void *device;
    const MeasureKernels *kernels;
    const Workers *workers;
    Grid *grid;
    Sums *sums;
    const volery_allocator *allocator; /* for the optional measures alone */
    const Comm *comm;
} MeasureContext;

/* A family that has a curve writes it to `curve`, unless that is NULL. False if an allocation fails. */
typedef struct MeasureCurve MeasureCurve;
bool vl_measure(const MeasureInput *input, const MeasureContext *measure_context, MeasureFamily family,
                Measures *measures, MeasureCurve *curve);

/* Straight after that family was measured, writes each agent's count of neighbours, or the lowest id in its
 * group and UINT32_MAX for none. */
void vl_measure_each(const MeasureInput *input, const Grid *grid, MeasureFamily family, uint32_t *values);

/* Sorts as the pass needs, and sums on all workers and all ranks. */
Sums vl_sum_on_cpu(const MeasureInput *input, const MeasureContext *measure_context, MeasurePass pass);
void vl_measure_order(const MeasureInput *input, const MeasureContext *measure_context, Measures *measures);
#endif

#endif
