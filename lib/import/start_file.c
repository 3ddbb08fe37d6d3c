/* Recognises the columns of a start file, and turns its rows into boids. */
#include "lib/import/start_file.h"

#include "lib/import/column_names.h"
#include "lib/text/species_names.h"
#include "lib/text/string_util.h"
#include "lib/text/table.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { PREDATOR = -1 };

typedef struct StartReader {
    const char *path;
    int dimensions;
    SpeciesNames species;
    Table *table;
    int columns[ROLE_COUNT];
    /* The line that looked most like a header, for the error when none is. */
    int best_found;
    uint64_t best_line;
    ColumnRole best_missing;
} StartReader;

static bool is_header(void *user, const TableRow *row) {
    static const ColumnRole needed[] = {ROLE_VY, ROLE_VX, ROLE_Y, ROLE_X};
    StartReader *reader = user;
    int found = 0;
    ColumnRole missing = ROLE_COUNT;
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        if (row_has_role(row, needed[i]))
            found++;
        else
            missing = needed[i];
    }
    if (found > reader->best_found) {
        reader->best_found = found;
        reader->best_line = row->line;
        reader->best_missing = missing;
    }
    return missing == ROLE_COUNT;
}

static bool refuse_header(const StartReader *reader, uint64_t line, ColumnRole missing, Failure *failure) {
    const char *wanted = reader->dimensions == 3 ? "x,y,z,vx,vy,vz" : "x,y,vx,vy";
    if (line == 0)
        return REFUSE(failure, "%s: found no header; the first row must name the columns %s", reader->path,
                      wanted);
    return REFUSE(failure, "%s, line %" PRIu64 ": there is no column \"%s\"; a scene in %dD needs %s",
                  reader->path, line, role_name(missing), reader->dimensions, wanted);
}

/* Units are not converted, so positions and velocities must have the same one. */
static bool check_units(const StartReader *reader, const TableRow *header, Failure *failure) {
    const char *first = NULL;
    for (ColumnRole role = ROLE_X; role <= ROLE_VZ; role++) {
        const char *cell = reader->columns[role] == NO_COLUMN ? "" : header->cells[reader->columns[role]];
        const char *unit = table_unit_of_length(cell);
        if (unit && !first) first = cell;
        if (unit && strcmp(unit, table_unit_of_length(first)) != 0)
            return REFUSE(failure,
                          "%s, line %" PRIu64
                          ": \"%.40s\" and \"%.40s\" have different units of length; convert "
                          "the columns to one",
                          reader->path, header->line, first, cell);
    }
    return true;
}

static bool refuse_tie(const StartReader *reader, const TableRow *header, ColumnRole role, ColumnMatch match,
                       Failure *failure) {
    return REFUSE(failure, "%s, line %" PRIu64 ": columns %d and %d are both \"%s\"; rename one",
                  reader->path, header->line, match.column + 1, match.tied + 1, role_name(role));
}

static bool assign_column(StartReader *reader, const TableRow *header, ColumnRole role, Failure *failure) {
    const ColumnMatch match = role_find_column(role, header, reader->columns);
    reader->columns[role] = match.column;
    return match.tied == NO_COLUMN || refuse_tie(reader, header, role, match, failure);
}

/* A boid's id is a number that selects its random stream. Other spellings, such as "name" or "track", label
 * animals in any way, so they are ignored here. */
static bool assign_id_column(StartReader *reader, const TableRow *header, Failure *failure) {
    for (size_t i = 0; i < header->count; i++) {
        if (strcmp(table_normalize_name(header->cells[i]).text, role_name(ROLE_ID)) != 0) continue;
        if (reader->columns[ROLE_ID] != NO_COLUMN)
            return refuse_tie(reader, header, ROLE_ID, (ColumnMatch){reader->columns[ROLE_ID], (int)i},
                              failure);
        reader->columns[ROLE_ID] = (int)i;
    }
    return true;
}

