/* The burst_coast model's descriptor. Lengths are in centimetres and times in seconds. */
#include "models/burst_coast.h"

#include "base/compiler.h"
#include "models/conditions.h"

static const Parameter parameters[] = {
    [BURST_DURATION - TRAIT_OWN] =
        ROW("burst.duration", "Kick duration", "0.52", LIVE | BASIC | OWN, ANY,
            "The mean time from one kick to the next.", NUMBER(1e-6, 1e9, 0.1, 2), .unit = "time"),
    ROW("burst.duration_spread", "Spread of durations", "0.62", LIVE | OWN, ANY,
        "The share of a kick's mean duration that is random; 0 is a steady beat.", NUMBER(0, 1, 0, 1),
        .unit = ""),
    ROW("burst.speed_spread", "Spread of speeds", "0.92", LIVE | OWN, ANY,
        "The share of a kick's mean speed, speed.max, that is random.", NUMBER(0, 1, 0, 1), .unit = ""),
    ROW("burst.keep_speed", "Keeping speed", "0.6", LIVE | OWN, ANY,
        "The chance that a kick which copies no neighbour is as fast as the last.", NUMBER(0, 1, 0, 1),
        .unit = ""),
    ROW("burst.copy_speed", "Copying speed", "0.6", LIVE | OWN, ANY,
        "The chance that a kick is as fast as the last of the most influential neighbour.",
        NUMBER(0, 1, 0, 1), .unit = ""),
    ROW("burst.decay", "Coasting time", "0.8", LIVE | BASIC | OWN, ANY,
        "τ0: the time in which drag slows a coasting fish by a factor of e.", NUMBER(1e-6, 1e9, 0.1, 3),
        .unit = "time"),
    ROW("burst.attraction", "Attraction", "0.3", LIVE | BASIC | OWN, ANY,
        "How far a kick turns towards a neighbour, in radians.", NUMBER(0, 100, 0, 1), .unit = ""),
    ROW("burst.attraction_range", "Attraction range", "20", LIVE | OWN, ANY,
        "The distance beyond which attraction fades.", NUMBER(1e-6, 1e9, 2, 50), .unit = "length"),
    ROW("burst.comfort", "Comfort distance", "3", LIVE | OWN, ANY,
        "A neighbour that is nearer than this repels.", NUMBER(1e-6, 1e9, 1, 10), .unit = "length"),
    ROW("burst.alignment", "Alignment", "0.3", LIVE | BASIC | OWN, ANY,
        "How far a kick turns to a neighbour's heading, in radians.", NUMBER(0, 100, 0, 1.5), .unit = ""),
    ROW("burst.alignment_range", "Alignment range", "20", LIVE | OWN, ANY,
        "The distance beyond which alignment fades.", NUMBER(1e-6, 1e9, 2, 50), .unit = "length"),
    ROW("burst.influential", "Influential neighbours", "1", LIVE, ANY,
        "A fish heeds only this many neighbours: those that would turn it most.",
        INTEGER(1, BURST_MAX_INFLUENTIAL, 1, BURST_MAX_INFLUENTIAL), .unit = ""),
    ROW("burst.wall", "Wall turn", "0.23", LIVE | OWN, IF(SURFACES),
        "How far a kick turns from a wall or obstacle, in radians.", NUMBER(0, 100, 0, 2), .unit = ""),
    ROW("burst.wall_range", "Wall range", "6", LIVE | OWN, IF(SURFACES),
        "The distance beyond which a wall's effect fades.", NUMBER(1e-6, 1e9, 1, 20), .unit = "length"),
};

_Static_assert(LENGTH(parameters) == BURST_WALL_RANGE + 1 - TRAIT_OWN,
               "a row for each trait, in their order");

/* Fish turn from walls and obstacles by their own rule, so the shared one is off. */
static const Default defaults[] = {{"count", "25"},
                                   {"dt", "0.04"},
                                   {"world.width", "100"},
                                   {"world.height", "100"},
                                   {"world.depth", "100"},
                                   {"world.push", "0"},
                                   {"obstacles.margin", "0"},
                                   {"start.layout", "disk"},
                                   {"start.radius", "20"},
                                   {"vision.radius", "60"},
                                   {"vision.angle", "360"},
                                   {"speed.max", "12"},
                                   {"noise.amount", "0.3"},
                                   {"groups.link", "12"},
                                   {"collisions.radius", "1"},
                                   {"fear.radius", "25"},
                                   {"fear.weight", "2"},
                                   {"avoid.radius", "10"},
                                   {"avoid.weight", "0.5"},
                                   {"pointer.weight", "1"},
                                   {"predators.catch_radius", "1.5"},
                                   {"predators.max_turn", "120"},
                                   {"obstacles.list.#.radius", "6"},
                                   {NULL, NULL}};

static int memory(const float *traits, int dimensions) {
    (void)traits, (void)dimensions;
    return BURST_STATE_COLUMNS;
}

const Model vl_model_burst_coast = {
    .shown = {"burst_coast", "Fish turn and speed up only in brief kicks, and glide straight between them.",
              "Calovi and others, PLOS Computational Biology 14, e1005933 (2018); Lei and others, PLOS "
              "Computational Biology 16, e1007194 (2020)"},
    .features = HAS_NOISE | HAS_NEAREST,
    .parameters = parameters,
    .parameter_count = LENGTH(parameters),
    .defaults = defaults,
    .headroom = 2,
    .unused_rules = 1U << SEPARATION,
    .sums = SUMS_OF_ITS_OWN,
    .senses_obstacles = true,
    .memory = memory,
};
