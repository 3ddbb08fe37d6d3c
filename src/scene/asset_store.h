/* The assets that a scene holds, and the keys that name them. */
#ifndef VOLERY_SCENE_ASSET_STORE_H
#define VOLERY_SCENE_ASSET_STORE_H

#include "scene/asset.h"
#include "scene/scene.h"

/* The asset that a key of type VOLERY_TYPE_FILE names; NULL if the key is null. In a checked scene, a key
 * that is given has its asset. */
static inline const Asset *vl_asset_of(const volery_scene *scene, Address address) {
    return (const Asset *)volery_scene_asset(scene, vl_text(scene, address));
}

/* Adds a reference to the asset, unless the scene has it. It cannot fail for memory after vl_reserve_asset.
 */
volery_status vl_reserve_asset(volery_scene *scene, volery_error *error);
volery_status vl_hold_asset(volery_scene *scene, const Asset *asset, volery_error *error);

/* Gives `to` all the assets of `from`. */
volery_status vl_share_assets(volery_scene *to, const volery_scene *from, volery_error *error);
void vl_release_assets(volery_scene *scene);

/* Spares from the next drop those of `store`'s assets that the keys and commands of `scene` name. */
void vl_mark_used_assets(volery_scene *store, const volery_scene *scene);

/* Drops from both scenes the assets that neither names. They hold the same assets, and may be one scene. */
void vl_drop_unused_assets(volery_scene *first, volery_scene *second);

/* volery_scene_set and volery_scene_visit, for the keys that begin with ASSET_KEY_PREFIX. */
volery_status vl_set_asset_text(volery_scene *scene, const char *key, const char *text, volery_error *error);
bool vl_visit_assets(const volery_scene *scene, volery_scene_visitor *visitor, void *user);

/* Checks that `name`, the value for `address`, is null or one of the scene's assets. Other types of key pass.
 */
volery_status vl_check_asset_named(const volery_scene *scene, Address address, const char *name,
                                   volery_error *error);

#endif
