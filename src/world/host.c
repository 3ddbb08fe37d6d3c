/* The host's extensions to a world: extra forces, a custom rule, and spatial queries. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/sort.h"
#include "world/world.h"

static volery_status enable_forces(volery_world *world, volery_error *error) {
    if (world->takes_forces) return VOLERY_OK;
    world->takes_forces = true;
    const volery_status status = vl_reserve_boids(world, &world->settings, world->boids.count, error);
    world->takes_forces = status == VOLERY_OK;
    vl_invalidate(world);
    return status;
}

static volery_status check_force(float force, uint32_t id, volery_error *error) {
    if (fabsf(force) <= MAX_HOST_FORCE) return VOLERY_OK;
    return REFUSE(error, "the force on boid %lu must be a number within 1e9 of zero, not %s",
                  (unsigned long)id, vl_rough_text(force).text);
}

static volery_status add_forces(volery_world *world, const float *const forces[3], volery_error *error) {
    Agents *boids = &world->boids;
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++)
        for (size_t row = 0; forces[axis] && row < boids->count; row++)
            TRY(check_force(forces[axis][row], boids->id[row], error));
    /* The first call moves the columns, and the forces may be those very columns, such as the velocities. */
    Agents before = {0};
    if (!world->takes_forces &&
        !vl_agents_reserve(&world->allocator, &before, boids->count, column_bits(COLUMN_FORCE, 3)))
        return OUT_OF_MEMORY(error, "the forces");
    const float *sources[3] = {forces[0], forces[1], world->settings.box.dimensions == 3 ? forces[2] : NULL};
    for (int axis = 0; axis < 3 && !world->takes_forces; axis++)
        if (sources[axis])
            sources[axis] = memcpy(before.force[axis], sources[axis], boids->count * sizeof(float));
    const volery_status status = enable_forces(world, error);
    for (int axis = 0; axis < 3 && status == VOLERY_OK; axis++)
        for (size_t row = 0; sources[axis] && row < boids->count; row++)
            boids->force[axis][row] =
                clamp(boids->force[axis][row] + sources[axis][row], -MAX_HOST_FORCE, MAX_HOST_FORCE);
    vl_agents_free(&world->allocator, &before);
    if (status == VOLERY_OK) world->timeline.replayable = false;
    return status;
}

volery_status volery_add_forces(volery_world *world, const float *x, const float *y, const float *z,
                                volery_error *error) {
    TRY(vl_take_boids_back(world, error));
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, add_forces(world, (const float *const[3]){x, y, z}, error));
}

void volery_interpolate(const volery_world *world, float fraction, float *x, float *y, float *z) {
    (void)vl_bring_boids_back(world, NULL);
    const Agents *boids = &world->boids;
    const float back = world->clock.step > 0 ? (clamp(fraction, 0, 1) - 1) * world->settings.dt : 0;
    float *const columns[3] = {x, y, world->settings.box.dimensions == 3 ? z : NULL};
    for (size_t row = 0; row < boids->count; row++) {
        vec position, velocity;
        read_row(boids->position, row, position.at);
        read_row(boids->velocity, row, velocity.at);
        position = move_in_box(&world->settings.box, position, times(back, velocity), &velocity);
        write_row(columns, row, position.at);
    }
}

/* Keeps counting when the buffer is full, so that the search can be repeated with enough capacity. */
static void gather(void *context, const Neighbor *neighbor) {
    QueryResults *found = context;
    if (found->count < found->gathered.size / sizeof *neighbor)
        ((Neighbor *)found->gathered.data)[found->count] = *neighbor;
    found->count++;
}

static uint64_t id_of_gathered(const void *context, uint32_t index) {
    const volery_world *world = context;
    return world->grid.agents.id[((const Neighbor *)world->found.gathered.data)[index].agent];
}

volery_status vl_collect_neighbors(volery_world *world, NeighborSearch *search, const void *request,
                                   volery_error *error) {
    QueryResults *found = &world->found;
    for (;;) {
        const size_t capacity = found->gathered.size / sizeof(Neighbor);
        found->count = 0;
        search(world, request, gather, found);
        /* Over-reserve, so that a flock that grows denser does not allocate in every step. */
        const size_t wanted = found->count <= capacity ? capacity : 4 * found->count + 256;
        if (!vl_buffer_reserve(&world->allocator, &found->gathered, wanted, sizeof(Neighbor)) ||
            !vl_buffer_reserve(&world->allocator, &found->order, wanted, 2 * sizeof(uint32_t)) ||
            !vl_buffer_reserve(&world->allocator, &found->listed, wanted, sizeof(volery_neighbor)))
            return OUT_OF_MEMORY(error, "a list of neighbours");
        if (found->count <= capacity) break;
    }
    uint32_t *order = found->order.data;
    for (size_t i = 0; i < found->count; i++) order[i] = (uint32_t)i;
    if (found->count > 0) vl_sort_items(order, order + found->count, found->count, id_of_gathered, world);
    for (size_t i = 0; i < found->count; i++) {
        const Neighbor *near = (const Neighbor *)found->gathered.data + order[i];
        ((volery_neighbor *)found->listed.data)[i] =
            (volery_neighbor){world->grid.order[near->agent],
                              world->grid.agents.id[near->agent],
                              {near->offset[0], near->offset[1], near->offset[2]},
                              sqrtf(near->distance2),
                              near->rules};
    }
    return VOLERY_OK;
}

