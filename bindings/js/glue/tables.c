/* Accessors, so that the page does not depend on the layout of the library's structs. */
#include "bindings/js/glue/glue.h"

#include <string.h>

enum { MAX_ARGUMENTS = 16 };

FOR_PAGE size_t web_error_size(void);
FOR_PAGE void web_describe_row(const volery_parameter *row);
FOR_PAGE void web_describe_model(const volery_model *model);
FOR_PAGE void web_list_scene(const volery_scene *scene, const char *prefix);
FOR_PAGE volery_status web_command(volery_world *world, const char *words, size_t count, volery_error *error);

size_t web_error_size(void) { return sizeof(volery_error); }

void web_describe_row(const volery_parameter *row) {
    const char *const texts[] = {row->key, row->label, row->unit, row->help, row->choices, row->follows};
    const double numbers[] = {row->type,    row->flags,          row->minimum,
                              row->maximum, row->slider_minimum, row->slider_maximum};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) take_text(texts[i]);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) take_number(numbers[i]);
}

void web_describe_model(const volery_model *model) {
    take_text(model->name);
    take_text(model->summary);
    take_text(model->citation);
}

typedef struct Listing {
    const char *prefix;
    bool has_begun;
} Listing;

/* The keys of one prefix come together, so it stops after them, and before any asset is encoded. */
static bool pass_setting(void *user, const char *key, const volery_parameter *parameter, const char *value) {
    Listing *listing = user;
    (void)parameter;
    if (strncmp(key, listing->prefix, strlen(listing->prefix)) != 0) return !listing->has_begun;
    listing->has_begun = true;
    take_text(key);
    take_text(value);
    return true;
}

void web_list_scene(const volery_scene *scene, const char *prefix) {
    (void)volery_scene_visit(scene, pass_setting, &(Listing){prefix, false});
}

static const char *next_word(const char **words) {
    const char *word = *words;
    *words += strlen(word) + 1;
    return word;
}

/* `words` holds the action and then `count` names and values, each ending in a zero byte. */
volery_status web_command(volery_world *world, const char *words, size_t count, volery_error *error) {
    volery_argument arguments[MAX_ARGUMENTS] = {0};
    const char *action = next_word(&words);
    count = count < MAX_ARGUMENTS ? count : MAX_ARGUMENTS;
    for (size_t i = 0; i < count; i++) {
        arguments[i].name = next_word(&words);
        arguments[i].text = next_word(&words);
    }
    return volery_command(world, action, arguments, count, error);
}
