/* The compiled perch.* parameters. */
#ifndef VOLERY_SCENE_PERCH_H
#define VOLERY_SCENE_PERCH_H

#include "models/traits.h"

typedef struct PerchSettings {
    bool wanted; /* by any species */
    float share[MAX_SPECIES];
    float spacing, height; /* from one another, and from the surface */
    float least_up;        /* the upward part of the steepest perch's normal */
    float stagger, alarm_radius;
} PerchSettings;

#endif
