/* Explains one boid, by running it through the stages of a step with a force log attached. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/variation.h"
#include "world/world.h"

static void search_neighbors(volery_world *world, const void *plan, NeighborVisitor *visitor, void *context) {
    kernels_of(world)->list_neighbors(plan, world->tiles.data, visitor, context);
}

static const char *const rule_names[] = {"separation", "alignment", "cohesion"};

/* The three rules first, and then the others that act. */
static void sort_forces(ForceLog *force_log) {
    ForceLog sorted = {.count = AVOIDANCE};
    for (int rule = 0; rule < AVOIDANCE; rule++) sorted.forces[rule].name = rule_names[rule];
    for (size_t i = 0; i < force_log->count; i++) {
        const volery_force *force = &force_log->forces[i];
        int rule = 0;
        while (rule < AVOIDANCE && strcmp(force->name, rule_names[rule]) != 0) rule++;
        if (rule < AVOIDANCE)
            sorted.forces[rule] = *force;
        else if (!is_zero(vec_splat(force->vector)))
            sorted.forces[sorted.count++] = *force;
    }
    *force_log = sorted;
}

static void describe(volery_world *world, size_t row, const Tile *tile) {
    const Address owner = species_owner(world->scene, species_in_row(&world->boids, row));
    volery_explanation *explanation = &world->explanation;
    *explanation =
        (volery_explanation){.row = row,
                             .vision_radius = tile->traits[TRAIT_VISION_RADIUS][0],
                             .vision_angle = (float)field_of(world->scene, owner, KEY_VISION_ANGLE),
                             .neighbors = world->found.listed.data,
                             .neighbor_count = world->found.count,
                             .forces = world->force_log.forces,
                             .force_count = world->force_log.count};
    for (int rule = SEPARATION; rule <= COHESION; rule++) {
        explanation->radius[rule] = tile->traits[TRAIT_RADIUS + rule][0];
        explanation->angle[rule] = (float)field_of(world->scene, owner, angle_key((Rule)rule));
    }
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++)
        explanation->next_velocity[axis] = tile->desired_velocity[axis][0];
}

static volery_status explain(volery_world *world, uint32_t id, volery_error *error) {
    TRY(vl_bring_boids_back(world, error));
    const size_t row = vl_agents_find(&world->boids, id);
    if (row == world->boids.count)
        return REFUSE(error, "there is no boid with the id %lu", (unsigned long)id);
    TRY(vl_prepare_workspace(world, error));
    TRY(vl_prepare_direction(world, error));
    vl_pose_guides(world);
    vl_index_predators(world);
    vl_write_cues(world);
    const FlockBounds bounds = vl_fit_grid(world);
    StepParameters step;
    vl_prepare_step(world, &bounds, &step);
    vl_sort_for_step(world, &step, &(double){world->nearest_radius});
    const size_t sorted = vl_agents_find(&world->grid.agents, id);
    TRY(vl_apply_rule(world, sorted, sorted + 1, error));

    Tile *tile = world->tiles.data;
    tile->force_log = &world->force_log;
    world->force_log.count = 0;
    kernels_of(world)->step_boids(&step, &world->step_buffers, sorted, sorted + 1, tile);
    sort_forces(&world->force_log);

    const NeighborPlan every_rule = vl_plan_neighbors(world, &bounds, true);
    TRY(vl_collect_neighbors(world, search_neighbors, &every_rule, error));
    describe(world, row, tile);
    return VOLERY_OK;
}

volery_status volery_explain(volery_world *world, uint32_t id, const volery_explanation **explanation,
                             volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const volery_status status = leave_float_mode_with(&host_mode, explain(world, id, error));
    *explanation = status == VOLERY_OK ? &world->explanation : NULL;
    return status;
}
