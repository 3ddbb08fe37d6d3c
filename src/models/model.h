/* A model's descriptor, and the registry of them. */
#ifndef VOLERY_MODELS_MODEL_H
#define VOLERY_MODELS_MODEL_H

#include "base/parameter.h"

/* Groups of shared parameters that a model may take up. */
typedef enum ModelFeature {
    ANY = 0,
    HAS_SPEED_RANGE = 1, /* without it, every agent flies at speed.max */
    HAS_WANDER = 2,
    HAS_CURVES = 4,  /* each neighbour counts by its rule's curve */
    HAS_WEIGHTS = 8, /* the three rules have weights, and can be offset, delayed or put in formation */
    HAS_ZONES = 16,  /* each rule has its own radius and angle; without it, those of vision */
    HAS_TURN_LIMIT =
        32,           /* the desired velocity may be biased by a preference, and then held to a turn limit */
    HAS_NEAREST = 64, /* the k nearest may take the place of a radius */
    HAS_NOISE = 128,
    BOIDS = HAS_WEIGHTS | HAS_ZONES | HAS_TURN_LIMIT | HAS_NEAREST
} ModelFeature;

/* What a neighbour at offset d and distance r adds to the sum for separation. */
typedef enum SeparationKernel {
    SEPARATION_NONE,
    SEPARATION_LINEAR,  /* -(d / r) (1 - r / radius) */
    SEPARATION_INVERSE, /* -d / r^2 */
    SEPARATION_UNIT     /* -d / r */
} SeparationKernel;

/* Where the sums over neighbours come from. */
typedef enum SumForm {
    SUMS_OF_DISCS,  /* cohesion sums offsets */
    SUMS_OF_SHELLS, /* cohesion sums unit vectors, from the alignment radius outwards */
    SUMS_OF_ITS_OWN /* the update runs its own neighbour query */
} SumForm;

enum { MAX_OWN_PARAMETERS = 20 };

enum {
#define MODEL(name) MODEL_INDEX_##name,
#include "models/registry.def"
#undef MODEL
    MODEL_COUNT
};

#if !ON_DEVICE
/* Short names for the rows of the tables. */
enum {
    LIVE = VOLERY_FLAG_LIVE,
    BASIC = VOLERY_FLAG_BASIC,
    OWN = VOLERY_FLAG_PER_SPECIES,
    RATIO = VOLERY_FLAG_LOGARITHMIC,
    SPECIES_NAMES = VOLERY_FLAG_SPECIES_NAMES,
    TYPED_BY_KEY = VOLERY_FLAG_COMMAND_VALUE
};

typedef struct Default {
    const char *key, *value;
} Default;

typedef struct Model {
    volery_model shown;
    unsigned features;
    const Parameter *parameters; /* its own; the update reads number i as the trait TRAIT_OWN + i */
    int parameter_count;
    /* Where it departs from the shared table; ends with a NULL key. It has these keys whatever its features.
     */
    const Default *defaults;
    double slowest_share;  /* a null speed.min is this share of speed.max */
    float headroom;        /* a free speed, from 0 to this share above speed.max; or 0 */
    unsigned unused_rules; /* a bit for each Rule that it has no use for */
    SumForm sums;
    SeparationKernel separation;
    bool aligns_headings;   /* alignment sums unit vectors, not velocities */
    bool wanders_by_noise;  /* noise.amount is its wander, in radians */
    bool forces_are_speeds; /* its weights are added to a velocity as they are */
    bool steers_by_steps;   /* its weights are per reference step, not per unit of time */
    bool is_map;            /* its rule picks a new heading in each step, however long that is */
    bool senses_obstacles;  /* it reads the nearest obstacle within vision.radius */

    /* These may be NULL. `memory` is the number of floats that each boid keeps between steps, initially 0.
     * `validate` rejects a species' traits that are inconsistent. */
    int (*memory)(const float *traits, int dimensions);
    volery_status (*validate)(const float *traits, volery_error *error);
} Model;

#define MODEL(name) extern const Model vl_model_##name;
#include "models/registry.def"
#undef MODEL

extern const Model *const vl_models[MODEL_COUNT];

/* "proportional|reynolds|...", after a leading bar. */
extern const char vl_model_choices[];
#endif

#endif
