/* Turns the measures of a recording into plots. */
#include "lib/analysis/figures.h"

#include "lib/analysis/units.h"
#include "lib/plot/plot.h"

#include <math.h>

enum { MAX_TIMES = 150, MAX_MARKED_TIMES = 30, DENSITY_SIDE = 40, BINS = 40, LABEL_CAPACITY = 96 };
enum { RESPONSE_CELLS = RESPONSE_SIDE * RESPONSE_SIDE, TRACES = 3, TRACE_FRAMES = 64 };
enum { DENSITY_CELLS = DENSITY_SIDE * DENSITY_SIDE, MAP_CELLS = MAP_SIDE * MAP_SIDE };

#define LOW_ORDER 0.35
#define HIGH_ORDER 0.65

typedef struct Label {
    char text[LABEL_CAPACITY];
} Label;

static Label with_unit(const char *quantity, const char *unit) {
    Label label;
    snprintf(label.text, sizeof label.text, unit[0] ? "%s (%s)" : "%s%s", quantity, unit);
    return label;
}

/* Smooths a square grid of counts with a 1-2-1 kernel along each axis. */
static void smooth_grid(const double *counts, int side, double *cells) {
    for (int cell = 0; cell < side * side; cell++) {
        double sum = 0, weights = 0;
        for (int neighbor = 0; neighbor < 9; neighbor++) {
            int up = neighbor / 3 - 1, across = neighbor % 3 - 1, row = cell / side + up,
                column = cell % side + across;
            if (row < 0 || row >= side || column < 0 || column >= side) continue;
            double weight = (2 - abs(up)) * (2 - abs(across));
            sum += weight * counts[row * side + column];
            weights += weight;
        }
        cells[cell] = sum / weights;
    }
}

static double largest_of(const double *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) largest = fmax(largest, values[i]);
    return largest;
}

static size_t density_cell(double order) { return (size_t)fmin(order * DENSITY_SIDE, DENSITY_SIDE - 1); }

/* In percent of the frames. A cell that no frame comes near is NaN. */
static void find_order_density(const Analysis *analysis, double cells[DENSITY_CELLS]) {
    const double *polarization = analysis_column(analysis, "polarization")->values;
    const double *rotation = analysis_column(analysis, "rotation")->values;
    double counts[DENSITY_CELLS] = {0}, frames = 0;
    for (size_t row = 0; row < analysis->frames_used; row++) {
        if (isnan(polarization[row])) continue;
        counts[density_cell(rotation[row]) * DENSITY_SIDE + density_cell(polarization[row])]++;
        frames++;
    }
    smooth_grid(counts, DENSITY_SIDE, cells);
    for (size_t cell = 0; cell < DENSITY_CELLS; cell++)
        cells[cell] = cells[cell] > 0 ? 100 * cells[cell] / frames : NAN;
}

static double order_density_extent(const Analysis *analysis) {
    double cells[DENSITY_CELLS];
    find_order_density(analysis, cells);
    return largest_of(cells, DENSITY_CELLS);
}

/* On the explorer's axes: polarization across, and rotation up. */
static void draw_order_density(const Panel *panel) {
    static const PlotRegion states[] = {{"polarized", HIGH_ORDER, 1, 0, LOW_ORDER},
                                        {"milling", 0, LOW_ORDER, HIGH_ORDER, 1},
                                        {"swarm", 0, LOW_ORDER, 0, LOW_ORDER}};
    const double edge = 0.5 / DENSITY_SIDE;
    double cells[DENSITY_CELLS];
    find_order_density(panel->analysis, cells);
    const double faintest = panel->extent / 100;
    for (size_t cell = 0; cell < DENSITY_CELLS; cell++)
        if (cells[cell] < faintest) cells[cell] = faintest;
    plot_heat_map(panel->stream, &(HeatMap){.title = panel->title,
                                            .x = {.label = "Polarization", .least = edge, .most = 1 - edge},
                                            .y = {.label = "Rotation", .least = edge, .most = 1 - edge},
                                            .color = {.label = "Frames in a cell (%)",
                                                      .least = faintest,
                                                      .most = panel->extent,
                                                      .logarithmic = true},
                                            .columns = DENSITY_SIDE,
                                            .rows = DENSITY_SIDE,
                                            .panels = 1,
                                            .values = cells,
                                            .regions = states,
                                            .region_count = sizeof states / sizeof *states,
                                            .compact = true});
}

