/* Makes an asset from a host's arrays or from its text: checks it, bounds it and names it. */
#include "scene/asset.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/number.h"
#include "scene/asset_codec.h"

#define MAX_ASSET_COORDINATE 1e9F

enum { KIND_COUNT = VOLERY_ASSET_POINTS + 1, NAME_DIGITS = 16 };

static const struct {
    const char *prefix, *text, *item;
} kinds[KIND_COUNT] = {{"mesh-", "a mesh", "vertex"},
                       {"heights-", "a height map", "height"},
                       {"points-", "a point set", "point"}};

const char *vl_asset_kind_text(volery_asset_kind kind) { return kinds[kind].text; }

bool volery_is_asset_name(const char *text) {
    for (int kind = 0; text && kind < KIND_COUNT; kind++) {
        const size_t length = strlen(kinds[kind].prefix);
        if (strncmp(text, kinds[kind].prefix, length) == 0)
            return strspn(text + length, "0123456789abcdef") == NAME_DIGITS && !text[length + NAME_DIGITS];
    }
    return false;
}

static volery_status check_count(const char *what, const char *items, double count, int least, int most,
                                 volery_error *error) {
    if (count >= least && count <= most) return VOLERY_OK;
    return REFUSE(error, "%s must have from %d to %d %s, not %s", what, least, most, items,
                  vl_number_text(count).text);
}

static volery_status check_counts(const volery_asset *given, volery_error *error) {
    const int most = VOLERY_MAX_ASSET_POINTS;
    if ((unsigned)given->kind >= KIND_COUNT)
        return REFUSE(error, "an asset's kind must be a mesh, a height map or a point set, not %d",
                      (int)given->kind);
    const char *what = kinds[given->kind].text;
    if (given->kind == VOLERY_ASSET_POINTS)
        return check_count(what, "points", (double)given->point_count, 1, most, error);
    if (given->kind == VOLERY_ASSET_MESH) {
        TRY(check_count(what, "triangles", (double)given->triangle_count, 1, VOLERY_MAX_ASSET_TRIANGLES,
                        error));
        return check_count(what, "vertices", (double)given->point_count, 3, most, error);
    }
    TRY(check_count(what, "columns", (double)given->columns, 2, most / 2, error));
    TRY(check_count(what, "rows", (double)given->rows, 2, most / 2, error));
    return check_count(what, "heights", (double)given->columns * (double)given->rows, 4, most, error);
}

/* An asset of the kind and counts of `given`, whose arrays are yet to be filled. */
static volery_status allocate_asset(const volery_allocator *allocator, const volery_asset *given,
                                    Asset **made, volery_error *error) {
    TRY(check_counts(given, error));
    const bool is_map = given->kind == VOLERY_ASSET_HEIGHT_MAP;
    const size_t numbers = is_map ? given->columns * given->rows : 3 * given->point_count;
    const size_t indices = given->kind == VOLERY_ASSET_MESH ? 3 * given->triangle_count : 0;
    const size_t size = sizeof(Asset) + numbers * sizeof(float) + indices * sizeof(uint32_t);
    Asset *asset = *made = vl_allocate(allocator, size);
    if (!asset) return OUT_OF_MEMORY(error, kinds[given->kind].text);
    asset->allocator = *allocator;
    asset->size = size;
    asset->number_count = numbers;
    asset->index_count = indices;
    asset->numbers = (float *)(asset + 1);
    asset->indices = (uint32_t *)(asset->numbers + numbers);
    asset->shown =
        is_map ? (volery_asset){.heights = asset->numbers, .columns = given->columns, .rows = given->rows}
               : (volery_asset){.points = asset->numbers,
                                .point_count = given->point_count,
                                .triangles = indices ? asset->indices : NULL,
                                .triangle_count = indices / 3};
    asset->shown.kind = given->kind;
    asset->shown.name = asset->name;
    vl_retain_asset(asset);
    return VOLERY_OK;
}

static volery_status check_and_bound(Asset *asset, volery_error *error) {
    volery_asset *shown = &asset->shown;
    const size_t stride = shown->heights ? 1 : 3;
    for (size_t i = 0; i < asset->number_count; i++) {
        const float value = asset->numbers[i] += 0.0F; /* negative zero must not change the name */
        if (!(fabsf(value) <= MAX_ASSET_COORDINATE))
            return REFUSE(error, "%s %lu of %s has the value %s; each must be a number within 1e9 of zero",
                          kinds[shown->kind].item, (unsigned long)(i / stride), kinds[shown->kind].text,
                          isnan(value)   ? "NaN"
                          : isinf(value) ? "infinity"
                                         : vl_rough_text(value).text);
        const size_t axis = shown->heights ? 1 : i % 3;
        if (i < stride || value < shown->low[axis]) shown->low[axis] = value;
        if (i < stride || value > shown->high[axis]) shown->high[axis] = value;
    }
    if (shown->heights) {
        shown->high[0] = (float)(shown->columns - 1);
        shown->high[2] = (float)(shown->rows - 1);
    }
    for (size_t i = 0; i < asset->index_count; i++)
        if (asset->indices[i] >= shown->point_count)
            return REFUSE(
                error, "triangle %lu uses vertex %lu, but the mesh has %lu vertices, counted from 0",
                (unsigned long)(i / 3), (unsigned long)asset->indices[i], (unsigned long)shown->point_count);
    return VOLERY_OK;
}

