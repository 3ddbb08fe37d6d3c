/* Stands between the back end and the driver, by replacing entries of a device's table of calls. */
#ifndef TESTS_OPENCL_SPY_H
#define TESTS_OPENCL_SPY_H

#include <volery/volery.h>

typedef struct driver_spy {
    size_t buffers, bytes, launches, calls;
    size_t failing_call; /* counted from 1; all later ones fail too */
    bool full;
    const char *old_text, *new_text; /* a change to the kernels' source */
} driver_spy;

extern driver_spy spy;

void spy_on(volery_device *device);
void pretend_memory(volery_device *device, uint64_t bytes);

/* Builds the kernels anew, and repeats the self-test. */
volery_status test_again(volery_device *device, volery_error *error);

#endif
