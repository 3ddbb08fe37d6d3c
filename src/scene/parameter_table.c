/* The parameter table, and finding a key in it. */
#include "scene/parameter_table.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "models/conditions.h"
#include "models/curve.h"

#define PARAMETER(name, ...) [KEY_##name] = ROW(__VA_ARGS__),
static const Parameter shared_rows[KEY_END] = {
#include "scene/parameters_flock.def"
#include "scene/parameters_look.def"
#include "scene/parameters_species.def"
#include "scene/parameters_timeline.def"
#include "scene/parameters_world.def"
};
#undef PARAMETER

const Parameter vl_asset_data_row =
    ROW(ASSET_KEY_PREFIX "NAME", "Asset", NULL, VOLERY_FLAG_ASSET_DATA, ANY,
        "The data of a mesh, a height map or a point set.", TEXT(1e9), .unit = "");

bool vl_is_asset_key(const char *key) {
    return key && strncmp(key, ASSET_KEY_PREFIX, strlen(ASSET_KEY_PREFIX)) == 0;
}

static bool is_own(ParameterKey key) { return key >= KEY_OWN && key <= KEY_OWN_LAST; }
static int owner_of(ParameterKey key) { return (int)(key - KEY_OWN) / MAX_OWN_PARAMETERS; }

const Parameter *vl_row(ParameterKey key) {
    if (!is_own(key)) return &shared_rows[key];
    const Model *model = vl_models[owner_of(key)];
    const int index = (int)(key - KEY_OWN) % MAX_OWN_PARAMETERS;
    return index < model->parameter_count ? &model->parameters[index] : NULL;
}

static const Default *own_default(int model, const Parameter *row) {
    for (const Default *own = vl_models[model]->defaults; own && own->key; own++)
        if (strcmp(own->key, row->shown.key) == 0) return own;
    return NULL;
}

bool vl_model_has(int model, ParameterKey key) {
    const Parameter *row = vl_row(key);
    if (!row || (is_own(key) && owner_of(key) != model)) return false;
    const uint64_t features = row->needs & (CONDITION_BIT(0) - 1);
    return (vl_models[model]->features & features) == features || own_default(model, row) != NULL;
}

const char *vl_default(int model, ParameterKey key) {
    const Parameter *row = vl_row(key);
    const Default *own = own_default(model, row);
    return own ? own->value : row->fallback;
}

int vl_field_count(ParameterKey list) {
    const char *name = shared_rows[list].shown.key;
    const size_t length = strlen(name);
    int count = 0;
    for (ParameterKey key = list + 1; key < KEY_END && !is_own(key); key++, count++) {
        const char *field = shared_rows[key].shown.key;
        if (strncmp(field, name, length) != 0 || strncmp(field + length, ".#", 2) != 0) break;
    }
    return count;
}

static bool is_named(const Parameter *row, const char *name, size_t length) {
    return row && row->shown.key[0] == name[0] && strncmp(row->shown.key, name, length) == 0 &&
           !row->shown.key[length];
}

static ParameterKey find_key(const char *name, size_t length) {
    ParameterKey key = 0;
    while (key < KEY_END && !is_named(vl_row(key), name, length)) key++;
    return key;
}

/* A large scene is mostly the fields of records, so these two begin where the lists and fields are. */
static ParameterKey find_list(const char *name, size_t length) {
    for (ParameterKey key = KEY_END; key-- > 0;)
        if (shared_rows[key].shown.type == VOLERY_TYPE_LIST && is_named(&shared_rows[key], name, length))
            return key;
    return KEY_END;
}

static ParameterKey find_field(ParameterKey list, const char *pattern) {
    for (ParameterKey key = list + 1; key < KEY_END; key++)
        if (strcmp(shared_rows[key].shown.key, pattern) == 0) return key;
    return KEY_END;
}

static volery_status refuse_unknown(const char *key, const char *pattern, volery_error *error) {
    if (!error) return VOLERY_BAD_INPUT; /* the search for a suggestion is slow */
    if (strcmp(key, "density") == 0)
        return REFUSE(error, "unknown key \"density\"; it follows from count, world.width and world.height");
    Suggestion suggestion = {.word = pattern};
    for (ParameterKey known = 0; known < KEY_END; known++)
        if (vl_row(known)) vl_suggest(&suggestion, vl_row(known)->shown.key);
    return REFUSE(error, "unknown key %s%s", vl_quote(key).text, suggestion.text);
}

