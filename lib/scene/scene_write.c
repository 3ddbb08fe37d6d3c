/* Writes a scene, with every key, as nested JSON. */
#include "lib/scene/scene_json.h"

#include "volery/assets.h"

#include <stdlib.h>
#include <string.h>

/* The record or group called `name`, which is made if it is missing. NULL if a value has that name. */
static json_t *group_in(json_t *parent, const char *name) {
    if (json_is_array(parent)) return json_array_get(parent, strtoul(name, NULL, 10));
    if (!json_object_get(parent, name) && !json_put(parent, name, json_object())) return NULL;
    json_t *group = json_object_get(parent, name);
    return json_is_object(group) || json_is_array(group) ? group : NULL;
}

/* The library keeps a command's value as text. It is shown as a value of the command's key would be. */
static json_t *command_value(const json_t *command, const char *text) {
    const volery_parameter *target =
        volery_parameter_find(json_string_value(json_object_get(command, "key")));
    json_t *value =
        target && target->type != VOLERY_TYPE_TEXT ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return value ? value : json_string(text);
}

static bool put_nested(void *user, const char *key, const volery_parameter *parameter, const char *value) {
    json_t *parent = user;
    for (const char *dot = strchr(key, '.'); dot; dot = strchr(key, '.')) {
        char name[KEY_CAPACITY];
        snprintf(name, sizeof name, "%.*s", (int)(dot - key), key);
        json_t *group = group_in(parent, name);
        if (!group) break;
        parent = group;
        key = dot + 1;
    }
    if (value && is_command_value(parameter)) return json_put(parent, key, command_value(parent, value));
    return json_put(parent, key, json_from_parameter(parameter, value));
}

json_t *scene_to_json(const volery_scene *scene) {
    volery_scene *pruned = NULL;
    if (volery_scene_asset_at(scene, 0)) {
        scene = pruned = volery_scene_copy(scene);
        if (!pruned) return NULL;
        volery_scene_drop_unused_assets(pruned);
    }
    json_t *root = json_object();
    const bool ok = root && volery_scene_visit(scene, put_nested, root) == VOLERY_OK;
    volery_scene_destroy(pruned);
    if (ok) return root;
    json_decref(root);
    return NULL;
}

static bool put_text(void *user, const char *key, const volery_parameter *parameter, const char *value) {
    (void)parameter;
    return json_put(user, key, value ? json_string_nocheck(value) : json_null());
}

json_t *scene_to_texts(const volery_scene *scene) {
    json_t *texts = json_object();
    if (volery_scene_visit(scene, put_text, texts) == VOLERY_OK) return texts;
    json_decref(texts);
    return NULL;
}
