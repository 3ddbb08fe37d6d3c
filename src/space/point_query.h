/* The agents near one point, handed over one at a time, for the code that is not wide. */
#ifndef VOLERY_SPACE_POINT_QUERY_H
#define VOLERY_SPACE_POINT_QUERY_H

#include "space/grid.h"

typedef struct Neighbor {
    uint32_t agent; /* its sorted row */
    float offset[3], distance2;
    unsigned rules;
} Neighbor;

#if !ON_DEVICE
typedef void NeighborVisitor(void *context, const Neighbor *neighbor);

/* Those closer than `radius`, in no set order. On a torus the point must be inside the box. */
typedef void PointQueryKernel(const Grid *grid, const float point[3], float radius, NeighborVisitor *visitor,
                              void *context);
PointQueryKernel KERNEL(vl_point_query);
#endif

#endif
