/* Brings a scene into a recording's units, frame rate and arena. */
#include "lib/fit/candidate.h"

#include "lib/analysis/walls_choice.h"
#include "lib/statistics/space.h"

#include <math.h>

enum { PILOT_WARMUP = 100, PILOT_SAMPLES = 20, PILOT_SAMPLE_STEPS = 10 };
enum { PILOT_BOIDS = 400, MAX_CONVERTED_STEPS_PER_FRAME = 32 };

static const struct {
    const char *unit;
    int length, time;
} unit_powers[] = {{"length", 1, 0},          {"time", 0, 1},           {"length/time", 1, -1},
                   {"1/time", 0, -1},         {"length/time^2", 1, -2}, {"degrees/time", 0, -1},
                   {"length^2/time^2", 2, -2}};

/* Keys whose rows give no unit, since it depends on the model. */
static const struct {
    const char *model, *key;
    int length, time;
} model_powers[] = {{"spin", "spin.coupling", 0, -2},    {"spin", "spin.friction", 0, -1},
                    {"spin", "spin.temperature", 0, -2}, {"spin", "world.push", 0, -2},
                    {"drone", "noise.amount", 2, -3},    {"unit", "separation.weight", 1, -1},
                    {"unit", "alignment.weight", 1, -1}, {"unit", "cohesion.weight", 1, -1},
                    {"unit", "world.push", 1, -1}};

typedef struct Conversion {
    const Candidate *candidate;
    const char *model;
    volery_scene *scene;
    Failure *failure;
    bool ok;
} Conversion;

static double factor_for(const Candidate *candidate, int length, int time) {
    double factor = 1;
    for (int i = 0; i < length; i++) factor *= candidate->length_factor;
    for (int i = 0; i < abs(time); i++)
        factor *= time > 0 ? candidate->time_factor : 1 / candidate->time_factor;
    return factor;
}

static bool convert_key(void *user, const char *key, const volery_parameter *parameter, const char *value) {
    Conversion *conversion = user;
    double factor = 0;
    for (size_t i = 0; i < sizeof unit_powers / sizeof *unit_powers; i++)
        if (strcmp(unit_powers[i].unit, parameter->unit) == 0)
            factor = factor_for(conversion->candidate, unit_powers[i].length, unit_powers[i].time);
    for (size_t i = 0; i < sizeof model_powers / sizeof *model_powers; i++)
        if (strcmp(model_powers[i].model, conversion->model) == 0 && strcmp(model_powers[i].key, key) == 0)
            factor = factor_for(conversion->candidate, model_powers[i].length, model_powers[i].time);
    if (!value || factor == 0 || parameter->type != VOLERY_TYPE_NUMBER) return true;
    const double converted = factor * volery_scene_number(conversion->candidate->scene, key);
    conversion->ok = scene_assign_number(conversion->scene, key,
                                         fmin(fmax(converted, parameter->minimum), parameter->maximum),
                                         conversion->failure);
    return conversion->ok;
}

/* The scene's own mean spacing and speed, from a short flight. */
static bool fly_pilot(const volery_scene *original, double *spacing, double *speed, Failure *failure) {
    volery_scene *scene = volery_scene_copy(original);
    if (!scene) return OUT_OF_MEMORY(failure);
    volery_world *world = NULL;
    volery_error error;
    const double count = fmax(fmin(volery_scene_number(scene, "count"), PILOT_BOIDS), 10);
    Sampler sampler = {0};
    const bool ok =
        scene_assign_number(scene, "count", count, failure) &&
        succeeded(volery_create(scene, &world, &error), &error, failure) &&
        sampler_open(&sampler, world, PILOT_WARMUP, PILOT_SAMPLE_STEPS, NULL, failure) &&
        job_advance(world, PILOT_WARMUP + PILOT_SAMPLES * PILOT_SAMPLE_STEPS, &sampler, NULL, failure);
    if (ok) {
        *spacing = volery_statistics_number(sampler.statistics, "nearest_neighbor");
        *speed = volery_statistics_number(sampler.statistics, "mean_speed");
    }
    sampler_close(&sampler);
    volery_destroy(world);
    volery_scene_destroy(scene);
    return ok && ((*spacing > 0 && *speed > 0) ||
                  REFUSE(failure, "the scene is not in the recording's units, and it has no moving boids to "
                                  "scale it by; give its speed.max and vision.radius in those units"));
}

