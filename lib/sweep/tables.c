/* Writes a row for each run, and a row for each point. */
#include "lib/sweep/reports.h"

#include "lib/os/output.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool is_quantity(const SweepPlan *plan, size_t result) {
    return strcmp(plan_result_name(plan, result), "samples") != 0 &&
           !path_has_ending(plan_result_name(plan, result), "_error");
}

StateColumns plan_states(const SweepPlan *plan) {
    StateColumns states = {0};
    for (size_t result = 0; result < plan->result_count && states.count < MAX_STATES; result++) {
        if (strncmp(plan_result_name(plan, result), "share_", strlen("share_")) != 0) continue;
        states.names[states.count] = plan_result_name(plan, result) + strlen("share_");
        states.results[states.count++] = result;
    }
    return states;
}

static bool is_named(const char *name, const char *head, const char *middle, const char *ending) {
    char whole[KEY_CAPACITY];
    snprintf(whole, sizeof whole, "%s%s%s", head, middle, ending);
    return strlen(name) == strlen(whole) && path_has_ending(name, whole);
}

bool is_report_name(const SweepPlan *plan, const char *name) {
    bool found = is_named(name, "runs", "", ".csv") || is_named(name, "summary", "", ".csv") ||
                 is_named(name, "scene", "", ".json") || is_named(name, "state", "", ".svg");
    for (size_t i = 0; plan_axis(plan, "model") && volery_model_at(i); i++)
        found = found || is_named(name, "scene-", volery_model_at(i)->name, ".json");
    for (size_t result = 0; result < plan->result_count; result++)
        found = found || is_named(name, plan_result_name(plan, result), "", ".svg") ||
                is_named(name, plan_result_name(plan, result), "-curves", ".svg");
    return found;
}

/* A spreadsheet would run a cell that begins like a formula, unless an apostrophe comes first. */
static void write_text(FILE *stream, const char *text) {
    bool formula = *text && strchr("=+-@\t\r\n", *text), quoted = formula || strpbrk(text, "\",;\t\r\n");
    if (quoted) fputs(formula ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"') fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted) fputc('"', stream);
}

/* What is undefined is an empty cell. */
static void write_number(FILE *stream, double number) {
    char text[DECIMAL_CAPACITY] = "";
    if (isfinite(number)) decimal_from_double(text, number);
    fputc(',', stream);
    fputs(text, stream);
}

static void write_keys(FILE *stream, const SweepPlan *plan) {
    for (size_t axis = 0; axis < plan->axis_count; axis++) fprintf(stream, "%s,", plan->axes[axis].key);
    if (plan->spec.ramp) fputs("direction,", stream);
}

static void write_point(FILE *stream, const SweepPlan *plan, size_t point) {
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        char buffer[DECIMAL_CAPACITY];
        const char *text = axis_text(&plan->axes[axis], plan_value_index(plan, point, axis), buffer);
        if (text == buffer)
            fputs(text, stream);
        else
            write_text(stream, text);
        fputc(',', stream);
    }
    if (plan->spec.ramp) fprintf(stream, "%s,", plan_direction(plan, plan_leg(plan, point)));
}

static const char *commonest_state(const StateColumns *states, const double *results) {
    const char *name = "";
    double most = 0;
    for (size_t state = 0; state < states->count; state++)
        if (results[states->results[state]] > most) {
            most = results[states->results[state]];
            name = states->names[state];
        }
    return name;
}

/* Ends a row with the columns `drifting` and `drifting_measures`. */
static void write_drifts(FILE *stream, const SweepPlan *plan, const bool *drifting) {
    size_t count = 0;
    for (size_t result = 0; result < plan->result_count; result++)
        if (drifting[result]) fprintf(stream, "%s%s", count++ ? " " : ",1,", plan_result_name(plan, result));
    fputs(count ? "\n" : ",0,\n", stream);
}

static bool write_runs(FILE *stream, const SweepPlan *plan, const SweepFolder *folder, Failure *failure) {
    const StateColumns states = plan_states(plan);
    write_keys(stream, plan);
    fputs("seed", stream);
    for (size_t result = 0; result < plan->result_count; result++)
        fprintf(stream, ",%s", plan_result_name(plan, result));
    fputs(",state,hash,drifting,drifting_measures\n", stream);
    for (size_t run = 0; run < plan->runs; run++) {
        RunResult outcome;
        if (!journal_get(folder, run, &outcome, failure)) return false;
        write_point(stream, plan, run / plan->spec.repeats);
        fprintf(stream, "%" PRIu64, plan_seed(plan, run));
        bool drifting[SWEEP_MAX_RESULTS];
        for (size_t result = 0; result < plan->result_count; result++) {
            write_number(stream, outcome.results[result]);
            drifting[result] = is_drift(outcome.drifts[result]);
        }
        fprintf(stream, ",%s,%016" PRIx64, commonest_state(&states, outcome.results), outcome.hash);
        write_drifts(stream, plan, drifting);
    }
    return true;
}

static bool write_summary(FILE *stream, const SweepPlan *plan, const SweepFolder *folder, Failure *failure) {
    const StateColumns states = plan_states(plan);
    write_keys(stream, plan);
    fputs("runs", stream);
    for (size_t result = 0; result < plan->result_count; result++)
        if (is_quantity(plan, result))
            fprintf(stream, ",%s,%s_error", plan_result_name(plan, result), plan_result_name(plan, result));
    fputs(",state,drifting,drifting_measures\n", stream);
    for (size_t point = 0; point < plan->points; point++) {
        Estimate estimates[SWEEP_MAX_RESULTS];
        double means[SWEEP_MAX_RESULTS];
        bool drifting[SWEEP_MAX_RESULTS];
        if (!summarize_point(plan, folder, point, estimates, failure)) return false;
        write_point(stream, plan, point);
        fprintf(stream, "%" PRIu64, plan->spec.repeats);
        for (size_t result = 0; result < plan->result_count; result++) {
            means[result] = estimates[result].mean;
            drifting[result] = estimates[result].drifting;
            if (!is_quantity(plan, result)) continue;
            write_number(stream, estimates[result].mean);
            write_number(stream, estimates[result].error);
        }
        fprintf(stream, ",%s", commonest_state(&states, means));
        write_drifts(stream, plan, drifting);
    }
    return true;
}

bool write_tables(const SweepPlan *plan, SweepFolder *folder, Failure *failure) {
    FILE *runs = folder_begin_file(folder, failure);
    if (!runs || !folder_end_file(folder, runs, "runs.csv", write_runs(runs, plan, folder, failure), failure))
        return false;
    FILE *summary = folder_begin_file(folder, failure);
    return summary && folder_end_file(folder, summary, "summary.csv",
                                      write_summary(summary, plan, folder, failure), failure);
}
