/* Creates the world in which frames are measured, keeps it in step with a scene's timeline, and centres
 * frames in it. */
#include "lib/analysis/measure_world.h"

#include "lib/scene/scene_json.h"
#include "lib/statistics/portable_maths.h"
#include "lib/statistics/space.h"

#include <inttypes.h>
#include <math.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* So wide that its own origin never moves. */
#define OPEN_SIDE 1e9

/* The core recenters at this interval, in which a flock moves at most 1/16 of the recenter distance. */
enum { RECENTER_INTERVAL = 64 };
#define MAX_SLACK (1 + 1.0 / 16)

static const char *const scene_free_keys[] = {"vision.radius", "vision.angle", "groups.link",
                                              "groups.min_size", "collisions.radius"};
static const char *const species_keys[] = {"vision.radius", "vision.angle", "variation.vision_radius"};

static bool is_set(const AnalysisOptions *options, const char *key) {
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].key, key) == 0) return true;
    return false;
}

static const char *radius_key_of(const char *measure) {
    const volery_parameter *row = NULL;
    for (size_t i = 0; (row = volery_measure_at(i)); i++)
        if (strcmp(row->key, measure) == 0) return row->radius_key;
    for (size_t i = 0; (row = volery_optional_measure_at(i)); i++)
        if (strcmp(row->key, measure) == 0) return row->radius_key;
    return NULL;
}

const char *measure_world_missing_setting(const AnalysisOptions *options, const char *measure) {
    const char *key = options->scene ? NULL : radius_key_of(measure);
    if (!key || is_set(options, key)) return NULL;
    /* The default of groups.link is derived from vision.radius, so that one is enough. */
    return strcmp(key, "groups.link") == 0 && is_set(options, "vision.radius") ? NULL : key;
}

static bool set(volery_scene *scene, const char *key, double value, Failure *failure) {
    volery_error error;
    return succeeded(volery_scene_set_number(scene, key, value, &error), &error, failure);
}

static bool copy(volery_scene *scene, const volery_scene *source, const char *key, Failure *failure) {
    double value = volery_scene_number(source, key);
    return isnan(value) || set(scene, key, fmin(value, volery_parameter_find(key)->maximum), failure);
}

static bool copy_vision(volery_scene *scene, const volery_scene *source, Failure *failure) {
    bool ok = copy(scene, source, "seed", failure) &&
              copy(scene, source, "variation.vision_radius", failure) &&
              scene_assign(scene, "variation.distribution",
                           volery_scene_text(source, "variation.distribution"), failure);
    for (size_t i = 0; ok && i < LENGTH(scene_free_keys); i++)
        ok = copy(scene, source, scene_free_keys[i], failure);
    const int species = (int)volery_scene_number(source, "species");
    for (int kind = 0; kind < species; kind++) {
        for (size_t i = 0; ok && i < LENGTH(species_keys); i++) {
            char key[64];
            snprintf(key, sizeof key, "species.%d.%s", kind, species_keys[i]);
            ok = copy(scene, source, key, failure);
        }
    }
    return ok;
}

static bool apply_settings(volery_scene *scene, const AnalysisOptions *options, Failure *failure) {
    for (size_t i = 0; i < options->setting_count; i++) {
        const AnalysisSetting *setting = &options->settings[i];
        bool known = options->scene != NULL;
        for (size_t key = 0; key < LENGTH(scene_free_keys); key++)
            known |= strcmp(scene_free_keys[key], setting->key) == 0;
        if (!known)
            return REFUSE(
                failure,
                "--set %.100s: without --scene, the keys are vision.radius, vision.angle, groups.link, "
                "groups.min_size and collisions.radius",
                setting->key);
        if (!scene_assign(scene, setting->key, setting->value, failure)) return false;
    }
    return true;
}

static bool set_space(volery_scene *scene, const MeasureWorld *measure_world, Failure *failure) {
    const volery_scene *timeline_world =
        measure_world->timeline_world ? volery_world_scene(measure_world->timeline_world) : NULL;
    const int dimensions = measure_world->motion->table.dimensions == 3 ? 3 : 2;
    double torus[3] = {0};
    for (int axis = 0; axis < dimensions; axis++) {
        torus[axis] = measure_world->motion->options.torus[axis];
        if (timeline_world && measure_world->last_change > 0 &&
            measure_world->options->motion.torus[0] == 0 && !measure_world->options->motion.no_torus)
            torus[axis] = strcmp(volery_scene_text(timeline_world, "world.edges"), "wrap") == 0
                              ? volery_scene_number(timeline_world, world_side_keys[axis])
                              : 0;
    }
    bool ok = set(scene, "dimensions", dimensions, failure) &&
              scene_assign(scene, "world.edges", torus[0] > 0 ? "wrap" : "open", failure);
    for (int axis = 0; ok && axis < dimensions; axis++)
        ok = set(scene, world_side_keys[axis], torus[0] > 0 ? torus[axis] : OPEN_SIDE, failure);
    return ok;
}

