/* Turns one species' parameters into the traits that the kernels read. */
#include "base/error.h"
#include "scene/variation.h"
#include "space/radius_query.h"

#include <stdio.h>

/* The margin lets a neighbour exactly on the cone's edge count, whichever way it is rounded. */
float vl_cone_of(double degrees) {
    const float cosine = angle_of((float)(degrees / 720)).cos;
    return degrees >= 360 ? ALL_ROUND : cosine * fabsf(cosine) * (1 - copysignf(0x1p-20F, cosine));
}

/* A longer step would change nothing more, and could overflow a velocity. */
#define LARGEST_STEP_RATIO 1e6

double vl_step_ratio(const volery_scene *scene) {
    const double reference = vl_reference_dt(scene);
    return reference > 0 ? smaller(scene_value(scene, KEY_DT) / reference, LARGEST_STEP_RATIO) : 1;
}

void vl_set_turn_limit(double degrees_per_time, double dt, float *traits) {
    const double degrees = degrees_per_time * dt;
    const Angle turn = angle_of((float)smaller(degrees / 360, 0.5));
    traits[TRAIT_TURN_COS] = turn.cos;
    traits[TRAIT_TURN_SIN] = turn.sin;
    traits[TRAIT_TURN_CHORD2] =
        degrees_per_time > 0 && degrees < 180 ? square(1 - turn.cos) + square(turn.sin) : FLT_MAX;
}

/* Runs of traits that are copied unchanged from their keys. */
static const struct {
    int trait;
    ParameterKey key;
    int count;
} plain_traits[] = {
    {TRAIT_WEIGHT + SEPARATION, KEY_SEPARATION_WEIGHT, 1},
    {TRAIT_WEIGHT + ALIGNMENT, KEY_ALIGNMENT_WEIGHT, 1},
    {TRAIT_WEIGHT + COHESION, KEY_COHESION_WEIGHT, 1},
    {TRAIT_WEIGHT + AVOIDANCE, KEY_AVOID_WEIGHT, 1},
    {TRAIT_RADIUS + SEPARATION, KEY_SEPARATION_RADIUS, 1},
    {TRAIT_RADIUS + ALIGNMENT, KEY_ALIGNMENT_RADIUS, 1},
    {TRAIT_RADIUS + COHESION, KEY_COHESION_RADIUS, 1},
    {TRAIT_RADIUS + AVOIDANCE, KEY_AVOID_RADIUS, 1},
    {TRAIT_VISION_RADIUS, KEY_VISION_RADIUS, 1},
    {TRAIT_SPEED_MAX, KEY_SPEED_MAX, 1},
    {TRAIT_NOISE, KEY_NOISE_AMOUNT, 1},
    {TRAIT_FEAR_WEIGHT, KEY_FEAR_WEIGHT, 1},
    {TRAIT_FEAR_RADIUS, KEY_FEAR_RADIUS, 1},
    {TRAIT_COHESION_OFFSET, KEY_COHESION_AHEAD, 3},
    {TRAIT_INFORMED_SHARE, KEY_INFORMED_SHARE, 1},
    {TRAIT_SPREAD, KEY_VARIATION_SEPARATION_WEIGHT, SPREAD_COUNT},
};

static void fit_to_model(const Model *model, float *traits) {
    for (int rule = SEPARATION; rule <= COHESION; rule++) {
        if (!(model->features & HAS_ZONES)) traits[TRAIT_RADIUS + rule] = traits[TRAIT_VISION_RADIUS];
        if (model->unused_rules >> rule & 1) traits[TRAIT_WEIGHT + rule] = traits[TRAIT_RADIUS + rule] = 0;
    }
    if (model->wanders_by_noise) traits[TRAIT_WANDER] = traits[TRAIT_NOISE] / TWO_PI;
    if (model->headroom > 0) traits[TRAIT_SPEED_MIN] = 0;
}

