/* The stages that a tile of boids goes through in a step. */
#ifndef VOLERY_KERNELS_STAGES_H
#define VOLERY_KERNELS_STAGES_H

#include "base/hash.h"
#include "geometry/obstacles.h"
#include "models/neighbor_sums.h"

/* The radius of an influence that acts everywhere. */
#define ENDLESS_RADIUS 1e18F

#define NO_ID UINT32_MAX

/* An agent that is more than this many strides from every obstacle can skip the collision test. */
#define SAFE_STRIDES 1.25F

/* An attractor, repulsor, tether, goal or wind; also the pointer, and a leader's pull. */
typedef struct Influence {
    volery_influence shown;
    Curve curve;
    unsigned species;    /* a bit for each that it acts on */
    bool by_fear;        /* each boid's own fear.weight takes the place of the weight */
    uint32_t carrier_id; /* the boid that it is attached to, and does not act on; or NO_ID */
    float aim[3];        /* where that boid is to fly, or zero */
} Influence;

/* The arrays that a step reads, and the one that it writes. */
typedef struct StepBuffers {
    const Grid *grid; /* the boids' old state, sorted */
    Agents *boids;    /* their new state, in the grid's order */
    const Obstacles *obstacles;
    GLOBAL const Influence *influences;
    size_t influence_count;
    const Agents *predators;
    const AabbTree *predator_tree;
} StepBuffers;

static inline uint64_t step_key(const StepParameters *step, Purpose purpose) {
    return random_key(step->seed, step->step, purpose);
}

/* Steps the sorted boids from `first`, a multiple of TILE_SIZE, to before `end`. `tile` is scratch space.
 * With a force log, it only computes the new velocity of the boid at `first`, and changes nothing. */
typedef void StepKernel(const StepParameters *step, const StepBuffers *buffers, size_t first, size_t end,
                        Tile *tile);
StepKernel KERNEL(vl_step_boids);

/* A device's program has only the parts that its scene needs, and never PART_CPU. */
enum {
    PART_FLOCK = 1,
    PART_FORMATION = 2,
    PART_OBSTACLES = 4,
    PART_DETOURS = 8,
    PART_PREDATORS = 16,
    PART_CPU = 32,
    ALL_PARTS = 63
};
#define HAS_PART(part) (KNOWN(PARTS, ALL_PARTS) & (part))

typedef void Stage(const StepParameters *step, Tile *tile);

/* Steps predators or leaders. The tile holds their traits of motion, and their aim (or zero) as the desired
 * velocity. */
Stage KERNEL(vl_step_others);

/* Stages that add to the world's force, or to what the model senses. */
Stage KERNEL(vl_offset_sums), KERNEL(vl_keep_formation), KERNEL(vl_add_wall_force), KERNEL(vl_avoid_species),
    KERNEL(vl_add_influence_forces), KERNEL(vl_flee_predators), KERNEL(vl_add_host_force),
    KERNEL(vl_find_nearest_surface);

/* Stages that turn a model's desired velocity into a new state. */
Stage KERNEL(vl_steer_informed), KERNEL(vl_follow_leader_path), KERNEL(vl_apply_reaction_time),
    KERNEL(vl_wander), KERNEL(vl_avoid_obstacles), KERNEL(vl_limit_turn), KERNEL(vl_limit_speed),
    KERNEL(vl_limit_pitch), KERNEL(vl_follow_cues), KERNEL(vl_waive_limits), KERNEL(vl_move);

/* The direction in which to fly to a place at this offset: straight there, or round what is in the way. */
vec KERNEL(vl_way_to)(const StepParameters *step, const Tile *tile, int i, vec offset, float arrival);

/* Extreme parameters can ask for a velocity whose square would overflow. Only its direction matters then. */
INLINE vec bounded_desired_velocity(const Tile *tile, int i) {
    const vec desired = desired_velocity_of(tile, i);
    wide largest = zero();
    EACH_AXIS(axis) largest = maximum(largest, absolute(desired.at[axis]));
    return times(choose(less(splat(0x1p56F), largest), splat(0x1p-70F), splat(1)), desired);
}

/* The horizontal direction of a vector, with y up; zero for a vertical one. */
INLINE vec level_of(vec a) {
    a.at[1] = zero();
    return unit(a);
}

/* The steepest pitch is given by its cosine, which is 0 for no limit, and its sine. */
INLINE mask is_too_steep(vec velocity, wide pitch_cos, wide pitch_sin) {
    return both(positive(pitch_cos), less(mul(pitch_sin, length(velocity)), absolute(velocity.at[1])));
}

INLINE vec at_pitch(vec velocity, vec level, wide pitch_cos, wide pitch_sin) {
    vec way = times(pitch_cos, level);
    way.at[1] = choose(less(velocity.at[1], zero()), negate(pitch_sin), pitch_sin);
    return times(length(velocity), way);
}

INLINE wide_int species_of(const Tile *tile, int i) {
    return tile->from->species ? int_load(tile->from->species + tile->first + i) : int_splat(0);
}

/* The bounds of a tile's boids from `from` to before `to`, and `reach` beyond. */
Aabb KERNEL(vl_tile_aabb)(const Tile *tile, int from, int to, float reach);

#endif
