/* Shafts of sunlight. They change slowly across a picture, so rays are marched through the shadow map only at
 * the nodes of a coarse grid. */
#include "lib/render/lighting.h"
#include "lib/render/parallel.h"

#include <math.h>

enum { CELLS_ALONG_LONGER_SIDE = 200, SLICES = 16, SAMPLES_IN_SLICE = 6 };

typedef struct ShaftNode {
    float streak;
    uint8_t lit[SLICES + 1]; /* how many samples before each slice the sun reaches */
} ShaftNode;

static float first_depth(const Camera *camera) { return maxf(-1 / camera->nearness, -camera->depth_range); }

/* Waves overhead streak the light. The streaks go by a ray's bearing as the sun sees it, so that they stay
 * sharp in the picture, where a pattern in space would average out along the ray. */
static float streak_at(float bearing, float time) {
    const float streak = 0.55f + 0.2f * wave(17 * bearing + time) + 0.15f * wave(43 * bearing - 2 * time) +
                         0.1f * wave(101 * bearing + 3 * time);
    return streak * streak;
}

static ShaftNode march(const Scenery *scenery, float x, float y) {
    const Camera *camera = &scenery->camera;
    const ShadowMap *shadows = &scenery->shadows;
    const Ray ray = camera_ray(camera, x, y);
    Projection ends[2];
    for (int end = 0; end < 2; end++) {
        float point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] =
                ray.start[axis] + (end ? camera->depth_range : first_depth(camera)) * ray.direction[axis];
        ends[end] = camera_project(&shadows->camera, point);
    }
    const float bearing = atan2f(ends[1].y - ends[0].y, ends[1].x - ends[0].x);
    ShaftNode node = {.streak = streak_at(bearing, scenery->lighting.caustic_phase)};
    int lit = 0;
    for (int sample = 0; sample < SLICES * SAMPLES_IN_SLICE; sample++) {
        const float share = ((float)sample + 0.5f) / (SLICES * SAMPLES_IN_SLICE);
        const float column = mix(ends[0].x, ends[1].x, share), row = mix(ends[0].y, ends[1].y, share);
        if (column >= 0 && column < SHADOW_SIDE && row >= 0 && row < SHADOW_SIDE)
            lit += shadows->depths[(int)row * SHADOW_SIDE + (int)column] >=
                   mix(ends[0].depth, ends[1].depth, share);
        node.lit[sample / SAMPLES_IN_SLICE + 1] = (uint8_t)lit;
    }
    return node;
}

static void march_row(void *context, size_t row, int worker) {
    (void)worker;
    const Scenery *scenery = context;
    const ShaftGrid *grid = &scenery->shafts;
    ShaftNode *nodes = grid->nodes + row * (size_t)grid->columns;
    for (int column = 0; column < grid->columns; column++)
        nodes[column] = march(scenery, (float)column * grid->cell, (float)row * grid->cell);
}

bool shafts_update(Scenery *scenery, int width, int height, volery_world *workers) {
    ShaftGrid *grid = &scenery->shafts;
    grid->cell = maxf(maxf((float)width, (float)height) / CELLS_ALONG_LONGER_SIDE, 2);
    grid->columns = (int)((float)width / grid->cell) + 3;
    grid->rows = (int)((float)height / grid->cell) + 3;
    ShaftNode *nodes = array_reserve(grid->nodes, &grid->capacity, (size_t)grid->columns * (size_t)grid->rows,
                                     sizeof *nodes);
    if (!nodes) return false;
    grid->nodes = nodes;
    parallel_run(workers, march_row, scenery, (size_t)grid->rows);
    return true;
}

float shafts_at(const Scenery *scenery, float x, float y, float depth) {
    const ShaftGrid *grid = &scenery->shafts;
    const float first = first_depth(&scenery->camera), length = scenery->camera.depth_range - first;
    const float across = clamp(x / grid->cell, 0, (float)grid->columns - 1.5f),
                down = clamp(y / grid->cell, 0, (float)grid->rows - 1.5f),
                along = clamp((depth - first) / length * SLICES, 0, SLICES - 0.001f);
    const int column = (int)across, row = (int)down, slice = (int)along;
    float corners[4];
    for (int corner = 0; corner < 4; corner++) {
        const ShaftNode *node = &grid->nodes[(row + corner / 2) * grid->columns + column + corner % 2];
        corners[corner] = node->streak * mix(node->lit[slice], node->lit[slice + 1], along - (float)slice);
    }
    const float share = across - (float)column;
    return mix(mix(corners[0], corners[1], share), mix(corners[2], corners[3], share), down - (float)row) *
           length / (SLICES * SAMPLES_IN_SLICE * scenery->camera.depth_range);
}