static void read_traits(const volery_scene *scene, Address owner, float *traits) {
    const Model *model = vl_models[scene_model(scene)];
    for (size_t run = 0; run < LENGTH(plain_traits); run++)
        for (int i = 0; i < plain_traits[run].count; i++)
            traits[plain_traits[run].trait + i] = as_float(field_of(scene, owner, plain_traits[run].key + i));
    for (int i = 0; i < model->parameter_count; i++)
        traits[TRAIT_OWN + i] = as_float(field_of(scene, owner, own_key(scene_model(scene), i)));
    for (int rule = 0; rule < RULE_COUNT; rule++)
        traits[TRAIT_CONE + rule] = vl_cone_of(field_of(scene, owner, angle_key((Rule)rule)));
    traits[TRAIT_VISION_CONE] = vl_cone_of(field_of(scene, owner, KEY_VISION_ANGLE));

    const double dt = scene_value(scene, KEY_DT),
                 reaction = field_of(scene, owner, KEY_STEERING_REACTION_TIME);
    const ParameterKey lowest = model->features & HAS_SPEED_RANGE ? KEY_SPEED_MIN : KEY_SPEED_MAX;
    traits[TRAIT_SPEED_MIN] = minimum(as_float(field_of(scene, owner, lowest)), traits[TRAIT_SPEED_MAX]);
    traits[TRAIT_WANDER] =
        model->features & HAS_WANDER ? as_float(field_of(scene, owner, KEY_STEERING_WANDER) / 360) : 0;
    traits[TRAIT_STEP_RATIO] = model->is_map ? 1 : as_float(vl_step_ratio(scene));
    traits[TRAIT_LAG] = reaction > dt ? (float)(1 - dt / reaction) : 0;
    traits[TRAIT_ALIGNMENT_OFFSET] = as_float(field_of(scene, owner, KEY_ALIGNMENT_OFFSET) / 360);
    vl_set_turn_limit(field_of(scene, owner, KEY_STEERING_MAX_TURN), dt, traits);
    const double pitch = field_of(scene, owner, KEY_STEERING_MAX_PITCH);
    const Angle steepest = angle_of(as_float(pitch / 360));
    traits[TRAIT_PITCH_COS] = pitch < 90 ? steepest.cos : 0;
    traits[TRAIT_PITCH_SIN] = steepest.sin;
    const vec preferred = vl_read_direction(scene, with_key(owner, KEY_INFORMED_DIRECTION_X));
    EACH_AXIS(axis)
        traits[TRAIT_PREFERENCE + axis] = preferred.at[axis] *
                                          as_float(field_of(scene, owner, KEY_INFORMED_WEIGHT)) *
                                          traits[TRAIT_STEP_RATIO];
    fit_to_model(model, traits);
}

volery_status vl_compile_traits(const volery_scene *scene, Address owner, float *traits,
                                volery_error *error) {
    read_traits(scene, owner, traits);
    const Model *model = vl_models[scene_model(scene)];
    const volery_status status = model->validate ? model->validate(traits, error) : VOLERY_OK;
    if (status == VOLERY_OK || owner.list == KEY_END) return status;
    char place[32];
    (void)snprintf(place, sizeof place, "species.%d", (int)owner.index);
    return vl_prefix_error(status, place, error);
}

void vl_find_extremes(Settings *settings) {
    for (int which = 0; which < TRAIT_COUNT; which++) {
        for (int species = 0; species < settings->traits.species; species++) {
            const float *traits = settings->traits.values[species];
            const float spread =
                spread_of(which) < SPREAD_COUNT ? traits[TRAIT_SPREAD + spread_of(which)] : 0;
            const float most =
                fabsf(traits[which]) * (1 + spread * (settings->traits.normal_variation ? NORMAL_CUT : 1));
            settings->traits.largest[which] = maximum(settings->traits.largest[which], most);
            settings->traits.differs[which] |=
                spread > 0 || traits[which] != settings->traits.values[0][which];
        }
    }
}