static void find_neighbor_density(const Analysis *analysis, double cells[MAP_CELLS]) {
    double mean = 0;
    for (int cell = 0; cell < MAP_CELLS; cell++) mean += analysis->samples.map[cell] / MAP_CELLS;
    smooth_grid(analysis->samples.map, MAP_SIDE, cells);
    for (int cell = 0; cell < MAP_CELLS; cell++) cells[cell] = mean > 0 ? cells[cell] / mean : NAN;
}

static double neighbor_density_extent(const Analysis *analysis) {
    double cells[MAP_CELLS];
    find_neighbor_density(analysis, cells);
    return largest_of(cells, MAP_CELLS);
}

/* A square map round an animal, with `side` cells each way. */
static void draw_map(const Panel *panel, const double *cells, size_t side, PlotAxis color) {
    const Analysis *analysis = panel->analysis;
    const double spacing = analysis->samples.unit > 0 ? analysis->samples.unit : 1;
    const double edge = spacing * MAP_REACH * (1 - 1 / (double)side);
    const UnitName unit = unit_name(&analysis->motion, DIMENSION_LENGTH);
    const Label across = with_unit(
        analysis->motion.table.dimensions == 3 ? "From the line of travel" : "Left to right", unit.text);
    const Label along = with_unit("Behind to ahead", unit.text);
    plot_heat_map(panel->stream, &(HeatMap){.title = panel->title,
                                            .x = {.label = across.text, .least = -edge, .most = edge},
                                            .y = {.label = along.text, .least = -edge, .most = edge},
                                            .color = color,
                                            .columns = side,
                                            .rows = side,
                                            .panels = 1,
                                            .values = cells,
                                            .compact = true,
                                            .arrow = true});
}

static void draw_neighbor_density(const Panel *panel) {
    double cells[MAP_CELLS];
    find_neighbor_density(panel->analysis, cells);
    draw_map(panel, cells, MAP_SIDE,
             (PlotAxis){.label = "Density (1 is the map's mean)", .most = panel->extent});
}

/* A cell with too few neighbours is NaN. Returns the size of the largest mean. */
static double find_responses(const Analysis *analysis, bool forward, double cells[RESPONSE_CELLS]) {
    enum { MIN_NEIGHBORS = 20 };
    double largest = 0;
    for (int cell = 0; cell < RESPONSE_CELLS; cell++) {
        const Response *sums = &analysis->samples.responses[cell];
        cells[cell] =
            sums->count >= MIN_NEIGHBORS ? (forward ? sums->forward : sums->rightward) / sums->count : NAN;
        largest = fmax(largest, fabs(cells[cell]));
    }
    return largest;
}

static void draw_responses(const Panel *panel, bool forward) {
    double cells[RESPONSE_CELLS];
    (void)find_responses(panel->analysis, forward, cells);
    const Label label = with_unit(forward ? "Slower to faster" : "Left to right", panel->unit);
    const double extent = panel->extent > 0 ? panel->extent : 1;
    draw_map(panel, cells, RESPONSE_SIDE,
             (PlotAxis){.label = label.text, .least = -extent, .most = extent, .diverging = true});
}

static double turning_extent(const Analysis *analysis) {
    return find_responses(analysis, false, (double[RESPONSE_CELLS]){0});
}
static double speeding_extent(const Analysis *analysis) {
    return find_responses(analysis, true, (double[RESPONSE_CELLS]){0});
}
static void draw_turning(const Panel *panel) { draw_responses(panel, false); }
static void draw_speeding(const Panel *panel) { draw_responses(panel, true); }

