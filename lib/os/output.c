/* Writes to a temporary file, and renames it to the target when it is complete. */
#include "lib/os/output.h"

#include "lib/os/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct Output {
    FILE *stream;        /* NULL once it is finished */
    TempFile *temp_file; /* NULL when the path is written directly */
    char *target;        /* NULL for a pipe or a device */
    uint64_t published_size;
    bool published, complete;
    char path[];
};

typedef struct Protected {
    struct Protected *next;
    char *path;
} Protected;

/* It only grows, at its head, so threads need no lock. */
static Protected *_Atomic protected_files;

static bool is_protected(const char *path) {
    for (const Protected *file = protected_files; file; file = file->next)
        if (paths_collide(path, file->path)) return true;
    return false;
}

bool output_protect(const char *path, Failure *failure) {
    if (is_protected(path)) return true;
    Protected *file = malloc(sizeof *file);
    char *resolved = file ? path_resolve(path) : NULL;
    if (!resolved) {
        free(file);
        return CANNOT(failure, "cannot read");
    }
    *file = (Protected){protected_files, resolved};
    while (!atomic_compare_exchange_weak(&protected_files, &file->next, file)) continue;
    return true;
}

static bool cannot_write(const Output *output, Failure *failure) {
    return FAIL(failure, "%s: cannot write: %s", output->path, strerror(errno ? errno : EIO));
}

static bool open_stream(Output *output, Failure *failure) {
    const char *path = output->path;
    if (!path[0]) return REFUSE(failure, "the name of an output file is empty");
    PathKind kind = path_kind(path);
    if (kind == PATH_FOLDER || !path_leaf(path)[0])
        return REFUSE(failure, "%s: cannot write: it is a folder; name a file in it", path);
    if (kind == PATH_STREAM) {
        output->stream = stream_open(path);
    } else if (kind != PATH_UNREACHABLE) {
        output->target = path_resolve(path);
        if (!output->target && errno == ENOENT)
            return REFUSE(failure, "%s: cannot write: its folder does not exist", path);
        if (output->target) output->temp_file = temp_file_create(output->target, &output->stream);
    }
    return output->stream || CANNOT(failure, "%s: cannot write", path);
}

static Output *open_unchecked(const char *path, Failure *failure) {
    size_t size = strlen(path) + 1;
    Output *output = calloc(1, sizeof *output + size);
    if (!output) {
        failure_set(failure, FAILURE_SYSTEM, "out of memory");
        return NULL;
    }
    memcpy(output->path, path, size);
    if (open_stream(output, failure)) return output;
    output_close(output);
    return NULL;
}

bool output_may_replace(const char *path, Contents contents, Failure *failure) {
    Contents found = CONTENTS_NOTHING;
    if (protected_files && path_kind(path) == PATH_FILE && is_protected(path))
        return REFUSE(failure,
                      "%s would overwrite a mesh or a picture that the scene reads; name another file", path);
    return contents_of(path, &found, failure) &&
           (found == CONTENTS_NOTHING || found == contents ||
            REFUSE(failure, "%s: writing %s would overwrite %s; name another file, or move that one away",
                   path, contents_name(contents), contents_name(found)));
}

Output *output_open(const char *path, Contents contents, Failure *failure) {
    return output_may_replace(path, contents, failure) ? open_unchecked(path, failure) : NULL;
}

Output *output_open_another(const Output *output, Failure *failure) {
    return open_unchecked(output->target ? output->path : NULL_DEVICE, failure);
}

const char *output_path(const Output *output) { return output->path; }

bool output_is_file(const Output *output) { return output->target != NULL; }

FILE *output_stream(Output *output) { return output->stream; }

bool output_temp_file(Output *output, const char **path, Failure *failure) {
    *path = output->temp_file ? temp_file_name(output->temp_file) : NULL;
    return *path || !output->temp_file || cannot_write(output, failure);
}

bool output_unlock(Output *output, const char **path, Failure *failure) {
    *path = output->temp_file && fflush(output->stream) == 0 ? temp_file_unlock(output->temp_file) : NULL;
    return *path || cannot_write(output, failure);
}

bool output_relock(Output *output, Failure *failure) {
    return temp_file_relock(output->temp_file) ||
           FAIL(failure, "%s: cannot write: another run is writing it; give each run its own file",
                output->path);
}

bool output_write(Output *output, const void *bytes, size_t size, Failure *failure) {
    return fwrite(bytes, 1, size, output->stream) == size || cannot_write(output, failure);
}

bool output_check(Output *output, Failure *failure) {
    return !ferror(output->stream) || cannot_write(output, failure);
}

bool output_seek(Output *output, uint64_t offset, Failure *failure) {
    return output_check(output, failure) &&
           (stream_seek(output->stream, offset) || cannot_write(output, failure));
}

bool output_copy(Output *output, FILE *source, uint64_t size, Failure *failure) {
    char bytes[1 << 16];
    while (size > 0) {
        size_t piece = size < sizeof bytes ? (size_t)size : sizeof bytes;
        if (fread(bytes, 1, piece, source) != piece) return cannot_write(output, failure);
        if (!output_write(output, bytes, piece, failure)) return false;
        size -= piece;
    }
    return true;
}

bool output_append(Output *output, Output *source, Failure *failure) {
    uint64_t end = 0, size = 0;
    if (!output_seek(source, 0, failure)) return false;
    if (fflush(output->stream) != 0 || !stream_size(output->stream, &end) ||
        !stream_size(source->stream, &size))
        return cannot_write(output, failure);
    return output_seek(output, end, failure) && output_copy(output, source->stream, size, failure);
}

static bool flush(const Output *output) {
    return fflush(output->stream) == 0 && !ferror(output->stream) &&
           (!output->target || temp_file_sync(output->stream));
}

static bool commit_temp_file(Output *output, Failure *failure) {
    if (!output->temp_file) return true;
    if (!temp_file_commit(output->temp_file)) return cannot_write(output, failure);
    temp_file_close(output->temp_file);
    output->temp_file = NULL;
    return true;
}

bool output_publish(Output *output, Failure *failure) {
    uint64_t size = 0;
    if (!flush(output) || (output->target && !stream_size(output->stream, &size)))
        return cannot_write(output, failure);
    if (!commit_temp_file(output, failure)) return false;
    output->published = output->target != NULL;
    output->published_size = size;
    return true;
}

bool output_finish(Output *output, Failure *failure) {
    FILE *stream = output->stream;
    if (stream) {
        bool written = flush(output);
        int cause = errno;
        output->stream = NULL;
        output->complete = fclose(stream) == 0 && written;
        if (!written) errno = cause;
    }
    return output->complete || cannot_write(output, failure);
}

bool output_commit(Output *output, Failure *failure) {
    return output_finish(output, failure) && commit_temp_file(output, failure);
}

void output_close(Output *output) {
    if (!output) return;
    if (output->stream) fclose(output->stream);
    if (output->published && !output->complete) file_shorten(output->target, output->published_size);
    temp_file_close(output->temp_file);
    free(output->target);
    free(output);
}

bool path_has_ending(const char *path, const char *ending) {
    size_t length = strlen(path), ending_length = strlen(ending);
    if (length < ending_length) return false;
    for (size_t i = 0; i < ending_length; i++)
        if (tolower((unsigned char)path[length - ending_length + i]) != ending[i]) return false;
    return true;
}
