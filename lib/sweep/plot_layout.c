/* Sorts a sweep's points into the cells of a plot. */
#include "lib/sweep/plot_layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PANELS = 12 };

static bool is_monotonic(const SweepAxis *axis) {
    size_t rises = 0, falls = 0;
    for (size_t i = 1; i < axis->count; i++) {
        rises += axis_number(axis, i) > axis_number(axis, i - 1);
        falls += axis_number(axis, i) < axis_number(axis, i - 1);
    }
    return rises + 1 == axis->count || falls + 1 == axis->count;
}

static bool find_repeats(const SweepAxis *axis, bool *repeats) {
    json_t *seen = json_object();
    bool ok = seen != NULL;
    char buffer[DECIMAL_CAPACITY];
    for (size_t i = 0; ok && i < axis->count; i++)
        ok = json_put(seen, axis_text(axis, i, buffer), json_null());
    *repeats = json_object_size(seen) < axis->count;
    json_decref(seen);
    return ok;
}

bool plot_keys_init(PlotKeys *keys, const SweepPlan *plan) {
    *keys = (PlotKeys){.plan = plan};
    if (plan->table_axes == 0) return true;
    const SweepAxis *first = plan->axes;
    bool repeats = false;
    if (!find_repeats(first, &repeats)) return false;
    keys->rows = (SweepAxis){.key = "row", .count = first->count, .from = 1, .to = (double)first->count};
    keys->rows.numeric = true;
    keys->table = repeats ? &keys->rows : first;
    keys->scattered = repeats || (plan->table_axes > 1 && !is_monotonic(first));
    return true;
}

const SweepAxis *plot_key_at(const PlotKeys *keys, size_t index) {
    const SweepPlan *plan = keys->plan;
    if (keys->table && index == 0) return keys->table;
    if (keys->table) index += plan->table_axes - 1;
    return index < plan->axis_count ? &plan->axes[index] : NULL;
}

static size_t value_index_at(const PlotKeys *keys, const SweepAxis *axis, size_t point) {
    return plan_value_index(keys->plan, point, axis == keys->table ? 0 : (size_t)(axis - keys->plan->axes));
}

static size_t cell_on(const GridSide *side, size_t value_index) {
    const SweepAxis *axis = side->axis;
    if (side->ranks) value_index = side->ranks[value_index];
    if (!axis->list && axis->from > axis->to) value_index = axis->count - 1 - value_index;
    return value_index * side->cells / axis->count;
}

typedef struct RankedValue {
    double value;
    size_t value_index;
} RankedValue;

static int compare_ranked(const void *first, const void *second) {
    double one = ((const RankedValue *)first)->value, other = ((const RankedValue *)second)->value;
    return (one > other) - (one < other);
}

static bool rank_list(GridSide *side) {
    size_t count = side->axis->count;
    RankedValue *sorted = calloc(count, sizeof *sorted);
    side->ranks = sorted ? calloc(count, sizeof *side->ranks) : NULL;
    if (side->ranks) {
        for (size_t value_index = 0; value_index < count; value_index++)
            sorted[value_index] = (RankedValue){axis_number(side->axis, value_index), value_index};
        qsort(sorted, count, sizeof *sorted, compare_ranked);
        for (size_t rank = 0; rank < count; rank++) side->ranks[sorted[rank].value_index] = rank;
    }
    free(sorted);
    return side->ranks != NULL;
}

static bool init_side(GridSide *side, const SweepAxis *axis, size_t max_cells) {
    side->axis = axis;
    side->cells = 1;
    if (!axis) return true;
    side->cells = axis->count < max_cells ? axis->count : max_cells;
    if (axis->list && axis->numeric && !rank_list(side)) return false;
    double counts[MAX_COLUMNS] = {0};
    for (size_t value_index = 0; value_index < axis->count; value_index++) {
        size_t cell = cell_on(side, value_index);
        if (counts[cell]++ == 0) side->names[cell] = axis_text(axis, value_index, side->numbers[cell]);
        double value = axis->numeric ? axis_number(axis, value_index) : (double)cell;
        side->middles[cell] += (value - side->middles[cell]) / counts[cell];
    }
    const char *unit = axis->parameter ? axis->parameter->unit : "";
    snprintf(side->label, sizeof side->label, *unit ? "%s (%s)" : "%s%s", axis->key, unit);
    return true;
}

static bool makes_layers(const PlotLayout *layout, const SweepAxis *axis) {
    return !layout->averaged && axis != layout->x.axis && axis != layout->y.axis && axis->count > 1;
}

static size_t layer_of(const PlotLayout *layout, size_t point) {
    const SweepPlan *plan = layout->plan;
    size_t layer = 0;
    const SweepAxis *axis = NULL;
    for (size_t i = 0; (axis = plot_key_at(layout->keys, i)); i++)
        if (makes_layers(layout, axis))
            layer = layer * axis->count + value_index_at(layout->keys, axis, point);
    return layer * layout->legs + plan_leg(plan, point);
}

