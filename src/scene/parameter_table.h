/* The parameter table: every key, as an index and as a row. */
#ifndef VOLERY_SCENE_PARAMETER_TABLE_H
#define VOLERY_SCENE_PARAMETER_TABLE_H

#include "models/traits.h"

enum { MAX_LEADERS = 256 };

#define PARAMETER(name, ...) KEY_##name,
typedef enum ParameterKey {
#include "scene/parameters_flock.def"
    KEY_OWN, /* MAX_OWN_PARAMETERS places for each model, not all of them taken */
    KEY_OWN_LAST = KEY_OWN + MODEL_COUNT * MAX_OWN_PARAMETERS - 1,
#include "scene/parameters_species.def"

#include "scene/parameters_world.def"

#include "scene/parameters_look.def"

#include "scene/parameters_timeline.def"
    KEY_END
} ParameterKey;
#undef PARAMETER

/* The choices of start.layout. */
typedef enum StartLayout {
    LAYOUT_RANDOM,
    LAYOUT_DISK,
    LAYOUT_RING,
    LAYOUT_NONE,
    LAYOUT_SQUARE,
    LAYOUT_MESH
} StartLayout;

/* The choices of pointer.mode. */
typedef enum PointerMode { POINTER_NONE, POINTER_SCARES, POINTER_ATTRACTS } PointerMode;

/* The choices of obstacles.layout. */
enum { OBSTACLES_NONE, OBSTACLES_ROCKS, OBSTACLES_PILLARS };

static inline ParameterKey own_key(int model, int index) {
    return (ParameterKey)(KEY_OWN + model * MAX_OWN_PARAMETERS + index);
}

/* The keys "assets.NAME" are not in the table, and share this row. */
#define ASSET_KEY_PREFIX "assets."
extern const Parameter vl_asset_data_row;
bool vl_is_asset_key(const char *key);

/* NULL for a place that no model has taken. */
const Parameter *vl_row(ParameterKey key);

/* Takes a public flag or a ParameterRole. */
static inline bool has_flag(ParameterKey key, unsigned flag) {
    return ((vl_row(key)->shown.flags | vl_row(key)->roles) & flag) != 0;
}

bool vl_model_has(int model, ParameterKey key);

/* The model's default as text; NULL is null. */
const char *vl_default(int model, ParameterKey key);

/* Where a key's value is kept: at the top of a scene, or in a record of a list. */
typedef struct Address {
    ParameterKey key;
    ParameterKey list; /* KEY_END at the top */
    size_t index;
} Address;

static inline Address top_address(ParameterKey key) { return (Address){key, KEY_END, 0}; }

static inline Address with_key(Address record, ParameterKey key) {
    record.key = key;
    return record;
}

volery_status vl_find_address(const char *key, Address *address, volery_error *error);

typedef struct KeyName {
    char text[96];
} KeyName;

KeyName vl_address_text(Address address);

/* How many rows after a list's own describe its fields. */
int vl_field_count(ParameterKey list);

#endif
