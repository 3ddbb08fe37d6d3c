/* The result of a fit as JSON, and in words. */
#include "lib/fit/fit.h"

#include "lib/analysis/units.h"
#include "lib/analysis/walls_choice.h"

#include <math.h>

Verdict fit_verdict(const Fit *fit) {
    size_t compared = 0, unfitted = 0;
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        compared += !isnan(fit->checks[i].median) || fit->checks[i].misfit;
        unfitted += !isnan(fit->checks[i].median) && !fit->checks[i].fitted;
    }
    Verdict verdict;
    const char *name = fit->candidate.name;
    if (fit->misfit_count > 0)
        snprintf(
            verdict.text, sizeof verdict.text,
            "%s does not move like these animals: it misses %zu of %zu statistics. The estimates are its "
            "nearest match, and the intervals do not describe the animals.",
            name, fit->misfit_count, compared);
    else if (fit->robust)
        snprintf(verdict.text, sizeof verdict.text,
                 "%s comes near each of %zu statistics, but no parameters explain them all together. The "
                 "estimates are a compromise.",
                 name, compared);
    else
        snprintf(verdict.text, sizeof verdict.text,
                 "%s matches all %zu statistics on fresh seeds, including %zu that it was not fitted to.",
                 name, compared, unfitted);
    const size_t length = strlen(verdict.text);
    if (!fit->converged)
        snprintf(verdict.text + length, sizeof verdict.text - length,
                 " The search had not converged: more --flights, or fewer parameters, may come nearer.");
    return verdict;
}

const char *estimate_remark(const ParameterEstimate *estimate) {
    if (!estimate->edge) return estimate->determined ? "" : "undetermined";
    return strcmp(estimate->edge, "low") == 0 ? "at the low edge of its range"
                                              : "at the high edge of its range";
}

static json_t *describe_estimate(const Fit *fit, size_t index) {
    const FreeParameter *parameter = &fit->candidate.free[index];
    const ParameterEstimate *estimate = &fit->estimates[index];
    return json_pack("{so so so sb ss? s[oo] sb}", "value", json_from_number(estimate->value), "low",
                     json_from_number(estimate->low), "high", json_from_number(estimate->high), "determined",
                     estimate->determined, "edge", estimate->edge, "range", json_from_number(parameter->low),
                     json_from_number(parameter->high), "logarithmic", parameter->logarithmic);
}

static json_t *describe_check(const StatisticCheck *check, double observed) {
    return json_pack("{so so so so sb}", "observed", json_from_number(observed), "model",
                     json_from_number(check->median), "low", json_from_number(check->low), "high",
                     json_from_number(check->high), "fitted", check->fitted);
}

static json_t *describe_fit(const Fit *fit, const FitRecording *recording) {
    const Candidate *candidate = &fit->candidate;
    json_t *noise = candidate->key_count < candidate->free_count
                        ? describe_estimate(fit, candidate->key_count)
                        : json_pack("{so}", "value", json_from_number(candidate->noise));
    json_t *whole =
        json_pack("{ss s{} so s[] sb sb so s{} sI sI so so}", "model", candidate->name, "parameters",
                  "tracking_noise", noise, "misfits", "compromise", fit->robust, "converged", fit->converged,
                  "score", json_from_number(fit->score), "statistics", "flights", (json_int_t)fit->flights,
                  "steps_per_frame", (json_int_t)candidate->staging.steps_per_frame, "length_factor",
                  json_from_number(candidate->length_factor > 0 ? candidate->length_factor : 1),
                  "time_factor", json_from_number(candidate->time_factor > 0 ? candidate->time_factor : 1));
    bool ok = json_put(whole, "origin", json_array());
    for (int axis = 0; ok && axis < recording->space.dimensions; axis++)
        ok = json_array_append_new(json_object_get(whole, "origin"),
                                   json_from_number(candidate->staging.origin[axis])) == 0;
    for (size_t k = 0; ok && k < candidate->key_count; k++)
        ok =
            json_put(json_object_get(whole, "parameters"), candidate->free[k].key, describe_estimate(fit, k));
    for (int i = 0; ok && i < STATISTIC_COUNT; i++) {
        if (isnan(recording->observed[i])) continue;
        ok = json_put(json_object_get(whole, "statistics"), statistic_rows[i].key,
                      describe_check(&fit->checks[i], recording->observed[i])) &&
             (!fit->checks[i].misfit || json_array_append_new(json_object_get(whole, "misfits"),
                                                              json_string(statistic_rows[i].key)) == 0);
    }
    if (ok) return whole;
    json_decref(whole);
    return NULL;
}

json_t *fits_summary(const Fit *fits, size_t count, const FitRecording *recording) {
    json_t *summary =
        json_pack("{ss ss so sI sI so ss ss}", "method", FIT_METHOD, "version", volery_version(), "seed",
                  json_from_number(volery_scene_number(fits->candidate.scene, "seed")), "count",
                  (json_int_t)recording->count, "frames", (json_int_t)recording->raw.table.frame_count,
                  "time_step", json_from_number(recording->interval), "time_unit",
                  time_unit_name(&recording->raw), "walls", walls_text(&recording->space).text);
    json_t *models = json_array();
    bool ok = summary && models;
    for (size_t i = 0; ok && i < count; i++)
        ok = json_array_append_new(models, describe_fit(&fits[i], recording)) == 0;
    ok = ok && json_object_update(summary, json_array_get(models, 0)) == 0 &&
         json_put(summary, "models", json_incref(models));
    json_decref(models);
    if (ok) return summary;
    json_decref(summary);
    return NULL;
}
