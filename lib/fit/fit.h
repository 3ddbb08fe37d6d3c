/* Fits one candidate to a recording, in rounds of flights. Each round is a sweep, so it runs on any threads
 * or ranks, and has a journal. The same seed gives the same result everywhere. */
#ifndef VOLERY_FIT_FIT_H
#define VOLERY_FIT_FIT_H

#include "lib/fit/candidate.h"

enum { MIN_FIT_FLIGHTS = 500, MAX_FIT_FLIGHTS = 100000, MAX_CANDIDATES = 16 };

#define FIT_METHOD                                                                                           \
    "Bayesian synthetic likelihood (Wood 2010; Price et al. 2018), emulated in sequential rounds"

typedef struct ParameterEstimate {
    double value, low, high; /* the posterior's median, and its 90 % interval */
    double places[3];        /* of those in the range, from 0 to 1 */
    bool determined;         /* the interval is at most a third of the range */
    const char *edge;        /* "low" or "high" if the estimate is at that end of the range; else NULL */
} ParameterEstimate;

/* A statistic of the fitted model, over flights with fresh seeds. NaN where it is undefined. */
typedef struct StatisticCheck {
    double median, low, high; /* 90 % of the flights lie between these */
    double variance;          /* on the scale on which it is compared */
    bool fitted, misfit;
} StatisticCheck;

typedef struct Fit {
    Candidate candidate;
    size_t flights, rounds;
    ParameterEstimate estimates[MAX_FREE];
    StatisticCheck checks[STATISTIC_COUNT];
    size_t misfit_count;
    bool robust;         /* no parameters explain the recording, and the estimates are a compromise */
    bool converged;      /* if not, more flights would find a nearer match and narrower intervals */
    double score;        /* how far its flights are from the recording; lower is better */
    volery_scene *scene; /* with the estimates */
} Fit;

/* Flies all the runs of a plan, and gives each one's statistics. */
typedef bool FlightRunner(void *user, const SweepPlan *plan, double (*results)[STATISTIC_COUNT],
                          Failure *failure);

/* Checks that the candidate can be flown in its ranges, and settles the number of flights. */
bool fit_prepare(Fit *fit, const FitRecording *recording, size_t flights, Failure *failure);
bool fit_run(Fit *fit, const FitRecording *recording, FlightRunner *runner, void *user, Failure *failure);
void fit_free(Fit *fit);

/* Sorts fits by score, the best first. */
void fits_rank(Fit *fits, size_t count);

/* What `volery fit --json` prints, for fits that are ranked. NULL if out of memory. */
json_t *fits_summary(const Fit *fits, size_t count, const FitRecording *recording);

/* The page that shows them, with the animals beside a flight of the best. Check the stream for write errors.
 */
bool fits_write_report(FILE *stream, const Fit *fits, size_t count, const FitRecording *recording,
                       Failure *failure);

/* One sentence on whether the model explains the recording. */
typedef struct Verdict {
    char text[500];
} Verdict;
Verdict fit_verdict(const Fit *fit);

/* What a reader must know of an estimate, such as "undetermined"; empty if nothing. */
const char *estimate_remark(const ParameterEstimate *estimate);

#endif
