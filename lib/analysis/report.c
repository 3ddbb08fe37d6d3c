/* Writes the report: one HTML page that needs no other file, and has no script.
 *
 * Names and captions are HTML, which wraps, and each recording has its own small figures, which stand side by
 * side on a desktop and one below another on a phone. */
#include "lib/analysis/figures.h"
#include "lib/analysis/units.h"
#include "lib/plot/plot.h"

#include <math.h>

/* Recordings share a scale if that leaves each at least this part of it. */
#define LEAST_SHARE_OF_SCALE 0.4

static const char style[] =
    ":root { color-scheme: light dark; --paper: #fff; --desk: #f3f4f6; --ink: #20242b; --faint: #666d78;"
    " --rule: #dfe2e7 }\n"
    "@media (prefers-color-scheme: dark) { :root { --paper: #14171c; --desk: #0c0e12; --ink: #dfe3ea;"
    " --faint: #959ca8; --rule: #2a2f38 } }\n"
    "body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: var(--ink); background: var(--desk);"
    " max-width: 1560px; margin: 0 auto; padding: 20px clamp(6px, 2vw, 28px) 32px }\n"
    "h1, h3, li, figcaption { overflow-wrap: anywhere } small, p { color: var(--faint) }\n"
    "h1 { font-size: clamp(22px, 5vw, 30px); margin: 0 } h1 + p { margin: 4px 0 20px }\n"
    "h2 { font-size: 20px; margin: 32px 0 12px } h3 { font-size: 17px; margin: 0 }\n"
    "h3 + p { font-size: 13px; margin: 2px 0 0 } ul { margin: 8px 0 0; padding-left: 20px }\n"
    "i { flex: none; width: .7em; height: .7em; margin: .38em .45em 0 0; border-radius: 50% }\n"
    "h3, figcaption { display: flex }\n"
    ".cards { display: grid; gap: 14px; grid-template-columns: minmax(0, 1fr) }\n"
    "@media (min-width: 680px) { .one.figures { grid-template-columns: repeat(2, minmax(0, 1fr)) } }\n"
    "@media (min-width: 1240px) { .one.figures { grid-template-columns: repeat(4, minmax(0, 1fr)) }"
    " .two, .many.texts { grid-template-columns: repeat(2, minmax(0, 1fr)) } }\n"
    ".card { background: var(--paper); border: 1px solid var(--rule); border-radius: 10px; padding: 14px;"
    " break-inside: avoid; display: flex; flex-direction: column }\n"
    ".panels, .tables { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 270px), "
    "1fr)) }\n"
    ".panels { margin: auto -10px 0; padding-top: 8px; gap: 12px 0 } .tables { gap: 0 32px; align-items: "
    "start }\n"
    "figure { margin: 0; max-width: 460px; display: flex; flex-direction: column }\n"
    "figcaption { font-size: 13px; font-weight: bold; padding: 2px 10px }\n"
    "svg { display: block; width: 100%; height: auto; margin-top: auto }\n"
    "table { border-collapse: collapse; width: 100%; margin-top: 8px; font-size: 14px;"
    " font-variant-numeric: tabular-nums }\n"
    "caption { text-align: left; font-size: 13px; color: var(--faint); padding-bottom: 4px }\n"
    "tr { border-top: 1px solid var(--rule) } th { font-weight: normal; text-align: left } th small { "
    "margin-left: .3em }\n"
    "th, td { padding: 4px 0 } td { text-align: right; white-space: nowrap; padding-left: 10px }\n"
    ".bar { width: 60% } .bar div { height: 10px; border-radius: 2px; background: var(--desk) }\n"
    ".range { width: 30% } .range span { display: flex; justify-content: space-between }\n"
    "mark { font-size: 12px; color: #fff; background: #b3401e; border-radius: 4px; padding: 1px 5px }\n"
    ".scroll { overflow: auto; max-height: 420px }\n"
    "details.card { display: block } summary { font-size: 17px; cursor: pointer }\n"
    "@media (max-width: 520px) { .wide { display: block } }\n";

typedef struct Report {
    FILE *stream;
    const Analysis *analyses;
    size_t count;
    const ReportPreface *preface;
} Report;

