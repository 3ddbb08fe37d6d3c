/* Detects mixed units: infers a scene's scale from the values that it sets, and finds the defaults that are
 * far off that scale. A value that the scene sets is never reported. */
#include "scene/units.h"

#include <stdio.h>

#include "base/error.h"
#include "base/exact.h"
#include "scene/effect_query.h"
#include "scene/variation.h"

/* A value is out of scale by this factor or more. Large boxes and radii are common, so they need more. */
#define FAR_SMALLER 16.0
#define FAR_LARGER 64.0

/* A closed box that is this much smaller than the default is proof enough by itself. */
#define TINY_BOX 40.0

/* The features that a run uses, as bits. */
enum { USES_BOIDS = 1, USES_PREDATORS = 2, USES_EATING = 4, USES_FORMATION = 8 };

static unsigned use_of_key(ParameterKey key) {
    switch (key) {
    case KEY_COUNT: return USES_BOIDS;
    case KEY_PREDATORS_COUNT: return USES_PREDATORS;
    case KEY_PREDATORS_EAT: return USES_EATING;
    case KEY_FORMATION_SHAPE: return USES_FORMATION;
    default: return 0;
    }
}

static unsigned uses_of_setting(ParameterKey key, const char *text, const double *number) {
    double value = number ? *number : 0;
    if (text && use_of_key(key)) (void)vl_parameter_parse(vl_row(key), "", text, &value, NULL);
    return value != 0 ? use_of_key(key) : 0;
}

static unsigned uses_of_command(const Cell *command) {
    if (action_of(command) == ACTION_ADD_BOIDS) return USES_BOIDS;
    if (action_of(command) == ACTION_ADD_PREDATOR) return USES_PREDATORS;
    Address address;
    if (vl_find_address(text_argument(command, KEY_COMMAND_KEY), &address, NULL) != VOLERY_OK) return 0;
    return uses_of_setting(address.key, text_argument(command, KEY_COMMAND_VALUE), NULL);
}

static unsigned uses_of_timeline(const volery_scene *scene) {
    unsigned uses = 0;
    for (size_t index = 0; index < list_length(scene, KEY_TIMELINE); index++)
        uses |= uses_of_command(timeline_command(scene, index));
    return uses;
}

/* All features except the initial boids, which the caller adds. */
static unsigned uses_of_scene(const volery_scene *scene) {
    unsigned uses = uses_of_timeline(scene);
    for (ParameterKey key = 0; key < KEY_END; key++)
        if (use_of_key(key) > USES_BOIDS && scene_value(scene, key) != 0) uses |= use_of_key(key);
    return uses;
}

/* A key's value over its default. Of the species' values, the one nearest to the default counts. */
static double ratio_to_default(const volery_scene *scene, ParameterKey key) {
    double least = INFINITY, most = 0;
    for (uint32_t species = 0; species == 0 || species < list_length(scene, KEY_SPECIES); species++) {
        const double ratio = field_of(scene, species_owner(scene, species), key) / scene->fallback[key];
        if (ratio > 0) least = smaller(least, ratio), most = larger(most, ratio);
    }
    return most == 0 ? 1 : larger(least, smaller(most, 1));
}

static double box_ratio(const volery_scene *scene) {
    return larger(scene_value(scene, KEY_WORLD_WIDTH), scene_value(scene, KEY_WORLD_HEIGHT)) /
           larger(scene->fallback[KEY_WORLD_WIDTH], scene->fallback[KEY_WORLD_HEIGHT]);
}

/* The ratio of the scene's lengths to the model's, or 1. It takes several that agree: one odd value is no
 * change of unit. Speed counts as evidence, but cannot give the scale, since it also depends on the unit of
 * time. */
static double length_scale(const volery_scene *scene) {
    const double box = box_ratio(scene), speed = ratio_to_default(scene, KEY_SPEED_MAX);
    const double lengths[] = {box, ratio_to_default(scene, KEY_VISION_RADIUS),
                              ratio_to_default(scene, KEY_SEPARATION_RADIUS)};
    int small = speed <= 1 / FAR_SMALLER, large = speed >= FAR_LARGER;
    double small_scale = 0, large_scale = INFINITY;
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        if (lengths[i] <= 1 / FAR_SMALLER) small++, small_scale = larger(small_scale, lengths[i]);
        if (lengths[i] >= FAR_LARGER) large++, large_scale = smaller(large_scale, lengths[i]);
    }
    const bool tiny_box = box <= 1 / TINY_BOX && scene_value(scene, KEY_WORLD_EDGES) != EDGES_OPEN;
    return small >= 2 || tiny_box ? small_scale : large >= 3 ? large_scale : 1;
}

typedef struct UnitCheck {
    const volery_scene *scene;
    unsigned uses;
    EffectQuery effects;
    double length, speed; /* the scene's over the model's */
    int count;            /* of the defaults that are out of scale */
    char advice[300];
} UnitCheck;

