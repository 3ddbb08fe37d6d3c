/* Loose points with ids: median splits, and a spatial hash. */
#include "space/point_set.h"

#include "base/exact.h"
#include "base/hash.h"

enum { BY_ID = -1 };

/* Ties go by the other axes first, so that two equal lattices are split alike whatever their ids. */
static bool precedes(const TaggedPoint *a, const TaggedPoint *b, int axis) {
    for (int tried = 0; tried < 3 && axis != BY_ID; tried++, axis = axis == 2 ? 0 : axis + 1)
        if (a->position.at[axis] != b->position.at[axis]) return a->position.at[axis] < b->position.at[axis];
    return a->id < b->id;
}

static void swap_points(TaggedPoint *a, TaggedPoint *b) {
    const TaggedPoint kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect: brings the lower half of the points to the front. */
static void split_at_median(TaggedPoint *points, size_t count, int axis) {
    const size_t median = count / 2;
    for (size_t first = 0, end = count; end - first > 1;) {
        swap_points(&points[first + (size_t)(hash_word(first, end) % (end - first))], &points[end - 1]);
        size_t lower = first;
        for (size_t i = first; i < end - 1; i++)
            if (precedes(&points[i], &points[end - 1], axis)) swap_points(&points[i], &points[lower++]);
        swap_points(&points[lower], &points[end - 1]);
        if (lower == median) return;
        if (lower < median)
            first = lower + 1;
        else
            end = lower;
    }
}

static vec extent_of(const TaggedPoint *points, size_t count) {
    vec low = points[0].position, high = low;
    for (size_t i = 1; i < count; i++)
        EACH_AXIS(axis) {
            low.at[axis] = minimum(low.at[axis], points[i].position.at[axis]);
            high.at[axis] = maximum(high.at[axis], points[i].position.at[axis]);
        }
    return minus(high, low);
}

void vl_kd_sort(TaggedPoint *points, TaggedPoint *partners, size_t count) {
    if (count < 2) return;
    const vec extent = extent_of(points, count);
    int longest = 0;
    EACH_AXIS(axis)
        if (extent.at[axis] > extent.at[longest]) longest = axis;
    split_at_median(points, count, longest);
    if (partners) split_at_median(partners, count, longest);
    const size_t half = count / 2;
    vl_kd_sort(points, partners, half);
    vl_kd_sort(points + half, partners ? partners + half : NULL, count - half);
}

void vl_sort_by_id(TaggedPoint *points, size_t count) {
    if (count < 2) return;
    split_at_median(points, count, BY_ID);
    vl_sort_by_id(points, count / 2);
    vl_sort_by_id(points + count / 2, count - count / 2);
}

PointHash vl_point_hash(const Box *box, TaggedPoint *points, uint32_t *heads, size_t capacity, float reach) {
    PointHash hash = {box, points, heads, capacity > 0 ? capacity : 1, reach, {1, 1, 1}, {0}};
    memset(heads, 0, hash.buckets * sizeof *heads);
    for (int axis = 0; axis < axes_of(box); axis++) {
        hash.cell[axis] = larger(2.0 * reach, 1e-9);
        if (box->edges != EDGES_WRAP) continue;
        hash.laps[axis] = (int64_t)larger(box->size[axis] / hash.cell[axis], 1);
        hash.cell[axis] = box->size[axis] / (double)hash.laps[axis];
    }
    return hash;
}

static int64_t cell_along(const PointHash *hash, int axis, double coordinate) {
    if (axis >= axes_of(hash->box)) return 0;
    return (int64_t)floor(larger(smaller(coordinate / hash->cell[axis], 1e18), -1e18));
}

static uint32_t *head_of(const PointHash *hash, const int64_t cell[3]) {
    uint64_t key = 0;
    EACH_AXIS(axis) {
        const int64_t lap = hash->laps[axis];
        key = hash_word(key, (uint64_t)(lap > 0 ? (cell[axis] % lap + lap) % lap : cell[axis]));
    }
    return &hash->heads[key % hash->buckets];
}

void vl_point_hash_add(PointHash *hash, size_t index) {
    int64_t cell[3];
    EACH_AXIS(axis) cell[axis] = cell_along(hash, axis, hash->points[index].position.at[axis]);
    uint32_t *head = head_of(hash, cell);
    hash->points[index].link = *head;
    *head = (uint32_t)index + 1;
}

/* A cell is at least two reaches wide, so there are at most two to look at on each axis. */
bool vl_point_hash_reaches(const PointHash *hash, vec position) {
    int64_t first[3];
    EACH_AXIS(axis) first[axis] = cell_along(hash, axis, (double)position.at[axis] - hash->reach);
    for (int corner = 0; corner < 1 << axes_of(hash->box); corner++) {
        int64_t cell[3];
        EACH_AXIS(axis) cell[axis] = first[axis] + (corner >> axis & 1);
        for (uint32_t link = *head_of(hash, cell); link > 0; link = hash->points[link - 1].link) {
            const TaggedPoint *point = &hash->points[link - 1];
            const vec offset = offset_between(hash->box, position, point->position);
            if (dot(offset, offset) < square(point->reach)) return true;
        }
    }
    return false;
}
