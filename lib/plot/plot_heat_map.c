/* Draws heat maps side by side, with one colour bar. */
#include "lib/plot/plot_frame.h"

#include <math.h>

enum { BAR_WIDTH = 14, BAR_STEPS = 64, PANEL_GAP = 16, PANEL_HEADING = 22, ATTRIBUTES_CAPACITY = 48 };

typedef struct HeatMapContext {
    FILE *stream;
    const HeatMap *map;
    Scale x, y, color;
} HeatMapContext;

/* From deep violet through teal to yellow, rising evenly in lightness so that it also reads in grey. A
 * diverging scale runs from blue through pale grey to red. */
static void colormap_fill(const PlotAxis *axis, double share, char attributes[ATTRIBUTES_CAPACITY]) {
    static const double diverging[][3] = {{30, 70, 150},   {70, 130, 195}, {160, 195, 225}, {238, 238, 236},
                                          {240, 180, 150}, {210, 100, 70}, {150, 25, 35}};
    static const double rising[][3] = {{56, 22, 92},   {62, 72, 140},  {44, 116, 146}, {32, 156, 138},
                                       {84, 192, 112}, {172, 216, 68}, {252, 232, 60}};
    const double(*stops)[3] = axis->diverging ? diverging : rising;
    const int last = (int)(sizeof rising / sizeof *rising) - 1;
    double place = fmin(fmax(share, 0), 1) * last;
    int below = (int)fmin(place, last - 1);
    unsigned color = 0;
    for (int part = 0; part < 3; part++) {
        double low = stops[below][part], high = stops[below + 1][part];
        color = color << 8 | (unsigned)lround(low + (place - below) * (high - low));
    }
    snprintf(attributes, ATTRIBUTES_CAPACITY, "fill=\"#%06x\"", color);
}

static void cell_fill(const Scale *color, double value, char attributes[ATTRIBUTES_CAPACITY]) {
    const PlotAxis *axis = color->axis;
    if (!axis->name_count) {
        colormap_fill(axis, (scale_pixel(color, value) - color->from) / (color->to - color->from),
                      attributes);
        return;
    }
    size_t index = (size_t)fmin(fabs(value), 1e9);
    if (axis->colors && index < axis->name_count) index = axis->colors[index];
    snprintf(attributes, ATTRIBUTES_CAPACITY, "fill=\"%s\"", plot_color(index));
}

/* Adjacent cells share one rounded edge, so that no seam shows. */
static double edge(const Scale *scale, size_t index, size_t count) {
    return round(10 * (scale->from + (scale->to - scale->from) * (double)index / (double)count)) / 10;
}

static void draw_cells(const HeatMapContext *context, const double *values) {
    const size_t columns = context->map->columns, rows = context->map->rows;
    fputs("<g shape-rendering=\"crispEdges\">\n", context->stream);
    for (size_t cell = 0; cell < columns * rows; cell++) {
        if (!scale_accepts(&context->color, values[cell])) continue;
        size_t column = cell % columns, row = cell / columns;
        double left = edge(&context->x, column, columns), top = edge(&context->y, row + 1, rows);
        char attributes[ATTRIBUTES_CAPACITY];
        cell_fill(&context->color, values[cell], attributes);
        plot_rectangle(context->stream, left, top, edge(&context->x, column + 1, columns) - left,
                       edge(&context->y, row, rows) - top, attributes);
    }
    fputs("</g>\n", context->stream);
    plot_rectangle(context->stream, context->x.from, context->y.to, context->x.to - context->x.from,
                   context->y.from - context->y.to,
                   "fill=\"none\" stroke=\"currentColor\" stroke-opacity=\".6\"");
}

