/* File operations that standard C lacks. These set errno when they fail. */
#ifndef VOLERY_OS_FILES_H
#define VOLERY_OS_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum PathKind {
    PATH_UNREACHABLE, /* errno says why */
    PATH_MISSING,
    PATH_FILE,
    PATH_FOLDER,
    PATH_STREAM /* a pipe, a device, or whatever an open descriptor leads to */
} PathKind;

#define NULL_DEVICE "/dev/null"

PathKind path_kind(const char *path);

/* What follows the path's last separator: all of it if there is none, and "" if it ends in one. */
const char *path_leaf(const char *path);

/* Free it. */
char *path_join(const char *folder, const char *name);

/* The path that `name` means when it is written in the file `path`. Free it. */
char *path_beside(const char *path, const char *name);

/* The absolute path that writing to `path` would reach, through links that may dangle. Free it. */
char *path_resolve(const char *path);

/* The running program's absolute path, given its argv[0]; NULL if it is unknown. Free it. */
char *path_of_program(const char *called_as);

/* Whether two paths name the same file, which need not exist yet. The null device collides with nothing. */
bool paths_collide(const char *first, const char *second);
bool path_is_standard_output(const char *path);

/* Creates a folder and its parents, unless it exists. */
bool folder_make(const char *path);
void folder_remove_empty(const char *path);

/* Calls `visit` with each name in a folder but . and .., in any order, until it returns false. Only a folder
 * that cannot be read is a failure. */
bool folder_list(const char *path, bool (*visit)(void *context, const char *name), void *context);

/* Opens a PATH_STREAM for writing. */
FILE *stream_open(const char *path);

/* For files of any size. The size excludes unflushed bytes. */
bool stream_seek(FILE *stream, uint64_t offset);
bool stream_size(FILE *stream, uint64_t *size);

/* Truncates a file that is longer than `size` bytes. */
bool file_shorten(const char *path, uint64_t size);

/* A file that is to replace another. Where the system can, it has no name, so that a kill leaves nothing.
 * Otherwise it is hidden beside its target, and the next TempFile for that target removes what a kill left.
 */
typedef struct TempFile TempFile;

/* It has the permissions that the resolved path `target` has or would get. `target` must outlive it. The
 * stream is the caller's to close. */
TempFile *temp_file_create(const char *target, FILE **stream);

/* Its absolute path, which it is given now if it has none. */
const char *temp_file_name(TempFile *temp_file);

/* As temp_file_name, and releases the file's lock. Relocking fails if another run removed the file meanwhile.
 */
const char *temp_file_unlock(TempFile *temp_file);
bool temp_file_relock(TempFile *temp_file);

bool temp_file_sync(FILE *stream);
bool temp_file_commit(TempFile *temp_file);

/* Accepts NULL. Removes the file unless it was committed. */
void temp_file_close(TempFile *temp_file);

/* Removes every temporary file. It is safe in a signal handler. */
void temp_files_remove_all(void);

#endif