/* The dot before the first part of the key that is all digits, or NULL. */
static const char *find_index(const char *key) {
    for (const char *dot = strchr(key, '.'); dot; dot = strchr(dot + 1, '.')) {
        const size_t digits = strspn(dot + 1, "0123456789");
        if (digits > 0 && (dot[1 + digits] == '.' || !dot[1 + digits])) return dot;
    }
    return NULL;
}

static volery_status find_in_list(const char *key, const char *dot, Address *address, volery_error *error) {
    const char *rest = dot + 1;
    double index = 0;
    for (; *rest && *rest != '.'; rest++) index = index * 10 + (*rest - '0');
    KeyName pattern;
    (void)snprintf(pattern.text, sizeof pattern.text, "%.*s.#%s", (int)(dot - key), key, rest);
    address->list = find_list(key, (size_t)(dot - key));
    if (address->list == KEY_END) return refuse_unknown(key, pattern.text, error);
    address->key = find_field(address->list, pattern.text);
    if (address->key == KEY_END && *rest && address->list == KEY_SPECIES) {
        address->key = find_key(rest + 1, strlen(rest + 1));
        if (address->key != KEY_END && !(vl_row(address->key)->shown.flags & VOLERY_FLAG_PER_SPECIES))
            return REFUSE(error, "%s: all species share one %s", vl_quote(key).text, rest + 1);
    }
    if (address->key == KEY_END) return refuse_unknown(key, pattern.text, error);
    const volery_parameter *list = &vl_row(address->list)->shown;
    if (index >= list->maximum)
        return REFUSE(error, "%s: %s holds at most %s records, counted from 0", vl_quote(key).text, list->key,
                      vl_number_text(list->maximum).text);
    address->index = (size_t)index;
    return VOLERY_OK;
}

volery_status vl_find_address(const char *key, Address *address, volery_error *error) {
    if (!key) return REFUSE(error, "the key is missing");
    if (strlen(key) >= sizeof(KeyName)) return REFUSE(error, "unknown key %s", vl_quote(key).text);
    if (strchr(key, '#'))
        return REFUSE(error, "%s: put a record's number, from 0, in place of #", vl_quote(key).text);
    const char *dot = find_index(key);
    if (dot) return find_in_list(key, dot, address, error);
    *address = top_address(find_key(key, strlen(key)));
    return address->key == KEY_END ? refuse_unknown(key, key, error) : VOLERY_OK;
}

KeyName vl_address_text(Address address) {
    KeyName key;
    const char *name = vl_row(address.key)->shown.key, *mark = strchr(name, '#');
    if (address.list == KEY_END)
        (void)snprintf(key.text, sizeof key.text, "%s", name);
    else
        (void)snprintf(key.text, sizeof key.text, "%s.%lu.%s", vl_row(address.list)->shown.key,
                       (unsigned long)address.index, mark ? mark + 2 : name);
    return key;
}

const volery_parameter *volery_parameter_at(size_t index) {
    for (ParameterKey key = 0; key < KEY_END; key++)
        if (vl_row(key) && index-- == 0) return &vl_row(key)->shown;
    return NULL;
}

const volery_parameter *volery_parameter_find(const char *key) {
    if (vl_is_asset_key(key)) return &vl_asset_data_row.shown;
    Address address = top_address(key && strchr(key, '#') ? find_key(key, strlen(key)) : KEY_END);
    if (address.key == KEY_END && vl_find_address(key, &address, NULL) != VOLERY_OK) return NULL;
    return &vl_row(address.key)->shown;
}

/* The model's index, if it has the parameter; otherwise -1. */
static int model_with(const volery_parameter *parameter, const char *model, ParameterKey *key) {
    if (!parameter || !model) return -1;
    *key = find_key(parameter->key, strlen(parameter->key));
    for (int index = 0; index < MODEL_COUNT && *key != KEY_END; index++)
        if (strcmp(vl_models[index]->shown.name, model) == 0 && vl_model_has(index, *key)) return index;
    return -1;
}

bool volery_parameter_applies(const volery_parameter *parameter, const char *model) {
    ParameterKey key = KEY_END;
    return model_with(parameter, model, &key) >= 0;
}

const char *volery_parameter_default(const volery_parameter *parameter, const char *model) {
    ParameterKey key = KEY_END;
    const int index = model_with(parameter, model, &key);
    return index >= 0 ? vl_default(index, key) : NULL;
}
