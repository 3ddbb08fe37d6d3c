/* Looks up the names of a scene's species. */
#include "lib/text/species_names.h"

#include "lib/text/decimal.h"

#include <math.h>
#include <stdio.h>

SpeciesNames species_names(const volery_scene *scene) {
    SpeciesNames names = {.count =
                              (uint32_t)fmin(fmax(volery_scene_number(scene, "species"), 1), MAX_SPECIES)};
    for (unsigned species = 0; species < names.count; species++) {
        char key[32];
        snprintf(key, sizeof key, "species.%u.name", species);
        const char *name = volery_scene_text(scene, key);
        if (name)
            snprintf(names.name[species], SPECIES_NAME_CAPACITY, "%s", name);
        else
            decimal_from_whole(names.name[species], species);
    }
    return names;
}
