/* A scene's store of values: what was given, and what is in force. */
#ifndef VOLERY_SCENE_SCENE_H
#define VOLERY_SCENE_SCENE_H

#include "base/memory.h"
#include "scene/parameter_table.h"
#include "volery/scene.h"

typedef struct Cell {
    union {
        double number; /* a list's is its length */
        char *text;    /* where the row is kept_as_text; a count of its owners comes before it */
    };
    bool given;
} Cell;

enum { EDIT_BUCKETS = 256 };

/* When the lists were last edited, so that a snapshot can skip the records that were not. Record i of any
 * list is in bucket i % EDIT_BUCKETS. */
typedef struct EditStamps {
    uint64_t latest, lists[KEY_END], buckets[EDIT_BUCKETS];
} EditStamps;

struct volery_scene {
    volery_allocator allocator;
    Cell top[KEY_END];
    Buffer records[KEY_END];  /* each list's cells, record after record; those past its length are zero */
    int fields[KEY_END];      /* vl_field_count, for each list */
    int width[KEY_END];       /* the cells in one of its records */
    double fallback[KEY_END]; /* the model's defaults; NaN for null */
    size_t names_at[KEY_END]; /* where a choice's names begin */
    Buffer assets;            /* see asset_store.h */
    size_t asset_count;
    EditStamps edits;
    uint64_t edit_count; /* the source of the stamps, which a rollback leaves alone */
    size_t size;
    char names[]; /* the table's choices, split into strings that callers can be given */
};

static inline int scene_model(const volery_scene *scene) { return (int)scene->top[KEY_MODEL].number; }
static inline size_t list_length(const volery_scene *scene, ParameterKey list) {
    return (size_t)scene->top[list].number;
}

/* The cell of an address that exists. */
Cell *vl_cell(const volery_scene *scene, Address address);

/* The value in force: given, followed or the default. NaN for a null that follows nothing. */
double vl_value(const volery_scene *scene, Address address);
const char *vl_text(const volery_scene *scene, Address address);

static inline double scene_value(const volery_scene *scene, ParameterKey key) {
    return vl_value(scene, top_address(key));
}

/* The length of a reference step: reference_dt, or dt where that is 0. */
double vl_reference_dt(const volery_scene *scene);

static inline double field_of(const volery_scene *scene, Address record, ParameterKey key) {
    return vl_value(scene, with_key(record, key));
}

static inline bool is_given(const volery_scene *scene, Address record, ParameterKey key) {
    return vl_cell(scene, with_key(record, key))->given;
}

static inline Address record_of(ParameterKey list, size_t index) { return (Address){list, list, index}; }

/* Checks a value for an address and makes a cell of it. `text` NULL with `number` NULL is null. */
volery_status vl_make_cell(const volery_scene *scene, Address address, const char *text, const double *number,
                           Cell *cell, volery_error *error);
void vl_drop_cell(const volery_scene *scene, ParameterKey key, Cell *cell);

/* Gives a cell's text one more owner, which must drop it too. */
void vl_retain_cell(ParameterKey key, const Cell *cell);

/* Call on changing the cells of a world's records, from `first` to before `end`. The functions below do. */
void vl_stamp_records(volery_scene *scene, ParameterKey list, size_t first, size_t end);

/* Lengthens or shortens a list. Shortening never fails, and keeps the memory. */
volery_status vl_resize_list(volery_scene *scene, ParameterKey list, size_t length, volery_error *error);

/* Adds a record of these cells, which the scene then owns. On failure they are still the caller's. */
volery_status vl_append_record(volery_scene *scene, ParameterKey list, const Cell *cells,
                               volery_error *error);

/* Removes the records that `should_remove` selects, and keeps the order of the others. */
void vl_remove_records(volery_scene *scene, ParameterKey list,
                       bool (*should_remove)(const void *context, size_t index), const void *context);

static inline Cell number_cell(double number) { return (Cell){.number = number, .given = true}; }

/* Which key a cell of a record holds, or KEY_END for none. */
ParameterKey vl_key_in_record(const volery_scene *scene, ParameterKey list, int cell);

#endif
