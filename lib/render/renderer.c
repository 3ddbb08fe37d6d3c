/* Joins the stages of drawing: history, camera, draw list and raster. */
#include "lib/render/renderer.h"

#include "lib/render/birds.h"
#include "lib/render/coloring.h"
#include "lib/render/drawing.h"
#include "lib/render/framing.h"
#include "lib/render/raster.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_SIDE 800
#define SHORTEST_DEFAULT_SIDE 64

/* Past this many knots in all, segments grow longer, so that memory stays in proportion to the flock. */
#define KNOT_BUDGET 4e6

struct Renderer {
    Look look;
    Space space;
    CameraView view;
    double dt;
    bool opaque;
    int threads;
    size_t first_count;
    float planned_steps; /* the longest trail that the histories can hold */
    TrailHistory history, predators;
    Tint *tints;
    size_t tint_capacity;
    Overlay overlay;
    ObstacleList obstacles;
    Scenery scenery;
    Framing framing;
    Shot shot;
    Drawing drawing;
    Raster raster;
    Image image;
};

void renderer_default_size(const volery_scene *scene, int *width, int *height) {
    Space space = space_read(scene);
    float across = hypotf(space.size[0], space.size[2] / 2),
          upward = hypotf(space.size[1], space.size[2] / 3);
    float scale = DEFAULT_SIDE / maxf(across, upward);
    /* Even sides suit every video encoder. */
    *width = 2 * (int)lroundf(maxf(across * scale, SHORTEST_DEFAULT_SIDE) / 2);
    *height = 2 * (int)lroundf(maxf(upward * scale, SHORTEST_DEFAULT_SIDE) / 2);
}

static Camera camera_for(const Renderer *renderer, Region region) {
    return camera_viewing(&region, &renderer->view, renderer->history.origin, renderer->space.dimensions,
                          renderer->image.width, renderer->image.height);
}

static TrailHistory plan_history(const Renderer *renderer, double max_speed, size_t count) {
    const Space *space = &renderer->space;
    return history_plan(space, renderer->planned_steps, max_speed * renderer->dt,
                        camera_for(renderer, space_region(space)).scale,
                        KNOT_BUDGET / fmax((double)count, 1));
}

static void read_scene(Renderer *renderer, const volery_scene *scene) {
    look_read(&renderer->look, scene);
    renderer->look.transparent = renderer->look.transparent && !renderer->opaque;
    /* Viewers blend a PNG in sRGB, where opacity and strength are much the same. */
    if (renderer->look.transparent) renderer->look.opacity_slope = 1;
    renderer->space = space_read(scene);
    renderer->view = view_read(scene);
    renderer->dt = volery_scene_number(scene, "dt");
}

/* Restarts the trails. */
static void plan_histories(Renderer *renderer, const volery_world *world, float steps) {
    renderer->planned_steps = steps;
    history_free(&renderer->history);
    history_free(&renderer->predators);
    renderer->history = plan_history(renderer, renderer->look.max_speed, volery_boids(world)->count);
    renderer->predators =
        plan_history(renderer, volery_scene_number(volery_world_scene(world), "predators.speed"),
                     volery_predators(world)->count);
}

Renderer *renderer_create(const volery_world *world, int width, int height, bool opaque) {
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) return NULL;
    renderer->opaque = opaque;
    renderer->threads = volery_threads(world);
    renderer->first_count = volery_boids(world)->count;
    renderer->image = (Image){width, height, calloc((size_t)width * (size_t)height, sizeof(Pixel)), NULL};
    read_scene(renderer, volery_world_scene(world));
    plan_histories(renderer, world, look_trail_steps(&renderer->look));
    if (renderer->image.pixels) return renderer;
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    history_free(&renderer->history);
    history_free(&renderer->predators);
    overlay_free(&renderer->overlay);
    obstacle_list_free(&renderer->obstacles);
    scenery_free(&renderer->scenery);
    free(renderer->tints);
    free(renderer->image.opacities);
    drawing_free(&renderer->drawing);
    raster_free(&renderer->raster);
    free(renderer->image.pixels);
    free(renderer);
}

bool renderer_resize(Renderer *renderer, int width, int height) {
    Pixel *pixels = calloc((size_t)width * (size_t)height, sizeof(Pixel));
    if (!pixels) return false;
    free(renderer->image.pixels);
    free(renderer->image.opacities);
    renderer->image = (Image){width, height, pixels, NULL};
    raster_free(&renderer->raster);
    drawing_free(&renderer->drawing);
    renderer->raster = (Raster){0};
    renderer->drawing = (Drawing){0};
    return true;
}

const Look *renderer_look(const Renderer *renderer) { return &renderer->look; }

