/* A tile: a few hundred sorted boids, which go through all the stages of a step while they are in the cache.
 */
#ifndef VOLERY_MODELS_TILE_H
#define VOLERY_MODELS_TILE_H

#include "models/traits.h"
#include "simd/vec.h"
#include "space/agents.h"
#include "volery/host.h"

/* On a device, each work-item has a tile of one boid. */
enum { TILE_SIZE = ON_DEVICE ? 1 : 256 };

/* A cluster may begin anywhere, and write all its lanes. */
typedef float TileColumn[ON_DEVICE ? 1 : TILE_SIZE + MAX_LANES];

enum { MAX_LOGGED_FORCES = 16 };

/* The forces on a tile's first boid, for volery_explain. */
typedef struct ForceLog {
    volery_force forces[MAX_LOGGED_FORCES];
    size_t count;
} ForceLog;

typedef struct Tile {
    TileColumn traits[TRAIT_COUNT];
    TileColumn heading[3], speed;
    TileColumn sum[RULE_COUNT][3]; /* of pushes, of velocities or headings, and of offsets */
    TileColumn seen[RULE_COUNT];   /* the neighbours in each sum; in separation's, with SEPARATION_UNIT */
    TileColumn
        strength[RULE_COUNT]; /* with curves, their sum over the neighbours, and then `seen` is whole */

    TileColumn knn_distance2;   /* to the k-th nearest, under that rule */
    TileColumn gap, outward[3]; /* from the nearest obstacle in sight, where the model asks; else FLT_MAX */

    TileColumn clearance;           /* to the nearest obstacle, or more than a stride */
    TileColumn force[3];            /* of the world, on the scale of a rule's weight */
    TileColumn desired_velocity[3]; /* the new velocity, as each stage leaves it */
    TileColumn cued_velocity[3];    /* the same before avoidance and the limits, where there are cues */
    const Agents *from;             /* the sorted boids; the tile's are the rows from `first` on */
    Agents *to;                     /* where those rows go after the step */
    size_t first;
    int count;
    int trait_mask[TRAIT_COUNT]; /* 0 where all boids are alike, and only the first lanes are filled */
    float dt;
    float world_damping; /* the weight of those forces of the world that steer towards a velocity */
    uint64_t step, key;  /* the key is for the model's own random numbers in this step */
    const struct NeighborPlan *plan;
    const struct Grid *grid;
    const struct StepBuffers *buffers;
    float headroom;      /* the speed limit, as a multiple of speed.max */
    bool moves_first;    /* set by an update whose boids move along their old velocity */
    ForceLog *force_log; /* or NULL */
} Tile;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared here */
#define EACH_GROUP(i, tile) for (int i = 0; (i) < KNOWN(TILE_COUNT, (tile)->count); (i) += LANES)

INLINE vec tile_load(const TileColumn *columns, int i) {
    vec a;
    EACH_AXIS(axis) a.at[axis] = load(columns[axis] + i);
    return a;
}

INLINE void tile_store(TileColumn *columns, int i, vec a) {
    EACH_AXIS(axis) store(columns[axis] + i, a.at[axis]);
}

INLINE wide trait(const Tile *tile, int i, int which) {
    return load(tile->traits[which] + (i & tile->trait_mask[which]));
}
INLINE vec position_of(const Tile *tile, int i) {
    return vec_load(tile->from->position, tile->first + (size_t)i);
}
INLINE vec velocity_of(const Tile *tile, int i) {
    return vec_load(tile->from->velocity, tile->first + (size_t)i);
}
INLINE wide_int id_of(const Tile *tile, int i) { return int_load(tile->from->id + tile->first + i); }
INLINE vec heading_of(const Tile *tile, int i) { return tile_load(tile->heading, i); }
INLINE vec world_force(const Tile *tile, int i) { return tile_load(tile->force, i); }
INLINE vec outward_of(const Tile *tile, int i) { return tile_load(tile->outward, i); }
INLINE vec desired_velocity_of(const Tile *tile, int i) { return tile_load(tile->desired_velocity, i); }
INLINE vec cued_velocity_of(const Tile *tile, int i) { return tile_load(tile->cued_velocity, i); }
INLINE vec sum_of(const Tile *tile, int i, Rule rule) { return tile_load(tile->sum[rule], i); }
INLINE wide speed_limit(const Tile *tile, int i) {
    return mul(splat(tile->headroom), trait(tile, i, TRAIT_SPEED_MAX));
}

/* A boid's memory, from this state column on. An explanation must leave it as it is. */
INLINE wide load_state(const Tile *tile, int i, int column) {
    return load(tile->from->state[column] + tile->first + i);
}
INLINE vec load_state_vec(const Tile *tile, int i, int column) {
    return vec_load(tile->from->state + column, tile->first + (size_t)i);
}
INLINE void store_state(const Tile *tile, int i, int column, wide value) {
    if (!tile->force_log) store(tile->to->state[column] + tile->first + i, value);
}
INLINE void store_state_vec(const Tile *tile, int i, int column, vec value) {
    EACH_AXIS(axis) store_state(tile, i, column + axis, value.at[axis]);
}

INLINE mask sees_any(const Tile *tile, int i, Rule rule) { return positive(load(tile->seen[rule] + i)); }
INLINE vec mean_of(const Tile *tile, int i, Rule rule) {
    return over(sum_of(tile, i, rule), load(tile->seen[rule] + i));
}

#if ON_DEVICE
#define log_force(tile, name, force) ((void)0)
#else
static inline void log_force(const Tile *tile, const char *name, vec force) {
    if (!tile->force_log) return;
    volery_force *entry = &tile->force_log->forces[tile->force_log->count++];
    *entry = (volery_force){.name = name};
    EACH_AXIS(axis) entry->vector[axis] = lane_of(force.at[axis], 0);
}
#endif

INLINE void add_force(Tile *tile, int i, vec force) {
    tile_store(tile->force, i, plus(world_force(tile, i), force));
}

/* The three rules' forces, each times its weight, added up. */
INLINE vec weighted_sum(const Tile *tile, int i, vec separation, vec alignment, vec cohesion) {
    separation = times(trait(tile, i, TRAIT_WEIGHT + SEPARATION), separation);
    alignment = times(trait(tile, i, TRAIT_WEIGHT + ALIGNMENT), alignment);
    cohesion = times(trait(tile, i, TRAIT_WEIGHT + COHESION), cohesion);
    log_force(tile, "separation", separation);
    log_force(tile, "alignment", alignment);
    log_force(tile, "cohesion", cohesion);
    return plus(plus(separation, alignment), cohesion);
}

/* Whether this step is longer than the reference step, and the factor for what a rule does in one of those.
 * `damping` is the share of the old heading that the rule replaces in a reference step. Beyond the first
 * reference step that share is taken implicitly, so that a long step ends at the rule's target, not past it.
 */
INLINE bool is_long_step(const Tile *tile) { return tile->traits[TRAIT_STEP_RATIO][0] > 1; }
INLINE wide long_step_gain(const Tile *tile, int i, wide damping) {
    const wide steps = trait(tile, i, TRAIT_STEP_RATIO);
    return divide(steps, add(splat(1), mul(sub(steps, splat(1)), clamp(damping, zero(), splat(1)))));
}

/* A model's update rule: from a tile's sums and the world's force, it sets each boid's desired velocity. */
typedef void Update(Tile *tile);

#define MODEL(name) Update KERNEL(vl_update_##name);
#include "models/registry.def"
#undef MODEL

#endif
