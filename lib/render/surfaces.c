/* Paints the scenery of a 3D view. It finds the nearest surface at four samples in each pixel, and then
 * shades each surface once for the pixel. */
#include "lib/render/lighting.h"
#include "lib/render/triangles.h"

#include <math.h>
#include <string.h>

const float sample_offsets[SCENERY_SAMPLES][2] = {
    {0.375f, 0.125f}, {0.875f, 0.375f}, {0.625f, 0.875f}, {0.125f, 0.625f}};

static bool list_seen_triangles(Scenery *scenery, uint32_t index, float width, float height) {
    const Solid *solid = &scenery->solids[index];
    const MeshView view = mesh_view(&scenery->camera, solid, scenery->corners);
    for (size_t corner = solid->corners.first; corner < solid->corners.first + solid->corners.count;
         corner += 3) {
        ScreenTriangle triangle;
        if (!triangle_project(&view, corner, &triangle)) continue;
        const PixelRect bounds = triangle_bounds(&triangle);
        if (!(bounds.right > 0 && bounds.left < width && bounds.bottom > 0 && bounds.top < height)) continue;
        SeenTriangle *seen = array_reserve(scenery->triangles, &scenery->triangle_capacity,
                                           scenery->triangle_count + 1, sizeof *seen);
        if (!seen) return false;
        scenery->triangles = seen;
        seen[scenery->triangle_count++] =
            (SeenTriangle){index, (uint32_t)corner, (uint16_t)(maxf(bounds.top, 0) / SCENERY_BAND_ROWS),
                           (uint16_t)(minf(bounds.bottom, height - 1) / SCENERY_BAND_ROWS)};
    }
    return true;
}

static bool bin_triangles(Scenery *scenery, int width, int height) {
    scenery->triangle_count = 0;
    for (uint32_t index = 0; index < scenery->count; index++)
        if (solid_is_mesh(&scenery->solids[index]) &&
            !list_seen_triangles(scenery, index, (float)width, (float)height))
            return false;
    if (scenery->triangle_count == 0) return true;

    const size_t slots = (size_t)height / SCENERY_BAND_ROWS + 3;
    uint32_t *starts = array_reserve(scenery->band_starts, &scenery->band_capacity, slots, sizeof *starts);
    if (!starts) return false;
    scenery->band_starts = memset(starts, 0, slots * sizeof *starts);
    size_t total = 0;
    const SeenTriangle *seen = scenery->triangles;
    for (size_t index = 0; index < scenery->triangle_count; index++)
        for (size_t band = seen[index].first_band; band <= seen[index].last_band; band++, total++)
            starts[band + 2]++;
    uint32_t *entries =
        array_reserve(scenery->band_triangles, &scenery->entry_capacity, total, sizeof *entries);
    if (!entries) return false;
    scenery->band_triangles = entries;
    for (size_t slot = 1; slot < slots; slot++) starts[slot] += starts[slot - 1];
    for (uint32_t index = 0; index < scenery->triangle_count; index++)
        for (size_t band = seen[index].first_band; band <= seen[index].last_band; band++)
            entries[starts[band + 1]++] = index;
    return true;
}

bool scenery_prepare_painting(Scenery *scenery, int width, int height, volery_world *workers) {
    return bin_triangles(scenery, width, height) && (scenery->look->shafts == 0 || scenery->count == 0 ||
                                                     shafts_update(scenery, width, height, workers));
}

/* A triangle, with its mesh's view. Both are kept while the next triangle asked for is the same. */
typedef struct TriangleCache {
    const SeenTriangle *seen;
    MeshView view;
    ScreenTriangle triangle;
} TriangleCache;

static const ScreenTriangle *fetch_triangle(const Scenery *scenery, TriangleCache *cache, uint32_t index) {
    const SeenTriangle *seen = &scenery->triangles[index];
    if (!cache->seen || cache->seen->solid != seen->solid)
        cache->view = mesh_view(&scenery->camera, &scenery->solids[seen->solid], scenery->corners);
    if (cache->seen != seen) (void)triangle_project(&cache->view, seen->first_corner, &cache->triangle);
    cache->seen = seen;
    return &cache->triangle;
}

static void trace_triangles(const Scenery *scenery, int band, int width, SurfaceSample *samples) {
    const int top = band * SCENERY_BAND_ROWS;
    TriangleCache cache = {0};
    for (uint32_t slot = scenery->band_starts[band]; slot < scenery->band_starts[band + 1]; slot++) {
        const uint32_t owner = scenery->band_triangles[slot];
        const ScreenTriangle *triangle = fetch_triangle(scenery, &cache, owner);
        const PixelRect bounds = triangle_bounds(triangle);
        const int last = (int)clamp(bounds.bottom - (float)top, 0, SCENERY_BAND_ROWS - 1);
        for (int row = (int)clamp(bounds.top - (float)top, 0, SCENERY_BAND_ROWS); row <= last; row++)
            for (int sample = 0; sample < SCENERY_SAMPLES; sample++) {
                const float y = (float)(top + row) + sample_offsets[sample][1];
                if (y < bounds.top || y > bounds.bottom) continue;
                const Span span = triangle_span(triangle, sample_offsets[sample][0], y, width);
                SurfaceSample *line = samples + (ptrdiff_t)row * width * SCENERY_SAMPLES + sample;
                for (int column = span.first; column < span.end; column++) {
                    const float key = span.key + span.key_step * (float)(column - span.first);
                    SurfaceSample *nearest = &line[(ptrdiff_t)column * SCENERY_SAMPLES];
                    if (key < nearest->key && key > cache.view.nearest_key)
                        *nearest = (SurfaceSample){key, owner};
                }
            }
    }
}

