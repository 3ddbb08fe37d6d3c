/* What a scene's species are called in a table. */
#ifndef VOLERY_TEXT_SPECIES_NAMES_H
#define VOLERY_TEXT_SPECIES_NAMES_H

#include "volery/scene.h"

#define PREDATOR_NAME "predator"

enum { MAX_SPECIES = 16, SPECIES_NAME_CAPACITY = 48 };

typedef struct SpeciesNames {
    uint32_t count;                                /* 1 for a scene that lists none */
    char name[MAX_SPECIES][SPECIES_NAME_CAPACITY]; /* the index, for one without a name */
} SpeciesNames;

SpeciesNames species_names(const volery_scene *scene);

#endif
