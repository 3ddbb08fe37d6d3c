/* The page's side: aims the camera at a picture, and paints it without a GPU. */
#include "bindings/js/glue/render/picture.h"
#include "lib/render/drawing.h"
#include "lib/render/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

FOR_PAGE Viewport *web_viewport_create(void);
FOR_PAGE bool web_viewport_load(Viewport *viewport, Picture *block);
FOR_PAGE bool web_viewport_aim(Viewport *viewport, int width, int height, float zoom, double yaw,
                               double pitch, double x, double y, double z);
FOR_PAGE void web_viewport_describe(const Viewport *viewport);
FOR_PAGE void web_figures(Viewport *viewport);
FOR_PAGE bool web_paint(Viewport *viewport, uint8_t *rgba);

Viewport *web_viewport_create(void) { return calloc(1, sizeof(Viewport)); }

static void *next_part(char **rest, size_t size) {
    void *part = *rest;
    *rest += size;
    return part;
}

/* With a texture's row to spare, since whole rows are uploaded. */
static bool keep_corners(Viewport *viewport, const Corner *corners, size_t count) {
    free(viewport->corners);
    viewport->corners = malloc((count + TEXTURE_WIDTH) * sizeof *corners);
    viewport->corner_version++;
    if (viewport->corners) memcpy(viewport->corners, corners, count * sizeof *corners);
    return viewport->corners != NULL;
}

/* The caller keeps ownership of the block. Its pointers, which were the worker's, are relocated into it.
 * Returns false when out of memory. */
bool web_viewport_load(Viewport *viewport, Picture *block) {
    char *rest = (char *)(block + 1);
    for (TrailHistory *history = block->histories; history < block->histories + AGENT_GROUPS; history++) {
        history->birds = next_part(&rest, history->count * sizeof(Bird));
        history->knots = next_part(&rest, history->count * (size_t)history->length * sizeof(Knot));
    }
    block->overlay.figures = next_part(&rest, block->overlay.count * sizeof(OverlayFigure));
    ObstacleList *obstacles = &block->obstacles;
    obstacles->solids = next_part(&rest, obstacles->count * sizeof(Solid));
    block->influences = next_part(&rest, block->influence_count * sizeof(volery_influence));
    viewport->picture = block;
    const size_t corner_count = obstacles->meshes.corner_count;
    const bool kept = block->has_corners ? keep_corners(viewport, next_part(&rest, 0), corner_count)
                                         : viewport->corners || corner_count == 0;
    obstacles->meshes = (MeshStore){.corners = viewport->corners,
                                    .corner_count = kept ? corner_count : 0,
                                    .version = viewport->corner_version};
    if (!kept) obstacles->count = 0;
    return kept;
}

/* Takes the `camera.*` keys, with NaN for null. Returns false when out of memory. */
bool web_viewport_aim(Viewport *viewport, int width, int height, float zoom, double yaw, double pitch,
                      double x, double y, double z) {
    const Picture *picture = viewport->picture;
    viewport->view = picture->view;
    view_orbit(&viewport->view, picture->histories->step);
    view_aim(&viewport->view, zoom, yaw, pitch, (double[3]){x, y, z});
    viewport->shot =
        (Shot){.look = &picture->look,
               .space = &picture->space,
               .view = &viewport->view,
               .history = &picture->histories[0],
               .predators = &picture->histories[1],
               .overlay = &picture->overlay,
               .scenery = &viewport->scenery,
               .reference_count = picture->reference_count,
               .camera = camera_viewing(&picture->region, &viewport->view, picture->histories->origin,
                                        picture->space.dimensions, width, height),
               .width = width,
               .height = height};
    return scenery_build(&viewport->scenery, &picture->obstacles, &viewport->shot, &picture->region);
}

/* Sends the page a `ViewInfo` of render/viewport.ts. */
void web_viewport_describe(const Viewport *viewport) {
    const Shot *shot = &viewport->shot;
    Projection low = camera_project(&shot->camera, (float[3]){0});
    Projection high = camera_project(&shot->camera, shot->space->size);
    const double numbers[] = {shot->camera.scale,
                              shot->space->dimensions,
                              shot->space->open,
                              shot->space->wraps,
                              shot->look->transparent,
                              shot->look->pale,
                              low.x,
                              high.y,
                              high.x,
                              low.y};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) take_number(numbers[index]);
    const Look *look = shot->look;
    take_color(look->background);
    take_number(shot->view->follows);
    take_number(shot_shows_box(shot));
    take_number(look->has_birds);
    take_number(look->horizon.red != look->background.red || look->horizon.green != look->background.green ||
                look->horizon.blue != look->background.blue);
    take_number(look->shutter > 0 || look->density > 0);
}

