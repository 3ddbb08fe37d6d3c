/* The drone model's descriptor. Lengths are in metres and times in seconds.
 * The defaults for repulsion, friction and walls are not those of the authors' simulator, robotsim:
 * docs/reference/science-models.md compares them. Stored scenes depend on them. */
#include "models/drone.h"

#include "base/error.h"
#include "models/conditions.h"

static const Parameter parameters[] = {
    [DRONE_DELAY - TRAIT_OWN] = ROW("drone.delay", "Radio delay", "1", BASIC, ANY,
                                    "The age of a drone's data on its neighbours, to the nearest renewal.",
                                    NUMBER(0, 1e4, 0, 3), .unit = "time"),
    ROW("drone.renewal", "Renewal", "0.2", 0, ANY,
        "The time between a drone's decisions, to the nearest step.", NUMBER(1e-4, 1e3, 0.1, 1),
        .unit = "time"),
    ROW("drone.loss", "Packet loss", "0", LIVE | OWN, ANY,
        "The chance that a drone misses a neighbour's message at a renewal, the same at any distance.",
        NUMBER(0, 1, 0, 1), .unit = ""),
    ROW("drone.response", "Response time", "1", LIVE | OWN, ANY,
        "τ: how long the velocity takes to reach the desired velocity.", NUMBER(1e-4, 1e4, 0.1, 3),
        .unit = "time"),
    ROW("drone.acceleration", "Greatest acceleration", "6", LIVE | OWN, ANY,
        "The largest acceleration that the motors can produce.", NUMBER(0, 1e4, 0, 12),
        .unit = "length/time^2"),
    ROW("drone.sensor_noise", "Sensor noise", "0.005", LIVE | OWN, ANY,
        "The variance of the error in a measured velocity, whose drift is the error in a measured position.",
        NUMBER(0, 1e4, 0, 0.1), .unit = "length^2/time^2"),
    ROW("drone.repulsion.radius", "Repulsion radius", "25", LIVE | BASIC | OWN, ANY,
        "Drones that are nearer than this repel each other.", NUMBER(0, 1e9, 0, 60), .unit = "length"),
    ROW("drone.repulsion.gain", "Repulsion gain", "0.13", LIVE | OWN, ANY,
        "The repulsion speed for each unit of length inside that radius.", NUMBER(0, 1e4, 0, 0.5),
        .unit = "1/time"),
    ROW("drone.repulsion.max_speed", "Greatest repulsion", "6.2", LIVE | OWN, ANY,
        "The most speed that one neighbour's repulsion asks for.", NUMBER(0, 1e6, 0, 12),
        .unit = "length/time"),
    ROW("drone.friction.weight", "Friction", "0.05", LIVE | BASIC | OWN, ANY,
        "How much of a difference in velocity, beyond what is safe, a drone tries to cancel.",
        NUMBER(0, 1e4, 0, 0.3), .unit = ""),
    ROW("drone.friction.slack", "Friction slack", "0.63", LIVE | OWN, ANY,
        "A difference in velocity that is safe at any distance.", NUMBER(0, 1e6, 0, 3),
        .unit = "length/time"),
    ROW("drone.friction.offset", "Friction offset", "85.3", LIVE | OWN, ANY,
        "The distance from a neighbour at which friction's braking curve is 0.", NUMBER(-1e9, 1e9, 0, 120),
        .unit = "length"),
    ROW("drone.friction.braking", "Friction braking", "4.16", LIVE | OWN, ANY,
        "The deceleration that friction's braking curve assumes.", NUMBER(0, 1e4, 0, 10),
        .unit = "length/time^2"),
    ROW("drone.friction.gain", "Friction gain", "3.2", LIVE | OWN, ANY,
        "The slope of friction's braking curve near its end.", NUMBER(1e-4, 1e4, 0.1, 10), .unit = "1/time"),
    ROW("drone.wall.speed", "Wall speed", "13.6", LIVE | OWN, IF(SURFACES),
        "A wall or obstacle acts as a neighbour that flies away from it at this speed.",
        NUMBER(0, 1e6, 0, 25), .unit = "length/time"),
    ROW("drone.wall.offset", "Wall offset", "0.3", LIVE | OWN, IF(SURFACES),
        "The distance from a wall at which its braking curve is 0.", NUMBER(-1e9, 1e9, 0, 30),
        .unit = "length"),
    ROW("drone.wall.braking", "Wall braking", "3.02", LIVE | OWN, IF(SURFACES),
        "The deceleration that a wall's braking curve assumes.", NUMBER(0, 1e4, 0, 10),
        .unit = "length/time^2"),
    ROW("drone.wall.gain", "Wall gain", "3.55", LIVE | OWN, IF(SURFACES),
        "The slope of a wall's braking curve near its end.", NUMBER(1e-4, 1e4, 0.1, 10), .unit = "1/time"),
};

_Static_assert(LENGTH(parameters) == DRONE_WALL_CURVE + 3 - TRAIT_OWN,
               "a row for each trait, in their order");

/* Drones avoid walls and obstacles by their own rule, so the shared one is off. */
static const Default defaults[] = {{"count", "30"},
                                   {"dt", "0.01"},
                                   {"world.width", "250"},
                                   {"world.height", "250"},
                                   {"world.depth", "250"},
                                   {"world.push", "0"},
                                   {"obstacles.margin", "0"},
                                   {"start.layout", "square"},
                                   {"start.radius", "75"},
                                   {"vision.radius", "100"},
                                   {"vision.angle", "360"},
                                   {"speed.max", "4"},
                                   {"noise.amount", "0.2"},
                                   {"collisions.radius", "3"},
                                   {"fear.radius", "40"},
                                   {"fear.weight", "20"},
                                   {"avoid.radius", "40"},
                                   {"pointer.weight", "10"},
                                   {"predators.catch_radius", "2"},
                                   {"predators.max_turn", "40"},
                                   {"obstacles.list.#.radius", "10"},
                                   {NULL, NULL}};

static int memory(const float *traits, int dimensions) {
    const int messages = (int)drone_messages(traits[DRONE_DELAY], traits[DRONE_RENEWAL]);
    return drone_column(DRONE_SENT + 2 * messages, dimensions);
}

static volery_status validate_delay(const float *traits, volery_error *error) {
    const float delay = traits[DRONE_DELAY], renewal = traits[DRONE_RENEWAL];
    if (drone_messages(delay, renewal) < DRONE_MAX_MESSAGES + 1) return VOLERY_OK;
    return REFUSE(error,
                  "drone.delay must be at most 15 times drone.renewal, but they are %s and %s; shorten the "
                  "one, or lengthen the other",
                  vl_rough_text(delay).text, vl_rough_text(renewal).text);
}

const Model vl_model_drone = {
    .shown = {"drone",
              "Flying robots with inertia, noisy sensors and a slow radio keep clear by braking curves.",
              "Virágh and others, Bioinspiration & Biomimetics 9, 025012 (2014); Vásárhelyi and others, "
              "Science Robotics 3, eaat3536 (2018)"},
    .features = HAS_NOISE | HAS_NEAREST,
    .parameters = parameters,
    .parameter_count = LENGTH(parameters),
    .defaults = defaults,
    .headroom = 2,
    .unused_rules = 1U << COHESION | 1U << AVOIDANCE,
    .sums = SUMS_OF_ITS_OWN,
    .senses_obstacles = true,
    .memory = memory,
    .validate = validate_delay,
};
