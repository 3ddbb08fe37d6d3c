/* Differential evolution Markov chains (ter Braak 2006): each jumps by the difference between two others. */
#include "lib/fit/posterior.h"

#include <math.h>

enum { BURN_IN_STAGES = 3, GENERATIONS_PER_DIMENSION = 4, LONG_JUMP_PERIOD = 10 };

typedef struct Chains {
    const Emulator *emulator;
    Random *random;
    Point points[POSTERIOR_CHAINS];
    double levels[POSTERIOR_CHAINS]; /* their log-likelihoods */
} Chains;

static size_t pick(Random *random, size_t count) { return (size_t)(random_uniform(random) * (double)count); }

static size_t lowest_chain(const Chains *chains) {
    size_t lowest = 0;
    for (size_t i = 1; i < POSTERIOR_CHAINS; i++)
        if (chains->levels[i] < chains->levels[lowest]) lowest = i;
    return lowest;
}

/* At the likeliest of the points that were flown. */
static void start_chains(Chains *chains) {
    const TrainingSet *training = chains->emulator->training;
    for (size_t i = 0; i < training->count; i++) {
        const double level = emulator_log_likelihood(chains->emulator, &training->points[i]);
        const size_t chain = i < POSTERIOR_CHAINS ? i : lowest_chain(chains);
        if (i >= POSTERIOR_CHAINS && level <= chains->levels[chain]) continue;
        chains->points[chain] = training->points[i];
        chains->levels[chain] = level;
    }
}

static void advance(Chains *chains, size_t generations) {
    const size_t dimensions = chains->emulator->region.dimensions;
    const double usual_scale = 2.38 / sqrt(2 * (double)dimensions);
    for (size_t move = 0; move < generations * POSTERIOR_CHAINS; move++) {
        const size_t own = move % POSTERIOR_CHAINS;
        const Point *
            from = &chains->points[(own + 1 + pick(chains->random, POSTERIOR_CHAINS - 1)) % POSTERIOR_CHAINS],
           *to = &chains->points[(own + 1 + pick(chains->random, POSTERIOR_CHAINS - 1)) % POSTERIOR_CHAINS];
        /* A whole difference can reach another mode. */
        const double scale = pick(chains->random, LONG_JUMP_PERIOD) == 0
                                 ? 1
                                 : usual_scale * (0.2 + random_uniform(chains->random));
        Point proposal = chains->points[own];
        for (size_t k = 0; k < dimensions; k++) proposal.at[k] += scale * (to->at[k] - from->at[k]);
        const double level = emulator_log_likelihood(chains->emulator, &proposal);
        if (!(level - chains->levels[own] > portable_log(random_uniform(chains->random)))) continue;
        chains->points[own] = proposal;
        chains->levels[own] = level;
    }
}

/* A chain that lags far below the others is stuck, and restarts from one of them. */
static void rescue_stragglers(Chains *chains) {
    double sorted[POSTERIOR_CHAINS];
    memcpy(sorted, chains->levels, sizeof sorted);
    qsort(sorted, POSTERIOR_CHAINS, sizeof *sorted, compare_doubles);
    const double least = sorted[POSTERIOR_CHAINS * 3 / 4] - 4 - (double)chains->emulator->region.dimensions;
    for (size_t chain = 0; chain < POSTERIOR_CHAINS; chain++)
        while (chains->levels[chain] < least) {
            const size_t other = pick(chains->random, POSTERIOR_CHAINS);
            chains->points[chain] = chains->points[other];
            chains->levels[chain] = chains->levels[other];
        }
}

static void burn_in(Chains *chains) {
    start_chains(chains);
    for (int stage = 0; stage < BURN_IN_STAGES; stage++) {
        advance(chains, GENERATIONS_PER_DIMENSION * chains->emulator->region.dimensions);
        rescue_stragglers(chains);
    }
}

static bool explains_recording(const Chains *chains) {
    for (size_t chain = 0; chain < POSTERIOR_CHAINS; chain++)
        if (emulator_distance2(chains->emulator, &chains->points[chain]) <= chains->emulator->largest_usual)
            return true;
    return false;
}

void posterior_sample(Emulator *emulator, bool thorough, Random *random, Point draws[POSTERIOR_DRAWS]) {
    Chains chains = {.emulator = emulator, .random = random};
    burn_in(&chains);
    emulator->robust = !explains_recording(&chains);
    if (emulator->robust) burn_in(&chains);
    const size_t spacing = thorough ? 2 * emulator->region.dimensions : 1 + emulator->region.dimensions / 4;
    for (size_t drawn = 0; drawn < POSTERIOR_DRAWS; drawn += POSTERIOR_CHAINS) {
        advance(&chains, spacing);
        memcpy(draws + drawn, chains.points, sizeof chains.points);
    }
}
