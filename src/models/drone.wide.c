/* The drone model's update: a desired velocity that is recomputed periodically from delayed messages, and an
 * inertial body that follows it. */
#include "models/drone.h"
#include "models/refine.h"
#include "simd/random.h"

/* The sensor's error is a damped spring that noise drives. */
#define SENSOR_DAMPING 0.1F
#define SENSOR_STIFFNESS 0.01054F

/* A renewal too slow for that spring would let the error grow without end. */
#define WORST_ERROR 1e6F

enum { DRAW_WIND, DRAW_SENSOR };

INLINE int at_vector(int vector) { return drone_column(vector, DIMENSIONS); }

static int messages_in_transit(const Tile *tile) {
    return (int)drone_messages(tile->traits[DRONE_DELAY][0], tile->traits[DRONE_RENEWAL][0]);
}

/* The fastest approach from which a drone can still stop in this distance. */
INLINE wide safe_speed(const Tile *tile, int i, int curve, wide distance) {
    const wide braking_distance = maximum(sub(distance, trait(tile, i, curve)), zero());
    const wide braking = trait(tile, i, curve + 1), gain = trait(tile, i, curve + 2);
    const wide knee = divide(braking, gain), linear = mul(braking_distance, gain);
    const wide squared = sub(mul(mul(splat(2), braking), braking_distance), square(knee));
    return choose(less(linear, knee), linear, root(maximum(squared, zero())));
}

/* The part of a difference in velocity that is beyond what is allowed. */
INLINE vec excess_of(vec difference, wide allowed) {
    const wide size = length(difference);
    return times(maximum(sub(size, allowed), zero()), direction(difference, size));
}

INLINE vec measured_velocity(const Tile *tile, int i) {
    return plus(velocity_of(tile, i), load_state_vec(tile, i, at_vector(DRONE_VELOCITY_ERROR)));
}

/* What has arrived from a drone: its place, from where it truly is now, and its velocity. */
typedef struct DroneMessage {
    vec position, velocity;
} DroneMessage;

INLINE vec vector_of(const Agents *agents, uint32_t agent, int vector) {
    vec value;
    EACH_AXIS(axis) value.at[axis] = splat(agents->state[at_vector(vector) + axis][agent]);
    return value;
}

INLINE DroneMessage message_from(const Agents *agents, uint32_t agent, int messages) {
    const int oldest = DRONE_SENT + 2 * (messages - 1);
    if (messages > 0 && agents->state[0][agent] != 0)
        return (DroneMessage){minus(vector_of(agents, agent, oldest), vector_of(agents, agent, DRONE_TRAVEL)),
                              vector_of(agents, agent, oldest + 1)};
    vec velocity = vector_of(agents, agent, DRONE_VELOCITY_ERROR);
    EACH_AXIS(axis) velocity.at[axis] = add(velocity.at[axis], splat(agents->velocity[axis][agent]));
    return (DroneMessage){vector_of(agents, agent, DRONE_POSITION_ERROR), velocity};
}

/* One cluster's radio. Its sums are of repulsion and of friction, each with the largest term as its unit. */
typedef struct Radio {
    ClusterSums cluster_sums;
    const Tile *tile;
    int i;
    wide largest[2];
    FixedSum sums[2][DIMENSIONS];
} Radio;

INLINE void add_term(Radio *radio, Rule rule, mask received, vec term) {
    term = times(lane_term_scale(radio->largest[rule]), cap(term, radio->largest[rule]));
    EACH_AXIS(axis) fixed_sum_add(&radio->sums[rule][axis], to_int(only(received, term.at[axis])));
}

static void add_message_terms(Radio *radio, uint32_t agent, vec offset, const mask received[2]) {
    const Tile *tile = radio->tile;
    const int i = radio->i;
    const DroneMessage message = message_from(tile->from, agent, messages_in_transit(tile));
    offset = minus(plus(offset, message.position), load_state_vec(tile, i, at_vector(DRONE_POSITION_ERROR)));
    const wide distance = length(offset);
    vec away = minus(vec_zero(), direction(offset, distance));
    if (any(both(received[SEPARATION], is_zero(away)))) {
        const uint64_t key = tile->plan->coincident_key;
        const vec coincident = minus(random_direction(random_bits(key, id_of(tile, i), 0)),
                                     random_direction(random_bits(key, int_splat(tile->from->id[agent]), 0)));
        away = vec_choose(is_zero(away), unit(coincident), away);
    }
    const wide depth = maximum(sub(trait(tile, i, DRONE_REPULSION_RADIUS), distance), zero());
    add_term(radio, SEPARATION, received[SEPARATION],
             times(mul(trait(tile, i, DRONE_REPULSION_GAIN), depth), away));

    const wide allowed =
        maximum(trait(tile, i, DRONE_FRICTION_SLACK), safe_speed(tile, i, DRONE_FRICTION_CURVE, distance));
    add_term(radio, ALIGNMENT, received[ALIGNMENT],
             excess_of(minus(message.velocity, measured_velocity(tile, i)), allowed));
}

