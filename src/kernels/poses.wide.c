/* Advances poses along the boids' paths, and writes them as transforms. */
#include "kernels/poses.h"

#include <string.h>

#include "simd/maths.h"
#include "simd/transpose.h"

/* Rates are for a reference step. */
#define LEVELING_ROLL 0.05F /* radians, at most */
#define BANK_BY_TURN 30.0F  /* a turn of 2 degrees banks by about 45 */
#define MAX_BANK 1.7F       /* 60 degrees */
#define BANK_EASING 0.15F
#define RESTING_EASING 0.3F

/* Below this share of the full speed a boid hovers, and its velocity is mostly jitter. */
#define HOVERING_SPEED 0.02F

/* A pose has three dimensions in a flat world too. */
typedef struct vec3 {
    wide x, y, z;
} vec3;

typedef struct Pose {
    vec3 heading, level;
    wide bank, phase;
} Pose;

INLINE vec3 vec3_of(vec a) {
    return (vec3){a.at[0], a.at[1], DIMENSIONS == 3 ? a.at[DIMENSIONS - 1] : zero()};
}
INLINE vec3 vec3_times(wide factor, vec3 a) {
    return (vec3){mul(factor, a.x), mul(factor, a.y), mul(factor, a.z)};
}
INLINE wide vec3_dot(vec3 a, vec3 b) { return add(add(mul(a.x, b.x), mul(a.y, b.y)), mul(a.z, b.z)); }

/* a + factor * b */
INLINE vec3 vec3_add(vec3 a, wide factor, vec3 b) {
    return (vec3){add(a.x, mul(factor, b.x)), add(a.y, mul(factor, b.y)), add(a.z, mul(factor, b.z))};
}

INLINE vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){sub(mul(a.y, b.z), mul(a.z, b.y)), sub(mul(a.z, b.x), mul(a.x, b.z)),
                  sub(mul(a.x, b.y), mul(a.y, b.x))};
}

INLINE vec3 vec3_choose(mask which, vec3 yes, vec3 no) {
    return (vec3){choose(which, yes.x, no.x), choose(which, yes.y, no.y), choose(which, yes.z, no.z)};
}

/* For a vector of about unit length, or one that has cancelled out. */
INLINE vec3 vec3_unit_or(vec3 a, vec3 otherwise) {
    const wide size2 = vec3_dot(a, a), least = splat(1e-6F);
    return vec3_choose(less(least, size2), vec3_times(divide(splat(1), root(maximum(size2, least))), a),
                       otherwise);
}

INLINE vec3 world_up(void) { return (vec3){zero(), splat(DIMENSIONS == 3), splat(DIMENSIONS == 2)}; }
INLINE vec3 x_axis(void) { return (vec3){splat(1), zero(), zero()}; }

/* The unit vector across the heading that is nearest to `wanted`; failing that, to the world's up, or to x.
 */
INLINE vec3 level_across(vec3 heading, vec3 wanted) {
    if (DIMENSIONS == 2) return world_up();
    vec3 level = vec3_add(wanted, negate(vec3_dot(wanted, heading)), heading);
    const mask lost = less(vec3_dot(level, level), splat(1e-3F));
    if (any(lost)) {
        const vec3 spare = vec3_choose(less(absolute(heading.y), splat(0.99F)), world_up(), x_axis());
        level = vec3_choose(lost, vec3_add(spare, negate(vec3_dot(spare, heading)), heading), level);
    }
    return vec3_times(divide(splat(1), root(vec3_dot(level, level))), level);
}

INLINE wide pose_mix(wide from, wide to, wide share) { return add(from, mul(share, sub(to, from))); }

INLINE vec3 vec3_mix(vec3 from, vec3 to, wide share) {
    return (vec3){pose_mix(from.x, to.x, share), pose_mix(from.y, to.y, share),
                  pose_mix(from.z, to.z, share)};
}

