/* The places of a shape, as an endless sequence of which every beginning covers the whole shape evenly. */
#ifndef VOLERY_GEOMETRY_SHAPE_SLOTS_H
#define VOLERY_GEOMETRY_SHAPE_SLOTS_H

#include "base/memory.h"
#include "space/point_set.h"
#include "volery/assets.h"

typedef struct ShapeSlots {
    Buffer positions; /* a vec for each of `count` slots */
    size_t count;
    int dimensions;

    size_t targets; /* the first slots are the shape's own points; 0 for a mesh */
    float spacing;  /* the usual distance between those */
    Buffer patches; /* a mesh's triangles, in k-d order */
} ShapeSlots;

/* These return false without memory. */
bool vl_slots_from_points(const volery_allocator *allocator, ShapeSlots *slots, int dimensions,
                          const vec *points, size_t count);
bool vl_slots_from_mesh(const volery_allocator *allocator, ShapeSlots *slots, int dimensions,
                        const volery_asset *mesh);

/* Makes at least `count` slots. `mesh` is the one that they came from, if any. */
bool vl_extend_slots(const volery_allocator *allocator, ShapeSlots *slots, const volery_asset *mesh,
                     size_t count);
void vl_free_slots(const volery_allocator *allocator, ShapeSlots *slots);

#endif
