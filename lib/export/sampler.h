/* Which steps of a flight count for its statistics. `run` and `sweep` share this, so that they agree. */
#ifndef VOLERY_EXPORT_SAMPLER_H
#define VOLERY_EXPORT_SAMPLER_H

#include "lib/export/id_order.h"
#include "lib/export/measures.h"
#include "lib/statistics/motion_statistics.h"
#include "lib/text/json.h"

typedef struct Sampler {
    volery_statistics *statistics;
    uint64_t warm_at, every;
    bool sampled;
    MotionStatistics *motion; /* or NULL */
    IdOrder order;
} Sampler;

/* Skips `warmup` steps from now, and then samples after each step that is a multiple of `every`. Call
 * sampler_close afterwards, even on failure. */
bool sampler_open(Sampler *sampler, const volery_world *world, uint64_t warmup, uint64_t every,
                  const OptionalMeasures *request, Failure *failure);

/* To be called after every step, those of the warm-up too. */
bool sampler_after_step(Sampler *sampler, volery_world *world, Failure *failure);

/* Call after the last step. A run that passed its warm-up but has no sample gets one of its last step. */
bool sampler_finish(Sampler *sampler, volery_world *world, Failure *failure);

/* As volery_statistics_at. With `motion`, the statistics of motion that the core lacks come last. `statistic`
 * gets which of those it is, or STATISTIC_COUNT. */
const char *result_name_at(const volery_statistics *statistics, bool motion, size_t index,
                           Statistic *statistic);
const char *sampler_result_at(const Sampler *sampler, size_t index, double *value);

/* How far the result of that name drifted, for is_drift; NaN for a result that is no measure. */
double sampler_drift(const Sampler *sampler, const char *name);
static inline bool is_drift(double drift) { return drift > 1 || drift < -1; }

/* Adds each result to `object`, with null for those that are undefined. */
bool sampler_to_json(const Sampler *sampler, json_t *object, Failure *failure);
void sampler_close(Sampler *sampler);

#endif
