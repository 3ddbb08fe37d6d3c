/* Tries a function in a copy of the process, to learn whether a library crashes or loops on a user's file. */
#ifndef VOLERY_OS_TRIAL_RUN_H
#define VOLERY_OS_TRIAL_RUN_H

#include <stdio.h>

typedef enum TrialResult {
    TRIAL_RETURNED,
    TRIAL_CRASHED,    /* or ran out of time */
    TRIAL_NOT_STARTED /* errno says why */
} TrialResult;

/* What the function changes in memory is lost. The time is the processor's, so a busy machine does not use it
 * up. Not on Windows, which cannot copy a process. */
TrialResult trial_run(void (*work)(void *context), void *context, unsigned seconds);

typedef struct TrialLimits {
    unsigned seconds;
    size_t bytes; /* of new memory; 0 for any amount */
} TrialLimits;

typedef void TrialStage(void *context, FILE *pipe);

/* The same, where the copy sends its result: `receive` runs in this process meanwhile. */
TrialResult trial_run_piped(TrialStage *send, TrialStage *receive, void *context, TrialLimits limits);

#endif
