/* Shades a point of a surface: a sun, the light of the sky, caustics, shafts and haze. */
#include "lib/render/lighting.h"

#include <math.h>

#define SUN_STRENGTH 1.15f
#define SKY_STRENGTH 0.42f
#define CAUSTICS_ACROSS 70.0f /* radians along the box's longest side */
#define SHAFT_STRENGTH 0.5f
enum { CAUSTIC_PERIOD = 400 }; /* steps */

static Color color_times(Color color, float factor) { return color_mix((Color){0}, color, factor); }

static Color color_plus(Color color, Color other, float factor) {
    return (Color){color.red + factor * other.red, color.green + factor * other.green,
                   color.blue + factor * other.blue};
}

static Color lit_by(Color color, Color light) {
    return (Color){clamp(color.red * light.red, 0, 1), clamp(color.green * light.green, 0, 1),
                   clamp(color.blue * light.blue, 0, 1)};
}

/* The hue of a sky, half way to white, at one brightness however dark the sky is. */
static Color ambient_from(Color sky, float strength) {
    const float brightness = 0.25f * sky.red + 0.6f * sky.green + 0.15f * sky.blue;
    const Color white = {1, 1, 1};
    return color_times(brightness > 1e-4f ? color_mix(white, color_times(sky, 1 / brightness), 0.55f) : white,
                       strength);
}

/* Without a sun, the light comes from over the viewer's left shoulder. */
Lighting lighting_of(const Shot *shot) {
    const Look *look = shot->look;
    const Camera *camera = &shot->camera;
    const float *size = shot->space->size;
    Lighting lighting = {.sun = color_times(look->sunlight, SUN_STRENGTH),
                         .sky = ambient_from(look->background, SKY_STRENGTH),
                         .bounce = ambient_from(look->horizon, SKY_STRENGTH / 2.5f),
                         .caustic_scale = CAUSTICS_ACROSS / maxf(maxf(size[0], size[1]), size[2]),
                         .caustic_phase =
                             FULL_TURN * (float)(shot->history->step % CAUSTIC_PERIOD) / CAUSTIC_PERIOD};
    const Camera sun = camera_from_angles(look->sun_yaw, look->sun_pitch);
    for (int axis = 0; axis < 3; axis++)
        lighting.toward[axis] = look->has_sun ? -sun.forward[axis]
                                              : -0.45f * camera->right[axis] + 0.7f * camera->up[axis] -
                                                    0.55f * camera->forward[axis];
    return lighting;
}

/* A net of bright lines, where two sums of warped waves pass through zero. */
static float caustics_at(const Lighting *lighting, const float point[3]) {
    const float time = lighting->caustic_phase, scale = lighting->caustic_scale;
    const float x = scale * (point[0] + 0.3f * point[1]), z = scale * (point[2] + 0.2f * point[1]);
    const float u = x + 0.9f * wave(0.7f * z + 2 * time), v = z + 0.9f * wave(0.6f * x - 3 * time);
    const float first = 1 - minf(fabsf(wave(u + time) + wave(0.9f * v - 0.4f * u)) * 0.8f, 1);
    const float second = 1 - minf(fabsf(wave(1.3f * v + 2 * time) + wave(1.1f * u + 0.7f * v)) * 0.8f, 1);
    const float net = first * first * first + second * second * second;
    return net * net;
}

static Color light_at(const Scenery *scenery, const float point[3], const RayHit *hit) {
    const Lighting *lighting = &scenery->lighting;
    const Look *look = scenery->look;
    const float facing = dot(hit->normal, lighting->toward), upward = (1 + hit->normal[1]) / 2;
    const float open = clamp(1 - hit->cavity, 0.25f, 1.3f);
    const float ripple =
        look->caustics > 0 ? look->caustics * upward * upward * caustics_at(lighting, point) : 0;
    if (!look->has_sun) {
        const float lit = (1 + facing) / 2;
        return color_times((Color){1, 1, 1},
                           open * (look->pale ? 0.45f + 0.8f * lit : 0.25f + 2.2f * lit * lit * lit) +
                               ripple);
    }
    const float direct = facing > 0 ? facing * shadows_light(&scenery->shadows, point, hit->normal) : 0;
    const float sun = direct * (1 + open) / 2 + ripple * (0.3f + direct);
    const Color ambient = color_times(color_mix(lighting->bounce, lighting->sky, upward), open);
    return color_plus(ambient, lighting->sun, sun);
}

Color body_light(const Shot *shot, Color color, float shine) {
    if (!shot->look->has_sun) return lit_by(color, (Color){shine, shine, shine});
    const Lighting *lighting = &shot->scenery->lighting;
    return lit_by(color,
                  color_plus(color_mix(lighting->sky, lighting->bounce, 0.5f), lighting->sun, 0.95f * shine));
}

/* Unlike a boid, a surface goes on fading beyond the far side of the box, so that the ground ends in a
 * horizon.
 */
static float surface_visibility(const Camera *camera, float depth) {
    const float haze = camera->haze * maxf(0.35f + 0.8f * depth / camera->depth_range, 0);
    const float beyond = 1 + 0.6f * maxf(haze - 1, 0);
    const float clear_air = maxf(1 - camera->haze, 0); /* which leaves the horizon sharp */
    return mix(mix(1, 0.45f, minf(haze, 1)) / (beyond * beyond * beyond), 1, 0.9f * clear_air * clear_air);
}

Color scenery_shade(const DrawList *list, const Solid *solid, float x, float y, const RayHit *hit) {
    const Scenery *scenery = list->scenery;
    const Ray ray = camera_ray(&scenery->camera, x, y);
    float point[3];
    for (int axis = 0; axis < 3; axis++) point[axis] = ray.start[axis] + hit->depth * ray.direction[axis];
    const float clear = surface_visibility(&scenery->camera, hit->depth), shafts = scenery->look->shafts;
    const Color hazed =
        color_mix(draw_list_sky(list, y), lit_by(solid->color, light_at(scenery, point, hit)), clear);
    if (shafts == 0) return hazed;
    const float scattered =
        SHAFT_STRENGTH * shafts * minf(10 * clear, 1) * shafts_at(scenery, x, y, hit->depth);
    return lit_by((Color){1, 1, 1}, color_plus(hazed, lit_by(scenery->lighting.sky, scenery->lighting.sun),
                                               scattered / SKY_STRENGTH));
}