/* Saved scenes hold these names, so this must never change. */
static void name_asset(Asset *asset) {
    uint64_t hash = hash_word(hash_word(asset->shown.kind, asset->number_count), asset->shown.columns);
    for (size_t i = 0; i < asset->number_count; i++) hash = hash_double(hash, asset->numbers[i]);
    for (size_t i = 0; i < asset->index_count; i++) hash = hash_word(hash, asset->indices[i]);
    (void)snprintf(asset->name, sizeof asset->name, "%s%08lx%08lx", kinds[asset->shown.kind].prefix,
                   (unsigned long)(hash >> 32), (unsigned long)(hash & 0xffffffffU));
}

static volery_status finish_asset(Asset *asset, volery_error *error) {
    TRY(check_and_bound(asset, error));
    name_asset(asset);
    const uint32_t divisor = vl_common_divisor(asset);
    asset->text_size = vl_encode_asset(asset, divisor, NULL) + 1;
    asset->text = vl_allocate(&asset->allocator, asset->text_size);
    if (!asset->text) return OUT_OF_MEMORY(error, kinds[asset->shown.kind].text);
    (void)vl_encode_asset(asset, divisor, asset->text);
    return VOLERY_OK;
}

static volery_status keep_if_ok(volery_status status, Asset **asset) {
    if (status == VOLERY_OK) return status;
    vl_release_asset(*asset);
    *asset = NULL;
    return status;
}

volery_status vl_asset_from_arrays(const volery_allocator *allocator, const volery_asset *given,
                                   Asset **asset, volery_error *error) {
    *asset = NULL;
    if (!given) return REFUSE(error, "the asset is missing");
    if ((uintptr_t)given->name == (uintptr_t)given + offsetof(Asset, name)) { /* it is another scene's */
        *asset = (Asset *)given;
        vl_retain_asset(*asset);
        return VOLERY_OK;
    }
    TRY(check_counts(given, error));
    const float *numbers = given->kind == VOLERY_ASSET_HEIGHT_MAP ? given->heights : given->points;
    if (!numbers || (given->kind == VOLERY_ASSET_MESH && !given->triangles))
        return REFUSE(error, "an array that %s needs is NULL", kinds[given->kind].text);
    TRY(allocate_asset(allocator, given, asset, error));
    memcpy((*asset)->numbers, numbers, (*asset)->number_count * sizeof *numbers);
    if ((*asset)->index_count > 0)
        memcpy((*asset)->indices, given->triangles, (*asset)->index_count * sizeof *given->triangles);
    return keep_if_ok(finish_asset(*asset, error), asset);
}

static volery_status refuse_damaged(volery_error *error) {
    return REFUSE(error, "its data is cut short or damaged; use a whole copy");
}

volery_status vl_asset_from_text(const volery_allocator *allocator, const char *text, Asset **asset,
                                 volery_error *error) {
    *asset = NULL;
    AssetDecoder decoder = {.next = text};
    volery_asset counts = {0};
    if (!vl_decode_asset_counts(&decoder, &counts)) return refuse_damaged(error);
    TRY(allocate_asset(allocator, &counts, asset, error));
    return keep_if_ok(vl_decode_asset_arrays(&decoder, *asset) ? finish_asset(*asset, error)
                                                               : refuse_damaged(error),
                      asset);
}

void vl_release_asset(const Asset *asset) {
    Asset *own = (Asset *)asset;
    if (!own || !reference_drop(&own->references)) return;
    const volery_allocator allocator = own->allocator;
    AssetCache *cache = once_read(&own->cache);
    if (cache) cache->destroy(&allocator, cache);
    vl_release(&allocator, own->text, own->text_size);
    vl_release(&allocator, own, own->size);
}

bool vl_assets_equal(const Asset *first, const Asset *second) {
    return first == second || strcmp(first->text, second->text) == 0;
}

const AssetCache *vl_keep_asset_cache(const Asset *asset, AssetCache *cache) {
    const AssetCache *kept = once_publish(&((Asset *)asset)->cache, cache);
    if (kept != cache) cache->destroy(&asset->allocator, cache);
    return kept;
}
