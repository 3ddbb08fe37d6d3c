/* The measures of a world, under the names that every output uses. */
#ifndef VOLERY_EXPORT_MEASURES_H
#define VOLERY_EXPORT_MEASURES_H

#include "lib/text/json.h"
#include "volery/measures.h"

enum { MAX_REQUESTED = 15 };

/* The keys of some optional measures, in the order of their table, and then NULL. */
typedef struct OptionalMeasures {
    const char *keys[MAX_REQUESTED + 1];
    bool motion; /* also the statistics of motion, which only a whole run has */
} OptionalMeasures;

/* Adds step, time, count and the measures to `object`, with null for those that are undefined. Of the
 * optional ones it takes those in `requested`, which may be NULL. */
bool measures_to_json(volery_world *world, const char *const *requested, json_t *object, Failure *failure);

#endif
