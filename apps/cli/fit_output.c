/* Writes fit.json, report.html and the fitted scenes, and prints the estimates. */
#include "apps/cli/fit_output.h"

#include "apps/cli/commands.h"
#include "apps/cli/text.h"
#include "lib/import/input_guard.h"
#include "lib/os/files.h"
#include "lib/os/output.h"

/* With several models, each one's scene follows. The summary is committed first, as it marks the folder. */
enum { SUMMARY, REPORT, BEST_SCENE, FIXED_FILES };

static size_t file_count(size_t fits) { return FIXED_FILES + (fits > 1 ? fits : 0); }
static Contents contents_at(size_t file) { return file == REPORT ? CONTENTS_PAGE : CONTENTS_JSON; }

static char *path_at(const Options *options, const Fit *fits, size_t file) {
    static const char *const names[] = {"fit.json", "report.html", "scene.json"};
    char name[2 * KEY_CAPACITY];
    if (file >= FIXED_FILES)
        snprintf(name, sizeof name, "scene-%s.json", fits[file - FIXED_FILES].candidate.name);
    return path_join(options->output, file < FIXED_FILES ? names[file] : name);
}

/* The names of the scenes that an earlier fit left in the folder, as the keys of an object. */
static json_t *earlier_scenes(const Options *options) {
    char *path = path_at(options, NULL, SUMMARY);
    json_t *summary = path && path_kind(path) == PATH_FILE ? json_load_file(path, 0, NULL) : NULL,
           *names = json_object();
    const json_t *models = json_object_get(summary, "models");
    for (size_t i = 0; json_array_size(models) > 1 && i < json_array_size(models); i++)
        (void)json_object_set_new(
            names, json_string_value(json_object_get(json_array_get(models, i), "model")), json_true());
    json_decref(summary);
    free(path);
    return names;
}

static bool check_file(const Options *options, const char *path, size_t file, bool *holds_fit,
                       Failure *failure) {
    for (size_t i = 0; i < options->files.count; i++)
        if (!check_not_input(path, options->files.texts[i], "the tracks", failure)) return false;
    for (size_t i = 0; i < options->scenes.count; i++)
        if (!check_not_input(path, options->scenes.texts[i], "the scene", failure)) return false;
    FileHead head;
    if (!file_head_read(&head, path, failure)) return false;
    if (file == SUMMARY) *holds_fit = file_head_after(&head, "\"method\": \"" FIT_METHOD) != NULL;
    if (head.size > 0 && !*holds_fit)
        return REFUSE(failure, "%s is not from a fit, and this one would replace it; name another folder",
                      path);
    return output_may_replace(path, contents_at(file), failure);
}

bool fit_output_check(const Options *options, const Fit *fits, size_t count, Failure *failure) {
    const PathKind kind = path_kind(options->output);
    if (kind == PATH_FILE || kind == PATH_STREAM)
        return REFUSE(failure, "-o %s: that is a file; name a folder for the fit", options->output);
    bool ok = true, holds_fit = false;
    json_t *earlier = earlier_scenes(options), *value = NULL;
    for (size_t file = 0; ok && file < file_count(count); file++) {
        char *path = path_at(options, fits, file);
        if (file >= FIXED_FILES)
            holds_fit = json_object_del(earlier, fits[file - FIXED_FILES].candidate.name) == 0;
        ok = path ? check_file(options, path, file, &holds_fit, failure) : OUT_OF_MEMORY(failure);
        free(path);
    }
    const char *name = NULL;
    json_object_foreach(earlier, name, value) if (ok)
        notice("%s: scene-%s.json is from an earlier fit, and stays as it is", options->output, name);
    json_decref(earlier);
    return ok;
}

static bool write_json(json_t *value, FILE *stream, Failure *failure) {
    char *text = value ? json_exact_text(value, JSON_INDENT(2)) : NULL;
    const bool ok = text != NULL;
    if (ok) fprintf(stream, "%s\n", text);
    free(text);
    json_decref(value);
    return ok || OUT_OF_MEMORY(failure);
}

static bool write_file(FILE *stream, size_t file, const Fit *fits, size_t count,
                       const FitRecording *recording, Failure *failure) {
    if (file == SUMMARY) return write_json(fits_summary(fits, count, recording), stream, failure);
    if (file == REPORT) return fits_write_report(stream, fits, count, recording, failure);
    return write_json(scene_to_json(fits[file == BEST_SCENE ? 0 : file - FIXED_FILES].scene), stream,
                      failure);
}

static void print_fit(const Fit *fit, const FitRecording *recording) {
    print_wrapped(fit_verdict(fit).text, 0, 0);
    printf("\n%-26s %10s  %s\n", "parameter", "estimate", "90 % interval");
    for (size_t k = 0; k < fit->candidate.free_count; k++) {
        const ParameterEstimate *estimate = &fit->estimates[k];
        const char *remark = k < fit->candidate.key_count ? estimate_remark(estimate) : "";
        printf("%-26s %10.4g  %.4g to %.4g%s%s\n", fit->candidate.free[k].key, estimate->value, estimate->low,
               estimate->high, *remark ? ", " : "", remark);
    }
    if (fit->misfit_count > 0) printf("\n%-26s %10s  %s\n", "misfit", "animals", "model");
    for (int i = 0; i < STATISTIC_COUNT; i++)
        if (fit->checks[i].misfit)
            printf("%-26s %10.4g  %.4g%s\n", statistic_rows[i].key, recording->observed[i],
                   fit->checks[i].median, fit->checks[i].fitted ? "" : " (not fitted)");
}

static void print_fits(const Options *options, const Fit *fits, size_t count, const FitRecording *recording) {
    if (count > 1) printf("%-26s %10s  %s\n", "model", "score", "misfits");
    for (size_t i = 0; count > 1 && i < count; i++)
        printf("%-26s %10.3f  %zu\n%s", fits[i].candidate.name, fits[i].score, fits[i].misfit_count,
               i + 1 == count ? "\n" : "");
    print_fit(fits, recording);
    printf("\nscene.json, fit.json and report.html are in ");
    print_sanitized(options->output, stdout);
    putchar('\n');
}

/* No file is renamed into place until all are written. */
bool fit_output_write(const Options *options, const Fit *fits, size_t count, const FitRecording *recording,
                      Failure *failure) {
    Output *outputs[FIXED_FILES + MAX_CANDIDATES] = {NULL};
    char *paths[FIXED_FILES + MAX_CANDIDATES] = {NULL};
    bool ok = true;
    for (size_t file = 0; ok && file < file_count(count); file++)
        ok = ((paths[file] = path_at(options, fits, file)) != NULL || OUT_OF_MEMORY(failure)) &&
             (outputs[file] = output_open(paths[file], contents_at(file), failure)) != NULL &&
             write_file(output_stream(outputs[file]), file, fits, count, recording, failure) &&
             output_finish(outputs[file], failure);
    for (size_t file = 0; file < file_count(count); file++) {
        ok = ok && output_commit(outputs[file], failure);
        output_close(outputs[file]);
        free(paths[file]);
    }
    if (ok && options->json) return json_print(fits_summary(fits, count, recording), stdout, failure);
    if (ok) print_fits(options, fits, count, recording);
    return ok;
}