/* What has a place or a time in the scene's own world has none in the recording's, and is dropped. */
static bool convert_units(Candidate *candidate, const FitRecording *recording, Failure *failure) {
    static const char *const placed[] = {"timeline", "influences", "leaders", "obstacles.list",
                                         "predators.count"};
    for (size_t i = 0; i < sizeof placed / sizeof *placed; i++)
        if (!scene_assign(candidate->scene, placed[i], "0", failure)) return false;
    double spacing = 0, speed = 0;
    if (!scene_assign(candidate->scene, "obstacles.layout", "none", failure) ||
        !scene_assign_number(candidate->scene, "dimensions", recording->space.dimensions, failure) ||
        !fly_pilot(candidate->scene, &spacing, &speed, failure))
        return false;
    candidate->length_factor = recording->observed[STATISTIC_SPACING] / spacing;
    candidate->time_factor = candidate->length_factor * speed / recording->observed[STATISTIC_MEAN_SPEED];
    const double reference = volery_scene_number(candidate->scene, "reference_dt");
    if (!scene_assign_number(candidate->scene, "reference_dt", reference, failure)) return false;
    Conversion conversion = {candidate, volery_scene_text(candidate->scene, "model"),
                             volery_scene_copy(candidate->scene), failure, true};
    if (!conversion.scene) return OUT_OF_MEMORY(failure);
    const volery_status status = volery_scene_visit(candidate->scene, convert_key, &conversion);
    volery_scene_destroy(candidate->scene);
    candidate->scene = conversion.scene;
    return conversion.ok && (status == VOLERY_OK || OUT_OF_MEMORY(failure));
}

static bool apply_settings(volery_scene *scene, const FitRequest *request, Failure *failure) {
    for (size_t i = 0; i < request->setting_count; i++)
        if (!scene_assign(scene, request->settings[i].key, request->settings[i].value, failure)) {
            failure_locate(failure, "--set");
            return false;
        }
    return true;
}

static bool is_within(double value, double reference, double least, double most) {
    return value >= least * reference && value <= most * reference;
}

/* Whether the scene's own speed and sight suit the recording. If its step also divides the time between
 * frames, as for a flight's own tracks, less else has to agree. */
static bool shares_units(const volery_scene *scene, const FitRecording *recording) {
    const double speed = volery_scene_number(scene, "speed.max"),
                 sight = volery_scene_number(scene, "vision.radius");
    const double seen_speed = recording->observed[STATISTIC_MEAN_SPEED],
                 spacing = recording->observed[STATISTIC_SPACING];
    if (is_within(volery_scene_number(scene, "dt"), recording->raw.frame_time, 0.999, 1.001) &&
        is_within(speed, seen_speed, 0.3, 6) &&
        is_within(sight, spacing, recording->raw.timed ? 0.2 : 0.7, 200))
        return true;
    return is_within(speed, seen_speed, 0.5, 3) && is_within(sight, spacing, 1, 60) &&
           is_within(volery_scene_number(scene, "dt"), recording->interval, 0.01, 2);
}

