/* The rounds of a fit. The first spreads flights over the ranges. Each later one flies where the posterior of
 * the one before lies, so the emulator becomes exact where it matters. The last checks the result. */
#include "lib/fit/fit.h"

#include "lib/fit/check.h"
#include "lib/fit/posterior.h"

#include <math.h>

enum { DEFAULT_FLIGHTS = 4000, MIN_DEFAULT_FLIGHTS = 1200, MAX_ROUNDS = 9, MIN_CHECK_FLIGHTS = 40 };
enum { TRIAL_DRAWS = 500, MIN_VALID_DRAWS = 10, MAX_REDRAWS = 10000 };

/* In boid-steps: what the default number of flights may cost. */
#define DEFAULT_WORK 2e8

/* A round is this much wider than the posterior, so that it shows the slopes, and holds the truth. */
#define WIDENING 1.7

#define LARGEST_EXCESS_VARIANCE 1.5

/* Each seed of a fit has this many of its own for flights. */
#define SEED_SPACING 1048576.0

typedef struct Fitting {
    Fit *fit;
    const FitRecording *recording;
    FlightRunner *runner;
    void *user;
    volery_scene *scratch; /* for checking points */
    volery_boid *start;
    Random random;
    double first_seed;
    size_t flown, round_start;
    Point *points; /* of all flights */
    double (*results)[STATISTIC_COUNT];
    TrainingSet training;
    Emulator emulator;
    Point draws[POSTERIOR_DRAWS];
    size_t draw_count; /* 0 before the first round */
} Fitting;

static size_t check_flights(const Fit *fit) {
    return (size_t)fmax(MIN_CHECK_FLIGHTS, (double)fit->flights / 32);
}

static Point draw_from_prior(const Candidate *candidate, Random *random) {
    Point point = {{0}};
    for (size_t k = 0; k < candidate->free_count; k++) point.at[k] = random_uniform(random);
    return point;
}

/* Ranges may overlap in ways that a model forbids, as couzin's zones do. Such points are never flown. */
static bool check_ranges(const Candidate *candidate, const FitRecording *recording, Failure *failure) {
    volery_scene *scene = volery_scene_copy(candidate->scene);
    if (!scene) return OUT_OF_MEMORY(failure);
    Random random = {0};
    int valid = 0;
    for (int tried = 0; tried < TRIAL_DRAWS && valid < MIN_VALID_DRAWS; tried++)
        valid += candidate_assign(candidate, draw_from_prior(candidate, &random).at, scene, failure);
    if (valid < MIN_VALID_DRAWS) failure_locate(failure, "hardly any scene in these ranges is valid");
    volery_world *world = NULL;
    const bool ok =
        valid == MIN_VALID_DRAWS && candidate_create_world(candidate, recording, scene, &world, failure);
    volery_destroy(world);
    volery_scene_destroy(scene);
    return ok;
}

bool fit_prepare(Fit *fit, const FitRecording *recording, size_t flights, Failure *failure) {
    const Candidate *candidate = &fit->candidate;
    const double work = (double)(recording->count + STEP_OVERHEAD) * (double)recording->intervals *
                        (double)candidate->staging.steps_per_frame;
    fit->flights =
        flights ? flights : (size_t)fmin(fmax(DEFAULT_WORK / work, MIN_DEFAULT_FLIGHTS), DEFAULT_FLIGHTS);
    /* The first round and the last before the check take two shares. */
    const size_t shares = (fit->flights - check_flights(fit)) / emulator_min_flights(candidate->free_count);
    fit->rounds = shares - 2 < MAX_ROUNDS ? shares - 2 : MAX_ROUNDS;
    return check_ranges(candidate, recording, failure);
}

