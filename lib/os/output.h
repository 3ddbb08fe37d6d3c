/* An atomic output file: it is written beside its target, and renamed when it is complete.
 *
 * A symbolic link is followed, and a file that is replaced keeps its permissions. A pipe, a terminal or a
 * device cannot be replaced, so it is written directly.
 *
 * An output replaces only an empty file, or one with the kind of contents that it has itself. */
#ifndef VOLERY_OS_OUTPUT_H
#define VOLERY_OS_OUTPUT_H

#include "lib/os/contents.h"

#include <stdio.h>

typedef struct Output Output;

/* Marks a file as an input that a scene names, which no later output may replace. */
bool output_protect(const char *path, Failure *failure);

/* Open it before the long work: a path that cannot be written is refused here. NULL on failure. */
Output *output_open(const char *path, Contents contents, Failure *failure);

/* A second temporary file for the same path. If it is never committed, it is a scratch file. */
Output *output_open_another(const Output *output, Failure *failure);

/* The contents check of output_open alone, for a file that is opened after the long work. */
bool output_may_replace(const char *path, Contents contents, Failure *failure);

const char *output_path(const Output *output);
bool output_is_file(const Output *output);

bool output_write(Output *output, const void *bytes, size_t size, Failure *failure);

/* For libraries that write to a stream. output_finish notices their errors. Do not close it. */
FILE *output_stream(Output *output);

/* For another program to write to: the absolute path of the temporary file, or NULL where there is only the
 * stream. */
bool output_temp_file(Output *output, const char **path, Failure *failure);

/* Releases the lock that marks the temporary file as in use, and gives its absolute path. Writers that lock a
 * whole file, as MPI-IO does on NFS, would otherwise block forever. The output must be a file, and its stream
 * must not be used until output_relock. */
bool output_unlock(Output *output, const char **path, Failure *failure);
bool output_relock(Output *output, Failure *failure);

/* Whether every write to output_stream has succeeded so far. */
bool output_check(Output *output, Failure *failure);

bool output_copy(Output *output, FILE *source, uint64_t size, Failure *failure);

/* These need files, and not pipes. Appending copies all of `source` to the end of `output`. */
bool output_seek(Output *output, uint64_t offset, Failure *failure);
bool output_append(Output *output, Output *source, Failure *failure);

/* Syncs the file so far and gives it its name, and leaves it open to grow in place. Closing it unfinished
 * truncates it to this size. A pipe is flushed. */
bool output_publish(Output *output, Failure *failure);

/* Flushes, syncs and closes the stream. With several outputs, finish them all before committing any. */
bool output_finish(Output *output, Failure *failure);

/* Finishes the file if need be, and gives it its name. */
bool output_commit(Output *output, Failure *failure);

/* Frees the output, which may be NULL. Unless it was committed or published, the path keeps what it had
 * before. */
void output_close(Output *output);

/* Whether `path` ends in `ending`, such as ".csv", in any letter case. */
bool path_has_ending(const char *path, const char *ending);

#endif
