/* Opens an asset's file, chooses its reader, and hands the result to the core. */
#include "lib/import/asset_file.h"

#include "lib/import/asset_readers.h"
#include "lib/os/files.h"
#include "lib/os/output.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_ASSET_FILE = 1 << 30 };

static bool begins_with(const char *head, const char *mark) { return strncmp(head, mark, strlen(mark)) == 0; }

static bool read_stream(FILE *stream, const char *path, bool is_surface, volery_asset *asset,
                        Failure *failure) {
    char head[32] = "";
    uint64_t size = 0;
    if (!stream_size(stream, &size) || (fread(head, 1, sizeof head - 1, stream) == 0 && ferror(stream)) ||
        !stream_seek(stream, 0))
        return CANNOT(failure, "cannot read");
    if (size == 0) return REFUSE(failure, "the file is empty; export it again");
    if (size > LARGEST_ASSET_FILE)
        return REFUSE(failure, "a mesh or a picture may have at most %d MiB; simplify it",
                      LARGEST_ASSET_FILE >> 20);
    if (begins_with(head, "version https://git-lfs"))
        return REFUSE(failure, "this is a pointer of Git LFS, not the data; run `git lfs pull`");
    if (begins_with(head, "\x89PNG"))
        return is_surface ? read_height_map(stream, asset, failure)
                          : read_dark_pixels(stream, asset, failure);
    if (path_has_ending(path, ".png")) return REFUSE(failure, "this is not a PNG picture; save it as one");
    return read_mesh(path, size, asset, failure) &&
           (!is_surface || asset->triangle_count > 0 ||
            REFUSE(failure,
                   "it has vertices but no faces, so it is cut short or is not a surface; export it again"));
}

static bool read_file(const char *path, bool is_surface, volery_asset *asset, Failure *failure) {
    const PathKind kind = path_kind(path);
    if (kind == PATH_FOLDER || kind == PATH_STREAM)
        return REFUSE(failure, "this is %s; name the file of a mesh or a picture",
                      kind == PATH_FOLDER ? "a folder" : "a pipe or a device");
    FILE *stream = fopen(path, "rb");
    if (!stream) return CANNOT(failure, "cannot read");
    const bool ok = read_stream(stream, path, is_surface, asset, failure);
    fclose(stream);
    return ok;
}

bool asset_file_add(volery_scene *scene, const char *path, const volery_parameter *parameter,
                    const char **name, Failure *failure) {
    volery_asset asset = {0};
    volery_error error;
    const bool ok = read_file(path, parameter->flags & VOLERY_FLAG_HEIGHT_MAP, &asset, failure) &&
                    succeeded(volery_scene_add_asset(scene, &asset, name, &error), &error, failure) &&
                    output_protect(path, failure);
    free((void *)asset.points);
    free((void *)asset.triangles);
    free((void *)asset.heights);
    if (!ok) failure_locate(failure, "%s", path);
    return ok;
}
