/* The burst_coast model's update. A turn is a vector across the heading, as long as its angle in radians, so
 * the sine of an angle is `across`, and the same equations hold in space. */
#include "models/burst_coast.h"
#include "models/neighbor_filter.h"
#include "simd/random.h"

/* A fish that coasts for very long keeps this share of speed.max, and so its heading. */
#define SLOWEST_GLIDE 1e-4F
#define SHORTEST_GLIDE 0.01F /* in coasting times; below it, 1 - exp(-x) loses its digits */
#define LARGEST_TURN 1e4F

enum {
    BURST_DRAW_PHASE,
    BURST_DRAW_DURATION,
    BURST_DRAW_SPEED,
    BURST_DRAW_NOISE = 4,
    BURST_DRAW_SIDE,
    BURST_DRAW_HABIT
};

/* e to the power of -x. */
INLINE wide fading(wide x) { return power_of_two(mul(minimum(x, splat(60)), splat(-1 / LOG_TWO))); }

INLINE wide double_angle(wide cosine) { return sub(mul(splat(2), square(cosine)), splat(1)); }

/* From just over 0 to 1. */
INLINE wide positive_uniform(wide_int bits) { return sub(splat(1), uniform(bits)); }

/* A fish starts at a random point of its glide, so that a school does not kick in unison. */
INLINE wide time_to_kick(const Tile *tile, int i) {
    const mask started = positive(load_state(tile, i, BURST_STARTED));
    const wide wait = load_state(tile, i, BURST_WAIT);
    if (!any(but_not(first_lanes(LANES), started))) return wait;
    const wide phase = uniform(random_bits(tile->key, id_of(tile, i), BURST_DRAW_PHASE).first);
    return choose(started, wait, sub(mul(phase, trait(tile, i, BURST_DURATION)), splat(tile->dt)));
}

/* The speed of the last kick. A fish that starts is given the one whose glide has its speed on average, so
 * that a school taken from tracks keeps the speeds that it shares. */
INLINE wide last_kick_speed(const Tile *tile, int i) {
    const mask started = positive(load_state(tile, i, BURST_STARTED));
    const wide peak = load_state(tile, i, BURST_PEAK);
    if (!any(but_not(first_lanes(LANES), started))) return peak;
    const wide glide =
        maximum(divide(trait(tile, i, BURST_DURATION), trait(tile, i, BURST_DECAY)), splat(SHORTEST_GLIDE));
    const wide implied = divide(mul(load(tile->speed + i), glide), sub(splat(1), fading(glide)));
    return choose(started, peak, minimum(implied, speed_limit(tile, i)));
}

/* The turn that one neighbour asks for. */
typedef struct NeighborTurn {
    vec attraction, alignment;
    wide size2, peak; /* the peak is the speed of its last kick, or 0 before its first step */
    wide_int id;
} NeighborTurn;

/* One cluster's most influential neighbours, the strongest first. Ties go by id, so that the order in which
 * neighbours are met does not matter. */
typedef struct Attention {
    ClusterSums cluster_sums;
    const Tile *tile;
    int i, count;
    mask kicks;
    NeighborTurn strongest[BURST_MAX_INFLUENTIAL];
} Attention;

INLINE mask outranks(const NeighborTurn *turn, const NeighborTurn *other) {
    return either(less(other->size2, turn->size2),
                  both(equal(other->size2, turn->size2), id_less(turn->id, other->id)));
}

INLINE NeighborTurn choose_turn(mask which, const NeighborTurn *yes, const NeighborTurn *no) {
    return (NeighborTurn){vec_choose(which, yes->attraction, no->attraction),
                          vec_choose(which, yes->alignment, no->alignment),
                          choose(which, yes->size2, no->size2), choose(which, yes->peak, no->peak),
                          int_choose(which, yes->id, no->id)};
}

INLINE NeighborTurn turn_for(const Tile *tile, int i, uint32_t agent, Pair pair, mask attracts, mask aligns) {
    vec velocity;
    EACH_AXIS(axis) velocity.at[axis] = splat(tile->from->velocity[axis][agent]);
    const wide distance = root(pair.distance2);
    const vec heading = heading_of(tile, i), towards = direction(pair.offset, distance),
              other = unit(velocity);
    const wide cos_bearing = dot(heading, towards), cos_heading = dot(heading, other);

    const wide pull = divide(sub(divide(distance, trait(tile, i, BURST_COMFORT)), splat(1)),
                             add(splat(1), square(divide(distance, trait(tile, i, BURST_ATTRACTION_RANGE)))));
    const wide attraction =
        mul(mul(trait(tile, i, BURST_ATTRACTION), pull), sub(splat(1), mul(splat(0.33F), cos_bearing)));

    const wide nearness = fading(square(divide(distance, trait(tile, i, BURST_ALIGNMENT_RANGE))));
    const wide view =
        sub(add(splat(1), mul(splat(0.6F), cos_bearing)), mul(splat(0.32F), double_angle(cos_bearing)));
    const wide alignment = mul(mul(mul(trait(tile, i, BURST_ALIGNMENT), nearness), view),
                               add(splat(1), mul(splat(0.3F), double_angle(cos_heading))));

    NeighborTurn turn;
    turn.attraction =
        vec_only(attracts, times(minimum(attraction, splat(LARGEST_TURN)), across(towards, heading)));
    turn.alignment = vec_only(aligns, times(alignment, across(other, heading)));
    const vec both_rules = plus(turn.attraction, turn.alignment);
    turn.size2 = dot(both_rules, both_rules);
    turn.peak = splat(tile->from->state[BURST_PEAK][agent]);
    turn.id = int_splat(tile->from->id[agent]);
    return turn;
}

