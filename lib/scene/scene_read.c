/* Flattens a scene's JSON to dotted keys, and sets them in a fixed order, whatever the file's order. */
#include "lib/scene/scene_json.h"

#include "lib/import/asset_file.h"
#include "lib/os/array.h"
#include "lib/os/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

KeyText species_key(const volery_parameter *parameter) {
    KeyText key;
    snprintf(key.text, sizeof key.text, "species.#.%s", parameter->key);
    return key;
}

/* Whether `given` is a group prefix of `known`, as "world" is of "world.width". */
static bool has_group_prefix(const char *known, const char *given) {
    for (; *given; known++) {
        if (*known == '#' && isdigit((unsigned char)*given))
            given += strspn(given, "0123456789");
        else if (*known == *given)
            given++;
        else
            break;
    }
    return !*given && *known == '.';
}

static bool is_group(const char *key) {
    if (strcmp(key, "assets") == 0) return true;
    const volery_parameter *parameter = NULL;
    for (size_t i = 0; (parameter = volery_parameter_at(i)) != NULL; i++)
        if (has_group_prefix(parameter->key, key) || (parameter->flags & VOLERY_FLAG_PER_SPECIES &&
                                                      has_group_prefix(species_key(parameter).text, key)))
            return true;
    return false;
}

static bool has_type(const char *key, volery_type type) {
    const volery_parameter *parameter = volery_parameter_find(key);
    return parameter && parameter->type == type;
}

/* One value of the scene, under its dotted key. A flat scene is an Array of these. */
typedef struct Entry {
    char *key;
    const json_t *value;
} Entry;

static bool add_entry(Array *flat, const char *key, const json_t *value, Failure *failure) {
    Entry entry = {malloc(strlen(key) + 1), value};
    if (entry.key) memcpy(entry.key, key, strlen(key) + 1);
    if (entry.key && array_append(flat, &entry, sizeof entry)) return true;
    free(entry.key);
    return OUT_OF_MEMORY(failure);
}

static bool flatten(Array *flat, const char *key, json_t *value, int depth, Failure *failure);

static bool flatten_child(Array *flat, const char *parent, const char *name, json_t *value, int depth,
                          Failure *failure) {
    char key[KEY_CAPACITY];
    if (snprintf(key, sizeof key, "%s%s%s", parent, depth ? "." : "", name) >= KEY_CAPACITY)
        return REFUSE(failure, "the key \"%.40s...\" is longer than %d bytes", key, KEY_CAPACITY - 1);
    if (depth >= MAX_SCENE_DEPTH)
        return REFUSE(failure, "\"%s\" is nested more than %d deep", key, MAX_SCENE_DEPTH);
    return flatten(flat, key, value, depth + 1, failure);
}

static bool flatten_members(Array *flat, const char *key, json_t *object, int depth, Failure *failure) {
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach(object, name, member) {
        /* These are for editors and for the explorer, and do not change the flight. */
        if (depth == 0 && (strcmp(name, "$schema") == 0 || strcmp(name, "$explorer") == 0)) continue;
        if (!flatten_child(flat, key, name, member, depth, failure)) return false;
    }
    return true;
}

static bool flatten(Array *flat, const char *key, json_t *value, int depth, Failure *failure) {
    if (json_is_object(value) && (depth == 0 || json_object_size(value) > 0 || is_group(key)))
        return flatten_members(flat, key, value, depth, failure);
    if (!add_entry(flat, key, value, failure)) return false;
    size_t records = json_is_array(value) && has_type(key, VOLERY_TYPE_LIST) ? json_array_size(value) : 0;
    /* The library will refuse the length of a list that is too long, and needs none of its records for that.
     */
    if (records > 0 && (double)records > volery_parameter_find(key)->maximum) return true;
    for (size_t i = 0; i < records; i++) {
        char index[DECIMAL_CAPACITY];
        decimal_from_whole(index, i);
        json_t *record = json_array_get(value, i);
        if (json_is_object(record) && json_object_size(record) == 0) continue;
        if (!flatten_child(flat, key, index, record, depth, failure)) return false;
    }
    return true;
}

