/* The readers behind asset_file.h. Their failures do not name the file. */
#ifndef VOLERY_IMPORT_ASSET_READERS_H
#define VOLERY_IMPORT_ASSET_READERS_H

#include "lib/os/failure.h"
#include "volery/assets.h"

#include <stdio.h>

/* These allocate the asset's arrays with malloc. The caller frees them, even after a failure. */
bool read_height_map(FILE *stream, volery_asset *asset, Failure *failure);
bool read_dark_pixels(FILE *stream, volery_asset *asset, Failure *failure);

/* A file without triangles gives a point set. */
bool read_mesh(const char *path, uint64_t size, volery_asset *asset, Failure *failure);

#endif
