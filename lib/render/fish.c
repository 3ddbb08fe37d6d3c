/* The outline of a swimming fish, as a camera sees it. */
#include "lib/render/birds.h"

#include "lib/render/bird_mesh.h"

#include <math.h>

enum { SECTIONS = (SILHOUETTE_POINTS - 2) / 2, BEAT_STEPS = 14 };

/* Its cross-sections, from the nose back: where each lies, and half its height and width. */
static const float sections[SECTIONS][3] = {{0.41f, 0.075f, 0.06f},  {0.22f, 0.135f, 0.095f},
                                            {0.02f, 0.14f, 0.09f},   {-0.17f, 0.085f, 0.055f},
                                            {-0.31f, 0.028f, 0.02f}, {-0.5f, 0.145f, 0.085f}};

#define NOSE 0.5f
#define TAIL_NOTCH (-0.42f)
#define LEAST_LENGTH 0.25f /* seen from in front */

/* A wave runs down the spine, and grows towards the tail. */
static float sway(float along, float phase) {
    const float back = 0.35f - along;
    return (0.012f + 0.15f * back * back) * sinf(phase - 5 * back);
}

/* The outline is built along the heading on the screen, so it never crosses itself. */
Silhouette fish_silhouette(const Shot *shot, const Bird *fish, const Projection *projected) {
    float axes[3][3], flat[3][2];
    bird_axes(fish, axes);
    project_axes(&shot->camera, projected, axes, flat);
    const float seen = hypotf(flat[0][0], flat[0][1]), length = maxf(seen, LEAST_LENGTH);
    const float ahead[2] = {seen > 0 ? flat[0][0] / seen : 1, seen > 0 ? flat[0][1] / seen : 0};
    const float tall = ahead[0] * flat[1][1] - ahead[1] * flat[1][0],
                wide = ahead[0] * flat[2][1] - ahead[1] * flat[2][0];
    const float phase =
        FULL_TURN * ((float)(shot->history->step % BEAT_STEPS) / BEAT_STEPS + id_phase(fish->id));
    const float effort = fish->behavior == VOLERY_BEHAVIOR_PERCHED ? 0.2f : 1;

    Silhouette silhouette;
    for (int point = 0; point < SILHOUETTE_POINTS; point++) {
        const bool on_spine = point % (SECTIONS + 1) == 0, is_right = point <= SECTIONS;
        const float *section = sections[on_spine ? 0 : is_right ? point - 1 : SILHOUETTE_POINTS - 1 - point];
        const float along = !on_spine ? section[0] : point == 0 ? NOSE : TAIL_NOTCH;
        const float half = on_spine ? 0 : hypotf(section[1] * tall, section[2] * wide);
        /* From the side the sway would not show, so a little of it is drawn up and down. */
        const float aside =
            effort * sway(along, phase) * (wide + copysignf(0.35f * tall, wide)) + (is_right ? half : -half);
        silhouette.points[point][0] = along * length * ahead[0] - aside * ahead[1];
        silhouette.points[point][1] = along * length * ahead[1] + aside * ahead[0];
    }
    /* Silver flanks flash as they turn towards the viewer, and tip towards the light. */
    const float facing = -dot(axes[2], shot->camera.forward);
    const float tipped = (facing < 0 ? -1.0f : 1.0f) * axes[2][1];
    silhouette.shine =
        shot->camera.nearness == 0 ? 1 : 0.4f + 0.6f * facing * facing + 0.7f * tipped * fabsf(facing);
    return silhouette;
}
