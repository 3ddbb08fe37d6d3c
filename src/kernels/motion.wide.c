/* The stages that every boids model shares after its update, from a boid's own preference to the move. */
#include "kernels/stages.h"
#include "simd/random.h"

/* The most that a checkpoint holds. */
#define LARGEST_STEERING 1e18F

/* Ids times the golden ratio fall evenly, so any run of ids has very nearly the informed share. */
void KERNEL(vl_steer_informed)(const StepParameters *step, Tile *tile) {
    if (step->traits->largest[TRAIT_INFORMED_SHARE] == 0) return;
    EACH_GROUP(i, tile) {
        const mask informed = less(uniform(int_mul(id_of(tile, i), int_splat(0x9e3779b9U))),
                                   trait(tile, i, TRAIT_INFORMED_SHARE));
        const vec desired = bounded_desired_velocity(tile, i);
        vec way = unit(desired);
        EACH_AXIS(axis) way.at[axis] = add(way.at[axis], trait(tile, i, TRAIT_PREFERENCE + axis));
        tile_store(tile->desired_velocity, i,
                   vec_choose(informed, times(length(desired), unit(way)), desired_velocity_of(tile, i)));
    }
}

/* Top speed along the aim, which takes a reference step to reach. A shorter step must go round to an aim that
 * is behind: straight back, the speed limits would restore the old velocity. */
static vec towards_aim(const StepParameters *step, const Tile *tile, int i, vec aim) {
    const wide steps = trait(tile, i, TRAIT_STEP_RATIO), speed = trait(tile, i, TRAIT_SPEED_MAX);
    if (!any(less(steps, splat(1)))) return times(speed, aim);
    const vec heading = heading_of(tile, i), velocity = velocity_of(tile, i), side = across(aim, heading);
    const vec sideways = vec_choose(
        less(dot(side, side), splat(1e-10F)),
        random_side(random_bits(step_key(step, PURPOSE_SIDE), id_of(tile, i), 0), heading), unit(side));
    const vec target = times(speed, vec_choose(less(dot(aim, heading), zero()), sideways, aim));
    return plus(velocity, times(steps, minus(target, velocity)));
}

void KERNEL(vl_follow_leader_path)(const StepParameters *step, Tile *tile) {
    for (size_t index = 0; index < tile->buffers->influence_count; index++) {
        GLOBAL const Influence *influence = &tile->buffers->influences[index];
        const vec aim = unit(vec_splat(influence->aim));
        if (influence->carrier_id == NO_ID || any(is_zero(aim))) continue;
        EACH_GROUP(i, tile) {
            const mask leads = int_equal(id_of(tile, i), int_splat(influence->carrier_id));
            if (any(leads))
                tile_store(tile->desired_velocity, i,
                           vec_choose(leads, towards_aim(step, tile, i, aim), desired_velocity_of(tile, i)));
        }
    }
}

/* A first-order lag on the steering, which is the change of velocity. It is stored per reference step,
 * because the next step may have another length. */
void KERNEL(vl_apply_reaction_time)(const StepParameters *step, Tile *tile) {
    if (!tile->from->steering[0]) return;
    const bool one_speed = !(step->features & HAS_SPEED_RANGE);
    const float steps = step->traits->values[0][TRAIT_STEP_RATIO];
    EACH_GROUP(i, tile) {
        const vec velocity = velocity_of(tile, i), desired = bounded_desired_velocity(tile, i);
        const vec at_top_speed = times(trait(tile, i, TRAIT_SPEED_MAX),
                                       vec_choose(is_zero(desired), heading_of(tile, i), unit(desired)));
        const vec requested = minus(one_speed ? at_top_speed : desired, velocity);
        const vec before = times(splat(steps), vec_load(tile->from->steering, tile->first + (size_t)i));
        const vec applied = plus(requested, times(trait(tile, i, TRAIT_LAG), minus(before, requested)));
        if (!tile->force_log && steps > 0)
            vec_store(tile->to->steering, tile->first + (size_t)i,
                      vec_within(times(splat(1 / steps), applied), LARGEST_STEERING));
        tile_store(tile->desired_velocity, i, plus(velocity, applied));
    }
}

INLINE vec turned_aside(vec velocity, wide turns, uint64_t key, wide_int id) {
    const Angle turn = angle_of(turns);
    const vec side = DIMENSIONS == 2
                         ? quarter_turn(velocity)
                         : times(length(velocity), random_side(random_bits(key, id, 1), unit(velocity)));
    return plus(times(turn.cos, velocity), times(turn.sin, side));
}

/* In space, a turn that spans several steps needs a fixed axis: random_side flips where a heading crosses the
 * equator, and would hold it there. A random axis turns a heading by two thirds of the squared angle. */
INLINE vec turned_about_axis(vec velocity, wide turns, uint64_t key, wide_int id) {
    const Angle turn = angle_of(mul(turns, splat(1.22474487F)));
    const vec axis = random_direction(random_bits(key, id, 1)), radial = across(velocity, axis);
    vec tangent;
    EACH_AXIS(part) {
        const int next = (part + 1) % DIMENSIONS, last = (part + 2) % DIMENSIONS;
        tangent.at[part] = sub(mul(axis.at[next], velocity.at[last]), mul(axis.at[last], velocity.at[next]));
    }
    return plus(velocity, plus(times(sub(turn.cos, splat(1)), radial), times(turn.sin, tangent)));
}

