/* Builds the device's programs. A step's program is built for its model and features, so that it carries no
 * code and no registers for the others. Drivers keep what they have built on disk. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "geometry/obstacles.h"
#include "opencl/device.h"

extern const char vl_opencl_source[];

BuildOptions vl_build_options(const Variant *variant, bool for_cpu, bool doubles) {
    const Model *model = vl_models[variant->model];
    BuildOptions options;
    int length = snprintf(
        options.text, sizeof options.text,
        "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -w -DBUILT_FOR_CPU=%d -DBUILT_DOUBLES=%d "
        "-DBUILT_PACKET_SIZE=%zu -DBUILT_OBSTACLE_SIZE=%zu -DBUILT_KERNELS=%u -DDIMENSIONS=%u "
        "-DBUILT_MODEL=%u -DBUILT_SUMS=%d -DBUILT_SEPARATION=%d "
        "-DBUILT_CURVES=%d -DBUILT_PARTS=%u -DBUILT_NEAREST=%u -DBUILT_RULES=%u -DBUILT_ONE_ZONE=%u "
        "-DBUILT_COLUMNS=%lluUL -DBUILT_STATE_COLUMNS=%u -DBUILT_DIFFERING=",
        for_cpu, doubles, sizeof(StepPacket) + sizeof(StepParameters), sizeof(Obstacle), variant->kernels,
        variant->dimensions, variant->model, (int)model->sums, (int)model->separation,
        (model->features & HAS_CURVES) != 0, variant->parts, variant->nearest, variant->rules,
        (unsigned)variant->one_zone, (unsigned long long)variant->columns,
        (unsigned)(variant->columns >> COLUMN_STATE));
    _Static_assert(TRAIT_COUNT <= 64 * LENGTH(variant->differing), "each trait has a bit");
    for (int which = 0; which <= TRAIT_COUNT; which++) /* the last only ends the list */
        if (which == TRAIT_COUNT || variant->differing[which / 64] >> which % 64 & 1)
            length += snprintf(options.text + length, sizeof options.text - (size_t)length, "%d,", which);
    return options;
}

/* The message has the log from its first error on. */
static volery_status report_build(volery_device *device, cl_program program, cl_int status,
                                  volery_error *error) {
    const cl_icd_dispatch *cl = &device->queue.cl;
    size_t size = 0;
    (void)cl->clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = vl_allocate(&device->allocator, size + 1);
    if (!log) return OUT_OF_MEMORY(error, "a build's log");
    (void)cl->clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *first = strstr(log, "error") ? strstr(log, "error") : log;
    vl_write_error(
        error,
        "%s could not build the kernels (OpenCL error %d: %.*s); update its driver, or use the device cpu",
        device->info.name, (int)status, (int)smaller((double)strcspn(first, "\n"), 200), first);
    vl_release(&device->allocator, log, size + 1);
    return VOLERY_DEVICE_FAILED;
}

static void create_kernel(Queue *queue, cl_program program, const char *name, cl_kernel *kernel) {
    cl_int status = CL_SUCCESS;
    *kernel = queue->cl.clCreateKernel(program, name, &status);
    vl_note(queue, status, "loading a kernel");
}

static volery_status build(volery_device *device, Program *built, volery_error *error) {
    Queue *queue = &device->queue;
    const char *source = vl_opencl_source;
    cl_int status = CL_SUCCESS;
    built->program = queue->cl.clCreateProgramWithSource(queue->context, 1, &source, NULL, &status);
    if (!vl_note(queue, status, "reading the kernels")) return device_failure(device, error);
    const BuildOptions options =
        vl_build_options(&built->variant, strcmp(device->info.type, "cpu") == 0, device->has_doubles);
    status = queue->cl.clBuildProgram(built->program, 1, &device->id, options.text, NULL, NULL);
    if (status != CL_SUCCESS) return report_build(device, built->program, status, error);
#define ENTRY(name, set)                                                                                     \
    if (built->variant.kernels == KERNELS_##set) create_kernel(queue, built->program, #name, &built->name);
    EACH_ENTRY(ENTRY)
#undef ENTRY
    return device_failure(device, error);
}

static void free_first_program(volery_device *device) {
    Program *program = device->programs;
#define ENTRY(name, set)                                                                                     \
    if (program->name) (void)device->queue.cl.clReleaseKernel(program->name);
    EACH_ENTRY(ENTRY)
#undef ENTRY
    if (program->program) (void)device->queue.cl.clReleaseProgram(program->program);
    device->programs = program->next;
    vl_release(&device->allocator, program, sizeof *program);
}

volery_status vl_find_program(volery_device *device, const Variant *variant, const Program **program,
                              volery_error *error) {
    for (*program = device->programs; *program; *program = (*program)->next)
        if (memcmp(&(*program)->variant, variant, sizeof *variant) == 0) return VOLERY_OK;
    Program *built = vl_allocate(&device->allocator, sizeof *built);
    if (!built) return OUT_OF_MEMORY(error, "a device's program");
    *built = (Program){.next = device->programs, .variant = *variant};
    *program = device->programs = built;
    const volery_status status = build(device, built, error);
    if (status != VOLERY_OK) free_first_program(device);
    return status;
}

void vl_free_programs(volery_device *device) {
    while (device->programs) free_first_program(device);
}
