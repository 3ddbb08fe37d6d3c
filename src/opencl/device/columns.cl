/* Turns a kernel's buffers into the core's own structs, which the compiler then keeps in registers. */
#include "opencl/packets.h"

INLINE size_t columns_before(FlockLayout flock, int column) {
    return popcount(flock.columns & column_bits(0, min(column, (int)COLUMN_STATE))) +
           max(column - (int)COLUMN_STATE, 0);
}

INLINE GLOBAL uint32_t *column_at(GLOBAL uint32_t *cells, FlockLayout flock, int column) {
    return cells + columns_before(flock, column) * flock.stride;
}

INLINE bool has_column(FlockLayout flock, int column) {
    return column < COLUMN_STATE ? flock.columns >> column & 1
                                 : column - COLUMN_STATE < flock.columns >> COLUMN_STATE;
}

INLINE void find_columns(Agents *agents, GLOBAL uint32_t *cells, FlockLayout flock) {
    agents->count = flock.count;
    agents->columns = flock.columns;
    UNROLL for (int c = 0; c < COLUMN_COUNT; c++) agents->column[c] =
        has_column(flock, c) ? (GLOBAL char *)column_at(cells, flock, c) : NULL;
}

INLINE void find_grid(Grid *grid, const GridLayout *layout, GLOBAL uint32_t *sorted, GLOBAL uint32_t *fixed,
                      GLOBAL uint32_t *cell_start) {
    grid->box = layout->box;
    grid->box.dimensions = DIMENSIONS;
    grid->bounds = layout->bounds;
    grid->height = layout->height;
    grid->cell_start = cell_start;
    find_columns(&grid->agents, sorted, layout->flock);
    EACH_AXIS(axis) {
        grid->axes[axis] = layout->axes[axis];
        grid->fixed_position[axis] = fixed + (size_t)axis * layout->flock.stride;
        grid->fixed_velocity[axis] = fixed + (size_t)(DIMENSIONS + axis) * layout->flock.stride;
    }
}

/* A work-group's share of `count` items, in whole multiples of `unit`. */
typedef struct Share {
    uint32_t first, end;
} Share;

INLINE Share group_share(uint32_t count, uint32_t unit) {
    const uint32_t groups = get_num_groups(0), size = (count / groups / unit + 1) * unit;
    const uint32_t first = min((uint32_t)get_group_id(0) * size, count);
    return (Share){first, min(first + size, count)};
}

/* The items of a group read neighbouring rows. */
#define EACH_SHARED_ROW(row, count)                                                                          \
    for (uint32_t row = group_share(count, GROUP_SIZE).first + get_local_id(0),                              \
                  end_of_share = group_share(count, GROUP_SIZE).end;                                         \
         row < end_of_share; row += GROUP_SIZE)

/* Adds up each of `count` words over the work-group, into that group's part of `totals`. */
INLINE void sum_over_group(const uint64_t *words, int count, __local uint64_t *scratch,
                           GLOBAL uint64_t *totals) {
    const uint32_t item = get_local_id(0);
    UNROLL for (int word = 0; word < count; word++) scratch[item * count + word] = words[word];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= count) return;
    uint64_t total = 0;
    for (int other = 0; other < GROUP_SIZE; other++) total += scratch[other * count + item];
    totals[get_group_id(0) * count + item] = total;
}

#define ENTRY __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
