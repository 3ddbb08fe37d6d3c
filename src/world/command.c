/* Dispatches commands to their handlers, and records those that come from the host. */
#include "world/command.h"

#include <stdio.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "scene/units.h"

static volery_status set_at_once(volery_world *world, Address address, const char *text, const double *number,
                                 volery_error *error) {
    TRY(vl_set_live_value(world, address, text, number, error));
    vl_end_eases(world, address);
    return VOLERY_OK;
}

static volery_status set_parameter(volery_world *world, const Cell *command, volery_error *error) {
    Ease ease = {.start = world->clock.step,
                 .steps = (uint64_t)argument_or(command, KEY_COMMAND_OVER, 0),
                 .smooth = argument_or(command, KEY_COMMAND_EASE, 0) != 0};
    TRY(vl_parse_set_command(world->scene, command, &ease.address, &ease.to, error));
    if (ease.steps > 0) return vl_begin_ease(world, ease, error);
    return set_at_once(world, ease.address, text_argument(command, KEY_COMMAND_VALUE), NULL, error);
}

static CommandHandler *const handlers[ACTION_COUNT] = {
    [ACTION_SET] = set_parameter,
    [ACTION_SCARE] = vl_use_pointer,
    [ACTION_ATTRACT] = vl_use_pointer,
    [ACTION_RELEASE] = vl_use_pointer,
    [ACTION_ADD_BOIDS] = vl_add_boids,
    [ACTION_ERASE_BOIDS] = vl_erase_boids,
    [ACTION_ADD_PREDATOR] = vl_add_predator,
    [ACTION_REMOVE_PREDATOR] = vl_remove_predator,
    [ACTION_ADD_OBSTACLE] = vl_add_obstacle,
    [ACTION_REMOVE_OBSTACLES] = vl_remove_obstacles,
    [ACTION_ADD_INFLUENCE] = vl_add_influence,
    [ACTION_REMOVE_INFLUENCES] = vl_remove_influences,
    [ACTION_SET_BOID] = vl_set_agent,
    [ACTION_SET_PREDATOR] = vl_set_agent,
};

volery_status vl_execute_command(volery_world *world, const Cell *command, volery_error *error) {
    return handlers[action_of(command)](world, command, error);
}

/* Appends a copy of a command, whose texts are the caller's, to the script. */
static volery_status record(volery_world *world, const Cell *command, volery_error *error) {
    volery_scene *script = world->timeline.script;
    const Address place = record_of(KEY_TIMELINE, list_length(script, KEY_TIMELINE));
    Cell numeric_fields[COMMAND_FIELDS] = {number_cell((double)world->clock.step)};
    for (int field = 1; field < COMMAND_FIELDS; field++)
        if (!kept_as_text(field_row(field))) numeric_fields[field] = command[field];
    TRY(vl_append_record(script, KEY_TIMELINE, numeric_fields, error));
    for (ParameterKey key = KEY_COMMAND_STEP; key < KEY_END; key++)
        if (kept_as_text(vl_row(key)))
            TRY(vl_make_cell(script, with_key(place, key), text_argument(command, key), NULL,
                             vl_cell(script, with_key(place, key)), error));
    return VOLERY_OK;
}

/* A step ends by pushing agents out of moved obstacles, which a replay would do after this command. The order
 * matters if that pushed any agent, or if the command leaves an obstacle overlapping one. */
static void mark_between_steps(volery_world *world, size_t index) {
    if (world->clock.step > 0 && (world->timeline.cleared || world->overlapped))
        *vl_cell(world->timeline.script,
                 with_key(record_of(KEY_TIMELINE, index), KEY_COMMAND_BETWEEN_STEPS)) = number_cell(true);
}

static bool is_recording(const volery_world *world) {
    const Timeline *timeline = &world->timeline;
    const size_t length = list_length(timeline->script, KEY_TIMELINE);
    const bool full = (double)length >= vl_row(KEY_TIMELINE)->shown.maximum;
    return timeline->recording && timeline->replayable && !full;
}

/* The command is recorded first, since that can fail. The record is removed if the command fails. */
static volery_status run_host_command(volery_world *world, const Cell *command, volery_error *error) {
    Timeline *timeline = &world->timeline;
    TRY(vl_check_command(world->scene, command, error));
    TRY(vl_advance_timeline(world, error));
    TRY(vl_check_command_units(world->scene, command, error));
    const size_t length = list_length(timeline->script, KEY_TIMELINE);
    const bool recording = is_recording(world);
    volery_status status = recording ? record(world, command, error) : VOLERY_OK;
    if (status == VOLERY_OK) status = vl_execute_command(world, command, error);
    if (status != VOLERY_OK) {
        (void)vl_resize_list(timeline->script, KEY_TIMELINE, length, NULL);
        return status;
    }
    if (recording) mark_between_steps(world, length);
    timeline->replayable = recording;
    timeline->cleared = false;
    return VOLERY_OK;
}

