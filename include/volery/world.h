/* A world: a scene in flight. Lengths are in the scene's own units, and a step lasts `dt` units of time. */
#ifndef VOLERY_WORLD_H
#define VOLERY_WORLD_H

#include "volery/scene.h"

typedef struct volery_world volery_world;

/* Places the scene's flock at step 0. The world keeps a copy of the scene. */
VOLERY_API volery_status volery_create(const volery_scene *scene, volery_world **world, volery_error *error);
VOLERY_API void volery_destroy(volery_world *world);

/* Advances one step, and then executes the timeline's commands for the new step. If one of those is invalid,
 * the step still counts and that command is skipped; one that failed to allocate is retried before the next
 * step or command. The step also counts when the error names an agent whose position is too coarse for its
 * movement in a step. A step allocates only when the world has grown. */
VOLERY_API volery_status volery_step(volery_world *world, volery_error *error);

/* The steps flown, and the time that they took in the world. */
VOLERY_API uint64_t volery_step_count(const volery_world *world);
VOLERY_API double volery_time(const volery_world *world);

/* The parameters as they stand now, to read with volery_scene_number and volery_scene_text. */
VOLERY_API const volery_scene *volery_world_scene(const volery_world *world);

/* What a boid is doing. A perched boid's velocity is zero. */
typedef enum volery_behavior {
    VOLERY_BEHAVIOR_FLYING = 0,
    VOLERY_BEHAVIOR_LANDING = 1,
    VOLERY_BEHAVIOR_PERCHED = 2,
    VOLERY_BEHAVIOR_TAKING_OFF = 3
} volery_behavior;

/* The world's own columns, with one row for each boid. Rows are reordered at every step, so identify boids by
 * `id`. */
typedef struct volery_flock {
    size_t count;
    int dimensions;
    const float *position[3]; /* from `origin`; the third is NULL in 2D */
    const float *velocity[3]; /* per unit of time */
    const uint32_t *id;       /* stable, and never used again */
    const uint32_t *species;  /* NULL while all are of species 0 */
    double origin[3];         /* zero but in open space, where it follows the flock to keep precision */
    const uint32_t *behavior; /* a volery_behavior; NULL, for all flying, until perch.share is above 0 */
} volery_flock;

/* The boids, without a copy. The view lasts until the next call that changes the world. */
VOLERY_API const volery_flock *volery_boids(const volery_world *world);

/* Their number alone, which brings nothing back from a device. */
VOLERY_API size_t volery_boid_count(const volery_world *world);

typedef struct volery_boid {
    double position[3], velocity[3]; /* the third of each is ignored in 2D */
    uint32_t id;                     /* below 4,294,967,295 */
    uint32_t species;
} volery_boid;

/* Replaces all the boids, and sets `count`. Velocities are taken as they are. A position outside the box is
 * wrapped on a torus and rejected between walls. When one boid causes a failure, `culprit` (which
 * may be NULL) gets its index; otherwise it gets `count`. */
VOLERY_API volery_status volery_place(volery_world *world, const volery_boid *boids, size_t count,
                                      size_t *culprit, volery_error *error);

/* Makes a world that starts with these boids in place of the scene's, as volery_place takes them. */
VOLERY_API volery_status volery_create_with(const volery_scene *scene, const volery_boid *boids, size_t count,
                                            size_t *culprit, volery_world **world, volery_error *error);

/* A measure by its key (see volery_measure_at), or NaN where it is undefined, as for no boids. Measures that
 * share their work are taken together and kept until the world changes. Measuring never alters the flight. */
VOLERY_API volery_status volery_measure(volery_world *world, const char *key, double *value,
                                        volery_error *error);

/* A digest of every agent's id and state: equal on every machine, whatever the order of the rows. */
VOLERY_API uint64_t volery_hash(const volery_world *world);

/* Execution settings. None of these changes the flight. */

#define VOLERY_MOST_THREADS 1024

/* Uses this many threads, the caller's among them; 0, the default, is one for each core that the process
 * may use. They start when a flock is first large enough to gain from them, and sleep between steps. */
VOLERY_API volery_status volery_use_threads(volery_world *world, int threads, volery_error *error);
VOLERY_API int volery_threads(const volery_world *world);

/* Uses the named instruction set (see volery_simd_at), or "auto", the default, for the widest. */
VOLERY_API volery_status volery_use_simd(volery_world *world, const char *name, volery_error *error);
VOLERY_API const char *volery_simd(const volery_world *world);

#endif
