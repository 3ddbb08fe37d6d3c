/* Turns paths, shapes and behaviours into a cue for each boid, which kernels/direction.wide.c applies. */
#include <float.h>

#include "geometry/detour.h"
#include "scene/variation.h"
#include "world/world.h"

enum { CUE_GRAIN = 512 };

/* In reference steps: how long a velocity takes to follow its cue. */
#define NEAR_RESPONSE 3.0F
#define FAR_RESPONSE 12.0F
#define PATH_RESPONSE 4.0F

/* In strides: where a boid begins to slow down. With NEAR_RESPONSE, it just does not overshoot. */
#define SLOWING_STRIDES 16

/* In top speeds: the last of a landing, and how much slower than the fastest on a path the slowest is. */
#define LANDING_SPEED 0.08F
#define PACE_SPREAD 0.3F

/* As shares of a path's radius: where a boid begins to be steered back inwards, and where it does nothing
 * else. */
#define OUTER_LANE 0.5F
#define PATH_EDGE 0.8F

/* One less the cosine of the angle to its way, 25 degrees, at which it does nothing else either. */
#define OFF_COURSE 0.094F

/* In squared radii: how much farther a branch of a path counts when it lies across the heading. */
#define BRANCH_PENALTY 3

typedef struct Cue {
    vec change; /* of the velocity in this step */
    float mute; /* the share of the flock's own steering that it replaces */
    float
        exempt; /* how far it is free of obstacle avoidance, and of the limits on turn, pitch and slowness */
} Cue;

typedef struct CuedBoid {
    const volery_world *world;
    vec position, velocity;
    uint32_t id, species;
    float top_speed, beat;
} CuedBoid;

/* A first-order lag, taken implicitly so that it is stable for any dt. */
static vec steer_towards(const CuedBoid *boid, vec wanted, float response) {
    const float steps = (float)boid->world->settings.step_ratio;
    return times(steps / (steps + response), minus(wanted, boid->velocity));
}

/* A way that lies behind is taken by turning: straight back, speed.min would restore the old velocity. */
static vec by_turning(const CuedBoid *boid, vec way) {
    const vec heading = unit(boid->velocity), side = across(way, heading);
    if (dot(way, heading) >= 0) return way;
    if (dot(side, side) > 1e-10F) return unit(side);
    const vec any_side = quarter_turn(heading);
    return is_zero(any_side) ? (vec){{1, 0, 0}} : unit(any_side);
}

static float turning_radius(const CuedBoid *boid) {
    const Settings *settings = &boid->world->settings;
    return ratio(boid->top_speed * settings->dt,
                 root(settings->traits.values[boid->species][TRAIT_TURN_CHORD2]));
}

/* Within this distance of its place, the usual limits and avoidance would keep a boid from getting there. */
static float final_approach(const CuedBoid *boid) {
    const float margin = boid->world->obstacles.count > 0 ? boid->world->settings.obstacle_margin : 0;
    return maximum(maximum(SLOWING_STRIDES * boid->top_speed * boid->beat, margin), 2 * turning_radius(boid));
}

static float exemption(const CuedBoid *boid, vec offset) {
    const float share = clamp(4 - ratio(2 * length(offset), final_approach(boid)), 0, 1);
    return share > 0 && vl_is_way_clear(&boid->world->obstacles, boid->position, offset) ? share : 0;
}

static vec way_round_obstacles(const CuedBoid *boid, vec offset) {
    const volery_world *world = boid->world;
    DetourQuery query = {.arrival = boid->top_speed * boid->beat,
                         .reach = world->settings.look_ahead,
                         .margin = world->settings.obstacle_margin,
                         .key = random_key(world->settings.seed, world->clock.step, PURPOSE_DETOUR),
                         .id = boid->id};
    memcpy(query.position, boid->position.at, sizeof query.position);
    memcpy(query.heading, unit(boid->velocity).at, sizeof query.heading);
    memcpy(query.offset, offset.at, sizeof query.offset);
    vec way;
    return world->obstacles.count > 0 && query.reach > 0 && vl_find_detour(&world->obstacles, &query, way.at)
               ? way
               : unit(offset);
}

static Cue arrive(const CuedBoid *boid, vec offset, float exempt, float least_speed) {
    const float distance = length(offset),
                speed = minimum(distance / (SLOWING_STRIDES * boid->beat) + least_speed, boid->top_speed);
    const float response = FAR_RESPONSE + exempt * (NEAR_RESPONSE - FAR_RESPONSE);
    const vec way =
        exempt > 0 ? direction(offset, distance) : by_turning(boid, way_round_obstacles(boid, offset));
    return (Cue){steer_towards(boid, times(speed, way), response), 1, exempt};
}

/* It aims above the seat until it sees it, and then comes down in a curve. */
static Cue land(const CuedBoid *boid, vec seat) {
    vec offset = offset_between(&boid->world->settings.box, boid->position, seat);
    const float exempt = exemption(boid, offset), level = length((vec){{offset.at[0], 0, offset.at[2]}});
    offset.at[1] += (1 - exempt) * final_approach(boid) + exempt * level / 3;
    return arrive(boid, offset, exempt, LANDING_SPEED * boid->top_speed);
}

static Cue climb(const CuedBoid *boid, vec way, float time) {
    const float left = clamp(2 - 2 * time / (TAKE_OFF_STEPS * boid->beat), 0, 1);
    return (Cue){times(left, steer_towards(boid, times(boid->top_speed, way), 2 * NEAR_RESPONSE)), left,
                 left};
}