/* What a key's default should be multiplied by, which its unit decides. */
static double scale_of(const UnitCheck *check, ParameterKey key) {
    const char *unit = vl_row(key)->shown.unit;
    if (strcmp(unit, "length") == 0) return check->length;
    if (strcmp(unit, "length/time") == 0) return check->speed;
    if (strcmp(unit, "length/time^2") == 0) return check->speed * check->speed / check->length;
    if (strcmp(unit, "length^2/time^2") == 0) return check->speed * check->speed;
    return has_flag(key, FORCE) && vl_models[scene_model(check->scene)]->forces_are_speeds ? check->speed : 1;
}

static bool has_scaled_side(const volery_scene *scene) {
    bool scaled = false;
    for (int axis = 0; axis < (int)scene_value(scene, KEY_DIMENSIONS); axis++) {
        const double ratio = ratio_to_default(scene, KEY_WORLD_WIDTH + axis);
        scaled |= ratio <= 1 / FAR_SMALLER || ratio >= FAR_LARGER;
    }
    return scaled;
}

/* Only the features in `uses` count as switched on in flight. If any other command counted, the replay of a
 * flight that ran could be rejected. A feature counts even while its weight is 0, as that may be eased in. */
static EffectQuery effect_query_for(const volery_scene *scene, unsigned uses) {
    EffectQuery query = vl_effect_query(scene, NULL);
    for (ParameterKey key = 0; key < KEY_END; key++) query.may_change[key] = uses & use_of_key(key);
    query.may_change[KEY_FEAR_WEIGHT] = query.may_change[KEY_FORMATION_WEIGHT] = true;
    query.may_change[KEY_RELATION_AVOID] = list_length(scene, KEY_RELATIONS) > 0;
    return query;
}

/* Some defaults have an effect, yet do no harm when they are out of scale. */
static bool is_harmless(const volery_scene *scene, Address address) {
    switch (address.key) {
    case KEY_WORLD_WIDTH:
    case KEY_WORLD_HEIGHT:
    case KEY_WORLD_DEPTH: return !has_scaled_side(scene); /* the whole default box is merely large */
    case KEY_SEPARATION_RADIUS:                           /* the measures' radii follow it */
        return field_of(scene, address, KEY_SEPARATION_WEIGHT) == 0 && scene->top[KEY_GROUPS_LINK].given &&
               scene->top[KEY_COLLISIONS_RADIUS].given;
    case KEY_OBSTACLE_RADIUS: return box_ratio(scene) == 1;
    default: return false;
    }
}

static bool default_matters(UnitCheck *check, Address address) {
    check->effects.address = address;
    return !is_harmless(check->scene, address) && !vl_unmet_condition(&check->effects);
}

static void add_advice(UnitCheck *check, Address address, double value) {
    char setting[sizeof(KeyName) + sizeof(NumberText) + 2];
    const size_t used = strlen(check->advice);
    const int size = snprintf(setting, sizeof setting, " %s=%s", vl_address_text(address).text,
                              vl_rough_text(smaller(value, vl_row(address.key)->shown.maximum)).text);
    if (used + (size_t)size < sizeof check->advice) memcpy(check->advice + used, setting, (size_t)size + 1);
    check->count++;
}

/* Adds the key to the advice if it is left at a default that is out of scale. */
static bool note_out_of_scale(UnitCheck *check, Address address, Address shown) {
    const volery_scene *scene = check->scene;
    const double fallback = scene->fallback[address.key], scale = scale_of(check, address.key);
    if (!(fabs(fallback) > 0) || scene->top[address.key].given || vl_cell(scene, address)->given ||
        (scale > 1 / FAR_SMALLER && scale < FAR_SMALLER) || scale == 0 || !default_matters(check, address))
        return false;
    add_advice(check, shown, fallback * scale);
    return true;
}

static void note_top_out_of_scale(UnitCheck *check, ParameterKey key) {
    const size_t species = has_flag(key, OWN) ? list_length(check->scene, KEY_SPECIES) : 0;
    if (species == 0) (void)note_out_of_scale(check, top_address(key), top_address(key));
    for (size_t index = 0; index < species; index++)
        if (note_out_of_scale(check, with_key(record_of(KEY_SPECIES, index), key), top_address(key))) return;
}

/* A default speed suits any scene in which it gives a fitting stride, as 3 m/s may with a dt of 0.02 s.
 * 0 means that no speed is to be judged. */
static double speed_scale(const volery_scene *scene, double length) {
    const double given = ratio_to_default(scene, KEY_SPEED_MAX), dt = ratio_to_default(scene, KEY_DT);
    if (scene_value(scene, KEY_SPEED_MAX) == 0) return 0;
    if (given != 1 || scene->top[KEY_SPEED_MAX].given) return given;
    if (box_ratio(scene) == 1) return 0; /* short radii alone only thin out the neighbours */
    const double fitting = length / dt;
    return (length < 1 ? fitting <= 1 / FAR_SMALLER : fitting >= FAR_SMALLER) ? fitting : 1;
}

/* A short dt alone only refines the flight. It is another unit of time if the time to fly vision.radius
 * agrees. Format 1 takes its dt as the reference. */