static bool make_world(MeasureWorld *measure_world, Failure *failure) {
    static const char *const zeros[] = {"count", "speed.max", "vision.radius", "separation.radius"};
    volery_scene *scene = volery_scene_create(NULL);
    if (!scene) return OUT_OF_MEMORY(failure);
    bool ok = set(scene, "vision.angle", 360, failure) && set_space(scene, measure_world, failure);
    for (size_t i = 0; ok && i < LENGTH(zeros); i++) ok = set(scene, zeros[i], 0, failure);
    ok = ok && (measure_world->timeline_world
                    ? copy_vision(scene, volery_world_scene(measure_world->timeline_world), failure)
                    : apply_settings(scene, measure_world->options, failure));
    volery_destroy(measure_world->world);
    measure_world->world = NULL;
    volery_error error;
    ok = ok && succeeded(volery_create(scene, &measure_world->world, &error), &error, failure) &&
         succeeded(volery_use_threads(measure_world->world, measure_world->options->threads, &error), &error,
                   failure);
    volery_scene_destroy(scene);
    return ok;
}

static uint64_t last_change(const volery_scene *scene) {
    double last = 0;
    for (int i = 0; i < (int)volery_scene_number(scene, "timeline"); i++) {
        char step[48], over[48], key[48];
        snprintf(step, sizeof step, "timeline.%d.step", i);
        snprintf(over, sizeof over, "timeline.%d.over", i);
        snprintf(key, sizeof key, "timeline.%d.key", i);
        if (volery_scene_text(scene, key))
            last = fmax(last, volery_scene_number(scene, step) + fmax(volery_scene_number(scene, over), 0));
    }
    return (uint64_t)last;
}

/* The timeline world has no boids, so no leader can refer to one. */
static bool detach_leaders(volery_scene *scene, Failure *failure) {
    volery_error error;
    for (int i = 0; i < (int)volery_scene_number(scene, "leaders"); i++) {
        char key[48];
        snprintf(key, sizeof key, "leaders.%d.boid", i);
        if (!succeeded(volery_scene_set(scene, key, NULL, &error), &error, failure)) return false;
    }
    return true;
}

static bool create_timeline_world(MeasureWorld *measure_world, Failure *failure) {
    static const volery_boid no_boid;
    volery_scene *scene = volery_scene_copy(measure_world->options->scene);
    if (!scene) return OUT_OF_MEMORY(failure);
    volery_error error;
    bool ok = apply_settings(scene, measure_world->options, failure) && detach_leaders(scene, failure) &&
              succeeded(volery_create_with(scene, &no_boid, 0, NULL, &measure_world->timeline_world, &error),
                        &error, failure);
    measure_world->last_change = last_change(scene);

    /* Probe the recenter distance: a boid just below a large power of two puts the origin that far below it.
     */
    const volery_boid far = {.position = {0x1p42 - 0x1p-10}};
    volery_world *probe = NULL;
    if (ok && volery_scene_set(scene, "world.edges", "open", NULL) == VOLERY_OK &&
        volery_create_with(scene, &far, 1, NULL, &probe, NULL) == VOLERY_OK)
        measure_world->recenter_distance = 0x1p42 - volery_boids(probe)->origin[0];
    volery_destroy(probe);
    volery_scene_destroy(scene);
    return ok;
}

bool measure_world_open(MeasureWorld *measure_world, const Motion *motion, const AnalysisOptions *options,
                        Failure *failure) {
    *measure_world = (MeasureWorld){.options = options, .motion = motion};
    measure_world->coordinates = calloc(motion->max_rows + 1, sizeof *measure_world->coordinates);
    if (!measure_world->coordinates) return OUT_OF_MEMORY(failure);
    return (!options->scene || create_timeline_world(measure_world, failure)) &&
           make_world(measure_world, failure);
}

void measure_world_close(MeasureWorld *measure_world) {
    volery_destroy(measure_world->world);
    volery_destroy(measure_world->timeline_world);
    free(measure_world->coordinates);
    *measure_world = (MeasureWorld){0};
}