static void wander_by(const WanderDraw *draw, uint64_t key, Tile *tile) {
    const bool about_axis = DIMENSIONS == 3 && draw->partial;
    const wide weight = splat(draw->weight);
    EACH_GROUP(i, tile) {
        const wide spread = mul(weight, trait(tile, i, TRAIT_WANDER));
        if (!any(positive(spread))) continue;
        const vec desired = bounded_desired_velocity(tile, i);
        const wide_int id = id_of(tile, i);
        const wide turns = mul(spread, normal(random_bits(key, id, 0)));
        const vec turned =
            about_axis ? turned_about_axis(desired, turns, key, id) : turned_aside(desired, turns, key, id);
        tile_store(tile->desired_velocity, i,
                   vec_choose(positive(spread), turned, desired_velocity_of(tile, i)));
    }
}

void KERNEL(vl_wander)(const StepParameters *step, Tile *tile) {
    const WanderPlan *plan = &step->wander;
    UNROLL_ON_DEVICE for (int draw = 0; draw < (int)LENGTH(plan->draws); draw++) if (draw < plan->count)
        wander_by(&plan->draws[draw], random_key(step->seed, plan->draws[draw].index, PURPOSE_WANDER), tile);
}

void KERNEL(vl_limit_turn)(const StepParameters *step, Tile *tile) {
    EACH_GROUP(i, tile) {
        const wide widest = trait(tile, i, TRAIT_TURN_CHORD2);
        if (!any(less(widest, splat(FLT_MAX)))) continue;
        const vec desired = bounded_desired_velocity(tile, i), heading = heading_of(tile, i);
        const wide speed = length(desired);
        const vec wanted = direction(desired, speed), chord = minus(wanted, heading);
        const mask too_sharp =
            but_not(less(widest, dot(chord, chord)), either(is_zero(heading), is_zero(wanted)));
        if (!any(too_sharp)) continue;

        /* Straight back, rounding would pick the side, and it would favour an axis. */
        vec side = across(wanted, heading);
        const mask reverses = both(less(dot(side, side), splat(1e-12F)), less(dot(wanted, heading), zero()));
        side = unit(across(side, heading));
        if (any(reverses))
            side = vec_choose(
                reverses, random_side(random_bits(step_key(step, PURPOSE_SIDE), id_of(tile, i), 0), heading),
                side);
        const vec turned =
            plus(times(trait(tile, i, TRAIT_TURN_COS), heading), times(trait(tile, i, TRAIT_TURN_SIN), side));
        tile_store(tile->desired_velocity, i,
                   vec_choose(too_sharp, times(speed, turned), desired_velocity_of(tile, i)));
    }
}

void KERNEL(vl_limit_speed)(const StepParameters *step, Tile *tile) {
    EACH_GROUP(i, tile) {
        const vec desired = bounded_desired_velocity(tile, i);
        const wide speed = length(desired), lowest = trait(tile, i, TRAIT_SPEED_MIN);
        vec velocity = times(divide(clamp(speed, lowest, speed_limit(tile, i)), speed), desired);
        const mask stalled = less(speed, splat(SHORTEST));
        if (any(stalled)) {
            const vec heading = heading_of(tile, i);
            const vec waking =
                random_direction(random_bits(step_key(step, PURPOSE_WAKING), id_of(tile, i), 0));
            velocity =
                vec_choose(stalled, times(lowest, vec_choose(is_zero(heading), waking, heading)), velocity);
        }
        tile_store(tile->desired_velocity, i, velocity);
    }
}

/* Redoes the move of the lanes that may meet an obstacle. */
static void move_colliding_lanes(const Tile *tile, int i, mask close, vec start, vec move_velocity) {
    for (int lane = 0; lane < LANES; lane++) {
        if (!(lane_bits(close) >> lane & 1)) continue;
        float position[3] = {0}, velocity[3] = {0};
        EACH_AXIS(axis)
            position[axis] = lane_of(start.at[axis], lane),
            velocity[axis] = lane_of(move_velocity.at[axis], lane);
        vl_move_with_collisions(tile->buffers->obstacles, tile->dt, position, velocity);
        write_row(tile->to->position, tile->first + (size_t)(i + lane), position);
        write_row(tile->to->velocity, tile->first + (size_t)(i + lane), velocity);
    }
}

/* A start file may hold any speed, but a stride must stay within what the obstacles were searched for. */
INLINE vec old_velocity(const Tile *tile, int i) {
    const wide limit = speed_limit(tile, i);
    return vec_choose(less(limit, load(tile->speed + i)), times(limit, heading_of(tile, i)),
                      velocity_of(tile, i));
}

/* After a move along the old velocity, each boid that did not bounce takes its new velocity. */
INLINE void apply_desired_velocity(const Tile *tile, int i, vec move_velocity) {
    const vec after = vec_load(tile->to->velocity, tile->first + (size_t)i);
    vec_store(tile->to->velocity, tile->first + (size_t)i,
              vec_choose(is_zero(minus(after, move_velocity)), desired_velocity_of(tile, i), after));
}

void KERNEL(vl_move)(const StepParameters *step, Tile *tile) {
    const Box box = step->box;
    EACH_GROUP(i, tile) {
        const vec move_velocity = tile->moves_first ? old_velocity(tile, i) : desired_velocity_of(tile, i);
        const vec start = position_of(tile, i), stride = times(splat(tile->dt), move_velocity);
        vec velocity = move_velocity;
        vec_store(tile->to->position, tile->first + (size_t)i, move_in_box(&box, start, stride, &velocity));
        vec_store(tile->to->velocity, tile->first + (size_t)i, velocity);
        if (HAS_PART(PART_OBSTACLES) && tile->buffers->obstacles->count > 0) {
            const mask close =
                both(first_lanes((uint32_t)(tile->count - i)),
                     at_most(load(tile->clearance + i), mul(splat(SAFE_STRIDES), length(stride))));
            if (any(close)) move_colliding_lanes(tile, i, close, start, move_velocity);
        }
        if (tile->moves_first) apply_desired_velocity(tile, i, move_velocity);
    }
}