/* Of the paths that act on a boid, it takes the nearest for its weight. */
static const Guide *choose_path(const CuedBoid *boid, PathPoint *nearest) {
    const Direction *direction = &boid->world->direction;
    const Guide *chosen = NULL;
    double least = DBL_MAX;
    for (size_t index = 0; index < direction->guide_count; index++) {
        const Guide *guide = (const Guide *)direction->guides.data + index;
        const volery_influence *shown = &guide->influence->shown;
        if (shown->kind != VOLERY_INFLUENCE_PATH || shown->weight <= 0 ||
            !(guide->influence->species >> boid->species & 1) || guide->influence->carrier_id == boid->id)
            continue;
        const float radius2 = square(maximum(shown->radius, boid->top_speed * boid->beat));
        const PathPoint point = vl_nearest_on_path(&guide->path, &boid->world->settings.box,
                                                   minus(boid->position, guide->position),
                                                   unit(boid->velocity), BRANCH_PENALTY * radius2);
        const double cost = ((double)point.cost + radius2) / square(shown->weight);
        if (cost < least) least = cost, chosen = guide, *nearest = point;
    }
    return chosen;
}

/* It pursues a point further along its own lane. Each boid has a pace of its own, which draws a flock out. */
static Cue follow_path(const CuedBoid *boid) {
    PathPoint nearest = {0};
    const Guide *guide = choose_path(boid, &nearest);
    if (!guide) return (Cue){0};
    const Settings *settings = &boid->world->settings;
    const float radius = guide->influence->shown.radius, stride = boid->top_speed * boid->beat;
    const float ahead = maximum(clamp(radius, 6 * stride, 10 * stride), turning_radius(boid));
    const float straying = radius > 0 ? length(nearest.offset) / radius : 1,
                edge = clamp((straying - OUTER_LANE) / (PATH_EDGE - OUTER_LANE), 0, 1);
    const vec inwards = times(1 + edge, minus(cap(nearest.offset, OUTER_LANE * radius), nearest.offset));
    const vec way = nearest.at_end ? inwards : plus(vl_path_chord(&guide->path, nearest.arc, ahead), inwards);
    const float slowness =
        uniform(random_bits(random_key(settings->seed, 0, PURPOSE_PACE), boid->id, 0).first);
    const float pace = maximum(boid->top_speed * (1 - PACE_SPREAD * slowness),
                               settings->traits.values[boid->species][TRAIT_SPEED_MIN]);
    const float off_course = clamp((1 - dot(unit(boid->velocity), unit(way))) / OFF_COURSE, 0, 1);
    const float weight = minimum(guide->influence->shown.weight, 1) * (nearest.at_end ? edge : 1);
    return (Cue){
        times(square(weight), steer_towards(boid, times(pace, by_turning(boid, unit(way))), PATH_RESPONSE)),
        weight * (1 + maximum(edge, off_course)) / 2, 0};
}

static Cue blend(Cue under, Cue over, float share) {
    return (Cue){plus(times(1 - share, under.change), times(square(share), over.change)),
                 under.mute + share * (over.mute - under.mute),
                 under.exempt + share * (over.exempt - under.exempt)};
}

/* A shape comes before a path, and fear before both. */
static Cue fly(const CuedBoid *boid, size_t row) {
    const volery_world *world = boid->world;
    if (world->direction.guide_count == 0) return (Cue){0};
    const Guide *shape = vl_shape_of(world, row);
    const float weight =
        shape && world->boids.shape[row] == shape->key && world->boids.slot[row] < shape->slots.count
            ? minimum(shape->influence->shown.weight, 1)
            : 0;
    Cue cue = weight < 1 ? follow_path(boid) : (Cue){0};
    if (weight > 0) {
        const vec offset = offset_between(&world->settings.box, boid->position,
                                          vl_slot_position(world, shape, world->boids.slot[row]));
        cue = blend(cue, arrive(boid, offset, exemption(boid, offset), 0), weight);
    }
    const float threat = cue.mute > 0 ? vl_threat_at(world, boid->species, boid->position) : 0;
    return threat > 0 ? blend(cue, (Cue){0}, minimum(4 * threat, 1)) : cue;
}

static Cue cue_for(const volery_world *world, size_t row) {
    const Agents *boids = &world->boids;
    const uint32_t id = boids->id[row], species = species_in_row(boids, row);
    const CuedBoid boid = {world,
                           vec_in_row(boids->position, row),
                           vec_in_row(boids->velocity, row),
                           id,
                           species,
                           own_trait(&world->settings.traits, TRAIT_SPEED_MAX, id, species),
                           beat_of(&world->settings)};
    switch (behavior_in_row(boids, row)) {
    case VOLERY_BEHAVIOR_LANDING: return land(&boid, vec_in_row(boids->goal, row));
    case VOLERY_BEHAVIOR_PERCHED: return (Cue){times(-1, boid.velocity), 1, 1};
    case VOLERY_BEHAVIOR_TAKING_OFF: return climb(&boid, vec_in_row(boids->goal, row), boids->timer[row]);
    case VOLERY_BEHAVIOR_FLYING: break;
    }
    return fly(&boid, row);
}

static void write_rows(void *context, size_t first, size_t end, int worker) {
    volery_world *world = context;
    for (size_t row = first; row < end; row++) {
        const Cue cue = cue_for(world, row);
        write_row(world->boids.cue, row, cue.change.at);
        world->boids.cue_mute[row] = cue.mute;
        world->boids.cue_exempt[row] = cue.exempt;
    }
    (void)worker;
}

void vl_write_cues(volery_world *world) {
    if (world->direction.columns == 0) return;
    (void)vl_obstacles(world);
    vl_parallel_for(&world->workers, world->boids.count - world->ghosts, CUE_GRAIN, write_rows, world);
}
