/* Lists the obstacles, with their images across a torus's seams, and finds where they fall in the picture. */
#include "lib/render/scenery.h"

#include "lib/render/lighting.h"

#include <math.h>
#include <stdlib.h>

#define ENDLESS 1e12f
#define GROUND_REACH 100.0f /* times the depth of what is shown */

static const PixelRect whole_screen = {-INFINITY, -INFINITY, INFINITY, INFINITY};

bool obstacle_list_read(ObstacleList *list, volery_world *world, const Look *look) {
    const volery_scene *scene = volery_world_scene(world);
    const size_t listed = (size_t)volery_scene_number(scene, "obstacles.list");
    mesh_store_prune(&list->meshes, world);
    const volery_obstacle *obstacle = NULL;
    for (list->count = 0; (obstacle = volery_obstacle_at(world, list->count)) != NULL; list->count++) {
        Solid *solids = array_reserve(list->solids, &list->capacity, list->count + 1, sizeof *solids);
        if (!solids) return false;
        list->solids = solids;
        Solid *solid = &solids[list->count];
        *solid = (Solid){.obstacle = *obstacle,
                         .color = list->count < listed ? look_obstacle_color(look, scene, list->count)
                                                       : look->obstacle};
        solid->obstacle.mesh = NULL;
        solid->obstacle.outline = NULL;
        if (!mesh_store_find(&list->meshes, obstacle, &solid->corners)) return false;
    }
    return true;
}

void obstacle_list_free(ObstacleList *list) {
    free(list->solids);
    mesh_store_free(&list->meshes);
    *list = (ObstacleList){0};
}

PixelRect solid_bounds(const Camera *camera, const Solid *solid) {
    PixelRect bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int index = 0; index < 8; index++) {
        float corner[3];
        for (int axis = 0; axis < 3; axis++)
            corner[axis] = index >> axis & 1 ? solid->high[axis] : solid->low[axis];
        Projection projected = camera_project(camera, corner);
        if (projected.magnification == 0) return whole_screen;
        bounds = rect_include(bounds, projected.x, projected.y, 1);
    }
    return bounds;
}

/* How far the solid reaches along an axis of the world, from a middle that is measured from its position. */
static float reach_along(const Solid *solid, int axis, float *middle) {
    const volery_obstacle *obstacle = &solid->obstacle;
    const CornerRange *corners = &solid->corners;
    float reach = obstacle->shape == VOLERY_SHAPE_PLANE ? INFINITY : obstacle->radius;
    *middle = 0;
    for (int own = 0; own < 3; own++) {
        const float along = obstacle->axes[own][axis] * obstacle->scale[own];
        reach += fabsf(along) *
                 (corners->count ? (corners->high[own] - corners->low[own]) / 2 : obstacle->half_size[own]);
        *middle += along * (corners->high[own] + corners->low[own]) / 2;
    }
    return reach;
}

/* Clips the solid to the region shown. Returns false if nothing is left. A mesh is drawn whole. */
static bool clip_solid(Solid *solid, const Space *space, const Region *shown) {
    for (int axis = 0; axis < space->dimensions; axis++) {
        float middle = 0;
        const float reach = reach_along(solid, axis, &middle);
        solid->low[axis] = solid->obstacle.position[axis] + middle - reach;
        solid->high[axis] = solid->obstacle.position[axis] + middle + reach;
        if ((space->open && reach < ENDLESS) || solid_is_mesh(solid)) continue;
        solid->low[axis] = maxf(solid->low[axis], shown->center[axis] - shown->half_size[axis]);
        solid->high[axis] = minf(solid->high[axis], shown->center[axis] + shown->half_size[axis]);
        if (!(solid->low[axis] <= solid->high[axis])) return false;
    }
    return true;
}

/* Periodic image 0 to 26: each digit in base 3 shifts one axis by -1, 0 or +1 periods. */
static bool move_to_image(Solid *solid, const Space *space, int image) {
    for (int axis = 0; axis < space->dimensions; axis++, image /= 3) {
        float size = space->size[axis], *position = &solid->obstacle.position[axis], middle = 0;
        if (image % 3 != 1 && reach_along(solid, axis, &middle) - solid->obstacle.radius >= size)
            return false;
        *position += size * ((float)(image % 3 - 1) - floorf((*position + middle) / size));
    }
    return true;
}

static bool append(Scenery *scenery, const Solid *solid) {
    Solid *solids = array_reserve(scenery->solids, &scenery->capacity, scenery->count + 1, sizeof *solid);
    if (!solids) return false;
    scenery->solids = solids;
    solids[scenery->count++] = *solid;
    return true;
}

static bool add_images(Scenery *scenery, const Solid *original, const Space *space, const Region *shown) {
    const volery_obstacle *obstacle = &original->obstacle;
    const bool repeats = space->wraps && obstacle->shape != VOLERY_SHAPE_PLANE && !obstacle->hollow &&
                         !solid_is_mesh(original);
    const bool fills_view =
        space->dimensions == 2 && (obstacle->shape == VOLERY_SHAPE_PLANE || obstacle->hollow);
    for (int image = 0; image < (!repeats ? 1 : space->dimensions == 3 ? 27 : 9); image++) {
        Solid solid = *original;
        if ((repeats && !move_to_image(&solid, space, image)) || !clip_solid(&solid, space, shown)) continue;
        solid.bounds = fills_view ? whole_screen : solid_bounds(&scenery->camera, &solid);
        if (!append(scenery, &solid)) return false;
    }
    return true;
}

/* A hair below y = 0, so that it does not flicker through a floor that lies there. */
static bool add_ground(Scenery *scenery, const Shot *shot) {
    const Camera *camera = &shot->camera;
    const float level = (float)-shot->history->origin[1] - 1e-3f * camera->depth_range;
    Solid ground = {
        .obstacle = {.shape = VOLERY_SHAPE_PLANE, .position = {0, level, 0}, .direction = {0, 1, 0}},
        .color = shot->look->ground,
        .bounds = whole_screen,
        .is_ground = true};
    for (int axis = 0; axis < 3; axis++) {
        const float reach = (axis == 1 ? 1.0f : GROUND_REACH) * camera->depth_range;
        ground.low[axis] = (axis == 1 ? level : camera->target[axis]) - reach;
        ground.high[axis] = ground.low[axis] + 2 * reach;
    }
    return append(scenery, &ground);
}

bool scenery_build(Scenery *scenery, const ObstacleList *list, const Shot *shot, const Region *shown) {
    scenery->look = shot->look;
    scenery->camera = shot->camera;
    scenery->corners = list->meshes.corners;
    scenery->count = scenery->triangle_count = 0;
    for (size_t index = 0; index < list->count; index++)
        if (!add_images(scenery, &list->solids[index], shot->space, shown)) return false;
    if (shot->space->dimensions != 3) return true;
    if (shot->look->has_ground && !add_ground(scenery, shot)) return false;
    scenery->lighting = lighting_of(shot);
    return !shot->look->has_sun || scenery->count == 0 || shadows_update(scenery, shot, list->meshes.version);
}

void scenery_free(Scenery *scenery) {
    free(scenery->solids);
    free(scenery->shadows.depths);
    free(scenery->shadows.flock);
    free(scenery->shafts.nodes);
    free(scenery->triangles);
    free(scenery->band_starts);
    free(scenery->band_triangles);
    *scenery = (Scenery){0};
}
