/* The recording that models are fitted to, and flights that imitate it: the same animals in the same frames,
 * with the same gaps, measured in the same way. */
#ifndef VOLERY_FIT_RECORDING_H
#define VOLERY_FIT_RECORDING_H

#include "lib/analysis/analysis.h"
#include "lib/sweep/job.h"

enum { MIN_FIT_FRAMES = 30 };

/* Frames without a long pause. A flight takes the animals' state at `start`, and flies the frames after. */
typedef struct Bout {
    size_t first, start, end; /* indices of frames */
    volery_boid *boids;
} Bout;

typedef struct FitRecording {
    const char *name;
    Motion raw;               /* scaled, but not filled or smoothed, and without the file's velocities */
    MotionOptions processing; /* what is done to a copy of those tracks before it is measured */
    Space space;
    double low[3], high[3]; /* of all positions */
    double interval;        /* between frames */
    double largest_noise;   /* no tracking error can have a larger standard deviation */
    size_t thinning;        /* as motion_statistics_create takes it */
    double observed[STATISTIC_COUNT];

    /* A flight has `count` boids. Fragments of tracks that do not overlap in time share one. */
    size_t count;
    uint32_t *boid_of_animal;
    Array bouts;
    uint64_t intervals; /* in all bouts */
} FitRecording;

/* Takes ownership of the table. `scene`, which may be NULL, gives a torus that the tracks fill. Call
 * fit_recording_free afterwards, even on failure. */
bool fit_recording_open(FitRecording *recording, const char *name, TrackTable *table,
                        const MotionOptions *options, const volery_scene *scene, Failure *failure);
void fit_recording_free(FitRecording *recording);

/* Measures it again, with these walls. */
bool recording_set_walls(FitRecording *recording, const Walls *walls, Failure *failure);

/* Whether the positions lie in the scene's box, but for tracking errors. */
bool recording_fits_box(const FitRecording *recording, const volery_scene *scene);

/* How a model's world stands for the recording. */
typedef struct Staging {
    double origin[3]; /* the recording's position of the world's zero */
    uint64_t steps_per_frame;
} Staging;

/* Writes the recording's `count` boids at the start of a bout, inside the walls. */
void recording_start_boids(const FitRecording *recording, size_t bout, const Staging *staging,
                           const volery_scene *scene, volery_boid *boids);

/* Flies a world that holds the first bout's boids, and gives its tracks, with normal errors of standard
 * deviation `noise`. `callbacks` may be NULL. Free the tracks afterwards, even on failure. */
bool recording_imitate(const FitRecording *recording, const Staging *staging, volery_world *world,
                       double noise, const RunCallbacks *callbacks, TrackTable *tracks, Failure *failure);

/* These take ownership of tracks that are a copy or an imitation of the recording's. */
bool recording_measure(const FitRecording *recording, TrackTable *tracks, double values[STATISTIC_COUNT],
                       Failure *failure);
bool recording_analyze(const FitRecording *recording, const char *name, TrackTable *tracks,
                       Analysis *analysis, Failure *failure);

/* Identifies all that a flight takes from the recording. NULL when out of memory. */
json_t *recording_describe(const FitRecording *recording);

#endif