/* Dark on light, to show on any cell. */
static void draw_rings(const HeatMapContext *context, const bool *ringed) {
    const size_t columns = context->map->columns, rows = context->map->rows;
    const double width = (context->x.to - context->x.from) / (double)columns;
    const double height = (context->y.from - context->y.to) / (double)rows,
                 radius = fmin(0.3 * fmin(width, height), 8);
    for (size_t cell = 0; cell < columns * rows; cell++) {
        if (!ringed[cell]) continue;
        const double x = edge(&context->x, cell % columns, columns) + width / 2;
        const double y = edge(&context->y, cell / columns, rows) - height / 2;
        plot_ring(context->stream, x, y, radius, "stroke=\"#fff\" stroke-width=\"3\"");
        plot_ring(context->stream, x, y, radius, "stroke=\"#20242b\" stroke-width=\"1.2\"");
    }
}

/* Dark lines and letters with a light rim show on any cell. */
static void draw_overlay(const HeatMapContext *context) {
    const HeatMap *map = context->map;
    for (size_t i = 0; i < map->region_count; i++) {
        const PlotRegion *region = &map->regions[i];
        double left = scale_pixel(&context->x, region->left), top = scale_pixel(&context->y, region->top);
        double width = scale_pixel(&context->x, region->right) - left;
        double height = scale_pixel(&context->y, region->bottom) - top;
        plot_rectangle(context->stream, left, top, width, height, "fill=\"none\" stroke=\"#fff\"");
        plot_rectangle(context->stream, left, top, width, height,
                       "fill=\"none\" stroke=\"#20242b\" stroke-dasharray=\"4 3\"");
        plot_text(
            context->stream, left + width / 2, top + 15, 1.3 * width,
            "text-anchor=\"middle\" font-size=\"12\" fill=\"#20242b\" stroke=\"#fff\" stroke-width=\"3\" "
            "stroke-linejoin=\"round\" paint-order=\"stroke\"",
            region->label);
    }
    if (map->arrow)
        fprintf(context->stream, "<path d=\"M%s %sm0-9l6 16-6-4-6 4z\" fill=\"#fff\" stroke=\"#20242b\"/>\n",
                plot_pixels((context->x.from + context->x.to) / 2).text,
                plot_pixels((context->y.from + context->y.to) / 2).text);
}

/* The bar runs along the colour scale's pixels, and begins at `side` on the other axis. */
static void fill_bar(const HeatMapContext *context, double side, bool upright) {
    const Scale *color = &context->color;
    size_t names = color->axis->name_count, steps = names ? names : BAR_STEPS;
    fputs("<g shape-rendering=\"crispEdges\">\n", context->stream);
    for (size_t step = 0; step < steps; step++) {
        char attributes[ATTRIBUTES_CAPACITY];
        if (names)
            cell_fill(color, (double)step, attributes);
        else
            colormap_fill(color->axis, ((double)step + 0.5) / BAR_STEPS, attributes);
        const double from = edge(color, step, steps), to = edge(color, step + 1, steps);
        if (upright)
            plot_rectangle(context->stream, side, to, BAR_WIDTH, from - to, attributes);
        else
            plot_rectangle(context->stream, from, side, to - from, BAR_WIDTH, attributes);
    }
    fputs("</g>\n", context->stream);
}

static void draw_bar(const HeatMapContext *context, double left) {
    const Scale *color = &context->color;
    fill_bar(context, left, true);
    plot_ticks_beside(context->stream, color, left + BAR_WIDTH, 1);
    plot_upright_text(context->stream, left + BAR_WIDTH + 28 + scale_widest_tick(color),
                      (color->from + color->to) / 2, color->from - color->to + 60, color->axis->label);
}

static Scale scale_of_cells(const PlotAxis *axis, size_t cells, int ticks) {
    Scale scale = scale_begin(axis);
    scale_include(&scale, axis->least);
    scale_fit(&scale, cells > 1 ? 0.5 / (double)(cells - 1) : 0, ticks);
    return scale;
}

static void draw_panel(const HeatMapContext *context, size_t panel) {
    const HeatMap *map = context->map;
    const size_t first = panel * map->columns * map->rows;
    draw_cells(context, map->values + first);
    if (map->ringed) draw_rings(context, map->ringed + first);
    draw_overlay(context);
}

static void draw_label_below(FILE *stream, const Scale *scale, double y) {
    plot_ticks_below(stream, scale, y);
    plot_text(stream, (scale->from + scale->to) / 2, y + 39, scale->to - scale->from,
              "text-anchor=\"middle\" font-size=\"14\"", scale->axis->label);
}

