/* Traits: the numbers that a kernel reads for each boid. They come from its species and its own variation. */
#ifndef VOLERY_MODELS_TRAITS_H
#define VOLERY_MODELS_TRAITS_H

#include "models/model.h"

/* AVOIDANCE is a second separation, from other species; it acts as a force of the world. */
typedef enum Rule { SEPARATION, ALIGNMENT, COHESION, AVOIDANCE, RULE_COUNT } Rule;

/* What may vary between individuals, in the order of the variation.* keys. */
typedef enum Spread {
    SPREAD_WEIGHT, /* one for each of the first three rules */
    SPREAD_SEPARATION_RADIUS = SPREAD_WEIGHT + AVOIDANCE,
    SPREAD_VISION,
    SPREAD_SPEED,
    SPREAD_COUNT
} Spread;

typedef enum Trait {
    TRAIT_WEIGHT = 0, /* these four come once for each rule */
    TRAIT_RADIUS = TRAIT_WEIGHT + RULE_COUNT,
    TRAIT_CONE = TRAIT_RADIUS + RULE_COUNT,
    TRAIT_SPECIES_MASK =
        TRAIT_CONE + RULE_COUNT, /* a whole number, with a bit for each species that counts */
    TRAIT_VISION_RADIUS = TRAIT_SPECIES_MASK + RULE_COUNT,
    TRAIT_VISION_CONE,
    TRAIT_SPEED_MIN,
    TRAIT_SPEED_MAX,
    TRAIT_WANDER,     /* in turns */
    TRAIT_STEP_RATIO, /* dt over the reference step; 1 where the new velocity does not build on the old */
    TRAIT_NOISE,
    TRAIT_TURN_COS, /* of the sharpest turn in one step */
    TRAIT_TURN_SIN,
    TRAIT_TURN_CHORD2, /* the squared distance between two headings that far apart; FLT_MAX for no limit */
    TRAIT_PITCH_COS,   /* of the steepest climb or dive; 0 for no limit */
    TRAIT_PITCH_SIN,
    TRAIT_LAG, /* the share of the old steering that is left after a step */
    TRAIT_FEAR_WEIGHT,
    TRAIT_FEAR_RADIUS,
    TRAIT_ALIGNMENT_OFFSET, /* in turns */
    TRAIT_COHESION_OFFSET,  /* ahead, left and up */
    TRAIT_INFORMED_SHARE = TRAIT_COHESION_OFFSET + 3,
    TRAIT_PREFERENCE, /* the informed direction times its weight and the step ratio */
    TRAIT_SPREAD = TRAIT_PREFERENCE + 3,
    TRAIT_OWN = TRAIT_SPREAD + SPREAD_COUNT,
    TRAIT_COUNT = TRAIT_OWN + MAX_OWN_PARAMETERS
} Trait;

enum { MAX_SPECIES = 16 };

/* All that decides a boid's traits, given its species and id. */
typedef struct TraitTable {
    int species;
    bool normal_variation;
    uint64_t variation_key;     /* for the draws of individual variation */
    float largest[TRAIT_COUNT]; /* the largest magnitude of each trait over all boids */
    bool differs[TRAIT_COUNT];  /* between species or individuals */
    float values[MAX_SPECIES][TRAIT_COUNT];
} TraitTable;

#endif
