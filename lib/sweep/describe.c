/* Describes a plan as JSON. This records the sweep, and identifies it when a folder is resumed. */
#include "lib/sweep/plan.h"

#include <zlib.h>

static json_t *describe_axis(const SweepAxis *axis) {
    /* The assets' names show when a file has changed since the sweep began. */
    if (axis->list)
        return json_pack("{ss sO sO*}", "key", axis->key, "values", axis->list, "assets", axis->asset_names);
    return json_pack("{ss so so sI}", "key", axis->key, "from", json_from_number(axis->from), "to",
                     json_from_number(axis->to), "points", (json_int_t)axis->count);
}

static json_t *describe_scene(const SweepPlan *plan, size_t point) {
    Failure failure;
    volery_scene *scene = plan_scene(plan, point, &failure);
    json_t *json = scene ? scene_to_json(scene) : NULL;
    volery_scene_destroy(scene);
    return json;
}

/* Each model has its own keys and defaults, so each needs its own scene. */
static json_t *describe_models(const SweepPlan *plan, const SweepAxis *models) {
    json_t *scenes = json_object();
    for (size_t point = 0, done = 0; done < models->count; point++) {
        if (plan_value_index(plan, point, (size_t)(models - plan->axes)) != done) continue;
        char buffer[DECIMAL_CAPACITY];
        const char *model = axis_text(models, done++, buffer);
        if (!json_object_get(scenes, model) && !json_put(scenes, model, describe_scene(plan, point))) {
            json_decref(scenes);
            return NULL;
        }
    }
    return scenes;
}

static json_t *describe_start(const SweepSpec *spec) {
    if (!spec->start) return json_null();
    uLong checksum = crc32_z(0, (const Bytef *)spec->start, spec->start_count * sizeof *spec->start);
    return json_pack("{sI sI}", "count", (json_int_t)spec->start_count, "checksum", (json_int_t)checksum);
}

json_t *plan_describe(const SweepPlan *plan) {
    const SweepSpec *spec = &plan->spec;
    json_t *whole = json_pack("{ss si s[] sI sI sI sI sb s[] so so}", "version", volery_version(),
                              "journal_format", SWEEP_JOURNAL_FORMAT, "vary", "repeats",
                              (json_int_t)spec->repeats, "warmup", (json_int_t)spec->warmup, "steps",
                              (json_int_t)spec->steps, "every", (json_int_t)spec->every, "ramp", spec->ramp,
                              "measure", "start", describe_start(spec), "scene", describe_scene(plan, 0));
    bool ok = whole != NULL;
    for (size_t axis = 0; ok && axis < plan->axis_count; axis++)
        ok = json_array_append_new(json_object_get(whole, "vary"), describe_axis(&plan->axes[axis])) == 0;
    for (const char *const *key = spec->request.keys; ok && *key; key++)
        ok = json_array_append_new(json_object_get(whole, "measure"), json_string(*key)) == 0;
    if (ok && spec->request.motion)
        ok = json_array_append_new(json_object_get(whole, "measure"), json_string("motion")) == 0;
    if (ok && spec->table) ok = json_put(whole, "table", json_integer((json_int_t)plan->table_axes));
    if (ok && spec->observer) ok = json_put(whole, "observer", json_incref(spec->observer->description));
    const SweepAxis *models = plan_axis(plan, "model");
    if (ok && (!models || json_put(whole, "models", describe_models(plan, models)))) return whole;
    json_decref(whole);
    return NULL;
}
