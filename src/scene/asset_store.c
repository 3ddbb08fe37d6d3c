/* Keeps a scene's assets in the order of their names. */
#include "scene/asset_store.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/float_mode.h"

typedef struct Held {
    const Asset *asset;
    bool used; /* only while unused assets are sought */
} Held;

static Held *held_by(const volery_scene *scene) { return scene->assets.data; }

/* Where the name is, or would go. */
static size_t place_of(const volery_scene *scene, const char *name) {
    size_t low = 0, high = scene->asset_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strcmp(held_by(scene)[middle].asset->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const volery_asset *volery_scene_asset_at(const volery_scene *scene, size_t index) {
    return index < scene->asset_count ? &held_by(scene)[index].asset->shown : NULL;
}

const volery_asset *volery_scene_asset(const volery_scene *scene, const char *name) {
    const volery_asset *asset = name ? volery_scene_asset_at(scene, place_of(scene, name)) : NULL;
    return asset && strcmp(asset->name, name) == 0 ? asset : NULL;
}

volery_status vl_reserve_asset(volery_scene *scene, volery_error *error) {
    return vl_buffer_reserve(&scene->allocator, &scene->assets, scene->asset_count + 1, sizeof(Held))
               ? VOLERY_OK
               : OUT_OF_MEMORY(error, "an asset");
}

volery_status vl_hold_asset(volery_scene *scene, const Asset *asset, volery_error *error) {
    const Asset *known = (const Asset *)volery_scene_asset(scene, asset->name);
    if (known)
        return vl_assets_equal(known, asset)
                   ? VOLERY_OK
                   : REFUSE(error, "two different assets have the name %s; move a point of one", asset->name);
    if (scene->asset_count >= VOLERY_MAX_ASSETS)
        return REFUSE(error, "a scene holds at most %d assets; drop those that are unused",
                      VOLERY_MAX_ASSETS);
    TRY(vl_reserve_asset(scene, error));
    const size_t place = place_of(scene, asset->name);
    Held *held = held_by(scene);
    memmove(held + place + 1, held + place, (scene->asset_count++ - place) * sizeof *held);
    held[place] = (Held){asset, false};
    vl_retain_asset(asset);
    return VOLERY_OK;
}

volery_status vl_share_assets(volery_scene *to, const volery_scene *from, volery_error *error) {
    for (size_t i = 0; i < from->asset_count; i++) TRY(vl_hold_asset(to, held_by(from)[i].asset, error));
    return VOLERY_OK;
}

void vl_release_assets(volery_scene *scene) {
    while (scene->asset_count > 0) vl_release_asset(held_by(scene)[--scene->asset_count].asset);
    vl_buffer_free(&scene->allocator, &scene->assets);
}

volery_status volery_scene_add_asset(volery_scene *scene, const volery_asset *asset, const char **name,
                                     volery_error *error) {
    Asset *made = NULL;
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    volery_status status = vl_asset_from_arrays(&scene->allocator, asset, &made, error);
    vl_leave_float_mode(&host_mode);
    if (status == VOLERY_OK) status = vl_hold_asset(scene, made, error);
    if (name) *name = status == VOLERY_OK ? volery_scene_asset(scene, made->name)->name : NULL;
    vl_release_asset(made);
    return status;
}

volery_status vl_set_asset_text(volery_scene *scene, const char *key, const char *text, volery_error *error) {
    const char *name = key + strlen(ASSET_KEY_PREFIX);
    if (!volery_is_asset_name(name) || !text)
        return REFUSE(error,
                      "%s: assets holds the data of a saved scene; to use a file, name it in a \"file\" key",
                      vl_quote(key).text);
    Asset *made = NULL;
    volery_status status = vl_asset_from_text(&scene->allocator, text, &made, error);
    if (status == VOLERY_OK && strcmp(made->name, name) != 0)
        status = REFUSE(error, "its data is damaged, or is not that of this name; use a whole copy");
    if (status == VOLERY_OK) status = vl_hold_asset(scene, made, error);
    vl_release_asset(made);
    return vl_prefix_error(status, key, error);
}

bool vl_visit_assets(const volery_scene *scene, volery_scene_visitor *visitor, void *user) {
    for (size_t i = 0; i < scene->asset_count; i++) {
        const Asset *asset = held_by(scene)[i].asset;
        KeyName key;
        (void)snprintf(key.text, sizeof key.text, ASSET_KEY_PREFIX "%s", asset->name);
        if (!visitor(user, key.text, &vl_asset_data_row.shown, asset->text)) return false;
    }
    return true;
}

volery_status vl_check_asset_named(const volery_scene *scene, Address address, const char *name,
                                   volery_error *error) {
    if (vl_row(address.key)->shown.type != VOLERY_TYPE_FILE || !name || volery_scene_asset(scene, name))
        return VOLERY_OK;
    return REFUSE(
        error, "%s names the asset %s, whose data the scene does not hold; add the asset, or name its file",
        vl_address_text(address).text, vl_quote(name).text);
}

static void mark_cell(volery_scene *store, ParameterKey key, const Cell *cell) {
    if (!cell->given || (vl_row(key)->shown.type != VOLERY_TYPE_FILE && key != KEY_COMMAND_VALUE)) return;
    if (volery_scene_asset(store, cell->text)) held_by(store)[place_of(store, cell->text)].used = true;
}

void vl_mark_used_assets(volery_scene *store, const volery_scene *scene) {
    for (ParameterKey key = 0; key < KEY_END; key++) {
        mark_cell(store, key, &scene->top[key]);
        const size_t width = (size_t)scene->width[key];
        const Cell *cells = scene->records[key].data;
        for (size_t cell = 0; width > 0 && cell < list_length(scene, key) * width; cell++)
            mark_cell(store, vl_key_in_record(scene, key, (int)(cell % width)), &cells[cell]);
    }
}

static void drop_unmarked(volery_scene *scene) {
    Held *held = held_by(scene);
    size_t kept = 0;
    for (size_t i = 0; i < scene->asset_count; i++) {
        if (held[i].used)
            held[kept++] = (Held){held[i].asset, false};
        else
            vl_release_asset(held[i].asset);
    }
    scene->asset_count = kept;
}

void vl_drop_unused_assets(volery_scene *first, volery_scene *second) {
    volery_scene *const scenes[] = {first, second};
    for (int i = 0; i < 2 && first->asset_count + second->asset_count > 0; i++) {
        vl_mark_used_assets(scenes[i], first);
        vl_mark_used_assets(scenes[i], second);
        drop_unmarked(scenes[i]);
    }
}

void volery_scene_drop_unused_assets(volery_scene *scene) { vl_drop_unused_assets(scene, scene); }