/* The speeds of a few animals from the middle of the recording on, where bursts and glides show. */
static size_t trace_speeds(const Analysis *analysis, double speeds[TRACES][TRACE_FRAMES]) {
    const TrackTable *table = &analysis->motion.table;
    const size_t first = table->frame_count > TRACE_FRAMES ? (table->frame_count - TRACE_FRAMES) / 2 : 0;
    const TrackedFrame *frame = &table->frames[first];
    const size_t traces = frame->count < TRACES ? frame->count : TRACES;
    for (size_t trace = 0; trace < traces; trace++) {
        TrackCursor cursor = {first, frame->first + trace * frame->count / traces};
        bool tracked = true;
        for (size_t i = 0; i < TRACE_FRAMES; i++, tracked = tracked && track_cursor_step(table, &cursor, 1))
            speeds[trace][i] = tracked ? motion_speed(&analysis->motion, cursor) : NAN;
    }
    return traces;
}

static double traces_extent(const Analysis *analysis) {
    double speeds[TRACES][TRACE_FRAMES], largest = 0;
    for (size_t trace = trace_speeds(analysis, speeds); trace-- > 0;)
        largest = fmax(largest, largest_of(speeds[trace], TRACE_FRAMES));
    return largest;
}

static void draw_traces(const Panel *panel) {
    double speeds[TRACES][TRACE_FRAMES], frames[TRACE_FRAMES];
    PlotSeries series[TRACES];
    const size_t traces = trace_speeds(panel->analysis, speeds);
    for (size_t i = 0; i < TRACE_FRAMES; i++) frames[i] = (double)i;
    for (size_t trace = 0; trace < traces; trace++)
        series[trace] = (PlotSeries){
            .x = frames, .y = speeds[trace], .count = TRACE_FRAMES, .style = PLOT_LINE, .color = trace};
    const Label label = with_unit("Speed", panel->unit);
    plot_curves(panel->stream, &(Curves){.title = panel->title,
                                         .x = {.label = "Frames"},
                                         .y = {.label = label.text, .most = panel->extent},
                                         .series = series,
                                         .series_count = traces,
                                         .tall = true,
                                         .compact = true});
}

static double percentile(const Array *sorted, size_t percent) {
    return ((const double *)sorted->items)[sorted->count * percent / 100];
}

/* A little past the 99th percentile. It stops short of a long tail, from a stray or a tracker's jumps, which
 * would squash the rest into a few bins. */
static double histogram_extent(const Array *sorted) {
    enum { MAX_MEDIANS = 5 };
    if (sorted->count == 0) return 0;
    const double bulk = fmax(MAX_MEDIANS * median_above_zero(sorted), percentile(sorted, 80));
    return fmin(1.1 * percentile(sorted, 99), bulk);
}

static double speeds_extent(const Analysis *analysis) { return histogram_extent(&analysis->samples.speeds); }
static double spacings_extent(const Analysis *analysis) {
    return histogram_extent(&analysis->samples.spacings);
}

static void draw_histogram(const Panel *panel, const Array *samples, const char *quantity) {
    enum { CORNERS = 2 * BINS + 2 };
    const double width = (panel->extent > 0 ? panel->extent : 1) / BINS;
    double x[CORNERS], y[CORNERS] = {0}, beyond = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const double bin = ((const double *)samples->items)[i] / width;
        *(bin < BINS ? &y[2 * (size_t)bin + 1] : &beyond) += 100 / (double)samples->count;
    }
    for (size_t bin = 0; bin <= BINS; bin++) {
        x[2 * bin] = x[2 * bin + 1] = (double)bin * width;
        if (bin > 0) y[2 * bin] = y[2 * bin - 1];
    }
    const Label label = with_unit(quantity, panel->unit);
    Label note;
    snprintf(note.text, sizeof note.text, "%.0f %% lie beyond", beyond);
    const PlotGuide limit = {note.text, BINS * width, BINS * width, true};
    const PlotSeries series = {.x = x, .y = y, .count = CORNERS, .style = PLOT_FILLED, .color = panel->color};
    plot_curves(panel->stream, &(Curves){.title = panel->title,
                                         .x = {.label = label.text},
                                         .y = {.label = "Positions in a bin (%)", .most = 1},
                                         .series = &series,
                                         .series_count = 1,
                                         .guides = &limit,
                                         .guide_count = beyond > 1,
                                         .tall = panel->alone,
                                         .compact = true});
}

