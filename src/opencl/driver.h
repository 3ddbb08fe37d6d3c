/* OpenCL's entry points, loaded at run time, and a queue whose calls stop at the first failure. */
#ifndef VOLERY_OPENCL_DRIVER_H
#define VOLERY_OPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include "base/compiler.h"
#include "volery/devices.h"

/* The library stays loaded, since drivers leave threads running. */
volery_status vl_load_opencl(cl_icd_dispatch *cl, volery_error *error);

typedef struct Queue {
    cl_icd_dispatch cl;
    cl_context context;
    cl_command_queue commands;
    size_t allocated;   /* the bytes of all buffers */
    cl_int status;      /* of the first call that failed; later ones do nothing */
    const char *action; /* what that call was for */
} Queue;

/* Notes a call's result, and says whether all is still well. */
bool vl_note(Queue *queue, cl_int status, const char *action);

/* Turns the noted failure, if any, into an error, and forgets it. */
volery_status vl_take_failure(Queue *queue, const char *device_name, volery_error *error);

typedef struct DeviceBuffer {
    cl_mem memory;
    size_t size;
} DeviceBuffer;

/* A buffer that grows loses its contents. */
void vl_device_reserve(Queue *queue, DeviceBuffer *buffer, size_t size);
void vl_device_free(Queue *queue, DeviceBuffer *buffer);

/* A write returns at once: its source must stay as it is until the next read. */
void vl_device_write(Queue *queue, const DeviceBuffer *buffer, size_t offset, const void *from, size_t size);
void vl_device_read(Queue *queue, const DeviceBuffer *buffer, size_t offset, void *to, size_t size);
void vl_device_clear(Queue *queue, const DeviceBuffer *buffer, size_t size);

typedef struct KernelArgument {
    const void *value;
    size_t size;
} KernelArgument;

#define BY_VALUE(value)                                                                                      \
    { &(value), sizeof(value) }
#define IN_MEMORY(buffer)                                                                                    \
    { &(buffer).memory, sizeof(cl_mem) }

/* Runs at least `items` work-items, in groups of GROUP_SIZE. */
void vl_launch(Queue *queue, cl_kernel kernel, size_t items, const KernelArgument *arguments, size_t count);
#define LAUNCH(queue, kernel, items, ...)                                                                    \
    vl_launch(queue, kernel, items, (const KernelArgument[]){__VA_ARGS__},                                   \
              LENGTH(((const KernelArgument[]){__VA_ARGS__})))

#endif
