/* Derives a step's parameters from the settings, the clock and the flock's bounds. */
#include "simd/fixed_sum.h"
#include "space/radius_query.h"
#include "world/world.h"

static bool traits_equal(const Settings *settings, int which, int other) {
    for (int species = 0; species < settings->traits.species; species++)
        if (settings->traits.values[species][which] != settings->traits.values[species][other]) return false;
    return true;
}

static bool sees_all_round(const Settings *settings, int cone) {
    return !settings->traits.differs[cone] && settings->traits.values[0][cone] == ALL_ROUND;
}

static bool have_one_zone(const Settings *settings, const NeighborPlan *plan) {
    return !plan->has_curves && plan->sums == SUMS_OF_DISCS && plan->reach[ALIGNMENT] >= 0 &&
           plan->reach[COHESION] >= 0 &&
           (plan->nearest > 0 || traits_equal(settings, TRAIT_RADIUS + ALIGNMENT, TRAIT_RADIUS + COHESION)) &&
           traits_equal(settings, TRAIT_CONE + ALIGNMENT, TRAIT_CONE + COHESION) &&
           traits_equal(settings, TRAIT_SPECIES_MASK + ALIGNMENT, TRAIT_SPECIES_MASK + COHESION);
}

static void plan_rules(const Settings *settings, bool every_rule, NeighborPlan *plan) {
    const float all_species = (float)((1U << settings->traits.species) - 1);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        const bool has_neighbors =
            settings->traits.largest[TRAIT_SPECIES_MASK + rule] > 0 && settings->nearest != 0;
        const bool used = !(vl_models[settings->model]->unused_rules >> rule & 1);
        const bool weighted = settings->traits.largest[TRAIT_WEIGHT + rule] > 0;
        const bool wanted = (every_rule && used) || (weighted && (used || rule != AVOIDANCE));
        plan->reach[rule] = has_neighbors && wanted ? settings->traits.largest[TRAIT_RADIUS + rule] : -1;
        plan->filtered[rule] =
            plan->reach[rule] >= 0 && (settings->traits.differs[TRAIT_SPECIES_MASK + rule] ||
                                       settings->traits.values[0][TRAIT_SPECIES_MASK + rule] != all_species);
        plan->filtered[rule] |= rule == COHESION && plan->sums == SUMS_OF_SHELLS;
        plan->any_filtered |= plan->filtered[rule];
    }
    plan->rules = plan->reach[AVOIDANCE] >= 0 ? RULE_COUNT : AVOIDANCE;
    plan->one_zone = have_one_zone(settings, plan);
    plan->all_round = sees_all_round(settings, TRAIT_CONE + ALIGNMENT) &&
                      sees_all_round(settings, TRAIT_CONE + COHESION) &&
                      sees_all_round(settings, TRAIT_VISION_CONE);
}

/* Nothing needs to be precise for a species that stands still, and headings always are. */
static void find_typical_terms(const Settings *settings, NeighborPlan *plan) {
    plan->typical_offset = plan->typical_speed = 0x1p40F; /* beyond the range of any key */
    for (int species = 0; species < settings->traits.species; species++) {
        const float *traits = settings->traits.values[species];
        const float speed = traits[TRAIT_SPEED_MAX], cohesion = traits[TRAIT_RADIUS + COHESION];
        const float spacing = maximum(traits[TRAIT_RADIUS + SEPARATION], speed * settings->dt);
        if (speed == 0) continue;
        plan->typical_offset =
            minimum(plan->typical_offset, cohesion > 0 ? minimum(cohesion, spacing) : spacing);
        if (!plan->aligns_headings) plan->typical_speed = minimum(plan->typical_speed, speed);
    }
}

NeighborPlan vl_plan_neighbors(const volery_world *world, const FlockBounds *bounds, bool every_rule) {
    const Settings *settings = &world->settings;
    const Model *model = vl_models[settings->model];
    NeighborPlan plan = {.sums = model->sums,
                         .separation = model->separation,
                         .aligns_headings = model->aligns_headings,
                         .nearest = settings->nearest > 0 ? settings->nearest : 0,
                         .has_curves = model->features & HAS_CURVES,
                         .curves = settings->curves,
                         .coincident_key = random_key(settings->seed, world->clock.step, PURPOSE_PARTING)};
    plan_rules(settings, every_rule, &plan);

    /* Scale by the terms that can really occur: a huge radius or speed limit would overestimate them. */
    double extent = 0;
    for (int axis = 0; axis < settings->box.dimensions; axis++)
        extent = larger(extent, flock_extent(bounds, axis));
    plan.extent = (float)extent;
    plan.position_scale = term_scale(larger(smaller(plan.reach[COHESION], extent), 1e-9));
    for (int axis = 0; axis < 3; axis++)
        plan.lap[axis] = to_wrapping_int(settings->box.size[axis] * plan.position_scale);
    plan.velocity_scale = term_scale(model->aligns_headings ? 1 : bounds->fastest);
    find_typical_terms(settings, &plan);
    return plan;
}

/* A formation and a goal each steer towards a velocity. */
static float world_damping(const volery_world *world) {
    const Formation *formation = &world->settings.formation;
    const Influence *influences = world->influences.data;
    float sum = formation->shape == FORMATION_NONE ? 0 : (float)larger(formation->weight, 0);
    for (size_t index = 0; index < world->influence_count; index++)
        if (influences[index].shown.kind == VOLERY_INFLUENCE_GOAL)
            sum += (float)larger(influences[index].shown.weight, 0);
    return sum;
}

void vl_prepare_step(volery_world *world, const FlockBounds *bounds, StepParameters *step) {
    const Settings *settings = &world->settings;
    const Model *model = vl_models[settings->model];
    const uint64_t now = world->clock.step;
    vl_gather_influences(world);
    vl_index_predators(world);
    world->step_buffers = (StepBuffers){.grid = &world->grid,
                                        .boids = &world->boids,
                                        .obstacles = vl_obstacles(world),
                                        .influences = world->influences.data,
                                        .influence_count = world->influence_count,
                                        .predators = &world->predators,
                                        .predator_tree = &world->predator_tree};
    *step =
        (StepParameters){.seed = settings->seed,
                         .step = now,
                         .box = settings->box,
                         .dt = settings->dt,
                         .wall_margin = settings->wall_margin,
                         .wall_push = settings->wall_push,
                         .obstacle_margin = settings->obstacle_margin,
                         .look_ahead = settings->look_ahead,
                         .world_damping = settings->step_ratio > 1 ? world_damping(world) : 0,
                         .model = settings->model,
                         .features = model->features,
                         .headroom = 1 + model->headroom,
                         .senses_obstacles = model->senses_obstacles,
                         .plan = vl_plan_neighbors(world, bounds, false),
                         .formation = settings->formation,
                         .wander = model->is_map ? plan_wander((double)now, 1)
                                                 : plan_wander(phase_at(world, now), settings->step_ratio),
                         .traits = &settings->traits};
    step->formation.offset_scale =
        term_scale(larger(smaller(step->formation.radius, 2.0 * step->plan.extent), 1e-9));
}
