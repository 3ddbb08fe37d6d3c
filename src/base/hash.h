/* Mixing of 64-bit words, for the state's digest and for the keys of random numbers. */
#ifndef VOLERY_BASE_HASH_H
#define VOLERY_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* Folds a word into a hash, with the finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) + 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebU;
    return hash ^ (hash >> 31);
}

static inline uint64_t hash_double(uint64_t hash, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return hash_word(hash, bits);
}

/* Selects a stream of random numbers. Results depend on these values, so add to the end only. */
typedef enum Purpose {
    PURPOSE_PLACE,
    PURPOSE_HEADING,
    PURPOSE_WANDER,
    PURPOSE_PARTING,
    PURPOSE_SIDE,
    PURPOSE_WAKING,
    PURPOSE_VARIATION,
    PURPOSE_FLEEING,
    PURPOSE_DODGING,
    PURPOSE_ROCKS,
    PURPOSE_ESCAPE,
    PURPOSE_PREDATORS,
    PURPOSE_LEADERS,
    PURPOSE_FORMATION,
    PURPOSE_MODEL,
    PURPOSE_PERCH,
    PURPOSE_PACE,
    PURPOSE_LEVELING,
    PURPOSE_DETOUR
} Purpose;

/* With an agent's id, this gives that agent's random numbers for one purpose in one step. */
static inline uint64_t random_key(uint64_t seed, uint64_t step, Purpose purpose) {
    return hash_word(hash_word(hash_word(0, seed), step), (uint64_t)purpose);
}

#endif
