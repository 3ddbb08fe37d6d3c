/* Checks a command's action and arguments against a scene. */
#include "scene/command_fields.h"

#include <stdio.h>

#include "base/error.h"
#include "scene/asset_store.h"
#include "scene/settings.h"

#define FIELD(name) (1U << (KEY_COMMAND_##name - KEY_COMMAND_STEP))
#define POINT (FIELD(X) | FIELD(Y) | FIELD(Z))
#define VELOCITY (FIELD(VX) | FIELD(VY) | FIELD(VZ))

/* A target is a point, or an id where the action takes one. By id, the other fields are new values. */
typedef enum Target { TARGET_OPTIONAL, TARGET_REQUIRED, TARGET_BY_ID } Target;

static const struct {
    unsigned takes; /* a bit for each field that it accepts */
    Target target;
} actions[ACTION_COUNT] = {
    [ACTION_SET] = {FIELD(KEY) | FIELD(VALUE) | FIELD(OVER) | FIELD(EASE), TARGET_OPTIONAL},
    [ACTION_SCARE] = {POINT, TARGET_REQUIRED},
    [ACTION_ATTRACT] = {POINT, TARGET_REQUIRED},
    [ACTION_RELEASE] = {0, TARGET_OPTIONAL},
    [ACTION_ADD_BOIDS] = {POINT | VELOCITY | FIELD(RADIUS) | FIELD(COUNT) | FIELD(SPECIES), TARGET_REQUIRED},
    [ACTION_ERASE_BOIDS] = {POINT | FIELD(RADIUS) | FIELD(ID), TARGET_REQUIRED},
    [ACTION_ADD_PREDATOR] = {POINT | VELOCITY, TARGET_OPTIONAL},
    [ACTION_REMOVE_PREDATOR] = {POINT | FIELD(RADIUS) | FIELD(ID), TARGET_REQUIRED},
    [ACTION_ADD_OBSTACLE] = {POINT | FIELD(RADIUS), TARGET_REQUIRED},
    [ACTION_REMOVE_OBSTACLES] = {POINT | FIELD(RADIUS), TARGET_OPTIONAL},
    [ACTION_ADD_INFLUENCE] = {POINT | FIELD(RADIUS) | FIELD(KIND) | FIELD(WEIGHT), TARGET_REQUIRED},
    [ACTION_REMOVE_INFLUENCES] = {POINT | FIELD(RADIUS), TARGET_OPTIONAL},
    [ACTION_SET_BOID] = {POINT | VELOCITY | FIELD(ID), TARGET_BY_ID},
    [ACTION_SET_PREDATOR] = {POINT | VELOCITY | FIELD(ID), TARGET_BY_ID},
};

volery_status vl_find_live(const volery_scene *scene, const char *key, Address *address,
                           volery_error *error) {
    TRY(vl_find_address(key, address, error));
    TRY(vl_check_model_has(scene, *address, error));
    if (vl_row(address->key)->shown.flags & VOLERY_FLAG_LIVE) return VOLERY_OK;
    return REFUSE(error, "%s cannot change in flight; set it in the scene, and start again", key);
}

volery_status vl_prefix_command_error(volery_status status, size_t index, volery_error *error) {
    char place[40];
    (void)snprintf(place, sizeof place, "timeline.%lu", (unsigned long)index);
    return vl_prefix_error(status, place, error);
}

static NumberText name_of(Action action) { return vl_parameter_format(vl_row(KEY_COMMAND_ACTION), action); }

static volery_status check_fields(const Cell *command, volery_error *error) {
    const Action action = action_of(command);
    unsigned given = 0;
    for (int field = KEY_COMMAND_KEY - KEY_COMMAND_STEP; field < COMMAND_FIELDS; field++) {
        if (command[field].given && !(actions[action].takes >> field & 1))
            return REFUSE(error, "the action %s takes no \"%s\"", name_of(action).text, field_name(field));
        given |= (unsigned)command[field].given << field;
    }
    if (actions[action].target == TARGET_BY_ID)
        return given & FIELD(ID) && given & (POINT | VELOCITY)
                   ? VOLERY_OK
                   : REFUSE(error, "the action %s needs an id, and at least one of x, y, z, vx, vy and vz",
                            name_of(action).text);
    const bool has_point = given & FIELD(X) && given & FIELD(Y), places = given & (POINT | FIELD(RADIUS));
    if (given & FIELD(ID))
        return places ? REFUSE(error, "the action %s takes an id or a point, not both", name_of(action).text)
                      : VOLERY_OK;
    if (has_point || !(places || actions[action].target == TARGET_REQUIRED)) return VOLERY_OK;
    return REFUSE(error, "the action %s needs x and y%s", name_of(action).text,
                  actions[action].takes & FIELD(ID) ? ", or an id" : "");
}

volery_status vl_parse_set_command(const volery_scene *scene, const Cell *command, Address *address,
                                   double *number, volery_error *error) {
    const char *key = text_argument(command, KEY_COMMAND_KEY),
               *value = text_argument(command, KEY_COMMAND_VALUE);
    if (!key) return REFUSE(error, "the action set needs a key");
    TRY(vl_find_live(scene, key, address, error));
    const Parameter *row = vl_row(address->key);
    if (value) TRY(vl_parameter_parse(row, key, value, number, error));
    TRY(vl_check_asset_named(scene, *address, value, error));
    if (argument_or(command, KEY_COMMAND_OVER, 0) == 0) return VOLERY_OK;
    if (value && (row->shown.type == VOLERY_TYPE_NUMBER || row->shown.type == VOLERY_TYPE_INTEGER))
        return VOLERY_OK;
    return REFUSE(error, "only a number can be eased, and the value for %s is %s; leave out \"over\"", key,
                  value ? vl_quote(value).text : "null");
}

volery_status vl_check_command(const volery_scene *scene, const Cell *command, volery_error *error) {
    TRY(check_fields(command, error));
    if (action_of(command) == ACTION_SET)
        return vl_parse_set_command(scene, command, &(Address){0}, &(double){0}, error);
    const char *species = text_argument(command, KEY_COMMAND_SPECIES);
    unsigned bits = 1;
    if (species) TRY(vl_read_species(scene, species, "species", &bits, error));
    return bits & (bits - 1) ? REFUSE(error, "species must name one species, not %s", vl_quote(species).text)
                             : VOLERY_OK;
}
