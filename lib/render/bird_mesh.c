/* The bird's points and triangles, and how its wings move. */
#include "lib/render/bird_mesh.h"

#include "lib/render/numbers.h"

#include <math.h>
#include <string.h>

/* Each cycle of wing beats ends in a glide. */
enum { BEATS = 8, CYCLE_STEPS = 128 };

const float bird_points[BIRD_POINTS][3] = {
    {0.5f, 0, 0},        {-0.25f, 0, 0},      {0.2f, 0.07f, 0},   {0.15f, -0.12f, 0},
    {0.24f, 0, 0.08f},   {0.27f, 0, 0.36f},   {-0.14f, 0, 0.82f}, {-0.06f, 0, 0.36f},
    {-0.1f, 0, 0.06f},   {-0.5f, 0, 0.13f},   {0.24f, 0, -0.08f}, {0.27f, 0, -0.36f},
    {-0.14f, 0, -0.82f}, {-0.06f, 0, -0.36f}, {-0.1f, 0, -0.06f}, {-0.5f, 0, -0.13f}};

const uint8_t bird_triangles[BIRD_TRIANGLES][3] = {
    {BIRD_BEAK, BIRD_BACK, BIRD_RIGHT + BIRD_SHOULDER},
    {BIRD_BACK, BIRD_RUMP, BIRD_RIGHT + BIRD_SHOULDER},
    {BIRD_BEAK, BIRD_RIGHT + BIRD_SHOULDER, BIRD_BELLY},
    {BIRD_BELLY, BIRD_RIGHT + BIRD_SHOULDER, BIRD_RUMP},
    {BIRD_BEAK, BIRD_LEFT + BIRD_SHOULDER, BIRD_BACK},
    {BIRD_BACK, BIRD_LEFT + BIRD_SHOULDER, BIRD_RUMP},
    {BIRD_BEAK, BIRD_BELLY, BIRD_LEFT + BIRD_SHOULDER},
    {BIRD_BELLY, BIRD_RUMP, BIRD_LEFT + BIRD_SHOULDER},
    {BIRD_RIGHT + BIRD_SHOULDER, BIRD_RIGHT + BIRD_HIP, BIRD_RIGHT + BIRD_WRIST},
    {BIRD_RIGHT + BIRD_WRIST, BIRD_RIGHT + BIRD_HIP, BIRD_RIGHT + BIRD_ELBOW},
    {BIRD_RIGHT + BIRD_WRIST, BIRD_RIGHT + BIRD_ELBOW, BIRD_RIGHT + BIRD_TIP},
    {BIRD_LEFT + BIRD_SHOULDER, BIRD_LEFT + BIRD_WRIST, BIRD_LEFT + BIRD_HIP},
    {BIRD_LEFT + BIRD_WRIST, BIRD_LEFT + BIRD_ELBOW, BIRD_LEFT + BIRD_HIP},
    {BIRD_LEFT + BIRD_WRIST, BIRD_LEFT + BIRD_TIP, BIRD_LEFT + BIRD_ELBOW},
    {BIRD_BACK, BIRD_LEFT + BIRD_TAIL, BIRD_RIGHT + BIRD_TAIL}};

void bird_pose(uint32_t id, uint64_t step, float points[BIRD_POINTS][3]) {
    float time = (float)(step % CYCLE_STEPS) / CYCLE_STEPS + id_phase(id);
    float effort = clamp(1 + 2 * sinf(FULL_TURN * time), 0, 1), beat = FULL_TURN * BEATS * time;
    /* The hand trails the arm, and is swept back on the upstroke. */
    float arm = 0.15f + 0.75f * effort * sinf(beat), hand = 0.95f * effort * sinf(beat - 0.7f);
    float sweep = 0.1f * effort * cosf(beat);

    memcpy(points, bird_points, sizeof bird_points);
    float root = points[BIRD_RIGHT + BIRD_SHOULDER][2],
          arm_length = points[BIRD_RIGHT + BIRD_WRIST][2] - root;
    float hand_length = points[BIRD_RIGHT + BIRD_TIP][2] - points[BIRD_RIGHT + BIRD_WRIST][2];
    float rise = arm_length * sinf(arm), reach = root + arm_length * cosf(arm);
    for (int joint = BIRD_WRIST; joint <= BIRD_ELBOW; joint++) {
        float *right = points[BIRD_RIGHT + joint], *left = points[BIRD_LEFT + joint];
        left[0] = right[0] -= joint == BIRD_TIP ? sweep : 0;
        left[1] = right[1] = rise + (joint == BIRD_TIP ? hand_length * sinf(hand) : 0);
        right[2] = reach + (joint == BIRD_TIP ? hand_length * cosf(hand) : 0);
        left[2] = -right[2];
    }
}
