/* Fills the hash table from ids to rows. */
#include "space/id_index.h"

#include <string.h>

/* A new table is at most half full. */
static int bits_for(size_t count) {
    int bits = 4;
    while (((uint64_t)1 << bits) < 2 * (uint64_t)count) bits++;
    return bits;
}

bool vl_index_reserve(const volery_allocator *allocator, IdIndex *index, size_t count) {
    return vl_buffer_reserve(allocator, &index->slots, (size_t)1 << bits_for(count), sizeof(uint32_t));
}

static inline void insert(const IdIndex *index, uint32_t id, size_t row) {
    uint32_t *slots = index->slots.data, slot = first_slot(index, id);
    while (slots[slot & slot_mask(index)] != NO_ROW) slot += slot_stride(id);
    slots[slot & slot_mask(index)] = (uint32_t)row;
}

void vl_index_build(IdIndex *index, const uint32_t *ids, size_t count) {
    index->bits = bits_for(count);
    index->used = count;
    const IdIndex table = *index; /* a copy, which the stores cannot alias */
    memset(table.slots.data, 0xff, sizeof(uint32_t) << table.bits);
    for (size_t row = 0; row < count; row++) insert(&table, ids[row], row);
}

bool vl_index_add(IdIndex *index, uint32_t id, size_t row) {
    if (index->used >= (size_t)(slot_mask(index) / 4) * 3) return false;
    index->used++;
    insert(index, id, row);
    return true;
}
