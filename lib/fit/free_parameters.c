/* Reads --free, and has each model's usual free parameters. */
#include "lib/fit/candidate.h"

#include "lib/statistics/portable_maths.h"
#include "lib/text/string_util.h"
#include "volery/effects.h"

#include <math.h>

#define FORM "KEY=LOW:HIGH, as in vision.radius=20:100"
#define RADIANS_PER_DEGREE 0.017453292519943295

/* A range this wide, as a ratio, is explored evenly in the logarithm. */
#define LOGARITHMIC_RATIO 10

/* What a usual range is a multiple of. */
typedef enum Basis {
    OF_ONE,
    OF_SCENE, /* the scene's value */
    OF_SPACING,
    OF_SPEED,
    OF_FRAME,
    OF_TURNING_RATE,
    OF_STEP_DEGREES, /* the random turn in a step that would give the turning rate */
    OF_STEP_RADIANS
} Basis;

#define BOIDS "proportional reynolds unit blend"

static const struct {
    const char *models, *key;
    Basis basis;
    double low, high;
} usual[] = {
    {"proportional reynolds", "speed.max", OF_SPEED, 0.8, 2.5},
    {"unit blend vicsek couzin spin drone strombom", "speed.max", OF_SPEED, 0.7, 1.5},
    {"burst_coast", "speed.max", OF_SPEED, 0.8, 4},
    {BOIDS, "separation.weight", OF_SCENE, 0.1, 10},
    {BOIDS, "alignment.weight", OF_SCENE, 0.1, 10},
    {BOIDS " strombom", "cohesion.weight", OF_SCENE, 0.05, 10},
    {BOIDS " couzin", "separation.radius", OF_SPACING, 0.3, 2.5},
    {"couzin", "alignment.radius", OF_SPACING, 0.8, 10},
    {"couzin", "vision.radius", OF_SPACING, 2, 30},
    {BOIDS " vicsek strombom", "vision.radius", OF_SPACING, 1, 12},
    {"couzin", "steering.max_turn", OF_TURNING_RATE, 0.8, 10},
    {"proportional reynolds blend", "steering.wander", OF_STEP_DEGREES, 0, 2.5},
    {"couzin strombom", "noise.amount", OF_STEP_RADIANS, 0, 4},
    {"vicsek", "noise.amount", OF_STEP_RADIANS, 0, 10},
    {"spin", "spin.coupling", OF_SCENE, 0.001, 2},
    {"spin", "spin.friction", OF_SCENE, 0.01, 20},
    {"spin", "spin.temperature", OF_SCENE, 0.01, 100},
    {"drone", "drone.repulsion.radius", OF_SPACING, 0.5, 3},
    {"drone", "drone.repulsion.gain", OF_SCENE, 0.2, 10},
    {"drone", "drone.friction.weight", OF_SCENE, 0.2, 10},
    {"drone", "drone.response", OF_SCENE, 0.1, 4},
    {"burst_coast", "burst.duration", OF_FRAME, 3, 40},
    {"burst_coast", "burst.decay", OF_FRAME, 2, 100},
    {"burst_coast", "burst.speed_spread", OF_ONE, 0, 1},
    {"burst_coast", "burst.copy_speed", OF_ONE, 0, 0.9},
    {"burst_coast", "burst.attraction", OF_ONE, 0.005, 0.5},
    {"burst_coast", "burst.comfort", OF_SPACING, 0.4, 6},
    {"burst_coast", "burst.alignment", OF_ONE, 0.03, 1.5},
    {"burst_coast", "noise.amount", OF_ONE, 0, 0.8},
    {"burst_coast", "burst.wall", OF_ONE, 0.1, 2},
    {BOIDS " vicsek couzin spin strombom", "world.margin", OF_SPACING, 0.5, 10},
    {BOIDS " vicsek couzin spin strombom", "obstacles.margin", OF_SPACING, 0.5, 10},
};

enum { USUAL_COUNT = sizeof usual / sizeof *usual };

/* The power of ten, as a whole number if it is 1 or more and as its inverse if not, that leaves `digits`
 * digits of `size`. */
static double round_to(double value, double size, int digits) {
    double up = 1, down = 1;
    for (int i = 1; i < digits; i++) size /= 10;
    while (size > 0 && size * up < 1 && up < 1e22) up *= 10;
    while (size / down >= 10 && down < 1e22) down *= 10;
    return round(value * up / down) * down / up;
}

double free_parameter_value(const FreeParameter *parameter, double place) {
    const double low = parameter->low, high = parameter->high;
    if (parameter->whole) return fmin(floor(low + place * (high - low + 1)), high);
    const double value = parameter->logarithmic ? low * portable_exp(place * portable_log(high / low))
                                                : low + place * (high - low);
    return fmin(fmax(round_to(value, parameter->logarithmic ? value : high - low, 7), low), high);
}

