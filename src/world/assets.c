/* Hands assets to a world. Its scene and its script hold the same ones, so that a replay has what it names.
 */
#include "base/error.h"
#include "scene/asset_store.h"
#include "world/world.h"

volery_status volery_add_asset(volery_world *world, const volery_asset *asset, const char **name,
                               volery_error *error) {
    const char *given = NULL;
    if (name) *name = NULL;
    TRY(vl_reserve_asset(world->timeline.script, error));
    TRY(volery_scene_add_asset(world->scene, asset, &given, error));
    if (name) *name = given;
    return vl_hold_asset(world->timeline.script, (const Asset *)volery_scene_asset(world->scene, given),
                         error);
}

void volery_drop_unused_assets(volery_world *world) {
    vl_mark_assets_of_snapshots(world);
    vl_drop_unused_assets(world->scene, world->timeline.script);
}
