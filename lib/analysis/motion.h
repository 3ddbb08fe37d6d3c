/* Turns tracked positions into moving animals: scales them, fills gaps, smooths, and finds velocities. */
#ifndef VOLERY_ANALYSIS_MOTION_H
#define VOLERY_ANALYSIS_MOTION_H

#include "lib/analysis/track_cursor.h"
#include "volery/world.h"

enum { MAX_FILL_FRAMES = 1000, MAX_SMOOTH_FRAMES = 1001 };

/* All zeros leaves the tracks as they are. Messages name each field by the option beside it. */
typedef struct MotionOptions {
    double fps;      /* --fps: frame numbers in a second; 0 uses the file's times, or else counts frames */
    double scale;    /* --scale: the length of one unit of the file; 0 is 1 */
    int fill;        /* --fill: gaps of up to this many frames are interpolated */
    int smooth;      /* --smooth: a moving mean over this odd number of frames */
    double torus[3]; /* --torus: its sides, after scaling; with zeros, choose_torus finds them */
    bool no_torus;   /* --torus none */
} MotionOptions;

typedef struct Motion {
    TrackTable table;
    MotionOptions options; /* with the scale and the torus that are in effect */
    double frame_time;     /* from one frame number to the next */
    bool timed;            /* otherwise time is counted in frames */
    uint32_t *ids;         /* rising: the animals' names if all are whole numbers, or else their indices */
    uint32_t *species;
    size_t max_rows;  /* in a frame */
    size_t crossings; /* of the torus's edges, if its sides were found from them; otherwise 0 */
    uint64_t filled;  /* positions that were interpolated */
} Motion;

/* The rows of one frame, or of many. */
typedef struct FrameCounts {
    uint64_t animals;       /* all that have a position, except predators */
    uint64_t with_velocity; /* of those; zero is a velocity too */
    uint64_t moving;        /* of those */
    uint64_t predators;
} FrameCounts;

/* Takes ownership of the table. `scene` may be NULL; it names the species, and may be a torus. Whether or not
 * it succeeds, call motion_free afterwards. */
bool motion_prepare(Motion *motion, TrackTable *table, const MotionOptions *options,
                    const volery_scene *scene, Failure *failure);
void motion_free(Motion *motion);

/* Writes the animals of the frame at `index`, up to `max_rows`. Those with a velocity come first, and the
 * others get zero. */
FrameCounts motion_frame(const Motion *motion, size_t index, volery_boid *boids);

/* The same in the file's order, and returns the count. An animal at the end of its track gets a one-sided
 * difference, so that it has a heading to draw or to start with. */
size_t motion_frame_for_display(const Motion *motion, size_t index, volery_boid *boids);

/* For the animals that motion_frame gives a velocity, in its order: the change of velocity from the frame
 * before to the frame after, over the time between them. NaN where one of those is unknown. */
typedef struct Acceleration {
    double along[3];
} Acceleration;
void motion_accelerations(const Motion *motion, size_t index, Acceleration *accelerations);

/* NaN where motion_frame gives no velocity. */
double motion_speed(const Motion *motion, TrackCursor cursor);

double motion_time(const Motion *motion, size_t index);

/* The index of the animal with this id, or the count of animals; and its name. */
size_t motion_find_animal(const Motion *motion, uint32_t id);
const char *motion_animal_name(const Motion *motion, uint32_t id);

#endif
