/* An asset as compact text, without loss. docs/reference/assets.md describes the format. */
#ifndef VOLERY_SCENE_ASSET_CODEC_H
#define VOLERY_SCENE_ASSET_CODEC_H

#include "scene/asset.h"

/* A number that makes every one of the asset's numbers whole, or 0 if none of the usual ones does. */
uint32_t vl_common_divisor(const Asset *asset);

/* Returns the length of the text, and writes it unless `text` is NULL. */
size_t vl_encode_asset(const Asset *asset, uint32_t divisor, char *text);

typedef struct AssetDecoder {
    const char *next;
    bool failed;
} AssetDecoder;

/* Call these in turn. They are false for text that is cut short or damaged, and check no value. */
bool vl_decode_asset_counts(AssetDecoder *decoder, volery_asset *counts);
bool vl_decode_asset_arrays(AssetDecoder *decoder, Asset *asset);

#endif
