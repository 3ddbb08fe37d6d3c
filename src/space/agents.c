/* Agents as columns of 32-bit values. */
#include "space/agents.h"

#include "base/hash.h"
#include "simd/wide.h"

size_t vl_column_stride(size_t rows) {
    const size_t page = 4096 / CELL_SIZE, line = 64 / CELL_SIZE;
    rows += MAX_LANES;
    return rows < page ? (rows + line - 1) / line * line : (rows + page - 1) / page * page + 5 * line;
}

static size_t storage_size(size_t capacity, uint64_t columns) {
    const size_t present = count_columns(columns), stride = vl_column_stride(capacity);
    return stride > SIZE_MAX / CELL_SIZE / (present + 1) ? SIZE_MAX : stride * present * CELL_SIZE;
}

static void place_columns(Agents *agents) {
    char *next = agents->storage.data;
    for (int c = 0; c < end_of_columns(agents); c++) {
        if (c < COLUMN_STATE && !(agents->columns >> c & 1)) continue;
        agents->column[c] = next;
        next += vl_column_stride(agents->capacity) * CELL_SIZE;
    }
}

bool vl_agents_reserve(const volery_allocator *allocator, Agents *agents, size_t count, uint64_t columns) {
    if (count <= agents->capacity && columns == agents->columns) return true;
    const size_t grown_capacity = agents->capacity + (count > agents->capacity ? agents->capacity / 4 : 0);
    Agents grown = {.count = agents->count,
                    .capacity = count > grown_capacity ? count : grown_capacity,
                    .columns = columns};
    const size_t size = storage_size(grown.capacity, columns), had = agents->storage.size;
    if (!vl_buffer_reserve(allocator, &grown.storage, size > had ? size : had, 1)) return false;
    place_columns(&grown);
    for (int c = 0; c < end_of_columns(&grown); c++)
        if (grown.column[c] && agents->column[c])
            memcpy(grown.column[c], agents->column[c], agents->count * CELL_SIZE);
    vl_agents_free(allocator, agents);
    *agents = grown;
    return true;
}

bool vl_agents_lay_out(const volery_allocator *allocator, Agents *agents, size_t count, uint64_t columns) {
    if (count <= agents->capacity && columns == agents->columns) return true;
    const bool as_many =
        count <= agents->capacity && storage_size(agents->capacity, columns) <= agents->storage.size;
    const size_t capacity = as_many ? agents->capacity : count;
    if (!vl_buffer_reserve(allocator, &agents->storage, storage_size(capacity, columns), 1)) return false;
    *agents = (Agents){.capacity = capacity, .columns = columns, .storage = agents->storage};
    memset(agents->storage.data, 0, agents->storage.size);
    place_columns(agents);
    return true;
}

void vl_agents_free(const volery_allocator *allocator, Agents *agents) {
    vl_buffer_free(allocator, &agents->storage);
    *agents = (Agents){0};
}

void vl_agents_copy_row(Agents *to, size_t to_row, const Agents *from, size_t from_row) {
    for (int c = 0; c < end_of_columns(to); c++)
        if (to->column[c])
            memmove(to->column[c] + to_row * CELL_SIZE, from->column[c] + from_row * CELL_SIZE, CELL_SIZE);
}

void vl_agents_append(Agents *agents, const float position[3], const float velocity[3], uint32_t id,
                      uint32_t species) {
    const size_t row = agents->count++;
    for (int c = 0; c < end_of_columns(agents); c++)
        if (agents->column[c]) memset(agents->column[c] + row * CELL_SIZE, 0, CELL_SIZE);
    write_row(agents->position, row, position);
    write_row(agents->velocity, row, velocity);
    agents->id[row] = id;
    if (agents->species) agents->species[row] = species;
}

void vl_agents_remove(Agents *agents, size_t row) {
    vl_agents_copy_row(agents, row, agents, --agents->count);
}

size_t vl_agents_find(const Agents *agents, uint32_t id) {
    size_t row = 0;
    while (row < agents->count && agents->id[row] != id) row++;
    return row;
}

uint64_t vl_agents_hash(const Agents *agents, uint64_t salt) {
    uint64_t sum = 0;
    for (size_t row = 0; row < agents->count; row++) {
        uint64_t hash = salt;
        for (int c = 0; c < end_of_columns(agents); c++) {
            if (!is_kept(agents, c)) continue;
            uint32_t bits = 0;
            memcpy(&bits, agents->column[c] + row * CELL_SIZE, CELL_SIZE);
            hash = hash_cell(hash, c, bits);
        }
        sum += hash;
    }
    return sum;
}
