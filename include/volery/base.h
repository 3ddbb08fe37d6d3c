/* What every part of Volery shares: the version, errors, and the allocator hook. */
#ifndef VOLERY_BASE_H
#define VOLERY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(VOLERY_BUILDING_SHARED)
#define VOLERY_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define VOLERY_EXPORT __attribute__((visibility("default")))
#else
#define VOLERY_EXPORT
#endif

#ifdef __cplusplus
#define VOLERY_API extern "C" VOLERY_EXPORT
#else
#define VOLERY_API VOLERY_EXPORT
#endif

#define VOLERY_VERSION "1.0.0"
#define VOLERY_VERSION_MAJOR 1
#define VOLERY_VERSION_MINOR 0

/* The version of the library that is linked, in the form of VOLERY_VERSION. */
VOLERY_API const char *volery_version(void);

typedef enum volery_status {
    VOLERY_OK = 0,
    VOLERY_BAD_INPUT = 1,    /* an unknown key, a value out of range, or an invalid combination */
    VOLERY_NO_MEMORY = 2,    /* an allocation failed */
    VOLERY_STOPPED = 3,      /* a callback of yours returned false */
    VOLERY_DEVICE_FAILED = 4 /* a GPU is missing, not exact, or lost */
} volery_status;

/* Filled in when a call fails: what was wrong, and what would be right. Every call accepts NULL for it. */
typedef struct volery_error {
    char message[512];
} volery_error;

/* Where memory comes from. It is called only on the thread that called Volery, and the blocks need no more
 * alignment than malloc gives. `allocate` may return NULL; `release` gets the size that was asked for. */
typedef struct volery_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *block, size_t size);
    void *user;
} volery_allocator;

#endif
