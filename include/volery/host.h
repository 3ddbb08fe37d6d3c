/* For a program that drives a flock frame by frame: custom forces, rules, queries and job systems. A row is
 * an index into the columns of volery_boids, and is valid until the world changes. Points are in the same
 * coordinates as those columns. A force is on the scale of a rule's weight. */
#ifndef VOLERY_HOST_H
#define VOLERY_HOST_H

#include "volery/world.h"

/* Adds a force to each row's boid for the next step only: an array for each axis, where NULL is none. */
VOLERY_API volery_status volery_add_forces(volery_world *world, const float *x, const float *y,
                                           const float *z, volery_error *error);

/* Sets the boids' positions, velocities or both, and keeps all else: ids, species, forces that were added,
 * and whatever the model remembers. An array holds `dimensions` numbers for each row; NULL leaves that one
 * alone. Unlike other points here, positions include the flock's `origin`. Values are checked and wrapped as
 * in volery_place, and a boid that is put into an obstacle is moved out. Setting a value to what it already
 * is has no effect. On failure nothing is set, and `culprit` (which may be NULL) gets the row that caused it.
 */
VOLERY_API volery_status volery_move_boids(volery_world *world, const double *positions,
                                           const double *velocities, size_t *culprit, volery_error *error);

/* Finds a boid's row. False if there is no such boid. The first search after a step indexes the flock; each
 * further one takes constant time, also between commands that add, set or erase a boid. */
VOLERY_API bool volery_find(const volery_world *world, uint32_t id, size_t *row);

/* Writes where each row's boid was `fraction` (0 to 1) of the way through the last step, by going back along
 * its velocity, for drawing between steps. NULL skips an axis. Where a model moves along the old velocity,
 * as drone does and vicsek can, 0 misses the last place by dt times the change in velocity. */
VOLERY_API void volery_interpolate(const volery_world *world, float fraction, float *x, float *y, float *z);

/* The rules that count a neighbour, as bits. */
enum {
    VOLERY_RULE_SEPARATION = 1,
    VOLERY_RULE_ALIGNMENT = 2,
    VOLERY_RULE_COHESION = 4,
    VOLERY_RULE_AVOID = 8
};

typedef struct volery_neighbor {
    uint32_t row, id;
    float offset[3]; /* to it, the short way on a torus */
    float distance;
    unsigned rules; /* set by volery_explain alone */
} volery_neighbor;

/* The boids closer than `radius` to a point, by id. They last until the next query, explanation or change.
 * The first query after a change sorts the flock; each further one costs only what it finds. */
VOLERY_API volery_status volery_query(volery_world *world, const float point[3], float radius,
                                      const volery_neighbor **found, size_t *count, volery_error *error);

/* A rule of your own. It is called for each boid at the start of a step, on the thread that steps, with the
 * boid's neighbours by id, and adds to `force`, which starts at zero. It must not call into the world. */
typedef void volery_rule(void *user, const volery_flock *boids, size_t row, const volery_neighbor *neighbors,
                         size_t count, float force[3]);

/* Sets the rule, with its radius and the whole angle of its view in degrees. NULL removes it. */
VOLERY_API volery_status volery_use_rule(volery_world *world, volery_rule *rule, void *user, float radius,
                                         float angle, volery_error *error);

typedef struct volery_force {
    const char *name; /* "separation", "alignment", "cohesion", "walls", "fear", ...: see the manual */
    float vector[3];
} volery_force;

/* What one boid sees now, and what it will do about it in the next step. */
typedef struct volery_explanation {
    size_t row;
    float vision_radius, vision_angle; /* its own, in length and in degrees for the whole cone */
    float radius[3], angle[3];         /* the same for separation, alignment and cohesion */
    const volery_neighbor *neighbors;  /* by id: all that any rule counts, even a rule without weight */
    size_t neighbor_count;
    const volery_force *forces; /* the three rules, weighted, and then each other force that is not zero */
    size_t force_count;
    float next_velocity[3]; /* after noise and the limits, and before any bounce */
} volery_explanation;

/* The explanation lasts until the next query, explanation or change. */
VOLERY_API volery_status volery_explain(volery_world *world, uint32_t id,
                                        const volery_explanation **explanation, volery_error *error);

/* Writes a measure for each row: "neighbors", the number in view, or "group", the lowest id in the boid's
 * group (UINT32_MAX for a boid that is alone). */
VOLERY_API volery_status volery_measure_each(volery_world *world, const char *key, uint32_t *values,
                                             volery_error *error);

/* Must call job(context, index) once for each index below `count`, on any threads and in any order, and
 * return when all have returned. The jobs never wait for one another. */
typedef void volery_job_runner(void *user, void (*job)(void *context, int index), void *context, int count);

/* Does the work through your job system, in up to `jobs` jobs at a time, and starts no thread of its own.
 * volery_use_threads goes back to those. */
VOLERY_API volery_status volery_use_jobs(volery_world *world, volery_job_runner *runner, void *user, int jobs,
                                         volery_error *error);

/* One item of a loop. `worker` is below volery_threads, and no two tasks run at once with the same one. */
typedef void volery_task(void *user, size_t index, int worker);

/* Runs a loop of your own on the world's threads or job system: calls the task once for each index
 * below `count`, in any order, and returns when all have returned. A task must not call into the world. */
VOLERY_API void volery_parallel_for(volery_world *world, volery_task *task, void *user, size_t count);

#endif
