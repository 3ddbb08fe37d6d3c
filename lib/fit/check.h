/* Turns a posterior into estimates, and flights of the fitted model into misfits and a score. */
#ifndef VOLERY_FIT_CHECK_H
#define VOLERY_FIT_CHECK_H

#include "lib/fit/fit.h"
#include "lib/fit/posterior.h"

void estimate_parameters(Fit *fit, const Point *draws, size_t count);

/* False when out of memory. */
bool check_statistics(Fit *fit, const double observed[STATISTIC_COUNT], double (*flights)[STATISTIC_COUNT],
                      size_t count);

#endif
