/* Takes the passes of the basic measures on a device. They sum in doubles, so a device without them cannot.
 */
#include "opencl/flock.h"

typedef struct DeviceMeasure {
    volery_world *world;
    const Program *program;
} DeviceMeasure;

static void run_pass(DeviceFlock *flock, cl_kernel kernel, size_t items, const MeasurePacket *packet,
                     const DeviceBuffer *boids) {
    LAUNCH(queue_of(flock), kernel, items, BY_VALUE(flock->grid), BY_VALUE(*packet), IN_MEMORY(*boids),
           IN_MEMORY(flock->cells), IN_MEMORY(flock->ranks), IN_MEMORY(flock->fixed),
           IN_MEMORY(flock->packet), IN_MEMORY(flock->parts));
}

static Sums sum_on_device(const MeasureInput *input, const MeasureContext *context, MeasurePass pass) {
    const DeviceMeasure *measure = context->device;
    const Program *program = measure->program;
    DeviceFlock *flock = measure->world->device.flock;
    const size_t count = flock->layout.count, groups = vl_reduction_groups(count);
    MeasurePacket packet = {.smallest_group = input->smallest_group,
                            .vision_radius = input->vision_radius,
                            .vision_cone = input->vision_cone,
                            .link = input->link,
                            .views_differ = input->own_view != NULL};
    memcpy(packet.centre, input->centre, sizeof packet.centre);
    if (pass == PASS_NEIGHBORS)
        vl_device_write(queue_of(flock), &flock->packet, 0, &measure->world->settings.traits,
                        sizeof(TraitTable));
    const bool sorts = pass != PASS_MOTION && pass != PASS_SPIN;
    if (sorts)
        vl_device_sort(flock, &input->box, pass == PASS_GROUPS ? input->link : input->vision_radius,
                       pass == PASS_SPACING, (Rounding){0});
    else
        flock->grid = (GridLayout){.flock = flock->layout, .box = input->box};
    if (pass == PASS_GROUPS) {
        run_pass(flock, program->part_groups, count, &packet, &flock->sorted);
        run_pass(flock, program->link_groups, count, &packet, &flock->sorted);
        run_pass(flock, program->size_groups, count, &packet, &flock->sorted);
    }
    const cl_kernel kernels[] = {[PASS_MOTION] = program->measure_motion,
                                 [PASS_SPIN] = program->measure_spin,
                                 [PASS_NEIGHBORS] = program->measure_neighbors,
                                 [PASS_SPACING] = program->measure_spacing,
                                 [PASS_GROUPS] = program->measure_groups};
    run_pass(flock, kernels[pass], groups * GROUP_SIZE, &packet, sorts ? &flock->sorted : &flock->boids);

    uint64_t words[sizeof(Sums) / sizeof(uint64_t)];
    vl_sum_parts(flock, groups, words, LENGTH(words));
    Sums sums;
    memcpy(&sums, words, sizeof sums);
    uint32_t largest = 0;
    if (pass == PASS_GROUPS) vl_device_read(queue_of(flock), &flock->cells, 0, &largest, sizeof largest);
    sums.largest_group = largest;
    return sums;
}

bool vl_measure_on_device(volery_world *world, const MeasureInput *input, MeasureFamily family) {
    DeviceFlock *flock = world->device.flock;
    const Variant variant = {
        .kernels = KERNELS_MEASURES, .dimensions = (uint32_t)input->box.dimensions, .nearest = 1};
    DeviceMeasure measure = {.world = world};
    if (family > FAMILY_COLLISIONS || !flock->device->has_doubles ||
        vl_find_program(flock->device, &variant, &measure.program, NULL) != VOLERY_OK)
        return false;
    const MeasureContext context = {
        .sum = sum_on_device, .bounds = &flock->bounds, .device = &measure, .comm = comm_of(world)};
    (void)vl_measure(input, &context, family, &world->measures, NULL);
    return !vl_has_failed(world);
}
