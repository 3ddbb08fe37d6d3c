/* volery analyze: measures recordings, reports how each was read, and writes the tables and the report. */
#include "apps/cli/commands.h"
#include "apps/cli/progress.h"
#include "apps/cli/report.h"
#include "apps/cli/scene.h"
#include "apps/cli/tracks.h"
#include "lib/analysis/analysis.h"
#include "lib/import/input_guard.h"
#include "lib/import/track_loader.h"
#include "lib/os/files.h"
#include "lib/os/output.h"

/* The outputs before REPORT are in the order of AnalysisTable. */
enum { REPORT = TABLE_ANIMALS + 1, OUTPUTS };

static const Contents output_contents[OUTPUTS] = {CONTENTS_MEASURES,   CONTENTS_CORRELATION,
                                                  CONTENTS_ANISOTROPY, CONTENTS_TURN_DELAYS,
                                                  CONTENTS_ANIMALS,    CONTENTS_PAGE};

typedef struct AnalyzeRun {
    const Options *options;
    Texts files; /* those that are read */
    AnalysisOptions analysis_options;
    volery_scene *scene;
    AnalysisSetting *settings;
    Analysis *analyses;
    size_t count;
    const char *paths[OUTPUTS];
    Output *outputs[OUTPUTS];
    char *report_path;
    Progress progress;
} AnalyzeRun;

static bool on_progress(void *user, size_t done, size_t total) {
    Progress *progress = user;
    if (done == 0) *progress = progress_begin("frames", total);
    progress_update(progress, done);
    return !interrupted();
}

static bool build_options(AnalyzeRun *run, Failure *failure) {
    const Options *options = run->options;
    AnalysisOptions *analysis_options = &run->analysis_options;
    *analysis_options = (AnalysisOptions){.reading = options->reading,
                                          .walls_text = options->walls,
                                          .request = options->request,
                                          .correlation = options->correlation != NULL,
                                          .anisotropy = options->anisotropy != NULL,
                                          .turn_delay = options->turn_delay != NULL,
                                          .animals = options->animals || options->output,
                                          .patterns = options->output != NULL,
                                          .threads = (int)given_or(options->threads, 0),
                                          .progress = on_progress,
                                          .user = &run->progress};
    if (!tracks_motion_options(&analysis_options->motion, options, failure)) return false;
    if (options->scene) return (analysis_options->scene = run->scene = scene_open(options, failure)) != NULL;
    analysis_options->settings = run->settings = calloc(options->setting_count + 1, sizeof *run->settings);
    if (!run->settings) return OUT_OF_MEMORY(failure);
    for (size_t i = 0; i < options->setting_count; i++)
        run->settings[analysis_options->setting_count++] =
            (AnalysisSetting){options->settings[i].key, options->settings[i].value};
    return true;
}

/* A shell glob over a folder also matches the results that an earlier run wrote there. */
static bool choose_files(AnalyzeRun *run, Failure *failure) {
    const Texts *named = &run->options->files;
    run->files.texts = calloc(named->count, sizeof *run->files.texts);
    if (!run->files.texts) return OUT_OF_MEMORY(failure);
    for (size_t i = 0; i < named->count; i++) {
        const char *path = named->texts[i];
        Contents contents = CONTENTS_NOTHING;
        if (!contents_of(path, &contents, failure)) return false;
        if (!contents_is_result(contents))
            run->files.texts[run->files.count++] = path;
        else if (run->files.count > 0 || i + 1 < named->count)
            notice("%s: skipping it, since it holds %s", path, contents_name(contents));
        else
            return REFUSE(failure, "%s holds %s, not tracks; `volery run --tracks` writes those of a flight",
                          path, contents_name(contents));
    }
    return true;
}

static bool check_path(const AnalyzeRun *run, int output, Failure *failure) {
    const char *path = run->paths[output], *ending = strrchr(path_leaf(path), '.');
    for (size_t i = 0; i < run->files.count; i++)
        if (!check_not_input(path, run->files.texts[i], "the tracks", failure)) return false;
    if (output != REPORT && run->report_path && paths_collide(path, run->report_path))
        return REFUSE(failure, "%s and the report %s are the same file; name another", path,
                      run->report_path);
    if (output != REPORT && ending && path_kind(path) != PATH_STREAM && !path_has_ending(path, ".csv"))
        return REFUSE(failure, "%s: unknown ending; the name must end in .csv", path);
    return output_may_replace(path, output_contents[output], failure);
}

