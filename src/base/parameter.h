/* A row of a parameter table, and the reading and writing of one value by its row. */
#ifndef VOLERY_BASE_PARAMETER_H
#define VOLERY_BASE_PARAMETER_H

#include "base/number.h"
#include "volery/tables.h"

typedef struct Parameter {
    volery_parameter shown; /* first, so that a public pointer leads back here */
    const char *fallback;   /* the default as text, unless the model has its own; NULL is null */
    uint64_t needs; /* the ModelFeatures that a model must have for it, and the Conditions for an effect */
    unsigned roles; /* its ParameterRole bits */
} Parameter;

/* Flags that only the core reads. A row lists them among its public ones. */
typedef enum ParameterRole {
    LOOK = 1 << 16,            /* the flight and its measures never read it */
    MOVES_OBSTACLES = 1 << 17, /* a change lays all obstacles out anew */
    SETS_STRIDE = 1 << 18,     /* it affects how far an agent moves in a step */
    SETS_POINTS = 1 << 24,     /* a change means reading a path or a shape anew */
    POSE = 1 << 25,            /* it moves, turns or stretches an obstacle */
    FORCE = 1 << 19            /* the strength of a force, which some models measure as a speed */
} ParameterRole;

#define PUBLIC_FLAGS 0xffffU

/* The kinds of value, for the middle of a ROW. */
#define RANGE(kind, least, most, slider_least, slider_most)                                                  \
    .type = (kind), .minimum = (least), .maximum = (most), .slider_minimum = (slider_least),                 \
    .slider_maximum = (slider_most)
#define NUMBER(...) RANGE(VOLERY_TYPE_NUMBER, __VA_ARGS__)
#define INTEGER(...) RANGE(VOLERY_TYPE_INTEGER, __VA_ARGS__)
#define BOOLEAN RANGE(VOLERY_TYPE_BOOLEAN, 0, 1, 0, 1)
#define COLOR RANGE(VOLERY_TYPE_COLOR, 0, 0xffffff, 0, 0xffffff)
#define CHOICE(names) .type = VOLERY_TYPE_CHOICE, .choices = (names)
#define TEXT(most_bytes) RANGE(VOLERY_TYPE_TEXT, 0, most_bytes, 0, 0)
#define POINTS(most_points) RANGE(VOLERY_TYPE_POINTS, 0, most_points, 0, 0)
#define ASSET RANGE(VOLERY_TYPE_FILE, 0, 0, 0, 0)
#define LIST(most_records) RANGE(VOLERY_TYPE_LIST, 0, most_records, 0, 0)

/* After the kind of value come any further fields of volery_parameter, such as .unit and .follows. */
#define ROW(row_key, row_label, row_fallback, row_flags, row_needs, row_help, ...)                           \
    {                                                                                                        \
        {.key = (row_key),                                                                                   \
         .label = (row_label),                                                                               \
         .flags = PUBLIC_FLAGS & (row_flags),                                                                \
         .help = (row_help),                                                                                 \
         __VA_ARGS__},                                                                                       \
            (row_fallback), (row_needs), ~PUBLIC_FLAGS &(row_flags)                                          \
    }

/* Text, points and the names of assets are kept as text; every other type is kept as a number. */
static inline bool kept_as_text(const Parameter *row) {
    return row->shown.type == VOLERY_TYPE_TEXT || row->shown.type == VOLERY_TYPE_POINTS ||
           row->shown.type == VOLERY_TYPE_FILE;
}

/* Reads and checks `text`. `key` is the name to use in an error. For a type that is kept as text, `number`
 * gets 0. */
volery_status vl_parameter_parse(const Parameter *row, const char *key, const char *text, double *number,
                                 volery_error *error);

/* Checks a value that came as a number. */
volery_status vl_parameter_check(const Parameter *row, const char *key, double number, volery_error *error);

/* The text of a value that is kept as a number. */
NumberText vl_parameter_format(const Parameter *row, double number);

/* Reads one point of a checked POINTS text and moves the cursor on. Returns how many numbers it had, 2 or
 * 3, or 0 at the end. */
int vl_next_point(const char **cursor, double point[3]);

#endif
