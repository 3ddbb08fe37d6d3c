/* The tracks of a recording as one table, sorted by frame and then by animal.
 *
 * The table is sparse: an animal that is lost has no row, and a frame without rows is not there. */
#ifndef VOLERY_IMPORT_TRACK_TABLE_H
#define VOLERY_IMPORT_TRACK_TABLE_H

#include "lib/os/failure.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Doubles hold every whole number up to here. */
#define MAX_FRAME_NUMBER 9007199254740991.0

/* All zeros reads everything, and detects the layout. Messages name each field by the option beside it. */
typedef struct ReadOptions {
    const char *layout;    /* --layout: see formats.c */
    const char *columns;   /* --columns: "x=east,y=4,z=none", by name or by number from 1 */
    const char *body_part; /* --body-part */
    const char *arena;     /* --arena */
    const char *ids;       /* --ids: "0-13,dog" */
    const char *frames;    /* --frames: "100-200", "100-" or "7", by the file's numbers, both ends included */
    const char *sensor;    /* --sensor: "gps", where a column names each row's sensor */
    const char *date_order; /* --date-order: "dmy", "mdy" or "ymd" */
    double time_step; /* --time-step: tracks are resampled at this interval; 0 finds it, if it is needed */
    double min_confidence; /* --min-confidence: 0 keeps all */
    size_t memory_limit;   /* the memory that is available for the recording and its measures; 0 is any */
} ReadOptions;

typedef struct Animal {
    char *name;
    char *species; /* as in its first row; NULL if the file gives none */
    bool predator; /* its species is "predator" */
} Animal;

typedef struct TrackedFrame {
    int64_t number;      /* the file's; counted from 0 if it has only times, or neither */
    double time;         /* in the file's unit; NaN if it has none */
    size_t first, count; /* its rows, which are in the order of the animals */
} TrackedFrame;

/* The column that was used for a role: `role` is a key of ReadOptions.columns, and `column` is the user's
 * text. */
typedef struct ColumnUse {
    const char *role;
    char column[128];
} ColumnUse;

typedef enum SkipReason {
    SKIP_LOST,           /* a coordinate is empty, NA, NaN or infinite, or the tracker marks it as missing */
    SKIP_NO_ANIMAL,      /* it belongs to no track */
    SKIP_NO_FRAME,       /* its frame is missing */
    SKIP_LOW_CONFIDENCE, /* below --min-confidence */
    SKIP_OTHER_ANIMAL,   /* not among the ids, or in another arena */
    SKIP_OTHER_FRAME,    /* not among the frames */
    SKIP_OTHER_PART,     /* of another body part */
    SKIP_HEADER,         /* in a row of units, or a repeat of the header */
    SKIP_REPEATED,       /* the animal has another fix at that time */
    SKIP_OUTLIER,        /* Movebank marks it as not visible */
    SKIP_OTHER_SENSOR,   /* not of --sensor */
    SKIP_REASON_COUNT
} SkipReason;

/* A key for JSON, such as "lost", and words to follow a count, such as "without a position". */
extern const char *const skip_keys[SKIP_REASON_COUNT];
extern const char *const skip_phrases[SKIP_REASON_COUNT];

enum { MAX_COLUMN_USES = 16 };

/* How longitudes and latitudes became metres. */
typedef struct MapProjection {
    bool used;
    double longitude, latitude; /* of the origin, in degrees */
    double max_error;           /* the largest share by which a short length is stretched */
} MapProjection;

typedef struct TrackTable {
    int dimensions;
    size_t row_count, frame_count, animal_count; /* each at least 1 */
    TrackedFrame *frames;                        /* by rising number */
    Animal *animals;                             /* those with a row; names in natural order: 2 before 10 */
    uint32_t *animal;                            /* for each row, an index into `animals` */
    double *position;                            /* row_count x dimensions, all finite */
    double *velocity; /* the same, or NULL if the file has none; a row is all NaN where it lacks one */

    int64_t frame_stride;  /* the median step between successive frame numbers, such as 5 after --every 5 */
    double time_per_frame; /* from one frame number to the next; NaN if the file has no times */
    const char *time_unit; /* "s" if the times are known to be seconds; else NULL */
    char length_unit[16];  /* such as "m", "cm" or "px", if the file states one; else empty */
    double scale;          /* the file's calibration, which --scale replaces; 0 if it has none */
    double period[3];      /* the size of a torus, if an .xyz file states one; otherwise 0 */
    MapProjection projection;

    bool dated;            /* the times were dates */
    double unix_time;      /* if so, that of time 0 */
    bool resampled;        /* the tracks were put on a new clock, whose step is `time_per_frame` */
    uint64_t interpolated; /* rows that were then not at the time of a fix */

    const char *layout;
    bool has_columns; /* read from a table, so messages may suggest --columns */
    ColumnUse uses[MAX_COLUMN_USES];
    size_t use_count;
    uint64_t skipped[SKIP_REASON_COUNT]; /* in positions: a row of a wide table has several */
    size_t memory_limit, bytes;          /* see track_table_charge */
} TrackTable;

/* Peak memory while reading and measuring, including the spare capacity of arrays. */
enum { BYTES_PER_FRAME = 256, BYTES_PER_ANIMAL = 384, BYTES_PER_ROW = 16, BYTES_PER_NUMBER = 16 };

/* Charges memory to the limit before it is allocated, so that too large a recording gets an error, and the
 * process is not killed. */
static inline bool track_table_charge(TrackTable *table, size_t bytes, Failure *failure) {
    table->bytes += bytes;
    return table->memory_limit == 0 || table->bytes <= table->memory_limit ||
           REFUSE(
               failure,
               "the tracks do not fit in the %zu MB of memory that are available; choose some with --frames",
               table->memory_limit / 1000000);
}

static inline size_t track_row_bytes(int dimensions, bool has_velocity) {
    return BYTES_PER_ROW + (size_t)dimensions * (has_velocity ? 2 : 1) * BYTES_PER_NUMBER;
}

static inline void track_table_move_row(TrackTable *table, size_t from, size_t to) {
    const size_t width = (size_t)table->dimensions, size = width * sizeof(double);
    table->animal[to] = table->animal[from];
    memcpy(table->position + to * width, table->position + from * width, size);
    if (table->velocity) memcpy(table->velocity + to * width, table->velocity + from * width, size);
}

/* False when out of memory. Free the copy afterwards, even then. */
bool track_table_copy(TrackTable *copy, const TrackTable *table);
void track_table_free(TrackTable *table);

#endif
