/* Draws parameters from the posterior that an emulator gives, for a prior that is even over the ranges. */
#ifndef VOLERY_FIT_POSTERIOR_H
#define VOLERY_FIT_POSTERIOR_H

#include "lib/fit/emulator.h"
#include "lib/statistics/portable_maths.h"

enum { POSTERIOR_CHAINS = 48, POSTERIOR_DRAWS = 25 * POSTERIOR_CHAINS };

/* Makes the emulator robust first, if no parameters explain the recording. `thorough` is for the last round.
 */
void posterior_sample(Emulator *emulator, bool thorough, Random *random, Point draws[POSTERIOR_DRAWS]);

#endif