static bool set_text(volery_scene *scene, const char *key, const char *text, Failure *failure) {
    volery_error error;
    return succeeded(volery_scene_set(scene, key, text, &error), &error, failure);
}

static bool set_points(volery_scene *scene, const char *key, const json_t *points, Failure *failure) {
    char *text = json_exact_text(points, JSON_COMPACT);
    bool ok = text ? set_text(scene, key, text, failure) : OUT_OF_MEMORY(failure);
    free(text);
    return ok;
}

static bool set_names(volery_scene *scene, const char *key, const json_t *names, Failure *failure) {
    char joined[1024] = "", number[DECIMAL_CAPACITY];
    if (json_array_size(names) == 0)
        return REFUSE(failure, "\"%s\" must name a species, or be null for all", key);
    for (size_t i = 0, length = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        if (!json_is_string(name) && !json_is_integer(name))
            return REFUSE(failure, "\"%s\" must hold only names of species, as in [\"sardine\", \"jack\"]",
                          key);
        length += (size_t)snprintf(joined + length, sizeof joined - length, "%s%s", i ? "," : "",
                                   json_to_text(name, number));
        if (length >= sizeof joined) break; /* the core rejects even shorter text */
    }
    return set_text(scene, key, joined, failure);
}

/* The parameter that gives a key's type. A command's key has been set before its value. */
static const volery_parameter *typing_parameter(const volery_scene *scene, const char *key) {
    const volery_parameter *parameter = volery_parameter_find(key);
    if (!is_command_value(parameter)) return parameter;
    char sibling[KEY_CAPACITY];
    snprintf(sibling, sizeof sibling, "%.*s.key", (int)(strrchr(key, '.') - key), key);
    const volery_parameter *target = volery_parameter_find(volery_scene_text(scene, sibling));
    return target ? target : parameter;
}

/* Where a scene's text came from, which decides what its file keys may name. */
typedef struct Origin {
    const char
        *path;      /* files are relative to this file; "" for the working folder; NULL if none may be read */
    json_t *loaded; /* the assets of the files read so far, so that a thousand trees read one file once */
} Origin;

static bool load_file(volery_scene *scene, const volery_parameter *parameter, const char *file,
                      Origin *origin, const char **name, Failure *failure) {
    if (!file[0]) return REFUSE(failure, "the name of the file is empty; give null for no file");
    if (!origin->loaded) origin->loaded = json_object();
    if (!json_object_get(origin->loaded, parameter->key) &&
        !json_put(origin->loaded, parameter->key, json_object()))
        return OUT_OF_MEMORY(failure);
    json_t *known = json_object_get(origin->loaded, parameter->key);
    if ((*name = json_string_value(json_object_get(known, file))) != NULL) return true;
    char *path = path_beside(origin->path, file);
    const bool ok = path ? asset_file_add(scene, path, parameter, name, failure) : OUT_OF_MEMORY(failure);
    free(path);
    return ok &&
           (json_object_set_new_nocheck(known, file, json_string(*name)) == 0 || OUT_OF_MEMORY(failure));
}

/* A file key takes a path, and gets the name of the file's asset. */
static bool set_text_or_file(volery_scene *scene, const char *key, const char *text, Origin *origin,
                             Failure *failure) {
    const volery_parameter *parameter = text && origin->path ? typing_parameter(scene, key) : NULL;
    if (!parameter || parameter->type != VOLERY_TYPE_FILE || volery_is_asset_name(text) ||
        load_file(scene, parameter, text, origin, &text, failure))
        return set_text(scene, key, text, failure);
    failure_locate(failure, "%s", key);
    return false;
}

static bool set_array(volery_scene *scene, const char *key, const json_t *array, Failure *failure) {
    const volery_parameter *parameter = typing_parameter(scene, key);
    if (names_species(parameter)) return set_names(scene, key, array, failure);
    /* A command whose key is unknown is refused for that, when the scene is checked. */
    if (parameter->type == VOLERY_TYPE_POINTS || is_command_value(parameter))
        return set_points(scene, key, array, failure);
    if (parameter->type != VOLERY_TYPE_LIST)
        return REFUSE(failure, "\"%s\" cannot be an array; `volery params` says what %s takes", key,
                      parameter->key);
    if (json_array_size(array) > 0 && !has_type(key, VOLERY_TYPE_LIST))
        return REFUSE(
            failure,
            "\"%s\": a command sets one key; set each of %s.0.FIELD and so on, or give [] to empty the list",
            key, parameter->key);
    char length[DECIMAL_CAPACITY];
    decimal_from_whole(length, json_array_size(array));
    return set_text(scene, key, "0", failure) && set_text(scene, key, length, failure);
}

