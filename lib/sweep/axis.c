/* Parses the values of a varied key, and rounds a range's values to short decimals. */
#include "lib/sweep/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text/string_util.h"

enum { RANGE_DIGITS = 12 };

#define FORMS "KEY=FROM:TO:POINTS or KEY=A,B,C, as in noise.amount=0:5:11"

static bool takes_numbers(const SweepAxis *axis) {
    return axis->parameter->type == VOLERY_TYPE_NUMBER || axis->parameter->type == VOLERY_TYPE_INTEGER;
}

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]);) text[--length] = '\0';
    return text;
}

/* Ends the part at `*rest` at the next separator outside brackets. `*rest` is NULL after the last part. */
static char *next_part(char **rest, char separator) {
    char *part = *rest, *end = part;
    for (int depth = 0; *end && (*end != separator || depth > 0); end++)
        depth += (*end == '[') - (*end == ']');
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return trimmed(part);
}

static bool read_plain_number(const char *text, double *number) {
    Decimal decimal;
    if (text[strspn(text, "0123456789.eE+-")] || !decimal_read(text, &decimal)) return false;
    *number = decimal.value == 0 ? 0 : decimal.value;
    return true;
}

/* A range's values are whole multiples of the inverse of this power of ten: 0.3, not 0.30000000000000004. */
static double rounding_scale(const SweepAxis *axis) {
    double largest = fmax(fabs(axis->from), fabs(axis->to));
    return pow(10, fmin(fmax(RANGE_DIGITS - 1 - floor(log10(largest)), 0), 300));
}

double axis_number(const SweepAxis *axis, size_t index) {
    if (axis->list) {
        const json_t *value = json_array_get(axis->list, index);
        return json_is_number(value) ? json_number_value(value) : NAN;
    }
    if (index == 0) return axis->from;
    if (index + 1 == axis->count) return axis->to;
    double value = axis->from + (axis->to - axis->from) * (double)index / (double)(axis->count - 1);
    double multiples = round(value * rounding_scale(axis));
    return multiples == 0 ? 0 : multiples / rounding_scale(axis);
}

const char *axis_text(const SweepAxis *axis, size_t index, char buffer[DECIMAL_CAPACITY]) {
    double number = axis_number(axis, index);
    if (isnan(number)) return json_string_value(json_array_get(axis->list, index));
    decimal_from_double(buffer, number);
    return buffer;
}

static bool read_range(SweepAxis *axis, char *text, volery_scene *scratch, Failure *failure) {
    static const char *const names[] = {"FROM", "TO", "POINTS"};
    if (!takes_numbers(axis))
        return REFUSE(failure, "a range needs numbers; list the values, as in KEY=A,B,C");
    double parts[3];
    for (int i = 0; i < 3; i++) {
        const char *part = next_part(&text, ':');
        if ((i < 2) != (text != NULL)) return REFUSE(failure, "a range has three parts, FROM:TO:POINTS");
        if (!read_plain_number(part, &parts[i]))
            return REFUSE(failure, "%s of FROM:TO:POINTS must be a number, not \"%.60s\"", names[i], part);
        if (i < 2 && !scene_assign(scratch, axis->key, part, failure)) return false;
    }
    if (parts[2] < 1 || parts[2] != floor(parts[2]))
        return REFUSE(failure,
                      "POINTS of FROM:TO:POINTS is how many values, not a step: a whole number from 1");
    if (parts[2] > SWEEP_MAX_RUNS) return REFUSE(failure, "a sweep has at most %d runs", SWEEP_MAX_RUNS);
    axis->from = parts[0];
    axis->to = parts[1];
    axis->count = (size_t)parts[2];
    if (axis->count == 1)
        return axis->from == axis->to ||
               REFUSE(failure, "one point cannot be both FROM and TO; give 2 or more");
    if (fabs(axis->to - axis->from) * rounding_scale(axis) < parts[2] - 1)
        return REFUSE(failure, "FROM and TO are too close for %zu different values", axis->count);
    for (size_t i = 1; axis->parameter->type == VOLERY_TYPE_INTEGER && i < axis->count; i++)
        if (axis_number(axis, i) != floor(axis_number(axis, i)))
            return REFUSE(failure, "%s takes whole numbers, and this range comes to %.12g", axis->key,
                          axis_number(axis, i));
    return true;
}

/* `seen` has a member for each value so far. */
static bool add_value(SweepAxis *axis, const char *text, json_t *seen, Failure *failure) {
    double number = NAN;
    bool numeric = takes_numbers(axis) && read_plain_number(text, &number);
    axis->numeric = axis->numeric && numeric;
    if (json_array_append_new(axis->list, numeric ? json_from_number(number) : json_string(text)) != 0)
        return REFUSE(failure, "value %zu is not UTF-8 text", axis->count + 1);
    char buffer[DECIMAL_CAPACITY];
    text = axis_text(axis, axis->count++, buffer);
    if (json_object_get(seen, text))
        return REFUSE(failure, "%.60s comes twice; --repeats flies a value again", text);
    return json_put(seen, text, json_null()) || OUT_OF_MEMORY(failure);
}

