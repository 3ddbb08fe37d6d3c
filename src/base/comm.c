/* Sum, maximum and bitwise OR over all ranks. */
#include "base/comm.h"

static void add_counts(void *count, const void *other) { *(size_t *)count += *(const size_t *)other; }

static void keep_max(void *count, const void *other) {
    if (*(const size_t *)other > *(size_t *)count) *(size_t *)count = *(const size_t *)other;
}

size_t vl_comm_sum(const Comm *comm, size_t own) {
    comm->merge(comm, &own, 1, sizeof own, add_counts);
    return own;
}

size_t vl_comm_max(const Comm *comm, size_t own) {
    comm->merge(comm, &own, 1, sizeof own, keep_max);
    return own;
}

static void join_bits(void *word, const void *other) { *(uint32_t *)word |= *(const uint32_t *)other; }

void vl_comm_or(const Comm *comm, uint32_t *words, size_t count) {
    comm->merge(comm, words, count, sizeof *words, join_bits);
}
