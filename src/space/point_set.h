/* Loose points with ids: ordering them in space, matching two sets, and finding those near a point. No result
 * depends on the order in which the points came. */
#ifndef VOLERY_SPACE_POINT_SET_H
#define VOLERY_SPACE_POINT_SET_H

#include "space/box.h"

typedef struct TaggedPoint {
    vec position;
    uint32_t id;   /* unique in its set; it breaks ties */
    uint32_t row;  /* the caller's */
    uint32_t link; /* a PointHash's, or else the caller's */
    float reach;   /* in a PointHash, how far it is felt */
} TaggedPoint;

/* Puts points in the order of a k-d tree's leaves, by splitting them at the median of their longest side. If
 * there are `partners`, as many, they are split along the same axes, so that equal indices are a match in
 * which neighbours stay neighbours. It takes n log n. */
void vl_kd_sort(TaggedPoint *points, TaggedPoint *partners, size_t count);

void vl_sort_by_id(TaggedPoint *points, size_t count);

/* A spatial hash that points can be added to one by one. */
typedef struct PointHash {
    const Box *box;
    TaggedPoint *points;
    uint32_t *heads; /* of each chain, from 1 */
    size_t buckets;
    float reach;
    double cell[3];
    int64_t laps[3]; /* the cells round a torus, or 0 */
} PointHash;

/* An empty hash for up to `capacity` of these points, none of which reaches beyond `reach`. `heads` has
 * `capacity` entries, and at least one. */
PointHash vl_point_hash(const Box *box, TaggedPoint *points, uint32_t *heads, size_t capacity, float reach);
void vl_point_hash_add(PointHash *hash, size_t index);

/* Whether the position is within the reach of any point that was added. */
bool vl_point_hash_reaches(const PointHash *hash, vec position);

#endif