const volery_asset *axis_asset(const SweepAxis *axis, size_t index) {
    const char *name = json_string_value(json_array_get(axis->asset_names, index));
    return name ? volery_scene_asset(axis->files, name) : NULL;
}

bool axis_assign(const SweepAxis *axis, size_t index, volery_scene *scene, Failure *failure) {
    char buffer[DECIMAL_CAPACITY];
    const char *value = axis_text(axis, index, buffer);
    const volery_asset *asset = axis_asset(axis, index);
    volery_error error;
    return (!asset || succeeded(volery_scene_add_asset(scene, asset, &value, &error), &error, failure)) &&
           scene_assign(scene, axis->key, value, failure);
}

static bool note_asset(SweepAxis *axis, const volery_scene *scratch, Failure *failure) {
    if (axis->parameter->type != VOLERY_TYPE_FILE) return true;
    if (!axis->asset_names) axis->asset_names = json_array();
    return json_array_append_new(axis->asset_names, json_pack("s?", volery_scene_text(scratch, axis->key))) ==
               0 ||
           OUT_OF_MEMORY(failure);
}

static bool read_list(SweepAxis *axis, char *text, volery_scene *scratch, Failure *failure) {
    json_t *seen = json_object();
    axis->list = json_array();
    bool ok = (seen && axis->list) || OUT_OF_MEMORY(failure);
    while (ok && text) {
        const char *value = next_part(&text, ',');
        if (!*value) ok = REFUSE(failure, "value %zu is empty; expected " FORMS, axis->count + 1);
        ok = ok && scene_assign(scratch, axis->key, value, failure) &&
             add_value(axis, value, seen, failure) && note_asset(axis, scratch, failure);
    }
    json_decref(seen);
    return ok;
}

bool axis_check_key(const char *key, volery_scene *scratch, Failure *failure) {
    /* Lets the library report an unknown key. */
    if (!scene_assign(scratch, key, "null", failure)) return false;
    if (!volery_parameter_find(key)) return REFUSE(failure, "%s cannot be varied", key);
    return strcmp(key, "seed") != 0 || REFUSE(failure, "--repeats N flies N seeds, counted from --seed");
}

static bool read_parts(SweepAxis *axis, char *text, volery_scene *scratch, Failure *failure) {
    const char *key = next_part(&text, '=');
    if (!text || !*key || strlen(key) >= sizeof axis->key) return REFUSE(failure, "expected " FORMS);
    memcpy(axis->key, key, strlen(key) + 1);
    if (!axis_check_key(key, scratch, failure)) return false;
    axis->parameter = volery_parameter_find(key);
    volery_type type = axis->parameter->type;
    bool range =
        strchr(text, ':') && type != VOLERY_TYPE_TEXT && type != VOLERY_TYPE_LIST && type != VOLERY_TYPE_FILE;
    return range ? read_range(axis, text, scratch, failure) : read_list(axis, text, scratch, failure);
}

bool axis_read(SweepAxis *axis, const char *text, Failure *failure) {
    *axis = (SweepAxis){.numeric = true};
    char *copy = string_copy(text);
    volery_scene *scratch = volery_scene_create(NULL);
    bool ok = copy && scratch ? read_parts(axis, copy, scratch, failure) : OUT_OF_MEMORY(failure);
    if (!ok) failure_locate(failure, "--vary %.200s", text);
    if (axis->asset_names)
        axis->files = scratch;
    else
        volery_scene_destroy(scratch);
    free(copy);
    return ok;
}

bool axis_from_column(SweepAxis *axis, const char *key, json_t *values, Failure *failure) {
    *axis = (SweepAxis){.parameter = volery_parameter_find(key),
                        .count = json_array_size(values),
                        .list = json_incref(values),
                        .numeric = true};
    snprintf(axis->key, sizeof axis->key, "%s", key);
    for (size_t i = 0; i < axis->count; i++) axis->numeric = axis->numeric && !isnan(axis_number(axis, i));
    if (!axis->parameter) return REFUSE(failure, "%.200s cannot be varied", key);
    if (axis->parameter->type != VOLERY_TYPE_FILE) return true;
    axis->files = volery_scene_create(NULL);
    bool ok = axis->files || OUT_OF_MEMORY(failure);
    for (size_t i = 0; ok && i < axis->count; i++)
        ok = scene_assign(axis->files, key, json_string_value(json_array_get(values, i)), failure) &&
             note_asset(axis, axis->files, failure);
    return ok;
}

void axis_free(SweepAxis *axis) {
    json_decref(axis->list);
    json_decref(axis->asset_names);
    volery_scene_destroy(axis->files);
    axis->list = axis->asset_names = NULL;
    axis->files = NULL;
}
