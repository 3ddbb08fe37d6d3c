/* Poses the bird's mesh, and projects it to a 2D silhouette. */
#include "lib/render/birds.h"

#include "lib/render/bird_mesh.h"

#include <string.h>

bool birds_follow(TrailHistory *history, volery_world *world, const volery_flock *flock) {
    if (flock->count == 0) return true;
    float *rotations =
        array_reserve(history->rotations, &history->rotation_capacity, flock->count, 4 * sizeof(float));
    if (rotations) history->rotations = rotations;
    if (!history->instancer) history->instancer = volery_instancer_create(NULL);
    if (!rotations || !history->instancer ||
        volery_fill_instances(history->instancer, world, flock, 1,
                              &(volery_instances){.rotations = rotations}, NULL) != VOLERY_OK)
        return false;
    for (size_t row = 0; row < flock->count; row++)
        memcpy(history_find(history, flock->id[row])->rotation, rotations + 4 * row, 4 * sizeof(float));
    return true;
}

void bird_axes(const Bird *bird, float axes[3][3]) {
    const float *part = bird->rotation;
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        axes[axis][axis] = 1 - 2 * (part[next] * part[next] + part[last] * part[last]);
        axes[axis][next] = 2 * (part[axis] * part[next] + part[last] * part[3]);
        axes[axis][last] = 2 * (part[axis] * part[last] - part[next] * part[3]);
    }
}

static void flatten(const Shot *shot, const Bird *bird, const Projection *projected,
                    float flat[BIRD_POINTS][2]) {
    const Camera *camera = &shot->camera;
    float axes[3][3], points[BIRD_POINTS][3], across[3], down[3];
    bird_axes(bird, axes);
    bird_pose(bird->id, shot->history->step, points);
    for (int axis = 0; axis < 3; axis++) {
        /* In perspective, what recedes also drifts towards the vanishing point. */
        float drift = dot(axes[axis], camera->forward) * camera->nearness / camera->scale;
        across[axis] = dot(axes[axis], camera->right) - drift * (projected->x - camera->middle_x);
        down[axis] = -dot(axes[axis], camera->up) - drift * (projected->y - camera->middle_y);
    }
    for (int point = 0; point < BIRD_POINTS; point++) {
        flat[point][0] = dot(points[point], across);
        flat[point][1] = dot(points[point], down);
    }
}

/* Of the points round the chest, the one that stands out farthest to that side of the spine. */
static int flank(float flat[BIRD_POINTS][2], float side) {
    const int chest[] = {BIRD_BACK, BIRD_BELLY, BIRD_RIGHT + BIRD_SHOULDER, BIRD_LEFT + BIRD_SHOULDER};
    const float *beak = flat[BIRD_BEAK];
    int best = chest[0];
    for (int index = 1; index < 4; index++) {
        const float *point = flat[chest[index]];
        if (side * (beak[0] * (point[1] - flat[best][1]) - beak[1] * (point[0] - flat[best][0])) > 0)
            best = chest[index];
    }
    return best;
}

Silhouette bird_silhouette(const Shot *shot, const Bird *bird, const Projection *projected) {
    float flat[BIRD_POINTS][2];
    flatten(shot, bird, projected, flat);
    const int sources[SILHOUETTE_POINTS - SILHOUETTE_RIGHT_WING] = {BIRD_RIGHT + BIRD_WRIST,
                                                                    BIRD_RIGHT + BIRD_TIP,
                                                                    BIRD_RIGHT + BIRD_ELBOW,
                                                                    BIRD_LEFT + BIRD_WRIST,
                                                                    BIRD_LEFT + BIRD_TIP,
                                                                    BIRD_LEFT + BIRD_ELBOW,
                                                                    BIRD_BEAK,
                                                                    flank(flat, 1),
                                                                    BIRD_RUMP,
                                                                    flank(flat, -1),
                                                                    BIRD_RIGHT + BIRD_TAIL,
                                                                    BIRD_LEFT + BIRD_TAIL};
    Silhouette silhouette;
    for (int axis = 0; axis < 2; axis++) {
        silhouette.points[SILHOUETTE_NECK][axis] =
            (flat[BIRD_RIGHT + BIRD_SHOULDER][axis] + flat[BIRD_LEFT + BIRD_SHOULDER][axis]) / 2;
        silhouette.points[SILHOUETTE_HIPS][axis] =
            (flat[BIRD_RIGHT + BIRD_HIP][axis] + flat[BIRD_LEFT + BIRD_HIP][axis]) / 2;
    }
    for (int point = SILHOUETTE_RIGHT_WING; point < SILHOUETTE_POINTS; point++)
        memcpy(silhouette.points[point], flat[sources[point - SILHOUETTE_RIGHT_WING]], sizeof flat[0]);
    return silhouette;
}
