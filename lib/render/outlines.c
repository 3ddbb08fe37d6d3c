/* A swimming fish and a perched bird, as a camera sees them. Each is one outline round a row of
 * cross-sections. */
#include "lib/render/birds.h"

#include "lib/render/bird_mesh.h"
#include "lib/render/lighting.h"

#include <math.h>

/* The first and the last are points. */
enum { SECTIONS = SILHOUETTE_POINTS / 2 + 1, BEAT_STEPS = 14 };

/* An ellipse across the spine, in body lengths. */
typedef struct Section {
    float along, lift, half_height, half_width;
} Section;

static const Section fish_sections[SECTIONS] = {{0.5f, 0, 0, 0},
                                                {0.41f, 0, 0.075f, 0.06f},
                                                {0.22f, 0, 0.135f, 0.095f},
                                                {0.02f, 0, 0.14f, 0.09f},
                                                {-0.17f, 0, 0.085f, 0.055f},
                                                {-0.31f, 0, 0.028f, 0.02f},
                                                {-0.5f, 0, 0.145f, 0.085f},
                                                {-0.42f, 0, 0, 0}};

/* The crown, the head, the beak, the neck, the breast, the belly, the rump and the tail. */
static const Section perched_sections[SECTIONS] = {
    {0.53f, 0.14f, 0, 0},           {0.49f, 0.125f, 0.075f, 0.06f},
    {0.43f, 0.07f, 0.135f, 0.075f}, {0.36f, 0.1f, 0.085f, 0.08f},
    {0.19f, 0.04f, 0.17f, 0.15f},   {-0.02f, 0.05f, 0.15f, 0.135f},
    {-0.22f, 0.11f, 0.05f, 0.06f},  {-0.52f, 0.2f, 0, 0}};

#define PERCHED_TILT 0.85f /* radians by which a sitting bird's spine rises */

/* The outline is built along the spine's direction on the screen, so it never crosses itself. `least_length`
 * is for when it is seen end on. `sways` move the sections sideways. */
static Silhouette outline_round(const Section sections[SECTIONS], const float sways[SECTIONS],
                                float flat[3][2], float least_length) {
    const float seen = hypotf(flat[0][0], flat[0][1]), length = maxf(seen, least_length);
    const float ahead[2] = {seen > 0 ? flat[0][0] / seen : 1, seen > 0 ? flat[0][1] / seen : 0};
    const float tall = ahead[0] * flat[1][1] - ahead[1] * flat[1][0],
                wide = ahead[0] * flat[2][1] - ahead[1] * flat[2][0];
    Silhouette silhouette = {.is_outline = true};
    for (int index = 0; index < SECTIONS; index++) {
        const Section *section = &sections[index];
        const float high = section->half_height * tall, broad = section->half_width * wide;
        const float half = sqrtf(high * high + broad * broad), along = section->along * length;
        /* From the side a sway would not show, so a little of it is drawn up and down. */
        const float middle = section->lift * tall + sways[index] * (wide + copysignf(0.35f * tall, wide));
        for (int side = 0; side < 2; side++) {
            float *point = silhouette.points[side ? (SILHOUETTE_POINTS - index) % SILHOUETTE_POINTS : index];
            const float aside = side ? middle - half : middle + half;
            point[0] = along * ahead[0] - aside * ahead[1];
            point[1] = along * ahead[1] + aside * ahead[0];
        }
    }
    return silhouette;
}

Silhouette fish_silhouette(const Shot *shot, const Bird *fish, const Projection *projected) {
    float axes[3][3], flat[3][2], sways[SECTIONS];
    bird_axes(fish, axes);
    project_axes(&shot->camera, projected, axes, flat);
    const float phase =
        FULL_TURN * ((float)(shot->history->step % BEAT_STEPS) / BEAT_STEPS + id_phase(fish->id));
    const float effort = fish->behavior == VOLERY_BEHAVIOR_PERCHED ? 0.2f : 1;
    /* A wave runs down the spine, and grows towards the tail. */
    for (int index = 0; index < SECTIONS; index++) {
        const float back = 0.35f - fish_sections[index].along;
        sways[index] = effort * (0.012f + 0.15f * back * back) * sinf(phase - 5 * back);
    }
    Silhouette silhouette = outline_round(fish_sections, sways, flat, 0.25f);

    /* Silver flanks flash as they turn towards the viewer, and tip towards the light. */
    const float facing = -dot(axes[2], shot->camera.forward);
    const float tipped = (facing < 0 ? -1.0f : 1.0f) * axes[2][1];
    const float flash =
        shot->camera.nearness == 0 ? 1 : 0.4f + 0.6f * facing * facing + 0.7f * tipped * fabsf(facing);
    silhouette.shines[PART_BODY] =
        flash * (shot->look->has_sun ? 0.45f + 0.9f * body_sunlit(shot, fish->position) : 1);
    return silhouette;
}

Silhouette perched_silhouette(const Shot *shot, const Bird *bird, const Projection *projected) {
    float axes[3][3], flat[3][2];
    bird_axes(bird, axes);
    const float breast = shot->look->has_sun ? dot(axes[0], shot->scenery->lighting.toward) : 0;
    for (int axis = 0; axis < 3; axis++) {
        const float ahead = axes[0][axis], up = axes[1][axis];
        axes[0][axis] = cosf(PERCHED_TILT) * ahead + sinf(PERCHED_TILT) * up;
        axes[1][axis] = cosf(PERCHED_TILT) * up - sinf(PERCHED_TILT) * ahead;
    }
    project_axes(&shot->camera, projected, axes, flat);
    Silhouette silhouette = outline_round(perched_sections, (float[SECTIONS]){0}, flat, 0.6f);
    silhouette.shines[PART_BODY] =
        shot->look->has_sun ? 0.2f + body_sunlit(shot, bird->position) * (0.6f + 0.35f * breast) : 1;
    return silhouette;
}
