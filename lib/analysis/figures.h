/* The figures of a report. Each is drawn once for every recording, as an SVG that fits a phone. */
#ifndef VOLERY_ANALYSIS_FIGURES_H
#define VOLERY_ANALYSIS_FIGURES_H

#include "lib/analysis/analysis.h"

/* One recording's copy of a figure. */
typedef struct Panel {
    FILE *stream;
    const Analysis *analysis;
    const char *title; /* for screen readers; the page shows it above the panels */
    const char *unit;  /* of the figure's quantity */
    size_t color;
    double extent; /* the value that the quantity's scale must reach */
    bool alone;    /* the report has no other recording, so its figures share a row */
} Panel;

typedef struct Figure {
    const char *title, *caption;
    void (*draw)(const Panel *panel);

    /* How far the scale of its quantity must reach for one recording, and that quantity's dimension, as
     * unit_name takes it. Recordings that are alike in both share a scale. NULL if the scale is fixed. */
    double (*extent)(const Analysis *analysis);
    const char *dimension;
    const char *scale; /* what the caption calls that scale */
} Figure;

typedef struct FigureSection {
    const char *title;
    Figure figures[4]; /* those without a title are not there */
} FigureSection;

enum { FIGURE_SECTIONS = 3 };
extern const FigureSection figure_sections[FIGURE_SECTIONS];

#endif
