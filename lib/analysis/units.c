/* Derives units from what a file states, and from --fps and --scale. */
#include "lib/analysis/units.h"

#include <stdio.h>
#include <string.h>

static const char *length_unit_name(const Motion *motion) {
    if (motion->options.scale != 1) return "scaled units";
    return motion->table.length_unit[0] ? motion->table.length_unit : "units";
}

static const char *file_time_unit(const TrackTable *table) {
    return table->time_unit ? table->time_unit : "time unit";
}

const char *time_unit_name(const Motion *motion) {
    if (motion->options.fps > 0) return "s";
    return motion->timed ? file_time_unit(&motion->table) : "frame";
}

/* A file's own velocities keep its unit of time, whatever --fps says. */
UnitName unit_name(const Motion *motion, const char *dimension) {
    UnitName name = {""};
    if (strcmp(dimension, DIMENSION_LENGTH) == 0)
        snprintf(name.text, sizeof name.text, "%s", length_unit_name(motion));
    if (strcmp(dimension, DIMENSION_SPEED) == 0)
        snprintf(name.text, sizeof name.text, "%s/%s", length_unit_name(motion),
                 motion->table.velocity ? file_time_unit(&motion->table) : time_unit_name(motion));
    if (strcmp(dimension, DIMENSION_ACCELERATION) == 0)
        snprintf(name.text, sizeof name.text, "%.30s/%.12s", unit_name(motion, DIMENSION_SPEED).text,
                 time_unit_name(motion));
    if (strcmp(dimension, "time") == 0) snprintf(name.text, sizeof name.text, "%s", time_unit_name(motion));
    if (strcmp(dimension, "degrees") == 0) snprintf(name.text, sizeof name.text, "degrees");
    if (strcmp(dimension, "degrees/time") == 0)
        snprintf(name.text, sizeof name.text, "degrees/%s", time_unit_name(motion));
    return name;
}
