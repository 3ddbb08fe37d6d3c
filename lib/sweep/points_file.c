/* Recognises the keys in a table's header, and checks each cell as a value of its key. */
#include "lib/sweep/points_file.h"

#include "lib/text/table.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct PointsReader {
    const char *path;
    Table *table;
    const TableRow *header;
    char first_name[KEY_CAPACITY]; /* of the first line, to name if no line is a header */
    uint64_t first_line;
    json_t *columns;
    volery_scene *scratch;
} PointsReader;

typedef struct LowerCase {
    char text[KEY_CAPACITY];
} LowerCase;

/* Spreadsheets capitalise keys, choices and TRUE. */
static LowerCase lower_case(const char *text) {
    LowerCase lower = {{0}};
    for (size_t i = 0; text[i] && i + 1 < sizeof lower.text; i++)
        lower.text[i] = (char)tolower((unsigned char)text[i]);
    return lower;
}

/* Half of the names are enough, so that a misspelt key is reported as that. */
static bool is_header(void *user, const TableRow *row) {
    PointsReader *reader = user;
    size_t named = 0, known = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (!row->cells[i][0]) continue;
        if (named++ == 0 && (reader->first_line == 0 || reader->first_line == row->line) &&
            (!reader->first_name[0] || strlen(row->cells[i]) < strlen(reader->first_name))) {
            snprintf(reader->first_name, sizeof reader->first_name, "%s", row->cells[i]);
            reader->first_line = row->line;
        }
        known += volery_parameter_find(lower_case(row->cells[i]).text) != NULL;
    }
    return known > 0 && 2 * known >= named;
}

static bool refuse_header(const PointsReader *reader, Failure *failure) {
    if (reader->first_name[0] && !scene_assign(reader->scratch, reader->first_name, "null", failure))
        failure_locate(failure, "%s, line %" PRIu64 " is not a header of keys, such as count,world.width",
                       reader->path, reader->first_line);
    else
        failure_set(failure, FAILURE_BAD_INPUT,
                    "%s: found no header; the first row must name only keys, such as count,world.width",
                    reader->path);
    table_note_search_limit(reader->table, failure);
    return false;
}

static bool add_column(PointsReader *reader, const char *key, Failure *failure) {
    if (!axis_check_key(key, reader->scratch, failure)) return false;
    if (json_object_get(reader->columns, key)) return REFUSE(failure, "%s comes twice; remove one", key);
    return json_put(reader->columns, key, json_array()) || OUT_OF_MEMORY(failure);
}

/* A column without a name is a spacer, or in first place the row numbers that pandas and R write. */
static bool read_header(PointsReader *reader, Failure *failure) {
    if (!table_find_header(reader->table, is_header, reader, &reader->header, failure)) return false;
    if (!reader->header) return refuse_header(reader, failure);
    for (size_t i = 0; i < reader->header->count; i++) {
        const char *name = reader->header->cells[i];
        if (!*name || add_column(reader, lower_case(name).text, failure)) continue;
        failure_locate(failure, "%s, line %" PRIu64 ", column %zu", reader->path, reader->header->line,
                       i + 1);
        return false;
    }
    return true;
}

static bool refuse_cell(const PointsReader *reader, size_t column, const char *problem, Failure *failure) {
    table_refuse_cell(reader->table, column, problem, failure);
    return false;
}

static bool read_cell(PointsReader *reader, const TableRow *row, size_t column, Failure *failure) {
    const LowerCase key = lower_case(reader->header->cells[column]), word = lower_case(row->cells[column]);
    const char *text = row->cells[column];
    if (!key.text[0])
        return column == 0 || !*text || refuse_cell(reader, column, "is in a column without a key", failure);
    if (!*text)
        return refuse_cell(reader, column, "is empty; write a value, or null for the default", failure);
    const volery_type type = volery_parameter_find(key.text)->type;
    const bool numeric =
        (type == VOLERY_TYPE_NUMBER || type == VOLERY_TYPE_INTEGER) && strcmp(word.text, "null") != 0;
    double number = 0;
    char digits[DECIMAL_CAPACITY];
    if (numeric) {
        if (!table_number(reader->table, column, &number, failure)) return false;
        if (number == 0) number = 0;
        decimal_from_double(digits, number);
        text = digits;
    } else if (type == VOLERY_TYPE_BOOLEAN || type == VOLERY_TYPE_CHOICE || type == VOLERY_TYPE_NUMBER ||
               type == VOLERY_TYPE_INTEGER) {
        text = word.text;
    }
    if (!scene_assign(reader->scratch, key.text, text, failure)) {
        failure_locate(failure, "%s, line %" PRIu64 ", column %zu", reader->path, row->line, column + 1);
        return false;
    }
    return json_array_append_new(json_object_get(reader->columns, key.text),
                                 numeric ? json_from_number(number) : json_string(text)) == 0 ||
           refuse_cell(reader, column, "is not UTF-8 text", failure);
}

static bool read_rows(PointsReader *reader, Failure *failure) {
    const TableRow *row = NULL;
    for (size_t count = 0; table_next_row(reader->table, &row, failure); count++) {
        if (!row)
            return count > 0 ||
                   REFUSE(failure, "%s has no points; put a row for each under the keys", reader->path);
        if (count == SWEEP_MAX_RUNS)
            return REFUSE(failure, "%s: a sweep has at most %d runs", reader->path, SWEEP_MAX_RUNS);
        for (size_t column = 0; column < reader->header->count; column++)
            if (!read_cell(reader, row, column, failure)) return false;
    }
    return false;
}

json_t *points_file_read(const char *path, Failure *failure) {
    PointsReader reader = {.path = path, .columns = json_object(), .scratch = volery_scene_create(NULL)};
    const bool ok = ((reader.columns && reader.scratch) || OUT_OF_MEMORY(failure)) &&
                    (reader.table = table_open(path, failure)) != NULL && read_header(&reader, failure) &&
                    read_rows(&reader, failure);
    table_close(reader.table);
    volery_scene_destroy(reader.scratch);
    if (ok) return reader.columns;
    json_decref(reader.columns);
    return NULL;
}