static double basis_of(Basis basis, const char *key, const volery_scene *scene,
                       const FitRecording *recording) {
    const double *observed = recording->observed;
    const double reference = volery_scene_number(scene, "reference_dt"),
                 dt = volery_scene_number(scene, "dt");
    const double step = basis == OF_STEP_DEGREES && reference > 0 ? reference : dt;
    const double turn = observed[STATISTIC_TURNING_RATE] * sqrt(recording->interval * step);
    const double bases[] = {[OF_ONE] = 1,
                            [OF_SCENE] = volery_scene_number(scene, key),
                            [OF_SPACING] = observed[STATISTIC_SPACING],
                            [OF_SPEED] = observed[STATISTIC_MEAN_SPEED],
                            [OF_FRAME] = recording->interval,
                            [OF_TURNING_RATE] = observed[STATISTIC_TURNING_RATE],
                            [OF_STEP_DEGREES] = turn,
                            [OF_STEP_RADIANS] = turn * RADIANS_PER_DEGREE};
    return bases[basis];
}

/* False if the model has none for the key, or it is empty for this recording. */
static bool take_usual_range(FreeParameter *parameter, const volery_scene *scene,
                             const FitRecording *recording) {
    const volery_parameter *row = volery_parameter_find(parameter->key);
    for (size_t i = 0; i < USUAL_COUNT; i++) {
        if (strcmp(usual[i].key, parameter->key) != 0 ||
            !string_in_list(volery_scene_text(scene, "model"), usual[i].models))
            continue;
        const double basis = basis_of(usual[i].basis, parameter->key, scene, recording);
        const double low = usual[i].low * basis, high = usual[i].high * basis;
        parameter->low = fmax(round_to(low, low, 2), row->minimum);
        parameter->high = fmin(round_to(high, high, 2), row->maximum);
        return parameter->low < parameter->high;
    }
    return false;
}

static bool read_end(const char *key, const char *name, const char *text, double *end, Failure *failure) {
    Decimal decimal;
    if (text[strspn(text, "0123456789.eE+-")] || !decimal_read(text, &decimal))
        return REFUSE(failure, "%s must be a number, not \"%.60s\"; expected " FORM, name, text);
    *end = decimal.value;
    volery_scene *scratch = volery_scene_create(NULL);
    const bool ok = scratch ? scene_assign(scratch, key, text, failure) : OUT_OF_MEMORY(failure);
    volery_scene_destroy(scratch);
    return ok;
}

static bool read_key(FreeParameter *parameter, Failure *failure) {
    const char *key = parameter->key;
    volery_scene *scratch = volery_scene_create(NULL);
    const bool known = scratch ? scene_assign(scratch, key, "null", failure) : OUT_OF_MEMORY(failure);
    volery_scene_destroy(scratch);
    if (!known) return false;
    const volery_parameter *row = volery_parameter_find(key);
    if (!row || (row->type != VOLERY_TYPE_NUMBER && row->type != VOLERY_TYPE_INTEGER))
        return REFUSE(failure, "only a number can be fitted; to compare choices, give a --scene for each");
    if (string_in_list(key, "count seed dimensions dt format world.width world.height world.depth"))
        return REFUSE(failure, "%s comes from the recording or from --seed, and cannot be fitted", key);
    parameter->unit = row->unit;
    parameter->whole = row->type == VOLERY_TYPE_INTEGER;
    return true;
}

static bool read_parts(FreeParameter *parameter, char *text, Failure *failure) {
    char *low = strchr(text, '='), *high = low ? strchr(low, ':') : NULL;
    if (low) *low++ = '\0';
    if (high) *high++ = '\0';
    if (!*text || strlen(text) >= sizeof parameter->key || (low && !high) || (high && strchr(high, ':')))
        return REFUSE(failure, "expected " FORM);
    memcpy(parameter->key, text, strlen(text) + 1);
    if (!read_key(parameter, failure)) return false;
    if (!low) return true;
    if (!read_end(parameter->key, "LOW", low, &parameter->low, failure) ||
        !read_end(parameter->key, "HIGH", high, &parameter->high, failure))
        return false;
    return parameter->low < parameter->high ||
           REFUSE(failure, "the range is empty: LOW must be below HIGH. To fix a value, give it to --set");
}

bool free_parameter_read(FreeParameter *parameter, const char *text, Failure *failure) {
    *parameter = (FreeParameter){.low = NAN, .high = NAN};
    char *copy = string_copy(text);
    const bool ok = copy ? read_parts(parameter, copy, failure) : OUT_OF_MEMORY(failure);
    if (!ok) failure_locate(failure, "--free %.200s", text);
    free(copy);
    return ok;
}

static bool is_set(const FitRequest *request, const char *key) {
    for (size_t i = 0; i < request->setting_count; i++)
        if (strcmp(request->settings[i].key, key) == 0) return true;
    return false;
}

