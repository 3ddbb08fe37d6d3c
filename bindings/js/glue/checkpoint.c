/* Saves a checkpoint into a script's memory, part by part. */
#include "bindings/js/glue/glue.h"

FOR_PAGE volery_status web_save(volery_world *world, double max_size, volery_error *error);

static bool pass_part(void *user, const void *bytes, size_t size) {
    double *left = user;
    *left -= (double)size;
    if (*left >= 0) take_bytes(bytes, size);
    return *left >= 0;
}

/* Stops if the checkpoint is larger than `max_size`. */
volery_status web_save(volery_world *world, double max_size, volery_error *error) {
    return volery_save(world, pass_part, &max_size, error);
}
