/* The stages of directed flight: a boid's cue from world/cues.c, and the limit on pitch. */
#include "kernels/stages.h"
#include "simd/random.h"

void KERNEL(vl_limit_pitch)(const StepParameters *step, Tile *tile) {
    if (DIMENSIONS == 2 || step->traits->largest[TRAIT_PITCH_COS] == 0) return;
    EACH_GROUP(i, tile) {
        const vec desired = desired_velocity_of(tile, i);
        const wide pitch_cos = trait(tile, i, TRAIT_PITCH_COS), pitch_sin = trait(tile, i, TRAIT_PITCH_SIN);
        const mask steep = is_too_steep(desired, pitch_cos, pitch_sin);
        if (!any(steep)) continue;
        vec level = level_of(desired);
        if (any(is_zero(level))) {
            const vec any_way =
                random_direction(random_bits(step_key(step, PURPOSE_LEVELING), id_of(tile, i), 0));
            level = vec_choose(is_zero(level), level_of(any_way), level);
        }
        tile_store(tile->desired_velocity, i,
                   vec_choose(steep, at_pitch(desired, level, pitch_cos, pitch_sin), desired));
    }
}

#if !ON_DEVICE
void KERNEL(vl_follow_cues)(const StepParameters *step, Tile *tile) {
    if (!tile->from->cue_mute) return;
    EACH_GROUP(i, tile) {
        const size_t row = tile->first + (size_t)i;
        const wide mute = load(tile->from->cue_mute + row);
        const vec velocity = velocity_of(tile, i), own = minus(bounded_desired_velocity(tile, i), velocity);
        /* A cue takes over the speed sooner than the turning, or cohesion would keep a stream in a ball. */
        const vec turning = across(own, heading_of(tile, i));
        const vec kept = plus(times(sub(splat(1), mute), turning),
                              times(maximum(sub(splat(1), add(mute, mute)), zero()), minus(own, turning)));
        const vec cued = plus(plus(velocity, kept), vec_load(tile->from->cue, row));
        tile_store(tile->cued_velocity, i, cued);
        tile_store(tile->desired_velocity, i, vec_choose(positive(mute), cued, desired_velocity_of(tile, i)));
    }
    (void)step;
}

/* Takes back what avoidance and the limits did to a boid that is settling in its place. */
void KERNEL(vl_waive_limits)(const StepParameters *step, Tile *tile) {
    if (!tile->from->cue_mute) return;
    EACH_GROUP(i, tile) {
        const wide exempt = load(tile->from->cue_exempt + tile->first + i);
        if (!any(positive(exempt))) continue;
        const vec limited = desired_velocity_of(tile, i),
                  cued = cap(cued_velocity_of(tile, i), speed_limit(tile, i));
        const vec mixed = plus(times(exempt, cued), times(sub(splat(1), exempt), limited));
        tile_store(tile->desired_velocity, i, vec_choose(positive(exempt), mixed, limited));
    }
    (void)step;
}
#endif
