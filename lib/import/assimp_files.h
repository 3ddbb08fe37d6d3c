/* The only files that Assimp can open: the mesh, from memory, and a glTF's buffers in its own folder. */
#ifndef VOLERY_IMPORT_ASSIMP_FILES_H
#define VOLERY_IMPORT_ASSIMP_FILES_H

#include "lib/import/mesh_formats.h"

#include <assimp/cfileio.h>

typedef struct AssimpFiles {
    struct aiFileIO io; /* first, so that a callback's pointer leads back here */
    const MeshFile *mesh;
    char name[16];   /* what Assimp is to open: it never learns the mesh's path */
    Failure refusal; /* why the first buffer that was refused could not be read */
} AssimpFiles;

void assimp_files_init(AssimpFiles *files, const MeshFile *mesh);

#endif
