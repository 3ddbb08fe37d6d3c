/* Evaluates each Condition of models/conditions.h for a key in a scene. In doubt, a condition holds. */
#include "scene/effect_query.h"

#include "models/conditions.h"
#include "scene/variation.h"
#include "volery/surroundings.h"

EffectQuery vl_effect_query(const volery_scene *scene, const volery_usage *usage) {
    static const char *const measures_with_keys[] = {"collisions", NULL};
    static const volery_usage every_usage = {
        .steps = UINT64_MAX, .drawn = true, .requested = measures_with_keys};
    if (!usage) usage = &every_usage;
    const uint64_t last_step = usage->warmup + usage->steps;
    return (EffectQuery){
        .scene = scene, .usage = *usage, .last_step = last_step < usage->warmup ? UINT64_MAX : last_step};
}

/* In the record of the key in question if it is a field of that, and otherwise at the top. */
static Address address_in_context(const EffectQuery *query, ParameterKey key) {
    const ParameterKey list = query->address.list;
    const bool field = list != KEY_END && key > list && (int)key <= (int)list + query->scene->fields[list];
    return field ? with_key(query->address, key) : top_address(key);
}

static bool may_be(const EffectQuery *query, ParameterKey key, double value) {
    return query->may_change[key] || vl_value(query->scene, address_in_context(query, key)) == value;
}

static bool may_differ_from(const EffectQuery *query, ParameterKey key, double value) {
    return query->may_change[key] || vl_value(query->scene, address_in_context(query, key)) != value;
}

static bool may_be_null(const EffectQuery *query, ParameterKey key) {
    return query->may_change[key] || !vl_cell(query->scene, address_in_context(query, key))->given;
}

/* For a key that species can own: in the species in question, or else in any. */
static bool may_be_nonzero(const EffectQuery *query, ParameterKey key) {
    const volery_scene *scene = query->scene;
    if (query->may_change[key]) return true;
    if (query->address.list == KEY_SPECIES) return field_of(scene, query->address, key) != 0;
    for (uint32_t species = 0; species == 0 || species < list_length(scene, KEY_SPECIES); species++)
        if (field_of(scene, species_owner(scene, species), key) != 0) return true;
    return false;
}

static bool has_predators(const EffectQuery *query) {
    return may_differ_from(query, KEY_PREDATORS_COUNT, 0) || uses_action(query, ACTION_ADD_PREDATOR);
}

static bool has_obstacles(const EffectQuery *query) {
    bool found = may_differ_from(query, KEY_OBSTACLES_LAYOUT, OBSTACLES_NONE) ||
                 may_differ_from(query, KEY_OBSTACLES, 0) || uses_action(query, ACTION_ADD_OBSTACLE);
    for (int field = 1; field <= query->scene->fields[KEY_OBSTACLES]; field++) /* setting one adds a record */
        found |= query->may_change[KEY_OBSTACLES + field];
    return found;
}

static bool has_goals(const EffectQuery *query) {
    for (size_t index = 0; index < list_length(query->scene, KEY_INFLUENCES); index++)
        if (field_of(query->scene, record_of(KEY_INFLUENCES, index), KEY_INFLUENCE_KIND) ==
            VOLERY_INFLUENCE_GOAL)
            return true;
    return query->may_change[KEY_INFLUENCE_KIND] || uses_action(query, ACTION_ADD_INFLUENCE);
}

static bool has_avoidance(const EffectQuery *query) {
    for (size_t index = 0; index < list_length(query->scene, KEY_RELATIONS); index++)
        if (field_of(query->scene, record_of(KEY_RELATIONS, index), KEY_RELATION_AVOID) == 1) return true;
    return query->may_change[KEY_RELATION_AVOID];
}

static bool has_variation(const EffectQuery *query) {
    bool found = false;
    for (int spread = 0; spread < SPREAD_COUNT; spread++)
        found |= may_be_nonzero(query, KEY_VARIATION_SEPARATION_WEIGHT + spread);
    return found;
}

/* Among the k nearest, a radius still scales a curve, and the proportional model's cohesion. */
static bool radius_bounds_rule(const EffectQuery *query) {
    const int model = scene_model(query->scene);
    return may_be(query, KEY_NEIGHBORS_RULE, 0) || vl_models[model]->features & HAS_CURVES ||
           (model == MODEL_INDEX_proportional && query->address.key == KEY_COHESION_RADIUS);
}

static bool radius_sizes_obstacle(const EffectQuery *query) {
    bool side_follows = false;
    for (int axis = 0; axis < (int)scene_value(query->scene, KEY_DIMENSIONS); axis++)
        side_follows |= may_be_null(query, KEY_OBSTACLE_WIDTH + axis);
    return may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_BALL) ||
           may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_PILLAR) ||
           (may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_BOX) && side_follows);
}

static bool pointer_may(const EffectQuery *query, PointerMode mode) {
    return may_be(query, KEY_POINTER_MODE, mode) ||
           uses_action(query, mode == POINTER_SCARES ? ACTION_SCARE : ACTION_ATTRACT);
}