/* `formatted` is storage for a number that is passed to a text argument. */
static volery_status parse_argument(const volery_argument *given, Cell *command, NumberText *formatted,
                                    volery_error *error) {
    Suggestion suggestion = {.word = given->name ? given->name : ""};
    for (int field = KEY_COMMAND_KEY - KEY_COMMAND_STEP; field < COMMAND_FIELDS; field++) {
        if (strcmp(suggestion.word, field_name(field)) != 0) continue;
        const Parameter *row = field_row(field);
        if (command[field].given) return REFUSE(error, "the argument %s is given twice", given->name);
        command[field] = number_cell(given->number + 0.0);
        if (!given->text && !kept_as_text(row))
            return vl_parameter_check(row, given->name, given->number, error);
        if (!given->text) formatted[field] = vl_number_text(given->number);
        const char *text = given->text ? given->text : formatted[field].text;
        TRY(vl_parameter_parse(row, given->name, text, &command[field].number, error));
        if (kept_as_text(row)) command[field].text = (char *)text;
        return VOLERY_OK;
    }
    for (int field = KEY_COMMAND_KEY - KEY_COMMAND_STEP; field < COMMAND_FIELDS; field++)
        vl_suggest(&suggestion, field_name(field));
    return REFUSE(error, "unknown argument %s%s", vl_quote(suggestion.word).text, suggestion.text);
}

static volery_status parse_and_run(volery_world *world, const char *action, const volery_argument *arguments,
                                   size_t count, volery_error *error) {
    Cell command[COMMAND_FIELDS] = {0};
    NumberText formatted[COMMAND_FIELDS];
    double choice = 0;
    TRY(vl_parameter_parse(vl_row(KEY_COMMAND_ACTION), "the action", action ? action : "", &choice, error));
    command[KEY_COMMAND_ACTION - KEY_COMMAND_STEP] = number_cell(choice);
    for (size_t i = 0; i < count; i++) TRY(parse_argument(&arguments[i], command, formatted, error));
    return run_host_command(world, command, error);
}

volery_status volery_command(volery_world *world, const char *action, const volery_argument *arguments,
                             size_t count, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, parse_and_run(world, action, arguments, count, error));
}

/* The simulation never reads look.* or camera.*, so a replay needs only the latest value, and dragging the
 * camera does not fill the timeline. */
static volery_status set_look(volery_world *world, Address address, const char *text, const double *number,
                              volery_error *error) {
    volery_scene *script = world->timeline.script;
    Cell cell;
    TRY(vl_make_cell(script, address, text, number, &cell, error));
    TRY(set_at_once(world, address, text, number, error));
    if (address.list == KEY_END || address.index < list_length(script, address.list))
        *vl_cell(script, address) = cell;
    return VOLERY_OK;
}

/* A game may do this thousands of times a frame, so unless it is recorded the number never becomes text. */
static volery_status set_value(volery_world *world, const char *key, const char *text, const double *number,
                               volery_error *error) {
    Address address;
    TRY(vl_find_live(world->scene, key, &address, error));
    /* An obstacle's colour is recorded, since commands add and remove its record. */
    if (has_flag(address.key, LOOK) && address.list != KEY_OBSTACLES && !kept_as_text(vl_row(address.key)))
        return set_look(world, address, text, number, error);
    if (is_recording(world)) {
        if (number && vl_row(address.key)->shown.type != VOLERY_TYPE_TEXT)
            TRY(vl_parameter_check(vl_row(address.key), key, *number, error));
        const NumberText formatted =
            number ? vl_parameter_format(vl_row(address.key), *number) : (NumberText){""};
        const volery_argument arguments[] = {{"key", 0, key}, {"value", 0, number ? formatted.text : text}};
        return parse_and_run(world, "set", arguments, text || number ? 2 : 1, error);
    }
    TRY(vl_advance_timeline(world, error));
    TRY(vl_check_setting_units(world->scene, address.key, text, number, error));
    TRY(set_at_once(world, address, text, number, error));
    world->timeline.replayable = false;
    return VOLERY_OK;
}

volery_status volery_set(volery_world *world, const char *key, const char *value, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, set_value(world, key, value, NULL, error));
}

volery_status volery_set_number(volery_world *world, const char *key, double value, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, set_value(world, key, NULL, &value, error));
}

void volery_record(volery_world *world, bool on) { world->timeline.recording = on; }

const volery_scene *volery_replay(const volery_world *world) {
    return world->timeline.replayable ? world->timeline.script : NULL;
}

const volery_scene *volery_initial_scene(const volery_world *world) { return world->timeline.script; }
