/* Loads OpenCL, and wraps the few calls that move data and run kernels. */
#include "opencl/driver.h"

#include <dlfcn.h>
#include <string.h>

#include "base/error.h"
#include "opencl/packets.h"

#define ENTRY(name)                                                                                          \
    { #name, offsetof(cl_icd_dispatch, name) }
static const struct {
    const char *name;
    size_t offset;
} entries[] = {ENTRY(clGetPlatformIDs),
               ENTRY(clGetPlatformInfo),
               ENTRY(clGetDeviceIDs),
               ENTRY(clGetDeviceInfo),
               ENTRY(clCreateContext),
               ENTRY(clReleaseContext),
               ENTRY(clCreateCommandQueue),
               ENTRY(clReleaseCommandQueue),
               ENTRY(clCreateBuffer),
               ENTRY(clReleaseMemObject),
               ENTRY(clCreateProgramWithSource),
               ENTRY(clBuildProgram),
               ENTRY(clGetProgramBuildInfo),
               ENTRY(clReleaseProgram),
               ENTRY(clCreateKernel),
               ENTRY(clReleaseKernel),
               ENTRY(clSetKernelArg),
               ENTRY(clEnqueueNDRangeKernel),
               ENTRY(clEnqueueReadBuffer),
               ENTRY(clEnqueueWriteBuffer),
               ENTRY(clEnqueueFillBuffer),
               ENTRY(clFinish)};

volery_status vl_load_opencl(cl_icd_dispatch *cl, volery_error *error) {
    void *library = dlopen("libOpenCL.so.1", RTLD_LAZY), *address = library;
    for (size_t i = 0; address && i < LENGTH(entries); i++) {
        address = dlsym(library, entries[i].name);
        memcpy((char *)cl + entries[i].offset, &address, sizeof address);
    }
    if (address) return VOLERY_OK;
    vl_write_error(error,
                   "OpenCL is not installed (%s); install its loader (on Debian, ocl-icd-libopencl1) and "
                   "your card's driver, or use the device cpu",
                   dlerror());
    return VOLERY_DEVICE_FAILED;
}

bool vl_note(Queue *queue, cl_int status, const char *action) {
    if (queue->status == CL_SUCCESS) queue->status = status, queue->action = action;
    return queue->status == CL_SUCCESS;
}

volery_status vl_take_failure(Queue *queue, const char *device_name, volery_error *error) {
    const cl_int status = queue->status;
    if (status == CL_SUCCESS) return VOLERY_OK;
    if (queue->commands)
        (void)queue->cl.clFinish(queue->commands); /* a write may still be reading its source */
    queue->status = CL_SUCCESS;
    const bool full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    vl_write_error(error, "%s %s while %s (OpenCL error %d)", device_name,
                   full ? "ran out of memory" : "failed", queue->action, (int)status);
    return full ? VOLERY_NO_MEMORY : VOLERY_DEVICE_FAILED;
}

void vl_device_reserve(Queue *queue, DeviceBuffer *buffer, size_t size) {
    if (queue->status != CL_SUCCESS || size <= buffer->size) return;
    vl_device_free(queue, buffer);
    cl_int status = CL_SUCCESS;
    buffer->memory = queue->cl.clCreateBuffer(queue->context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (vl_note(queue, status, "allocating")) buffer->size = size;
    queue->allocated += buffer->size;
}

void vl_device_free(Queue *queue, DeviceBuffer *buffer) {
    if (buffer->memory) (void)queue->cl.clReleaseMemObject(buffer->memory);
    queue->allocated -= buffer->size;
    *buffer = (DeviceBuffer){0};
}

void vl_device_write(Queue *queue, const DeviceBuffer *buffer, size_t offset, const void *from, size_t size) {
    if (queue->status != CL_SUCCESS || size == 0) return;
    vl_note(queue,
            queue->cl.clEnqueueWriteBuffer(queue->commands, buffer->memory, CL_FALSE, offset, size, from, 0,
                                           NULL, NULL),
            "receiving data");
}

void vl_device_read(Queue *queue, const DeviceBuffer *buffer, size_t offset, void *to, size_t size) {
    if (queue->status != CL_SUCCESS || size == 0) return;
    vl_note(queue,
            queue->cl.clEnqueueReadBuffer(queue->commands, buffer->memory, CL_TRUE, offset, size, to, 0, NULL,
                                          NULL),
            "returning results");
}

void vl_device_clear(Queue *queue, const DeviceBuffer *buffer, size_t size) {
    const cl_uint nothing = 0;
    if (queue->status != CL_SUCCESS || size == 0) return;
    vl_note(queue,
            queue->cl.clEnqueueFillBuffer(queue->commands, buffer->memory, &nothing, sizeof nothing, 0, size,
                                          0, NULL, NULL),
            "clearing memory");
}

void vl_launch(Queue *queue, cl_kernel kernel, size_t items, const KernelArgument *arguments, size_t count) {
    const size_t group = GROUP_SIZE, all = (items + group - 1) / group * group;
    for (size_t i = 0; i < count && queue->status == CL_SUCCESS; i++)
        vl_note(queue, queue->cl.clSetKernelArg(kernel, (cl_uint)i, arguments[i].size, arguments[i].value),
                "taking a kernel's arguments");
    if (queue->status != CL_SUCCESS || items == 0) return;
    vl_note(queue,
            queue->cl.clEnqueueNDRangeKernel(queue->commands, kernel, 1, NULL, &all, &group, 0, NULL, NULL),
            "running a kernel");
}