static bool find_columns(StartReader *reader, Failure *failure) {
    const TableRow *header = NULL;
    if (!table_find_header(reader->table, is_header, reader, &header, failure)) return false;
    if (!header) {
        refuse_header(reader, reader->best_line, reader->best_missing, failure);
        table_note_search_limit(reader->table, failure);
        return false;
    }
    static const ColumnRole used[] = {ROLE_X,  ROLE_Y,  ROLE_Z,       ROLE_VX,
                                      ROLE_VY, ROLE_VZ, ROLE_SPECIES, ROLE_FRAME};
    int *columns = reader->columns;
    for (ColumnRole role = ROLE_X; role < ROLE_COUNT; role++) columns[role] = NO_COLUMN;
    for (size_t i = 0; i < sizeof used / sizeof *used; i++)
        if (!assign_column(reader, header, used[i], failure)) return false;
    if (!assign_id_column(reader, header, failure)) return false;
    /* Rows of different times must never be read as one flock. */
    if (columns[ROLE_FRAME] == NO_COLUMN)
        columns[ROLE_FRAME] = role_find_column(ROLE_TIME, header, columns).column;
    if (reader->dimensions == 3 && (columns[ROLE_Z] == NO_COLUMN || columns[ROLE_VZ] == NO_COLUMN))
        return refuse_header(reader, header->line, columns[ROLE_Z] == NO_COLUMN ? ROLE_Z : ROLE_VZ, failure);
    return check_units(reader, header, failure);
}

static const char *check_value(const StartReader *reader, ColumnRole role, double value) {
    if ((role == ROLE_Z || role == ROLE_VZ) && reader->dimensions == 2 && value != 0)
        return "is not 0, but the scene is in 2D; set dimensions to 3, or remove the column";
    if ((role == ROLE_ID || role == ROLE_SPECIES) &&
        (value < 0 || value >= UINT32_MAX || value != floor(value)))
        return "is not a whole number from 0 to 4294967294";
    return NULL;
}

/* Letter case is ignored if the match is then still unique. */
static bool find_species(const SpeciesNames *species, const char *cell, double *index) {
    int matches = 0;
    for (uint32_t i = 0; i < species->count; i++) {
        if (!string_equal_ignoring_case(cell, species->name[i])) continue;
        *index = i;
        matches++;
        if (strcmp(cell, species->name[i]) == 0) return true;
    }
    if (strcmp(cell, PREDATOR_NAME) != 0 && (matches > 0 || !string_equal_ignoring_case(cell, PREDATOR_NAME)))
        return matches == 1;
    *index = PREDATOR;
    return true;
}

static bool refuse_species(const StartReader *reader, Failure *failure) {
    char problem[MAX_SPECIES * (SPECIES_NAME_CAPACITY + 2) + 64] =
        "is an unknown species; the scene's species are ";
    for (uint32_t i = 0; i < reader->species.count; i++) {
        size_t length = strlen(problem);
        snprintf(problem + length, sizeof problem - length, "%s%s", i ? ", " : "", reader->species.name[i]);
    }
    bool nameless = reader->species.count == 1 && strcmp(reader->species.name[0], "0") == 0;
    table_refuse_cell(reader->table, (size_t)reader->columns[ROLE_SPECIES],
                      nameless ? "is an unknown species; the scene's only species has no name" : problem,
                      failure);
    return false;
}

/* Leaves the values of absent columns as they are. */
static bool read_values(const StartReader *reader, const TableRow *row, double values[ROLE_COUNT],
                        Failure *failure) {
    for (ColumnRole role = ROLE_X; role < ROLE_COUNT; role++) {
        const int column = reader->columns[role];
        if (column == NO_COLUMN) continue;
        if (role == ROLE_SPECIES && find_species(&reader->species, row->cells[column], &values[role]))
            continue;
        if (!table_number(reader->table, (size_t)column, &values[role], failure))
            return role == ROLE_SPECIES && refuse_species(reader, failure);
        const char *problem = check_value(reader, role, values[role]);
        if (problem) {
            table_refuse_cell(reader->table, (size_t)column, problem, failure);
            return false;
        }
    }
    return true;
}