static bool observe(const void *user, size_t run, volery_world *world, const RunCallbacks *callbacks,
                    double *results, Failure *failure) {
    const Fitting *fitting = user;
    const Candidate *candidate = &fitting->fit->candidate;
    const double noise = candidate_noise(candidate, fitting->points[fitting->flown + run].at);
    TrackTable tracks;
    const bool ok = recording_imitate(fitting->recording, &candidate->staging, world, noise, callbacks,
                                      &tracks, failure) &&
                    recording_measure(fitting->recording, &tracks, results, failure);
    track_table_free(&tracks);
    return ok;
}

static json_t *column_of(const Fitting *fitting, size_t parameter, size_t count) {
    const Candidate *candidate = &fitting->fit->candidate;
    json_t *column = json_array();
    for (const Point *point = fitting->points + fitting->flown; count-- > 0; point++) {
        const double value = parameter < candidate->key_count
                                 ? free_parameter_value(&candidate->free[parameter], point->at[parameter])
                                 : candidate_noise(candidate, point->at);
        if (json_array_append_new(column, json_from_number(value)) == 0) continue;
        json_decref(column);
        return NULL;
    }
    return column;
}

/* Flies the next `count` points, each with a seed of its own. */
static bool fly(Fitting *fitting, size_t count, Failure *failure) {
    const Candidate *candidate = &fitting->fit->candidate;
    const FitRecording *recording = fitting->recording;
    json_t *table = json_object();
    const SweepObserver observer = {observe, fitting, recording_describe(recording)};
    volery_scene *scene = volery_scene_copy(candidate->scene);
    bool ok = scene && json_put(observer.description, "tracking_noise",
                                column_of(fitting, candidate->key_count, count));
    for (size_t k = 0; ok && k < candidate->key_count; k++)
        ok = json_put(table, candidate->free[k].key, column_of(fitting, k, count));
    const SweepSpec spec = {.scene = scene,
                            .table = table,
                            .observer = &observer,
                            .repeats = 1,
                            .steps = recording->intervals * candidate->staging.steps_per_frame,
                            .start = fitting->start,
                            .start_count = recording->count};
    SweepPlan plan = {0};
    ok = (ok || OUT_OF_MEMORY(failure)) &&
         scene_assign_number(scene, "seed", fitting->first_seed + (double)fitting->flown, failure) &&
         plan_make(&plan, &spec, failure) &&
         fitting->runner(fitting->user, &plan, fitting->results + fitting->flown, failure);
    plan_free(&plan);
    volery_scene_destroy(scene);
    json_decref(table);
    json_decref(observer.description);
    fitting->round_start = fitting->flown;
    fitting->flown += count;
    return ok;
}

static Point any_draw(Fitting *fitting) {
    return fitting->draws[(size_t)(random_uniform(&fitting->random) * (double)fitting->draw_count)];
}

/* Moves a draw away from the middle of the posterior, and reflects it at the ends of the ranges. */
static Point widened_draw(Fitting *fitting, const Point *centre) {
    Point point = any_draw(fitting);
    for (size_t k = 0; k < fitting->training.dimensions; k++)
        point.at[k] = 1 - fabs(1 - fabs(centre->at[k] + WIDENING * (point.at[k] - centre->at[k])));
    return point;
}

static bool is_valid(Fitting *fitting, const Point *point, Failure *failure) {
    return candidate_assign(&fitting->fit->candidate, point->at, fitting->scratch, failure);
}

static bool design_round(Fitting *fitting, size_t count, Failure *failure) {
    Ellipsoid posterior;
    ellipsoid_fit(&posterior, fitting->draws, fitting->draw_count, fitting->training.dimensions);
    for (Point *point = fitting->points + fitting->flown; count-- > 0; point++) {
        int redraws = 0;
        do {
            if (redraws++ == MAX_REDRAWS) return false;
            *point = fitting->draw_count ? widened_draw(fitting, &posterior.centre)
                                         : draw_from_prior(&fitting->fit->candidate, &fitting->random);
        } while (!is_valid(fitting, point, failure));
    }
    return true;
}

