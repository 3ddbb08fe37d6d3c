/* The benchmark of a device, which checks it too. */
#include "apps/cli/bench/bench.h"

#include <math.h>

void setup_device(const Bench *bench, Trials *trials) {
    static const size_t factors[] = {1, 10, 40};
    if (bench->yardstick.program[0]) add_trial(bench, trials, "yardstick", time_yardstick);
    add_trial(bench, trials, "baseline", time_baseline);
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        Trial *on_cpu = add_engine(bench, trials, "cpu");
        on_cpu->device = NULL;
        on_cpu->count *= factors[i];
        if (bench->device) add_engine(bench, trials, "device")->count *= factors[i];
    }
    for (int i = 0; i < trials->count; i++) trials->list[i].steps = (bench->steps + 9) / 10;
}

bool compare_device(const Trials *trials, const Trial *trial, json_t *row) {
    return compare_with_plain_c(trials, trial, row) &&
           put_figure(row, "ns_per_boid", trial_nanoseconds(trial)) &&
           put_figure(row, "device_bytes_per_boid",
                      trial->device ? trial->device_bytes / (double)trial->count : NAN) &&
           json_put(row, "same_hash",
                    trial->device ? json_boolean(trial->hash == trial[-1].hash) : json_null());
}
