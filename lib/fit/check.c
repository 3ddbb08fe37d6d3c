/* Quantiles of the posterior, and the check of the estimate on fresh seeds. */
#include "lib/fit/check.h"

#include <math.h>

/* As shares of a parameter's range. */
#define WIDEST_DETERMINED (1.0 / 3)
#define EDGE 0.05

/* Standard deviations. With two dozen statistics, fewer would often accuse the right model. */
#define MISFIT_DEVIATIONS 4

/* What a statistic adds to the score where the recording has it, and the flights do not. */
#define UNDEFINED_SCORE 1

static double quantile(const double *sorted, size_t count, double share) {
    return sorted[(size_t)(share * (double)(count - 1) + 0.5)];
}

void estimate_parameters(Fit *fit, const Point *draws, size_t count) {
    for (size_t k = 0; k < fit->candidate.free_count; k++) {
        const FreeParameter *parameter = &fit->candidate.free[k];
        double sorted[POSTERIOR_DRAWS];
        for (size_t i = 0; i < count; i++) sorted[i] = draws[i].at[k];
        qsort(sorted, count, sizeof *sorted, compare_doubles);
        const double middle = quantile(sorted, count, 0.5), low = quantile(sorted, count, 0.05),
                     high = quantile(sorted, count, 0.95);
        ParameterEstimate *estimate = &fit->estimates[k];
        *estimate = (ParameterEstimate){.value = free_parameter_value(parameter, middle),
                                        .low = free_parameter_value(parameter, low),
                                        .high = free_parameter_value(parameter, high),
                                        .places = {middle, low, high}};
        estimate->determined = high - low <= WIDEST_DETERMINED || estimate->low == estimate->high;
        if ((estimate->determined ? low : middle) < EDGE || estimate->value == parameter->low)
            estimate->edge = "low";
        if ((estimate->determined ? high : middle) > 1 - EDGE || estimate->value == parameter->high)
            estimate->edge = "high";
    }
}

/* Only the flights on the recording's side of the median count as scatter. A few that broke up would
 * otherwise excuse a model that is never as tight as the animals. */
static bool is_misfit(const double *sorted, size_t count, double observed) {
    const double median = quantile(sorted, count, 0.5), miss = observed - median;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        if ((sorted[i] - median) * miss > 0) squares += (sorted[i] - median) * (sorted[i] - median);
    return fabs(miss) > fmax(TOLERANCE, MISFIT_DEVIATIONS * sqrt(2 * squares / (double)count)) &&
           (observed < sorted[0] || observed > sorted[count - 1]);
}

/* Of sorted values, on the statistic's scale. Returns the continuous ranked probability score (Gneiting and
 * Raftery 2007), which is the distance to the observation, less a credit for honest scatter. */
static double judge(StatisticCheck *check, const double *sorted, size_t count, double observed) {
    double mean = 0, variance = 0, score = 0;
    for (size_t i = 0; i < count; i++) mean += sorted[i] / (double)count;
    for (size_t i = 0; i < count; i++) {
        variance += (sorted[i] - mean) * (sorted[i] - mean) / (double)count;
        score += fabs(sorted[i] - observed) - (sorted[i] - mean) * (2 * (double)i + 1) / (double)count;
    }
    check->variance = variance;
    check->misfit = is_misfit(sorted, count, observed);
    return score / (double)count;
}

bool check_statistics(Fit *fit, const double observed[STATISTIC_COUNT], double (*flights)[STATISTIC_COUNT],
                      size_t count) {
    double *sorted = calloc(count, sizeof *sorted), scores = 0, scored = 0;
    if (!sorted) return false;
    for (Statistic which = 0; which < STATISTIC_COUNT; which++) {
        StatisticCheck *check = &fit->checks[which];
        const double target = statistic_to_scale(which, observed[which]);
        size_t defined = 0;
        for (size_t i = 0; i < count; i++)
            if (!isnan(statistic_to_scale(which, flights[i][which]))) sorted[defined++] = flights[i][which];
        qsort(sorted, defined, sizeof *sorted, compare_doubles);
        check->median = defined ? quantile(sorted, defined, 0.5) : NAN;
        check->low = defined ? quantile(sorted, defined, 0.05) : NAN;
        check->high = defined ? quantile(sorted, defined, 0.95) : NAN;
        if (isnan(target)) continue;
        for (size_t i = 0; i < defined; i++) sorted[i] = statistic_to_scale(which, sorted[i]);
        check->misfit = true;
        scores += defined ? judge(check, sorted, defined, target) : UNDEFINED_SCORE;
        scored++;
        fit->misfit_count += check->misfit;
    }
    fit->score = scores / scored;
    free(sorted);
    return true;
}
