/* Tracks as a glTF animation. It is stored bird by bird, so the whole run is buffered in memory. */
#include "lib/export/glb_file.h"
#include "lib/render/camera.h"

#include <math.h>

/* These limits keep the file under glTF's 4 GiB even if every bird wraps in every frame, and keep all times
 * distinct as floats. */
#define MAX_BIRDS 100000.0
#define MAX_FRAMES 100000.0
#define MAX_POSES 20000000.0

/* A bird that wraps flies on for this fraction of a frame, is hidden while it jumps, and flies in for as
 * long.
 */
#define WRAP_FRACTION 0.4

typedef struct LastPose {
    TrackPoint last;
    uint64_t last_frame;
} LastPose;

typedef struct Animation {
    InstanceSet instance_set;
    Array nodes, last_poses; /* indexed by Instance.number */
    double fps, time;        /* the time is the world's, at the latest frame */
} Animation;

static bool check_size(const Recording *recording, double birds, double frames, Failure *failure) {
    return (birds <= MAX_BIRDS && frames <= MAX_FRAMES && birds * frames <= MAX_POSES) ||
           REFUSE(
               failure,
               "%s: %.0f birds in %.0f frames are too many for a .glb, which holds %.0f birds, %.0f frames "
               "and a product of %.0f; lower --count or --steps, raise --every, or write .usda",
               output_path(recording->output), birds, frames, MAX_BIRDS, MAX_FRAMES, MAX_POSES);
}

static double scheduled_frames(Schedule schedule) {
    if (schedule.last_step == schedule.first_step) return 1;
    uint64_t between = (schedule.last_step - 1) / schedule.every - schedule.first_step / schedule.every;
    return (double)between + 2;
}

static bool begin(Recording *recording, const volery_world *world, Failure *failure) {
    const volery_scene *scene = volery_world_scene(world);
    double birds = volery_scene_number(scene, "count") + volery_scene_number(scene, "predators.count") +
                   forecast_read(world, recording->schedule.last_step).births;
    if (!check_size(recording, birds, scheduled_frames(recording->schedule), failure)) return false;
    Animation *animation = recording->state = calloc(1, sizeof *animation);
    if (!animation) return OUT_OF_MEMORY(failure);
    animation->fps = recording->schedule.fps;
    return instances_read_styles(&animation->instance_set, scene, failure);
}

static bool add_key(const Animation *animation, AnimatedNode *node, Channel channel, double frame,
                    const float *value) {
    float seconds = (float)(frame / animation->fps);
    return array_append(&node->keys[channel].times, &seconds, sizeof seconds) &&
           array_append(&node->keys[channel].values, value, channel_width(channel) * sizeof *value);
}

/* glTF has no visibility, so a bird that is not there has no size. */
static bool add_visibility_key(const Animation *animation, AnimatedNode *node, double frame, bool shown) {
    float length = shown ? animation->instance_set.styles[node->kind].length : 0;
    return add_key(animation, node, SCALE, frame, (float[]){length, length, length});
}

/* Births and deaths fall half way between frames, where no rounding of a time can move them to another. */
static bool add_node(Animation *animation, const TrackPoint *track, uint64_t frame) {
    if (!array_append(&animation->nodes, &(AnimatedNode){.id = track->id, .kind = track->kind},
                      sizeof(AnimatedNode)))
        return false;
    AnimatedNode *node = (AnimatedNode *)animation->nodes.items + animation->nodes.count - 1;
    return array_append(&animation->last_poses, &(LastPose){*track, frame}, sizeof(LastPose)) &&
           add_visibility_key(animation, node, 0, frame == 0) &&
           (frame == 0 || add_visibility_key(animation, node, (double)frame - 0.5, true));
}

/* The velocities distinguish a wrap from a long move between distant frames. */
static bool add_wrap_keys(const Animation *animation, AnimatedNode *node, const LastPose *previous,
                          const TrackPoint *now, const Space *space, double elapsed) {
    float leaving[3] = {0}, entering[3] = {0};
    bool wrapped = false;
    for (int axis = 0; axis < space->dimensions; axis++) {
        double jump = (double)now->position[axis] - previous->last.position[axis];
        double flown = elapsed * ((double)now->velocity[axis] + previous->last.velocity[axis]) / 2;
        double laps = round((jump - flown) / space->size[axis]), way = jump - laps * space->size[axis];
        leaving[axis] = (float)(previous->last.position[axis] + WRAP_FRACTION * way);
        entering[axis] = (float)(now->position[axis] - WRAP_FRACTION * way);
        wrapped |= laps != 0;
    }
    double leaves = (double)previous->last_frame + WRAP_FRACTION,
           enters = (double)previous->last_frame + 1 - WRAP_FRACTION;
    return !wrapped || (add_key(animation, node, TRANSLATION, leaves, leaving) &&
                        add_visibility_key(animation, node, leaves, false) &&
                        add_key(animation, node, TRANSLATION, enters, entering) &&
                        add_visibility_key(animation, node, enters, true));
}

