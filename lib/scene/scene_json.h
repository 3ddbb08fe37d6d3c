/* Scenes as JSON, nested by the dots of their keys. The core validates the keys and values. */
#ifndef VOLERY_SCENE_SCENE_JSON_H
#define VOLERY_SCENE_SCENE_JSON_H

#include "lib/text/json.h"
#include "lib/text/text_file.h"
#include "volery/scene.h"

enum { LARGEST_SCENE_FILE = 96 << 20, MAX_SCENE_VALUES = 5000000, MAX_SCENE_DEPTH = 8, KEY_CAPACITY = 128 };

/* These read a stored scene into an empty one, upgraded to the current format. A failure may leave some keys
 * set. `assumed_reference_dt` may be NULL. It is set if the file names no format, and its dt therefore became
 * its reference_dt. */
bool scene_read_file(volery_scene *scene, TextFile *file, bool *assumed_reference_dt, Failure *failure);

/* A scene file names meshes and pictures relative to itself. This text, which may be a stranger's link, can
 * name none. */
bool scene_read_text(volery_scene *scene, const char *name, const char *text, Failure *failure);

/* This and the setters below take the user's own words, and read the files that they name from the working
 * folder. */
bool scene_read_own_text(volery_scene *scene, const char *name, const char *text, Failure *failure);

/* Sets the keys of a JSON object, and leaves the others. */
bool scene_apply_text(volery_scene *scene, const char *name, const char *text, Failure *failure);

/* Sets a key as a command line does: "null" is null, and a JSON array replaces a list or names species. */
bool scene_assign(volery_scene *scene, const char *key, const char *value, Failure *failure);
bool scene_assign_number(volery_scene *scene, const char *key, double value, Failure *failure);

/* The scene with every key listed, and the assets that it uses; NULL if out of memory. */
json_t *scene_to_json(const volery_scene *scene);

/* The same as one flat object of the library's texts, or nulls. */
json_t *scene_to_texts(const volery_scene *scene);

/* Whether a parameter holds names of species, which a file may give as an array. */
static inline bool names_species(const volery_parameter *parameter) {
    return parameter && parameter->flags & VOLERY_FLAG_SPECIES_NAMES;
}

typedef struct KeyText {
    char text[KEY_CAPACITY];
} KeyText;

/* The key under which a species has its own value, with # for the index. */
KeyText species_key(const volery_parameter *parameter);

/* Whether it is a command's value, whose type is that of the command's key. */
static inline bool is_command_value(const volery_parameter *parameter) {
    return parameter && parameter->flags & VOLERY_FLAG_COMMAND_VALUE;
}

/* A JSON Schema of scene files, for all models; NULL if out of memory. */
json_t *scene_schema(void);

#endif
