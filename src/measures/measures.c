/* Takes each family of measures from passes over the flock, and shares those out on the CPU. */
#include "measures/measures.h"

#include <math.h>
#include <string.h>

#include "measures/order_sums.h"
#include "measures/structure.h"
#include "space/radius_query.h"

enum { SUM_GRAIN = 2048, LINK_GRAIN = 4096 };

static void merge_sums(void *total, const void *other) {
    Sums *sums = total;
    const Sums *part = other;
    for (int axis = 0; axis < 3; axis++) {
        sums->heading[axis] += part->heading[axis];
        sums->spin[axis] += part->spin[axis];
        sums->around[axis][0] += part->around[axis][0];
        sums->around[axis][1] += part->around[axis][1];
        exact_merge(&sums->position[axis], &part->position[axis]);
    }
    exact_merge(&sums->speed, &part->speed);
    exact_merge(&sums->spacing, &part->spacing);
    sums->neighbors += part->neighbors;
    sums->moving += part->moving;
}

typedef struct SumTask {
    const MeasureInput *input;
    const MeasureContext *measure_context;
    SumKernel *kernel;
} SumTask;

static void sum_rows(void *context, size_t first, size_t end, int worker) {
    const SumTask *task = context;
    Sums part = {0};
    task->kernel(task->input, task->measure_context->grid, first, end, &part);
    merge_sums(&task->measure_context->sums[worker], &part);
}

static Sums sum_over(const MeasureInput *input, const MeasureContext *measure_context, SumKernel *kernel) {
    SumTask task = {input, measure_context, kernel};
    Sums sums = {0};
    for (int worker = 0; worker < measure_context->workers->count; worker++)
        measure_context->sums[worker] = sums;
    vl_parallel_for(measure_context->workers, input->agents->count, SUM_GRAIN, sum_rows, &task);
    for (int worker = 0; worker < measure_context->workers->count; worker++)
        merge_sums(&sums, &measure_context->sums[worker]);
    measure_context->comm->merge(measure_context->comm, &sums, 1, sizeof sums, merge_sums);
    return sums;
}

typedef struct LinkTask {
    LinkKernel *kernel;
    const Grid *grid;
    float link;
} LinkTask;

static void link_rows(void *context, size_t first, size_t end, int worker) {
    const LinkTask *task = context;
    task->kernel(task->grid, task->link, (uint32_t)first, (uint32_t)end);
    (void)worker;
}

static Sums count_groups(const MeasureInput *input, const MeasureContext *measure_context) {
    Grid *grid = measure_context->grid;
    const size_t count = input->agents->count;
    vl_grid_sort(grid, input->agents, input->link, measure_context->workers);
    uint32_t *parent = grid->spare[0], *size = grid->spare[1];
    LinkTask chains = {measure_context->kernels->find_chains, grid, input->link};
    LinkTask links = {measure_context->kernels->link_groups, grid, input->link};
    vl_parallel_for(measure_context->workers, count, LINK_GRAIN, link_rows, &chains);
    vl_parallel_for(measure_context->workers, count, LINK_GRAIN, link_rows, &links);
    memset(size, 0, count * sizeof *size);
    for (size_t i = 0; i < count; i++) size[parent[i] = parent[parent[i]]]++;
    Sums sums = {0};
    for (size_t i = 0; i < count; i++) add_group(input, size[i], &sums);
    return sums;
}

Sums vl_sum_on_cpu(const MeasureInput *input, const MeasureContext *measure_context, MeasurePass pass) {
    switch (pass) {
    case PASS_MOTION: return sum_over(input, measure_context, sum_motion);
    case PASS_SPIN: return sum_over(input, measure_context, sum_spin);
    case PASS_NEIGHBORS:
        vl_grid_sort(measure_context->grid, input->agents, input->vision_radius, measure_context->workers);
        return sum_over(input, measure_context, measure_context->kernels->count_neighbors);
    case PASS_SPACING:
        vl_grid_sort_by_density(measure_context->grid, input->agents, 1, &(double){0},
                                measure_context->workers);
        return sum_over(input, measure_context, measure_context->kernels->find_spacing);
    default: return count_groups(input, measure_context);
    }
}

static void measure_groups(const MeasureInput *input, const MeasureContext *measure_context,
                           Measures *measures) {
    const Sums sums = measure_context->sum(input, measure_context, PASS_GROUPS);
    measures->value[GROUPS] = (double)sums.groups;
    measures->value[LARGEST_GROUP] = (double)sums.largest_group;
    measures->value[ALONE] = (double)(input->agents->count - sums.grouped);
}

static double mean_neighbors(const MeasureInput *input, const MeasureContext *measure_context) {
    if (input->population == 0) return NAN;
    const Sums sums = measure_context->sum(input, measure_context, PASS_NEIGHBORS);
    return (double)sums.neighbors / (double)input->population;
}

static double mean_spacing(const MeasureInput *input, const MeasureContext *measure_context) {
    if (input->population < 2) return NAN;
    const Sums sums = measure_context->sum(input, measure_context, PASS_SPACING);
    return exact_value(&sums.spacing) / (double)input->population;
}

/* Each pair is two agents who see each other, when all see all round as far as the radius of a collision. */
static double count_collisions(const MeasureInput *input, const MeasureContext *measure_context) {
    if (input->population < 2) return 0;
    MeasureInput touching = *input;
    touching.vision_radius = input->collision_radius;
    touching.vision_cone = ALL_ROUND;
    touching.own_view = NULL;
    return (double)measure_context->sum(&touching, measure_context, PASS_NEIGHBORS).neighbors / 2;
}

bool vl_measure(const MeasureInput *input, const MeasureContext *measure_context, MeasureFamily family,
                Measures *measures, MeasureCurve *curve) {
    MeasureCurve unused_curve;
    switch (family) {
    case FAMILY_ORDER: vl_measure_order(input, measure_context, measures); break;
    case FAMILY_GROUPS: measure_groups(input, measure_context, measures); break;
    case FAMILY_NEIGHBORS: measures->value[MEAN_NEIGHBORS] = mean_neighbors(input, measure_context); break;
    case FAMILY_SPACING: measures->value[NEAREST_NEIGHBOR] = mean_spacing(input, measure_context); break;
    case FAMILY_COLLISIONS: measures->value[COLLISIONS] = count_collisions(input, measure_context); break;
    case FAMILY_CORRELATION:
        return vl_measure_correlation(input, measure_context, measures, curve ? curve : &unused_curve);
    case FAMILY_ANISOTROPY:
        return vl_measure_anisotropy(input, measure_context, curve ? ANISOTROPY_RANKS : 1, measures,
                                     curve ? curve : &unused_curve);
    }
    return true;
}

void vl_measure_each(const MeasureInput *input, const Grid *grid, MeasureFamily family, uint32_t *values) {
    const size_t count = grid->agents.count;
    const uint32_t *own = grid->spare[0], *id = grid->agents.id; /* a count, or a root */
    uint32_t *label = grid->spare[1];                            /* at first, the size at each root */
    for (size_t i = 0; i < count && family == FAMILY_GROUPS; i++) {
        if (own[i] == i) label[i] = label[i] < input->smallest_group ? UINT32_MAX : id[i];
        if (label[own[i]] != UINT32_MAX && id[i] < label[own[i]]) label[own[i]] = id[i];
    }
    for (size_t i = 0; i < count; i++)
        values[grid->order[i]] = family == FAMILY_GROUPS ? label[own[i]] : own[i];
}