static bool add_weights(const Animation *animation, AnimatedNode *node, const Instance *instance,
                        double frame) {
    const uint32_t behavior = instance->track.behavior;
    /* Rounded from a double, as C libraries differ in the last bit of sinf. */
    const float stroke =
        behavior == VOLERY_BEHAVIOR_PERCHED ? 0 : (float)sin((double)FULL_TURN * instance->phase);
    const float weights[MORPH_TARGETS] = {[MORPH_WINGS_UP] = stroke > 0 ? stroke : 0,
                                          [MORPH_WINGS_DOWN] = stroke < 0 ? -stroke : 0,
                                          [MORPH_PHASE] = instance->phase,
                                          [MORPH_LANDING] = behavior == VOLERY_BEHAVIOR_LANDING ? 1.0F : 0.0F,
                                          [MORPH_PERCHED] = behavior == VOLERY_BEHAVIOR_PERCHED ? 1.0F : 0.0F,
                                          [MORPH_TAKING_OFF] =
                                              behavior == VOLERY_BEHAVIOR_TAKING_OFF ? 1.0F : 0.0F};
    return add_key(animation, node, WEIGHTS, frame, weights);
}

static bool add_pose(Animation *animation, const Instance *instance, uint64_t frame, const Space *space,
                     double elapsed) {
    bool newborn = instance->number == animation->nodes.count;
    if (newborn && !add_node(animation, &instance->track, frame)) return false;
    AnimatedNode *node = (AnimatedNode *)animation->nodes.items + instance->number;
    LastPose *previous = (LastPose *)animation->last_poses.items + instance->number;
    if (!newborn && space->wraps &&
        !add_wrap_keys(animation, node, previous, &instance->track, space, elapsed))
        return false;
    *previous = (LastPose){instance->track, frame};
    return add_key(animation, node, TRANSLATION, (double)frame, instance->track.position) &&
           add_key(animation, node, ROTATION, (double)frame, instance->rotation) &&
           add_weights(animation, node, instance, (double)frame);
}

static bool add(Recording *recording, volery_world *world, Failure *failure) {
    Animation *animation = recording->state;
    InstanceSet *instance_set = &animation->instance_set;
    if (!instances_update(instance_set, recording, world, failure) ||
        !check_size(recording, (double)instance_set->appeared, (double)recording->records + 1, failure))
        return false;
    Space space = space_read(volery_world_scene(world));
    const Instance *instances = instance_set->instances.items;
    for (size_t i = 0; i < instance_set->instances.count; i++)
        if (!add_pose(animation, &instances[i], recording->records, &space,
                      volery_time(world) - animation->time))
            return OUT_OF_MEMORY(failure);
    animation->time = volery_time(world);
    return true;
}

static bool finish(Recording *recording, Failure *failure) {
    Animation *animation = recording->state;
    AnimatedNode *nodes = animation->nodes.items;
    const LastPose *last_poses = animation->last_poses.items;
    for (size_t bird = 0; bird < animation->nodes.count; bird++)
        if (last_poses[bird].last_frame + 1 < recording->records &&
            !add_visibility_key(animation, &nodes[bird], (double)last_poses[bird].last_frame + 0.5, false))
            return OUT_OF_MEMORY(failure);
    return glb_write(recording->output, &animation->instance_set, nodes, animation->nodes.count,
                     recording->schedule.first_step, failure);
}

static void release(void *state) {
    Animation *animation = state;
    AnimatedNode *nodes = animation->nodes.items;
    for (size_t bird = 0; bird < animation->nodes.count; bird++)
        for (Channel channel = 0; channel < CHANNELS; channel++) {
            free(nodes[bird].keys[channel].times.items);
            free(nodes[bird].keys[channel].values.items);
        }
    free(nodes);
    free(animation->last_poses.items);
    instances_free(&animation->instance_set);
    free(animation);
}

const RecordingFormat glb_tracks = {.ending = ".glb",
                                    .contents = CONTENTS_GLB_TRACKS,
                                    .first_step_label = GLB_FIRST_STEP,
                                    .animated = true,
                                    .rewinds = true,
                                    .begin = begin,
                                    .add = add,
                                    .finish = finish,
                                    .release = release};