static void add_free(Candidate *candidate, FreeParameter parameter) {
    parameter.logarithmic =
        !parameter.whole && parameter.low > 0 && parameter.high >= LOGARITHMIC_RATIO * parameter.low;
    candidate->free[candidate->free_count++] = parameter;
}

static bool add_requested(Candidate *candidate, const FitRecording *recording, const FitRequest *request,
                          size_t index, bool *used, Failure *failure) {
    FreeParameter parameter;
    if (!free_parameter_read(&parameter, request->free[index], failure)) return false;
    const char *key = parameter.key, *model = volery_scene_text(candidate->scene, "model");
    if (is_set(request, key))
        return REFUSE(failure, "%s is given to both --set and --free; give it once", key);
    if (!volery_parameter_applies(volery_parameter_find(key), model)) return true;
    used[index] = true;
    for (size_t i = 0; i < candidate->free_count; i++)
        if (strcmp(candidate->free[i].key, key) == 0)
            return REFUSE(failure, "--free: %s is given twice; give it one range", key);
    if (candidate->free_count == MAX_FREE_KEYS)
        return REFUSE(failure, "--free: a fit frees at most %d keys; give the others to --set",
                      MAX_FREE_KEYS);
    if (isnan(parameter.low) && !take_usual_range(&parameter, candidate->scene, recording))
        return REFUSE(failure, "--free %s: %s has no usual range for it; expected " FORM, key, model);
    add_free(candidate, parameter);
    return true;
}

/* Free keys may switch one another on, so the effect is judged with all of them inside their ranges. */
static bool check_effect(const Candidate *candidate, const FitRecording *recording, const char *key,
                         Failure *failure) {
    static const char *const no_measures[] = {NULL};
    const volery_usage usage = {.steps = recording->intervals * candidate->staging.steps_per_frame,
                                .placed = true,
                                .requested = no_measures};
    if (string_in_list(key, "groups.link groups.min_size"))
        return REFUSE(failure, "%s has no effect on a flight, only on how its groups are counted", key);
    volery_scene *scene = volery_scene_copy(candidate->scene);
    bool ok = scene || OUT_OF_MEMORY(failure);
    for (size_t i = 0; ok && i < candidate->free_count; i++)
        ok = scene_assign_number(scene, candidate->free[i].key,
                                 free_parameter_value(&candidate->free[i], 0.5), failure);
    volery_error error;
    ok = ok && succeeded(volery_scene_check_effect(scene, key, &usage, &error), &error, failure);
    volery_scene_destroy(scene);
    return ok;
}

static bool add_usual(Candidate *candidate, const FitRecording *recording, const FitRequest *request,
                      Failure *failure) {
    const char *model = volery_scene_text(candidate->scene, "model");
    for (size_t i = 0; i < USUAL_COUNT; i++) {
        FreeParameter parameter = {.unit = volery_parameter_find(usual[i].key)->unit};
        snprintf(parameter.key, sizeof parameter.key, "%s", usual[i].key);
        if (!string_in_list(model, usual[i].models) || is_set(request, parameter.key) ||
            !take_usual_range(&parameter, candidate->scene, recording))
            continue;
        if (check_effect(candidate, recording, parameter.key, failure))
            add_free(candidate, parameter);
        else if (failure->kind == FAILURE_SYSTEM)
            return false;
    }
    return candidate->free_count > 0 ||
           REFUSE(failure, "--set fixes all the usual parameters of %s; name one with --free " FORM, model);
}

bool candidate_choose_free(Candidate *candidate, const FitRecording *recording, const FitRequest *request,
                           bool *used, Failure *failure) {
    for (size_t i = 0; i < request->free_count; i++)
        if (!add_requested(candidate, recording, request, i, used, failure)) return false;
    for (size_t i = 0; i < candidate->free_count; i++)
        if (!check_effect(candidate, recording, candidate->free[i].key, failure)) {
            failure_locate(failure, "--free");
            return false;
        }
    if (candidate->free_count == 0 && !add_usual(candidate, recording, request, failure)) return false;
    candidate->key_count = candidate->free_count;
    const double most = round_to(recording->largest_noise, recording->largest_noise, 2);
    if (candidate->noise < 0 && most > 0)
        add_free(candidate, (FreeParameter){.key = "tracking_noise", .unit = "length", .high = most});
    candidate->noise = fmax(candidate->noise, 0);
    return true;
}

bool candidate_assign(const Candidate *candidate, const double *places, volery_scene *scene,
                      Failure *failure) {
    for (size_t i = 0; i < candidate->key_count; i++)
        if (!scene_assign_number(scene, candidate->free[i].key,
                                 free_parameter_value(&candidate->free[i], places[i]), failure))
            return false;
    volery_error error;
    return succeeded(volery_scene_check(scene, &error), &error, failure);
}

double candidate_noise(const Candidate *candidate, const double *places) {
    const size_t last = candidate->key_count;
    return last < candidate->free_count ? free_parameter_value(&candidate->free[last], places[last])
                                        : candidate->noise;
}