static bool receive_batch(void *context, const CandidateBatch *batch) {
    Radio *radio = context;
    const Tile *tile = radio->tile;
    const wide_int id = id_of(tile, radio->i);
    const wide loss = trait(tile, radio->i, DRONE_LOSS);
    for (int index = 0; index < batch->count; index++) {
        const uint32_t agent = batch->agents[index], sender = tile->from->id[agent];
        mask missed = int_equal(id, int_splat(sender)), received[2];
        if (any(positive(loss)))
            missed = either(missed, less(uniform(random_bits(~tile->key, id, sender).first), loss));
        Pair pair;
        for (int rule = SEPARATION; rule <= ALIGNMENT; rule++) {
            const NeighborFilter *filter = &radio->cluster_sums.filter[rule];
            pair = make_pair(tile->grid, filter, agent, extra_checks(filter, batch));
            received[rule] = but_not(pair.seen, missed);
        }
        add_message_terms(radio, agent, pair.offset, received);
    }
    return true;
}

/* A limit far above what the gain can reach would round every term to nothing. */
INLINE wide largest_repulsion(const Tile *tile, int i) {
    const wide limit = trait(tile, i, DRONE_REPULSION_MAX_SPEED);
    const wide reached = mul(trait(tile, i, DRONE_REPULSION_GAIN), trait(tile, i, DRONE_REPULSION_RADIUS));
    return choose(less(mul(reached, splat(FULL_TERM / MIN_TERM_UNITS)), limit), reached, limit);
}

/* Fills the tile's sums for separation and alignment with repulsion and friction. */
static void receive_messages(Tile *tile) {
    Radio radio = {.tile = tile};
    const Grid *grid = tile->grid;
    Cluster cluster;
    KERNEL(vl_begin_sums)(&radio.cluster_sums, tile->plan, tile);
    for (ClusterCursor cursor = clusters_in(grid, tile->first, tile->first + (size_t)tile->count);
         next_cluster(grid, &cursor, &cluster);) {
        const int i = radio.i = place_in_tile(tile, &cluster);
        radio.largest[SEPARATION] = largest_repulsion(tile, i);
        radio.largest[ALIGNMENT] = mul(splat(2), speed_limit(tile, i));
        EACH_AXIS(axis) radio.sums[SEPARATION][axis] = radio.sums[ALIGNMENT][axis] = fixed_sum_zero();
        KERNEL(vl_init_filters)(&radio.cluster_sums, &cluster);
        VISIT_CANDIDATES(&radio.cluster_sums, receive_batch, &radio);
        for (int rule = SEPARATION; rule <= ALIGNMENT; rule++)
            EACH_AXIS(axis)
                store(tile->sum[rule][axis] + i,
                      divide(fixed_sum_value(radio.sums[rule][axis]), lane_term_scale(radio.largest[rule])));
    }
}

/* A surface acts as a neighbour that flies away from it. */
INLINE vec surface_velocity(const Tile *tile, int i, wide gap, vec outward) {
    const vec difference =
        minus(times(trait(tile, i, DRONE_WALL_SPEED), outward), measured_velocity(tile, i));
    return excess_of(difference, safe_speed(tile, i, DRONE_WALL_CURVE, gap));
}

INLINE vec wall_velocity(const Tile *tile, int i) {
    const Box *box = &tile->grid->box;
    const vec position = plus(position_of(tile, i), load_state_vec(tile, i, at_vector(DRONE_POSITION_ERROR)));
    vec sum = vec_zero();
    for (int axis = 0; axis < DIMENSIONS && box->edges == EDGES_TURN; axis++) {
        const wide far = sub(splat(box->size[axis]), position.at[axis]);
        vec inward = vec_zero();
        inward.at[axis] = choose(less(far, position.at[axis]), splat(-1), splat(1));
        sum = plus(sum, surface_velocity(tile, i, minimum(position.at[axis], far), inward));
    }
    return sum;
}

