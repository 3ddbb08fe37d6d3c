/* The cycle of behaviours: flying, landing, perched, taking off. */
#include "scene/variation.h"
#include "world/world.h"

enum {
    PERCH_GRAIN = 1024,
    TRIES = 8,            /* at a free seat, in one step */
    RETRY_STEPS = 16,     /* the wait after those have failed */
    SUPPORT_INTERVAL = 4, /* the steps between two checks that a seat is still there */
    SPARE_STEPS = 120,    /* a landing is given up after these, and three times its straight flight */
    START_ROUNDS = 256,
    IDLE_ROUNDS = 8 /* the start ends after this many rounds that seat nobody */
};

/* A scare spreads at this many times a boid's top speed. */
#define ALARM_SPEED 2

/* In strides: a boid this near its seat sits down. */
#define TOUCH_DOWN 0.15F

/* The sine of the climb at take-off. */
#define CLIMB 0.6F

/* A boid's random numbers, which are the same in every step. */
typedef enum Draw { DRAW_LANDING_WAIT, DRAW_LEAVING_WAIT } Draw;

typedef struct Roost {
    volery_world *world;
    Agents *boids;
    const Settings *settings;
    Perches perches;
    float beat;
    uint64_t key; /* of this step's random numbers */
    size_t perch_count;
    PointHash hash;
} Roost;

static Roost roost_of(volery_world *world) {
    return (Roost){.world = world,
                   .boids = &world->boids,
                   .settings = &world->settings,
                   .perches = {world->scene, vl_obstacles(world), &world->settings.perch},
                   .beat = beat_of(&world->settings),
                   .key = random_key(world->settings.seed, world->clock.step + 1, PURPOSE_PERCH)};
}

static float trait_in_row(const Roost *roost, size_t row, int which) {
    return own_trait(&roost->settings->traits, which, roost->boids->id[row],
                     species_in_row(roost->boids, row));
}

/* Multiples of an irrational number fall evenly, so any run of ids has very nearly the share. */
static bool wants_to_sit(const Roost *roost, size_t row) {
    return uniform(roost->boids->id[row] * 0xbb67ae85U) <
           roost->settings->perch.share[species_in_row(roost->boids, row)];
}

static float wait_of(const Roost *roost, size_t row, Draw draw) {
    const RandomBits bits =
        random_bits(random_key(roost->settings->seed, 0, PURPOSE_PERCH), roost->boids->id[row], draw);
    return roost->settings->perch.stagger * uniform(bits.first);
}

static void begin(const Roost *roost, size_t row, volery_behavior behavior, vec goal) {
    roost->boids->behavior[row] = behavior;
    roost->boids->timer[row] = 0;
    write_row(roost->boids->goal, row, goal.at);
}

static void sit_down(const Roost *roost, size_t row) {
    const vec seat = vec_in_row(roost->boids->goal, row);
    begin(roost, row, VOLERY_BEHAVIOR_PERCHED, seat);
    write_row(roost->boids->position, row, seat.at);
    write_row(roost->boids->velocity, row, vec_zero().at);
}

/* Upwards, and downhill where the perch slopes. */
static void take_off(const Roost *roost, size_t row) {
    const bool in_space = roost->settings->box.dimensions == 3;
    const vec normal = vl_seat_normal(&roost->perches, vec_in_row(roost->boids->position, row));
    const Angle bearing = angle_of(uniform(random_bits(roost->key, roost->boids->id[row], 0).first));
    const vec level =
        unit((vec){{bearing.cos + 2 * normal.at[0], 0, in_space ? bearing.sin + 2 * normal.at[2] : 0}});
    const float climb = in_space ? minimum(CLIMB, trait_in_row(roost, row, TRAIT_PITCH_SIN)) : CLIMB;
    begin(roost, row, VOLERY_BEHAVIOR_TAKING_OFF,
          plus(times(root(1 - square(climb)), level), (vec){{0, climb, 0}}));
}

static void scare(const Roost *roost, size_t row) {
    roost->boids->fright[row] = roost->settings->perch.stagger + TAKE_OFF_STEPS * roost->beat;
    if (roost->boids->behavior[row] == VOLERY_BEHAVIOR_PERCHED) take_off(roost, row);
    if (roost->boids->behavior[row] == VOLERY_BEHAVIOR_LANDING)
        begin(roost, row, VOLERY_BEHAVIOR_FLYING, vec_zero());
}

static bool has_lost_seat(const Roost *roost, size_t row, vec seat) {
    return (roost->world->clock.step + roost->boids->id[row]) % SUPPORT_INTERVAL == 0 &&
           is_zero(vl_seat_normal(&roost->perches, seat));
}