static bool heed_batch(void *context, const CandidateBatch *batch) {
    Attention *attention = context;
    const Tile *tile = attention->tile;
    const NeighborFilter *cohesion = &attention->cluster_sums.filter[COHESION],
                         *alignment = &attention->cluster_sums.filter[ALIGNMENT];
    for (int index = 0; index < batch->count; index++) {
        const uint32_t agent = batch->agents[index];
        const mask heeds =
            but_not(attention->kicks, int_equal(id_of(tile, attention->i), int_splat(tile->from->id[agent])));
        const Pair pair = make_pair(tile->grid, cohesion, agent, extra_checks(cohesion, batch));
        const mask attracts = both(heeds, pair.seen),
                   aligns = both(heeds,
                                 is_seen(tile->grid, alignment, pair, agent, extra_checks(alignment, batch)));
        if (!any(either(attracts, aligns))) continue;
        NeighborTurn turn = turn_for(tile, attention->i, agent, pair, attracts, aligns);
        if (!any(outranks(&turn, &attention->strongest[attention->count - 1]))) continue;
        for (int rank = 0; rank < attention->count; rank++) {
            const NeighborTurn held = attention->strongest[rank];
            const mask wins = outranks(&turn, &held);
            attention->strongest[rank] = choose_turn(wins, &turn, &held);
            turn = choose_turn(wins, &held, &turn);
        }
    }
    return true;
}

/* Fills the tile's sums for cohesion and alignment with the turns of the fish that kick now, and the
 * strength of alignment with the speed that each may copy. */
static void heed_most_influential(Tile *tile) {
    Attention attention = {.tile = tile, .count = (int)tile->traits[BURST_INFLUENTIAL][0]};
    const Grid *grid = tile->grid;
    Cluster cluster;
    KERNEL(vl_begin_sums)(&attention.cluster_sums, tile->plan, tile);
    for (ClusterCursor cursor = clusters_in(grid, tile->first, tile->first + (size_t)tile->count);
         next_cluster(grid, &cursor, &cluster);) {
        const int i = attention.i = place_in_tile(tile, &cluster);
        attention.kicks =
            tile->force_log ? cluster.live : both(cluster.live, at_most(time_to_kick(tile, i), zero()));
        for (int rank = 0; rank < attention.count; rank++)
            attention.strongest[rank] = (NeighborTurn){vec_zero(), vec_zero(), zero(), zero(), int_splat(0)};
        if (any(attention.kicks)) {
            KERNEL(vl_init_filters)(&attention.cluster_sums, &cluster);
            VISIT_CANDIDATES(&attention.cluster_sums, heed_batch, &attention);
        }
        vec attraction = vec_zero(), alignment = vec_zero();
        for (int rank = 0; rank < attention.count; rank++) {
            attraction = plus(attraction, attention.strongest[rank].attraction);
            alignment = plus(alignment, attention.strongest[rank].alignment);
        }
        tile_store(tile->sum[COHESION], i, attraction);
        tile_store(tile->sum[ALIGNMENT], i, alignment);
        store(tile->strength[ALIGNMENT] + i, attention.strongest[0].peak);
    }
}

/* `outward` leads away from the surface. */
INLINE vec turn_from_surface(const Tile *tile, int i, wide gap, vec outward) {
    const vec heading = heading_of(tile, i);
    const wide nearness = fading(square(divide(maximum(gap, zero()), trait(tile, i, BURST_WALL_RANGE))));
    const wide slant = add(splat(1), mul(splat(0.7F), double_angle(dot(heading, outward))));
    return times(mul(mul(trait(tile, i, BURST_WALL), nearness), slant), across(outward, heading));
}

