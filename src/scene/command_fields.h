/* A command as data: its action and arguments, and the checks that need only a scene. */
#ifndef VOLERY_SCENE_COMMAND_FIELDS_H
#define VOLERY_SCENE_COMMAND_FIELDS_H

#include <string.h>

#include "scene/scene.h"

/* In the order of the choices of timeline.#.action. */
typedef enum Action {
    ACTION_SET,
    ACTION_SCARE,
    ACTION_ATTRACT,
    ACTION_RELEASE,
    ACTION_ADD_BOIDS,
    ACTION_ERASE_BOIDS,
    ACTION_ADD_PREDATOR,
    ACTION_REMOVE_PREDATOR,
    ACTION_ADD_OBSTACLE,
    ACTION_REMOVE_OBSTACLES,
    ACTION_ADD_INFLUENCE,
    ACTION_REMOVE_INFLUENCES,
    ACTION_SET_BOID,
    ACTION_SET_PREDATOR,
    ACTION_COUNT
} Action;

enum { COMMAND_FIELDS = KEY_END - KEY_COMMAND_STEP };

/* A command is an array of COMMAND_FIELDS cells. */
static inline const Cell *argument(const Cell *command, ParameterKey key) {
    return &command[key - KEY_COMMAND_STEP];
}
static inline bool has_argument(const Cell *command, ParameterKey key) {
    return argument(command, key)->given;
}
static inline Action action_of(const Cell *command) {
    return (Action)argument(command, KEY_COMMAND_ACTION)->number;
}

static inline double argument_or(const Cell *command, ParameterKey key, double otherwise) {
    return has_argument(command, key) ? argument(command, key)->number : otherwise;
}

static inline const char *text_argument(const Cell *command, ParameterKey key) {
    return has_argument(command, key) ? argument(command, key)->text : NULL;
}

static inline const Cell *timeline_command(const volery_scene *scene, size_t index) {
    return vl_cell(scene, with_key(record_of(KEY_TIMELINE, index), KEY_COMMAND_STEP));
}

/* The table row and the name of a command's cell, counted from 0. */
static inline const Parameter *field_row(int field) {
    return vl_row((ParameterKey)(KEY_COMMAND_STEP + field));
}
static inline const char *field_name(int field) {
    return field_row(field)->shown.key + strlen("timeline.#.");
}

/* Finds a key that can change in flight. */
volery_status vl_find_live(const volery_scene *scene, const char *key, Address *address, volery_error *error);

/* Checks a "set" command, and gives the address that it sets and its value as a number. */
volery_status vl_parse_set_command(const volery_scene *scene, const Cell *command, Address *address,
                                   double *number, volery_error *error);

/* Checks all that does not depend on the state of a world. */
volery_status vl_check_command(const volery_scene *scene, const Cell *command, volery_error *error);

/* Puts "timeline.INDEX: " before the message of a failure. */
volery_status vl_prefix_command_error(volery_status status, size_t index, volery_error *error);

#endif
