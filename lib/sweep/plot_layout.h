/* Maps a sweep's points to a bounded number of a plot's cells. Points that share a cell are
 * averaged. */
#ifndef VOLERY_SWEEP_PLOT_LAYOUT_H
#define VOLERY_SWEEP_PLOT_LAYOUT_H

#include "lib/plot/plot.h"
#include "lib/sweep/reports.h"

enum { MAX_COLUMNS = 200, MAX_CELLS_ACROSS = 80, MAX_LAYERS = 2 * PLOT_COLORS, LABEL_CAPACITY = 256 };

/* The keys that vary independently. A table counts as one: its first column, or its row numbers if that
 * column repeats a value. It must not be copied. */
typedef struct PlotKeys {
    const SweepPlan *plan;
    const SweepAxis *table; /* or NULL */
    SweepAxis rows;
    bool scattered; /* the table's points lie on no curve, so no line joins them */
} PlotKeys;

/* False when out of memory. */
bool plot_keys_init(PlotKeys *keys, const SweepPlan *plan);

/* NULL past the last. */
const SweepAxis *plot_key_at(const PlotKeys *keys, size_t index);

/* A key along one side of a plot. Its cells rise with its values, if those are numbers. */
typedef struct GridSide {
    const SweepAxis *axis; /* NULL makes one cell */
    size_t cells;
    size_t *ranks; /* of a list's numbers; otherwise NULL */
    double middles[MAX_COLUMNS];
    const char *names[MAX_COLUMNS];
    char numbers[MAX_COLUMNS][DECIMAL_CAPACITY];
    char label[LABEL_CAPACITY];
} GridSide;

/* A layer is a curve or a panel: a value for each key that is on no side, and a direction. */
typedef struct PlotLayout {
    const SweepPlan *plan;
    const PlotKeys *keys;
    GridSide x, y;
    size_t legs, layers;
    bool averaged; /* the keys that are on no side would make too many layers */
    char layer_names[MAX_LAYERS][LABEL_CAPACITY];
    size_t cells; /* in all the layers, each in rows */
    double *means, *errors, *counts;
    bool *drifting, any_drifting; /* a cell drifts if one of its points does */
} PlotLayout;

/* `y` is NULL for curves. NULL when out of memory. */
PlotLayout *layout_create(const PlotKeys *keys, const SweepAxis *x, const SweepAxis *y);
void layout_destroy(PlotLayout *layout);

size_t layout_cell(const PlotLayout *layout, size_t point);

/* Fills the means, errors and drifts with one result. */
bool layout_fill(PlotLayout *layout, const SweepFolder *folder, size_t result, Failure *failure);

#endif