/* A statistic is fitted if the recording has it, and so do nearly all flights of the last round. */
static void choose_statistics(Fitting *fitting) {
    TrainingSet *training = &fitting->training;
    training->statistic_count = 0;
    for (Statistic which = 0; which < STATISTIC_COUNT; which++) {
        size_t undefined = 0;
        for (size_t i = fitting->round_start; i < fitting->flown; i++)
            undefined += isnan(statistic_to_scale(which, fitting->results[i][which])) != 0;
        const bool fitted = !(statistic_rows[which].flags & STATISTIC_HELD_OUT) &&
                            !isnan(statistic_to_scale(which, fitting->recording->observed[which])) &&
                            undefined * 20 <= fitting->flown - fitting->round_start;
        fitting->fit->checks[which].fitted = fitted;
        if (fitted) training->statistics[training->statistic_count++] = which;
    }
}

/* The last round, and those earlier flights that lie among its own. */
static void gather_training_set(Fitting *fitting) {
    TrainingSet *training = &fitting->training;
    Ellipsoid round;
    ellipsoid_fit(&round, fitting->points + fitting->round_start, fitting->flown - fitting->round_start,
                  training->dimensions);
    choose_statistics(fitting);
    training->count = 0;
    for (size_t i = 0; i < fitting->flown; i++) {
        bool usable = i >= fitting->round_start || ellipsoid_distance(&round, &fitting->points[i], NULL) <
                                                       sqrt((double)training->dimensions) + 1;
        for (size_t j = 0; usable && j < training->statistic_count; j++) {
            const Statistic which = training->statistics[j];
            double *residual = &training->residuals[training->count][j];
            *residual = statistic_to_scale(which, fitting->results[i][which]) -
                        statistic_to_scale(which, fitting->recording->observed[which]);
            usable = !isnan(*residual);
        }
        if (usable) training->points[training->count++] = fitting->points[i];
    }
}

static bool infer(Fitting *fitting, bool last, Failure *failure) {
    const TrainingSet *training = &fitting->training;
    gather_training_set(fitting);
    if (training->statistic_count == 0 || training->count < POSTERIOR_CHAINS + training->dimensions)
        return REFUSE(failure, "the boids hardly move in these ranges, so their flights cannot be measured");
    if (!emulator_train(&fitting->emulator, training)) return OUT_OF_MEMORY(failure);
    posterior_sample(&fitting->emulator, last, &fitting->random, fitting->draws);
    fitting->draw_count = POSTERIOR_DRAWS;
    fitting->fit->robust = fitting->emulator.robust;
    if (!last) return true;
    fitting->draw_count = 0;
    for (size_t i = 0; i < POSTERIOR_DRAWS; i++)
        if (is_valid(fitting, &fitting->draws[i], failure))
            fitting->draws[fitting->draw_count++] = fitting->draws[i];
    if (fitting->draw_count == 0)
        failure_locate(failure, "the best parameters are not a valid scene; narrow the ranges");
    return fitting->draw_count > 0;
}

/* Medians keep any order between parameters, but a model may forbid more. Any draw is valid. */
static bool take_estimate(Fitting *fitting, Point *best, Failure *failure) {
    Fit *fit = fitting->fit;
    estimate_parameters(fit, fitting->draws, fitting->draw_count);
    for (size_t k = 0; k < fit->candidate.free_count; k++) best->at[k] = fit->estimates[k].places[0];
    if (!is_valid(fitting, best, failure)) *best = fitting->draws[0];
    fit->scene = volery_scene_copy(fit->candidate.scene);
    return (fit->scene || OUT_OF_MEMORY(failure)) &&
           candidate_assign(&fit->candidate, best->at, fit->scene, failure);
}

