/* One step on a device. The host prepares its parameters, and moves the few predators and leaders itself. */
#include "base/error.h"
#include "opencl/flock.h"

static uint32_t parts_of(const volery_world *world, const StepParameters *step) {
    const uint32_t parts = PART_FLOCK | (step->formation.shape != FORMATION_NONE ? PART_FORMATION : 0) |
                           (world->predators.count > 0 ? PART_PREDATORS : 0);
    if (world->obstacles.count == 0) return parts;
    const Influence *influences = world->influences.data;
    bool has_goal = false;
    for (size_t index = 0; index < world->influence_count; index++)
        has_goal |= influences[index].shown.kind == VOLERY_INFLUENCE_GOAL;
    return parts | PART_OBSTACLES | (has_goal ? PART_DETOURS : 0);
}

Variant vl_variant_of(const volery_world *world, const StepParameters *step) {
    Variant variant = {.kernels = KERNELS_STEP,
                       .dimensions = (uint32_t)step->box.dimensions,
                       .model = (uint32_t)step->model,
                       .parts = parts_of(world, step),
                       .nearest = (uint32_t)step->plan.nearest,
                       .rules = (uint32_t)step->plan.rules,
                       .one_zone = step->plan.one_zone,
                       .columns = world->boids.columns};
    for (int which = 0; which < TRAIT_COUNT; which++)
        variant.differing[which / 64] |= (uint64_t)step->traits->differs[which] << which % 64;
    return variant;
}

static size_t tree_size(const AabbTree *tree) {
    return tree->count > 0 ? tree->nodes[0].past * sizeof(AabbNode) : 0;
}

/* One write has all that changes from step to step. */
static volery_status send_packet(volery_world *world, const StepParameters *step, volery_error *error) {
    DeviceFlock *flock = world->device.flock;
    const size_t influences = world->influence_count * sizeof(Influence),
                 column = world->predators.count * CELL_SIZE;
    const size_t tree = tree_size(&world->predator_tree),
                 size = sizeof(StepPacket) + influences + 3 * column + tree;
    if (!vl_buffer_reserve(&world->allocator, &flock->staging, size, 1))
        return OUT_OF_MEMORY(error, "a step's parameters");
    StepPacket *packet = flock->staging.data;
    *packet = (StepPacket){.traits = *step->traits,
                           .influence_count = (uint32_t)world->influence_count,
                           .predator_count = (uint32_t)world->predators.count,
                           .obstacle_count = (uint32_t)world->obstacles.count,
                           .influences_at = sizeof *packet,
                           .predators_at = (uint32_t)(sizeof *packet + influences),
                           .predator_tree_at = (uint32_t)(size - tree)};
    char *bytes = flock->staging.data;
    memcpy(packet->curves, step->plan.curves, sizeof packet->curves);
    memcpy(bytes + packet->influences_at, world->influences.data, influences);
    for (size_t axis = 0; column > 0 && axis < (size_t)step->box.dimensions; axis++)
        memcpy(bytes + packet->predators_at + axis * column, world->predators.position[axis], column);
    if (tree > 0) memcpy(bytes + packet->predator_tree_at, world->predator_tree.nodes, tree);
    vl_device_reserve(queue_of(flock), &flock->packet, flock->staging.size);
    vl_device_write(queue_of(flock), &flock->packet, 0, bytes, size);
    return VOLERY_OK;
}

static void send_obstacles(DeviceFlock *flock, const Obstacles *obstacles) {
    const size_t items = obstacles->count * sizeof(Obstacle), tree = tree_size(&obstacles->tree);
    if (flock->obstacles.memory && flock->obstacles_revision == obstacles->revision) return;
    vl_device_reserve(queue_of(flock), &flock->obstacles, items + tree + 1);
    vl_device_write(queue_of(flock), &flock->obstacles, 0, obstacles->storage.data, items);
    vl_device_write(queue_of(flock), &flock->obstacles, items, obstacles->tree.nodes, tree);
    flock->obstacles_revision = obstacles->revision;
}

/* Each predator's prey, and then room for the rows that are eaten and the moves that fill them. */
typedef struct DeviceHunt {
    const Prey *found;
    uint32_t *eaten, *moves;
    uint32_t eaten_count;
} DeviceHunt;

