/* An open OpenCL device, and the programs that have been built for it. */
#ifndef VOLERY_OPENCL_DEVICE_H
#define VOLERY_OPENCL_DEVICE_H

#include "opencl/driver.h"
#include "opencl/packets.h"

/* The kernels, each with its set: a program holds one set. */
/* clang-format off */
#define EACH_ENTRY(ENTRY) \
    ENTRY(count_cells, FLOCK) ENTRY(total_cells, FLOCK) ENTRY(scan_cells, FLOCK) ENTRY(scatter, FLOCK) \
    ENTRY(move_rows, FLOCK) ENTRY(find_bounds, FLOCK) ENTRY(hash_boids, FLOCK) ENTRY(count_beyond, FLOCK) \
    ENTRY(look_up, FLOCK) ENTRY(find_prey, FLOCK) ENTRY(probe, FLOCK) \
    ENTRY(step_boids, STEP) \
    ENTRY(measure_motion, MEASURES) ENTRY(measure_spin, MEASURES) ENTRY(measure_neighbors, MEASURES) \
    ENTRY(measure_spacing, MEASURES) ENTRY(part_groups, MEASURES) ENTRY(link_groups, MEASURES) \
    ENTRY(size_groups, MEASURES) ENTRY(measure_groups, MEASURES)
/* clang-format on */

/* What a program is built for. The flock's and the measures' kernels read only the first two fields. */
typedef struct Variant {
    uint32_t kernels, dimensions;
    uint32_t model, parts, nearest, rules;
    uint64_t one_zone, columns; /* of this width, so that the struct has no padding to compare */
    uint64_t differing[2];      /* a bit for each trait */
} Variant;

typedef struct Program {
    struct Program *next;
    Variant variant;
    cl_program program;
#define ENTRY(name, set) cl_kernel name;
    EACH_ENTRY(ENTRY)
#undef ENTRY
} Program;

struct volery_device {
    volery_allocator allocator;
    size_t users; /* its opener, and worlds */
    Queue queue;
    cl_device_id id;
    volery_device_info info;
    uint64_t largest_buffer;
    bool has_doubles;
    Program *programs;
};

static inline volery_status device_failure(volery_device *device, volery_error *error) {
    return vl_take_failure(&device->queue, device->info.name, error);
}

/* Builds a program the first time that it is asked for. It lasts as long as the device. */
volery_status vl_find_program(volery_device *device, const Variant *variant, const Program **program,
                              volery_error *error);
void vl_free_programs(volery_device *device);

/* The options that build a variant, apart from the device's own. */
typedef struct BuildOptions {
    char text[2048];
} BuildOptions;
BuildOptions vl_build_options(const Variant *variant, bool for_cpu, bool doubles);

#define NOT_EXACT(device, error, format, ...)                                                                \
    (vl_write_error(error, "%s is not exact: " format "; use another device, or cpu", (device)->info.name,   \
                    __VA_ARGS__),                                                                            \
     VOLERY_DEVICE_FAILED)

/* Rejects a device whose arithmetic, or whose flight, differs from the CPU's in any bit. */
volery_status vl_test_device(volery_device *device, volery_error *error);

#endif