/* Once the rounds have closed in, flights scatter about the emulator hardly more than at one point. */
static bool has_converged(const Fitting *fitting) {
    const TrainingSet *training = &fitting->training;
    double excess = 0;
    for (size_t j = 0; j < training->statistic_count; j++)
        excess +=
            portable_log((fitting->emulator.variances[j] + TOLERANCE * TOLERANCE) /
                         (fitting->fit->checks[training->statistics[j]].variance + TOLERANCE * TOLERANCE));
    return excess <= portable_log(LARGEST_EXCESS_VARIANCE) * (double)training->statistic_count;
}

/* The estimate itself is checked. Flights from all over a wide posterior would let any model pass. */
static bool check_estimate(Fitting *fitting, Failure *failure) {
    const size_t count = fitting->fit->flights - fitting->flown;
    Point best = {{0}};
    if (!take_estimate(fitting, &best, failure)) return false;
    for (size_t i = 0; i < count; i++) fitting->points[fitting->flown + i] = best;
    if (!fly(fitting, count, failure)) return false;
    if (!check_statistics(fitting->fit, fitting->recording->observed, fitting->results + fitting->round_start,
                          count))
        return OUT_OF_MEMORY(failure);
    fitting->fit->converged = has_converged(fitting);
    return true;
}

static bool run_rounds(Fitting *fitting, Failure *failure) {
    const Fit *fit = fitting->fit;
    const size_t share = (fit->flights - check_flights(fit)) / (fit->rounds + 2);
    for (size_t round = 0; round < fit->rounds; round++) {
        const bool last = round + 1 == fit->rounds;
        const size_t count = round == 0 || last ? 2 * share : share;
        if (!design_round(fitting, count, failure) || !fly(fitting, count, failure) ||
            !infer(fitting, last, failure))
            return false;
    }
    return check_estimate(fitting, failure);
}

bool fit_run(Fit *fit, const FitRecording *recording, FlightRunner *runner, void *user, Failure *failure) {
    const Candidate *candidate = &fit->candidate;
    Fitting *fitting = calloc(1, sizeof *fitting);
    if (!fitting) return OUT_OF_MEMORY(failure);
    const double seed = volery_scene_number(candidate->scene, "seed");
    fitting->fit = fit, fitting->recording = recording, fitting->runner = runner, fitting->user = user;
    fitting->random = random_stream((uint64_t)seed, 1);
    fitting->first_seed = (1 + fmod(seed, SEED_SPACING * 1024)) * SEED_SPACING;
    fitting->scratch = volery_scene_copy(candidate->scene);
    fitting->start = calloc(recording->count, sizeof *fitting->start);
    fitting->points = calloc(fit->flights, sizeof *fitting->points);
    fitting->results = calloc(fit->flights, sizeof *fitting->results);
    TrainingSet *training = &fitting->training;
    training->dimensions = candidate->free_count;
    training->points = calloc(fit->flights, sizeof *training->points);
    training->residuals = calloc(fit->flights, sizeof *training->residuals);
    bool ok = (fitting->scratch && fitting->start && fitting->points && fitting->results &&
               training->points && training->residuals) ||
              OUT_OF_MEMORY(failure);
    if (ok) recording_start_boids(recording, 0, &candidate->staging, candidate->scene, fitting->start);
    ok = ok && run_rounds(fitting, failure);
    volery_scene_destroy(fitting->scratch);
    free(fitting->start);
    free(fitting->points);
    free(fitting->results);
    free(training->points);
    free(training->residuals);
    free(fitting);
    return ok;
}

void fit_free(Fit *fit) {
    volery_scene_destroy(fit->candidate.scene);
    volery_scene_destroy(fit->scene);
    fit->candidate.scene = fit->scene = NULL;
}

static int compare_fits(const void *left, const void *right) {
    const Fit *a = left, *b = right;
    return a->score != b->score ? compare_doubles(&a->score, &b->score)
                                : strcmp(a->candidate.name, b->candidate.name);
}

void fits_rank(Fit *fits, size_t count) { qsort(fits, count, sizeof *fits, compare_fits); }
