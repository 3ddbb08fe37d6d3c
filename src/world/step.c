/* One step, as a list of stages. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/units.h"
#include "world/checkpoint.h"
#include "world/command.h"
#include "world/precision.h"

/* Under MPI, boids move between ranks here, and ghosts arrive. */
static volery_status exchange_halo(volery_world *world, const StepParameters *step, volery_error *error) {
    const NeighborPlan *plan = &step->plan;
    const float rules =
        plan->nearest > 0 ? maximum(plan->reach[SEPARATION], plan->reach[AVOIDANCE]) : outer_reach(plan);
    const float formation = step->formation.shape == FORMATION_NONE ? 0 : step->formation.radius;
    TRY(world->partition->exchange_halo(world, (HaloRequest){maximum(rules, formation), plan->nearest, false},
                                        error));
    if (comm_of(world)->rank_count == 1) return VOLERY_OK;
    vl_write_cues(world);
    return world->backend->find_bounds(world, &(FlockBounds){0}, error);
}

static volery_status step_all_agents(volery_world *world, const FlockBounds *bounds, volery_error *error) {
    StepParameters step;
    vl_prepare_step(world, bounds, &step);
    TRY(exchange_halo(world, &step, error));
    TRY(world->backend->step(world, &step, error));
    world->ghosts = 0;
    vl_step_leaders(world, &step);
    return VOLERY_OK;
}

/* Placed boids were not there when the scene was checked, so the first step checks its units again. */
static volery_status check_step(const volery_world *world, const FlockBounds *bounds, volery_error *error) {
    if (world->clock.step == 0)
        TRY(vl_check_units(world->scene, world->timeline.script, scene_value(world->scene, KEY_COUNT) > 0,
                           error));
    return vl_check_positions(world, bounds, error);
}

static volery_status step(volery_world *world, volery_error *error) {
    if (world->clock.step == LAST_STEP) return REFUSE(error, "this is the last step that can be counted");
    TRY(vl_advance_timeline(world, error)); /* there is work only after a failed allocation */
    TRY(world->backend->prepare(world, error));
    if (world->overlapped) vl_resolve_overlaps(world);
    TRY(vl_direct_boids(world, error));
    FlockBounds bounds;
    TRY(world->backend->find_bounds(world, &bounds, error));
    reduce_flock_bounds(comm_of(world), &bounds);
    /* The step runs even if this check fails, so that a loop that ignores errors still ends. */
    const volery_status checked = check_step(world, &bounds, error);
    TRY(step_all_agents(world, &bounds, error));
    world->clock.step++;
    world->timeline.behind = true;
    world->timeline.cleared = false;
    vl_update_counts(world);
    vl_recenter_origin(world);
    const volery_status status = vl_advance_timeline(world, error);
    vl_invalidate(world);
    return status != VOLERY_OK ? status : checked;
}

volery_status volery_step(volery_world *world, volery_error *error) {
    TRY(vl_settle_device(world, error));
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const volery_status status = leave_float_mode_with(&host_mode, step(world, error));
    TRY(vl_settle_device(world, error));
    return status;
}
