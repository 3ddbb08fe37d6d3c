/* Assimp's file callbacks. A link carries its meshes to other people, so a mesh must not be able to pull in
 * some other file of the user's. */
#define _POSIX_C_SOURCE 200809L
#include "lib/import/assimp_files.h"

#include "lib/os/files.h"
#include "lib/os/output.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct OpenFile {
    struct aiFile calls;
    FILE *stream;
    uint64_t size;
} OpenFile;

static size_t read_items(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, ((OpenFile *)file)->stream);
}

static size_t tell(struct aiFile *file) { return (size_t)ftello(((OpenFile *)file)->stream); }

static size_t size_of(struct aiFile *file) { return (size_t)((OpenFile *)file)->size; }

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseeko(((OpenFile *)file)->stream, (off_t)offset, whence) == 0 ? aiReturn_SUCCESS
                                                                          : aiReturn_FAILURE;
}

/* The endings are those of glTF's specification. Links are followed before the folder is compared. */
static bool is_own_buffer(const char *buffer, const char *mesh) {
    const size_t folder = (size_t)(path_leaf(mesh) - mesh);
    return strncmp(buffer, mesh, folder) == 0 &&
           (path_has_ending(buffer, ".bin") || path_has_ending(buffer, ".glbin") ||
            path_has_ending(buffer, ".glbuf"));
}

/* A buffer is named by a URI, in which %20 is a space. */
static void decode_uri(char *path, size_t capacity, const char *uri) {
    size_t length = 0;
    for (; *uri && length + 1 < capacity; uri++) {
        const bool escaped =
            *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        path[length++] = (char)(escaped ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        if (escaped) uri += 2;
    }
    path[length] = '\0';
}

static FILE *open_buffer(const char *mesh_path, const char *uri, uint64_t *size, Failure *failure) {
    char name[4096];
    decode_uri(name, sizeof name, uri);
    char *mesh = path_resolve(mesh_path), *joined = mesh ? path_beside(mesh, name) : NULL;
    char *buffer = joined ? path_resolve(joined) : NULL;
    FILE *stream = NULL;
    if (buffer && !is_own_buffer(buffer, mesh))
        failure_set(
            failure, FAILURE_BAD_INPUT,
            "it names the file \"%.200s\", but a buffer must be a .bin file in the mesh's folder; move it "
            "there, or export a .glb",
            name);
    else if (!buffer || path_kind(buffer) != PATH_FILE || !(stream = fopen(buffer, "rb")) ||
             !stream_size(stream, size))
        failure_set(failure, FAILURE_BAD_INPUT,
                    "cannot read its buffer \"%.200s\"; put that beside it, or export a .glb", name);
    free(mesh);
    free(joined);
    free(buffer);
    return stream;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    AssimpFiles *files = (AssimpFiles *)io;
    const MeshFile *mesh = files->mesh;
    OpenFile *file = mode[0] == 'r' ? malloc(sizeof *file) : NULL;
    if (!file) return NULL;
    *file = (OpenFile){{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                       NULL,
                       mesh->size};
    Failure refusal = {FAILURE_NONE, ""};
    if (strcmp(name, files->name) == 0)
        file->stream = fmemopen(mesh->bytes, mesh->size, "rb");
    else if (mesh->format->has_buffers)
        file->stream = open_buffer(mesh->path, name, &file->size, &refusal);
    if (file->stream) return &file->calls;
    if (files->refusal.kind == FAILURE_NONE) files->refusal = refusal;
    free(file);
    return NULL;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose(((OpenFile *)file)->stream);
    free(file);
}

void assimp_files_init(AssimpFiles *files, const MeshFile *mesh) {
    *files = (AssimpFiles){.io = {open_file, close_file, NULL}, .mesh = mesh};
    snprintf(files->name, sizeof files->name, "mesh%s", mesh->format->ending);
}