static bool set_value(volery_scene *scene, const char *key, const json_t *value, Origin *origin,
                      Failure *failure) {
    char number[DECIMAL_CAPACITY];
    bool known = volery_parameter_find(key) != NULL;
    if (!known && is_group(key))
        return REFUSE(failure, "\"%s\" is a group of keys, so its value must be an object in { }", key);
    if (known && json_is_array(value)) return set_array(scene, key, value, failure);
    if (known && json_is_object(value))
        return REFUSE(failure, "\"%s\" cannot be an object; `volery params` says what it takes", key);
    if (json_is_string(value)) return set_text_or_file(scene, key, json_string_value(value), origin, failure);
    return set_text(scene, key, json_to_text(value, number), failure);
}

/* The format comes first, since a newer one explains unknown keys. A list comes before its records. */
static int compare_keys(const void *first, const void *second) {
    const char *one = ((const Entry *)first)->key, *other = ((const Entry *)second)->key;
    int by_format = (strcmp(other, "format") == 0) - (strcmp(one, "format") == 0);
    return by_format ? by_format : strcmp(one, other);
}

static bool set_all(volery_scene *scene, Entry *entries, size_t count, Origin *origin, Failure *failure) {
    if (count > 1) qsort(entries, count, sizeof *entries, compare_keys);
    for (size_t i = 1; i < count; i++)
        if (strcmp(entries[i - 1].key, entries[i].key) == 0)
            return REFUSE(failure, "the key \"%s\" is given twice", entries[i].key);
    for (size_t i = 0; i < count; i++)
        if (!set_value(scene, entries[i].key, entries[i].value, origin, failure)) return false;
    return true;
}

/* Takes ownership of `value`. The empty key is the whole scene. `path` is that of an Origin. */
static bool set_tree(volery_scene *scene, const char *key, json_t *value, const char *path,
                     Failure *failure) {
    Array flat = {0};
    Origin origin = {path, NULL};
    bool ok = flatten(&flat, key, value, key[0] ? 1 : 0, failure) &&
              set_all(scene, flat.items, flat.count, &origin, failure);
    json_decref(origin.loaded);
    for (size_t i = 0; i < flat.count; i++) free(((Entry *)flat.items)[i].key);
    free(flat.items);
    json_decref(value);
    return ok;
}

static json_t *parse(const char *name, const char *text, Failure *failure) {
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (value) return value;
    enum json_error_code code = json_error_code(&error);
    failure_set(failure, code == json_error_out_of_memory ? FAILURE_SYSTEM : FAILURE_BAD_INPUT,
                "%s, line %d, column %d: not valid JSON: %s%s", name, error.line, error.column, error.text,
                code == json_error_invalid_utf8 ? "; save the file as UTF-8" : "");
    return NULL;
}

/* A parsed value takes a hundred times the memory of a comma or bracket, so those are counted first. */
static bool check_size(const char *path, const char *text, Failure *failure) {
    if (strlen(text) > LARGEST_SCENE_FILE)
        return REFUSE(failure, "%s: a scene file may have at most %d MiB", path, LARGEST_SCENE_FILE >> 20);
    size_t values = 0;
    for (; *text; text++) values += *text == ',' || *text == '[' || *text == '{';
    return values <= MAX_SCENE_VALUES ||
           REFUSE(failure, "%s: a scene file may have at most %d values", path, MAX_SCENE_VALUES);
}

/* Brackets may nest deeper than keys, as in a list of points, but never twice as deep. */
static bool check_depth(const char *path, const char *text, Failure *failure) {
    bool quoted = false;
    for (long depth = 0, line = 1; *text; text++) {
        if (*text == '\n') line++;
        if (*text == '"') quoted = !quoted;
        if (quoted && *text == '\\' && text[1]) text++;
        if (quoted) continue;
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        if (depth > 2L * MAX_SCENE_DEPTH)
            return REFUSE(failure, "%s, line %ld: the scene is nested more than %d deep", path, line,
                          MAX_SCENE_DEPTH);
    }
    return true;
}

