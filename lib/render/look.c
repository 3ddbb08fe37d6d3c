/* Reads the `look.*` keys, and makes the colour wheel and the fading of trails. */
#include "lib/render/look.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A trail ends where this fraction of its strength would be left. */
#define TRAIL_END 0.04f

static Color color_or(double value, Color otherwise) {
    if (isnan(value)) return otherwise;
    uint32_t bytes = (uint32_t)value;
    return color_from_pixel((Pixel){(uint8_t)(bytes >> 16), (uint8_t)(bytes >> 8), (uint8_t)bytes});
}

static Color read_color(const volery_scene *scene, const char *key, Color otherwise) {
    return color_or(volery_scene_number(scene, key), otherwise);
}

typedef struct SpeciesKey {
    char text[48];
} SpeciesKey;

static SpeciesKey species_key(int species, const char *key) {
    SpeciesKey own;
    (void)snprintf(own.text, sizeof own.text, "species.%d.%s", species, key);
    return own;
}

static double species_number(const volery_scene *scene, int species, const char *key) {
    return volery_scene_number(scene, species_key(species, key).text);
}

static void read_styles(Look *look, const volery_scene *scene) {
    BodyStyle shared = {(BodyShape)volery_scene_number(scene, "look.shape"),
                        (float)volery_scene_number(scene, "look.size")};
    int count = (int)volery_scene_number(scene, "species");
    look->predator_style = (BodyStyle){shared.shape, 2 * shared.size};
    look->has_birds = shared.shape >= SHAPE_BIRD;
    for (int species = 0; species < LOOK_SPECIES; species++) {
        look->styles[species] = shared;
        if (species >= count) continue;
        look->styles[species] = (BodyStyle){(BodyShape)species_number(scene, species, "look.shape"),
                                            (float)species_number(scene, species, "look.size")};
        if (look->styles[species].shape >= SHAPE_BIRD) look->has_birds = true;
    }
}

static void read_speeds(Look *look, const volery_scene *scene) {
    int count = (int)volery_scene_number(scene, "species");
    double least = count ? INFINITY : volery_scene_number(scene, "speed.min");
    double top = count ? 0 : volery_scene_number(scene, "speed.max");
    for (int species = 0; species < count; species++) {
        least = fmin(least, species_number(scene, species, "speed.min"));
        top = fmax(top, species_number(scene, species, "speed.max"));
    }
    look->min_speed = least < top ? (float)least : 0;
    look->max_speed = (float)top;
}

/* Only volery_scene_visit distinguishes a species' own colour from an inherited one. */
static bool find_own_colors(void *user, const char *key, const volery_parameter *parameter,
                            const char *value) {
    bool *own = user;
    if (!value || strcmp(parameter->key, "look.color") != 0) return true;
    for (int species = 0; species < LOOK_SPECIES; species++)
        if (strcmp(key, species_key(species, "look.color").text) == 0) own[species] = true;
    return true;
}

static void read_categories(const Look *look, const volery_scene *scene, PaletteName palette,
                            Color colors[PALETTE_CATEGORIES]) {
    bool own[LOOK_SPECIES] = {false};
    if (look->color_by == BY_SPECIES) (void)volery_scene_visit(scene, find_own_colors, own);
    for (int index = 0; index < PALETTE_CATEGORIES; index++) {
        colors[index] = palette_category(palette, look->pale, look->color_by == BY_SINGLE ? 0 : index);
        if (look->color_by == BY_SINGLE) colors[index] = read_color(scene, "look.color", colors[index]);
        if (own[index]) colors[index] = color_or(species_number(scene, index, "look.color"), colors[index]);
    }
}

static void make_wheel(Look *look, const volery_scene *scene) {
    PaletteName palette = (PaletteName)volery_scene_number(scene, "look.palette");
    Color categories[PALETTE_CATEGORIES];
    read_categories(look, scene, palette, categories);
    for (int index = 0; index < LOOK_HUES; index++) {
        float fraction = (float)index / LOOK_HUES;
        if (look->color_by == BY_HEADING)
            look->wheel[index] = palette_cyclic(palette, look->pale, fraction);
        else if (look->color_by == BY_SPEED || look->color_by == BY_NEIGHBORS)
            look->wheel[index] = palette_sequential(palette, look->pale, fraction);
        else
            look->wheel[index] = categories[index * PALETTE_CATEGORIES / LOOK_HUES];
    }
    look->neutral = color_from_oklab((Oklab){palette_lightness(look->pale), 0, 0});
}

static void read_colors(Look *look, const volery_scene *scene) {
    static const double rules[2][3] = {{0xff7a66, 0x4fe0a0, 0x5cb0ff}, {0xd13b24, 0x0a8a55, 0x1668d0}};
    look->background = read_color(scene, "look.background", (Color){0});
    look->horizon = read_color(scene, "look.horizon", look->background);
    Oklab sky = color_to_oklab(look->background), stone = sky;
    look->pale = sky.lightness >= 0.65f;
    stone.lightness = look->pale ? sky.lightness - 0.17f : maxf(sky.lightness + 0.16f, 0.3f);
    look->obstacle = read_color(scene, "look.obstacle_color", color_from_oklab(stone));
    look->predator = read_color(scene, "look.predator_color", (Color){0});
    look->ink = color_or(look->pale ? 0x1a2030 : 0xf4f6fb, (Color){0});
    for (int rule = 0; rule < 3; rule++) look->rules[rule] = color_or(rules[look->pale][rule], look->ink);
    make_wheel(look, scene);

    /* Brightness is about the square root of light, which makes opacity a parabola in strength. */
    float sky_brightness = powf(sky.lightness, 1.5f);
    look->opacity_slope = 2 * sky_brightness / (sky_brightness + powf(palette_lightness(look->pale), 1.5f));
}

