/* Lists the OpenCL devices, and opens the one that a user names. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "opencl/choice.h"
#include "opencl/device.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

typedef struct DeviceList {
    cl_icd_dispatch cl;
    cl_device_id ids[MAX_DEVICES];
    size_t count;
} DeviceList;

static volery_status find_devices(DeviceList *list, volery_error *error) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    list->count = 0;
    TRY(vl_load_opencl(&list->cl, error));
    if (list->cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        const cl_uint room = (cl_uint)(MAX_DEVICES - list->count);
        cl_uint count = 0;
        if (list->cl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, list->ids + list->count,
                                    &count) == CL_SUCCESS)
            list->count += count < room ? count : room;
    }
    if (list->count > 0) return VOLERY_OK;
    vl_write_error(error,
                   "OpenCL finds no %s; install your card's driver (to try it without a card, "
                   "pocl-opencl-icd), or use the device cpu",
                   platform_count > 0 ? "device" : "platform");
    return VOLERY_DEVICE_FAILED;
}

/* A number of any width. It is 0 where the device does not say. */
static uint64_t number_of(const cl_icd_dispatch *cl, cl_device_id id, cl_device_info which) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t size = 0;
    (void)cl->clGetDeviceInfo(id, which, sizeof value, &value, &size);
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static volery_device_info describe(const cl_icd_dispatch *cl, cl_device_id id) {
    const uint64_t type = number_of(cl, id, CL_DEVICE_TYPE);
    volery_device_info info = {.type = type & CL_DEVICE_TYPE_CPU   ? "cpu"
                                       : type & CL_DEVICE_TYPE_GPU ? "gpu"
                                                                   : "other",
                               .compute_units = (uint32_t)number_of(cl, id, CL_DEVICE_MAX_COMPUTE_UNITS),
                               .memory = number_of(cl, id, CL_DEVICE_GLOBAL_MEM_SIZE)};
    char name[1024] = "an unnamed device", platform_name[1024] = "";
    cl_platform_id platform = NULL;
    (void)cl->clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, NULL);
    if (cl->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) == CL_SUCCESS)
        (void)cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
    (void)snprintf(info.name, sizeof info.name, "%.*s", (int)sizeof info.name - 1, name);
    (void)snprintf(info.platform, sizeof info.platform, "%.*s", (int)sizeof info.platform - 1, platform_name);
    return info;
}

volery_status volery_list_devices(volery_device_info *devices, size_t capacity, size_t *count,
                                  volery_error *error) {
    DeviceList list;
    const volery_status status = find_devices(&list, error);
    for (size_t i = 0; i < list.count && i < capacity; i++) devices[i] = describe(&list.cl, list.ids[i]);
    *count = list.count;
    return status;
}

/* What a device says of itself, as the self-test takes only samples. A processor divides exactly, whatever it
 * says. */
