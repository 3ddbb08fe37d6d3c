/* The reading, checking and writing of one value by its row. */
#include "base/parameter.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "volery/assets.h"

#define MAX_POINT_COORDINATE 1e9

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t\r\n"); }

static int lower_case(int letter) { return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter; }

/* Copies choice `index`; false past the last. */
static bool choice_name(const char *choices, int index, NumberText *name) {
    for (; index > 0 && choices; index--) {
        choices = strchr(choices, '|');
        if (choices) choices++;
    }
    if (!choices) return false;
    (void)snprintf(name->text, sizeof name->text, "%.*s", (int)strcspn(choices, "|"), choices);
    return true;
}

static bool is_word(const char *text, const char *word) {
    text = skip_spaces(text);
    while (*word && lower_case(*text) == *word) text++, word++;
    return !*word && !*skip_spaces(text);
}

static int find_choice(const char *choices, const char *text) {
    NumberText name;
    for (int index = 0; choice_name(choices, index, &name); index++)
        if (is_word(text, name.text)) return index;
    return -1;
}

static volery_status choice_error(const char *choices, const char *key, const char *got,
                                  volery_error *error) {
    char list[256] = "";
    NumberText name, next;
    for (int index = 0; choice_name(choices, index, &name); index++) {
        const char *separator = choice_name(choices, index + 1, &next) ? ", " : " or ";
        const size_t length = strlen(list);
        (void)snprintf(list + length, sizeof list - length, "%s%s", index > 0 ? separator : "", name.text);
    }
    return REFUSE(error, "%s must be %s, not %s", key, list, got);
}

static volery_status value_error(const Parameter *row, const char *key, const char *got,
                                 volery_error *error) {
    const NumberText least = vl_number_text(row->shown.minimum), most = vl_number_text(row->shown.maximum);
    switch (row->shown.type) {
    case VOLERY_TYPE_BOOLEAN: return REFUSE(error, "%s must be true or false, not %s", key, got);
    case VOLERY_TYPE_CHOICE: return choice_error(row->shown.choices, key, got, error);
    case VOLERY_TYPE_COLOR: return REFUSE(error, "%s must be a colour such as \"#3fa7ff\", not %s", key, got);
    case VOLERY_TYPE_TEXT:
        return REFUSE(error, "%s must be UTF-8 text of at most %s bytes, not %s", key, most.text, got);
    case VOLERY_TYPE_POINTS:
        return REFUSE(error, "%s must be at most %s points, as in [[0,1],[1,0]], within 1e9 of zero, not %s",
                      key, most.text, got);
    case VOLERY_TYPE_FILE:
        return REFUSE(error,
                      "%s must be the name of an asset, not %s; no file is read here, so load it first, or "
                      "use a saved scene, which holds its data",
                      key, got);
    case VOLERY_TYPE_LIST:
        return REFUSE(error, "%s must be a list of at most %s records, not %s", key, most.text, got);
    default:
        return REFUSE(error, "%s must be a %snumber from %s to %s, not %s", key,
                      row->shown.type == VOLERY_TYPE_INTEGER ? "whole " : "", least.text, most.text, got);
    }
}

static bool in_range(const Parameter *row, double number) {
    if (row->shown.type == VOLERY_TYPE_CHOICE || kept_as_text(row)) return false;
    if (!(number >= row->shown.minimum && number <= row->shown.maximum)) return false;
    return row->shown.type == VOLERY_TYPE_NUMBER || number == floor(number);
}

volery_status vl_parameter_check(const Parameter *row, const char *key, double number, volery_error *error) {
    return in_range(row, number) ? VOLERY_OK : value_error(row, key, vl_number_text(number).text, error);
}

static bool read_color(const char *text, double *number) {
    static const char digits[] = "0123456789abcdef";
    const size_t length = strlen(text);
    if (text[0] != '#' || (length != 4 && length != 7)) return false;
    *number = 0;
    for (size_t i = 0; i < 6; i++) {
        const char *digit = strchr(digits, lower_case(text[1 + (length == 4 ? i / 2 : i)]));
        if (!digit) return false;
        *number = *number * 16 + (double)(digit - digits);
    }
    return true;
}

static bool is_utf8(const char *text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    for (const unsigned char *byte = (const unsigned char *)text; *byte;) {
        uint32_t code = *byte++;
        if (code < 0x80) continue;
        if (code < 0xc0 || code >= 0xf8) return false;
        const int more = 1 + (code >= 0xe0) + (code >= 0xf0);
        code &= 0x3fU >> more;
        for (int i = 0; i < more; i++) {
            if ((*byte & 0xc0) != 0x80) return false;
            code = code << 6 | (*byte++ & 0x3fU);
        }
        if (code < smallest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return false;
    }
    return true;
}

static bool take(const char **cursor, char mark) {
    *cursor = skip_spaces(*cursor);
    if (**cursor != mark) return false;
    *cursor = skip_spaces(*cursor + 1);
    return true;
}

static int read_point(const char **cursor, double point[3]) {
    int count = 0;
    point[2] = 0;
    if (!take(cursor, '[')) return 0;
    do {
        if (count == 3 || !vl_read_number(cursor, &point[count])) return 0;
        if (fabs(point[count++]) > MAX_POINT_COORDINATE) return 0;
    } while (take(cursor, ','));
    return take(cursor, ']') && count >= 2 ? count : 0;
}

int vl_next_point(const char **cursor, double point[3]) {
    return take(cursor, '[') || take(cursor, ',') ? read_point(cursor, point) : 0;
}

static bool are_points(const char *text, double most) {
    if (!take(&text, '[')) return false;
    if (take(&text, ']')) return !*text;
    double point[3];
    int count = 0;
    do {
        if (!read_point(&text, point) || ++count > most) return false;
    } while (take(&text, ','));
    return take(&text, ']') && !*text;
}

static bool parse(const Parameter *row, const char *text, double *number) {
    switch (row->shown.type) {
    case VOLERY_TYPE_TEXT: return (double)strlen(text) <= row->shown.maximum && is_utf8(text);
    case VOLERY_TYPE_POINTS: return are_points(text, row->shown.maximum);
    case VOLERY_TYPE_FILE: return volery_is_asset_name(text);
    case VOLERY_TYPE_COLOR: return read_color(text, number);
    case VOLERY_TYPE_CHOICE: *number = find_choice(row->shown.choices, text); return *number >= 0;
    case VOLERY_TYPE_BOOLEAN: {
        const int index = find_choice("false|true|0|1", text);
        *number = index % 2;
        return index >= 0;
    }
    default:
        text = skip_spaces(text);
        return vl_read_number(&text, number) && !*skip_spaces(text) && in_range(row, *number);
    }
}

volery_status vl_parameter_parse(const Parameter *row, const char *key, const char *text, double *number,
                                 volery_error *error) {
    *number = 0;
    return parse(row, text, number) ? VOLERY_OK : value_error(row, key, vl_quote(text).text, error);
}

NumberText vl_parameter_format(const Parameter *row, double number) {
    NumberText text = {{0}};
    switch (row->shown.type) {
    case VOLERY_TYPE_BOOLEAN: (void)choice_name("false|true", (int)number, &text); return text;
    case VOLERY_TYPE_CHOICE: (void)choice_name(row->shown.choices, (int)number, &text); return text;
    case VOLERY_TYPE_COLOR:
        (void)snprintf(text.text, sizeof text.text, "#%06x", (unsigned)number);
        return text;
    default: return vl_number_text(number);
    }
}
