/* A scene checked as a whole, and put in the form that a step reads. */
#ifndef VOLERY_SCENE_SETTINGS_H
#define VOLERY_SCENE_SETTINGS_H

#include <math.h>

#include "models/curve.h"
#include "models/traits.h"
#include "scene/formation.h"
#include "scene/perch.h"
#include "scene/scene.h"
#include "space/box.h"

typedef struct Settings {
    int model;
    Box box;
    uint64_t seed;
    float dt, reference_dt;
    double step_ratio; /* see vl_step_ratio */
    float wall_margin, wall_push, obstacle_margin;
    float look_ahead; /* as a length */
    int nearest;      /* k, or -1 for the metric rule */
    Curve curves[AVOIDANCE];
    Formation formation;
    PerchSettings perch;
    uint64_t columns; /* that each boid needs */
    TraitTable traits;
} Settings;

/* Checks and converts all but the records that vl_check_record takes. */
volery_status vl_compile_scene(const volery_scene *scene, Settings *settings, volery_error *error);

/* The part of that which fills in the species and their traits. */
volery_status vl_compile_species(const volery_scene *scene, Settings *settings, volery_error *error);

/* Compiles and validates one species' traits; and then finds `largest` and `differs` over all species. */
volery_status vl_compile_traits(const volery_scene *scene, Address owner, float *traits, volery_error *error);
void vl_find_extremes(Settings *settings);

/* Checks one obstacle, influence, leader or command, or all of a list's. */
volery_status vl_check_record(const volery_scene *scene, Address record, volery_error *error);
volery_status vl_check_list(const volery_scene *scene, ParameterKey list, volery_error *error);

/* Refuses a record that has a file or points, but leaves its shape or kind at a default that ignores them.
 * This is for the start alone: in flight, the file has to be set first. */
volery_status vl_check_kinds_given(const volery_scene *scene, volery_error *error);

/* Compiles a scene and checks all of its records. */
volery_status vl_compile_and_validate(const volery_scene *scene, Settings *settings, volery_error *error);

/* Rejects a key that the scene's model does not have. */
volery_status vl_check_model_has(const volery_scene *scene, Address address, volery_error *error);

/* Reads the curve at an address, whose points have the next key. */
volery_status vl_read_curve(const volery_scene *scene, Address address, Curve *curve, volery_error *error);

/* Reads "hawk, 2" as a bit for each species; NULL is all. `key` is the name to use in an error. */
volery_status vl_read_species(const volery_scene *scene, const char *names, const char *key, unsigned *bits,
                              volery_error *error);

/* The three keys from `first` on as a unit vector, or zero. */
vec vl_read_direction(const volery_scene *scene, Address first);

/* How many reference steps one step lasts. All that is given per step is given per reference step. */
double vl_step_ratio(const volery_scene *scene);

void vl_set_turn_limit(double degrees_per_time, double dt, float *traits);
float vl_cone_of(double degrees);

/* Values nearer to zero than this count as zero, so that no quotient of two parameters overflows. */
static inline float as_float(double value) { return fabs(value) < 1e-9 ? 0 : (float)value; }

/* The longest stride of a boid in one step. */
static inline double longest_stride(const Settings *settings) {
    return (double)settings->traits.largest[TRAIT_SPEED_MAX] * settings->dt;
}

#endif