static const char *declared_defect(const cl_icd_dispatch *cl, cl_device_id id) {
    const uint64_t floats = number_of(cl, id, CL_DEVICE_SINGLE_FP_CONFIG);
    if (!(floats & CL_FP_DENORM)) return "it flushes denormal numbers to zero";
    const bool is_processor = number_of(cl, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    if (!is_processor && !(floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        return "it cannot round divisions and roots correctly";
    const bool same_layout = number_of(cl, id, CL_DEVICE_ADDRESS_BITS) == 8 * sizeof(void *) &&
                             number_of(cl, id, CL_DEVICE_ENDIAN_LITTLE);
    return same_layout ? NULL : "its pointers or its byte order differ from the CPU's";
}

static volery_status start(volery_device *device, volery_error *error) {
    Queue *queue = &device->queue;
    const char *defect = declared_defect(&queue->cl, device->id);
    if (defect) return NOT_EXACT(device, error, "%s", defect);
    device->largest_buffer = number_of(&queue->cl, device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->has_doubles = number_of(&queue->cl, device->id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    cl_int status = CL_SUCCESS;
    queue->context = queue->cl.clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        queue->commands = queue->cl.clCreateCommandQueue(queue->context, device->id, 0, &status);
    return vl_note(queue, status, "starting") ? vl_test_device(device, error) : device_failure(device, error);
}

static volery_status open_listed(const DeviceList *list, size_t index, volery_allocator allocator,
                                 volery_device **opened, volery_error *error) {
    volery_device *device = vl_allocate(&allocator, sizeof *device);
    if (!device) return OUT_OF_MEMORY(error, "a device");
    *device = (volery_device){.allocator = allocator,
                              .users = 1,
                              .queue.cl = list->cl,
                              .id = list->ids[index],
                              .info = describe(&list->cl, list->ids[index])};
    const volery_status status = start(device, error);
    if (status == VOLERY_OK)
        *opened = device;
    else
        volery_device_close(device);
    return status;
}

/* Cards with memory of their own come first, then other GPUs, then the rest; each by their units and clock.
 */
static uint64_t merit(const cl_icd_dispatch *cl, cl_device_id id) {
    const volery_device_info info = describe(cl, id);
    const uint64_t tier = strcmp(info.type, "gpu") != 0                      ? 1
                          : number_of(cl, id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 2
                                                                             : 3;
    return tier << 60 | info.compute_units * number_of(cl, id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
}

/* The best that passes. If none does, the error is that of the best. */
static volery_status open_best(const DeviceList *list, bool only_gpus, volery_allocator allocator,
                               volery_device **device, volery_error *error) {
    uint64_t merits[MAX_DEVICES] = {0};
    for (size_t i = 0; i < list->count; i++) merits[i] = merit(&list->cl, list->ids[i]);
    volery_status first_failure = VOLERY_OK;
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < list->count; i++) best = merits[i] > merits[best] ? i : best;
        if (merits[best] >> 60 < (only_gpus ? 2U : 1U)) break;
        merits[best] = 0;
        const volery_status status = open_listed(list, best, allocator, device, first_failure ? NULL : error);
        if (status == VOLERY_OK) return status;
        if (first_failure == VOLERY_OK) first_failure = status;
    }
    if (first_failure != VOLERY_OK) return first_failure;
    vl_write_error(
        error, "OpenCL finds no GPU, only %s; install your card's driver, or use the device opencl or cpu",
        describe(&list->cl, list->ids[0]).name);
    return VOLERY_DEVICE_FAILED;
}

static volery_status open_choice(DeviceChoice choice, volery_allocator allocator, volery_device **device,
                                 volery_error *error) {
    DeviceList list;
    TRY(find_devices(&list, error));
    if (choice.kind != DEVICE_BY_INDEX)
        return open_best(&list, choice.kind == DEVICE_BEST_GPU, allocator, device, error);
    if (choice.index < list.count) return open_listed(&list, choice.index, allocator, device, error);
    return REFUSE(error, "there is no device %zu; OpenCL has %zu, counted from 0", choice.index, list.count);
}

volery_status volery_device_open(const char *choice, const volery_allocator *allocator,
                                 volery_device **device, volery_error *error) {
    DeviceChoice parsed;
    *device = NULL;
    TRY(vl_parse_device(choice, &parsed, error));
    if (parsed.kind == DEVICE_CPU) return VOLERY_OK;
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, open_choice(parsed, vl_allocator(allocator), device, error));
}

void volery_device_close(volery_device *device) {
    if (!device || --device->users > 0) return;
    const Queue *queue = &device->queue;
    vl_free_programs(device);
    if (queue->commands) (void)queue->cl.clReleaseCommandQueue(queue->commands);
    if (queue->context) (void)queue->cl.clReleaseContext(queue->context);
    const volery_allocator allocator = device->allocator;
    vl_release(&allocator, device, sizeof *device);
}

size_t volery_device_memory_used(const volery_device *device) { return device ? device->queue.allocated : 0; }

const char *volery_device_name(const volery_device *device) { return device ? device->info.name : "cpu"; }
