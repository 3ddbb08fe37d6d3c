/* A hash table from ids to rows. It stores rows alone, and reads the keys from the caller's column of ids. */
#ifndef VOLERY_SPACE_ID_INDEX_H
#define VOLERY_SPACE_ID_INDEX_H

#include "base/memory.h"

#define NO_ROW UINT32_MAX

typedef struct IdIndex {
    Buffer slots;
    int bits;    /* of the number of slots */
    size_t used; /* slots, of which some may be for rows that have gone */
} IdIndex;

/* Reserves memory for `count` ids. The index must be built afterwards. */
bool vl_index_reserve(const volery_allocator *allocator, IdIndex *index, size_t count);
void vl_index_build(IdIndex *index, const uint32_t *ids, size_t count);

/* Notes that an id is in a new row. Returns false when the table is too full, and must be built again. */
bool vl_index_add(IdIndex *index, uint32_t id, size_t row);

/* Ids are mostly dense, so the first slot tried is the id itself where that fits. Collisions go on by double
 * hashing, since two runs of ids that overlap would make linear probing slow. */
static inline uint32_t first_slot(const IdIndex *index, uint32_t id) {
    return id + (uint32_t)((uint64_t)id >> index->bits) * 0x9e3779b1U;
}
static inline uint32_t slot_stride(uint32_t id) { return ((id ^ id >> 15) * 0x2c1b3c6dU) >> 9 | 1; }
static inline uint32_t slot_mask(const IdIndex *index) {
    return (uint32_t)(((uint64_t)1 << index->bits) - 1);
}

/* The row with this id, or NO_ROW. */
static inline uint32_t index_find(const IdIndex *index, const uint32_t *ids, size_t count, uint32_t id) {
    const uint32_t *slots = index->slots.data;
    for (uint32_t slot = first_slot(index, id);; slot += slot_stride(id)) {
        const uint32_t row = slots[slot & slot_mask(index)];
        if (row == NO_ROW || (row < count && ids[row] == id)) return row;
    }
}

#endif
