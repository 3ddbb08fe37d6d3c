/* volery params: the parameters of a scene's model, as text or JSON. */
#include "apps/cli/commands.h"
#include "apps/cli/parameter_text.h"
#include "apps/cli/params_page.h"
#include "apps/cli/scene.h"
#include "apps/cli/text.h"
#include "lib/scene/scene_json.h"

#include <string.h>

enum { HELP_INDENT = 6 };

/* A field of a list's records has no single value, so its default is shown. */
static const char *value_in(const json_t *values, const volery_parameter *parameter, const char *model) {
    const json_t *value = json_object_get(values, parameter->key);
    return value ? json_string_value(value) : volery_parameter_default(parameter, model);
}

static void print_parameter(const volery_parameter *parameter, const char *value) {
    printf("%-22s ", parameter->key);
    Phrase shown = parameter_value(parameter, value);
    print_sanitized(shown.text, stdout);
    int width = (int)strlen(shown.text);
    printf("%*s  (%s%s)\n", width < 12 ? 12 - width : 0, "", parameter_range(parameter).text,
           parameter->flags & VOLERY_FLAG_PER_SPECIES ? "; per species" : "");
    print_wrapped(parameter->help, 0, HELP_INDENT);
}

/* A list's value is its length. */
static json_t *shown_value(const volery_parameter *parameter, const char *text) {
    return parameter->type == VOLERY_TYPE_LIST && text ? json_loads(text, JSON_DECODE_ANY, NULL)
                                                       : json_from_parameter(parameter, text);
}

static json_t *parameter_to_json(const volery_parameter *parameter, const char *model, const char *value) {
    static const char *const types[] = {"number", "integer", "boolean", "choice", "color",
                                        "text",   "points",  "list",    "file"};
    json_t *row =
        json_pack("{ss ss ss ss? ss so so ss? sb sb}", "key", parameter->key, "label", parameter->label,
                  "type", types[parameter->type], "unit", parameter->unit, "help", parameter->help, "default",
                  shown_value(parameter, volery_parameter_default(parameter, model)), "value",
                  shown_value(parameter, value), "follows", parameter->follows, "live",
                  (parameter->flags & VOLERY_FLAG_LIVE) != 0, "per_species",
                  (parameter->flags & VOLERY_FLAG_PER_SPECIES) != 0);
    bool ok = !parameter->choices || json_put(row, "choices", json_from_choices(parameter->choices));
    if (parameter->type == VOLERY_TYPE_NUMBER || parameter->type == VOLERY_TYPE_INTEGER)
        ok = json_put(row, "minimum", json_from_number(parameter->minimum)) &&
             json_put(row, "maximum", json_from_number(parameter->maximum)) &&
             json_put(row, "slider_minimum", json_from_number(parameter->slider_minimum)) &&
             json_put(row, "slider_maximum", json_from_number(parameter->slider_maximum));
    if (ok) return row;
    json_decref(row);
    return NULL;
}

static bool print_model(const char *model, const json_t *values, bool as_json, Failure *failure) {
    json_t *rows = json_array();
    bool ok = true;
    for (size_t i = 0; ok && volery_parameter_at(i); i++) {
        const volery_parameter *parameter = volery_parameter_at(i);
        if (!volery_parameter_applies(parameter, model)) continue;
        const char *value = value_in(values, parameter, model);
        if (as_json)
            ok = json_array_append_new(rows, parameter_to_json(parameter, model, value)) == 0;
        else
            print_parameter(parameter, value);
    }
    if (ok && as_json) return json_print(rows, stdout, failure);
    json_decref(rows);
    return ok || OUT_OF_MEMORY(failure);
}

static bool print_scene_parameters(const Options *options, Failure *failure) {
    volery_scene *scene = scene_open(options, failure);
    if (!scene) return false;
    json_t *values = scene_to_texts(scene);
    bool ok = values ? print_model(volery_scene_text(scene, "model"), values, options->json, failure)
                     : OUT_OF_MEMORY(failure);
    json_decref(values);
    volery_scene_destroy(scene);
    return ok;
}

static bool print_parameters(const Options *options, Failure *failure) {
    if (!options->schema && !options->markdown) return print_scene_parameters(options, failure);
    if (options->markdown && (options->schema || options->json))
        return REFUSE(failure, "--markdown cannot go with --schema or --json; choose one");
    if (options->scene || options->setting_count > 0)
        return REFUSE(failure, "%s covers all models, and takes neither a SCENE nor --set",
                      options->schema ? "--schema" : "--markdown");
    if (options->schema) return json_print(scene_schema(), stdout, failure);
    print_parameters_page();
    return true;
}

int command_params(const Options *options) {
    Failure failure;
    return exit_status(print_parameters(options, &failure), &failure);
}
