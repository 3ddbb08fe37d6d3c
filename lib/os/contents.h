/* Identifies a file by its first bytes, never by its name, so that an output cannot replace a file of another
 * kind. */
#ifndef VOLERY_OS_CONTENTS_H
#define VOLERY_OS_CONTENTS_H

#include "lib/os/failure.h"

typedef enum Contents {
    CONTENTS_NOTHING, /* an empty file, or not a regular file */
    CONTENTS_FOREIGN, /* none of the following, such as a tracker's export */
    CONTENTS_CHECKPOINT,
    CONTENTS_JSON,
    CONTENTS_CSV_TRACKS,
    CONTENTS_NPY_TRACKS,
    CONTENTS_XYZ_TRACKS,
    CONTENTS_GLB_TRACKS,
    CONTENTS_USDA_TRACKS,
    CONTENTS_MEASURES,
    CONTENTS_CORRELATION,
    CONTENTS_ANISOTROPY,
    CONTENTS_TURN_DELAYS,
    CONTENTS_ANIMALS,
    CONTENTS_SWEEP_TABLE,
    CONTENTS_PLOT,
    CONTENTS_PAGE,
    CONTENTS_PNG,
    CONTENTS_GIF,
    CONTENTS_SVG,
    CONTENTS_FILM,
    CONTENTS_COUNT
} Contents;

/* Other programs write the same formats, so these mark the files as Volery's. In a .npy header, the second
 * space is the mark: a comment or another key would break some readers. */
#define NPY_HEADER_END "),  }"
#define FILM_HANDLER "Volery video"

typedef struct FileHead {
    char bytes[16384];
    size_t size;
} FileHead;

/* Anything but a regular file is not read, and gives an empty head. */
bool file_head_read(FileHead *head, const char *path, Failure *failure);

/* What follows the first `text` in the head, which ends in a zero byte; NULL if it is not there. */
const char *file_head_after(const FileHead *head, const char *text);

bool contents_of(const char *path, Contents *contents, Failure *failure);

/* For a message, as in "a checkpoint". */
const char *contents_name(Contents contents);

/* Whether it is something that Volery writes and that holds no tracks, such as measures or a report. */
bool contents_is_result(Contents contents);

#endif
