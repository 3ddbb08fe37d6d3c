/* The few compiler extensions that the core uses, each with a portable fallback. */
#ifndef VOLERY_BASE_COMPILER_H
#define VOLERY_BASE_COMPILER_H

/* MinGW has two printf functions, and says here which one is in use. */
#if defined(__MINGW32__)
#include <stdio.h>
#define PRINTF_DIALECT __MINGW_PRINTF_FORMAT
#else
#define PRINTF_DIALECT printf
#endif

/* INLINE folds constant arguments, so that one function makes several inner loops. UNROLL keeps the parts of
 * a vector in registers at any level of optimisation. */
#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 32")
#define UNROLL_BY_4 _Pragma("GCC unroll 4")
#define PREFETCH(address) __builtin_prefetch(address)
#define LIKE_PRINTF(format_index, first_index)                                                               \
    __attribute__((format(PRINTF_DIALECT, format_index, first_index)))
#elif defined(_MSC_VER)
#define INLINE static __forceinline
#define UNROLL
#define UNROLL_BY_4
#define PREFETCH(address) ((void)(address))
#define LIKE_PRINTF(format_index, first_index)
#else
#define INLINE static inline
#define UNROLL
#define UNROLL_BY_4
#define PREFETCH(address) ((void)(address))
#define LIKE_PRINTF(format_index, first_index)
#endif

/* The models and stages also compile as OpenCL C, for which opencl/device/prelude.cl replaces this header.
 * GLOBAL marks what lies in a device's main memory, TABLE a constant array, and KNOWN a value that a device's
 * program is built for. */
#define ON_DEVICE 0
#define UNROLL_ON_DEVICE
#define GLOBAL
#define TABLE static const
#define KNOWN(name, value) (value)

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#endif
