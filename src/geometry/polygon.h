/* Polygons in their own frame. Consecutive edges lie close together, so bounds over runs of them stand in for
 * a tree. The queries are those of geometry/mesh.h. */
#ifndef VOLERY_GEOMETRY_POLYGON_H
#define VOLERY_GEOMETRY_POLYGON_H

#include "geometry/mesh.h"

/* x and y of each corner. The first corner follows again, and then the bounds of each run. */
typedef struct Polygon {
    const float *corners;
    size_t count;
} Polygon;

/* Counts the points of a checked text, and finds their bounds. */
size_t vl_measure_polygon(const char *text, float low[3], float high[3]);

/* How many floats a polygon takes. */
size_t vl_polygon_size(size_t count);
void vl_read_polygon(const char *text, float *corners);

bool vl_polygon_nearest(Polygon polygon, const float point[3], float reach, float away[3]);
bool vl_polygon_cast(Polygon polygon, const float from[3], const float to[3], MeshHit *hit);

/* By the nonzero winding rule, so the corners may run either way, and the outline may cross itself. */
bool vl_polygon_contains(Polygon polygon, const float point[3]);

#endif
