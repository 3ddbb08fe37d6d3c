/* Names the units of a recording's measures. */
#ifndef VOLERY_ANALYSIS_UNITS_H
#define VOLERY_ANALYSIS_UNITS_H

#include "lib/analysis/motion.h"

/* The dimension of a measure, spelled as in the core's table: "length", "length/time", or "" for none. */
#define DIMENSION_LENGTH "length"
#define DIMENSION_SPEED "length/time"
#define DIMENSION_ACCELERATION "length/time^2"

/* It may hold text from the user's file. */
typedef struct UnitName {
    char text[48];
} UnitName;

/* Such as "m" or "px/s", or "units/frame" where the file states none. Empty for a pure number. */
UnitName unit_name(const Motion *motion, const char *dimension);

/* Of the column `time`: "s", "frame", or "time unit" for the file's own. */
const char *time_unit_name(const Motion *motion);

#endif
