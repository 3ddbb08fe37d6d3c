/* Decides whether a device is exact: first its arithmetic, then a small flight against the CPU's. */
#include <string.h>

#include "base/error.h"
#include "opencl/device.h"
#include "simd/random.h"
#include "volery/volery.h"

enum { PROBES = 16 * GROUP_SIZE, FLIGHT_STEPS = 8 };

static const char *const defects[PROBE_KINDS] = {[PROBE_PRODUCT_SUM] =
                                                     "it fuses multiplications with additions",
                                                 [PROBE_QUOTIENT] = "it rounds divisions wrongly",
                                                 [PROBE_ROOT] = "it rounds square roots wrongly",
                                                 [PROBE_DENORMAL] = "it flushes denormal numbers to zero"};

/* From 1 to 4, with every bit of the mantissa random. */
static float operand(uint32_t probe, uint32_t which) {
    return from_bits(bits_of(1) + (random_bits(0, probe, which).first >> 8));
}

static volery_status test_arithmetic(volery_device *device, volery_error *error) {
    const Program *program = NULL;
    TRY(vl_find_program(device, &(Variant){.kernels = KERNELS_FLOCK, .dimensions = 2}, &program, error));
    float values[PROBES][PROBE_KINDS];
    for (uint32_t probe = 0; probe < PROBES; probe++)
        for (uint32_t which = 0; which < PROBE_KINDS; which++) values[probe][which] = operand(probe, which);
    DeviceBuffer buffer = {0};
    vl_device_reserve(&device->queue, &buffer, sizeof values);
    vl_device_write(&device->queue, &buffer, 0, values, sizeof values);
    LAUNCH(&device->queue, program->probe, PROBES, IN_MEMORY(buffer));
    vl_device_read(&device->queue, &buffer, 0, values, sizeof values);
    vl_device_free(&device->queue, &buffer);
    TRY(device_failure(device, error));
    for (int kind = 0; kind < PROBE_KINDS; kind++)
        for (uint32_t probe = 0; probe < PROBES; probe++)
            if (bits_of(values[probe][kind]) !=
                bits_of(probe_arithmetic(kind, operand(probe, 0), operand(probe, 1), operand(probe, 2))))
                return NOT_EXACT(device, error, "%s", defects[kind]);
    return VOLERY_OK;
}

static volery_status fly(const volery_scene *scene, volery_device *device, uint64_t *hash,
                         volery_error *error) {
    volery_world *world = NULL;
    TRY(volery_create(scene, &world, error));
    volery_status status = volery_use_device(world, device, error);
    for (int step = 0; step < FLIGHT_STEPS && status == VOLERY_OK; step++) status = volery_step(world, error);
    *hash = volery_hash(world);
    volery_destroy(world);
    return status;
}

/* The default scene has the three rules, a cone, wander, walls and the speed limits. */
static volery_status test_flight(volery_device *device, const volery_scene *scene, volery_error *error) {
    uint64_t expected = 0, hash = 0;
    TRY(fly(scene, NULL, &expected, error));
    TRY(fly(scene, device, &hash, error));
    return hash == expected
               ? VOLERY_OK
               : NOT_EXACT(device, error, "a flight of %d steps ends with another hash than the CPU's",
                           FLIGHT_STEPS);
}

volery_status vl_test_device(volery_device *device, volery_error *error) {
    TRY(test_arithmetic(device, error));
    volery_scene *scene = volery_scene_create(&device->allocator);
    const volery_status status = test_flight(device, scene, error);
    volery_scene_destroy(scene);
    return status;
}