INLINE vec turn_from_surfaces(const Tile *tile, int i) {
    const Box *box = &tile->grid->box;
    const wide gap = load(tile->gap + i);
    vec sum = vec_only(less(gap, splat(FLT_MAX)),
                       turn_from_surface(tile, i, minimum(gap, splat(FARTHEST)), outward_of(tile, i)));
    const vec position = position_of(tile, i);
    for (int axis = 0; axis < DIMENSIONS && box->edges == EDGES_TURN; axis++) {
        const wide far = sub(splat(box->size[axis]), position.at[axis]);
        vec inward = vec_zero();
        inward.at[axis] = choose(less(far, position.at[axis]), splat(-1), splat(1));
        sum = plus(sum, turn_from_surface(tile, i, minimum(position.at[axis], far), inward));
    }
    return sum;
}

static vec kick_heading(const Tile *tile, int i) {
    const vec attraction = sum_of(tile, i, COHESION), alignment = sum_of(tile, i, ALIGNMENT),
              surfaces = turn_from_surfaces(tile, i);
    log_force(tile, "alignment", alignment);
    log_force(tile, "cohesion", attraction);
    log_force(tile, "surfaces", surfaces);

    const RandomBits side_bits = random_bits(tile->key, id_of(tile, i), BURST_DRAW_SIDE);
    const vec heading = heading_of(tile, i);
    const wide noise =
        mul(trait(tile, i, TRAIT_NOISE), normal(random_bits(tile->key, id_of(tile, i), BURST_DRAW_NOISE)));
    const vec world = cap(across(world_force(tile, i), heading), splat(TWO_PI / 4));
    const vec turn = plus(plus(plus(attraction, alignment), plus(surfaces, world)),
                          times(noise, random_side(side_bits, heading)));
    const wide radians = length(turn);
    const Angle angle = angle_of(mul(radians, splat(1 / TWO_PI)));
    return vec_choose(is_zero(heading), random_direction(side_bits),
                      plus(times(angle.cos, heading), times(angle.sin, direction(turn, radians))));
}

/* A factor with a mean of 1, whose share `spread` is a gamma variate: the mean of `terms` exponential ones,
 * from a product of as many uniform numbers. */
INLINE wide gamma_factor(wide spread, wide product, float terms) {
    return sub(sub(splat(1), spread), mul(mul(spread, splat(1 / terms)), logarithm(product)));
}

INLINE wide uniform_product(const Tile *tile, int i, uint32_t draw) {
    const RandomBits bits = random_bits(tile->key, id_of(tile, i), draw);
    return mul(positive_uniform(bits.first), positive_uniform(bits.second));
}

INLINE wide kick_duration(const Tile *tile, int i) {
    return mul(trait(tile, i, BURST_DURATION),
               gamma_factor(trait(tile, i, BURST_DURATION_SPREAD),
                            uniform_product(tile, i, BURST_DRAW_DURATION), 2));
}

INLINE wide kick_speed(const Tile *tile, int i) {
    const wide third = positive_uniform(random_bits(tile->key, id_of(tile, i), BURST_DRAW_SPEED + 1).first);
    const wide fresh = mul(trait(tile, i, TRAIT_SPEED_MAX),
                           gamma_factor(trait(tile, i, BURST_SPEED_SPREAD),
                                        mul(uniform_product(tile, i, BURST_DRAW_SPEED), third), 3));
    const RandomBits habit = random_bits(tile->key, id_of(tile, i), BURST_DRAW_HABIT);
    const wide own = last_kick_speed(tile, i), other = load(tile->strength[ALIGNMENT] + i);
    const mask keeps = both(positive(own), less(uniform(habit.first), trait(tile, i, BURST_KEEP_SPEED))),
               copies = both(positive(other), less(uniform(habit.second), trait(tile, i, BURST_COPY_SPEED)));
    return minimum(choose(copies, other, choose(keeps, own, fresh)), speed_limit(tile, i));
}

void KERNEL(vl_update_burst_coast)(Tile *tile) {
    const wide dt = splat(tile->dt);
    heed_most_influential(tile);
    EACH_GROUP(i, tile) {
        const wide drag = fading(divide(dt, trait(tile, i, BURST_DECAY)));
        const wide slowest = mul(splat(SLOWEST_GLIDE), trait(tile, i, TRAIT_SPEED_MAX));
        vec velocity = times(maximum(mul(drag, load(tile->speed + i)), slowest), heading_of(tile, i));
        wide wait = time_to_kick(tile, i), peak = last_kick_speed(tile, i);
        const mask kicks = at_most(wait, zero());
        if (any(kicks) || tile->force_log) {
            peak = choose(kicks, kick_speed(tile, i), peak);
            /* A step moves at the speed of its middle. */
            const wide speed = maximum(mul(root(drag), peak), slowest);
            velocity = vec_choose(kicks, times(speed, kick_heading(tile, i)), velocity);
            wait = choose(kicks, maximum(add(wait, kick_duration(tile, i)), zero()), wait);
        }
        store_state(tile, i, BURST_STARTED, splat(1));
        store_state(tile, i, BURST_PEAK, peak);
        store_state(tile, i, BURST_WAIT, sub(wait, dt));
        tile_store(tile->desired_velocity, i, velocity);
    }
}
