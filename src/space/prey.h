/* The nearest boid to a predator, as every search for it agrees on it. */
#ifndef VOLERY_SPACE_PREY_H
#define VOLERY_SPACE_PREY_H

#include "space/point_query.h"

typedef struct Prey {
    Neighbor nearest;
    uint32_t id; /* UINT32_MAX for none */
} Prey;

#define NO_PREY ((Prey){.nearest.distance2 = FLT_MAX, .id = UINT32_MAX})

static inline void keep_nearer_prey(void *kept, const void *offered) {
    Prey *prey = kept;
    const Prey *other = offered;
    const float mine = prey->nearest.distance2, theirs = other->nearest.distance2;
    if (theirs < mine || (theirs == mine && other->id < prey->id)) *prey = *other;
}

#endif
