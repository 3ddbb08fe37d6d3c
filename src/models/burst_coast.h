/* The burst_coast model's own parameters, as traits, and a fish's memory. */
#ifndef VOLERY_MODELS_BURST_COAST_H
#define VOLERY_MODELS_BURST_COAST_H

#include "models/traits.h"

enum {
    BURST_DURATION = TRAIT_OWN,
    BURST_DURATION_SPREAD,
    BURST_SPEED_SPREAD,
    BURST_KEEP_SPEED,
    BURST_COPY_SPEED,
    BURST_DECAY,
    BURST_ATTRACTION,
    BURST_ATTRACTION_RANGE,
    BURST_COMFORT,
    BURST_ALIGNMENT,
    BURST_ALIGNMENT_RANGE,
    BURST_INFLUENTIAL,
    BURST_WALL,
    BURST_WALL_RANGE
};

/* The state columns: 1 once a fish has taken a step, the time to its next kick, and the speed of its last. */
enum { BURST_STARTED, BURST_WAIT, BURST_PEAK, BURST_STATE_COLUMNS };

enum { BURST_MAX_INFLUENTIAL = 4 };

#endif
