/* One varied key and its values: KEY=FROM:TO:POINTS, or KEY=A,B,C. */
#ifndef VOLERY_SWEEP_AXIS_H
#define VOLERY_SWEEP_AXIS_H

#include "lib/scene/scene_json.h"
#include "volery/assets.h"

enum { SWEEP_MAX_RUNS = 1000000 };

typedef struct SweepAxis {
    char key[KEY_CAPACITY];
    const volery_parameter *parameter;
    size_t count;
    json_t *list;        /* the values, as numbers or texts; NULL for a range */
    double from, to;     /* of a range, whose values are worked out when they are asked for */
    bool numeric;        /* every value is a number */
    volery_scene *files; /* holds the assets of the values that are files, which are read once */
    json_t *asset_names; /* for each value: its asset's name, or null */
} SweepAxis;

/* Fails for a key that no sweep can vary. It may change `scratch`. */
bool axis_check_key(const char *key, volery_scene *scratch, Failure *failure);

/* Each value is checked alone. Call axis_free afterwards, even on failure. */
bool axis_read(SweepAxis *axis, const char *text, Failure *failure);

/* A column of a table of points: an array of numbers, or of texts as --set takes them, which may repeat. Only
 * the key is checked. */
bool axis_from_column(SweepAxis *axis, const char *key, json_t *values, Failure *failure);
void axis_free(SweepAxis *axis);

/* NaN for a value that is not a number. */
double axis_number(const SweepAxis *axis, size_t index);

/* The value as --set takes it. A number is formatted into `buffer`. */
const char *axis_text(const SweepAxis *axis, size_t index, char buffer[DECIMAL_CAPACITY]);

/* The contents of a value that is a file; otherwise NULL. */
const volery_asset *axis_asset(const SweepAxis *axis, size_t index);

/* Gives a scene the value. */
bool axis_assign(const SweepAxis *axis, size_t index, volery_scene *scene, Failure *failure);

#endif
