/* Each boid's current state and trail, in id order. A trail is a polyline, whose points are called knots.
 *
 * Trails are stored in world coordinates, so they stay sharp under a moving camera. The id order keeps
 * overlapping boids from swapping places between frames. */
#ifndef VOLERY_RENDER_BIRD_HISTORY_H
#define VOLERY_RENDER_BIRD_HISTORY_H

#include "lib/render/camera.h"
#include "lib/render/look.h"
#include "volery/instances.h"

enum { HISTORY_MAX_KNOTS = 256 };

typedef struct Knot {
    float position[3];
    Tint tint;
} Knot;

typedef struct Bird {
    float position[3], velocity[3];
    uint32_t id;
    Tint tint;
    uint8_t species, behavior;
    int knot_count;    /* how many of its knots are filled */
    float rotation[4]; /* updated by birds_follow, if the look has bird shapes */
} Bird;

typedef struct TrailHistory {
    int stride; /* a knot is added at every multiple of this many steps */
    int length; /* knots per bird, at most HISTORY_MAX_KNOTS */
    size_t count;
    Bird *birds;
    Knot *knots; /* a ring of `length` for each bird */
    int newest;  /* the index of the latest knot in every ring */
    bool started;
    uint64_t step;
    double origin[3];            /* what the positions are measured from */
    volery_instancer *instancer; /* for birds_follow, with its rotations by row */
    float *rotations;
    size_t rotation_capacity;
} TrailHistory;

/* An empty history for trails of that many steps, seen at `scale` pixels per unit of length. Segments grow
 * longer where a bird would need more than `knots_each`. */
TrailHistory history_plan(const Space *space, double steps, double step_length, double scale,
                          double knots_each);

/* Records the flock at a step, with a tint for each row or NULL. If the step does not follow the last one,
 * the trails restart. Returns false when out of memory. Zero-initialise a history, except for its stride and
 * length. */
bool history_record(TrailHistory *history, const volery_flock *flock, const Tint *tints, uint64_t step,
                    volery_world *workers);

/* NULL if there is no such id. */
Bird *history_find(const TrailHistory *history, uint32_t id);
void history_free(TrailHistory *history);

/* A bird's knot, counted back from the latest; `back` is less than the bird's `knot_count`. */
static inline const Knot *history_knot(const TrailHistory *history, size_t bird, int back) {
    int slot = history->newest - back;
    return &history
                ->knots[bird * (size_t)history->length + (size_t)(slot < 0 ? slot + history->length : slot)];
}

#endif
