/* The formats of mesh files, and the checks of each that Assimp does not make. */
#ifndef VOLERY_IMPORT_MESH_FORMATS_H
#define VOLERY_IMPORT_MESH_FORMATS_H

#include "lib/os/failure.h"

typedef struct MeshFormat MeshFormat;

typedef struct MeshFile {
    const char *path;
    const MeshFormat *format;
    char *bytes; /* with a zero byte after them; text is UTF-8 */
    size_t size;
} MeshFile;

struct MeshFormat {
    const char *ending, *name;
    bool has_buffers; /* it may keep its numbers in files beside it */
    /* Checks that the file is whole. It may shorten the bytes. */
    bool (*prepare)(MeshFile *file, Failure *failure);
};

/* By the path's ending. NULL on failure. */
const MeshFormat *mesh_format_of(const char *path, Failure *failure);

/* Reads the bytes of a file whose path and format are set, and prepares them. The caller frees them. */
bool mesh_file_read(MeshFile *file, Failure *failure);

#endif
