/* Stands in for the OpenCL back end in a build without it. */
#include "opencl/choice.h"
#include "volery/devices.h"

static volery_status absent(volery_error *error) {
    vl_write_error(error, "this build of Volery has no OpenCL back end; build it on Linux with OpenCL's "
                          "headers (on Debian, opencl-c-headers), or use the device cpu");
    return VOLERY_DEVICE_FAILED;
}

volery_status volery_list_devices(volery_device_info *devices, size_t capacity, size_t *count,
                                  volery_error *error) {
    *count = 0;
    (void)devices, (void)capacity;
    return absent(error);
}

volery_status volery_device_open(const char *choice, const volery_allocator *allocator,
                                 volery_device **device, volery_error *error) {
    DeviceChoice parsed;
    *device = NULL;
    TRY(vl_parse_device(choice, &parsed, error));
    (void)allocator;
    return parsed.kind == DEVICE_CPU ? VOLERY_OK : absent(error);
}

void volery_device_close(volery_device *device) { (void)device; }

size_t volery_device_memory_used(const volery_device *device) {
    (void)device;
    return 0;
}

const char *volery_device_name(const volery_device *device) {
    (void)device;
    return "cpu";
}

volery_status volery_use_device(volery_world *world, volery_device *device, volery_error *error) {
    (void)world;
    return device ? absent(error) : VOLERY_OK;
}

const char *volery_world_device(const volery_world *world) {
    (void)world;
    return "cpu";
}
