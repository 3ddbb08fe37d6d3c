/* Who follows whom, by the delay at which two animals' headings agree best (Nagy et al. 2010). */
#ifndef VOLERY_ANALYSIS_LEADERSHIP_H
#define VOLERY_ANALYSIS_LEADERSHIP_H

#include "lib/import/track_table.h"
#include "lib/os/array.h"

typedef struct Heading {
    int64_t frame; /* counted in strides */
    double along[3];
} Heading;

/* By how many frames the second animal's headings come after the first's; NaN unless they agree well at one
 * delay. Each array holds Headings by rising frame. */
double directional_delay(const Array *first, const Array *second);

/* Each animal is compared with up to twice this many others: all of them, unless the recording is large. */
size_t leadership_offsets(const TrackTable *table);

#endif
