/* State shared by the functions that build one frame's primitives. */
#ifndef VOLERY_RENDER_COMPOSER_H
#define VOLERY_RENDER_COMPOSER_H

#include "lib/render/compose.h"

/* Strengths are as in look_opacity. */
#define BOX_STRENGTH 0.2f
#define BORDER_STRENGTH 0.4f
#define FAR_STRENGTH 0.3f

/* The width and opacity of every trail at one of its points. */
typedef struct Taper {
    float width, opacity;
} Taper;

/* The boids or the predators, with what their trails share. */
typedef struct AgentGroup {
    const TrailHistory *history;
    bool is_predator;
    float opacity;
    float speck_cloud;                 /* from 0 to 1: see speck_cloud_factor */
    const struct DensityGrid *density; /* NULL without density shading */
    int first_knot, point_count;
    Taper tapers[HISTORY_MAX_KNOTS + 1]; /* from the boid backwards */
    float last_fraction;                 /* the fraction of the last segment that is drawn */
} AgentGroup;

enum { SHAPE_COUNT = SHAPE_FISH + 1 };

/* In body lengths: the forward offsets of the nose, wing tips and tail, and the tips' sideways offset. */
typedef struct Outline {
    float nose, wing, span, tail;
} Outline;

extern const Outline body_outlines[SHAPE_COUNT];

typedef struct Composer {
    const Shot *shot;
    DrawList *list;
    const DrawList *backdrop; /* the picture's first list, which has the sky */
    bool tiled;               /* a 2D torus, whose primitives show on both sides of a seam */
    float length;             /* of a boid of size 1, in pixels */
} Composer;

static inline void add_primitive(const Composer *composer, PrimitiveKind kind, const Vertex *vertices,
                                 int count) {
    (composer->tiled ? draw_list_add_wrapped : draw_list_add)(composer->list, kind, vertices, count);
}

/* The width of a thin line, in pixels. */
static inline float line_width(const Shot *shot) { return maxf(1, (float)shot->height / 720); }

/* The part of the picture that the world fills. */
PixelRect world_rect(const Shot *shot, const Camera *camera);

/* Clears the list, and sets up the groups of boids and predators. */
Composer compose_begin(const Shot *shot, DrawList *list, AgentGroup groups[2]);

/* About how many pixels a boid and its trail cover at magnification 1. */
float boid_area(const Composer *composer, const AgentGroup *group);

void add_box(const Composer *composer);
void add_trail(const Composer *composer, const AgentGroup *group, size_t index);
void add_bird(const Composer *composer, const AgentGroup *group, size_t index);

/* `clear` is the share of the colour that the haze leaves. `on_top` shows it through obstacles. */
void add_body(const Composer *composer, const Bird *bird, BodyStyle style, Color color, float clear,
              bool on_top);

/* The colour of a body as the haze leaves it, at a row of the picture. */
static inline Color through_haze(const Composer *composer, Color color, float clear, float y) {
    return clear < 1 ? color_mix(draw_list_sky(composer->backdrop, y), color, clear) : color;
}

/* The depth of a body's near side, so that the surface that it sits on does not hide it. */
static inline float body_depth(const Composer *composer, BodyStyle style, float depth) {
    return depth - 0.5f * composer->length * style.size / composer->shot->camera.scale;
}

/* Whether the box's edges are drawn: in 3D by add_box, and in 2D by add_border. */
bool shot_shows_box(const Shot *shot);
void add_border(const Composer *composer);
void add_figures(const Composer *composer);

#endif