static bool is_reference_out_of_scale(const volery_scene *scene) {
    if (scene->top[KEY_REFERENCE_DT].given || scene_value(scene, KEY_FORMAT) == 1) return false;
    const double dt = ratio_to_default(scene, KEY_DT),
                 time = ratio_to_default(scene, KEY_VISION_RADIUS) / ratio_to_default(scene, KEY_SPEED_MAX);
    return larger(dt, time) <= 1 / FAR_SMALLER || smaller(dt, time) >= FAR_SMALLER;
}

static bool any_species_has(const volery_scene *scene, ParameterKey key) {
    bool has = false;
    for (uint32_t species = 0; species == 0 || species < list_length(scene, KEY_SPECIES); species++)
        has |= field_of(scene, species_owner(scene, species), key) > 0;
    return has && vl_model_has(scene_model(scene), key);
}

/* Too little wander leaves a flock a flock, but too much dissolves it. */
static bool needs_reference(const UnitCheck *check) {
    const volery_scene *scene = check->scene;
    return vl_models[scene_model(scene)]->steers_by_steps || check->uses & USES_PREDATORS ||
           list_length(scene, KEY_LEADERS) + list_length(scene, KEY_OBSTACLES) > 0 ||
           scene_value(scene, KEY_OBSTACLES_LAYOUT) != OBSTACLES_NONE ||
           any_species_has(scene, KEY_INFORMED_SHARE) ||
           (ratio_to_default(scene, KEY_DT) > 1 && any_species_has(scene, KEY_STEERING_WANDER));
}

static volery_status check_units(const volery_scene *scene, unsigned uses, volery_error *error) {
    UnitCheck check = {.scene = scene, .length = length_scale(scene)};
    const bool other_time = is_reference_out_of_scale(scene);
    if (check.length == 1 && !other_time) return VOLERY_OK;
    check.uses = uses | uses_of_scene(scene);
    check.effects = effect_query_for(scene, check.uses);
    if (!(check.uses & USES_BOIDS)) return VOLERY_OK; /* such a world may only be meant for measuring */
    if (other_time && needs_reference(&check))
        add_advice(&check, top_address(KEY_REFERENCE_DT), scene_value(scene, KEY_DT));
    const int time_count = check.count;
    check.speed = speed_scale(scene, check.length);
    for (int key = 0; key < KEY_END && check.length != 1; key += 1 + scene->fields[key]) {
        if (!vl_model_has(scene_model(scene), (ParameterKey)key)) continue;
        note_top_out_of_scale(&check, (ParameterKey)key);
        for (int field = key + 1; field <= key + scene->fields[key]; field++)
            for (size_t index = 0;
                 index < list_length(scene, (ParameterKey)key) && scale_of(&check, (ParameterKey)field) != 1;
                 index++) {
                const Address address = {(ParameterKey)field, (ParameterKey)key, index};
                (void)note_out_of_scale(&check, address, address);
            }
    }
    if (check.count == 0) return VOLERY_OK;
    if (check.count == time_count)
        return REFUSE(
            error,
            "dt and speed.max are in another unit of time than the %s model's defaults, but reference_dt, "
            "which amounts per step refer to, is left at %s; give it in the scene's unit, such as%s",
            vl_models[scene_model(scene)]->shown.name, vl_number_text(vl_reference_dt(scene)).text,
            check.advice);
    return REFUSE(error,
                  "the scene's lengths are about %s times the %s model's defaults, but %d %s left at the "
                  "default, and out of scale; give %s in the scene's units, such as%s",
                  vl_rough_text(check.length).text, vl_models[scene_model(scene)]->shown.name, check.count,
                  check.count == 1 ? "key is" : "keys are", check.count == 1 ? "it" : "them", check.advice);
}

volery_status vl_check_units(const volery_scene *scene, const volery_scene *script, bool boids,
                             volery_error *error) {
    return check_units(scene, uses_of_timeline(script) | (boids ? USES_BOIDS : 0), error);
}

volery_status vl_check_start_units(const volery_scene *scene, volery_error *error) {
    const bool placed_later = scene_value(scene, KEY_START_LAYOUT) == LAYOUT_NONE;
    return vl_check_units(scene, scene, scene_value(scene, KEY_COUNT) > 0 && !placed_later, error);
}

static volery_status check_new_uses(const volery_scene *scene, unsigned uses, volery_error *error) {
    if (uses == 0) return VOLERY_OK;
    const unsigned boids = scene_value(scene, KEY_COUNT) > 0 ? USES_BOIDS : 0;
    return uses & (boids | uses_of_scene(scene)) ? VOLERY_OK : check_units(scene, boids | uses, error);
}

volery_status vl_check_command_units(const volery_scene *scene, const Cell *command, volery_error *error) {
    return check_new_uses(scene, uses_of_command(command), error);
}

volery_status vl_check_setting_units(const volery_scene *scene, ParameterKey key, const char *text,
                                     const double *number, volery_error *error) {
    return check_new_uses(scene, uses_of_setting(key, text, number), error);
}
