/* The communicator of the ranks that share one flock. Usually there is a single rank. The calls are
 * collective: all ranks must make the same calls in the same order, so any value that decides the next call
 * must first be reduced over the whole flock. */
#ifndef VOLERY_BASE_COMM_H
#define VOLERY_BASE_COMM_H

#include <stddef.h>
#include <stdint.h>

/* Merges one item into another. The order must not matter. */
typedef void Merge(void *item, const void *other);

typedef struct Comm Comm;
struct Comm {
    size_t rank, rank_count;

    /* An all-reduce: merges each item with the same item of every other rank. */
    void (*merge)(const Comm *comm, void *items, size_t count, size_t item_size, Merge *merge);
};

/* Of `count` new boids, this rank takes those from `first` to before `end`. */
typedef struct Share {
    size_t first, end;
} Share;

static inline Share share_of(const Comm *comm, size_t count) {
    return (Share){(size_t)((uint64_t)count * comm->rank / comm->rank_count),
                   (size_t)((uint64_t)count * (comm->rank + 1) / comm->rank_count)};
}

size_t vl_comm_sum(const Comm *comm, size_t own);
size_t vl_comm_max(const Comm *comm, size_t own);

/* Replaces each word with its bitwise OR over all ranks. */
void vl_comm_or(const Comm *comm, uint32_t *words, size_t count);

#endif
