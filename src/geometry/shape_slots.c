/* Makes a shape's slots. Its points or triangles go in k-d order, and are visited in van der Corput's. */
#include "geometry/shape_slots.h"

#include "base/low_discrepancy.h"
#include "scene/triangle_area.h"

enum { SPACING_SAMPLES = 255, BISECTIONS = 24 };

/* Flips digits of the sequence, which keeps it even and moves it off the corners that triangles share. */
#define DIGIT_SHIFT 0x6a09e667U

typedef struct Patch {
    double area_so_far; /* with its own */
    uint32_t triangle;
} Patch;

/* The lower quartile of the distances from a point to the next in k-d order, often its nearest. */
static float usual_spacing(const TaggedPoint *sorted, size_t count) {
    TaggedPoint gaps[SPACING_SAMPLES];
    uint32_t found = 0;
    for (uint64_t sample = 0; sample < SPACING_SAMPLES && count > 1; sample++) {
        const size_t index = (size_t)(sample * (count - 1) / SPACING_SAMPLES);
        const float gap = length(minus(sorted[index + 1].position, sorted[index].position));
        if (gap > 0) gaps[found++] = (TaggedPoint){.position = {{gap}}, .id = (uint32_t)sample};
    }
    vl_kd_sort(gaps, NULL, found);
    return found > 0 ? gaps[found / 4].position.at[0] : 1;
}

bool vl_slots_from_points(const volery_allocator *allocator, ShapeSlots *slots, int dimensions,
                          const vec *points, size_t count) {
    Buffer scratch = {0};
    if (!vl_buffer_reserve(allocator, &slots->positions, count, sizeof(vec)) ||
        !vl_buffer_reserve(allocator, &scratch, count, sizeof(TaggedPoint)))
        return false;
    TaggedPoint *sorted = scratch.data;
    for (size_t i = 0; i < count; i++) sorted[i] = (TaggedPoint){.position = points[i], .id = (uint32_t)i};
    vl_kd_sort(sorted, NULL, count);
    slots->dimensions = dimensions;
    slots->targets = count;
    slots->spacing = usual_spacing(sorted, count);
    slots->count = 0;
    for (uint32_t index = 0; slots->count < count; index++) {
        TaggedPoint *point = &sorted[(uint64_t)(reversed_bits(index) ^ DIGIT_SHIFT) * count >> 32];
        if (!point->link) ((vec *)slots->positions.data)[slots->count++] = point->position;
        point->link = true;
    }
    vl_buffer_free(allocator, &scratch);
    return true;
}

bool vl_slots_from_mesh(const volery_allocator *allocator, ShapeSlots *slots, int dimensions,
                        const volery_asset *mesh) {
    const size_t count = mesh->triangle_count;
    Buffer scratch = {0};
    if (!vl_buffer_reserve(allocator, &slots->patches, count, sizeof(Patch)) ||
        !vl_buffer_reserve(allocator, &scratch, count, sizeof(TaggedPoint)))
        return false;
    TaggedPoint *sorted = scratch.data;
    for (size_t i = 0; i < count; i++) {
        sorted[i].id = (uint32_t)i;
        for (size_t corner = 0; corner < 3; corner++)
            sorted[i].position = plus(sorted[i].position, triangle_corner(mesh, i, corner, dimensions));
    }
    vl_kd_sort(sorted, NULL, count);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        area += triangle_area(mesh, sorted[i].id, dimensions);
        ((Patch *)slots->patches.data)[i] = (Patch){area, sorted[i].id};
    }
    slots->dimensions = dimensions;
    slots->targets = slots->count = 0;
    vl_buffer_free(allocator, &scratch);
    return true;
}

/* Each binary digit of `share` picks a half of the triangle, cut across its longest side. Close shares give
 * close points, even in the slivers that fonts are made of. */
static vec point_in_triangle(vec corners[3], double share) {
    for (int cut = 0; cut < BISECTIONS; cut++) {
        int from = 0;
        float longest = 0;
        for (int side = 0; side < 3; side++) {
            const vec span = minus(corners[(side + 1) % 3], corners[side]);
            if (dot(span, span) > longest) longest = dot(span, span), from = side;
        }
        const int half = share >= 0.5, to = (from + 1) % 3;
        corners[half ? from : to] = times(0.5F, plus(corners[from], corners[to]));
        share = 2 * share - half;
    }
    return times(1.0F / 3, plus(plus(corners[0], corners[1]), corners[2]));
}

static vec slot_on_mesh(const ShapeSlots *slots, const volery_asset *mesh, uint32_t slot) {
    const Patch *patches = slots->patches.data;
    const double area =
        (reversed_bits(slot) ^ DIGIT_SHIFT) * 0x1p-32 * patches[mesh->triangle_count - 1].area_so_far;
    size_t first = 0;
    for (size_t last = mesh->triangle_count - 1; first < last;) {
        const size_t middle = (first + last) / 2;
        if (patches[middle].area_so_far > area)
            last = middle;
        else
            first = middle + 1;
    }
    const double before = first > 0 ? patches[first - 1].area_so_far : 0;
    vec corners[3];
    for (size_t corner = 0; corner < 3; corner++)
        corners[corner] = triangle_corner(mesh, patches[first].triangle, corner, slots->dimensions);
    return point_in_triangle(corners, (area - before) / (patches[first].area_so_far - before));
}

/* Once every target is taken, further slots fill the space between each target and its neighbours. */
static vec slot_beside_target(const ShapeSlots *slots, size_t slot) {
    vec position = ((const vec *)slots->positions.data)[slot % slots->targets];
    const uint32_t round = (uint32_t)(slot / slots->targets);
    for (int axis = 0; axis < 3 && axis < slots->dimensions; axis++)
        position.at[axis] +=
            slots->spacing * (float)(quasi_random(slots->dimensions, axis, round, 0.5) - 0.5);
    return position;
}

bool vl_extend_slots(const volery_allocator *allocator, ShapeSlots *slots, const volery_asset *mesh,
                     size_t count) {
    if (!vl_buffer_reserve(allocator, &slots->positions, count, sizeof(vec))) return false;
    for (; slots->count < count; slots->count++)
        ((vec *)slots->positions.data)[slots->count] =
            slots->targets > 0 ? slot_beside_target(slots, slots->count)
                               : slot_on_mesh(slots, mesh, (uint32_t)slots->count);
    return true;
}

void vl_free_slots(const volery_allocator *allocator, ShapeSlots *slots) {
    vl_buffer_free(allocator, &slots->positions);
    vl_buffer_free(allocator, &slots->patches);
}
