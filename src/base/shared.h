/* What threads need to share an immutable object: a count of its owners, and a pointer that is set once. */
#ifndef VOLERY_BASE_SHARED_H
#define VOLERY_BASE_SHARED_H

#include <stdbool.h>
#include <stddef.h>

#if defined(_MSC_VER)
#include <intrin.h>
typedef volatile long ReferenceCount;
static inline void reference_add(ReferenceCount *count) { _InterlockedIncrement(count); }
static inline bool reference_drop(ReferenceCount *count) { return _InterlockedDecrement(count) == 0; }

typedef void *volatile OncePointer;
static inline void *once_publish(OncePointer *once, void *value) {
    void *earlier = _InterlockedCompareExchangePointer(once, value, NULL);
    return earlier ? earlier : value;
}
static inline void *once_read(OncePointer *once) { return once_publish(once, NULL); }
#else
#include <stdatomic.h>
typedef atomic_long ReferenceCount;
static inline void reference_add(ReferenceCount *count) { atomic_fetch_add(count, 1); }

/* True for the last owner. */
static inline bool reference_drop(ReferenceCount *count) { return atomic_fetch_sub(count, 1) == 1; }

typedef void *_Atomic OncePointer;

/* Returns the value that stands: this one, or that of a thread that came first. */
static inline void *once_publish(OncePointer *once, void *value) {
    void *earlier = NULL;
    return atomic_compare_exchange_strong(once, &earlier, value) ? value : earlier;
}
static inline void *once_read(OncePointer *once) { return atomic_load(once); }
#endif

#endif
