/* A boid's own traits: its species' values, varied by draws from the seed and its id. */
#ifndef VOLERY_SCENE_VARIATION_H
#define VOLERY_SCENE_VARIATION_H

#include "base/hash.h"
#include "scene/settings.h"
#include "simd/random.h"

/* Normal variation is cut off at this many deviations, so that every radius has a known bound. */
#define NORMAL_CUT 3.0F

/* Which spread varies a trait, or SPREAD_COUNT for none. */
static inline int spread_of(int which) {
    if (which >= TRAIT_WEIGHT && which < TRAIT_WEIGHT + AVOIDANCE)
        return SPREAD_WEIGHT + which - TRAIT_WEIGHT;
    if (which == TRAIT_RADIUS + SEPARATION) return SPREAD_SEPARATION_RADIUS;
    if (which == TRAIT_RADIUS + ALIGNMENT || which == TRAIT_RADIUS + COHESION || which == TRAIT_VISION_RADIUS)
        return SPREAD_VISION;
    return which == TRAIT_SPEED_MIN || which == TRAIT_SPEED_MAX ? SPREAD_SPEED : SPREAD_COUNT;
}

static inline wide species_trait(GLOBAL const TraitTable *traits, int which, wide_int species) {
    wide value = splat(traits->values[0][which]);
    for (int other = 1; other < traits->species; other++)
        value = choose(int_equal(species, int_splat((uint32_t)other)), splat(traits->values[other][which]),
                       value);
    return value;
}

static inline wide own_trait(GLOBAL const TraitTable *traits, int which, wide_int id, wide_int species) {
    const wide value = species_trait(traits, which, species);
    const int spread = spread_of(which);
    if (spread == SPREAD_COUNT || traits->largest[TRAIT_SPREAD + spread] == 0) return value;
    const RandomBits bits = random_bits(traits->variation_key, id, (uint32_t)spread);
    const wide draw = traits->normal_variation ? clamp(normal(bits), splat(-NORMAL_CUT), splat(NORMAL_CUT))
                                               : sub(mul(splat(2), uniform(bits.first)), splat(1));
    return mul(value, maximum(add(splat(1), mul(species_trait(traits, TRAIT_SPREAD + spread, species), draw)),
                              zero()));
}

#if !ON_DEVICE
static inline ParameterKey angle_key(Rule rule) {
    static const ParameterKey keys[RULE_COUNT] = {KEY_SEPARATION_ANGLE, KEY_ALIGNMENT_ANGLE,
                                                  KEY_COHESION_ANGLE, KEY_VISION_ANGLE};
    return keys[rule];
}

/* Where a species' parameters are read: its record, or the top of a scene that lists none. */
static inline Address species_owner(const volery_scene *scene, uint32_t species) {
    return list_length(scene, KEY_SPECIES) > 0 ? record_of(KEY_SPECIES, species) : top_address(KEY_END);
}
#endif

#endif