static void draw_speeds(const Panel *panel) {
    draw_histogram(panel, &panel->analysis->samples.speeds, "Speed");
}

static void draw_spacings(const Panel *panel) {
    draw_histogram(panel, &panel->analysis->samples.spacings, "Nearest neighbour");
}

/* Shows a time as (time - start) / unit, so that neither a date nor a week of seconds crowds the ticks. */
typedef struct TimeAxis {
    double start, unit;
    Label label;
} TimeAxis;

static TimeAxis choose_time_axis(const Analysis *analysis) {
    static const struct {
        const char *name;
        double seconds;
    } longer[] = {{"min", 60}, {"h", 3600}, {"days", 86400}};
    const double *times = analysis->columns[TIME_COLUMN].values;
    const double duration = times[analysis->frames_used - 1] - times[0];
    const char *name = time_unit_name(&analysis->motion);
    const bool seconds = strcmp(name, "s") == 0;
    TimeAxis axis = {.start = fabs(times[0]) > 100 * duration ? times[0] : 0, .unit = 1};
    for (size_t i = 0; seconds && i < sizeof longer / sizeof *longer && duration >= 5 * longer[i].seconds;
         i++) {
        name = longer[i].name;
        axis.unit = longer[i].seconds;
    }
    const bool shifted = axis.start != 0;
    axis.label = analysis->motion.timed ? with_unit(shifted ? "Time since the start" : "Time", name)
                                        : with_unit(shifted ? "Frames since the start" : "Frame", "");
    return axis;
}

/* A long series as the mean and the standard deviation of blocks of frames. */
typedef struct TimeSeries {
    double time[2 * MAX_TIMES], mean[2 * MAX_TIMES], spread[2 * MAX_TIMES];
} TimeSeries;

static void summarize_block(const double *values, size_t count, double *mean, double *spread) {
    double sum = 0, squares = 0, defined = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i])) continue;
        sum += values[i];
        defined++;
    }
    *mean = defined > 0 ? sum / defined : NAN;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i])) squares += pow(values[i] - *mean, 2);
    *spread = defined > 0 ? sqrt(squares / defined) : NAN;
}

static PlotSeries downsample_column(TimeSeries *trace, const Analysis *analysis, const char *key,
                                    size_t color) {
    const double *values = analysis_column(analysis, key)->values;
    const double *frames = analysis->columns[FRAME_COLUMN].values,
                 *times = analysis->columns[TIME_COLUMN].values;
    const size_t used = analysis->frames_used, block_size = (used - 1) / MAX_TIMES + 1;
    const double longest_gap = (double)block_size * (double)analysis->motion.table.frame_stride;
    const TimeAxis axis = choose_time_axis(analysis);
    size_t count = 0;
    for (size_t first = 0; first < used; first += block_size, count++) {
        if (first > 0 && frames[first] - frames[first - 1] > longest_gap) { /* NaN breaks the line */
            trace->time[count] = trace->mean[count] = trace->spread[count] = NAN;
            count++;
        }
        const size_t end = first + block_size < used ? first + block_size : used;
        trace->time[count] = ((times[first] + times[end - 1]) / 2 - axis.start) / axis.unit;
        summarize_block(values + first, end - first, &trace->mean[count], &trace->spread[count]);
    }
    return (PlotSeries){.x = trace->time,
                        .y = trace->mean,
                        .error = block_size > 1 ? trace->spread : NULL,
                        .count = count,
                        .style = count <= MAX_MARKED_TIMES ? PLOT_JOINED : PLOT_LINE,
                        .color = color};
}

