/* Counts a driver's calls, and makes them fail. */
#include "tests/src/opencl/spy.h"

#include <string.h>

#include "opencl/device.h"
#include "support/unit.h"

driver_spy spy;
static cl_icd_dispatch driver;

static bool fails(void) { return ++spy.calls >= spy.failing_call && spy.failing_call > 0; }

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    spy.buffers++;
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return spy.full ? NULL : driver.clCreateBuffer(context, flags, size, host, status);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                          void *to, cl_uint waits, const cl_event *events, cl_event *event) {
    spy.bytes += size;
    return fails()
               ? CL_OUT_OF_RESOURCES
               : driver.clEnqueueReadBuffer(queue, buffer, blocks, offset, size, to, waits, events, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           const void *from, cl_uint waits, const cl_event *events, cl_event *event) {
    spy.bytes += size;
    return fails()
               ? CL_OUT_OF_RESOURCES
               : driver.clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, waits, events, event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *items, const size_t *group, cl_uint waits, const cl_event *events,
                     cl_event *event) {
    spy.launches++;
    return fails() ? CL_OUT_OF_RESOURCES
                   : driver.clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group, waits, events,
                                                   event);
}

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *status) {
    if (!spy.old_text) return driver.clCreateProgramWithSource(context, count, sources, lengths, status);
    const char *place = strstr(sources[0], spy.old_text);
    assert_non_null(place);
    const char *parts[] = {sources[0], spy.new_text, place + strlen(spy.old_text)};
    return driver.clCreateProgramWithSource(context, 3, parts, (size_t[]){(size_t)(place - sources[0]), 0, 0},
                                            status);
}

void spy_on(volery_device *device) {
    cl_icd_dispatch *cl = &device->queue.cl;
    spy = (driver_spy){0};
    driver = *cl;
    cl->clCreateBuffer = create_buffer, cl->clEnqueueNDRangeKernel = launch;
    cl->clEnqueueReadBuffer = read_buffer, cl->clEnqueueWriteBuffer = write_buffer;
    cl->clCreateProgramWithSource = create_program;
}

void pretend_memory(volery_device *device, uint64_t bytes) { device->info.memory = bytes; }

volery_status test_again(volery_device *device, volery_error *error) {
    vl_free_programs(device);
    return vl_test_device(device, error);
}
