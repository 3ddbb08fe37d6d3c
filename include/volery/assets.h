/* Assets: meshes, height maps and point sets, which a host hands to a scene or to a world.
 *
 * An asset is named by its content, as in "mesh-5f0c6a1e9b7d2c43", and never changes. A key of type
 * VOLERY_TYPE_FILE, such as obstacles.list.0.file, holds such a name: the core opens no files. Copies of a
 * scene and the worlds made from it share one copy of each asset, on any threads. Checkpoints carry their
 * assets, and volery_scene_visit gives each as the key "assets.NAME", with a text that volery_scene_set takes
 * back. */
#ifndef VOLERY_ASSETS_H
#define VOLERY_ASSETS_H

#include "volery/world.h"

typedef enum volery_asset_kind {
    VOLERY_ASSET_MESH = 0,       /* points and triangles */
    VOLERY_ASSET_HEIGHT_MAP = 1, /* heights, columns and rows */
    VOLERY_ASSET_POINTS = 2      /* points alone */
} volery_asset_kind;

enum {
    VOLERY_MAX_ASSETS = 10000,             /* in one scene */
    VOLERY_MAX_ASSET_TRIANGLES = 10000000, /* in one mesh */
    VOLERY_MAX_ASSET_POINTS = 20000000     /* vertices, points or heights in one asset */
};

/* Fields that the kind does not use are ignored. Every number must be within 1e9 of zero. */
typedef struct volery_asset {
    volery_asset_kind kind;
    const float *points; /* x, y and z of each vertex or point */
    size_t point_count;
    const uint32_t *triangles; /* three indices into the points for each, in either winding */
    size_t triangle_count;
    const float *heights; /* row after row; columns run along x, and rows along z */
    size_t columns, rows; /* at least 2 of each */

    /* The library fills these in its own copy. */
    const char *name;
    float low[3], high[3]; /* the bounds; a height map's x and z count columns and rows from 0 */
} volery_asset;

/* Copies an asset into a scene, unless it has that content already. A pointer to another scene's asset is
 * shared instead, so that scene's allocator must outlive both. `name` may be NULL. The name lasts as long as
 * the scene keeps the asset. */
VOLERY_API volery_status volery_scene_add_asset(volery_scene *scene, const volery_asset *asset,
                                                const char **name, volery_error *error);

/* The same for a world in flight. It changes nothing until a key names it. */
VOLERY_API volery_status volery_add_asset(volery_world *world, const volery_asset *asset, const char **name,
                                          volery_error *error);

/* Asset `index`, in the order of their names, or NULL past the last. For a world's, use volery_world_scene.
 */
VOLERY_API const volery_asset *volery_scene_asset_at(const volery_scene *scene, size_t index);

/* The asset of that name; NULL if the scene has none, or if `name` is NULL. */
VOLERY_API const volery_asset *volery_scene_asset(const volery_scene *scene, const char *name);

/* Whether the text has the form of an asset's name. */
VOLERY_API bool volery_is_asset_name(const char *text);

/* Let go of the assets that no key and no command names. A world also keeps those that it began with, and
 * those of its snapshots and of the commands that it has recorded. */
VOLERY_API void volery_scene_drop_unused_assets(volery_scene *scene);
VOLERY_API void volery_drop_unused_assets(volery_world *world);

#endif
