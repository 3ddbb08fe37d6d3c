/* Makes the JSON Schema of scene files from the parameter table. */
#include "lib/scene/scene_json.h"

#include <string.h>

/* Dotted keys pass unchecked: the schema describes the nested form. */
static json_t *group_schema(void) {
    return json_pack("{ss s{} s{s{}} sb}", "type", "object", "properties", "patternProperties", "\\.",
                     "additionalProperties", 0);
}

static json_t *choice_schema(const volery_parameter *parameter) {
    json_t *choices = json_from_choices(parameter->choices);
    json_array_append_new(choices, json_null());
    return json_pack("{so}", "enum", choices);
}

/* Any key may be null, which is its default. */
static json_t *value_schema(const volery_parameter *parameter) {
    if (is_command_value(parameter))
        return json_pack("{s[sssss]}", "type", "number", "boolean", "string", "array", "null");
    if (names_species(parameter))
        return json_pack("{s[ssss] si s{s[ss]}}", "type", "string", "integer", "array", "null", "minItems", 1,
                         "items", "type", "string", "integer");
    json_int_t maximum = parameter->type == VOLERY_TYPE_NUMBER ? 0 : (json_int_t)parameter->maximum;
    switch (parameter->type) {
    case VOLERY_TYPE_NUMBER:
    case VOLERY_TYPE_INTEGER:
        return json_pack(
            "{s[ss] so so}", "type", parameter->type == VOLERY_TYPE_NUMBER ? "number" : "integer", "null",
            "minimum", json_from_number(parameter->minimum), "maximum", json_from_number(parameter->maximum));
    case VOLERY_TYPE_BOOLEAN: return json_pack("{s[ss]}", "type", "boolean", "null");
    case VOLERY_TYPE_CHOICE: return choice_schema(parameter);
    case VOLERY_TYPE_COLOR:
        return json_pack("{s[ss] ss}", "type", "string", "null", "pattern", "^#[0-9a-fA-F]{6}$");
    case VOLERY_TYPE_FILE: return json_pack("{s[ss]}", "type", "string", "null");
    case VOLERY_TYPE_TEXT: return json_pack("{s[ss] sI}", "type", "string", "null", "maxLength", maximum);
    case VOLERY_TYPE_POINTS:
        return json_pack("{s[ss] sI s{ss si si s{ss}}}", "type", "array", "null", "maxItems", maximum,
                         "items", "type", "array", "minItems", 2, "maxItems", 3, "items", "type", "number");
    case VOLERY_TYPE_LIST:
        return json_pack("{s[ss] sI so}", "type", "array", "null", "maxItems", maximum, "items",
                         group_schema());
    }
    return NULL;
}

static json_t *group_schema_in(json_t *parent, const char *name) {
    if (strcmp(name, "#") == 0) return json_object_get(parent, "items");
    json_t *properties = json_object_get(parent, "properties");
    if (!json_object_get(properties, name)) json_put(properties, name, group_schema());
    return json_object_get(properties, name);
}

static bool add_parameter(json_t *parent, const char *key, const volery_parameter *parameter) {
    for (size_t length = strcspn(key, "."); key[length]; length = strcspn(key, ".")) {
        char name[KEY_CAPACITY];
        snprintf(name, sizeof name, "%.*s", (int)length, key);
        parent = group_schema_in(parent, name);
        key += length + 1;
    }
    json_t *schema = json_pack("{ss ss}", "title", parameter->label, "description", parameter->help);
    return json_put(json_object_get(parent, "properties"), key, schema) &&
           json_object_update_new(schema, value_schema(parameter)) == 0;
}

json_t *scene_schema(void) {
    json_t *root =
        json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "A Volery scene");
    bool ok =
        json_object_update_new(root, group_schema()) == 0 &&
        json_put(json_object_get(root, "properties"), "$schema", json_pack("{ss}", "type", "string")) &&
        json_put(json_object_get(root, "properties"), "$explorer", json_pack("{ss}", "type", "object")) &&
        json_put(json_object_get(root, "properties"), "assets",
                 json_pack("{ss s{ss}}", "type", "object", "additionalProperties", "type", "string"));
    for (size_t i = 0; ok && volery_parameter_at(i); i++)
        ok = add_parameter(root, volery_parameter_at(i)->key, volery_parameter_at(i));
    for (size_t i = 0; ok && volery_parameter_at(i); i++)
        if (volery_parameter_at(i)->flags & VOLERY_FLAG_PER_SPECIES)
            ok = add_parameter(root, species_key(volery_parameter_at(i)).text, volery_parameter_at(i));
    if (ok) return root;
    json_decref(root);
    return NULL;
}
