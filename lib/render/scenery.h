/* The obstacles and the ground as a camera sees them. They are painted first, and in 3D their depths then
 * hide primitives. */
#ifndef VOLERY_RENDER_SCENERY_H
#define VOLERY_RENDER_SCENERY_H

#include "lib/render/camera.h"
#include "lib/render/look.h"
#include "lib/render/mesh_store.h"
#include "lib/render/shapes.h"

/* An obstacle, or one of its images on a torus. Its obstacle's pointers are NULL, so that it can be copied to
 * another thread's memory. */
typedef struct Solid {
    volery_obstacle obstacle;
    Color color;
    CornerRange corners;
    float low[3], high[3]; /* a ball, box, pillar or plane is cut to these; they bound the others */
    PixelRect bounds;
    bool is_ground;
} Solid;

static inline bool solid_is_mesh(const Solid *solid) {
    return solid->obstacle.shape == VOLERY_SHAPE_MESH || solid->obstacle.shape == VOLERY_SHAPE_TERRAIN;
}

/* The triangles before this corner show only from inside, so that a cave's near wall hides nothing. */
static inline size_t solid_wall_end(const Solid *solid) {
    const bool is_open = solid->obstacle.hollow && solid->obstacle.shape == VOLERY_SHAPE_MESH;
    return solid->corners.first + (is_open ? solid->corners.wall_count : 0);
}

/* A world's obstacles, before any camera. Zero-initialise it. It reuses its memory between frames. */
typedef struct ObstacleList {
    Solid *solids;
    size_t count, capacity;
    MeshStore meshes;
} ObstacleList;

/* Returns false when out of memory. */
bool obstacle_list_read(ObstacleList *list, volery_world *world, const Look *look);
void obstacle_list_free(ObstacleList *list);

/* The scenery as the sun sees it. */
typedef struct ShadowMap {
    Camera camera;    /* orthographic */
    float *depths;    /* SHADOW_SIDE rows of as many; NULL until there is a sun */
    uint8_t *flock;   /* in the same places, how much of the sun the boids take, in 255ths */
    uint64_t key;     /* of what the depths were made from */
    uint32_t version; /* changes with the depths */
} ShadowMap;

enum { SHADOW_SIDE = 1024 };

typedef struct ShaftGrid {
    struct ShaftNode *nodes;
    size_t capacity;
    int columns, rows;
    float cell; /* in pixels */
} ShaftGrid;

/* What shading needs, worked out once for a frame. */
typedef struct Lighting {
    float toward[3];        /* the unit vector to the light */
    Color sun, sky, bounce; /* the direct light; the ambient light from above, and from below */
    float caustic_scale, caustic_phase;
} Lighting;

/* A mesh's triangle that is in the picture. */
typedef struct SeenTriangle {
    uint32_t solid, first_corner;
    uint16_t first_band, last_band;
} SeenTriangle;

enum { SCENERY_BAND_ROWS = 16, SCENERY_SAMPLES = 4 };

/* Zero-initialise it. It reuses its memory between frames. */
typedef struct Scenery {
    const Look *look;
    Camera camera;
    Solid *solids;
    size_t count, capacity;
    const Corner *corners;
    Lighting lighting;
    ShadowMap shadows;

    /* From scenery_prepare_painting. */
    ShaftGrid shafts;
    SeenTriangle *triangles;
    uint32_t *band_starts, *band_triangles;
    size_t triangle_count, triangle_capacity, band_capacity, entry_capacity;
} Scenery;

struct Shot;

/* Places and lights the obstacles for a shot; `shown` is where endless ones stop in open space. It borrows
 * the list's corners. This and the next return false when out of memory. */
bool scenery_build(Scenery *scenery, const ObstacleList *list, const struct Shot *shot, const Region *shown);

/* Sorts the meshes' triangles into bands of rows, and marches the shafts of light. The GPU needs neither. */
bool scenery_prepare_painting(Scenery *scenery, int width, int height, volery_world *workers);
void scenery_free(Scenery *scenery);

PixelRect solid_bounds(const Camera *camera, const Solid *solid);

static inline Color solid_rim(const Look *look, const Solid *solid) {
    return color_mix(solid->color, look->ink, look->pale ? 0.4f : 0.1f);
}

/* The signed distance to a ball, box, pillar, plane or polygon: negative in the solid. */
float solid_gap(const Scenery *scenery, const Solid *solid, const float point[3], int dimensions);

/* Where a ray meets a surface. */
typedef struct RayHit {
    float depth;
    float normal[3]; /* towards the viewer's side */
    float cavity;    /* as a Corner's, from -1 to 1 */
    int face;        /* the axis that a flat face lies across, or FACE_ROUND */
} RayHit;

enum { FACE_ROUND = 3, FACES = 4 };

/* Casts the ray through a pixel of a 3D view at a solid that is not a mesh. Returns whether it hits. A hollow
 * one shows its far wall. */
bool solid_raycast(const Camera *camera, const Solid *solid, float x, float y, RayHit *hit);

/* The same for a mesh. It tries every triangle, and gives only the depth. */
bool mesh_raycast(const Scenery *scenery, const Solid *solid, float x, float y, RayHit *hit);

/* The colour of a hit at that pixel: lit, and seen through the haze. */
Color scenery_shade(const DrawList *list, const Solid *solid, float x, float y, const RayHit *hit);

/* The nearest surface at one of a pixel's samples. */
typedef struct SurfaceSample {
    float key;      /* see depth_key; infinite where the sky shows */
    uint32_t owner; /* an index into the scenery's triangles; past those, FACES for each solid */
} SurfaceSample;

/* On a rotated grid. */
extern const float sample_offsets[SCENERY_SAMPLES][2];

/* Fills SCENERY_SAMPLES for each pixel of a band of a 3D view, row by row. */
void scenery_trace_band(const Scenery *scenery, int band, int width, SurfaceSample *samples);

/* The colour of a sample's owner at a place in the picture. */
Color scenery_shade_owner(const DrawList *list, uint32_t owner, float x, float y);

/* In 3D it also fills the canvas's depths. `samples` is scratch space for one band. */
void paint_scenery_2d(const Canvas *canvas, const Scenery *scenery);
void paint_scenery_3d(const Canvas *canvas, const DrawList *list, SurfaceSample *samples);

#endif