/* The left margin is the same for most ticks, so that maps side by side line up. */
static void draw_compact(HeatMapContext *context, const PlotPage *page) {
    enum { USUAL_TICK_WIDTH = 28, LABELS_HEIGHT = 48 };
    FILE *stream = context->stream;
    Scale *x = &context->x, *y = &context->y;
    context->color.from = x->from = page->margin + 28.5 + fmax(scale_widest_tick(y), USUAL_TICK_WIDTH);
    context->color.to = x->to = page->width - page->margin - 8.5;
    y->to = page->heading + 6.5;
    y->from = y->to + x->to - x->from;
    const double bar = y->from + LABELS_HEIGHT + 6;

    plot_begin(stream, page, bar + BAR_WIDTH + LABELS_HEIGHT);
    draw_panel(context, 0);
    plot_ticks_beside(stream, y, x->from, -1);
    plot_upright_text(stream, page->margin + 11, (y->from + y->to) / 2, y->from - y->to, y->axis->label);
    draw_label_below(stream, x, y->from);
    fill_bar(context, bar, false);
    draw_label_below(stream, &context->color, bar + BAR_WIDTH);
    plot_end(stream);
}

void plot_heat_map(FILE *stream, const HeatMap *map) {
    size_t across = map->panels > 4 || map->panels == 3 ? 3 : 1 + (map->panels > 1);
    size_t down = map->panels ? (map->panels + across - 1) / across : 1, cells = map->columns * map->rows;
    int ticks = map->compact ? 5 : 10 - 2 * (int)across;
    HeatMapContext context = {stream, map, scale_of_cells(&map->x, map->columns, ticks),
                              scale_of_cells(&map->y, map->rows, ticks), scale_begin(&map->color)};
    for (size_t cell = 0; cell < map->panels * cells; cell++)
        scale_include(&context.color, map->values[cell]);
    scale_fit(&context.color, 0, map->compact ? 3 : 5);
    const PlotPage page = plot_page(map->title, map->subtitle, map->compact);
    if (map->compact) {
        draw_compact(&context, &page);
        return;
    }

    double left = PLOT_MARGIN + 32.5 + scale_widest_tick(&context.y);
    double bar = PLOT_WIDTH - PLOT_MARGIN - 30 - scale_widest_tick(&context.color) - BAR_WIDTH;
    double pitch = floor((bar - left) / (double)across), width = pitch - PANEL_GAP;
    double height = round(width * (across == 1 ? 0.72 : 0.9));
    double gap = map->panel_names ? PANEL_HEADING + 8 : 8;
    double top = page.heading + gap - 1.5;
    double bottom = top + (double)down * (height + gap) - gap;
    context.color.from = fmin(bottom, top + 400);
    context.color.to = top;

    plot_begin(stream, &page, bottom + 40 + PLOT_MARGIN);
    for (size_t panel = 0; panel < map->panels; panel++) {
        size_t column = panel % across, row = panel / across;
        context.x.from = left + (double)column * pitch;
        context.x.to = context.x.from + width;
        context.y.to = top + (double)row * (height + gap);
        context.y.from = context.y.to + height;
        draw_panel(&context, panel);
        if (map->panel_names)
            plot_text(stream, context.x.from, context.y.to - 7, 1.15 * width, "font-size=\"12\"",
                      map->panel_names[panel]);
        if (column == 0) plot_ticks_beside(stream, &context.y, left, -1);
        if (panel + across >= map->panels) plot_ticks_below(stream, &context.x, context.y.from);
    }
    plot_text(stream, (left + bar - PANEL_GAP) / 2, bottom + 42, bar - left,
              "text-anchor=\"middle\" font-size=\"14\"", map->x.label);
    plot_upright_text(stream, left - 21.5 - scale_widest_tick(&context.y), (top + bottom) / 2,
                      bottom - top + 60, map->y.label);
    draw_bar(&context, bar);
    plot_end(stream);
}
