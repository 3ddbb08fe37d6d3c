/* The tables that describe Volery: parameters, measures, models and instruction sets.
 *
 * Rows belong to the library and live as long as it does. Later versions may add rows anywhere and fields at
 * the end of a row, so look rows up by key and hold them by pointer. */
#ifndef VOLERY_TABLES_H
#define VOLERY_TABLES_H

#include "volery/base.h"

typedef enum volery_type {
    VOLERY_TYPE_NUMBER = 0,
    VOLERY_TYPE_INTEGER = 1,
    VOLERY_TYPE_BOOLEAN = 2, /* "true" or "false"; as a number, 1 or 0 */
    VOLERY_TYPE_CHOICE = 3,  /* one of `choices`; as a number, its place among them */
    VOLERY_TYPE_COLOR = 4,   /* "#rrggbb"; as a number, 0xrrggbb */
    VOLERY_TYPE_TEXT = 5,
    VOLERY_TYPE_POINTS = 6, /* "[[0,1],[0.5,0.8],[1,0]]" */
    VOLERY_TYPE_LIST = 7, /* records whose fields have rows of their own, with # for the index; its length */
    VOLERY_TYPE_FILE = 8  /* the name of an asset; in a scene file or on a command line, also a path */
} volery_type;

enum {
    VOLERY_FLAG_LIVE = 1,           /* can change while the flock flies */
    VOLERY_FLAG_BASIC = 2,          /* one of the few to show first */
    VOLERY_FLAG_PER_SPECIES = 4,    /* a species may have its own value, as species.#.KEY */
    VOLERY_FLAG_LOGARITHMIC = 8,    /* its slider is best spaced by ratio */
    VOLERY_FLAG_SPECIES_NAMES = 16, /* comma-separated species; a scene file may give an array */
    VOLERY_FLAG_COMMAND_VALUE = 32, /* has the type of the parameter that its record's "key" names */
    VOLERY_FLAG_HEIGHT_MAP = 64,    /* a picture in its file is a height map, and not a set of dark pixels */
    VOLERY_FLAG_ASSET_DATA = 128    /* "assets.NAME", which volery_scene_visit gives after the table's keys */
};

typedef struct volery_parameter {
    const char *key;   /* "vision.radius", "obstacles.list.#.x" */
    const char *label; /* a few words for a control */
    const char *unit;  /* "" for a plain number */
    const char *help;
    volery_type type;
    unsigned flags;
    double minimum, maximum;               /* the valid range, ends included */
    double slider_minimum, slider_maximum; /* the range worth exploring */
    const char *choices;                   /* "wrap|turn|bounce|open", or NULL */
    const char *follows;                   /* what its value comes from while it is null, or NULL */
    const char *radius_key; /* for a measure: the key of the radius that it depends on, or NULL */
} volery_parameter;

/* Row `index`, or NULL past the last. */
VOLERY_API const volery_parameter *volery_parameter_at(size_t index);

/* The row for a key such as "vision.radius" or "obstacles.list.3.x", or NULL. */
VOLERY_API const volery_parameter *volery_parameter_find(const char *key);

/* Whether the named model has this parameter. */
VOLERY_API bool volery_parameter_applies(const volery_parameter *parameter, const char *model);

/* The named model's default as text, or NULL where the default is null. */
VOLERY_API const char *volery_parameter_default(const volery_parameter *parameter, const char *model);

/* Measure `index`, or NULL past the last. A row's key, label, unit, help, type, choices and radius_key are
 * set. */
VOLERY_API const volery_parameter *volery_measure_at(size_t index);

/* Likewise, the measures that are costly or seldom wanted. Whoever shows all measures leaves these out. */
VOLERY_API const volery_parameter *volery_optional_measure_at(size_t index);

typedef struct volery_model {
    const char *name;
    const char *summary;
    const char *citation; /* "" where the model has no one source */
} volery_model;

/* Model `index`, or NULL past the last. */
VOLERY_API const volery_model *volery_model_at(size_t index);

/* The instruction sets that this build can run on this processor, from "scalar" to the widest; then NULL. */
VOLERY_API const char *volery_simd_at(size_t index);

/* The number of insertions, deletions, substitutions and swaps of adjacent bytes that turn one name into the
 * other, ignoring ASCII case. Use it to suggest a name for a mistyped one. SIZE_MAX if a name is longer than
 * 80 bytes. */
VOLERY_API size_t volery_edit_distance(const char *first, const char *second);

#endif