/* The first two colours are those of polarization and rotation. */
static size_t color_of(size_t recording) { return 2 + recording % (PLOT_COLORS - 2); }

static bool is_separator(char letter) { return letter == '/' || letter == '\\'; }

/* The last `parts` parts of a path. A folder keeps its closing slash. */
static const char *path_tail(const char *path, size_t parts) {
    const char *start = path + strlen(path);
    for (; parts > 0; parts--) {
        while (start > path && is_separator(start[-1])) start--;
        while (start > path && !is_separator(start[-1])) start--;
    }
    return start;
}

/* As few folders as tell it from the other recordings: "control/trajectories.csv". */
static const char *short_name(const Report *report, size_t index) {
    const char *name = report->analyses[index].name;
    size_t parts = 1;
    for (size_t i = 0; i < report->count; i++) {
        const char *other = report->analyses[i].name;
        while (strcmp(name, other) != 0 && strcmp(path_tail(name, parts), path_tail(other, parts)) == 0 &&
               path_tail(name, parts) != name)
            parts++;
    }
    return path_tail(name, parts);
}

static void write_element(FILE *stream, const char *tag, const char *text) {
    fprintf(stream, "<%s>", tag);
    plot_escape(stream, text);
    fprintf(stream, "</%s>", tag);
}

static void write_name(const Report *report, size_t index, const char *tag, const char *name) {
    fprintf(report->stream, "<%s><i style=\"background: %s\"></i>", tag, plot_color(color_of(index)));
    plot_escape(report->stream, name);
    fprintf(report->stream, "</%s>", tag);
}

static void write_title(const Report *report, const char *tag) {
    char several[64];
    snprintf(several, sizeof several, "%zu recordings, side by side", report->count);
    fprintf(report->stream, "<%s>%s", tag, report->preface ? report->preface->title : "");
    plot_escape(report->stream, report->count > 1 && !report->preface ? several : short_name(report, 0));
    fprintf(report->stream, "</%s>", tag);
}

static void begin_cards(const Report *report, const char *heading, const char *kind) {
    const char *several = report->count == 2 ? "two" : "many";
    if (heading) write_element(report->stream, "h2", heading);
    fprintf(report->stream, "\n<div class=\"cards %s %s\">\n", report->count == 1 ? "one" : several, kind);
}

/* To the second digit of its error, and to four digits at most. */
static void write_mean(FILE *stream, double mean, double error) {
    if (isnan(mean)) {
        fputs("<td><small>undefined</small></td>", stream);
        return;
    }
    double places = mean != 0 ? 3 - floor(log10(fabs(mean))) : 0;
    if (error > 0) places = fmin(places, 1 - floor(log10(error)));
    int digits = !(error > 0) && mean == floor(mean) ? 0 : (int)fmin(fmax(places, 0), 12);
    fprintf(stream, "<td>%.*f", digits, mean);
    if (error > 0) fprintf(stream, " <small>&plusmn; %.*f</small>", digits, error);
    fputs("</td>", stream);
}

static void write_row(FILE *stream, const char *label, const char *unit, double mean, double error) {
    fprintf(stream, "<tr><th>%s ", label);
    if (unit[0]) write_element(stream, "small", unit);
    fputs("</th>", stream);
    write_mean(stream, mean, error);
    fputs("</tr>\n", stream);
}

static void write_means(FILE *stream, const Analysis *analysis) {
    fputs("<table><caption>Mean &plusmn; standard error</caption>\n", stream);
    write_row(stream, "Frames used", "", (double)analysis->frames_used, 0);
    write_row(stream, "Animals in a frame", "", analysis_statistic(analysis, "count"), 0);
    for (size_t i = FIRST_MEASURE_COLUMN; i < analysis->column_count; i++) {
        const AnalysisColumn *column = &analysis->columns[i];
        if (column->missing_setting || column->measure->type == VOLERY_TYPE_CHOICE) continue;
        char error_key[64];
        snprintf(error_key, sizeof error_key, "%s_error", column->key);
        const UnitName unit = unit_name(&analysis->motion, column->measure->unit);
        write_row(stream, strcmp(column->key, "polarization") == 0 ? "Polarization" : column->measure->label,
                  unit.text, analysis_statistic(analysis, column->key),
                  analysis_statistic(analysis, error_key));
    }
    fputs("</table>\n", stream);
}

