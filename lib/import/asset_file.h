/* Reads a mesh file or a PNG picture as an asset. */
#ifndef VOLERY_IMPORT_ASSET_FILE_H
#define VOLERY_IMPORT_ASSET_FILE_H

#include "lib/os/failure.h"
#include "volery/assets.h"

/* Adds the file's contents to the scene, and gives the asset's name. `parameter` is the key that it is for,
 * which decides what a picture means. From then on, no output may replace the file. */
bool asset_file_add(volery_scene *scene, const char *path, const volery_parameter *parameter,
                    const char **name, Failure *failure);

#endif
