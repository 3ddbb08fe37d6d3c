/* Poses the bird's mesh, and projects it to a 2D silhouette. */
#include "lib/render/birds.h"

#include "lib/render/bird_mesh.h"
#include "lib/render/lighting.h"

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

void project_axes(const Camera *camera, const Projection *projected, float axes[3][3], float flat[3][2]) {
    for (int axis = 0; axis < 3; axis++) {
        /* In perspective, what recedes also drifts towards the vanishing point. */
        float drift = dot(axes[axis], camera->forward) * camera->nearness / camera->scale;
        flat[axis][0] = dot(axes[axis], camera->right) - drift * (projected->x - camera->middle_x);
        flat[axis][1] = -dot(axes[axis], camera->up) - drift * (projected->y - camera->middle_y);
    }
}

/* A wing is thin, so it glows a little when the sun is behind it. */
static void light_parts(const Shot *shot, const Bird *bird, float axes[3][3], float points[BIRD_POINTS][3],
                        float shines[SILHOUETTE_PARTS]) {
    float sun[3], eye[3];
    for (int axis = 0; axis < 3; axis++) {
        sun[axis] = dot(axes[axis], shot->scenery->lighting.toward);
        eye[axis] = -dot(axes[axis], shot->camera.forward);
    }
    const float sunlit = body_sunlit(shot, bird->position);
    for (int part = PART_RIGHT_WING; part <= PART_LEFT_WING; part++) {
        const float *tip = points[(part == PART_RIGHT_WING ? BIRD_RIGHT : BIRD_LEFT) + BIRD_TIP];
        float normal[3] = {0, tip[2], -tip[1]};
        normalize(normal);
        const float facing = dot(normal, sun) * (dot(normal, eye) < 0 ? -1.0f : 1.0f);
        shines[part] = 0.2f + sunlit * (0.25f + 0.75f * maxf(facing, -0.4f * facing));
    }
    shines[PART_BODY] = 0.2f + sunlit * (0.55f + 0.35f * dot(sun, eye) + 0.15f * sun[0]);
}

static void flatten(const Shot *shot, const Bird *bird, const Projection *projected,
                    float flat[BIRD_POINTS][2], float shines[SILHOUETTE_PARTS]) {
    float axes[3][3], points[BIRD_POINTS][3], seen[3][2];
    bird_axes(bird, axes);
    project_axes(&shot->camera, projected, axes, seen);
    bird_pose(bird->id, shot->history->step, points);
    if (shot->look->has_sun) light_parts(shot, bird, axes, points, shines);
    for (int point = 0; point < BIRD_POINTS; point++)
        for (int axis = 0; axis < 2; axis++)
            flat[point][axis] = dot(points[point], (float[3]){seen[0][axis], seen[1][axis], seen[2][axis]});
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
    Silhouette silhouette = {.shines = {1, 1, 1}};
    flatten(shot, bird, projected, flat, silhouette.shines);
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