static bool stands_for_no_unit(const char *cell) {
    static const char *const marks[] = {"-", "\xe2\x80\x93", "\xe2\x80\x94", "[-]", "(-)", "a.u."};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strcmp(cell, marks[i]) == 0) return true;
    return false;
}

/* A row of units for quantities that have none. The table reader cannot skip it, since in tracks a dash is a
 * lost animal. A row with an id is a boid. */
static bool has_dashes_for_units(const StartReader *reader, const TableRow *row) {
    for (ColumnRole role = ROLE_X; role <= ROLE_VZ; role++)
        if (reader->columns[role] != NO_COLUMN && !stands_for_no_unit(row->cells[reader->columns[role]]))
            return false;
    return reader->columns[ROLE_ID] == NO_COLUMN ||
           !isdigit((unsigned char)row->cells[reader->columns[ROLE_ID]][0]);
}

/* Whether a row belongs to the latest frame so far. A later frame replaces the boids that were kept. */
static bool enter_frame(StartFile *start, double frame) {
    if (start->rows + start->predators > 0 && frame != start->frame) {
        start->several_frames = true;
        if (frame < start->frame) return false;
        start->count = start->rows = start->predators = 0;
    }
    start->frame = frame;
    return true;
}

static bool reserve_row(StartFile *start, size_t max_count) {
    if (start->count < start->capacity) return true;
    size_t capacity = start->capacity + start->capacity / 2 + 1024;
    if (capacity > max_count) capacity = max_count;
    volery_boid *boids = realloc(start->boids, capacity * sizeof *boids);
    if (!boids) return false;
    start->boids = boids;
    uint64_t *lines = realloc(start->lines, capacity * sizeof *lines);
    if (!lines) return false;
    start->lines = lines;
    start->capacity = capacity;
    return true;
}

static bool read_boids(const StartReader *reader, StartFile *start, RowPartition partition, size_t max_count,
                       Failure *failure) {
    const TableRow *row = NULL;
    for (bool first = true; table_next_row(reader->table, &row, failure); first = false) {
        if (!row) return true;
        if (first && has_dashes_for_units(reader, row)) continue;
        double values[ROLE_COUNT] = {0};
        if (!read_values(reader, row, values, failure)) return false;
        if (!enter_frame(start, values[ROLE_FRAME])) continue;
        if (values[ROLE_SPECIES] == PREDATOR) {
            start->predators++;
            continue;
        }
        start->checksum = (uint32_t)crc32_z(start->checksum, (const Bytef *)values, sizeof values);
        if (start->rows++ % partition.stride != partition.first) continue;
        if (start->count >= max_count)
            return REFUSE(failure, "%s, line %" PRIu64 ": too many rows: there is room for a count of %zu",
                          reader->path, row->line, start->count);
        if (!reserve_row(start, max_count)) return OUT_OF_MEMORY(failure);
        start->boids[start->count] = (volery_boid){
            .position = {values[ROLE_X], values[ROLE_Y], values[ROLE_Z]},
            .velocity = {values[ROLE_VX], values[ROLE_VY], values[ROLE_VZ]},
            .id = reader->columns[ROLE_ID] == NO_COLUMN ? (uint32_t)(start->rows - 1)
                                                        : (uint32_t)values[ROLE_ID],
            .species = (uint32_t)values[ROLE_SPECIES],
        };
        start->lines[start->count++] = row->line;
    }
    return false;
}

bool start_file_read(StartFile *start, const char *path, const volery_scene *scene, RowPartition partition,
                     size_t max_count, Failure *failure) {
    *start = (StartFile){0};
    StartReader reader = {.path = path,
                          .dimensions = (int)volery_scene_number(scene, "dimensions"),
                          .species = species_names(scene),
                          .table = table_open(path, failure)};
    bool ok = reader.table && find_columns(&reader, failure) &&
              read_boids(&reader, start, partition, max_count, failure);
    table_close(reader.table);
    return ok;
}

void start_file_free(StartFile *start) {
    free(start->boids);
    free(start->lines);
    *start = (StartFile){0};
}
