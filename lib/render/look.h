/* How a flock looks: the scene's `look.*` keys, and the colours that follow from them. */
#ifndef VOLERY_RENDER_LOOK_H
#define VOLERY_RENDER_LOOK_H

#include "lib/render/palettes.h"
#include "volery/scene.h"

enum { LOOK_HUES = 256, LOOK_SWATCHES = 4096, LOOK_SPECIES = PALETTE_CATEGORIES };

#define LOOK_NO_FOCUS UINT32_MAX

/* These are in the order of their keys' choices. */
typedef enum ColorBy { BY_HEADING, BY_SPEED, BY_NEIGHBORS, BY_GROUP, BY_SPECIES, BY_SINGLE } ColorBy;
typedef enum BodyShape { SHAPE_TRIANGLE, SHAPE_ARROW, SHAPE_DOT, SHAPE_BIRD, SHAPE_FISH } BodyShape;

typedef struct BodyStyle {
    BodyShape shape;
    float size;
} BodyStyle;

typedef struct Look {
    ColorBy color_by;
    Color
        wheel[LOOK_HUES]; /* what tints index: a ring anticlockwise from +x, a ramp, or runs of one colour */
    Color neutral;        /* the middle of the wheel */
    Color background, predator, obstacle;
    Color ink, rules[3]; /* of the overlay: plain; separation, alignment and cohesion */
    BodyStyle styles[LOOK_SPECIES], predator_style;
    Color horizon; /* the sky at the bottom; the background where there is no gradient */
    Color ground, sunlight;
    float sun_yaw, sun_pitch; /* in radians, as the camera's */
    float caustics, shafts;
    bool has_ground, has_sun;
    float shutter; /* the time over which a body is blurred */
    float density;
    float trails;
    float min_speed;     /* of the slowest species; 0 where all have one speed */
    float max_speed;     /* of the fastest species */
    float opacity_slope; /* see look_opacity */
    uint32_t focus;
    bool pale; /* the sky is light */
    bool markers, box, transparent;
    bool has_birds; /* some style is a bird or a fish, so attitudes are needed */
} Look;

/* A boid's colour, small enough to keep with every point of a trail. */
typedef struct Tint {
    uint8_t hue, vividness;
} Tint;

void look_read(Look *look, const volery_scene *scene);

/* The colour of a record of `obstacles.list`. */
Color look_obstacle_color(const Look *look, const volery_scene *scene, size_t index);

/* The hue is the heading in the x-y plane. It fades to grey where that is undefined: along z, and at rest. */
Tint tint_of_velocity(const float velocity[3]);

static inline Color look_color(const Look *look, Tint tint) {
    return color_mix(look->neutral, look->wheel[tint.hue], (float)tint.vividness * (1.0f / 255));
}

/* The opacity in linear light at which a colour appears `strength` of the way from the sky to itself. */
static inline float look_opacity(const Look *look, float strength) {
    return strength * mix(look->opacity_slope, 1, strength);
}

/* The age in steps at which a trail ends, and its strength at an age: from 1 to exactly 0. */
float look_trail_steps(const Look *look);
float look_trail_strength(const Look *look, float age);

/* A fair sample of the colours that pictures in this look can hold. The first is the background. */
void look_swatches(const Look *look, Pixel swatches[LOOK_SWATCHES]);

#endif
