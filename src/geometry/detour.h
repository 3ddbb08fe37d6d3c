/* The way round whatever lies between an agent and where it is bound. */
#ifndef VOLERY_GEOMETRY_DETOUR_H
#define VOLERY_GEOMETRY_DETOUR_H

#include "geometry/obstacles.h"

typedef struct DetourQuery {
    float position[3], heading[3];
    float offset[3]; /* to the destination */
    float arrival;   /* a surface as near as this to the destination is not in the way */
    float reach;     /* how far the agent looks */
    float margin;    /* how far it would keep from an edge */
    float whisker;   /* how far it feels for an edge beside a free way, if at all */
    uint64_t key;    /* for random numbers */
    uint32_t id;
} DetourQuery;

/* False if the straight way is free and needs no veer. Otherwise `way` gets a unit vector to fly along. */
bool vl_find_detour(const Obstacles *obstacles, const DetourQuery *query, float way[3]);

#endif
