/* Saves and loads checkpoints, for undo and reload. */
#include "bindings/js/glue/glue.h"

#include <string.h>

FOR_PAGE size_t web_save(volery_world *world, char *block, size_t capacity);
FOR_PAGE volery_status web_load(const char *block, size_t size, volery_world **world, volery_error *error);

typedef struct CheckpointBuffer {
    char *block;
    size_t size, capacity;
} CheckpointBuffer;

static bool append(void *user, const void *bytes, size_t size) {
    CheckpointBuffer *output = user;
    if (size > output->capacity - output->size) return false;
    memcpy(output->block + output->size, bytes, size);
    output->size += size;
    return true;
}

/* Returns the checkpoint's size, or 0 if it does not fit. */
size_t web_save(volery_world *world, char *block, size_t capacity) {
    CheckpointBuffer output = {.capacity = capacity};
    output.block = block;
    return volery_save(world, append, &output, NULL) == VOLERY_OK ? output.size : 0;
}

volery_status web_load(const char *block, size_t size, volery_world **world, volery_error *error) {
    return volery_load(block, size, NULL, world, error);
}