/* A canvas blends in sRGB. These are the colour and opacity that look there, on the bare sky, as they should.
 */
static void take_paint(const Look *look, Color color, float opacity) {
    const Pixel pixels[3] = {color_to_pixel(look->background), color_to_pixel(color),
                             color_to_pixel(color_mix(look->background, color, opacity))};
    float channels[3][3], fraction = 1.0f / 255;
    for (int index = 0; index < 3; index++)
        memcpy(channels[index], (float[3]){pixels[index].red, pixels[index].green, pixels[index].blue},
               sizeof channels[index]);
    const float *sky = channels[0], *full = channels[1], *wanted = channels[2];
    for (int channel = 0; channel < 3; channel++)
        if (full[channel] != sky[channel])
            fraction = maxf(fraction, (wanted[channel] - sky[channel]) / (full[channel] - sky[channel]));
    long bytes = 0;
    for (int channel = 0; channel < 3; channel++)
        bytes = bytes * 256 + lroundf(mix(sky[channel], wanted[channel], 1 / fraction));
    take_number((double)bytes);
    take_number(fraction);
}

/* Sends the page each primitive of the overlay: its colour, opacity, line width or 0 if filled, count and
 * corners. */
void web_figures(Viewport *viewport) {
    const Look *look = viewport->shot.look;
    /* In sRGB, a line's soft edges count for less on a dark sky, and for more on a pale one. */
    const float widening = (1 - look->opacity_slope) / 4;
    AgentGroup groups[AGENT_GROUPS];
    Composer composer = compose_begin(&viewport->shot, &viewport->list, groups);
    add_figures(&composer);
    for (const Primitive *primitive = viewport->list.primitives;
         primitive && primitive < viewport->list.primitives + viewport->list.primitive_count; primitive++) {
        const Vertex *vertices = &viewport->list.vertices[primitive->first];
        take_paint(look, vertices->color, vertices->opacity);
        take_number(primitive->kind == PRIMITIVE_RIBBON ? vertices->width + widening : 0);
        take_number(primitive->count);
        for (const Vertex *vertex = vertices; vertex < vertices + primitive->count; vertex++) {
            take_number(vertex->x);
            take_number(vertex->y);
        }
    }
}

static bool paint_image(Viewport *viewport, const Image *image) {
    Drawing drawing = {0};
    Raster raster = {0};
    bool ready = scenery_prepare_painting(&viewport->scenery, image->width, image->height, NULL) &&
                 drawing_compose(&drawing, &viewport->shot, NULL);
    if (ready && viewport->scenery.count > 0) drawing.lists->scenery = &viewport->scenery;
    ready = ready && raster_paint(&raster, drawing.lists, drawing.list_count, image, NULL);
    raster_free(&raster);
    drawing_free(&drawing);
    return ready;
}

/* Paints all of it as `volery render` would. Returns false when out of memory. */
bool web_paint(Viewport *viewport, uint8_t *rgba) {
    Look *look = &viewport->picture->look;
    const float slope = look->opacity_slope;
    if (look->transparent) look->opacity_slope = 1;
    size_t size = (size_t)viewport->shot.width * (size_t)viewport->shot.height;
    Image image = {viewport->shot.width, viewport->shot.height, calloc(size, sizeof(Pixel)),
                   look->transparent ? calloc(size, 1) : NULL};
    bool painted = image.pixels && (image.opacities || !look->transparent) && paint_image(viewport, &image);
    for (size_t index = 0; painted && index < size; index++, rgba += 4) {
        rgba[0] = image.pixels[index].red;
        rgba[1] = image.pixels[index].green;
        rgba[2] = image.pixels[index].blue;
        rgba[3] = image.opacities ? image.opacities[index] : UINT8_MAX;
    }
    look->opacity_slope = slope;
    free(image.pixels);
    free(image.opacities);
    return painted;
}
