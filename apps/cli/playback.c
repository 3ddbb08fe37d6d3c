/* Plays recorded tracks in a world sized to fit them, one frame per step, so they render like a simulation.
 */
#include "apps/cli/playback.h"

#include "apps/cli/commands.h"
#include "apps/cli/scene.h"
#include "apps/cli/settings.h"
#include "apps/cli/tracks.h"
#include "lib/import/track_loader.h"
#include "lib/os/files.h"
#include "lib/os/output.h"
#include "lib/scene/checkpoint.h"
#include "lib/scene/scene_json.h"
#include "lib/statistics/space.h"
#include "lib/text/species_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool playback_applies(const Options *options) {
    static const char *const endings[] = {".csv", ".tsv", ".txt", ".npy", ".xyz", ".h5", ".hdf5", ".npz"};
    const char *path = scene_file(options);
    if (!path) return false;
    bool wanted = path_kind(path) == PATH_FOLDER || options->reading.layout;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) wanted |= path_has_ending(path, endings[i]);
    return wanted && !options->start && !path_is_checkpoint(path);
}

/* The mean distance moved per frame, estimated from evenly spaced frames. */
static double mean_step_length(const Playback *playback) {
    const Motion *motion = &playback->motion;
    double sum = 0, samples = 0;
    for (size_t index = 0; index < motion->table.frame_count; index += 1 + motion->table.frame_count / 100) {
        size_t count = motion_frame_for_display(motion, index, playback->boids);
        for (const volery_boid *boid = playback->boids; boid < playback->boids + count; boid++)
            sum += hypot(hypot(boid->velocity[0], boid->velocity[1]), boid->velocity[2]);
        samples += (double)count;
    }
    return samples > 0 ? playback->velocity_scale * sum / samples : 0;
}

static bool fit_box(Playback *playback, volery_scene *scene, Failure *failure) {
    const TrackTable *table = &playback->motion.table;
    const double *torus = playback->motion.options.torus;
    const size_t axes = table->dimensions == 3 ? 3 : 2;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY},
           longest = 1e-4;
    for (size_t i = 0; i < table->row_count * axes; i++) {
        low[i % axes] = fmin(low[i % axes], table->position[i]);
        high[i % axes] = fmax(high[i % axes], table->position[i]);
    }
    for (size_t axis = 0; axis < axes; axis++)
        longest = fmax(longest, fmax(high[axis] - low[axis], torus[axis]));
    const double margin = longest / 25;
    bool ok = scene_assign_number(scene, "dimensions", (double)axes, failure);
    for (size_t axis = 0; ok && axis < axes; axis++) {
        playback->shift[axis] = torus[0] > 0 ? 0 : margin - low[axis];
        ok = scene_assign_number(scene, world_side_keys[axis],
                                 torus[0] > 0 ? torus[axis] : high[axis] - low[axis] + 2 * margin, failure);
    }
    volery_error error;
    return ok &&
           scene_assign_number(scene, "speed.max", fmax(1.5 * mean_step_length(playback), longest * 1e-4),
                               failure) &&
           scene_assign_number(scene, "speed.min", 0, failure) &&
           scene_assign_number(scene, "vision.radius", longest / 16, failure) &&
           scene_assign_number(scene, "separation.radius", longest / 40, failure) &&
           succeeded(volery_scene_set(scene, "world.edges", torus[0] > 0 ? "wrap" : "bounce", &error), &error,
                     failure);
}

/* Numbers the file's species in order of appearance, so that they are drawn differently. */
static bool number_species(Motion *motion, volery_scene *scene, Failure *failure) {
    const char *names[MAX_SPECIES];
    uint32_t count = 0;
    for (size_t i = 0; i < motion->table.animal_count; i++) {
        const Animal *animal = &motion->table.animals[i];
        if (!animal->species || animal->predator) continue;
        uint32_t species = 0;
        while (species < count && strcmp(names[species], animal->species) != 0) species++;
        if (species == count && count < MAX_SPECIES) names[count++] = animal->species;
        motion->species[i] = species % MAX_SPECIES;
    }
    return count < 2 || scene_assign_number(scene, "species", count, failure);
}

static bool load_next_frame(Playback *playback, volery_world *world, Failure *failure) {
    size_t count = motion_frame_for_display(&playback->motion, playback->next++, playback->boids);
    for (volery_boid *boid = playback->boids; boid < playback->boids + count; boid++) {
        for (int axis = 0; axis < 3; axis++) {
            boid->position[axis] += playback->shift[axis];
            boid->velocity[axis] *= playback->velocity_scale;
        }
    }
    volery_error error;
    return succeeded(volery_place(world, playback->boids, count, NULL, &error), &error, failure);
}

static void warn_about_predators(const TrackTable *table, const char *path) {
    size_t predators = 0;
    for (size_t i = 0; i < table->animal_count; i++) predators += table->animals[i].predator;
    if (predators > 0) notice("%s: predators are not drawn, and it has %zu", path, predators);
}

bool playback_open(Playback *playback, Simulation *simulation, const Options *options, Failure *failure) {
    *playback = (Playback){0};
    *simulation = (Simulation){0};
    if (options->device && strcmp(options->device, "cpu") != 0)
        return REFUSE(failure,
                      "--device: %s has recorded tracks, so there is nothing to fly; leave --device out",
                      options->scene);
    Motion *motion = &playback->motion;
    MotionOptions motion_options;
    TrackTable table;
    if (!tracks_motion_options(&motion_options, options, failure) ||
        !track_table_read(&table, &options->scene, 1, &options->reading, failure))
        return false;
    if (!motion_prepare(motion, &table, &motion_options, NULL, failure)) {
        failure_locate(failure, "%s", options->scene);
        return false;
    }
    tracks_report_torus(options->scene, motion);
    warn_about_predators(&motion->table, options->scene);
    tracks_warn_skipped(options->scene);
    playback->velocity_scale = motion->frame_time * (double)motion->table.frame_stride;
    playback->boids = calloc(motion->max_rows + 1, sizeof *playback->boids);
    if (!playback->boids) return OUT_OF_MEMORY(failure);
    volery_scene *scene = scene_new(failure);
    bool ok =
        scene && scene_assign_number(scene, "count", 0, failure) && fit_box(playback, scene, failure) &&
        number_species(motion, scene, failure) && scene_apply_settings(scene, options, failure) &&
        simulation_create(simulation, scene, (int)given_or(options->threads, 0), options->simd, failure) &&
        load_next_frame(playback, simulation->world, failure);
    volery_scene_destroy(scene);
    if (!ok) failure_locate(failure, "%s", options->scene);
    return ok;
}

/* The world steps while it is empty: only its clock moves. */
bool playback_step(Playback *playback, Simulation *simulation, Failure *failure) {
    volery_error error;
    return succeeded(volery_place(simulation->world, playback->boids, 0, NULL, &error), &error, failure) &&
           simulation_step(simulation, failure) && load_next_frame(playback, simulation->world, failure);
}

void playback_close(Playback *playback) {
    motion_free(&playback->motion);
    free(playback->boids);
    playback->boids = NULL;
}
