/* Chooses the plots that suit a sweep's keys, and labels them. */
#include "lib/sweep/plot_layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A list of numbers that spans this ratio gets a logarithmic axis. */
enum { LOGARITHMIC_RATIO = 30 };

typedef struct PlotContext {
    const SweepPlan *plan;
    SweepFolder *folder;
    PlotLayout *layout;
    const char *ending; /* of the file's name */
    const char *title;
} PlotContext;

/* For the result that the layout holds. */
static const char *format_subtitle(const PlotContext *context, char subtitle[2 * LABEL_CAPACITY]) {
    const SweepSpec *spec = &context->plan->spec;
    const PlotLayout *layout = context->layout;
    const SweepAxis *models = plan_axis(context->plan, "model");
    char model[64] = "", boids[64] = "", warmup[64] = "";
    if (!models) snprintf(model, sizeof model, "%s; ", volery_scene_text(spec->scene, "model"));
    if (!plan_axis(context->plan, "count") && plan_boids(context->plan, 0) > 0)
        snprintf(boids, sizeof boids, "N = %.0f; ", plan_boids(context->plan, 0));
    if (spec->warmup > 0) snprintf(warmup, sizeof warmup, " after %" PRIu64, spec->warmup);
    snprintf(subtitle, 2 * (size_t)LABEL_CAPACITY,
             "%s%smean%s of %" PRIu64 " run%s of %" PRIu64 " steps%s%s%s", model, boids,
             layout->y.axis ? "" : " ± standard error", spec->repeats, spec->repeats > 1 ? "s" : "",
             spec->steps, warmup, layout->any_drifting ? "; ringed: still drifting" : "",
             layout->averaged ? "; other keys averaged" : "");
    return subtitle;
}

static PlotAxis axis_of_result(const char *name, char label[LABEL_CAPACITY]) {
    const char *unit = "";
    const volery_parameter *measure = NULL;
    for (size_t i = 0; (measure = volery_measure_at(i)); i++)
        if (strcmp(measure->key, name) == 0) unit = measure->unit;
    for (size_t i = 0; (measure = volery_optional_measure_at(i)); i++)
        if (strcmp(measure->key, name) == 0) unit = measure->unit;
    for (int i = 0; i < STATISTIC_COUNT; i++)
        if (strcmp(statistic_rows[i].key, name) == 0) unit = statistic_rows[i].dimension;
    snprintf(label, LABEL_CAPACITY, *unit ? "%s (%s)" : "%s%s", name, unit);
    bool is_share = strcmp(name, "polarization") == 0 || strcmp(name, "rotation") == 0;
    return (PlotAxis){.label = label, .most = is_share ? 1 : 0};
}

static PlotAxis axis_of_side(const GridSide *side, bool for_cells) {
    PlotAxis axis = {.label = side->label};
    double least = side->middles[0], most = side->middles[side->cells - 1];
    if (!side->axis->numeric || (for_cells && side->axis->list)) {
        axis.names = side->names;
        axis.name_count = side->cells;
    } else {
        axis.least = least;
        axis.most = most;
        axis.logarithmic = side->axis->list && least > 0 && most >= LOGARITHMIC_RATIO * least;
    }
    return axis;
}

static bool save(const PlotContext *context, const char *name, const Curves *curves, const HeatMap *map,
                 Failure *failure) {
    char file[LABEL_CAPACITY];
    snprintf(file, sizeof file, "%s%s", name, context->ending);
    FILE *stream = folder_begin_file(context->folder, failure);
    if (!stream) return false;
    if (curves) plot_curves(stream, curves);
    if (map) plot_heat_map(stream, map);
    return folder_end_file(context->folder, stream, file, true, failure);
}

