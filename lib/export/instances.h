/* The birds of an animation: each kind's style, and each bird's pose from frame to frame. */
#ifndef VOLERY_EXPORT_INSTANCES_H
#define VOLERY_EXPORT_INSTANCES_H

#include "lib/export/tracks.h"
#include "lib/os/array.h"
#include "lib/render/color.h"
#include "volery/instances.h"

typedef struct SpeciesStyle {
    char quoted_name[2 * SPECIES_NAME_CAPACITY]; /* to stand between double quotes, in JSON or USD */
    Color color;
    float length;
} SpeciesStyle;

typedef struct Instance {
    TrackPoint track;  /* its position includes the origin */
    float rotation[4]; /* x y z w; of q and -q the nearer to the last, so that interpolation goes the short
                          way */
    float phase;
    size_t number; /* in the order of appearance */
} Instance;

typedef struct InstanceSet {
    SpeciesStyle styles[MAX_KINDS];
    uint32_t kinds;
    Array instances; /* those of the latest frame, in the order of their ids */
    size_t appeared;
    volery_instancer *instancer;
} InstanceSet;

/* Zero-initialise the set, and call instances_free afterwards. */
bool instances_read_styles(InstanceSet *instance_set, const volery_scene *scene, Failure *failure);
bool instances_update(InstanceSet *instance_set, Recording *recording, volery_world *world, Failure *failure);
void instances_free(InstanceSet *instance_set);

#endif
