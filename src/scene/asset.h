/* One asset: immutable, named by its content, and shared by reference count. */
#ifndef VOLERY_SCENE_ASSET_H
#define VOLERY_SCENE_ASSET_H

#include "base/memory.h"
#include "base/shared.h"
#include "volery/assets.h"

/* What is computed from an asset once, such as a mesh's tree. Make it the first member of your own struct. */
typedef struct AssetCache {
    void (*destroy)(const volery_allocator *allocator, struct AssetCache *cache);
} AssetCache;

typedef struct Asset {
    volery_asset shown; /* first, so that a public pointer leads back here */
    volery_allocator allocator;
    ReferenceCount references;
    OncePointer cache;
    char name[32];
    char *text; /* the encoded form, which scenes, links and checkpoints hold */
    size_t text_size, size;
    float *numbers; /* the points or the heights */
    uint32_t *indices;
    size_t number_count, index_count;
} Asset;

/* These return an asset with one reference. */
volery_status vl_asset_from_arrays(const volery_allocator *allocator, const volery_asset *given,
                                   Asset **asset, volery_error *error);
volery_status vl_asset_from_text(const volery_allocator *allocator, const char *text, Asset **asset,
                                 volery_error *error);

static inline void vl_retain_asset(const Asset *asset) { reference_add(&((Asset *)asset)->references); }
void vl_release_asset(const Asset *asset);

bool vl_assets_equal(const Asset *first, const Asset *second);

/* "a mesh", "a height map" or "a point set". */
const char *vl_asset_kind_text(volery_asset_kind kind);

/* NULL until one has been kept. */
static inline const AssetCache *vl_asset_cache(const Asset *asset) {
    return once_read(&((Asset *)asset)->cache);
}

/* Gives the asset a finished cache, made with asset->allocator, and returns the one to use: if another thread
 * came first, this one is destroyed. */
const AssetCache *vl_keep_asset_cache(const Asset *asset, AssetCache *cache);

#endif
