/* Collects a run's final state in a JSON object, and prints it as JSON or as text. */
#include "apps/cli/report.h"

#include "apps/cli/comm.h"
#include "apps/cli/text.h"
#include "apps/cli/usage.h"
#include "lib/export/measures.h"
#include "lib/os/files.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool describe(const Simulation *simulation, const Options *options, json_t *report, Failure *failure) {
    volery_world *world = simulation->world;
    char hash[DECIMAL_CAPACITY];
    snprintf(hash, sizeof hash, "%016" PRIx64, volery_hash(world));
    double step_ms =
        simulation->steps ? round(1e9 * simulation->step_seconds / (double)simulation->steps) / 1e6 : NAN;
    const char *model = volery_scene_text(volery_world_scene(world), "model");
    if (!json_put(report, "model", json_string(model))) return OUT_OF_MEMORY(failure);
    if (!measures_to_json(world, options->request.keys, report, failure)) return false;
    return (json_put(report, "predators", json_integer((json_int_t)volery_predators(world)->count)) &&
            json_put(report, "hash", json_string(hash)) &&
            json_put(report, "step_ms", json_from_number(step_ms)) &&
            json_put(report, "simd", json_string(volery_simd(world))) &&
            json_put(report, "device", json_string(volery_world_device(world))) &&
            json_put(report, "threads", json_integer(volery_threads(world))) && comm_describe(report)) ||
           OUT_OF_MEMORY(failure);
}

/* Separated by spaces, as in a sweep's tables. */
static json_t *drifting_measures(const Sampler *sampler) {
    char names[400] = "";
    const char *name = NULL;
    for (size_t i = 0; (name = volery_statistics_at(sampler->statistics, i, NULL)); i++)
        if (is_drift(sampler_drift(sampler, name)))
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? " " : "", name);
    return *names ? json_string(names) : json_null();
}

static bool add_statistics(const Sampler *sampler, json_t *report, Failure *failure) {
    if (!sampler->statistics) return true;
    if (!json_put(report, "drifting_measures", drifting_measures(sampler)) ||
        !json_put(report, "statistics", json_object()))
        return OUT_OF_MEMORY(failure);
    return sampler_to_json(sampler, json_object_get(report, "statistics"), failure);
}

void report_lines(json_t *report, int width, FILE *stream) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(report, key, value) {
        if (json_is_object(value)) continue;
        char number[DECIMAL_CAPACITY];
        const char *text = json_to_text(value, number);
        if (json_is_real(value)) snprintf(number, sizeof number, "%.5g", json_real_value(value));
        fprintf(stream, "%-*s ", width, key);
        print_sanitized(text ? text : "none", stream);
        fputc('\n', stream);
    }
}

static void print_report(json_t *report, FILE *stream) {
    json_t *statistics = json_object_get(report, "statistics");
    report_lines(report, 18, stream);
    if (!statistics) return;
    fputs("\nOver the run:\n", stream);
    report_lines(statistics, 24, stream);
}

FILE *report_stream(const Options *options) {
    for (const Option *option = option_table; option->name; option++) {
        const char *path = option->kind == OPTION_OUTPUT ? option_path(options, option) : NULL;
        if (path && path_is_standard_output(path)) return stderr;
    }
    return stdout;
}

bool report_run(const Simulation *simulation, const Sampler *sampler, const Options *options,
                Failure *failure) {
    json_t *report = json_object();
    bool ok = describe(simulation, options, report, failure) && add_statistics(sampler, report, failure);
    if (ok && options->json) return json_print(report, stdout, failure);
    if (ok) print_report(report, report_stream(options));
    json_decref(report);
    return ok;
}

bool report_simulation(const Simulation *simulation, const Options *options, Failure *failure) {
    return report_run(simulation, &(Sampler){0}, options, failure);
}