static bool save_map(const PlotContext *context, const char *name, PlotAxis color, const double *values,
                     Failure *failure) {
    const PlotLayout *layout = context->layout;
    const char *names[MAX_LAYERS];
    for (size_t layer = 0; layer < layout->layers; layer++) names[layer] = layout->layer_names[layer];
    char subtitle[2 * LABEL_CAPACITY];
    HeatMap map = {.title = context->title,
                   .subtitle = format_subtitle(context, subtitle),
                   .x = axis_of_side(&layout->x, true),
                   .y = axis_of_side(&layout->y, true),
                   .color = color,
                   .columns = layout->x.cells,
                   .rows = layout->y.cells,
                   .panels = layout->layers,
                   .values = values,
                   .ringed = layout->drifting,
                   .panel_names = layout->layers > 1 ? names : NULL};
    return save(context, name, NULL, &map, failure);
}

static PlotSeries series_of(const PlotLayout *layout, size_t layer) {
    PlotStyle style = layer % layout->legs == 1 ? PLOT_DASHED : PLOT_JOINED;
    size_t first = layer * layout->x.cells;
    const bool joined =
        layout->x.axis->numeric && !(layout->x.axis == layout->keys->table && layout->keys->scattered);
    return (PlotSeries){.name = layout->layers > 1 ? layout->layer_names[layer] : NULL,
                        .x = layout->x.middles,
                        .y = layout->means + first,
                        .error = layout->errors + first,
                        .ringed = layout->drifting + first,
                        .count = layout->x.cells,
                        .style = joined || style == PLOT_DASHED ? style : PLOT_POINTS,
                        .color = layout->layers == layout->legs ? layer : layer / layout->legs};
}

/* The polarization of random headings, for each curve whose count differs from the one before. */
static size_t add_floors(const PlotLayout *layout, double *floors, PlotSeries *series) {
    const size_t columns = layout->x.cells;
    for (size_t point = 0; point < layout->plan->points; point++)
        floors[layout_cell(layout, point)] = 1 / sqrt(plan_boids(layout->plan, point));
    size_t count = 0;
    for (const double *floor = floors; floor < floors + layout->cells; floor += columns)
        if (isfinite(floor[columns - 1]) && (count == 0 || floor[0] != series[count - 1].y[0])) {
            series[count] = (PlotSeries){.name = count == 0 ? "1/√N: random headings" : NULL,
                                         .x = layout->x.middles,
                                         .y = floor,
                                         .count = columns,
                                         .style = PLOT_REFERENCE};
            count++;
        }
    return count;
}

static bool save_curves(const PlotContext *context, const char *name, PlotAxis y, const PlotSeries *series,
                        size_t count, Failure *failure) {
    char subtitle[2 * LABEL_CAPACITY];
    Curves curves = {.title = context->title,
                     .subtitle = format_subtitle(context, subtitle),
                     .x = axis_of_side(&context->layout->x, false),
                     .y = y,
                     .series = series,
                     .series_count = count};
    return save(context, name, &curves, NULL, failure);
}

static bool plot_result(const PlotContext *context, size_t result, Failure *failure) {
    PlotLayout *layout = context->layout;
    const char *name = plan_result_name(context->plan, result);
    char label[LABEL_CAPACITY];
    PlotAxis axis = axis_of_result(name, label);
    if (!layout_fill(layout, context->folder, result, failure)) return false;
    if (layout->y.axis) return save_map(context, name, axis, layout->means, failure);
    PlotSeries series[2 * MAX_LAYERS];
    double floors[MAX_LAYERS * MAX_COLUMNS] = {0};
    size_t count = 0;
    for (; count < layout->layers; count++) series[count] = series_of(layout, count);
    if (strcmp(name, "polarization") == 0) count += add_floors(layout, floors, series + count);
    return save_curves(context, name, axis, series, count, failure);
}

