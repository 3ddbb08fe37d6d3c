/* Migrates scenes of older formats, so that they fly the flight that they were saved with. */
#include "scene/upgrade.h"

#include <string.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "scene/command_fields.h"
#include "volery/surroundings.h"

bool vl_timeline_sets(const volery_scene *scene, ParameterKey key) {
    for (size_t index = 0; index < list_length(scene, KEY_TIMELINE); index++) {
        const char *name = vl_text(scene, with_key(record_of(KEY_TIMELINE, index), KEY_COMMAND_KEY));
        if (name && strcmp(name, vl_row(key)->shown.key) == 0) return true;
    }
    return false;
}

/* Format 1 had no reference step: every step was one. Where dt is constant it becomes the reference, so that
 * the user can then refine dt. Where it changes in flight, the reference has to follow it. */
static void keep_amounts_per_step(volery_scene *scene, bool dt_changes) {
    if (scene->top[KEY_REFERENCE_DT].given) return;
    const double dt = scene_value(scene, KEY_DT);
    if (dt_changes || vl_timeline_sets(scene, KEY_DT))
        scene->top[KEY_REFERENCE_DT] = number_cell(0);
    else if (dt != scene_value(scene, KEY_REFERENCE_DT))
        scene->top[KEY_REFERENCE_DT] = number_cell(dt);
}

static bool may_have_goal(const volery_scene *scene) {
    bool found = false;
    for (size_t index = 0; index < list_length(scene, KEY_INFLUENCES); index++)
        found |=
            field_of(scene, record_of(KEY_INFLUENCES, index), KEY_INFLUENCE_KIND) == VOLERY_INFLUENCE_GOAL;
    for (size_t index = 0; index < list_length(scene, KEY_TIMELINE); index++) {
        const Cell *command = timeline_command(scene, index);
        const char *key = text_argument(command, KEY_COMMAND_KEY);
        found |= argument_or(command, KEY_COMMAND_KIND, 0) == VOLERY_INFLUENCE_GOAL ||
                 (key && strstr(key, ".kind"));
    }
    return found;
}

void vl_keep_straight_goals(volery_scene *scene, const volery_scene *script) {
    if (scene_value(scene, KEY_FORMAT) == 1 && !scene->top[KEY_OBSTACLES_LOOK_AHEAD].given &&
        may_have_goal(script))
        scene->top[KEY_OBSTACLES_LOOK_AHEAD] = number_cell(0);
}

static volery_status from_format_1(volery_scene *scene, bool dt_changes, volery_error *error) {
    keep_amounts_per_step(scene, dt_changes);
    vl_keep_straight_goals(scene, scene);
    (void)error;
    return VOLERY_OK;
}

volery_status vl_upgrade(volery_scene *scene, bool dt_changes, volery_error *error) {
    if (scene_value(scene, KEY_FORMAT) == 1) TRY(from_format_1(scene, dt_changes, error));
    scene->top[KEY_FORMAT] = (Cell){0};
    return VOLERY_OK;
}

volery_status volery_scene_upgrade(volery_scene *scene, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, vl_upgrade(scene, false, error));
}
