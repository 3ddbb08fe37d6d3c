/* Writes birds and their keyframes as binary glTF. */
#ifndef VOLERY_EXPORT_GLB_FILE_H
#define VOLERY_EXPORT_GLB_FILE_H

#include "lib/export/instances.h"

typedef enum Channel { TRANSLATION, ROTATION, SCALE, WEIGHTS, CHANNELS } Channel;

/* The weights of morph targets are the only numbers besides a transform that every importer animates. */
enum {
    MORPH_WINGS_UP,
    MORPH_WINGS_DOWN,
    MORPH_PHASE,
    MORPH_LANDING,
    MORPH_PERCHED,
    MORPH_TAKING_OFF,
    MORPH_TARGETS
};

static inline size_t channel_width(Channel channel) {
    return channel == WEIGHTS ? MORPH_TARGETS : channel == ROTATION ? 4 : 3;
}

/* Times are floats, in seconds. A value is channel_width floats. */
typedef struct Keyframes {
    Array times, values;
} Keyframes;

/* Each channel has at least one key. The scale goes in steps, and the others are interpolated. */
typedef struct AnimatedNode {
    uint32_t id, kind;
    Keyframes keys[CHANNELS];
} AnimatedNode;

#define GLB_FIRST_STEP "\"extras\":{\"first_step\":"

/* The output must be a file. */
bool glb_write(Output *output, const InstanceSet *instance_set, const AnimatedNode *nodes, size_t count,
               uint64_t first_step, Failure *failure);

#endif