/* The phase diagram: the state in which each cell spent most time. */
static bool map_states(const PlotContext *context, const StateColumns *states, Failure *failure) {
    PlotLayout *layout = context->layout;
    double *largest = calloc(2 * layout->cells, sizeof *largest);
    if (!largest) return OUT_OF_MEMORY(failure);
    double *commonest = largest + layout->cells;
    for (size_t cell = 0; cell < layout->cells; cell++) commonest[cell] = NAN;
    bool ok = true;
    for (size_t state = 0; ok && state < states->count; state++) {
        ok = layout_fill(layout, context->folder, states->results[state], failure);
        for (size_t cell = 0; ok && cell < layout->cells; cell++)
            if (layout->means[cell] > largest[cell]) {
                largest[cell] = layout->means[cell];
                commonest[cell] = (double)state;
            }
    }
    size_t colors[MAX_STATES];
    for (size_t state = 0; state < states->count; state++)
        colors[state] = plot_state_color(states->names[state]);
    PlotAxis color = {
        .label = "commonest state", .names = states->names, .name_count = states->count, .colors = colors};
    ok = ok && save_map(context, "state", color, commonest, failure);
    free(largest);
    return ok;
}

/* For one key: the share of time in each state, and on a ramp in each direction. */
static bool plot_shares(const PlotContext *context, const StateColumns *states, Failure *failure) {
    PlotLayout *layout = context->layout;
    PlotSeries series[2 * MAX_STATES];
    char names[2 * MAX_STATES][2 * LABEL_CAPACITY];
    double values[2 * MAX_STATES][2][MAX_COLUMNS];
    size_t count = 0;
    for (size_t state = 0; state < states->count; state++) {
        if (!layout_fill(layout, context->folder, states->results[state], failure)) return false;
        for (size_t leg = 0; leg < layout->legs; leg++, count++) {
            PlotSeries *one = &series[count];
            *one = series_of(layout, leg);
            snprintf(names[count], sizeof *names, one->name ? "%s, %s" : "%s%s", states->names[state],
                     layout->layer_names[leg]);
            one->name = names[count];
            one->y = memcpy(values[count][0], one->y, one->count * sizeof(double));
            one->error = memcpy(values[count][1], one->error, one->count * sizeof(double));
            one->color = plot_state_color(states->names[state]);
        }
    }
    return save_curves(context, "state", (PlotAxis){.label = "share of time", .most = 1}, series, count,
                       failure);
}

static bool plot_results(const PlotContext *context, bool with_states, Failure *failure) {
    const StateColumns states = plan_states(context->plan);
    for (size_t result = 0; result < context->plan->result_count; result++) {
        bool is_share = result >= states.results[0] && result <= states.results[states.count - 1];
        if (is_quantity(context->plan, result) && !is_share && !plot_result(context, result, failure))
            return false;
    }
    if (!with_states) return true;
    return context->layout->y.axis ? map_states(context, &states, failure)
                                   : plot_shares(context, &states, failure);
}

static bool plot_all(const PlotKeys *keys, SweepFolder *folder, const SweepAxis *x, const SweepAxis *y,
                     bool extra, Failure *failure) {
    const SweepPlan *plan = keys->plan;
    PlotContext context = {.plan = plan, .folder = folder, .ending = extra ? "-curves.svg" : ".svg"};
    context.layout = layout_create(keys, x, y);
    if (!context.layout) return OUT_OF_MEMORY(failure);
    context.title = volery_scene_text(plan->spec.scene, "title");
    bool ok = (extra && context.layout->averaged) || plot_results(&context, !extra, failure);
    layout_destroy(context.layout);
    return ok;
}

/* The key with the most values, or the first of such. */
static const SweepAxis *longest_besides(const PlotKeys *keys, const SweepAxis *taken) {
    const SweepAxis *longest = NULL, *axis = NULL;
    for (size_t i = 0; (axis = plot_key_at(keys, i)); i++)
        if (axis != taken && (!longest || axis->count > longest->count)) longest = axis;
    return longest;
}

bool write_plots(const SweepPlan *plan, SweepFolder *folder, Failure *failure) {
    PlotKeys keys;
    if (!plot_keys_init(&keys, plan)) return OUT_OF_MEMORY(failure);
    const SweepAxis *x = plan->spec.ramp ? &plan->axes[plan->axis_count - 1] : longest_besides(&keys, NULL);
    if (!x) return true;
    const SweepAxis *y = longest_besides(&keys, x);
    if (y && y->count == 1) y = NULL;
    return plot_all(&keys, folder, x, y, false, failure) &&
           (!y || plot_all(&keys, folder, x, NULL, true, failure));
}