static void plot_against_time(const Panel *panel, PlotAxis y, const PlotSeries *series, size_t count) {
    const TimeAxis axis = choose_time_axis(panel->analysis);
    plot_curves(panel->stream, &(Curves){.title = panel->title,
                                         .x = {.label = axis.label.text},
                                         .y = y,
                                         .series = series,
                                         .series_count = count,
                                         .compact = true});
}

static void draw_order_series(const Panel *panel) {
    const Analysis *analysis = panel->analysis;
    TimeSeries traces[2];
    PlotSeries series[3] = {
        downsample_column(&traces[0], analysis, "polarization", plot_state_color("polarized")),
        downsample_column(&traces[1], analysis, "rotation", plot_state_color("milling"))};
    const double chance = 1 / sqrt(fmax(analysis_statistic(analysis, "count"), 1));
    const double ends[] = {traces[0].time[0], traces[0].time[series[0].count - 1]},
                 level[] = {chance, chance};
    series[0].name = "polarization";
    series[1].name = "rotation";
    series[2] = (PlotSeries){.x = ends, .y = level, .count = 2, .style = PLOT_REFERENCE};
    plot_against_time(panel, (PlotAxis){.label = "Order (0 to 1)", .most = 1}, series, 3);
}

static double series_extent(const Analysis *analysis, const char *key) {
    TimeSeries trace;
    return largest_of(trace.mean, downsample_column(&trace, analysis, key, 0).count);
}

static void draw_series(const Panel *panel, const char *key, const char *quantity) {
    TimeSeries trace;
    const PlotSeries series = downsample_column(&trace, panel->analysis, key, panel->color);
    const Label label = with_unit(quantity, panel->unit);
    plot_against_time(panel, (PlotAxis){.label = label.text, .most = panel->extent}, &series, 1);
}

static double speed_extent(const Analysis *analysis) { return series_extent(analysis, "mean_speed"); }
static double spacing_extent(const Analysis *analysis) { return series_extent(analysis, "nearest_neighbor"); }
static double count_extent(const Analysis *analysis) { return series_extent(analysis, "count"); }
static void draw_speed_series(const Panel *panel) { draw_series(panel, "mean_speed", "Speed"); }
static void draw_spacing_series(const Panel *panel) { draw_series(panel, "nearest_neighbor", "Distance"); }
static void draw_count_series(const Panel *panel) { draw_series(panel, "count", "Animals"); }

const FigureSection figure_sections[FIGURE_SECTIONS] = {
    {"Over the whole recording",
     {{"Polarization and rotation",
       "Outside the three boxes (Tunstr\u00f8m et al. 2013), a group is in transition.", draw_order_density,
       order_density_extent, "", "colour scale"},
      {"Where the neighbours are", "Around an animal that heads up the page, out to three spacings.",
       draw_neighbor_density, neighbor_density_extent, "", "colour scale"},
      {"Speed", "Of single animals in single frames.", draw_speeds, speeds_extent, DIMENSION_SPEED, "scale"},
      {"Spacing", "From each animal to its nearest neighbour.", draw_spacings, spacings_extent,
       DIMENSION_LENGTH, "scale"}}},
    {"Single animals",
     {{"Turning", "An animal's mean sideways acceleration, against where a neighbour is.", draw_turning,
       turning_extent, DIMENSION_ACCELERATION, "colour scale"},
      {"Speeding", "Its mean acceleration along its heading, against where a neighbour is.", draw_speeding,
       speeding_extent, DIMENSION_ACCELERATION, "colour scale"},
      {"Speed from frame to frame", "Three animals, in the middle of the recording.", draw_traces,
       traces_extent, DIMENSION_SPEED, "scale"}}},
    {"Over time",
     {{"Order", "The dotted line is the level of random headings, 1/\u221aN.", draw_order_series, NULL, "",
       NULL},
      {"Mean speed", "A band is one standard deviation of nearby frames.", draw_speed_series, speed_extent,
       DIMENSION_SPEED, "scale"},
      {"Mean spacing", "To the nearest neighbour.", draw_spacing_series, spacing_extent, DIMENSION_LENGTH,
       "scale"},
      {"Animals", "All that have a position.", draw_count_series, count_extent, "", "scale"}}}};
