/* Makes OpenCL C look enough like C for the core's own files to compile. */
#pragma OPENCL FP_CONTRACT OFF

/* No kernel of a step uses a double, so a device without them need only parse the host's functions. */
#if BUILT_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#define double float
#endif

#define ON_DEVICE 1
#define GLOBAL __global
#define TABLE static __constant
#define KNOWN(name, value) (BUILT_##name)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("clang loop unroll(full)")
#define UNROLL_ON_DEVICE UNROLL
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#define BUILT_DIMENSIONS DIMENSIONS
#define BUILT_TILE_COUNT 1
#define BUILT_MAX_NEAREST (BUILT_NEAREST > 0 ? BUILT_NEAREST : 1)
#define BUILT_RANKS (BUILT_MAX_NEAREST + 2)
#define BUILT_END_OF_COLUMNS (COLUMN_STATE + BUILT_STATE_COLUMNS)

typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define uint8_t uchar
#define UINT32_MAX 0xffffffffU
#ifndef NULL
#define NULL 0
#endif
#define sqrtf sqrt
#define fabsf fabs
#define __builtin_ctz(bits) (31 - clz((uint32_t)(bits) & -(uint32_t)(bits)))
#define memcpy __builtin_memcpy
#define memset __builtin_memset

/* The host's types, which prototypes and unused fields name. */
#define VOLERY_API
typedef struct Buffer {
    GLOBAL void *data;
} Buffer;
typedef int volery_status, volery_force, volery_parameter, volery_flock;
typedef GLOBAL struct volery_asset volery_asset;
typedef struct Settings Settings;
typedef struct Workers Workers;
typedef struct volery_allocator volery_allocator;
typedef struct volery_error volery_error;
typedef struct volery_scene volery_scene;
typedef struct volery_world volery_world;

/* The core's names that OpenCL C has taken. */
#undef any
#undef clamp
#undef cross
#undef dot
#undef length
#undef normalize
#define any any_lane
#define clamp clamp_lanes
#define constant constant_term
#define cross cross_product
#define dot dot_product
#define global global_value
#define half half_size_of
#define kernel kernel_kind
#define length vector_length
#define local local_value
#define uniform uniform_share

#include "simd/scalar.h"

/* OpenCL C 1.2 has no pointer that can reach both private and global memory, but a macro can. */
#define load(from) (*(from))
#define store(to, a) ((void)(*(to) = (a)))
#define int_load load
#define int_store store

/* All ones that the compiler cannot see. Or it would branch round the loads, and a processor mispredict that.
 */
#if BUILT_FOR_CPU
#define add_where(which, sum, a) ((sum) + ((a) & ((0U - (which)) & (0U - get_work_dim()))))
#endif

#include "simd/vec.h"

INLINE vec vec_of_parts(float x, float y, float z) {
    const float point[3] = {x, y, z};
    return vec_splat(point);
}
#define vec_splat(point) vec_of_parts((point)[0], (point)[1], DIMENSIONS == 3 ? (point)[2] : 0)