INLINE wide within_cycle(wide phase) {
    phase = sub(phase, nearest_whole(phase));
    return minimum(add(phase, only(less(phase, zero()), splat(1))), splat(1 - 0x1p-24F));
}

INLINE Pose load_pose(float *const *columns, size_t row) {
    return (Pose){vec3_of(vec_load(columns + POSE_HEADING, row)),
                  DIMENSIONS == 3 ? vec3_of(vec_load(columns + POSE_LEVEL, row)) : world_up(),
                  load(columns[POSE_BANK] + row), load(columns[POSE_PHASE] + row)};
}

INLINE void store_pose(float *const *columns, size_t row, Pose pose) {
    const wide values[POSE_COLUMNS] = {pose.phase,     pose.bank,    pose.heading.x, pose.heading.y,
                                       pose.heading.z, pose.level.x, pose.level.y,   pose.level.z};
    UNROLL for (int c = 0; c < pose_columns(DIMENSIONS); c++) store(columns[c] + row, values[c]);
}

/* Loads from a column of the host's, and reads nothing at or past `end`. */
INLINE wide load_unpadded(const void *column, size_t row, size_t end) {
    if (row + LANES <= end) return load((const float *)column + row);
    float padded[LANES] = {0};
    memcpy(padded, (const float *)column + row, (end - row) * sizeof(float));
    return load(padded);
}

INLINE vec vec_load_unpadded(const float *const columns[3], size_t row, size_t end) {
    vec a;
    EACH_AXIS(axis) a.at[axis] = load_unpadded(columns[axis], row, end);
    return a;
}

INLINE wide_int load_unpadded_ints(const uint32_t *column, size_t row, size_t end) {
    if (row + LANES <= end) return int_load(column + row);
    uint32_t padded[LANES] = {0};
    memcpy(padded, column + row, (end - row) * sizeof *padded);
    return int_load(padded);
}

/* From 0 to 1. An irrational multiplier spreads neighbouring ids evenly. */
INLINE wide spread_by_id(wide_int id, uint32_t multiplier) {
    return mul(to_float(shift_right(int_mul(id, int_splat(multiplier)), 8)), splat(0x1p-24F));
}

/* Carries the level through the smallest rotation from the old heading to the new, so that a loop has no
 * flip, and then rolls it towards upright. That fades near the vertical, where upright is undefined. */
INLINE vec3 carry_level(Pose pose, vec3 heading, float elapsed) {
    const wide one_plus_cos = add(splat(1), vec3_dot(pose.heading, heading)), least = splat(1e-3F);
    const wide share =
        only(less(least, one_plus_cos), divide(vec3_dot(pose.level, heading), maximum(one_plus_cos, least)));
    const vec3 level = vec3_add(pose.level, negate(share), vec3_add(pose.heading, splat(1), heading));
    const vec3 right = vec3_cross(heading, level);
    const wide inverted = maximum(negate(level.y), zero()); /* then it rolls on the way that it leans */
    const wide pull = add(right.y, choose(less(right.y, zero()), negate(inverted), inverted));
    const wide roll =
        mul(minimum(splat(LEVELING_ROLL * elapsed), splat(1)), clamp(pull, splat(-1), splat(1)));
    return level_across(heading, vec3_add(level, roll, right));
}

INLINE vec3 bearing_by_id(wide_int id) {
    const Angle angle = angle_of(spread_by_id(id, 0xbb67ae85U));
    return DIMENSIONS == 3 ? (vec3){angle.cos, zero(), angle.sin} : (vec3){angle.cos, angle.sin, zero()};
}

/* A boid at rest keeps its bearing, and comes level. The nearer `pace` is to 1, the faster it turns its way.
 */