typedef struct SphereQuery {
    float point[3], radius;
} SphereQuery;

static void search_sphere(volery_world *world, const void *request, NeighborVisitor *visitor, void *context) {
    const SphereQuery *sphere = request;
    kernels_of(world)->point_query(&world->grid, sphere->point, sphere->radius, visitor, context);
}

static volery_status query(volery_world *world, const float point[3], float radius, volery_error *error) {
    const Box *box = &world->settings.box;
    SphereQuery sphere = {.radius = minimum(radius, ENDLESS_RADIUS)};
    if (!(radius >= 0))
        return REFUSE(error, "a query's radius must be 0 or more, not %s", vl_rough_text(radius).text);
    for (int axis = 0; axis < axes_of(box); axis++) {
        if (!isfinite(point[axis]))
            return REFUSE(error, "a query's point must be finite, not %s", vl_rough_text(point[axis]).text);
        sphere.point[axis] = vl_local_coordinate(box, axis, point[axis]);
    }
    TRY(vl_bring_boids_back(world, error));
    if (!world->sorted) {
        TRY(vl_prepare_workspace(world, error));
        vl_fit_grid(world);
        vl_grid_sort_by_density(&world->grid, &world->boids, 1, &(double){0}, &world->workers);
        world->sorted = true;
    }
    return vl_collect_neighbors(world, search_sphere, &sphere, error);
}

volery_status volery_query(volery_world *world, const float point[3], float radius,
                           const volery_neighbor **found, size_t *count, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const volery_status status = leave_float_mode_with(&host_mode, query(world, point, radius, error));
    *found = world->found.listed.data;
    *count = status == VOLERY_OK ? world->found.count : 0;
    return status;
}

static volery_status use_rule(volery_world *world, HostRule rule, float angle, volery_error *error) {
    if (rule.call) {
        TRY(vl_parameter_check(vl_row(KEY_VISION_RADIUS), "a rule's radius", rule.radius, error));
        TRY(vl_parameter_check(vl_row(KEY_VISION_ANGLE), "a rule's angle", angle, error));
        TRY(enable_forces(world, error));
        rule.cone = vl_cone_of(angle);
        world->timeline.replayable = false;
    }
    world->rule = rule;
    return VOLERY_OK;
}

volery_status volery_use_rule(volery_world *world, volery_rule *rule, void *user, float radius, float angle,
                              volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode,
                                 use_rule(world, (HostRule){rule, user, radius, 0}, angle, error));
}

typedef struct RuleCall {
    volery_world *world;
    volery_error *error;
    volery_status status;
} RuleCall;

/* The forces go into the grid's copy of the boids, so a rule that fails leaves the world as it was. */
static bool call_rule(void *context, uint32_t agent, const volery_neighbor *neighbors, size_t count) {
    RuleCall *call = context;
    const volery_world *world = call->world;
    const Agents *sorted = &world->grid.agents;
    float force[3] = {0};
    world->rule.call(world->rule.user, &world->boid_view, world->grid.order[agent], neighbors, count, force);
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++) {
        const volery_status status = check_force(force[axis], sorted->id[agent], call->error);
        if (status != VOLERY_OK) {
            call->status = vl_prefix_error(status, "your rule", call->error);
            return false;
        }
        sorted->force[axis][agent] += force[axis];
    }
    return true;
}

volery_status vl_apply_rule(volery_world *world, size_t first, size_t end, volery_error *error) {
    if (!world->rule.call) return VOLERY_OK;
    RuleCall call = {world, error, VOLERY_OK};
    const ViewRequest request = {.grid = &world->grid,
                                 .radius = world->rule.radius,
                                 .cone = world->rule.cone,
                                 .allocator = &world->allocator,
                                 .candidates = &world->found.order,
                                 .columns = &world->found.gathered,
                                 .neighbors = &world->found.listed,
                                 .visitor = call_rule,
                                 .context = &call};
    return kernels_of(world)->list_views(&request, first, end) ? call.status
                                                               : OUT_OF_MEMORY(error, "a list of neighbours");
}
