/* What the Python package needs beyond the public headers: files, JSON, and loops too tight for Python.
 *
 * cffi reads this header, so it holds plain declarations only. It is not a public API. A failure that is
 * neither bad input nor lack of memory, such as a full disk, is VOLERY_STOPPED. */
#ifndef VOLERY_BINDINGS_PYTHON_BRIDGE_BRIDGE_H
#define VOLERY_BINDINGS_PYTHON_BRIDGE_BRIDGE_H

#include "volery/volery.h"

/* Call these once before there are threads. The limit is the bytes that worlds may take. */
VOLERY_API void bridge_init(void);
VOLERY_API size_t bridge_memory_limit(void);

/* The name of built-in scene `index`, or NULL for the one after the last. */
VOLERY_API const char *bridge_scene_name(size_t index);

/* Opens a SCENE of the command line, or else the scene in `json`, and applies the JSON `settings` to it. A
 * checkpoint is `resumed`, and takes no settings. `steps` are those that a link asks for. */
typedef struct bridge_opened {
    volery_world *world;
    bool resumed;
    uint64_t steps;
    char warning[1024]; /* or empty */
} bridge_opened;
VOLERY_API volery_status bridge_open(const char *name, const char *json, const char *settings,
                                     bridge_opened *opened, volery_error *error);
VOLERY_API volery_status bridge_load(const void *bytes, size_t size, volery_world **world,
                                     volery_error *error);

/* Gives a world the asset of a key of type file, and gives its `name`. The JSON `settings` set that key
 * alone. */
VOLERY_API volery_status bridge_add_asset(volery_world *world, const char *settings, const char **name,
                                          volery_error *error);

/* Fails for an unknown key, with the core's message and suggestion. */
VOLERY_API volery_status bridge_check_key(const char *key, volery_error *error);

/* As volery_use_threads, but 0 respects a container's CPU quota. */
VOLERY_API volery_status bridge_use_threads(volery_world *world, int threads, volery_error *error);

VOLERY_API volery_status bridge_save(volery_world *world, const char *path, volery_error *error);

/* Gives a checkpoint's `size`, and also its `bytes` unless that is NULL. */
VOLERY_API volery_status bridge_dump(volery_world *world, char *bytes, size_t *size, volery_error *error);

/* Animals in one frame, with a row for each and a column for each axis. `settings` are the keys that the user
 * gave. A `scene`, if there is one, holds them already. */
typedef struct bridge_frame {
    size_t count;
    int dimensions;
    const double *positions, *velocities;
    const volery_scene *scene;
    bool scene_gives_radii; /* or else only the settings do */
    const volery_argument *settings;
    size_t setting_count;
} bridge_frame;

/* These return JSON text. Release it with bridge_free. */
VOLERY_API volery_status bridge_measure_frame(const bridge_frame *frame, const char *const *optional,
                                              char **json, volery_error *error);
VOLERY_API volery_status bridge_scene(const volery_world *world, char **json, volery_error *error);
VOLERY_API volery_status bridge_assets(const volery_scene *scene, char **json, volery_error *error);
VOLERY_API volery_status bridge_measures(volery_world *world, const char *const *optional, char **json,
                                         volery_error *error);
VOLERY_API void bridge_free(char *json);

enum { BRIDGE_RETURN_MILLISECONDS = 50 };

/* Takes up to `steps` steps, but returns often enough for Ctrl-C. Returns the steps left, or minus the
 * status. */
VOLERY_API int64_t bridge_step(volery_world *world, int64_t steps, volery_error *error);

/* A new world from the scene that this one began with, and the text of a seed or NULL. */
VOLERY_API volery_status bridge_restart(const volery_world *world, const char *seed, volery_world **fresh,
                                        volery_error *error);

typedef struct bridge_batch {
    volery_world *pool; /* an empty world, which lends its threads */
    volery_world **worlds;
    size_t count;
    volery_status *statuses; /* one for each world, like the errors */
    volery_error *errors;
    size_t culprit; /* the first world that failed */
} bridge_batch;

/* As bridge_step and volery_measure, for each world. */
VOLERY_API int64_t bridge_step_batch(bridge_batch *batch, int64_t steps);
VOLERY_API volery_status bridge_measure_batch(bridge_batch *batch, const char *key, double *values);

/* These take arrays with `rows` rows for each of `count` worlds of equal dimensions, in the order of the ids.
 * A row is a double for each axis, or from BRIDGE_IDS on an int64_t. Spare rows are NaN or -1 when read. */
typedef enum bridge_column {
    BRIDGE_POSITIONS,
    BRIDGE_VELOCITIES,
    BRIDGE_IDS,
    BRIDGE_SPECIES,
    BRIDGE_BEHAVIORS
} bridge_column;
VOLERY_API size_t bridge_most_rows(volery_world *const *worlds, size_t count, bool predators);
VOLERY_API volery_status bridge_read(volery_world *const *worlds, size_t count, bool predators,
                                     bridge_column column, size_t rows, void *values, volery_error *error);
VOLERY_API volery_status bridge_add_forces(volery_world *const *worlds, size_t count, size_t rows,
                                           const double *forces, volery_error *error);
VOLERY_API volery_status bridge_set_predators(volery_world *const *worlds, size_t count, bridge_column column,
                                              size_t rows, const double *values, volery_error *error);

/* volery_place, from arrays with a row for each boid and a column for each axis. */
VOLERY_API volery_status bridge_place(volery_world *world, size_t count, const double *positions,
                                      const double *velocities, const uint32_t *ids, const uint32_t *species,
                                      size_t *culprit, volery_error *error);

/* Pairs of neighbours. A boid's index is its position in the order of the ids. */
typedef struct bridge_pairs {
    const int64_t *row_of_index, *index_of_row;
    size_t next;            /* the first boid that is still to be listed */
    size_t capacity, count; /* in pairs; the capacity is at least the number of boids */
    int64_t *boid, *other;
    double *offset, *distance;
} bridge_pairs;

/* Refills the arrays, for as many more boids as fit. */
VOLERY_API volery_status bridge_list_pairs(volery_world *world, float radius, bridge_pairs *pairs,
                                           volery_error *error);

#endif