#define HUNT_SIZE (sizeof(Prey) + 3 * sizeof(uint32_t))

static Prey found_prey(void *context, size_t predator, float reach) {
    (void)reach;
    return ((const DeviceHunt *)context)->found[predator];
}

static bool is_eaten(const DeviceHunt *hunt, uint32_t row) {
    uint32_t i = 0;
    while (i < hunt->eaten_count && hunt->eaten[i] != row) i++;
    return i < hunt->eaten_count;
}

static bool take_prey(void *context, uint32_t row) {
    DeviceHunt *hunt = context;
    if (is_eaten(hunt, row)) return false;
    hunt->eaten[hunt->eaten_count++] = row;
    return true;
}

/* The last rows that live fill the gaps before them. */
static void remove_eaten(volery_world *world, const DeviceHunt *hunt) {
    DeviceFlock *flock = world->device.flock;
    const uint32_t left = flock->layout.count - hunt->eaten_count;
    uint32_t count = 0, filler = left, *move = hunt->moves;
    for (uint32_t i = 0; i < hunt->eaten_count; i++) {
        if (hunt->eaten[i] >= left) continue;
        while (is_eaten(hunt, filler)) filler++;
        *move++ = filler++;
        *move++ = hunt->eaten[i];
        count++;
    }
    vl_device_write(queue_of(flock), &flock->prey, 0, hunt->moves, 2 * sizeof(uint32_t) * count);
    LAUNCH(queue_of(flock), flock->kernels->move_rows, count, BY_VALUE(flock->layout),
           IN_MEMORY(flock->boids), BY_VALUE(count), IN_MEMORY(flock->prey));
    world->boids.count = flock->layout.count = left;
}

static void step_predators(volery_world *world, const StepParameters *step) {
    DeviceFlock *flock = world->device.flock;
    const size_t count = world->predators.count;
    const float reach = vl_hunting_reach(world);
    Prey *found = flock->hunted.data;
    LAUNCH(queue_of(flock), flock->kernels->find_prey, count * GROUP_SIZE, BY_VALUE(flock->grid),
           IN_MEMORY(flock->sorted), IN_MEMORY(flock->cells), IN_MEMORY(flock->packet), BY_VALUE(reach),
           IN_MEMORY(flock->prey));
    vl_device_read(queue_of(flock), &flock->prey, 0, found, count * sizeof *found);
    DeviceHunt hunt = {found, (uint32_t *)(found + count), (uint32_t *)(found + count) + count, 0};
    if (queue_of(flock)->status == CL_SUCCESS &&
        vl_step_predators(world, step, &(HuntingGround){found_prey, take_prey, &hunt}))
        remove_eaten(world, &hunt);
}

volery_status vl_step_on_device(volery_world *world, const StepParameters *step, volery_error *error) {
    DeviceFlock *flock = world->device.flock;
    Queue *queue = queue_of(flock);
    const NeighborPlan *plan = &step->plan;
    const Variant variant = vl_variant_of(world, step);
    const Program *program = NULL;
    TRY(vl_find_program(flock->device, &variant, &program, error));
    if (!vl_buffer_reserve(&world->allocator, &flock->hunted, world->predators.count, HUNT_SIZE))
        return OUT_OF_MEMORY(error, "the predators");
    TRY(vl_hand_over_boids(world, error));
    TRY(send_packet(world, step, error));
    send_obstacles(flock, &world->obstacles);
    vl_device_reserve(queue, &flock->prey, flock->hunted.size);

    vl_device_sort(flock, &step->box, outer_reach(plan), plan->nearest,
                   (Rounding){plan->position_scale, plan->velocity_scale, plan->aligns_headings});
    LAUNCH(queue, program->step_boids, flock->layout.count, BY_VALUE(flock->grid), BY_VALUE(*step),
           IN_MEMORY(flock->boids), IN_MEMORY(flock->sorted), IN_MEMORY(flock->fixed),
           IN_MEMORY(flock->cells), IN_MEMORY(flock->packet), IN_MEMORY(flock->obstacles));
    if (world->predators.count > 0) step_predators(world, step);
    vl_find_device_bounds(flock); /* for the next step; it also waits for this one */
    return vl_has_failed(world) ? VOLERY_DEVICE_FAILED : VOLERY_OK;
}