static void go_on_landing(const Roost *roost, size_t row) {
    Agents *boids = roost->boids;
    const vec seat = vec_in_row(boids->goal, row), position = vec_in_row(boids->position, row),
              offset = offset_between(&roost->settings->box, position, seat);
    boids->timer[row] -= roost->settings->dt;
    if (!wants_to_sit(roost, row) || boids->timer[row] < 0 || has_lost_seat(roost, row, seat))
        begin(roost, row, VOLERY_BEHAVIOR_FLYING, vec_zero());
    else if (length(offset) <= TOUCH_DOWN * roost->beat * trait_in_row(roost, row, TRAIT_SPEED_MAX) &&
             vl_is_way_clear(roost->perches.obstacles, position, offset))
        sit_down(roost, row);
}

/* A boid that the host has given a velocity leaves too. */
static void go_on_sitting(const Roost *roost, size_t row) {
    Agents *boids = roost->boids;
    const vec seat = vec_in_row(boids->position, row);
    const bool stays = wants_to_sit(roost, row);
    write_row(boids->goal, row, seat.at);
    boids->timer[row] = stays ? 0 : boids->timer[row] + roost->settings->dt;
    if ((!stays && boids->timer[row] >= wait_of(roost, row, DRAW_LEAVING_WAIT)) ||
        has_lost_seat(roost, row, seat) || !is_zero(vec_in_row(boids->velocity, row)))
        take_off(roost, row);
}

static void update_rows(void *context, size_t first, size_t end, int worker) {
    const Roost *roost = context;
    Agents *boids = roost->boids;
    const float dt = roost->settings->dt;
    for (size_t row = first; row < end; row++) {
        const bool wants = wants_to_sit(roost, row);
        boids->fright[row] = maximum(boids->fright[row] - dt, 0);
        switch ((volery_behavior)boids->behavior[row]) {
        case VOLERY_BEHAVIOR_FLYING:
            boids->timer[row] = wants && boids->fright[row] == 0 ? boids->timer[row] + dt : 0;
            break;
        case VOLERY_BEHAVIOR_LANDING: go_on_landing(roost, row); break;
        case VOLERY_BEHAVIOR_PERCHED: go_on_sitting(roost, row); break;
        case VOLERY_BEHAVIOR_TAKING_OFF:
            boids->timer[row] += dt;
            if (boids->timer[row] >= TAKE_OFF_STEPS * roost->beat)
                begin(roost, row, VOLERY_BEHAVIOR_FLYING, vec_zero());
            break;
        }
        if ((wants || boids->behavior[row] != VOLERY_BEHAVIOR_FLYING) &&
            vl_threat_at(roost->world, species_in_row(boids, row), vec_in_row(boids->position, row)) > 0)
            scare(roost, row);
    }
    (void)worker;
}

static bool has_seat(const Roost *roost, size_t row) {
    return roost->boids->behavior[row] == VOLERY_BEHAVIOR_LANDING ||
           roost->boids->behavior[row] == VOLERY_BEHAVIOR_PERCHED;
}

/* Gathers the scratch points of all ranks into the hash, which has buckets for `spare` more. */
static size_t hash_points(Roost *roost, size_t own, size_t spare, float reach) {
    Direction *direction = &roost->world->direction;
    const size_t count = vl_gather_points(roost->world, direction->points.data, own);
    roost->hash = vl_point_hash(&roost->settings->box, direction->points.data, direction->indices.data,
                                count + spare, reach);
    for (size_t index = 0; index < count; index++) vl_point_hash_add(&roost->hash, index);
    return count;
}

static void hear_alarms(void *context, size_t first, size_t end, int worker) {
    const Roost *roost = context;
    for (size_t row = first; row < end; row++)
        if (has_seat(roost, row) && trait_in_row(roost, row, TRAIT_FEAR_WEIGHT) > 0 &&
            vl_point_hash_reaches(&roost->hash, vec_in_row(roost->boids->position, row)))
            scare(roost, row);
    (void)worker;
}

/* Each scared boid that takes off is the centre of a growing alarm, so a scare runs along a roost. */
static void spread_alarms(Roost *roost) {
    const Agents *boids = roost->boids;
    TaggedPoint *alarms = roost->world->direction.points.data;
    const float speed = ALARM_SPEED * roost->settings->traits.largest[TRAIT_SPEED_MAX],
                radius = minimum(roost->settings->perch.alarm_radius, speed * TAKE_OFF_STEPS * roost->beat);
    size_t count = 0;
    for (size_t row = 0; row < boids->count; row++)
        if (boids->behavior[row] == VOLERY_BEHAVIOR_TAKING_OFF && boids->fright[row] > 0)
            alarms[count++] = (TaggedPoint){.position = vec_in_row(boids->position, row),
                                            .reach = minimum(speed * boids->timer[row], radius)};
    if (hash_points(roost, count, 0, radius) > 0)
        vl_parallel_for(&roost->world->workers, boids->count, PERCH_GRAIN, hear_alarms, roost);
}

static bool seeks_seat(const Roost *roost, size_t row) {
    const Agents *boids = roost->boids;
    return boids->behavior[row] == VOLERY_BEHAVIOR_FLYING && boids->fright[row] == 0 &&
           wants_to_sit(roost, row) && boids->timer[row] >= wait_of(roost, row, DRAW_LANDING_WAIT);
}