const Shot *renderer_shot(const Renderer *renderer) { return &renderer->shot; }

double renderer_bytes(const Renderer *renderer, size_t count) {
    const size_t knots = (size_t)renderer->history.length, primitives = 2,
                 corners = renderer->look.styles[0].shape >= SHAPE_DOT ? 20 : 4, bands_per_primitive = 2;
    size_t each = sizeof(Bird) + knots * sizeof(Knot) + (knots + 1 + corners) * sizeof(Vertex) +
                  primitives * (sizeof(Primitive) + bands_per_primitive * 3 * sizeof(uint32_t)) +
                  sizeof(Projection) + 2 * sizeof(uint64_t) +
                  (renderer->look.has_birds ? BIRDS_POSE_BYTES : 0);
    return (double)count * (double)each +
           renderer->threads * (double)raster_bytes_per_thread(renderer->image.width) +
           (double)renderer->image.width * renderer->image.height * sizeof(Pixel);
}

uint64_t renderer_history_steps(const Renderer *renderer) {
    uint64_t trail = (uint64_t)renderer->history.length * (uint64_t)renderer->history.stride;
    if (renderer->look.has_birds && trail < BIRDS_SETTLING_STEPS) trail = BIRDS_SETTLING_STEPS;
    return renderer->view.follows && trail < FRAMING_STEPS ? FRAMING_STEPS : trail;
}

bool renderer_observe(Renderer *renderer, volery_world *world) {
    read_scene(renderer, volery_world_scene(world));
    /* With a margin, so that trails that lengthen gradually do not restart at every step. */
    float steps = look_trail_steps(&renderer->look);
    if (steps > renderer->planned_steps) plan_histories(renderer, world, 2 * steps);

    Tint *tints =
        array_reserve(renderer->tints, &renderer->tint_capacity, volery_boids(world)->count, sizeof *tints);
    if (!tints) return false;
    renderer->tints = tints;
    if (!color_rows(&renderer->look, world, tints) ||
        !history_record(&renderer->history, volery_boids(world), tints, volery_step_count(world), world) ||
        !history_record(&renderer->predators, volery_predators(world), NULL, volery_step_count(world), world))
        return false;
    if (renderer->look.has_birds && !(birds_follow(&renderer->history, world, volery_boids(world)) &&
                                      birds_follow(&renderer->predators, world, volery_predators(world))))
        return false;
    view_orbit(&renderer->view, renderer->history.step);
    if (renderer->view.follows)
        framing_follow(&renderer->framing, &renderer->history, &renderer->space, renderer->dt);
    return true;
}

static bool prepare_opacities(Image *image, bool transparent) {
    free(image->opacities);
    image->opacities = transparent ? malloc((size_t)image->width * (size_t)image->height) : NULL;
    return !transparent || image->opacities;
}

static bool compose_frame(Renderer *renderer, volery_world *world, bool plain) {
    Region region = renderer->view.follows ? framing_region(&renderer->framing, &renderer->history)
                                           : space_region(&renderer->space);
    Shot shot = {.look = &renderer->look,
                 .space = &renderer->space,
                 .view = &renderer->view,
                 .history = &renderer->history,
                 .predators = &renderer->predators,
                 .overlay = &renderer->overlay,
                 .scenery = &renderer->scenery,
                 .reference_count = renderer->first_count,
                 .camera = camera_for(renderer, region),
                 .width = renderer->image.width,
                 .height = renderer->image.height,
                 .plain = plain};
    renderer->shot = shot;
    if (!overlay_read(&renderer->overlay, &renderer->look, world) ||
        !obstacle_list_read(&renderer->obstacles, world, &renderer->look) ||
        !scenery_build(&renderer->scenery, &renderer->obstacles, &shot, &region) ||
        !scenery_prepare_painting(&renderer->scenery, shot.width, shot.height, world) ||
        !drawing_compose(&renderer->drawing, &shot, world))
        return false;
    if (renderer->scenery.count > 0) renderer->drawing.lists->scenery = &renderer->scenery;
    return true;
}

const DrawList *renderer_compose(Renderer *renderer, volery_world *world) {
    return compose_frame(renderer, world, true) ? renderer->drawing.lists : NULL;
}

const Image *renderer_draw(Renderer *renderer, volery_world *world) {
    const Drawing *drawing = &renderer->drawing;
    bool drawn =
        compose_frame(renderer, world, false) &&
        prepare_opacities(&renderer->image, renderer->look.transparent) &&
        raster_paint(&renderer->raster, drawing->lists, drawing->list_count, &renderer->image, world);
    return drawn ? &renderer->image : NULL;
}
