/* Directing a flock: paths, shapes and perches. Before a step, the world updates each boid's behaviour and
 * its place in a shape, and turns those into a cue. The kernels see only the cues. */
#ifndef VOLERY_WORLD_DIRECTION_H
#define VOLERY_WORLD_DIRECTION_H

#include "geometry/path.h"
#include "geometry/perches.h"
#include "geometry/shape_slots.h"
#include "kernels/stages.h"

/* An influence that is a path or a shape, with what was built from its points. */
typedef struct Guide {
    size_t index;     /* among the influences */
    uint64_t content; /* a hash of what it was built from, or 0 */
    double anchor[3]; /* its points are stored relative to this */
    Buffer points;    /* as they were given; none for a mesh */
    size_t point_count;
    Path path;
    ShapeSlots slots;

    /* For this step. */
    const Influence *influence;
    vec position, axes[3]; /* where the anchor is; and a shape's turned and scaled axes */
    uint32_t key;          /* in the `shape` column of the boids that have a slot here */
    volery_guide shown;
} Guide;

/* All of it is derived or scratch; the state is in the boids' columns. */
typedef struct Direction {
    uint64_t columns;        /* those that the world has added for it; none while it has never been used */
    uint64_t wanted_columns; /* by the guides */
    bool fresh;              /* the guides fit the scene's points */
    Buffer guides;
    size_t guide_count;
    const Guide *shape_of[MAX_SPECIES]; /* the heaviest shape of each species in this step, or NULL */
    Buffer points, indices; /* two TaggedPoints and two uint32_t for each boid of the whole flock */
    Buffer perch_list, rank_counts;
} Direction;

/* A take-off lasts this many reference steps. */
#define TAKE_OFF_STEPS 24

/* direction.c */

/* Builds the guides and reserves the memory, after a change. */
volery_status vl_prepare_direction(volery_world *world, volery_error *error);

/* Checks a new world's perches. If its boids were `spawned`, it seats those that start perched. */
volery_status vl_start_direction(volery_world *world, bool spawned, volery_error *error);

/* Updates behaviours and slots for the coming step. */
volery_status vl_direct_boids(volery_world *world, volery_error *error);
void vl_free_direction(volery_world *world);

/* Joins every rank's `own` points, in place, and returns how many there are. Other ranks' rows are NO_ID. */
size_t vl_gather_points(volery_world *world, TaggedPoint *points, size_t own);

/* From 0 to 1: how near the closest predator, or the scaring pointer, is within a boid's fear. */
float vl_threat_at(const volery_world *world, uint32_t species, vec position);

/* guides.c */

volery_status vl_build_guides(volery_world *world, volery_error *error);

/* The guide of the influence with this index, or NULL. */
Guide *vl_find_guide(const Direction *direction, size_t influence);

/* Reads the guides' weights and poses for this step. */
void vl_pose_guides(volery_world *world);

/* shapes.c */

void vl_assign_slots(volery_world *world);

/* The shape that a boid is to be in, or NULL. */
const Guide *vl_shape_of(const volery_world *world, size_t row);
vec vl_slot_position(const volery_world *world, const Guide *shape, uint32_t slot);

/* perching.c */

void vl_update_perching(volery_world *world);
void vl_start_perched(volery_world *world);

/* cues.c */

/* Fills in the cue columns, and changes nothing else. */
void vl_write_cues(volery_world *world);

static inline vec vec_in_row(float *const columns[3], size_t row) {
    vec value;
    read_row(columns, row, value.at);
    return value;
}

static inline volery_behavior behavior_in_row(const Agents *boids, size_t row) {
    return boids->behavior ? (volery_behavior)boids->behavior[row] : VOLERY_BEHAVIOR_FLYING;
}

/* The time that the manoeuvres are measured in: a reference step, or a step if that is longer. */
static inline float beat_of(const Settings *settings) {
    return fmaxf(fmaxf(settings->reference_dt, settings->dt), 1e-9F);
}

#endif