static bool has_file_extension(const char *path) {
    static const char *const endings[] = {".html", ".htm", ".csv", ".json", ".pdf", ".png", ".svg", ".txt"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (path_has_ending(path, endings[i])) return true;
    return false;
}

static bool resolve_outputs(AnalyzeRun *run, Failure *failure) {
    const Options *options = run->options;
    if (options->output) {
        PathKind kind = path_kind(options->output);
        if (kind == PATH_FILE || kind == PATH_STREAM)
            return REFUSE(failure, "-o %s: that is a file; name a folder for the report", options->output);
        if (kind != PATH_FOLDER && has_file_extension(options->output))
            return REFUSE(failure, "-o %s: name a folder for the report; -o . writes report.html here",
                          options->output);
        run->report_path = path_join(options->output, "report.html");
        if (!run->report_path) return OUT_OF_MEMORY(failure);
    }
    const char *paths[OUTPUTS] = {options->measures,   options->correlation, options->anisotropy,
                                  options->turn_delay, options->animals,     run->report_path};
    memcpy(run->paths, paths, sizeof paths);
    for (int i = 0; i < OUTPUTS; i++)
        if (paths[i] && !check_path(run, i, failure)) return false;
    return true;
}

static void print_note(void *analysis, const char *note) {
    notice("%s: %s", ((const Analysis *)analysis)->name, note);
}

static bool add_recording(AnalyzeRun *run, const char *const *paths, size_t count, Failure *failure) {
    Analysis *analysis = &run->analyses[run->count++];
    tracks_warn_skipped(paths[0]);
    bool ok = analysis_run(analysis, paths, count, &run->analysis_options, failure);
    progress_end(&run->progress);
    if (ok) analysis_describe(analysis, print_note, analysis);
    return ok;
}

static bool same_folder(const char *one, const char *other) {
    size_t length = (size_t)(path_leaf(one) - one);
    return strncmp(one, other, length) == 0 && path_leaf(other) == other + length;
}

/* Consecutive single-animal files of one folder form one recording. Simulated tracks among them are moved
 * behind them. `*end` starts at the first such file, and ends one past the last. */
static bool group_animal_files(AnalyzeRun *run, size_t *end, Failure *failure) {
    const char **paths = run->files.texts, *first = paths[*end];
    for (size_t next = *end; next < run->files.count && same_folder(first, paths[next]); next++) {
        const char *path = paths[next];
        Contents contents = CONTENTS_NOTHING;
        failure->kind = FAILURE_NONE;
        if (track_file_is_one_animal(path, &run->analysis_options.reading, failure)) {
            memmove(paths + *end + 1, paths + *end, (next - *end) * sizeof *paths);
            paths[(*end)++] = path;
            continue;
        }
        if (failure->kind == FAILURE_SYSTEM || !contents_of(path, &contents, failure)) return false;
        if (path == first || contents == CONTENTS_FOREIGN || contents == CONTENTS_NOTHING) break;
    }
    return true;
}

static bool measure_files(AnalyzeRun *run, Failure *failure) {
    const Texts *files = &run->files;
    run->analyses = calloc(files->count, sizeof *run->analyses);
    if (!run->analyses) return OUT_OF_MEMORY(failure);
    for (size_t first = 0, end = 0; first < files->count; first = end) {
        if (files->count > 1 && !group_animal_files(run, &end, failure)) return false;
        if (end == first) end++;
        if (!add_recording(run, files->texts + first, end - first, failure)) return false;
    }
    return true;
}

/* No file is renamed into place until all are written. */
static bool write_files(AnalyzeRun *run, Failure *failure) {
    const char *folder = run->options->output;
    if (folder && !folder_make(folder)) return CANNOT(failure, "%s: cannot make this folder", folder);
    for (int i = 0; i < OUTPUTS; i++) {
        if (!run->paths[i]) continue;
        run->outputs[i] = output_open(run->paths[i], output_contents[i], failure);
        if (!run->outputs[i]) return false;
        FILE *stream = output_stream(run->outputs[i]);
        if (i != REPORT)
            analysis_write_table(stream, (AnalysisTable)i, run->analyses, run->count);
        else
            analysis_write_report(stream, run->analyses, run->count, NULL);
        if (!output_finish(run->outputs[i], failure)) return false;
    }
    for (int i = 0; i < OUTPUTS; i++)
        if (run->outputs[i] && !output_commit(run->outputs[i], failure)) return false;
    if (folder) notice("the report is %s", run->report_path);
    return true;
}

static bool print_summaries(const AnalyzeRun *run, Failure *failure) {
    json_t *all = json_object();
    bool ok = json_put(all, "files", json_array());
    json_t *files = json_object_get(all, "files");
    for (size_t i = 0; ok && i < run->count; i++)
        ok = json_array_append_new(files, analysis_summary(&run->analyses[i])) == 0;
    if (!ok) {
        json_decref(all);
        return OUT_OF_MEMORY(failure);
    }
    if (run->options->json)
        ok = json_print(json_incref(run->count > 1 ? all : json_array_get(files, 0)), stdout, failure);
    for (size_t i = 0; !run->options->json && i < run->count; i++) {
        FILE *stream = report_stream(run->options);
        if (i > 0) fputc('\n', stream);
        report_lines(json_array_get(files, i), 27, stream);
    }
    json_decref(all);
    return ok;
}

int command_analyze(const Options *options) {
    AnalyzeRun run = {.options = options};
    Failure failure;
    bool ok = (options->files.count > 0 ||
               REFUSE(&failure, "analyze needs a file of tracks, as in `volery analyze fish.csv`")) &&
              build_options(&run, &failure) && choose_files(&run, &failure) &&
              resolve_outputs(&run, &failure) && measure_files(&run, &failure) &&
              write_files(&run, &failure) && print_summaries(&run, &failure);
    for (int i = 0; i < OUTPUTS; i++) output_close(run.outputs[i]);
    for (size_t i = 0; i < run.count; i++) analysis_free(&run.analyses[i]);
    volery_scene_destroy(run.scene);
    free(run.files.texts);
    free(run.analyses);
    free(run.settings);
    free(run.report_path);
    return exit_status(ok, &failure);
}
