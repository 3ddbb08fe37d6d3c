/* Tells the page which of its controls have no effect on the world as it is now. */
#include "volery/effects.h"
#include "bindings/js/glue/glue.h"

#include <string.h>

FOR_PAGE void web_check_effects(const volery_world *world, const char *keys, size_t count);

/* The user may scare or attract at any time, and the scene's own commands do not concern a control. */
static bool schedule_pointer(volery_scene *scene) {
    static const char *const settings[][2] = {{"timeline", "0"},
                                              {"timeline.0.step", "0"},
                                              {"timeline.0.action", "scare"},
                                              {"timeline.1.step", "0"},
                                              {"timeline.1.action", "attract"}};
    for (size_t index = 0; index < sizeof settings / sizeof *settings; index++)
        if (volery_scene_set(scene, settings[index][0], settings[index][1], NULL) != VOLERY_OK) return false;
    return true;
}

/* `keys` holds `count` keys, each ending in a zero byte. Sends for each why it has no effect, or NULL. */
void web_check_effects(const volery_world *world, const char *keys, size_t count) {
    volery_scene *scene = volery_scene_copy(volery_world_scene(world));
    const bool ready = scene && schedule_pointer(scene);
    for (size_t index = 0; index < count; index++, keys += strlen(keys) + 1) {
        volery_error error;
        const bool inert = ready && volery_scene_check_effect(scene, keys, NULL, &error) == VOLERY_BAD_INPUT;
        take_text(inert ? error.message : NULL);
    }
    volery_scene_destroy(scene);
}
