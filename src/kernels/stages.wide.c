/* Takes tiles of boids through the stages of a step. */
#include "kernels/stages.h"

#include "scene/variation.h"

static void fill_shared_traits(const StepParameters *step, Tile *tile) {
    UNROLL_ON_DEVICE for (int which = 0; which < TRAIT_COUNT; which++) {
        tile->trait_mask[which] = step->traits->differs[which] ? -1 : 0;
        store(tile->traits[which], splat(step->traits->values[0][which]));
    }
}

static void fill_own_traits(const StepParameters *step, Tile *tile) {
    UNROLL_ON_DEVICE for (int n = 0; n < KNOWN(OWN_TRAIT_COUNT, TRAIT_COUNT); n++) {
        const int which = KNOWN(OWN_TRAITS[n], n);
        if (!step->traits->differs[which]) continue;
        EACH_GROUP(i, tile)
            store(tile->traits[which] + i,
                  own_trait(step->traits, which, id_of(tile, i), species_of(tile, i)));
    }
}

static void find_headings(const StepParameters *step, Tile *tile) {
    EACH_GROUP(i, tile) {
        const vec velocity = velocity_of(tile, i);
        const wide speed = length(velocity);
        store(tile->speed + i, speed);
        tile_store(tile->heading, i, direction(velocity, speed));
        tile_store(tile->force, i, vec_zero());
    }
    (void)step;
}

static void sum_neighbors(const StepParameters *step, Tile *tile) {
    KERNEL(vl_sum_neighbors)(&step->plan, tile);
}

static void update(const StepParameters *step, Tile *tile) {
#define MODEL(name)                                                                                          \
    if (KNOWN(MODEL, step->model) == MODEL_INDEX_##name) KERNEL(vl_update_##name)(tile);
#include "models/registry.def"
#undef MODEL
}

/* Copies the columns that the move does not write to the new rows, and clears the host's forces. */
static void carry_over(const Tile *tile) {
    const size_t size = (size_t)KNOWN(TILE_COUNT, tile->count) * CELL_SIZE;
    UNROLL_ON_DEVICE for (int c = COLUMN_ID; c < KNOWN(END_OF_COLUMNS, end_of_columns(tile->to)); c++) {
        if (!tile->to->column[c]) continue;
        GLOBAL uint32_t *to = (GLOBAL uint32_t *)tile->to->column[c] + tile->first;
        GLOBAL const uint32_t *from = (GLOBAL const uint32_t *)tile->from->column[c] + tile->first;
        if (is_kept(tile->to, c))
            memcpy(to, from, size);
        else
            memset(to, 0, size);
    }
}

INLINE vec logged_part(const Tile *tile, bool velocity) {
    return velocity ? desired_velocity_of(tile, 0) : world_force(tile, 0);
}

static void steer(const StepParameters *step, Tile *tile) {
#define STAGE(run, name, changes_velocity, part)                                                             \
    if (HAS_PART(part)) {                                                                                    \
        const vec before = tile->force_log ? logged_part(tile, changes_velocity) : vec_zero();               \
        run(step, tile);                                                                                     \
        if (tile->force_log && sizeof(name) > 1)                                                             \
            log_force(tile, name, minus(logged_part(tile, changes_velocity), before));                       \
    }
#include "kernels/stages.def"
#undef STAGE
}

void KERNEL(vl_step_boids)(const StepParameters *step, const StepBuffers *buffers, size_t first, size_t end,
                           Tile *tile) {
    tile->buffers = buffers;
    tile->grid = buffers->grid;
    tile->from = &buffers->grid->agents;
    tile->to = buffers->boids;
    tile->plan = &step->plan;
    tile->dt = step->dt;
    tile->world_damping = step->world_damping;
    tile->step = step->step;
    tile->key = step_key(step, PURPOSE_MODEL);
    tile->headroom = step->headroom;
    tile->moves_first = false;
    fill_shared_traits(step, tile);
    for (size_t row = first; row < end; row += TILE_SIZE) {
        tile->first = row;
        tile->count = end - row < TILE_SIZE ? (int)(end - row) : TILE_SIZE;
        if (!tile->force_log) carry_over(tile);
        steer(step, tile);
        if (tile->force_log) return;
        KERNEL(vl_move)(step, tile);
    }
}

void KERNEL(vl_step_others)(const StepParameters *step, Tile *tile) {
    find_headings(step, tile);
    EACH_GROUP(i, tile) {
        vec idle = heading_of(tile, i);
        if (step->box.edges == EDGES_TURN)
            idle = plus(idle, times(mul(splat(0.5F), trait(tile, i, TRAIT_STEP_RATIO)),
                                    wall_push(&step->box, position_of(tile, i), step->wall_margin)));
        const vec aim = unit(desired_velocity_of(tile, i));
        tile_store(tile->desired_velocity, i,
                   times(trait(tile, i, TRAIT_SPEED_MAX), vec_choose(is_zero(aim), idle, aim)));
    }
    KERNEL(vl_wander)(step, tile);
    KERNEL(vl_avoid_obstacles)(step, tile);
    KERNEL(vl_limit_turn)(step, tile);
    KERNEL(vl_limit_speed)(step, tile);
    KERNEL(vl_move)(step, tile);
}