typedef struct SeatSearch {
    const Roost *roost;
    TaggedPoint *bids; /* one that finds no seat keeps a reach of 0 */
} SeatSearch;

static void draw_seats(void *context, size_t first, size_t end, int worker) {
    const Roost *roost = ((const SeatSearch *)context)->roost;
    const uint32_t *perch_list = roost->world->direction.perch_list.data;
    for (size_t index = first; index < end; index++) {
        TaggedPoint *bid = &((const SeatSearch *)context)->bids[index];
        const vec position = bid->position;
        for (uint32_t attempt = 1; attempt <= TRIES && bid->reach == 0; attempt++) {
            const uint32_t pick = random_bits(roost->key, bid->id, attempt).first;
            if (vl_draw_seat(&roost->perches, perch_list[pick % roost->perch_count], position,
                             hash_word(roost->key, attempt), bid->id, &bid->position) &&
                !vl_point_hash_reaches(&roost->hash, bid->position) &&
                vl_threat_at(roost->world, species_in_row(roost->boids, bid->row), bid->position) == 0)
                bid->reach = roost->settings->perch.spacing;
        }
    }
    (void)worker;
}

static void list_perches(Roost *roost) {
    uint32_t *perch_list = roost->world->direction.perch_list.data;
    roost->perch_count = 0;
    for (uint32_t obstacle = 0; obstacle < roost->perches.obstacles->count; obstacle++)
        if (vl_is_perch(&roost->perches, obstacle)) perch_list[roost->perch_count++] = obstacle;
}

static void begin_landing(const Roost *roost, size_t row, vec seat) {
    const float distance =
        length(offset_between(&roost->settings->box, vec_in_row(roost->boids->position, row), seat));
    begin(roost, row, VOLERY_BEHAVIOR_LANDING, seat);
    roost->boids->timer[row] = SPARE_STEPS * roost->beat +
                               minimum(ratio(3 * distance, trait_in_row(roost, row, TRAIT_SPEED_MAX)), 1e15F);
}

/* Each seeker bids for a seat that is free so far. Of bids that are too close, the lowest id's wins. Returns
 * how many have won in the whole flock. */
static size_t share_out_seats(Roost *roost) {
    volery_world *world = roost->world;
    Agents *boids = roost->boids;
    size_t seekers = 0, seats = 0, bidders = 0, won = 0;
    for (size_t row = 0; row < boids->count; row++) seekers += seeks_seat(roost, row);
    seekers = vl_comm_sum(comm_of(world), seekers);
    if (seekers > 0) list_perches(roost);
    if (seekers == 0 || roost->perch_count == 0) return 0;

    TaggedPoint *points = world->direction.points.data;
    const float spacing = roost->settings->perch.spacing;
    for (size_t row = 0; row < boids->count; row++)
        if (has_seat(roost, row))
            points[seats++] = (TaggedPoint){.position = vec_in_row(boids->goal, row), .reach = spacing};
    seats = hash_points(roost, seats, seekers, spacing);

    TaggedPoint *bids = points + seats;
    for (size_t row = 0; row < boids->count; row++) {
        if (!seeks_seat(roost, row)) continue;
        bids[bidders++] =
            (TaggedPoint){vec_in_row(boids->position, row), boids->id[row], (uint32_t)row, 0, 0};
        boids->timer[row] = wait_of(roost, row, DRAW_LANDING_WAIT) - RETRY_STEPS * roost->beat;
    }
    vl_parallel_for(&world->workers, bidders, PERCH_GRAIN / TRIES, draw_seats, &(SeatSearch){roost, bids});
    vl_sort_by_id(bids, vl_gather_points(world, bids, bidders));
    for (size_t index = 0; index < seekers; index++) {
        if (bids[index].reach == 0 || vl_point_hash_reaches(&roost->hash, bids[index].position)) continue;
        vl_point_hash_add(&roost->hash, seats + index);
        if (bids[index].row != NO_ID) begin_landing(roost, bids[index].row, bids[index].position);
        won++;
    }
    return won;
}

void vl_update_perching(volery_world *world) {
    Roost roost = roost_of(world);
    vl_parallel_for(&world->workers, world->boids.count, PERCH_GRAIN, update_rows, &roost);
    spread_alarms(&roost);
    (void)share_out_seats(&roost);
}

void vl_start_perched(volery_world *world) {
    Roost roost = roost_of(world);
    Agents *boids = &world->boids;
    vl_gather_influences(world);
    vl_index_predators(world);
    for (uint64_t round = 0, idle = 0; round < START_ROUNDS && idle < IDLE_ROUNDS; round++) {
        for (size_t row = 0; row < boids->count; row++) boids->timer[row] = world->settings.perch.stagger;
        roost.key = hash_word(roost.key, round);
        idle = share_out_seats(&roost) > 0 ? 0 : idle + 1;
    }
    for (size_t row = 0; row < boids->count; row++) {
        boids->timer[row] = 0;
        if (has_seat(&roost, row)) sit_down(&roost, row);
    }
}
