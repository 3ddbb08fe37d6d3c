/* Lists the formats of a tracks file, and iterates over a frame's agents in id order. */
#include "lib/export/tracks.h"

#include "lib/text/decimal.h"
#include "volery/commands.h"
#include "volery/surroundings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const RecordingFormat *const tracks_formats[] = {&csv_tracks, &npy_tracks,  &xyz_tracks,
                                                 &glb_tracks, &usda_tracks, NULL};

Kinds kinds_read(const volery_scene *scene) {
    SpeciesNames species = species_names(scene);
    Kinds kinds = {.count = species.count + 1};
    memcpy(kinds.name, species.name, sizeof species.name);
    memcpy(kinds.name[species.count], PREDATOR_NAME, sizeof PREDATOR_NAME);
    return kinds;
}

static bool queue_by_id(TrackQueue *queue, const volery_flock *flock, IdOrder *order) {
    if (!id_order_sort(order, flock->id, flock->count)) return false;
    *queue = (TrackQueue){.flock = flock, .rows = order->rows};
    return true;
}

bool track_frame_begin(TrackFrame *frame, Recording *recording, const volery_world *world, Failure *failure) {
    const volery_flock *boids = volery_boids(world), *predators = volery_predators(world);
    frame->kinds = kinds_read(volery_world_scene(world));
    frame->count = (size_t)volery_scene_number(volery_world_scene(world), "count") + predators->count;
    frame->taken = 0;
    if (recording->feed) recording->feed(&frame->boids);
    return ((recording->feed || queue_by_id(&frame->boids, boids, &recording->order)) &&
            queue_by_id(&frame->predators, predators, &recording->predator_order)) ||
           OUT_OF_MEMORY(failure);
}

static uint32_t next_id(TrackQueue *queue) {
    if (queue->done == queue->flock->count && queue->refill) queue->refill(queue);
    return queue->done < queue->flock->count ? queue->flock->id[queue->rows[queue->done]] : UINT32_MAX;
}

/* The rows are scattered in memory. Fetching a batch before formatting it lets the cache misses overlap. */
size_t track_frame_next(TrackFrame *frame, TrackPoint tracks[TRACK_BATCH]) {
    size_t left = frame->count - frame->taken;
    size_t count = left < TRACK_BATCH ? left : TRACK_BATCH;
    for (size_t i = 0; i < count; i++) {
        bool is_predator = next_id(&frame->predators) < next_id(&frame->boids);
        TrackQueue *queue = is_predator ? &frame->predators : &frame->boids;
        const volery_flock *flock = queue->flock;
        uint32_t row = queue->rows[queue->done++];
        tracks[i] = (TrackPoint){.id = flock->id[row], .kind = frame->kinds.count - 1};
        if (!is_predator) tracks[i].kind = flock->species ? flock->species[row] : 0;
        if (flock->behavior) tracks[i].behavior = flock->behavior[row];
        for (int axis = 0; axis < flock->dimensions; axis++) {
            tracks[i].position[axis] = flock->position[axis][row];
            tracks[i].velocity[axis] = flock->velocity[axis][row];
        }
    }
    frame->taken += count;
    return count;
}

static char *put_position(char *text, double origin, float position) {
    if (origin == 0) return decimal_from_float(text, position);
    return text + snprintf(text, DECIMAL_CAPACITY, "%.17g", origin + position);
}

char *track_put_numbers(char *text, const TrackPoint *track, const double origin[3], int axes,
                        char separator) {
    for (int axis = 0; axis < axes; axis++) {
        *text++ = separator;
        text = put_position(text, origin[axis], track->position[axis]);
    }
    for (int axis = 0; axis < axes; axis++) {
        *text++ = separator;
        text = decimal_from_float(text, track->velocity[axis]);
    }
    return text;
}

typedef struct CommandKey {
    char text[48];
} CommandKey;

static CommandKey command_key(size_t command, const char *field) {
    CommandKey key;
    snprintf(key.text, sizeof key.text, "timeline.%zu.%s", command, field);
    return key;
}

static bool equals(const char *text, const char *word) { return text && strcmp(text, word) == 0; }

Forecast forecast_read(const volery_world *world, uint64_t last_step) {
    Forecast forecast = {.opens =
                             equals(volery_scene_text(volery_world_scene(world), "world.edges"), "open")};
    const volery_scene *scene = volery_initial_scene(world);
    double boids = (double)volery_boid_count(world), predators = (double)volery_predators(world)->count;
    double at_first = boids + predators;
    size_t commands = (size_t)volery_scene_number(scene, "timeline");
    for (size_t command = 0; command < commands; command++) {
        double step = volery_scene_number(scene, command_key(command, "step").text);
        if (step <= (double)volery_step_count(world) || step > (double)last_step) continue;
        const char *action = volery_scene_text(scene, command_key(command, "action").text);
        const char *key = volery_scene_text(scene, command_key(command, "key").text);
        const char *value = volery_scene_text(scene, command_key(command, "value").text);
        if (equals(action, "add_boids"))
            boids += fmax(volery_scene_number(scene, command_key(command, "count").text), 1);
        if (equals(action, "add_predator")) predators++;
        if (value && equals(key, "count")) boids = fmax(boids, strtod(value, NULL));
        if (value && equals(key, "predators.count")) predators = fmax(predators, strtod(value, NULL));
        if (equals(key, "world.edges") && equals(value, "open")) forecast.opens = true;
    }
    forecast.births = boids + predators - at_first;
    return forecast;
}
