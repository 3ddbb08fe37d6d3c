/* The mesh reader of a build without Assimp. */
#include "lib/import/asset_readers.h"

bool read_mesh(const char *path, uint64_t size, volery_asset *asset, Failure *failure) {
    (void)path, (void)size, (void)asset;
    return FAIL(failure,
                "this build reads no mesh files, because it was made without Assimp; a scene saved by "
                "another build holds its meshes, and opens here");
}
