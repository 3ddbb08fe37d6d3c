/* Opens and saves worlds for the Python package. */
#include "bindings/python/bridge/bridge.h"

#include "bindings/python/bridge/call_status.h"
#include "lib/export/measures.h"
#include "lib/os/memory_budget.h"
#include "lib/scene/builtin_scenes.h"
#include "lib/scene/checkpoint.h"
#include "lib/scene/scene_json.h"
#include "lib/scene/scene_source.h"

#include <stdlib.h>
#include <string.h>

size_t bridge_memory_limit(void) { return memory_budget()->limit; }

const char *bridge_scene_name(size_t index) { return builtin_scenes[index].name; }

static bool open_source(SceneSource *source, const char *name, const char *json, Failure *failure) {
    static const SceneFrontEnd python = {.load_checkpoint = checkpoint_read,
                                         .set_prefix = "",
                                         .text_quote = "\"",
                                         .scene_list = "scenes()",
                                         .start_prefix = "World.place() with the rows of "};
    if (name) return scene_source_open(source, name, &python, failure);
    *source = (SceneSource){.scene = scene_new(failure)};
    return source->scene && scene_read_own_text(source->scene, "the scene", json, failure);
}

volery_status bridge_open(const char *name, const char *json, const char *settings, bridge_opened *opened,
                          volery_error *error) {
    Failure failure;
    SceneSource source;
    const bool ok = open_source(&source, name, json, &failure) &&
                    (source.world || scene_apply_text(source.scene, "the keywords", settings, &failure));
    volery_status status = status_of(ok, &failure, error);
    *opened = (bridge_opened){.resumed = source.world != NULL, .steps = source.link_steps};
    snprintf(opened->warning, sizeof opened->warning, "%s", source.warning);
    if (status == VOLERY_OK && source.world) {
        opened->world = source.world;
        source.world = NULL;
    } else if (status == VOLERY_OK) {
        status = volery_create(source.scene, &opened->world, error);
    }
    scene_source_close(&source);
    return status;
}

volery_status bridge_restart(const volery_world *world, const char *seed, volery_world **fresh,
                             volery_error *error) {
    volery_scene *scene = volery_scene_copy(volery_initial_scene(world));
    volery_status status = scene && seed ? volery_scene_set(scene, "seed", seed, error) : VOLERY_OK;
    if (status == VOLERY_OK) status = volery_create(scene, fresh, error);
    volery_scene_destroy(scene);
    return status;
}

volery_status bridge_add_asset(volery_world *world, const char *settings, const char **name,
                               volery_error *error) {
    Failure failure;
    volery_scene *scene = scene_new(&failure);
    volery_status status =
        status_of(scene && scene_apply_text(scene, "the value", settings, &failure), &failure, error);
    /* Otherwise a new mesh in each frame would fill the memory. */
    if (status == VOLERY_OK) volery_drop_unused_assets(world);
    if (status == VOLERY_OK) status = volery_add_asset(world, volery_scene_asset_at(scene, 0), name, error);
    volery_scene_destroy(scene);
    return status;
}

volery_status bridge_assets(const volery_scene *scene, char **json, volery_error *error) {
    Failure failure;
    json_t *texts = scene_to_texts(scene), *assets = texts ? json_object() : NULL, *text = NULL;
    const char *key = NULL;
    bool ok = assets != NULL;
    json_object_foreach(texts, key, text) {
        if (volery_parameter_find(key)->flags & VOLERY_FLAG_ASSET_DATA)
            ok = ok && json_put(assets, strchr(key, '.') + 1, json_incref(text));
    }
    json_decref(texts);
    return status_with_json(ok || OUT_OF_MEMORY(&failure), assets, json, &failure, error);
}

volery_status bridge_check_key(const char *key, volery_error *error) {
    volery_scene *scene = volery_scene_create(budget_allocator());
    const volery_status status = volery_scene_set(scene, key, NULL, error);
    volery_scene_destroy(scene);
    return status;
}

volery_status bridge_load(const void *bytes, size_t size, volery_world **world, volery_error *error) {
    return volery_load(bytes, size, budget_allocator(), world, error);
}

volery_status bridge_save(volery_world *world, const char *path, volery_error *error) {
    Failure failure;
    Output *output = output_open(path, CONTENTS_CHECKPOINT, &failure);
    bool ok = output && checkpoint_write(output, world, &failure) && output_commit(output, &failure);
    output_close(output);
    return status_of(ok, &failure, error);
}

typedef struct Dump {
    char *bytes;
    size_t size;
} Dump;

static bool append(void *user, const void *bytes, size_t size) {
    Dump *dump = user;
    if (dump->bytes && size > 0) memcpy(dump->bytes + dump->size, bytes, size);
    dump->size += size;
    return true;
}

volery_status bridge_dump(volery_world *world, char *bytes, size_t *size, volery_error *error) {
    Dump dump = {0};
    dump.bytes = bytes;
    volery_status status = volery_save(world, append, &dump, error);
    *size = dump.size;
    return status;
}

volery_status bridge_scene(const volery_world *world, char **json, volery_error *error) {
    Failure failure;
    return status_with_json(true, scene_to_json(volery_world_scene(world)), json, &failure, error);
}

volery_status bridge_measures(volery_world *world, const char *const *optional, char **json,
                              volery_error *error) {
    Failure failure;
    json_t *measures = json_object();
    const bool ok = measures_to_json(world, optional, measures, &failure);
    return status_with_json(ok, measures, json, &failure, error);
}