INLINE vec3 hovering_heading(vec3 heading, vec3 way, wide pace, float elapsed) {
    vec3 flatter = heading;
    if (DIMENSIONS == 3) flatter.y = mul(heading.y, maximum(splat(1 - RESTING_EASING * elapsed), zero()));
    return vec3_unit_or(vec3_mix(vec3_unit_or(flatter, heading), way, square(pace)), heading);
}

void KERNEL(vl_advance_poses)(const PoseTask *shared, size_t first, size_t end) {
    const PoseTask task = *shared;
    const wide per_step = splat(task.elapsed > 0 ? BANK_BY_TURN / task.elapsed : 0);
    for (size_t row = first; row < end; row += LANES) {
        const wide_int id = load_unpadded_ints(task.flock->id, row, end);
        const vec velocity = vec_load_unpadded(task.flock->velocity, row, end);
        const wide speed = length(velocity);
        const mask resting = less(speed, splat(1e-15F));
        vec3 heading = vec3_of(direction(velocity, speed));

        Pose pose = load_pose(task.before, row);
        const mask fresh = less(vec3_dot(pose.heading, pose.heading), splat(0.5F));
        if (any(fresh)) {
            pose.heading = vec3_choose(fresh, vec3_choose(resting, bearing_by_id(id), heading), pose.heading);
            pose.level = vec3_choose(fresh, level_across(pose.heading, world_up()), pose.level);
            pose.phase = choose(fresh, spread_by_id(id, 0x9e3779b9U), pose.phase);
        }
        pose.phase = within_cycle(pose.phase);
        store_pose(task.before, row, pose);
        const wide pace = minimum(mul(speed, splat(1 / (HOVERING_SPEED * task.full_speed))), splat(1));
        const mask hovering = less(pace, splat(1));
        if (any(hovering))
            heading =
                vec3_choose(hovering, hovering_heading(pose.heading, heading, pace, task.elapsed), heading);

        const wide turn = mul(per_step, vec3_dot(heading, vec3_cross(pose.heading, pose.level)));
        pose.bank = pose_mix(pose.bank, clamp(turn, splat(-MAX_BANK), splat(MAX_BANK)),
                             minimum(splat(BANK_EASING * task.elapsed), splat(1)));
        if (DIMENSIONS == 3) pose.level = carry_level(pose, heading, task.elapsed);
        pose.heading = heading;

        /* Half of the beat follows the speed, and each boid has a tempo of its own, so none stay in step. */
        const wide effort = add(splat(0.5F), minimum(mul(speed, splat(0.5F / task.full_speed)), splat(1)));
        const wide tempo = add(splat(0.9F), mul(splat(0.2F), spread_by_id(id, 0x6a09e667U)));
        const wide beats = mul(mul(effort, tempo), splat(task.beats * task.elapsed));
        pose.phase = add(pose.phase, choose(resting, zero(), beats));
        store_pose(task.after, row, pose);
    }
}

INLINE Pose blended_pose(const PoseTask *task, size_t row) {
    const Pose after = load_pose(task->after, row);
    if (task->blend == 1) return after;
    const Pose before = load_pose(task->before, row);
    const wide share = splat(task->blend);
    const vec3 heading = vec3_unit_or(vec3_mix(before.heading, after.heading, share), after.heading);
    return (Pose){heading, level_across(heading, vec3_mix(before.level, after.level, share)),
                  pose_mix(before.bank, after.bank, share), pose_mix(before.phase, after.phase, share)};
}