static float read_angle(const volery_scene *scene, const char *key, double otherwise) {
    const double degrees = volery_scene_number(scene, key);
    return (float)fmod((isnan(degrees) ? otherwise : degrees) / 360, 1) * FULL_TURN;
}

static void read_light(Look *look, const volery_scene *scene) {
    const bool is_3d = volery_scene_number(scene, "dimensions") == 3;
    look->has_ground = is_3d && !isnan(volery_scene_number(scene, "look.ground"));
    look->ground = read_color(scene, "look.ground", look->obstacle);
    look->has_sun = is_3d && !(isnan(volery_scene_number(scene, "look.sun.color")) &&
                               isnan(volery_scene_number(scene, "look.sun.yaw")) &&
                               isnan(volery_scene_number(scene, "look.sun.pitch")));
    look->sunlight = read_color(scene, "look.sun.color", (Color){1, 0.92f, 0.8f});
    look->sun_yaw = read_angle(scene, "look.sun.yaw", -35);
    look->sun_pitch = read_angle(scene, "look.sun.pitch", 40);
    look->shafts = look->has_sun ? (float)volery_scene_number(scene, "look.sun.shafts") : 0;
    look->caustics = is_3d ? (float)volery_scene_number(scene, "look.caustics") : 0;
}

Color look_obstacle_color(const Look *look, const volery_scene *scene, size_t index) {
    char key[48];
    (void)snprintf(key, sizeof key, "obstacles.list.%lu.color", (unsigned long)index);
    return read_color(scene, key, look->obstacle);
}

void look_read(Look *look, const volery_scene *scene) {
    double focus = volery_scene_number(scene, "look.focus");
    look->focus = isnan(focus) ? LOOK_NO_FOCUS : (uint32_t)focus;
    look->color_by = (ColorBy)volery_scene_number(scene, "look.color_by");
    look->trails = (float)volery_scene_number(scene, "look.trails");
    look->shutter = (float)(volery_scene_number(scene, "look.blur") * volery_scene_number(scene, "dt"));
    look->density = (float)volery_scene_number(scene, "look.density");
    look->markers = volery_scene_number(scene, "look.marks") != 0;
    look->box = volery_scene_number(scene, "look.box") != 0;
    look->transparent = volery_scene_number(scene, "look.transparent") != 0;
    read_styles(look, scene);
    read_speeds(look, scene);
    read_colors(look, scene);
    read_light(look, scene);
}

/* Like atan2f, to 0.002 radians, which is a tenth of a hue; but it is several times as quick. */
static float fast_atan2(float y, float x) {
    float across = fabsf(x), upward = fabsf(y), ratio = minf(across, upward) / maxf(across, upward);
    float octant = ratio * (FULL_TURN / 8 + (1 - ratio) * (0.2447f + 0.0663f * ratio));
    float quadrant = FULL_TURN / 8 + copysignf(FULL_TURN / 8 - octant, upward - across);
    return copysignf(FULL_TURN / 4 - copysignf(FULL_TURN / 4 - quadrant, x), y);
}

Tint tint_of_velocity(const float velocity[3]) {
    float planar = velocity[0] * velocity[0] + velocity[1] * velocity[1];
    if (!(planar > 0)) return (Tint){0, 0};
    float hue = fast_atan2(velocity[1], velocity[0]) * (LOOK_HUES / FULL_TURN);
    float vividness = sqrtf(planar / (planar + velocity[2] * velocity[2]));
    return (Tint){(uint8_t)((int)(hue + LOOK_HUES + 0.5f) % LOOK_HUES),
                  (uint8_t)(clamp(vividness, 0, 1) * 255)};
}

float look_trail_steps(const Look *look) {
    return look->trails > 0 ? logf(TRAIL_END) / logf(look->trails) : 0;
}

float look_trail_strength(const Look *look, float age) {
    if (age >= look_trail_steps(look)) return 0;
    return maxf(powf(look->trails, age) - TRAIL_END, 0) / (1 - TRAIL_END);
}

void look_swatches(const Look *look, Pixel swatches[LOOK_SWATCHES]) {
    enum {
        STRENGTHS = 32,
        RAMPS = LOOK_SWATCHES / STRENGTHS,
        HUE_STRIDE = LOOK_HUES * STRENGTHS / LOOK_SWATCHES
    };
    for (int index = 0; index < LOOK_SWATCHES; index++) {
        int ramp = index / STRENGTHS;
        /* Every eighth ramp is paler, as where boids of different headings overlap. */
        Tint tint = {(uint8_t)(ramp * HUE_STRIDE), ramp % 8 == 7 ? 110 : 255};
        float opacity = look_opacity(look, (float)(index % STRENGTHS) / (STRENGTHS - 1));
        /* Colours that may first appear in a later frame get a ramp too. */
        const Color others[] = {look->predator, look->obstacle, look->ink,
                                look->rules[0], look->rules[1], look->rules[2]};
        Color color = ramp % 16 == 7 && ramp / 16 < 6 ? others[ramp / 16] : look_color(look, tint);
        /* The ramps start from all heights of the sky, and the first from its top. */
        Color sky = color_mix(look->background, look->horizon, (float)(ramp * 37 % RAMPS) / (RAMPS - 1));
        swatches[index] = color_to_pixel(color_mix(sky, color, opacity));
    }
}
