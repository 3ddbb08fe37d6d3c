/* Plots as SVG: curves with error bars, and heat maps.
 *
 * A plot has its own background, which follows the viewer's dark mode. Any text may be NULL, and is escaped.
 * Values that are not finite are skipped. Check the stream for write errors. */
#ifndef VOLERY_PLOT_PLOT_H
#define VOLERY_PLOT_PLOT_H

#include <stdbool.h>
#include <stdio.h>

/* All zeros is an axis that fits the data. */
typedef struct PlotAxis {
    const char *label;
    double least, most; /* if they differ, it spans at least these */
    bool logarithmic;
    bool diverging;           /* a colour scale that is pale in its middle */
    const char *const *names; /* for categories, which stand at 0, 1, 2... */
    size_t name_count;
    const size_t *colors; /* of the categories that fill a heat map; NULL takes the colours in order */
} PlotAxis;

typedef enum PlotStyle {
    PLOT_JOINED,   /* points, and a line through them */
    PLOT_DASHED,   /* hollow points, and a dashed line */
    PLOT_POINTS,   /* no line */
    PLOT_LINE,     /* no points; errors are a band */
    PLOT_FILLED,   /* a closed line with a translucent fill */
    PLOT_REFERENCE /* a grey dotted line, for theory */
} PlotStyle;

enum { PLOT_COLORS = 8 };

/* A series' colour, which shows on light and dark paper. */
const char *plot_color(size_t index);

/* A flock's state, such as "milling", has one colour in every plot. */
size_t plot_state_color(const char *state);

typedef struct PlotSeries {
    const char *name;            /* for the legend */
    const double *x, *y, *error; /* `error` may be NULL */
    size_t count;
    PlotStyle style;
    size_t color;       /* picks the marker too */
    const bool *ringed; /* the points to draw a ring round; may be NULL */
} PlotSeries;

/* A line across the plot where `from` equals `to`, and otherwise a band. */
typedef struct PlotGuide {
    const char *label;
    double from, to;
    bool upright; /* the values are of x */
} PlotGuide;

typedef struct Curves {
    const char *title, *subtitle;
    PlotAxis x, y;
    const PlotSeries *series;
    size_t series_count;
    const PlotGuide *guides;
    size_t guide_count;
    bool compact; /* narrow enough for a phone; the title is not drawn, since the page has its own */
    bool tall;    /* a compact plot as high as a compact heat map */
} Curves;

void plot_curves(FILE *stream, const Curves *curves);

/* An outline over the cells of a heat map, in the values of its axes. */
typedef struct PlotRegion {
    const char *label;
    double left, right, bottom, top;
} PlotRegion;

typedef struct HeatMap {
    const char *title, *subtitle;
    PlotAxis x, y; /* names, or else `least` and `most` at the middles of the first and last cells */
    PlotAxis color;
    size_t columns, rows, panels;
    const double *values;           /* panel after panel, each in rows from the bottom */
    const bool *ringed;             /* the cells to draw a ring in; may be NULL */
    const char *const *panel_names; /* may be NULL */
    const PlotRegion *regions;
    size_t region_count;
    bool compact; /* as for curves: one square panel, with the colour bar below it */
    bool arrow;   /* at the middle of each panel, pointing up */
} HeatMap;

void plot_heat_map(FILE *stream, const HeatMap *map);

/* Writes text escaped for SVG or HTML. */
void plot_escape(FILE *stream, const char *text);

#endif