/* A command that is refused here, such as one to erase a boid, does not affect the measures. */
static bool play_timeline(MeasureWorld *measure_world, int64_t frame, Failure *failure) {
    uint64_t until = frame > 0 ? (uint64_t)frame : 0;
    if (until > measure_world->last_change) until = measure_world->last_change;
    if (!measure_world->timeline_world || volery_step_count(measure_world->timeline_world) >= until)
        return true;
    while (volery_step_count(measure_world->timeline_world) < until) {
        if (volery_place(measure_world->timeline_world, &(volery_boid){0}, 0, NULL, NULL) ==
                VOLERY_NO_MEMORY ||
            volery_step(measure_world->timeline_world, NULL) == VOLERY_NO_MEMORY)
            return OUT_OF_MEMORY(failure);
    }
    return make_world(measure_world, failure);
}

static bool are_floats_from(const double *coordinates, size_t count, double origin) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(coordinates[i]) < 1e30) || (float)(coordinates[i] - origin) != coordinates[i] - origin)
            return false;
    return true;
}

/* In open space a flight's floats count from an origin that its tracks leave out, and the last digits of the
 * measures depend on it. It is a multiple of the recenter distance from which all coordinates are floats: the
 * same as before if that will do, the nearest if it has just moved, and otherwise the farthest. */
static double recover_simulation_origin(const MeasureWorld *measure_world, int64_t frame, size_t count,
                                        double before) {
    double *coordinates = measure_world->coordinates, origin = 0, best = -INFINITY;
    qsort(coordinates, count, sizeof *coordinates, compare_doubles);
    const double middle = coordinates[count / 2], other_middle = coordinates[(count - 1) / 2];
    const bool at_recenter_step = frame % RECENTER_INTERVAL == 0;
    for (int shift = -1; shift <= 2; shift++) {
        double candidate =
            (floor(middle / measure_world->recenter_distance) + shift) * measure_world->recenter_distance;
        double distance = fmin(fabs(middle - candidate), fabs(other_middle - candidate));
        if (candidate == 0 ||
            distance > measure_world->recenter_distance * (at_recenter_step ? 1 : MAX_SLACK) ||
            !are_floats_from(coordinates, count, candidate))
            continue;
        if (candidate == before) return before;
        double score = at_recenter_step ? -distance : distance;
        if (score > best) best = score, origin = candidate;
    }
    return origin;
}

/* Animals far from zero, as on a map's grid, are shifted to it, where floats are precise. */
static double choose_origin(MeasureWorld *measure_world, int64_t frame, const volery_boid *boids,
                            size_t count, int axis) {
    enum { FAR_IN_WIDTHS = 32 };
    const double first = boids[0].position[axis];
    double width = 0;
    for (size_t i = 0; i < count; i++) {
        measure_world->coordinates[i] = boids[i].position[axis];
        width = fmax(width, fabs(boids[i].position[axis] - first));
    }
    if (measure_world->recenter_distance > 0) {
        bool open =
            strcmp(volery_scene_text(volery_world_scene(measure_world->timeline_world), "world.edges"),
                   "open") == 0;
        double origin =
            open ? recover_simulation_origin(measure_world, frame, count, measure_world->origin[axis]) : 0;
        if (origin != 0 || fabs(first) - width <= MAX_SLACK * measure_world->recenter_distance) return origin;
    }
    return fabs(first) > FAR_IN_WIDTHS * width ? first : 0;
}

bool measure_world_place(MeasureWorld *measure_world, int64_t frame, volery_boid *boids, size_t count,
                         Failure *failure) {
    if (!play_timeline(measure_world, frame, failure)) return false;
    bool open =
        strcmp(volery_scene_text(volery_world_scene(measure_world->world), "world.edges"), "open") == 0;
    for (int axis = 0; open && count > 0 && axis < measure_world->motion->table.dimensions; axis++) {
        measure_world->origin[axis] = choose_origin(measure_world, frame, boids, count, axis);
        for (size_t i = 0; i < count; i++) boids[i].position[axis] -= measure_world->origin[axis];
    }
    volery_error error;
    size_t bad_index = count;
    if (succeeded(volery_place(measure_world->world, boids, count, &bad_index, &error), &error, failure))
        return true;
    if (bad_index < count)
        failure_locate(failure, "animal \"%.60s\"",
                       motion_animal_name(measure_world->motion, boids[bad_index].id));
    failure_locate(failure, "frame %" PRId64, frame);
    return false;
}

bool measure_world_keep_first(MeasureWorld *measure_world, const volery_boid *boids, size_t count,
                              Failure *failure) {
    volery_error error;
    return count == volery_boids(measure_world->world)->count ||
           succeeded(volery_place(measure_world->world, boids, count, NULL, &error), &error, failure);
}

/* Polarization, rotation and anisotropy are the same whether a velocity is unknown or zero. */
bool measure_needs_velocities(const char *measure) {
    return strcmp(measure, "mean_speed") == 0 || strcmp(measure, "correlation_length") == 0;
}
