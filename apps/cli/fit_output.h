/* What a fit leaves in its folder, and what it prints. */
#ifndef VOLERY_CLI_FIT_OUTPUT_H
#define VOLERY_CLI_FIT_OUTPUT_H

#include "apps/cli/options.h"
#include "lib/fit/fit.h"

/* Before the first flight: refuses a folder in which a file would be lost. */
bool fit_output_check(const Options *options, const Fit *fits, size_t count, Failure *failure);

/* For fits that are ranked. */
bool fit_output_write(const Options *options, const Fit *fits, size_t count, const FitRecording *recording,
                      Failure *failure);

#endif
