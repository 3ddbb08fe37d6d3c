/* Enumerates a sweep's points, and validates each. */
#include "lib/sweep/plan.h"

#include "lib/export/sampler.h"
#include "volery/effects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* By default a run gives at least this many samples, and is measured at least this often. */
enum { MIN_SAMPLES = 100, MAX_DEFAULT_EVERY = 10 };

enum { MAX_AXES = 64, SCATTERED_POINTS = 20000 };

static bool is_ramped(const SweepPlan *plan, size_t axis) {
    return plan->spec.ramp && axis + 1 == plan->axis_count;
}

static size_t positions_on(const SweepPlan *plan, size_t axis) {
    if (axis > 0 && axis < plan->table_axes) return 1;
    return is_ramped(plan, axis) ? plan->stages : plan->axes[axis].count;
}

size_t plan_value_index(const SweepPlan *plan, size_t point, size_t axis) {
    if (axis < plan->table_axes) axis = 0;
    for (size_t later = axis + 1; later < plan->axis_count; later++) point /= positions_on(plan, later);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an axis has at least one value */
    size_t position = point % positions_on(plan, axis);
    return position < plan->axes[axis].count ? position : plan->stages - 1 - position;
}

size_t plan_leg(const SweepPlan *plan, size_t point) { return 2 * (point % plan->stages) / plan->stages; }

const char *plan_direction(const SweepPlan *plan, size_t leg) {
    const SweepAxis *axis = &plan->axes[plan->axis_count - 1];
    bool begins_down = axis_number(axis, 0) > axis_number(axis, axis->count - 1);
    return (leg == 0) == begins_down ? "down" : "up";
}

const char *plan_option(const SweepPlan *plan, const SweepAxis *axis) {
    return axis < plan->axes + plan->table_axes ? "--points" : "--vary";
}

const SweepAxis *plan_axis(const SweepPlan *plan, const char *key) {
    for (size_t axis = 0; axis < plan->axis_count; axis++)
        if (strcmp(plan->axes[axis].key, key) == 0) return &plan->axes[axis];
    return NULL;
}

double plan_boids(const SweepPlan *plan, size_t point) {
    const SweepAxis *count = plan_axis(plan, "count");
    if (plan->spec.start) return (double)plan->spec.start_count;
    if (count)
        return fmax(axis_number(count, plan_value_index(plan, point, (size_t)(count - plan->axes))), 0);
    return plan_axis(plan, "model") ? 0 : volery_scene_number(plan->spec.scene, "count");
}

void plan_prefix_failure(const SweepPlan *plan, size_t point, Failure *failure) {
    char place[400] = "", buffer[DECIMAL_CAPACITY];
    for (size_t axis = 0, length = 0; axis < plan->axis_count; axis++, length = strlen(place))
        snprintf(place + length, sizeof place - length, "%s %s=%.60s", axis ? "," : "at",
                 plan->axes[axis].key,
                 axis_text(&plan->axes[axis], plan_value_index(plan, point, axis), buffer));
    if (place[0]) failure_locate(failure, "%s", place);
}

const char *plan_result_name(const SweepPlan *plan, size_t result) {
    if (plan->spec.observer) return result < STATISTIC_COUNT ? statistic_rows[result].key : NULL;
    return result_name_at(plan->results, plan->spec.request.motion, result, &(Statistic){0});
}

size_t plan_result(const SweepPlan *plan, const char *head, const char *tail) {
    size_t index = 0, length = strlen(head);
    for (; index < plan->result_count; index++) {
        const char *name = plan_result_name(plan, index);
        if (strncmp(name, head, length) == 0 && strcmp(name + length, tail) == 0) break;
    }
    return index;
}

/* Lists are assigned first, since assigning one resets the fields of its records. */
static bool assign_point(const SweepPlan *plan, size_t point, size_t first_axis, volery_scene *scene,
                         Failure *failure) {
    for (int lists = 1; lists >= 0; lists--)
        for (size_t index = first_axis; index < plan->axis_count; index++) {
            const SweepAxis *axis = &plan->axes[index];
            if ((axis->parameter->type == VOLERY_TYPE_LIST) == lists &&
                !axis_assign(axis, plan_value_index(plan, point, index), scene, failure))
                return false;
        }
    return true;
}

volery_scene *plan_scene(const SweepPlan *plan, size_t point, Failure *failure) {
    volery_scene *scene = volery_scene_copy(plan->spec.scene);
    if (scene ? assign_point(plan, point, 0, scene, failure) : OUT_OF_MEMORY(failure)) return scene;
    volery_scene_destroy(scene);
    return NULL;
}

/* `scene` is NULL if it could not be made. */
static bool check_scene(const SweepPlan *plan, size_t point, const volery_scene *scene, Failure *failure) {
    volery_error error;
    if (scene && succeeded(volery_scene_check(scene, &error), &error, failure)) return true;
    plan_prefix_failure(plan, point, failure);
    return false;
}