static bool set_step(Candidate *candidate, const FitRecording *recording, Failure *failure) {
    const double dt = volery_scene_number(candidate->scene, "dt");
    double steps = dt > 0 ? fmax(floor(recording->interval / dt + 0.01), 1) : 1;
    if (candidate->time_factor > 0) steps = fmin(steps, MAX_CONVERTED_STEPS_PER_FRAME);
    if (steps > 1e6)
        return REFUSE(failure, "dt is under a millionth of the time between frames; lengthen it");
    candidate->staging.steps_per_frame = (uint64_t)steps;
    return is_within(steps * dt, recording->interval, 1 - 1e-6, 1 + 1e-6) ||
           scene_assign_number(candidate->scene, "dt", recording->interval / steps, failure);
}

static bool add_round_wall(volery_scene *scene, double radius, Failure *failure) {
    const int index = (int)volery_scene_number(scene, "obstacles.list");
    char hollow[KEY_CAPACITY], size[KEY_CAPACITY];
    snprintf(hollow, sizeof hollow, "obstacles.list.%d.hollow", index);
    snprintf(size, sizeof size, "obstacles.list.%d.radius", index);
    return scene_assign(scene, hollow, "true", failure) && scene_assign_number(scene, size, radius, failure);
}

static bool remove_round_wall(volery_scene *scene, Failure *failure) {
    const int wall = round_wall_of_scene(scene);
    if (wall < 0) return true;
    if (wall + 1 == (int)volery_scene_number(scene, "obstacles.list"))
        return scene_assign_number(scene, "obstacles.list", wall, failure);
    return REFUSE(failure,
                  "obstacles.list.%d is a round wall, but not the recording's; remove it, or make it hold "
                  "the tracks and leave out --walls",
                  wall);
}

/* The arena moves the scene's zero, and nobody can tell whether what was placed should follow. */
static bool check_nothing_placed(const volery_scene *scene, const double origin[3], Failure *failure) {
    static const char *const placed[] = {"obstacles.list", "influences", "leaders"};
    for (size_t i = 0;
         (origin[0] != 0 || origin[1] != 0 || origin[2] != 0) && i < sizeof placed / sizeof *placed; i++)
        if (volery_scene_number(scene, placed[i]) > 0)
            return REFUSE(failure,
                          "%s would be displaced, as the arena begins at (%g, %g); give a scene in the "
                          "tracks' units whose own walls or open edges hold them, and leave out --walls",
                          placed[i], origin[0], origin[1]);
    return true;
}

/* The world's box becomes the torus, the walls or, in the open, the part of space that the animals visited.
 */
static bool set_arena(Candidate *candidate, const FitRecording *recording, Failure *failure) {
    const Space *space = &recording->space;
    volery_scene *scene = candidate->scene;
    const bool wraps = space->torus[0] > 0, walled = space->walls.shape != WALLS_NONE;
    const bool bounces = strcmp(volery_scene_text(scene, "world.edges"), "bounce") == 0;
    const char *box = bounces ? "bounce" : "turn";
    double shortest = INFINITY;
    bool ok = remove_round_wall(scene, failure) && scene_assign(scene, "world.edges",
                                                                wraps                             ? "wrap"
                                                                : space->walls.shape == WALLS_BOX ? box
                                                                                                  : "open",
                                                                failure);
    for (int axis = 0; ok && axis < (space->dimensions == 3 ? 3 : 2); axis++) {
        const double low = wraps ? 0 : walled ? space->walls.low[axis] : recording->low[axis];
        const double high = wraps    ? space->torus[axis]
                            : walled ? space->walls.high[axis]
                                     : recording->high[axis];
        const double side =
            wraps || walled ? high - low : fmax(high - low, recording->observed[STATISTIC_SPACING]);
        candidate->staging.origin[axis] = low;
        shortest = fmin(shortest, side);
        ok = scene_assign_number(scene, world_side_keys[axis], side, failure);
    }
    /* So that the fitted scene starts as a group when it is run by itself. */
    const double gyration = recording->observed[STATISTIC_GYRATION];
    if (ok && !wraps)
        ok = scene_assign(scene, "start.layout", "disk", failure) &&
             scene_assign_number(scene, "start.radius", fmin(1.4 * gyration, 0.45 * shortest), failure);
    return ok && check_nothing_placed(scene, candidate->staging.origin, failure) &&
           (space->walls.shape != WALLS_ROUND || add_round_wall(scene, shortest / 2, failure));
}

