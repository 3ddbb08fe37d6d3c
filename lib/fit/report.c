/* The report of a fit: the verdict, the estimates and the checks, and then the animals beside the model. */
#include "lib/fit/fit.h"

#include "lib/analysis/units.h"
#include "lib/analysis/walls_choice.h"
#include "lib/plot/plot.h"

#include <math.h>

typedef struct FitReport {
    const Fit *fits;
    size_t count;
    const FitRecording *recording;
} FitReport;

static void write_label(FILE *stream, const char *label, const char *dimension,
                        const FitRecording *recording) {
    fputs("<tr><th>", stream);
    plot_escape(stream, label);
    fputs(" <small>", stream);
    plot_escape(stream, unit_name(&recording->raw, dimension).text);
    fputs("</small>", stream);
}

/* The bar is the range, with the interval in colour. */
static void write_estimates(FILE *stream, const Fit *fit, const FitRecording *recording) {
    fputs("<table><caption>Estimates, with 90 % intervals</caption>\n", stream);
    for (size_t k = 0; k < fit->candidate.free_count; k++) {
        const FreeParameter *parameter = &fit->candidate.free[k];
        const ParameterEstimate *estimate = &fit->estimates[k];
        write_label(stream, parameter->key, parameter->unit, recording);
        if (k < fit->candidate.key_count && *estimate_remark(estimate))
            fprintf(stream, " <mark>%s</mark>", estimate_remark(estimate));
        fprintf(
            stream,
            "</th><td>%.4g<br><small>%.4g to %.4g</small></td><td class=\"bar range\"><div><div "
            "style=\"margin-left: %.1f%%; width: %.1f%%; background: %s\"></div></div><span><small>%g</small>"
            "<small>%g</small></span></td></tr>\n",
            estimate->value, estimate->low, estimate->high, fmin(100 * estimate->places[1], 98),
            fmax(100 * (estimate->places[2] - estimate->places[1]), 2),
            estimate->determined ? plot_color(3) : "var(--faint)", parameter->low, parameter->high);
    }
    fputs("</table>\n", stream);
}

static void write_checks(FILE *stream, const Fit *fit, const FitRecording *recording) {
    fputs("<table><caption>Statistics, with the range of 90 % of flights on fresh seeds</caption>\n"
          "<tr><th></th><td><b>Animals</b></td><td><b>Model</b></td></tr>\n",
          stream);
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        const StatisticCheck *check = &fit->checks[i];
        if (isnan(recording->observed[i])) continue;
        write_label(stream, statistic_rows[i].label, statistic_rows[i].dimension, recording);
        fprintf(stream, "%s%s</th><td>%.4g</td>", check->fitted ? "" : " <small>not fitted</small>",
                check->misfit ? " <mark>misfit</mark>" : "", recording->observed[i]);
        if (isnan(check->median))
            fputs("<td><small>undefined</small></td></tr>\n", stream);
        else
            fprintf(stream, "<td>%.4g <small class=\"wide\">%.4g to %.4g</small></td></tr>\n", check->median,
                    check->low, check->high);
    }
    fputs("</table>\n", stream);
}

static void write_ranking(FILE *stream, const FitReport *report) {
    fputs(
        "<section class=\"card\"><h3>Models, the nearest first</h3><table><caption>The score is the typical "
        "distance of a statistic from the animals'; 0.05 is about 5 %</caption>\n"
        "<tr><th></th><td><b>Score</b></td><td><b>Misfits</b></td></tr>\n",
        stream);
    for (const Fit *fit = report->fits; fit < report->fits + report->count; fit++)
        fprintf(stream, "<tr><th>%s</th><td>%.3f</td><td>%zu</td></tr>\n", fit->candidate.name, fit->score,
                fit->misfit_count);
    fputs("</table></section>\n", stream);
}

static void write_fits(FILE *stream, const void *user) {
    const FitReport *report = user;
    fputs("\n<div class=\"cards\">\n", stream);
    if (report->count > 1) write_ranking(stream, report);
    for (const Fit *fit = report->fits; fit < report->fits + report->count; fit++) {
        fprintf(stream, "<details class=\"card\"%s><summary><b>%s</b></summary><div class=\"tables\">\n",
                fit == report->fits ? " open" : "", fit_verdict(fit).text);
        write_estimates(stream, fit, report->recording);
        write_checks(stream, fit, report->recording);
        fprintf(stream, "</div><p>From %zu flights, by " FIT_METHOD ". Walls: %s.</p></details>\n",
                fit->flights, walls_text(&report->recording->space).text);
    }
    fputs("</div>\n<p>The figures show the animals beside one flight of the first model.</p>", stream);
}

static bool analyze_flight(const Fit *fit, const FitRecording *recording, Analysis *analysis,
                           Failure *failure) {
    const Candidate *candidate = &fit->candidate;
    const double noise = candidate->key_count < candidate->free_count
                             ? fit->estimates[candidate->key_count].value
                             : candidate->noise;
    volery_world *world = NULL;
    TrackTable tracks = {0};
    bool ok = candidate_create_world(candidate, recording, fit->scene, &world, failure) &&
              recording_imitate(recording, &candidate->staging, world, noise, NULL, &tracks, failure);
    /* It was read from no file. */
    tracks.layout = NULL;
    tracks.use_count = 0;
    memset(tracks.skipped, 0, sizeof tracks.skipped);
    ok = ok && recording_analyze(recording, candidate->name, &tracks, analysis, failure);
    track_table_free(&tracks);
    volery_destroy(world);
    return ok;
}

bool fits_write_report(FILE *stream, const Fit *fits, size_t count, const FitRecording *recording,
                       Failure *failure) {
    Analysis *analyses = calloc(2, sizeof *analyses);
    if (!analyses) return OUT_OF_MEMORY(failure);
    TrackTable tracks;
    const bool ok = (track_table_copy(&tracks, &recording->raw.table) || OUT_OF_MEMORY(failure)) &&
                    recording_analyze(recording, recording->name, &tracks, &analyses[0], failure) &&
                    analyze_flight(fits, recording, &analyses[1], failure);
    const FitReport report = {fits, count, recording};
    if (ok) analysis_write_report(stream, analyses, 2, &(ReportPreface){"A fit to ", write_fits, &report});
    track_table_free(&tracks);
    analysis_free(&analyses[0]);
    analysis_free(&analyses[1]);
    free(analyses);
    return ok;
}