static vec compute_desired_velocity(const Tile *tile, int i) {
    const wide speed = trait(tile, i, TRAIT_SPEED_MAX), gap = load(tile->gap + i);
    const vec cruise = times(speed, unit(measured_velocity(tile, i)));
    const vec repulsion = sum_of(tile, i, SEPARATION);
    const vec friction = times(trait(tile, i, DRONE_FRICTION), sum_of(tile, i, ALIGNMENT));
    const vec obstacle = surface_velocity(tile, i, minimum(gap, splat(FARTHEST)), outward_of(tile, i));
    const vec surfaces = plus(wall_velocity(tile, i), vec_only(less(gap, splat(FLT_MAX)), obstacle));
    log_force(tile, "separation", repulsion);
    log_force(tile, "alignment", friction);
    log_force(tile, "cruise", cruise);
    log_force(tile, "surfaces", surfaces);
    return times(speed,
                 unit(plus(plus(plus(cruise, repulsion), plus(friction, surfaces)), world_force(tile, i))));
}

/* A drone that has never sent anything is taken to have been as it is now. */
static void send_state(const Tile *tile, int i) {
    const mask has_sent = positive(load_state(tile, i, 0));
    const vec travel = load_state_vec(tile, i, at_vector(DRONE_TRAVEL));
    const DroneMessage now = {load_state_vec(tile, i, at_vector(DRONE_POSITION_ERROR)),
                              measured_velocity(tile, i)};
    DroneMessage moved = now;
    for (int sent = DRONE_SENT; sent < DRONE_SENT + 2 * messages_in_transit(tile); sent += 2) {
        store_state_vec(tile, i, at_vector(sent), moved.position);
        store_state_vec(tile, i, at_vector(sent + 1), moved.velocity);
        moved.position =
            vec_choose(has_sent, minus(load_state_vec(tile, i, at_vector(sent)), travel), now.position);
        moved.velocity = vec_choose(has_sent, load_state_vec(tile, i, at_vector(sent + 1)), now.velocity);
    }
    store_state(tile, i, 0, splat(1));
}

static void drift_sensors(const Tile *tile, int i, wide time) {
    const vec position = load_state_vec(tile, i, at_vector(DRONE_POSITION_ERROR));
    vec velocity = load_state_vec(tile, i, at_vector(DRONE_VELOCITY_ERROR));
    const vec pull = plus(times(splat(SENSOR_DAMPING), velocity), times(splat(SENSOR_STIFFNESS), position));
    const wide noise = root(mul(splat(2 * SENSOR_DAMPING), mul(trait(tile, i, DRONE_SENSOR_NOISE), time)));
    velocity = plus(minus(velocity, times(time, pull)),
                    times(noise, normal_vector(tile->key, id_of(tile, i), DRAW_SENSOR)));
    store_state_vec(tile, i, at_vector(DRONE_VELOCITY_ERROR), vec_within(velocity, WORST_ERROR));
    store_state_vec(tile, i, at_vector(DRONE_POSITION_ERROR),
                    vec_within(plus(position, times(time, velocity)), WORST_ERROR));
}

void KERNEL(vl_update_drone)(Tile *tile) {
    const wide dt = splat(tile->dt);
    const float steps = tile->dt > 0 ? tile->traits[DRONE_RENEWAL][0] / tile->dt + 0.5F : 1;
    const uint64_t period = steps > 1 ? (uint64_t)steps : 1;
    const bool renews = tile->step % period == 0;
    tile->moves_first = true;
    if (renews || tile->force_log) receive_messages(tile);
    EACH_GROUP(i, tile) {
        vec desired = load_state_vec(tile, i, at_vector(DRONE_DESIRED_VELOCITY)),
            travel = load_state_vec(tile, i, at_vector(DRONE_TRAVEL));
        if (renews) {
            store_state_vec(tile, i, at_vector(DRONE_DESIRED_VELOCITY),
                            desired = compute_desired_velocity(tile, i));
            send_state(tile, i);
            drift_sensors(tile, i, splat((float)period * tile->dt));
            travel = vec_zero();
        } else if (tile->force_log) {
            (void)compute_desired_velocity(tile, i);
        }
        const vec velocity = velocity_of(tile, i);
        store_state_vec(tile, i, at_vector(DRONE_TRAVEL), plus(travel, times(dt, velocity)));

        const vec thrust =
            cap(over(minus(desired, measured_velocity(tile, i)), trait(tile, i, DRONE_RESPONSE)),
                trait(tile, i, DRONE_ACCELERATION));
        const wide gust = root(mul(mul(splat(2), trait(tile, i, TRAIT_NOISE)), dt));
        const vec wind = times(gust, normal_vector(tile->key, id_of(tile, i), DRAW_WIND));
        tile_store(tile->desired_velocity, i, plus(velocity, plus(times(dt, thrust), wind)));
    }
}
