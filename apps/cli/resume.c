/* Computes the scene that the settings ask for, then changes the world to match it, one key at a time. */
#include "apps/cli/resume.h"

#include "apps/cli/settings.h"
#include "lib/scene/scene_json.h"
#include "volery/assets.h"
#include "volery/commands.h"

#include <string.h>

static bool is_list(const char *key) { return volery_parameter_find(key)->type == VOLERY_TYPE_LIST; }

static bool check_all_live(const Options *options, Failure *failure) {
    for (size_t i = 0; i < options->setting_count; i++) {
        const Setting *setting = &options->settings[i];
        const volery_parameter *parameter = volery_parameter_find(setting->key);
        if (parameter && !(parameter->flags & VOLERY_FLAG_LIVE))
            return REFUSE(failure,
                          "%s: %s cannot change in flight, and %s is a checkpoint; only live keys can",
                          setting->option, setting->key, options->scene);
    }
    return true;
}

static bool set(volery_world *world, const char *key, const char *value, Failure *failure) {
    volery_error error;
    return succeeded(volery_set(world, key, value, &error), &error, failure);
}

/* A list that is replaced or shortened loses its old records first. */
static bool truncate_lists(volery_world *world, const volery_scene *target, const Options *options,
                           Failure *failure) {
    for (size_t i = 0; i < options->setting_count; i++) {
        const Setting *setting = &options->settings[i];
        if (!is_list(setting->key)) continue;
        char kept[DECIMAL_CAPACITY] = "0";
        double length = volery_scene_number(target, setting->key);
        if (!strchr(setting->value, '[') && strcmp(setting->value, "null") != 0) {
            if (length >= volery_scene_number(volery_world_scene(world), setting->key)) continue;
            decimal_from_double(kept, length);
        }
        if (!set(world, setting->key, kept, failure)) return false;
    }
    return true;
}

/* Adds the lists' lengths, or all the other values. A key that was typed is set even if it has that value
 * already, which ends its ease. */
static bool add_changes(json_t *changes, json_t *target, const json_t *current, bool lengths,
                        const Options *options) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(target, key, value) {
        bool differs = !json_equal(value, json_object_get(current, key));
        if (is_list(key) == lengths && (differs || (!lengths && options_setting(options, key))) &&
            !json_put(changes, key, json_incref(value)))
            return false;
    }
    return true;
}

/* The lengths come last: a record is added by its first key, so it never exists with only its defaults. */
static json_t *changes_between(const volery_scene *from, const volery_scene *to, const Options *options) {
    json_t *current = scene_to_texts(from), *target = scene_to_texts(to), *changes = json_object();
    bool ok = current && target && changes;
    for (void *entry = json_object_iter(current); ok && entry;
         entry = json_object_iter_next(current, entry)) {
        const char *key = json_object_iter_key(entry);
        ok = json_object_get(target, key) || json_put(target, key, json_null());
    }
    ok = ok && add_changes(changes, target, current, false, options) &&
         add_changes(changes, target, current, true, options);
    json_decref(current);
    json_decref(target);
    if (ok) return changes;
    json_decref(changes);
    return NULL;
}

/* One change may depend on another, as a plane does on its direction, so rejected ones are retried. */
static bool apply_changes(volery_world *world, json_t *changes, Failure *failure) {
    for (size_t before = SIZE_MAX; json_object_size(changes) > 0;) {
        if (json_object_size(changes) == before) return false;
        before = json_object_size(changes);
        const char *key = NULL;
        json_t *value = NULL;
        void *next = NULL;
        json_object_foreach_safe(changes, next, key, value) {
            if (set(world, key, json_string_value(value), failure))
                json_object_del(changes, key);
            else if (failure->kind != FAILURE_BAD_INPUT)
                return false;
        }
    }
    return true;
}

static bool update_world(volery_world *world, const volery_scene *target, const Options *options,
                         Failure *failure) {
    volery_error error;
    if (!succeeded(volery_scene_check(target, &error), &error, failure) ||
        !truncate_lists(world, target, options, failure))
        return false;
    const volery_asset *asset = NULL;
    for (size_t i = 0; (asset = volery_scene_asset_at(target, i)) != NULL; i++)
        if (!succeeded(volery_add_asset(world, asset, NULL, &error), &error, failure)) return false;
    json_t *changes = changes_between(volery_world_scene(world), target, options);
    bool ok = changes ? apply_changes(world, changes, failure) : OUT_OF_MEMORY(failure);
    json_decref(changes);
    return ok;
}

bool resume_apply_settings(volery_world *world, const Options *options, Failure *failure) {
    if (options->setting_count == 0) return true;
    if (!check_all_live(options, failure)) return false;
    volery_scene *target = volery_scene_copy(volery_world_scene(world));
    if (!target) return OUT_OF_MEMORY(failure);
    volery_record(world, true); /* so that a later checkpoint still holds a replay */
    bool ok = scene_apply_settings(target, options, failure);
    if (ok && !update_world(world, target, options, failure)) {
        failure_locate(failure, "%s with --set", options->scene);
        ok = false;
    }
    volery_scene_destroy(target);
    return ok;
}