/* By strides of a prime that is larger than any grid. */
static size_t scattered_point(const SweepPlan *plan, uint64_t tried) {
    return (size_t)(tried * 2654435761U % plan->points);
}

static bool check_point(const SweepPlan *plan, size_t point, Failure *failure) {
    volery_scene *scene = plan_scene(plan, point, failure);
    bool ok = check_scene(plan, point, scene, failure);
    volery_scene_destroy(scene);
    return ok;
}

/* Most invalid values are at an end of some key's range, so the grid's corners are checked first. */
static bool check_corners(const SweepPlan *plan, size_t axis, size_t point, Failure *failure) {
    if (axis == plan->axis_count) return check_point(plan, point, failure);
    if (axis < plan->table_axes) return check_corners(plan, plan->table_axes, 0, failure);
    size_t first = point * positions_on(plan, axis), last = first + plan->axes[axis].count - 1;
    return check_corners(plan, axis + 1, first, failure) &&
           (last == first || check_corners(plan, axis + 1, last, failure));
}

/* Checks the values of the last key in one scene. A list needs a new scene each time, since assigning it
 * removes records and their fields. */
static bool check_row(const SweepPlan *plan, size_t first, Failure *failure) {
    const size_t last_axis = plan->axis_count - 1;
    const SweepAxis *axis = &plan->axes[last_axis];
    volery_scene *scene = plan_scene(plan, first, failure);
    bool ok = check_scene(plan, first, scene, failure);
    for (size_t point = first + 1; ok && point < first + axis->count; point++)
        ok = axis->parameter->type == VOLERY_TYPE_LIST
                 ? check_point(plan, point, failure)
                 : check_scene(plan, point,
                               assign_point(plan, point, last_axis, scene, failure) ? scene : NULL, failure);
    volery_scene_destroy(scene);
    return ok;
}

static volery_usage usage_for(const SweepPlan *plan, size_t axis) {
    const SweepSpec *spec = &plan->spec;
    const uint64_t stage = spec->warmup + spec->steps;
    const uint64_t all = stage > UINT64_MAX / plan->stages ? UINT64_MAX : stage * plan->stages;
    /* A ramp sets its key at every stage, so a timeline command on that key at any step makes a row wrong. */
    const uint64_t warmup = is_ramped(plan, axis) && all > 0 ? all - 1 : spec->warmup;
    return (volery_usage){.warmup = warmup,
                          .steps = all - warmup,
                          .placed = spec->start != NULL,
                          .requested = spec->request.keys};
}

/* The first point nearly always decides it. Otherwise every point is tried, in scattered order. */
static bool check_effect(const SweepPlan *plan, size_t axis, Failure *failure) {
    const volery_usage usage = usage_for(plan, axis);
    volery_error error;
    for (uint64_t tried = 0; tried < plan->points; tried++) {
        volery_scene *scene = plan_scene(plan, scattered_point(plan, tried), failure);
        if (!scene) return false;
        const volery_status status = volery_scene_check_effect(scene, plan->axes[axis].key, &usage, &error);
        volery_scene_destroy(scene);
        if (status != VOLERY_BAD_INPUT) return succeeded(status, &error, failure);
    }
    return REFUSE(failure, "%s: %s", plan_option(plan, &plan->axes[axis]), error.message);
}

bool plan_check(const SweepPlan *plan, Failure *failure) {
    if (plan->axis_count == 0) return true;
    /* In a large grid, scattered samples find an error that many points share early. */
    for (uint64_t tried = 0; plan->points > SCATTERED_POINTS && tried < SCATTERED_POINTS; tried++)
        if (!check_point(plan, scattered_point(plan, tried), failure)) return false;
    const bool has_grid = plan->axis_count > plan->table_axes;
    for (size_t point = 0; !has_grid && point < plan->points; point++)
        if (!check_point(plan, point, failure)) return false;
    for (size_t first = 0; has_grid && first < plan->points;
         first += positions_on(plan, plan->axis_count - 1))
        if (!check_row(plan, first, failure)) return false;
    for (size_t axis = 0; axis < plan->axis_count; axis++)
        if (plan->axes[axis].count > 1 && !check_effect(plan, axis, failure)) return false;
    return true;
}