static bool same_space(const Space *one, const Space *other) {
    bool same = one->walls.shape == other->walls.shape;
    for (int axis = 0; axis < one->dimensions; axis++)
        same = same && is_within(one->torus[axis], other->torus[axis], 0.99, 1.01) &&
               (one->walls.shape == WALLS_NONE || (one->walls.low[axis] == other->walls.low[axis] &&
                                                   one->walls.high[axis] == other->walls.high[axis]));
    return same;
}

static bool sets_edges(const FitRequest *request) {
    for (size_t i = 0; i < request->setting_count; i++)
        if (strcmp(request->settings[i].key, "world.edges") == 0) return true;
    return false;
}

static bool choose_arena(const Candidate *candidate, FitRecording *recording, const FitRequest *request,
                         Failure *failure) {
    const Space own = space_of_scene(candidate->scene);
    const bool holds = own.walls.shape == WALLS_NONE  ? own.torus[0] == 0
                       : own.walls.shape == WALLS_BOX ? recording_fits_box(recording, candidate->scene)
                                                      : walls_hold(&own.walls, &recording->raw.table);
    Walls walls = own.walls;
    if (request->walls || recording->space.torus[0] > 0 || !holds ||
        (candidate->length_factor > 0 && !sets_edges(request)))
        if (!choose_walls(&walls, request->walls ? request->walls : "auto", &recording->raw, failure))
            return false;
    return recording_set_walls(recording, &walls, failure);
}

static bool check_settings(const FitRequest *request, Failure *failure) {
    for (size_t i = 0; i < request->setting_count; i++) {
        const char *key = request->settings[i].key;
        if (strcmp(key, "count") == 0)
            return REFUSE(failure, "--set count: a fit flies as many boids as there are animals; see --ids");
    }
    return true;
}

bool candidate_stage(Candidate *candidate, volery_scene *scene, FitRecording *recording, bool first,
                     const FitRequest *request, Failure *failure) {
    *candidate = (Candidate){.scene = scene, .noise = request->noise};
    volery_scene *with_settings = volery_scene_copy(scene);
    if (!with_settings) return OUT_OF_MEMORY(failure);
    bool ok = check_settings(request, failure) && apply_settings(with_settings, request, failure) &&
              scene_assign(scene, "model", volery_scene_text(with_settings, "model"), failure);
    snprintf(candidate->name, sizeof candidate->name, "%s", volery_scene_text(scene, "model"));
    const bool converts = ok && !shares_units(with_settings, recording);
    volery_scene_destroy(with_settings);
    ok = ok && (!converts || convert_units(candidate, recording, failure)) &&
         apply_settings(candidate->scene, request, failure) &&
         scene_assign_number(candidate->scene, "dimensions", recording->space.dimensions, failure) &&
         scene_assign_number(candidate->scene, "count", (double)recording->count, failure) &&
         set_step(candidate, recording, failure) &&
         (!first || choose_arena(candidate, recording, request, failure));
    if (!ok) return false;
    const Space own = space_of_scene(candidate->scene);
    return (!converts && same_space(&own, &recording->space)) || set_arena(candidate, recording, failure);
}

bool candidate_create_world(const Candidate *candidate, const FitRecording *recording,
                            const volery_scene *scene, volery_world **world, Failure *failure) {
    volery_boid *boids = calloc(recording->count, sizeof *boids);
    if (!boids) return OUT_OF_MEMORY(failure);
    recording_start_boids(recording, 0, &candidate->staging, scene, boids);
    volery_error error;
    const volery_status status = volery_create_with(scene, boids, recording->count, NULL, world, &error);
    free(boids);
    return succeeded(status, &error, failure);
}