static void write_states(FILE *stream, const Analysis *analysis) {
    static const char *const states[] = {"polarized", "milling", "swarm", "transitional"};
    fputs("<table><caption>Time in each state</caption>\n", stream);
    for (size_t i = 0; i < sizeof states / sizeof *states; i++) {
        char key[32];
        snprintf(key, sizeof key, "share_%s", states[i]);
        const double percent = 100 * analysis_statistic(analysis, key);
        fprintf(stream, "<tr><th>%s</th>", states[i]);
        if (isnan(percent))
            write_mean(stream, percent, 0);
        else
            fprintf(stream,
                    "<td class=\"bar\"><div><div style=\"width: %.0f%%; background: "
                    "%s\"></div></div></td><td>%.0f %%</td>",
                    percent, plot_color(plot_state_color(states[i])), percent);
        fputs("</tr>\n", stream);
    }
    fputs("</table>\n", stream);
}

static void write_motion(FILE *stream, const Analysis *analysis, Statistic first, Statistic end,
                         const char *caption) {
    fprintf(stream, "<table><caption>%s</caption>\n", caption);
    for (Statistic i = first; i < end; i++)
        if (!(statistic_rows[i].flags & STATISTIC_STANDARD) && !isnan(analysis->motion_statistics[i]))
            write_row(stream, statistic_rows[i].label,
                      unit_name(&analysis->motion, statistic_rows[i].dimension).text,
                      statistic_rows[i].dimension[0] ? analysis->motion_statistics[i]
                                                     : round(1000 * analysis->motion_statistics[i]) / 1000,
                      0);
    fputs("</table>\n", stream);
}

static void write_summaries(const Report *report) {
    FILE *stream = report->stream;
    begin_cards(report, NULL, "texts");
    for (size_t i = 0; i < report->count; i++) {
        fputs("<section class=\"card\">", stream);
        if (report->count > 1) write_name(report, i, "h3", short_name(report, i));
        fputs("<div class=\"tables\">", stream);
        write_means(stream, &report->analyses[i]);
        write_states(stream, &report->analyses[i]);
        write_motion(stream, &report->analyses[i], 0, STATISTIC_SPACING, "How they move");
        write_motion(stream, &report->analyses[i], STATISTIC_SPACING, STATISTIC_COUNT,
                     "Neighbours and shape");
        fputs("</div></section>\n", stream);
    }
    fputs("</div>\n", stream);
}

/* The extent of a scale that suits every recording, or 0 if their units or sizes differ too much for one. */
static double shared_extent(const Report *report, const Figure *figure) {
    const UnitName first = unit_name(&report->analyses[0].motion, figure->dimension);
    double least = INFINITY, most = 0;
    for (const Analysis *analysis = report->analyses; analysis < report->analyses + report->count;
         analysis++) {
        const UnitName unit = unit_name(&analysis->motion, figure->dimension);
        if (strcmp(unit.text, first.text) != 0) return 0;
        const double extent = figure->extent(analysis);
        least = fmin(least, extent);
        most = fmax(most, extent);
    }
    return least >= LEAST_SHARE_OF_SCALE * most ? most : 0;
}

static void write_figure(const Report *report, const Figure *figure) {
    FILE *stream = report->stream;
    const double shared = figure->extent ? shared_extent(report, figure) : 0;
    fprintf(stream, "<section class=\"card\"><h3>%s</h3><p>%s", figure->title, figure->caption);
    if (report->count > 1 && figure->extent)
        fprintf(stream, shared > 0 ? " The %s is shared." : " <b>Each has its own %s.</b>", figure->scale);
    fputs("</p>\n<div class=\"panels\">\n", stream);
    for (size_t i = 0; i < report->count; i++) {
        const Analysis *analysis = &report->analyses[i];
        const UnitName unit = unit_name(&analysis->motion, figure->dimension);
        const double extent = shared == 0 && figure->extent ? figure->extent(analysis) : shared;
        fputs("<figure>", stream);
        if (report->count > 1) write_name(report, i, "figcaption", short_name(report, i));
        figure->draw(
            &(Panel){stream, analysis, figure->title, unit.text, color_of(i), extent, report->count == 1});
        fputs("</figure>\n", stream);
    }
    fputs("</div></section>\n", stream);
}

