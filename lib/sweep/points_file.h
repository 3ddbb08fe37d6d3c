/* Reads the table of --points: a column for each key, and a row for each point. */
#ifndef VOLERY_SWEEP_POINTS_FILE_H
#define VOLERY_SWEEP_POINTS_FILE_H

#include "lib/sweep/axis.h"

/* The table of a SweepSpec, with each value checked alone; NULL on failure. */
json_t *points_file_read(const char *path, Failure *failure);

#endif
