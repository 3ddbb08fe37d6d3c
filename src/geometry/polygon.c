/* Reads polygons, and finds the nearest point, the first crossing and the side of a point. */
#include "geometry/polygon.h"

#include <float.h>

#include "base/exact.h"
#include "base/parameter.h"
#include "geometry/vec64.h"
#include "simd/wide.h"

enum { RUN = 32 };

/* Edges overlap by this share of their length, so that nothing passes between two of them. */
#define CORNER_OVERLAP 1e-9

size_t vl_measure_polygon(const char *text, float low[3], float high[3]) {
    size_t count = 0;
    low[2] = high[2] = 0;
    for (double point[3]; vl_next_point(&text, point) > 0; count++)
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = count > 0 ? minimum(low[axis], (float)point[axis]) : (float)point[axis];
            high[axis] = count > 0 ? maximum(high[axis], (float)point[axis]) : (float)point[axis];
        }
    return count;
}

size_t vl_polygon_size(size_t count) { return 2 * (count + 1) + 4 * ((count + RUN - 1) / RUN); }

static size_t end_of_run(size_t count, size_t first) { return first + RUN < count ? first + RUN : count; }

/* Where a run's lowest x and y are, and then its highest. */
static size_t bounds_of_run(size_t count, size_t first) { return 2 * (count + 1) + 4 * (first / RUN); }

void vl_read_polygon(const char *text, float *corners) {
    size_t count = 0;
    for (double point[3]; vl_next_point(&text, point) > 0; count++)
        corners[2 * count] = (float)point[0], corners[2 * count + 1] = (float)point[1];
    corners[2 * count] = corners[0], corners[2 * count + 1] = corners[1];
    for (size_t first = 0; first < count; first += RUN)
        for (size_t axis = 0; axis < 2; axis++) {
            float *bounds = corners + bounds_of_run(count, first) + axis;
            bounds[0] = bounds[2] = corners[2 * first + axis];
            for (size_t corner = first + 1; corner <= end_of_run(count, first); corner++) {
                bounds[0] = minimum(bounds[0], corners[2 * corner + axis]);
                bounds[2] = maximum(bounds[2], corners[2 * corner + axis]);
            }
        }
}

/* Whether a run's bounds come within `reach` of the rectangle between two points. */
static bool run_is_near(Polygon polygon, size_t first, const float *a, const float *b, double reach) {
    const float *bounds = polygon.corners + bounds_of_run(polygon.count, first);
    bool near = true;
    for (int axis = 0; axis < 2; axis++)
        near &= bounds[axis] <= maximum(a[axis], b[axis]) + reach &&
                bounds[2 + axis] >= minimum(a[axis], b[axis]) - reach;
    return near;
}

static vec64 corner_from(Polygon polygon, size_t corner, const float point[3]) {
    return (vec64){(double)polygon.corners[2 * corner] - point[0],
                   (double)polygon.corners[2 * corner + 1] - point[1], 0};
}

bool vl_polygon_nearest(Polygon polygon, const float point[3], float reach, float away[3]) {
    double least = (double)reach * reach;
    vec64 nearest = {0};
    for (size_t first = 0; first < polygon.count; first += RUN) {
        if (!run_is_near(polygon, first, point, point, sqrt(least))) continue;
        for (size_t edge = first; edge < end_of_run(polygon.count, first); edge++) {
            const vec64 way =
                nearest_on_segment(corner_from(polygon, edge, point), corner_from(polygon, edge + 1, point));
            if (dot64(way, way) < least) least = dot64(way, way), nearest = way;
        }
    }
    store64(away, times64(-1, nearest));
    return least < (double)reach * reach;
}

bool vl_polygon_cast(Polygon polygon, const float from[3], const float to[3], MeshHit *hit) {
    const vec64 stride = minus64(load64(to), load64(from));
    hit->share = DBL_MAX;
    for (size_t first = 0; first < polygon.count; first += RUN) {
        if (!run_is_near(polygon, first, from, to, 0)) continue;
        for (size_t edge = first; edge < end_of_run(polygon.count, first); edge++) {
            const vec64 start = corner_from(polygon, edge, from),
                        side = minus64(corner_from(polygon, edge + 1, from), start);
            const double area = cross64(stride, side).z;
            if (area == 0) continue;
            const double share = cross64(start, side).z / area, along = cross64(start, stride).z / area;
            if (share < 0 || share >= hit->share || fabs(along - 0.5) > 0.5 + CORNER_OVERLAP) continue;
            hit->share = share;
            hit->from_front = area < 0;
            store64(hit->normal, times64(area < 0 ? 1 : -1, unit64((vec64){side.y, -side.x, 0})));
        }
    }
    return hit->share <= 1;
}

bool vl_polygon_contains(Polygon polygon, const float point[3]) {
    const float far_right[2] = {FLT_MAX, point[1]};
    int winding = 0;
    for (size_t first = 0; first < polygon.count; first += RUN) {
        if (!run_is_near(polygon, first, point, far_right, 0)) continue;
        for (size_t edge = first; edge < end_of_run(polygon.count, first); edge++) {
            const vec64 a = corner_from(polygon, edge, point), b = corner_from(polygon, edge + 1, point);
            const double turn = cross64(a, b).z;
            winding += (a.y <= 0 && b.y > 0 && turn > 0) - (b.y <= 0 && a.y > 0 && turn < 0);
        }
    }
    return winding != 0;
}