static bool is_requested(const EffectQuery *query, const char *measure) {
    for (const char *const *key = query->usage.requested; key && *key; key++)
        if (strcmp(*key, measure) == 0) return true;
    return false;
}

static const char *unless(bool holds, const char *reason) { return holds ? NULL : reason; }

/* NULL if the condition holds. Otherwise the rest of "KEY has no effect". */
static const char *reason_unmet(const EffectQuery *query, Condition condition) {
    const volery_scene *scene = query->scene;
    const double layout = scene_value(scene, KEY_START_LAYOUT);
    const bool respawns = query->may_change[KEY_COUNT];
    const bool pointing = pointer_may(query, POINTER_SCARES) || pointer_may(query, POINTER_ATTRACTS);
    const ParameterKey curve = query->address.key - 1; /* a curve's points have the row after its own */
    switch (condition) {
    case CONDITION_DRAWN:
        return unless(query->usage.drawn, "on the flight or its measures, only on how they are shown");
    case CONDITION_3D: return unless(scene_value(scene, KEY_DIMENSIONS) == 3, "in 2D; set dimensions=3");
    case CONDITION_SPAWNED:
        return unless(!query->usage.placed || respawns, "when the first boids are given one by one");
    case CONDITION_LAID_OUT:
        return unless(layout != LAYOUT_NONE || respawns, "while start.layout is none; choose a layout");
    case CONDITION_CENTRAL_START:
        return unless(layout != LAYOUT_RANDOM && layout != LAYOUT_NONE && layout != LAYOUT_MESH,
                      "unless start.layout is disk, ring or square");
    case CONDITION_MESH_START: return unless(layout == LAYOUT_MESH, "unless start.layout is mesh");
    case CONDITION_LOCAL_START:
        return unless(layout != LAYOUT_RANDOM && layout != LAYOUT_NONE,
                      "unless start.layout is disk, ring, square or mesh");
    case CONDITION_TURNING_WALLS:
        return unless(may_be(query, KEY_WORLD_EDGES, EDGES_TURN), "unless world.edges is turn");
    case CONDITION_SURFACES:
        return unless(may_be(query, KEY_WORLD_EDGES, EDGES_TURN) || has_obstacles(query),
                      "without obstacles, unless world.edges is turn");
    case CONDITION_NEAREST:
        return unless(may_differ_from(query, KEY_NEIGHBORS_RULE, 0),
                      "under the metric rule; set neighbors.rule=nearest");
    case CONDITION_SEPARATING:
        return unless(may_be_nonzero(query, KEY_SEPARATION_WEIGHT), "while separation.weight is 0");
    case CONDITION_ALIGNING:
        return unless(may_be_nonzero(query, KEY_ALIGNMENT_WEIGHT), "while alignment.weight is 0");
    case CONDITION_COHERING:
        return unless(may_be_nonzero(query, KEY_COHESION_WEIGHT), "while cohesion.weight is 0");
    case CONDITION_RADIUS_BOUNDS_RULE:
        return unless(radius_bounds_rule(query),
                      "under the rule of the k nearest; set neighbors.rule=metric");
    case CONDITION_CUSTOM_CURVE:
        return unless(may_be_null(query, curve) || may_be(query, curve, CURVE_CUSTOM),
                      "unless its curve is custom");
    case CONDITION_SEVERAL_SPECIES:
        return unless(list_length(scene, KEY_SPECIES) > 1, "with only one species");
    case CONDITION_AVOIDING:
        if (vl_models[(int)scene_value(scene, KEY_MODEL)]->unused_rules >> AVOIDANCE & 1)
            return "in this model, whose species do not avoid each other";
        return unless(has_avoidance(query), "while no species avoids another; see relations.#.avoid");
    case CONDITION_VARIED:
        return unless(has_variation(query), "while every spread, such as variation.speed, is 0");
    case CONDITION_INFORMED:
        return unless(may_be_nonzero(query, KEY_INFORMED_SHARE), "while informed.share is 0");
    case CONDITION_FORMATION:
        return unless(may_differ_from(query, KEY_FORMATION_SHAPE, FORMATION_NONE),
                      "while formation.shape is none");
    case CONDITION_FORMATION_WEIGHT:
        return unless(may_differ_from(query, KEY_FORMATION_WEIGHT, 0), "while formation.weight is 0");
    case CONDITION_V:
        return unless(may_be(query, KEY_FORMATION_SHAPE, FORMATION_V), "unless formation.shape is v");
    case CONDITION_PREDATORS: return unless(has_predators(query), "without predators; set predators.count");
    case CONDITION_DANGEROUS:
        return unless(query->usage.drawn || may_be(query, KEY_PREDATORS_EAT, 1) ||
                          may_be_nonzero(query, KEY_FEAR_WEIGHT),
                      "while predators do not eat, and fear.weight is 0");
    case CONDITION_EATING:
        return unless(may_be(query, KEY_PREDATORS_EAT, 1), "unless predators eat; set predators.eat=true");
    case CONDITION_THREAT:
        return unless(has_predators(query) || pointer_may(query, POINTER_SCARES),
                      "without predators or a pointer that scares; set predators.count");
    case CONDITION_AFRAID: return unless(may_be_nonzero(query, KEY_FEAR_WEIGHT), "while fear.weight is 0");
    case CONDITION_OBSTACLES:
        return unless(has_obstacles(query), "without obstacles; set obstacles.layout, or list some");
    case CONDITION_OBSTACLE_LAYOUT:
        return unless(may_differ_from(query, KEY_OBSTACLES_LAYOUT, OBSTACLES_NONE),
                      "while obstacles.layout is none");
    case CONDITION_ROUND:
        return unless(radius_sizes_obstacle(query),
                      "unless the obstacle is a ball, a pillar, or a box with a side that is not given");
    case CONDITION_BOX:
        return unless(may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_BOX) ||
                          may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_TERRAIN),
                      "unless the obstacle's shape is box or terrain");
    case CONDITION_TRIANGLES:
        return unless(may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_MESH) ||
                          may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_TERRAIN),
                      "unless the obstacle's shape is mesh or terrain");
    case CONDITION_POLYGON:
        return unless(may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_POLYGON),
                      "unless the obstacle's shape is polygon");
    case CONDITION_BOUNDED:
        return unless(may_differ_from(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_PLANE), "on a plane");
    case CONDITION_TURNABLE:
        return unless(may_differ_from(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_BALL) &&
                          (scene_value(scene, KEY_DIMENSIONS) == 3 ||
                           may_differ_from(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_PILLAR)),
                      "on a ball or a disc");
    case CONDITION_GOALS: return unless(has_goals(query), "without an influence of the kind goal");
    case CONDITION_PLANE:
        return unless(may_be(query, KEY_OBSTACLE_SHAPE, VOLERY_SHAPE_PLANE),
                      "unless the obstacle's shape is plane");
    case CONDITION_INFLUENTIAL:
        return unless(query->usage.drawn || may_differ_from(query, KEY_INFLUENCE_WEIGHT, 0),
                      "while the influence's weight is 0");
    case CONDITION_WIND:
        return unless(may_be(query, KEY_INFLUENCE_KIND, VOLERY_INFLUENCE_WIND),
                      "unless the influence's kind is wind");
    case CONDITION_PATH:
        return unless(may_be(query, KEY_INFLUENCE_KIND, VOLERY_INFLUENCE_PATH),
                      "unless the influence's kind is path");
    case CONDITION_SHAPE:
        return unless(may_be(query, KEY_INFLUENCE_KIND, VOLERY_INFLUENCE_SHAPE),
                      "unless the influence's kind is shape");
    case CONDITION_REACH:
        return unless(may_differ_from(query, KEY_INFLUENCE_KIND, VOLERY_INFLUENCE_SHAPE), "on a shape");
    case CONDITION_FORCE_FIELD:
        return unless(may_differ_from(query, KEY_INFLUENCE_KIND, VOLERY_INFLUENCE_SHAPE) &&
                          may_differ_from(query, KEY_INFLUENCE_KIND, VOLERY_INFLUENCE_PATH),
                      "on a path or a shape");
    case CONDITION_PERCHING: return unless(may_be_nonzero(query, KEY_PERCH_SHARE), "while perch.share is 0");
    case CONDITION_OBJECT: return unless(may_be_null(query, KEY_LEADER_BOID), "on a leader that is a boid");
    case CONDITION_PATHLESS:
        return unless(may_be_null(query, KEY_LEADER_PATH), "on a leader that has a path");
    case CONDITION_POINTER: return unless(pointing, "while pointer.mode is none");
    case CONDITION_POINTER_OR_TOOLS:
        return unless(pointing || query->usage.drawn || query->actions & ~(1U << ACTION_SET),
                      "while pointer.mode is none, and the timeline uses no tool");
    case CONDITION_ATTRACTING:
        return unless(pointer_may(query, POINTER_ATTRACTS), "unless pointer.mode is attract");
    case CONDITION_COLLISIONS_MEASURED:
        return unless(is_requested(query, "collisions"),
                      "unless the optional measure \"collisions\" is taken");
    case CONDITION_COUNT: break;
    }
    return NULL;
}

const char *vl_unmet_condition(const EffectQuery *query) {
    const Address address = query->address;
    if (address.list == KEY_TIMELINE &&
        !runs_by_last_step(query, timeline_command(query->scene, address.index)))
        return "since its command comes after the last step";
    if (address.list == KEY_SPECIES && has_flag(address.key, OWN) && is_extinct(query, address.index))
        return "since the species' share is 0";
    const uint64_t needs = vl_row(address.key)->needs | (has_flag(address.key, LOOK) ? IF(DRAWN) : 0);
    const char *reason = NULL;
    for (Condition condition = 0; condition < CONDITION_COUNT && !reason; condition++)
        if (needs & CONDITION_BIT(condition)) reason = reason_unmet(query, condition);
    return reason;
}
