/* What the formats of a tracks file share: a frame's boids and predators, in the order of their ids. */
#ifndef VOLERY_EXPORT_TRACKS_H
#define VOLERY_EXPORT_TRACKS_H

#include "lib/export/recording.h"
#include "lib/text/species_names.h"

extern const RecordingFormat csv_tracks, npy_tracks, xyz_tracks, glb_tracks, usda_tracks;

enum { TRACK_BATCH = 256, MAX_KINDS = MAX_SPECIES + 1 };

/* The kinds of agent are the scene's species and then, last, the predators. */
typedef struct Kinds {
    uint32_t count;
    char name[MAX_KINDS][SPECIES_NAME_CAPACITY];
} Kinds;

Kinds kinds_read(const volery_scene *scene);

typedef struct TrackPoint {
    float position[3], velocity[3]; /* from the flock's origin; the third of each is 0 in 2D */
    uint32_t id, kind, behavior;
} TrackPoint;

typedef struct TrackQueue {
    const volery_flock *flock;
    const uint32_t *rows;
    size_t done;
    void (*refill)(struct TrackQueue *queue); /* gives the next rows when these are done; or NULL */
} TrackQueue;

typedef struct TrackFrame {
    TrackQueue boids, predators;
    Kinds kinds;
    size_t count, taken;
} TrackFrame;

bool track_frame_begin(TrackFrame *frame, Recording *recording, const volery_world *world, Failure *failure);

/* Takes the next tracks, and returns how many: 0 at the end. */
size_t track_frame_next(TrackFrame *frame, TrackPoint tracks[TRACK_BATCH]);

/* Writes the position and then the velocity, with `separator` before each number, so that they read back
 * exactly. It needs DECIMAL_CAPACITY bytes for each, and returns the end. */
char *track_put_numbers(char *text, const TrackPoint *track, const double origin[3], int axes,
                        char separator);

/* What the timeline will do up to `last_step`, as far as that is known before the run. */
typedef struct Forecast {
    double births; /* not counting those that only replace the dead */
    bool opens;    /* the world is open, or will be */
} Forecast;

Forecast forecast_read(const volery_world *world, uint64_t last_step);

#endif