static void trace_solid(const Scenery *scenery, size_t index, int band, int width, SurfaceSample *samples) {
    const Solid *solid = &scenery->solids[index];
    const int top = band * SCENERY_BAND_ROWS, end = (int)clamp(solid->bounds.right + 1, 0, (float)width);
    const int end_row = (int)clamp(solid->bounds.bottom + 1 - (float)top, 0, SCENERY_BAND_ROWS);
    for (int row = (int)clamp(solid->bounds.top - (float)top, 0, SCENERY_BAND_ROWS); row < end_row; row++)
        for (int column = (int)clamp(solid->bounds.left, 0, (float)width); column < end; column++)
            for (int sample = 0; sample < SCENERY_SAMPLES; sample++) {
                RayHit hit;
                if (!solid_raycast(&scenery->camera, solid, (float)column + sample_offsets[sample][0],
                                   (float)(top + row) + sample_offsets[sample][1], &hit))
                    continue;
                const float key = depth_key(&scenery->camera, hit.depth);
                SurfaceSample *nearest =
                    &samples[((ptrdiff_t)row * width + column) * SCENERY_SAMPLES + sample];
                if (key < nearest->key)
                    *nearest = (SurfaceSample){
                        key, (uint32_t)(scenery->triangle_count + index * FACES + (size_t)hit.face)};
            }
}

/* The camera never rolls, so the ground has one depth along a row. */
static void trace_ground(const Scenery *scenery, size_t index, int band, int width, SurfaceSample *samples) {
    const Camera *camera = &scenery->camera;
    for (int row = 0; row < SCENERY_BAND_ROWS; row++)
        for (int sample = 0; sample < SCENERY_SAMPLES; sample++) {
            RayHit hit;
            if (!solid_raycast(camera, &scenery->solids[index], 0,
                               (float)(band * SCENERY_BAND_ROWS + row) + sample_offsets[sample][1], &hit))
                continue;
            const SurfaceSample ground = {depth_key(camera, hit.depth),
                                          (uint32_t)(scenery->triangle_count + index * FACES + FACE_ROUND)};
            SurfaceSample *nearest = samples + (ptrdiff_t)row * width * SCENERY_SAMPLES + sample;
            for (int column = 0; column < width; column++, nearest += SCENERY_SAMPLES)
                if (ground.key < nearest->key) *nearest = ground;
        }
}

void scenery_trace_band(const Scenery *scenery, int band, int width, SurfaceSample *samples) {
    for (size_t index = 0; index < (size_t)width * SCENERY_BAND_ROWS * SCENERY_SAMPLES; index++)
        samples[index] = (SurfaceSample){INFINITY, UINT32_MAX};
    if (scenery->triangle_count > 0) trace_triangles(scenery, band, width, samples);
    for (size_t index = 0; index < scenery->count; index++)
        if (!solid_is_mesh(&scenery->solids[index]))
            (scenery->solids[index].is_ground ? trace_ground : trace_solid)(scenery, index, band, width,
                                                                            samples);
}

static Color shade_owner(const DrawList *list, TriangleCache *cache, uint32_t owner, float x, float y) {
    const Scenery *scenery = list->scenery;
    RayHit hit = {0};
    if (owner >= scenery->triangle_count) {
        const Solid *solid = &scenery->solids[(owner - scenery->triangle_count) / FACES];
        (void)solid_raycast(&scenery->camera, solid, x, y, &hit);
        return scenery_shade(list, solid, x, y, &hit);
    }
    const ScreenTriangle *triangle = fetch_triangle(scenery, cache, owner);
    const Solid *solid = &scenery->solids[cache->seen->solid];
    hit = triangle_hit(scenery, solid, cache->seen->first_corner, triangle, x, y);
    return scenery_shade(list, solid, x, y, &hit);
}

Color scenery_shade_owner(const DrawList *list, uint32_t owner, float x, float y) {
    return shade_owner(list, &(TriangleCache){0}, owner, x, y);
}

static LinearRgba resolve(const DrawList *list, TriangleCache *cache, const SurfaceSample *samples,
                          int column, int row, LinearRgba sky) {
    LinearRgba lights[SCENERY_SAMPLES], mean = sky;
    for (int sample = 0; sample < SCENERY_SAMPLES; sample++) {
        const uint32_t owner = samples[sample].owner;
        int twin = 0;
        while (samples[twin].owner != owner) twin++;
        if (owner == UINT32_MAX)
            lights[sample] = sky;
        else if (twin < sample)
            lights[sample] = lights[twin];
        else
            lights[sample] =
                rgba_of(shade_owner(list, cache, owner, (float)column + sample_offsets[sample][0],
                                    (float)row + sample_offsets[sample][1]));
        mean = rgba_mix(mean, lights[sample], 1 / (float)(sample + 1));
    }
    return mean;
}

void paint_scenery_3d(const Canvas *canvas, const DrawList *list, SurfaceSample *samples) {
    const Scenery *scenery = list->scenery;
    TriangleCache cache = {0};
    scenery_trace_band(scenery, canvas->first_row / SCENERY_BAND_ROWS, canvas->width, samples);
    for (int row = canvas->first_row; row < (int)canvas->clip.bottom; row++) {
        LinearRgba *light = canvas_row(canvas, row);
        float *depths = canvas->depths + (light - canvas->light);
        for (int column = 0; column < canvas->width; column++, samples += SCENERY_SAMPLES) {
            float farthest = samples->key, nearest = samples->key;
            for (int sample = 1; sample < SCENERY_SAMPLES; sample++) {
                farthest = maxf(farthest, samples[sample].key);
                nearest = minf(nearest, samples[sample].key);
            }
            depths[column] = key_depth(&scenery->camera, farthest);
            if (nearest < INFINITY)
                light[column] = resolve(list, &cache, samples, column, row, light[column]);
        }
    }
}