INLINE void write_rotations(float *to, vec3 x, vec3 y, vec3 z) {
    const wide sum[3] = {add(y.z, z.y), add(x.z, z.x), add(x.y, y.x)};
    const wide difference[3] = {sub(y.z, z.y), sub(z.x, x.z), sub(x.y, y.x)};
    const wide one = splat(1), trace = add(add(x.x, y.y), z.z), rest = sub(one, trace);
    /* Each row is a multiple of the quaternion. The one with the largest diagonal loses the fewest digits. */
    const wide rows[3][4] = {{add(rest, add(x.x, x.x)), sum[2], sum[1], difference[0]},
                             {sum[2], add(rest, add(y.y, y.y)), sum[0], difference[1]},
                             {sum[1], sum[0], add(rest, add(z.z, z.z)), difference[2]}};
    wide best[4] = {difference[0], difference[1], difference[2], add(one, trace)}, largest = best[3];
    UNROLL for (int row = 0; row < 3; row++) {
        const mask better = less(largest, rows[row][row]);
        UNROLL for (int part = 0; part < 4; part++) best[part] = choose(better, rows[row][part], best[part]);
        largest = maximum(largest, rows[row][row]);
    }
    const wide factor = divide(choose(less(best[3], zero()), splat(-0.5F), splat(0.5F)), root(largest));
    store_transposed(to, 4, mul(factor, best[0]), mul(factor, best[1]), mul(factor, best[2]),
                     mul(factor, best[3]));
}

/* Writes a whole group of rows to the starts of the arrays in `to`. */
INLINE void write_group(const PoseTask *task, size_t row, size_t end, const volery_instances *to) {
    vec place = vec_load_unpadded(task->flock->position, row, end);
    if (task->time_back < 0) {
        vec velocity = vec_load_unpadded(task->flock->velocity, row, end);
        place = move_in_box(&task->box, place, times(splat(task->time_back), velocity), &velocity);
    }
    const vec3 position = vec3_of(plus(place, vec_splat(task->offset)));
    const Pose pose = blended_pose(task, row);
    const vec3 level_right = vec3_cross(pose.heading, pose.level);
    const wide upright = divide(splat(1), root(add(splat(1), square(pose.bank))));
    const vec3 axes[3] = {pose.heading, vec3_times(upright, vec3_add(pose.level, pose.bank, level_right)),
                          vec3_times(upright, vec3_add(level_right, negate(pose.bank), pose.level))};
    if (to->matrices) {
        UNROLL for (size_t axis = 0; axis < 3; axis++) {
            const vec3 scaled = vec3_times(splat(task->scale), axes[axis]);
            store_transposed(to->matrices + 4 * axis, 16, scaled.x, scaled.y, scaled.z, zero());
        }
        store_transposed(to->matrices + 12, 16, position.x, position.y, position.z, splat(1));
    }
    if (to->positions) {
        float padded[LANES][4];
        store_transposed((float *)padded, 4, position.x, position.y, position.z, zero());
        for (size_t lane = 0; lane < LANES; lane++)
            memcpy(to->positions + 3 * lane, padded[lane], 3 * sizeof(float));
    }
    if (to->rotations) write_rotations(to->rotations, axes[0], axes[1], axes[2]);
    if (to->phases) store(to->phases, within_cycle(pose.phase));
}

void KERNEL(vl_write_poses)(const PoseTask *shared, size_t first, size_t end) {
    const PoseTask task = *shared;
    float *const arrays[] = {task.instances->matrices, task.instances->positions, task.instances->rotations,
                             task.instances->phases};
    const size_t widths[] = {16, 3, 4, 1};
    float last_group[LENGTH(arrays)][16 * LANES];
    for (size_t row = first; row < end; row += LANES) {
        const bool whole = row + LANES <= end;
        const size_t at = row - task.first_written;
        float *to[LENGTH(arrays)];
        UNROLL for (size_t i = 0; i < LENGTH(arrays); i++) to[i] = !arrays[i] ? NULL
                                                                   : whole    ? arrays[i] + at * widths[i]
                                                                              : last_group[i];
        write_group(
            &task, row, end,
            &(volery_instances){.matrices = to[0], .positions = to[1], .rotations = to[2], .phases = to[3]});
        for (size_t i = 0; !whole && i < LENGTH(arrays); i++)
            if (arrays[i]) memcpy(arrays[i] + at * widths[i], to[i], (end - row) * widths[i] * sizeof(float));
    }
}