static bool read_keys(volery_scene *scene, const char *name, const char *text, const char *path,
                      bool *has_format, Failure *failure) {
    if (!check_size(name, text, failure) || !check_depth(name, text, failure)) return false;
    if (!text[strspn(text, " \t\r\n")])
        return REFUSE(failure, "%s: the scene is empty; the least is {}, which keeps every default", name);
    json_t *root = parse(name, text, failure);
    if (!root) return false;
    if (!json_is_object(root)) {
        json_decref(root);
        return REFUSE(failure, "%s: a scene is one JSON object, such as {\"count\": 500}", name);
    }
    if (json_object_get(root, "vary") && json_object_get(root, "scene")) {
        json_decref(root);
        return REFUSE(failure,
                      "%s: this is the record of a sweep, whose scene is the scene.json beside it; to resume "
                      "the sweep, repeat its command",
                      name);
    }
    const json_t *format = json_object_get(root, "format");
    *has_format = format && !json_is_null(format);
    if (set_tree(scene, "", root, path, failure)) return true;
    failure_locate(failure, "%s", name);
    return false;
}

bool scene_apply_text(volery_scene *scene, const char *name, const char *text, Failure *failure) {
    return read_keys(scene, name, text, "", &(bool){false}, failure);
}

/* 1.0.0 took a scene that names no format as format 1. */
static bool read_stored(volery_scene *scene, const char *name, const char *text, const char *path,
                        bool *assumed_reference_dt, Failure *failure) {
    bool has_format = false;
    if (!read_keys(scene, name, text, path, &has_format, failure)) return false;
    if (!has_format && !set_text(scene, "format", "1", failure)) return false;
    const double reference = volery_scene_number(scene, "reference_dt");
    volery_error error;
    /* But it saved no such scene, so there is no flight to keep in which boids stick behind a wall. */
    const char *ahead = "obstacles.look_ahead";
    if (!has_format &&
        !succeeded(volery_scene_set_number(scene, ahead, volery_scene_number(scene, ahead), &error), &error,
                   failure))
        return false;
    if (!succeeded(volery_scene_upgrade(scene, &error), &error, failure)) return false;
    if (assumed_reference_dt)
        *assumed_reference_dt = !has_format && volery_scene_number(scene, "reference_dt") != reference;
    return true;
}

bool scene_read_text(volery_scene *scene, const char *name, const char *text, Failure *failure) {
    return read_stored(scene, name, text, NULL, NULL, failure);
}

bool scene_read_own_text(volery_scene *scene, const char *name, const char *text, Failure *failure) {
    return read_stored(scene, name, text, "", NULL, failure);
}

bool scene_read_file(volery_scene *scene, TextFile *file, bool *assumed_reference_dt, Failure *failure) {
    size_t length = 0;
    char *text = text_file_read_all(file, false, LARGEST_SCENE_FILE, &length, failure);
    /* A pipe is in no folder. */
    const char *path = path_kind(file->path) == PATH_FILE ? file->path : "";
    bool ok = text && read_stored(scene, file->path, text, path, assumed_reference_dt, failure);
    free(text);
    return ok;
}

bool scene_assign_number(volery_scene *scene, const char *key, double value, Failure *failure) {
    volery_error error;
    return succeeded(volery_scene_set_number(scene, key, value, &error), &error, failure);
}

bool scene_assign(volery_scene *scene, const char *key, const char *value, Failure *failure) {
    const volery_parameter *parameter = typing_parameter(scene, key);
    bool takes_array = parameter && (parameter->type == VOLERY_TYPE_LIST || names_species(parameter));
    if (!takes_array || value[strspn(value, " \t\r\n")] != '[') {
        Origin origin = {"", NULL};
        const bool ok =
            set_text_or_file(scene, key, strcmp(value, "null") == 0 ? NULL : value, &origin, failure);
        json_decref(origin.loaded);
        return ok;
    }
    json_t *array = parse(key, value, failure);
    return array && set_tree(scene, key, array, "", failure);
}
