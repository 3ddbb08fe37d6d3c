/* Flying a world on a GPU, or any other OpenCL device, to the same hash as on the CPU. OpenCL is loaded at
 * run time, by these calls alone. */
#ifndef VOLERY_DEVICES_H
#define VOLERY_DEVICES_H

#include "volery/world.h"

/* A device and all worlds that use it serve one thread at a time. Another thread can open the device again.
 */
typedef struct volery_device volery_device;

typedef struct volery_device_info {
    char name[128], platform[128];
    const char *type; /* "gpu", "cpu" or "other" */
    uint32_t compute_units;
    uint64_t memory; /* in bytes */
} volery_device_info;

/* Counts the OpenCL devices, and describes the first `capacity`. It fails, with the reason, if there is none.
 */
VOLERY_API volery_status volery_list_devices(volery_device_info *devices, size_t capacity, size_t *count,
                                             volery_error *error);

/* Opens "gpu", the best GPU; "opencl", the best device of any type; or an index into the list, such as "0". A
 * self-test refuses a device that does not compute exactly as the CPU does. "cpu" gives NULL, which stands
 * for the CPU in the calls below. `allocator` may be NULL. */
VOLERY_API volery_status volery_device_open(const char *choice, const volery_allocator *allocator,
                                            volery_device **device, volery_error *error);

/* The device is released when no world uses it any more. */
VOLERY_API void volery_device_close(volery_device *device);
VOLERY_API const char *volery_device_name(const volery_device *device);

/* The bytes of the device's own memory that its worlds hold now. */
VOLERY_API size_t volery_device_memory_used(const volery_device *device);

/* Takes the world's steps on this device from now on. The boids stay there, and come back when a call reads
 * them. What the device cannot fly is refused by name, here or in the first step that needs it.
 *
 * If the device is lost, the world goes back to the last step whose boids came back. Every step then fails
 * with VOLERY_DEVICE_FAILED and names that step, until this is called again. */
VOLERY_API volery_status volery_use_device(volery_world *world, volery_device *device, volery_error *error);

/* The name of the world's device, or "cpu". */
VOLERY_API const char *volery_world_device(const volery_world *world);

#endif
