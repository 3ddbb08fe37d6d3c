/* Boids in the shape of birds and fish: their attitudes, and their silhouettes on screen. */
#ifndef VOLERY_RENDER_BIRDS_H
#define VOLERY_RENDER_BIRDS_H

#include "lib/render/compose.h"

/* The steps that a bird takes to settle into its attitude. */
enum { BIRDS_SETTLING_STEPS = 120 };

/* The memory that following one takes, at most. */
enum { BIRDS_POSE_BYTES = 104 };

/* The wings meet along the spine, from the neck to the hips. Each has a wrist, a tip and an elbow. */
enum {
    SILHOUETTE_NECK,
    SILHOUETTE_HIPS,
    SILHOUETTE_RIGHT_WING,
    SILHOUETTE_LEFT_WING = SILHOUETTE_RIGHT_WING + 3,
    SILHOUETTE_BODY = SILHOUETTE_LEFT_WING + 3,
    SILHOUETTE_TAIL = SILHOUETTE_BODY + 4,
    SILHOUETTE_POINTS = SILHOUETTE_TAIL + 2
};

/* The parts that are lit apart. */
enum { PART_RIGHT_WING, PART_LEFT_WING, PART_BODY, SILHOUETTE_PARTS };

/* Offsets from the bird's screen position, in body lengths, with y down. */
typedef struct Silhouette {
    float points[SILHOUETTE_POINTS][2];
    float shines[SILHOUETTE_PARTS]; /* for body_light */
    int32_t is_outline;             /* the points run round one part, the body */
} Silhouette;

/* Updates the attitudes of the flock that was just recorded. Returns false when out of memory. */
bool birds_follow(TrailHistory *history, volery_world *world, const volery_flock *flock);

/* Where the mesh's axes point in the world: x ahead, y out of the back, z along the right wing. */
void bird_axes(const Bird *bird, float axes[3][3]);

/* Where those axes point on the screen, at a bird's place there. */
void project_axes(const Camera *camera, const Projection *projected, float axes[3][3], float flat[3][2]);

Silhouette bird_silhouette(const Shot *shot, const Bird *bird, const Projection *projected);
Silhouette perched_silhouette(const Shot *shot, const Bird *bird, const Projection *projected);
Silhouette fish_silhouette(const Shot *shot, const Bird *fish, const Projection *projected);

static inline Silhouette silhouette_of(BodyShape shape, const Shot *shot, const Bird *bird,
                                       const Projection *projected) {
    if (shape == SHAPE_FISH) return fish_silhouette(shot, bird, projected);
    return (bird->behavior == VOLERY_BEHAVIOR_PERCHED ? perched_silhouette : bird_silhouette)(shot, bird,
                                                                                              projected);
}

#endif
