/* Prints the options with which a GPU would build each of its three programs for a scene. It needs no device.
 *
 * usage: build_options [KEY VALUE]... */
#include <stdio.h>

#include "opencl/flock.h"

int main(int count, char **arguments) {
    volery_scene *scene = volery_scene_create(NULL);
    volery_world *world = NULL;
    volery_error error;
    bool ok = true;
    for (int i = 1; ok && i + 1 < count; i += 2)
        ok = volery_scene_set(scene, arguments[i], arguments[i + 1], &error) == VOLERY_OK;
    if (!ok || volery_create(scene, &world, &error) != VOLERY_OK || volery_step(world, &error) != VOLERY_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    StepParameters step;
    const FlockBounds bounds = vl_fit_grid(world);
    vl_prepare_step(world, &bounds, &step);
    const Variant stepping = vl_variant_of(world, &step);
    const Variant variants[] = {
        stepping,
        {.kernels = KERNELS_FLOCK, .dimensions = stepping.dimensions},
        {.kernels = KERNELS_MEASURES, .dimensions = stepping.dimensions, .nearest = 1}};
    for (size_t i = 0; i < LENGTH(variants); i++) puts(vl_build_options(&variants[i], false, true).text);
    volery_destroy(world);
    volery_scene_destroy(scene);
    return 0;
}