static size_t cell_along(const PlotKeys *keys, const GridSide *side, size_t point) {
    return side->axis ? cell_on(side, value_index_at(keys, side->axis, point)) : 0;
}

size_t layout_cell(const PlotLayout *layout, size_t point) {
    size_t row = layer_of(layout, point) * layout->y.cells + cell_along(layout->keys, &layout->y, point);
    return row * layout->x.cells + cell_along(layout->keys, &layout->x, point);
}

static void name_layer(PlotLayout *layout, size_t point) {
    const SweepPlan *plan = layout->plan;
    char *name = layout->layer_names[layer_of(layout, point)], buffer[DECIMAL_CAPACITY];
    if (*name) return;
    const SweepAxis *axis = NULL;
    for (size_t i = 0; (axis = plot_key_at(layout->keys, i)); i++)
        if (makes_layers(layout, axis))
            snprintf(name + strlen(name), LABEL_CAPACITY - strlen(name), "%s%s = %s", *name ? ", " : "",
                     axis->key, axis_text(axis, value_index_at(layout->keys, axis, point), buffer));
    if (plan->spec.ramp)
        snprintf(name + strlen(name), LABEL_CAPACITY - strlen(name), "%s%s", *name ? ", " : "",
                 plan_direction(plan, plan_leg(plan, point)));
}

PlotLayout *layout_create(const PlotKeys *keys, const SweepAxis *x, const SweepAxis *y) {
    const SweepPlan *plan = keys->plan;
    PlotLayout *layout = calloc(1, sizeof *layout);
    if (!layout) return NULL;
    layout->plan = plan;
    layout->keys = keys;
    layout->legs = plan->spec.ramp ? 2 : 1;
    layout->layers = plan->points / x->count / (y ? y->count : 1);
    layout->averaged = layout->layers > (y ? MAX_PANELS : PLOT_COLORS * layout->legs);
    if (layout->averaged) layout->layers = layout->legs;
    if (init_side(&layout->x, x, y ? MAX_CELLS_ACROSS : MAX_COLUMNS) &&
        init_side(&layout->y, y, MAX_CELLS_ACROSS)) {
        layout->cells = layout->layers * layout->y.cells * layout->x.cells;
        layout->means = calloc(3 * layout->cells, sizeof(double));
        layout->drifting = calloc(layout->cells, sizeof(bool));
    }
    if (!layout->means || !layout->drifting) {
        layout_destroy(layout);
        return NULL;
    }
    layout->errors = layout->means + layout->cells;
    layout->counts = layout->errors + layout->cells;
    for (size_t point = 0; point < plan->points; point++) name_layer(layout, point);
    return layout;
}

void layout_destroy(PlotLayout *layout) {
    if (!layout) return;
    free(layout->x.ranks);
    free(layout->y.ranks);
    free(layout->means);
    free(layout->drifting);
    free(layout);
}

/* The results that a result is made from, as a bit for each. */
static uint64_t sources_of(const SweepPlan *plan, size_t result) {
    _Static_assert(SWEEP_MAX_RESULTS <= 64, "a bit for each result");
    const uint64_t polarization = (uint64_t)1 << plan_result(plan, "polarization", "");
    const StateColumns states = plan_states(plan);
    if (result >= states.results[0] && result <= states.results[states.count - 1])
        return polarization | (uint64_t)1 << plan_result(plan, "rotation", "");
    if (result == plan_result(plan, "susceptibility", "") ||
        result == plan_result(plan, "binder_cumulant", ""))
        return polarization;
    return (uint64_t)1 << result;
}

/* Points share their seeds, so their errors need not cancel: a cell takes the mean of them. */
bool layout_fill(PlotLayout *layout, const SweepFolder *folder, size_t result, Failure *failure) {
    memset(layout->means, 0, 3 * layout->cells * sizeof(double));
    memset(layout->drifting, 0, layout->cells * sizeof(bool));
    layout->any_drifting = false;
    const uint64_t sources = sources_of(layout->plan, result);
    for (size_t point = 0; point < layout->plan->points; point++) {
        Estimate estimates[SWEEP_MAX_RESULTS];
        if (!summarize_point(layout->plan, folder, point, estimates, failure)) return false;
        if (isnan(estimates[result].mean)) continue;
        size_t cell = layout_cell(layout, point);
        layout->means[cell] += estimates[result].mean;
        layout->errors[cell] += estimates[result].error;
        layout->counts[cell]++;
        for (size_t source = 0; source < layout->plan->result_count; source++)
            if (sources >> source & 1 && estimates[source].drifting)
                layout->drifting[cell] = layout->any_drifting = true;
    }
    for (size_t cell = 0; cell < layout->cells; cell++) {
        double count = layout->counts[cell] > 0 ? layout->counts[cell] : NAN;
        layout->means[cell] /= count;
        layout->errors[cell] /= count;
    }
    return true;
}