static bool read_axes(SweepPlan *plan, Failure *failure) {
    if (json_object_size(plan->spec.table) > MAX_AXES)
        return REFUSE(failure, "--points: a sweep varies at most %d keys; give the others to --set",
                      MAX_AXES);
    if (plan->spec.vary_count + json_object_size(plan->spec.table) > MAX_AXES)
        return REFUSE(failure, "--vary: a sweep varies at most %d keys; give the others to --set", MAX_AXES);
    plan->axes = calloc(plan->spec.vary_count + json_object_size(plan->spec.table) + 1, sizeof *plan->axes);
    if (!plan->axes) return OUT_OF_MEMORY(failure);
    const char *key = NULL;
    json_t *column = NULL;
    json_object_foreach(plan->spec.table, key, column) {
        if (!axis_from_column(&plan->axes[plan->axis_count++], key, column, failure)) return false;
    }
    plan->table_axes = plan->axis_count;
    for (size_t i = 0; i < plan->spec.vary_count; i++) {
        SweepAxis *axis = &plan->axes[plan->axis_count++];
        if (!axis_read(axis, plan->spec.vary[i], failure)) return false;
        const SweepAxis *first = plan_axis(plan, axis->key);
        if (first < plan->axes + plan->table_axes)
            return REFUSE(failure, "%s is given to both --points and --vary; give it once", axis->key);
        if (first != axis)
            return REFUSE(failure, "--vary: %s is varied twice; give all its values at once", axis->key);
    }
    const SweepAxis *count = plan_axis(plan, "count");
    return !plan->spec.start || !count ||
           REFUSE(failure, "%s count: the rows of --start set count; leave one of them out",
                  plan_option(plan, count));
}

static bool check_ramp(const SweepPlan *plan, Failure *failure) {
    if (plan->axis_count == plan->table_axes)
        return REFUSE(failure, "--ramp needs a key to ramp, as in --vary KEY=1:4:13");
    const SweepAxis *axis = &plan->axes[plan->axis_count - 1];
    const volery_parameter *parameter = axis->parameter;
    if (!parameter || !(parameter->flags & VOLERY_FLAG_LIVE) || parameter->type == VOLERY_TYPE_LIST)
        return REFUSE(failure,
                      "--ramp takes the last --vary key, and %s cannot change in flight; put a live "
                      "key last",
                      axis->key);
    return axis->count > 1 || REFUSE(failure, "--ramp needs two or more values of %s", axis->key);
}

static bool count_runs(SweepPlan *plan, Failure *failure) {
    const SweepSpec *spec = &plan->spec;
    if (spec->repeats == 0) return REFUSE(failure, "--repeats must be 1 or more");
    plan->stages = spec->ramp ? 2 * plan->axes[plan->axis_count - 1].count : 1;
    double points = 1;
    for (size_t axis = 0; axis < plan->axis_count; axis++) points *= (double)positions_on(plan, axis);
    double runs = points * (double)spec->repeats;
    if (runs > SWEEP_MAX_RUNS)
        return REFUSE(failure,
                      "this makes %.15g runs, and a sweep has at most %d; take fewer values or repeats", runs,
                      SWEEP_MAX_RUNS);
    plan->points = (size_t)points;
    plan->runs = (size_t)runs;
    plan->units = (size_t)(runs / (double)plan->stages);
    plan->first_seed = (uint64_t)volery_scene_number(spec->scene, "seed");
    double largest = volery_parameter_find("seed")->maximum;
    return plan_seed(plan, spec->repeats - 1) <= (uint64_t)largest ||
           REFUSE(failure, "--repeats: the seeds would pass %.0f; begin with a lower one", largest);
}

static bool name_results(SweepPlan *plan, Failure *failure) {
    volery_error error;
    if (!succeeded(volery_statistics_create(plan->spec.request.keys, NULL, &plan->results, &error), &error,
                   failure))
        return false;
    while (plan_result_name(plan, plan->result_count)) plan->result_count++;
    return plan->result_count <= SWEEP_MAX_RESULTS ||
           REFUSE(failure, "--measure: these are too many for a row");
}

/* A collision may last one step, so samples further apart could report none where there were some. */
static bool counts_collisions(const SweepSpec *spec) {
    for (const char *const *key = spec->request.keys; *key; key++)
        if (strcmp(*key, "collisions") == 0) return true;
    return false;
}

bool plan_make(SweepPlan *plan, const SweepSpec *spec, Failure *failure) {
    *plan = (SweepPlan){.spec = *spec};
    if (spec->every == 0 && counts_collisions(spec))
        plan->spec.every = 1;
    else if (spec->every == 0)
        plan->spec.every = (uint64_t)fmin(fmax((double)spec->steps / MIN_SAMPLES, 1), MAX_DEFAULT_EVERY);
    return read_axes(plan, failure) && (!spec->ramp || check_ramp(plan, failure)) &&
           count_runs(plan, failure) && name_results(plan, failure) && check_corners(plan, 0, 0, failure);
}

void plan_free(SweepPlan *plan) {
    for (size_t axis = 0; axis < plan->axis_count; axis++) axis_free(&plan->axes[axis]);
    free(plan->axes);
    volery_statistics_destroy(plan->results);
    *plan = (SweepPlan){0};
}