static void write_section(const Report *report, const FigureSection *section) {
    begin_cards(report, section->title, "figures");
    for (size_t i = 0; i < sizeof section->figures / sizeof *section->figures && section->figures[i].title;
         i++)
        write_figure(report, &section->figures[i]);
    fputs("</div>\n", report->stream);
}

static void write_animals(FILE *stream, const Analysis *analysis) {
    enum { MAX_LISTED = 200 };
    static const char *const columns[ANIMAL_COLUMN_COUNT][2] = {{"Frames", ""},
                                                                {"Speed", DIMENSION_SPEED},
                                                                {"Ahead", DIMENSION_LENGTH},
                                                                {"From the centre", DIMENSION_LENGTH},
                                                                {"Share at the border", ""},
                                                                {"Leads by", "time"},
                                                                {"Pairs", ""}};
    const TrackTable *table = &analysis->motion.table;
    fputs("<div class=\"scroll\"><table><tr><th>Animal</th>", stream);
    for (int i = 0; i < ANIMAL_COLUMN_COUNT; i++) {
        fprintf(stream, "<td>%s<br>", columns[i][0]);
        write_element(stream, "small", unit_name(&analysis->motion, columns[i][1]).text);
        fputs("</td>", stream);
    }
    for (size_t animal = 0; animal < table->animal_count && animal < MAX_LISTED; animal++) {
        fputs("</tr>\n<tr>", stream);
        write_element(stream, "th", table->animals[animal].name);
        for (int i = 0; i < ANIMAL_COLUMN_COUNT; i++)
            write_mean(stream, analysis->animals[animal].values[i], 0);
    }
    fputs("</tr></table></div>", stream);
    if (table->animal_count > MAX_LISTED)
        fprintf(stream, "<p>These are the first %d; --animals writes all.</p>", MAX_LISTED);
}

static void write_animal_tables(const Report *report) {
    begin_cards(report, "Each animal", "texts");
    for (size_t i = 0; i < report->count; i++) {
        fputs("<section class=\"card\">", report->stream);
        if (report->count > 1) write_name(report, i, "h3", short_name(report, i));
        write_animals(report->stream, &report->analyses[i]);
        fputs("</section>\n", report->stream);
    }
    fputs("</div>\n", report->stream);
}

static void write_sentence(void *stream, const char *sentence) { write_element(stream, "li", sentence); }

static void write_reading_notes(const Report *report) {
    FILE *stream = report->stream;
    begin_cards(report, "How the tracks were read", "texts");
    for (size_t i = 0; i < report->count; i++) {
        const Analysis *analysis = &report->analyses[i];
        fputs("<section class=\"card\">", stream);
        write_name(report, i, "h3", analysis->name);
        fputs("<ul>", stream);
        analysis_describe(analysis, write_sentence, stream);
        if (analysis->motion.options.scale == 1 && !analysis->motion.table.length_unit[0])
            write_sentence(stream,
                           "Lengths are in the file's own units, which it does not name (see --scale).");
        fputs("</ul></section>\n", stream);
    }
    fputs("</div>\n", stream);
}

void analysis_write_report(FILE *stream, const Analysis *analyses, size_t count,
                           const ReportPreface *preface) {
    const Report report = {stream, analyses, count, preface};
    fputs("<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          stream);
    write_title(&report, "title");
    fprintf(stream, "\n<style>\n%s</style></head>\n<body>\n", style);
    write_title(&report, "h1");
    fprintf(stream, "\n<p>Collective motion, measured by Volery %s.</p>", volery_version());
    if (preface)
        preface->write(stream, preface->user);
    else
        write_summaries(&report);
    for (size_t i = 0; i < FIGURE_SECTIONS; i++) write_section(&report, &figure_sections[i]);
    if (analyses->animals) write_animal_tables(&report);
    write_reading_notes(&report);
    fputs("</body></html>\n", stream);
}
