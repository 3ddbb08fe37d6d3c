/* Flies a world through a recording's frames, and notes its boids wherever the tracker noted an animal. */
#include "lib/fit/recording.h"

#include "lib/statistics/portable_maths.h"
#include "lib/text/species_names.h"

#include <math.h>

/* Of the walls' width. A tracking error can put an animal beyond a wall, where no boid may start. */
#define WALL_CLEARANCE 1e-6

static void move_inside(const Space *space, double position[3]) {
    const Walls *walls = &space->walls;
    if (walls->shape == WALLS_NONE) return;
    const double width = walls->high[0] - walls->low[0], gap = wall_distance(space, position);
    for (int axis = 0; axis < space->dimensions; axis++) {
        const double centre = (walls->low[axis] + walls->high[axis]) / 2;
        if (walls->shape == WALLS_BOX)
            position[axis] = fmin(fmax(position[axis], walls->low[axis]), walls->high[axis]);
        else if (gap < WALL_CLEARANCE * width)
            position[axis] =
                centre + (position[axis] - centre) * (0.5 - WALL_CLEARANCE) * width / (width / 2 - gap);
    }
}

void recording_start_boids(const FitRecording *recording, size_t bout, const Staging *staging,
                           const volery_scene *scene, volery_boid *boids) {
    const SpeciesNames names = species_names(scene);
    const Space space = space_of_scene(scene);
    for (size_t i = 0; i < recording->count; i++) {
        boids[i] = ((const Bout *)recording->bouts.items)[bout].boids[i];
        const char *species = recording->raw.table.animals[boids[i].species].species;
        boids[i].species = 0;
        for (uint32_t kind = 0; species && names.count > 1 && kind < names.count; kind++)
            if (strcmp(names.name[kind], species) == 0) boids[i].species = kind;
        for (int axis = 0; axis < space.dimensions; axis++) boids[i].position[axis] -= staging->origin[axis];
        move_inside(&space, boids[i].position);
    }
}

typedef struct Imitation {
    const FitRecording *recording;
    const Staging *staging;
    volery_world *world;
    volery_boid *boids; /* by id. One that a predator ate stays where it was last. */
    TrackTable *tracks;
    double noise;
    Random random;
} Imitation;

static void note_frame(Imitation *imitation, const TrackedFrame *frame) {
    const FitRecording *recording = imitation->recording;
    const volery_flock *flock = volery_boids(imitation->world);
    TrackTable *tracks = imitation->tracks;
    const size_t axes = (size_t)tracks->dimensions;
    for (size_t row = 0; row < flock->count; row++)
        for (size_t axis = 0; flock->id[row] < recording->count && axis < axes; axis++)
            imitation->boids[flock->id[row]].position[axis] =
                flock->origin[axis] + flock->position[axis][row];
    for (size_t row = frame->first; row < frame->first + frame->count; row++) {
        const uint32_t id = recording->boid_of_animal[tracks->animal[row]];
        for (size_t axis = 0; id < recording->count && axis < axes; axis++)
            tracks->position[row * axes + axis] =
                imitation->staging->origin[axis] + imitation->boids[id].position[axis] +
                (imitation->noise > 0 ? imitation->noise * random_normal(&imitation->random) : 0);
    }
}

static bool fly_bout(Imitation *imitation, size_t index, const RunCallbacks *callbacks, Failure *failure) {
    const FitRecording *recording = imitation->recording;
    const Bout *bout = (const Bout *)recording->bouts.items + index;
    const TrackTable *tracks = imitation->tracks;
    volery_error error;
    recording_start_boids(recording, index, imitation->staging, volery_world_scene(imitation->world),
                          imitation->boids);
    if (index > 0 &&
        !succeeded(volery_place(imitation->world, imitation->boids, recording->count, NULL, &error), &error,
                   failure))
        return false;
    uint64_t flown = 0;
    for (size_t frame = bout->start + 1; frame < bout->end; frame++) {
        const uint64_t due = (uint64_t)(tracks->frames[frame].number - tracks->frames[bout->start].number) *
                             imitation->staging->steps_per_frame / (uint64_t)tracks->frame_stride;
        if (!job_advance(imitation->world, due - flown, NULL, callbacks, failure)) return false;
        flown = due;
        note_frame(imitation, &tracks->frames[frame]);
    }
    return true;
}

bool recording_imitate(const FitRecording *recording, const Staging *staging, volery_world *world,
                       double noise, const RunCallbacks *callbacks, TrackTable *tracks, Failure *failure) {
    const uint64_t seed = (uint64_t)volery_scene_number(volery_world_scene(world), "seed");
    Imitation imitation = {.recording = recording,
                           .staging = staging,
                           .world = world,
                           .boids = calloc(recording->count, sizeof(volery_boid)),
                           .tracks = tracks,
                           .noise = noise,
                           .random = random_stream(seed, 0)};
    bool ok = (track_table_copy(tracks, &recording->raw.table) && imitation.boids) || OUT_OF_MEMORY(failure);
    for (size_t bout = 0; ok && bout < recording->bouts.count; bout++)
        ok = fly_bout(&imitation, bout, callbacks, failure);
    free(imitation.boids);
    return ok;
}
