/* All the numbers that the kernels read in one step. A back end can copy them to its device as they are,
 * with the two tables that they point to. */
#ifndef VOLERY_MODELS_STEP_PARAMETERS_H
#define VOLERY_MODELS_STEP_PARAMETERS_H

#include "models/curve.h"
#include "models/traits.h"
#include "models/wander.h"
#include "space/box.h"

/* What the pair bodies need to know in one step. */
typedef struct NeighborPlan {
    SumForm sums;
    SeparationKernel separation;
    bool aligns_headings;
    int rules;               /* RULE_COUNT, or one fewer where nobody avoids anybody */
    float reach[RULE_COUNT]; /* the largest radius that any boid has; negative for an unused rule */
    int nearest;             /* k, or 0 for the metric rule */
    bool one_zone;           /* alignment and cohesion have the same neighbours, and plain sums */
    bool all_round;          /* alignment and cohesion have no blind spot */
    bool filtered[RULE_COUNT], any_filtered; /* not every species counts */
    bool has_curves;
    GLOBAL const Curve *curves; /* one for each rule before AVOIDANCE */
    float extent;               /* no offset is longer than this along any axis */
    uint64_t coincident_key;

    float position_scale, velocity_scale; /* from floats to fixed point */
    float typical_offset, typical_speed;  /* the smallest length and speed that the scene steers by */
    uint32_t lap[3];                      /* the box's sides, rounded as positions are */
} NeighborPlan;

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared here */
#define EACH_RULE(rule, plan)                                                                                \
    UNROLL_ON_DEVICE for (int rule = 0; (rule) < KNOWN(RULES, (plan)->rules); (rule)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What a plan is like. A device's program is built for one answer to each. */
#define USES_NEAREST(plan) (KNOWN(NEAREST, (plan)->nearest) > 0)
#define USES_CURVES(plan) KNOWN(CURVES, (plan)->has_curves)
#define USES_AVOIDANCE(plan) (KNOWN(RULES, (plan)->rules) > AVOIDANCE)
#define HAS_ONE_ZONE(plan) KNOWN(ONE_ZONE, (plan)->one_zone)
#define SUM_FORM(plan) KNOWN(SUMS, (plan)->sums)
#define SEPARATION_KERNEL(plan) KNOWN(SEPARATION, (plan)->separation)

static inline float outer_reach(const NeighborPlan *plan) {
    float reach = 0;
    EACH_RULE(rule, plan) reach = plan->reach[rule] > reach ? plan->reach[rule] : reach;
    return reach;
}

typedef enum FormationShape { FORMATION_NONE, FORMATION_V, FORMATION_LINE, FORMATION_BOX } FormationShape;

typedef struct Formation {
    FormationShape shape;
    float weight, radius, spacing;
    float sweep;        /* from straight behind to an arm of the V, in turns */
    float offset_scale; /* to fixed point, in this step */
} Formation;

typedef struct StepParameters {
    uint64_t seed, step;
    Box box;
    float dt;
    float wall_margin, wall_push, obstacle_margin;
    float look_ahead;    /* as a length */
    float world_damping; /* the weight of those forces of the world that steer towards a velocity */

    int model;
    unsigned features;
    float headroom; /* the speed limit, as a multiple of speed.max */
    bool senses_obstacles;

    NeighborPlan plan;
    Formation formation;
    WanderPlan wander;
    GLOBAL const TraitTable *traits;
} StepParameters;

#endif
