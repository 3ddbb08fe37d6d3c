/* Makes a scene's obstacles, from its list and its layout, and their index. */
#include "geometry/obstacles.h"

#include "base/error.h"
#include "base/exact.h"
#include "base/hash.h"
#include "base/low_discrepancy.h"
#include "geometry/faceted.h"
#include "geometry/polygon.h"
#include "geometry/rotation.h"
#include "scene/asset_store.h"
#include "simd/random.h"

/* A box is full when none of this many points, spread evenly over it, is free. */
enum { TRIAL_POINTS = 2048 };

#define EVERYWHERE 1e18F

static double side(const volery_scene *scene, int axis) { return scene_value(scene, KEY_WORLD_WIDTH + axis); }

/* Pillars stand along y in 3D, so their rows run along z there. */
static int row_axis(const volery_scene *scene) { return scene_value(scene, KEY_DIMENSIONS) == 3 ? 2 : 1; }

static size_t pillar_columns(const volery_scene *scene) {
    const double count = scene_value(scene, KEY_OBSTACLES_COUNT);
    return (size_t)larger(1,
                          smaller(count, sqrt(count * side(scene, 0) / side(scene, row_axis(scene))) + 0.5));
}

size_t vl_layout_count(const volery_scene *scene) {
    const double layout = scene_value(scene, KEY_OBSTACLES_LAYOUT);
    if (layout == OBSTACLES_NONE) return 0;
    const size_t count = (size_t)scene_value(scene, KEY_OBSTACLES_COUNT), columns = pillar_columns(scene);
    return layout == OBSTACLES_ROCKS ? count : (count + columns / 2) / columns * columns;
}

LayoutObstacle vl_layout_obstacle(const volery_scene *scene, size_t index) {
    LayoutObstacle layout_item = {
        VOLERY_SHAPE_PILLAR, {0, side(scene, 1) / 2, 0}, scene_value(scene, KEY_OBSTACLES_RADIUS)};
    if (scene_value(scene, KEY_OBSTACLES_LAYOUT) == OBSTACLES_PILLARS) {
        const size_t columns = pillar_columns(scene), rows = vl_layout_count(scene) / columns,
                     row = index / columns;
        layout_item.position[0] = side(scene, 0) * ((double)(index % columns) + 0.5) / (double)columns;
        layout_item.position[row_axis(scene)] =
            side(scene, row_axis(scene)) * ((double)row + 0.5) / (double)rows;
        return layout_item;
    }
    const uint64_t key = random_key((uint64_t)scene_value(scene, KEY_SEED), 0, PURPOSE_ROCKS);
    const int dimensions = row_axis(scene) + 1;
    /* Between walls, rocks keep off them, so that a flock can pass on either side. */
    const double inset = scene_value(scene, KEY_WORLD_EDGES) == EDGES_WRAP ? 0 : 0.18;
    for (int axis = 0; axis < dimensions; axis++) {
        const double share = quasi_random(dimensions, axis, (uint32_t)index,
                                          uniform(random_bits(key, (uint32_t)axis, 0).first));
        layout_item.position[axis] = side(scene, axis) * (inset + (1 - 2 * inset) * share);
    }
    layout_item.shape = VOLERY_SHAPE_BALL;
    layout_item.radius =
        smaller(layout_item.radius * (0.7 + 0.6 * uniform(random_bits(key, (uint32_t)index, 1).first)), 1e9);
    return layout_item;
}

/* `half` is along the obstacle's own axes. */
static void set_extent(Obstacle *obstacle, const float half[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float sum = 0;
        for (int k = 0; k < 3; k++) sum += fabsf(obstacle->shown.axes[k][axis]) * half[k];
        obstacle->extent[axis] =
            obstacle->shown.shape == VOLERY_SHAPE_PLANE ? EVERYWHERE : sum + obstacle->shown.radius;
    }
}

static Obstacle make_obstacle(const Box *box, const double origin[3], const LayoutObstacle *layout_item,
                              const float half_size[3]) {
    Obstacle obstacle = {.plain = true,
                         .dimensions = (uint8_t)box->dimensions,
                         .shown = {.shape = layout_item->shape,
                                   .radius = as_float(layout_item->radius),
                                   .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                   .scale = {1, 1, 1}}};
    float extent = obstacle.shown.radius + longest_side(box);
    for (int axis = 0; axis < axes_of(box); axis++) {
        obstacle.centre[axis] = obstacle.shown.position[axis] =
            vl_local_coordinate(box, axis, layout_item->position[axis] - origin[axis]);
        obstacle.shown.half_size[axis] = half_size[axis];
        extent += fabsf(obstacle.shown.position[axis]) + half_size[axis];
    }
    if (layout_item->shape == VOLERY_SHAPE_PILLAR && box->dimensions == 3)
        obstacle.shown.half_size[1] = FARTHEST;
    obstacle.skin = extent * 0x1p-22F;
    set_extent(&obstacle, obstacle.shown.half_size);
    return obstacle;
}

static const Asset *asset_of(const volery_scene *scene, Address record) {
    const double shape = field_of(scene, record, KEY_OBSTACLE_SHAPE);
    return shape == VOLERY_SHAPE_MESH || shape == VOLERY_SHAPE_TERRAIN
               ? vl_asset_of(scene, with_key(record, KEY_OBSTACLE_FILE))
               : NULL;
}

/* NULL unless the record is a polygon. */
static const char *outline_text(const volery_scene *scene, Address record) {
    return field_of(scene, record, KEY_OBSTACLE_SHAPE) == VOLERY_SHAPE_POLYGON
               ? vl_text(scene, with_key(record, KEY_OBSTACLE_POINTS))
               : NULL;
}

static void place_facets(const volery_scene *scene, Address record, const Box *box, Obstacle *obstacle) {
    volery_obstacle *shown = &obstacle->shown;
    const Asset *asset = asset_of(scene, record);
    const Mesh *mesh = obstacle->mesh = asset ? vl_mesh_of(asset) : NULL;
    float low[3] = {0}, high[3] = {0}, half[3], size = 0;
    if (mesh) {
        shown->mesh = mesh->terrain.points ? &mesh->terrain : &asset->shown;
        memcpy(low, mesh->low, sizeof low);
        memcpy(high, mesh->high, sizeof high);
    } else if (outline_text(scene, record)) {
        shown->outline_count = vl_measure_polygon(outline_text(scene, record), low, high);
    }
    vec shift;
    for (int axis = 0; axis < 3; axis++) {
        double scale = field_of(scene, record, KEY_OBSTACLE_SCALE);
        if (mesh && mesh->terrain.points)
            scale *= field_of(scene, record, KEY_OBSTACLE_WIDTH + axis) / (axis == 1 ? mesh->rise : 1);
        const double farthest = larger(larger(high[axis], -low[axis]), 1);
        shown->scale[axis] = (float)larger(smaller(scale, FARTHEST / farthest), 1e-9);
        obstacle->middle[axis] = (low[axis] + high[axis]) / 2;
        shift.at[axis] = obstacle->middle[axis] * shown->scale[axis];
        half[axis] = (high[axis] - low[axis]) / 2 * shown->scale[axis];
        size += half[axis] + fabsf(shift.at[axis]);
    }
    shift = to_world_axes(obstacle, shift);
    for (int axis = 0; axis < axes_of(box); axis++)
        obstacle->centre[axis] =
            vl_local_coordinate(box, axis, (double)shown->position[axis] + shift.at[axis]);
    obstacle->skin += size * 0x1p-22F;
    set_extent(obstacle, half);
}

static void orient(const volery_scene *scene, Address record, Obstacle *obstacle) {
    volery_obstacle *shown = &obstacle->shown;
    const bool round = shown->shape == VOLERY_SHAPE_BALL ||
                       (shown->shape == VOLERY_SHAPE_PILLAR && obstacle->dimensions == 2);
    obstacle->turned =
        !round && vl_read_rotation(scene, with_key(record, KEY_OBSTACLE_ROTATION_X), shown->axes);
    shown->hollow = field_of(scene, record, KEY_OBSTACLE_HOLLOW) != 0;
    if (shown->shape == VOLERY_SHAPE_PLANE) {
        vec normal =
            to_world_axes(obstacle, vl_read_direction(scene, with_key(record, KEY_OBSTACLE_DIRECTION_X)));
        if (shown->hollow) normal = minus(vec_zero(), normal);
        memcpy(shown->direction, normal.at, sizeof normal.at);
        obstacle->turned = shown->hollow = false;
    }
    obstacle->plain = !obstacle->turned && !shown->hollow && !is_faceted(obstacle);
    if (obstacle->turned) set_extent(obstacle, shown->half_size);
}

Obstacle vl_listed_obstacle(const volery_scene *scene, const Box *box, const double origin[3], size_t index) {
    const Address record = record_of(KEY_OBSTACLES, index);
    const double scale = field_of(scene, record, KEY_OBSTACLE_SCALE);
    LayoutObstacle layout_item = {.shape = (volery_shape)field_of(scene, record, KEY_OBSTACLE_SHAPE)};
    if (layout_item.shape == VOLERY_SHAPE_BALL || layout_item.shape == VOLERY_SHAPE_PILLAR)
        layout_item.radius = smaller(scale * field_of(scene, record, KEY_OBSTACLE_RADIUS), FARTHEST);
    float half_size[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        layout_item.position[axis] = field_of(scene, record, KEY_OBSTACLE_X + axis);
        if (layout_item.shape == VOLERY_SHAPE_BOX)
            half_size[axis] =
                as_float(smaller(scale * field_of(scene, record, KEY_OBSTACLE_WIDTH + axis) / 2, FARTHEST));
    }
    Obstacle obstacle = make_obstacle(box, origin, &layout_item, half_size);
    orient(scene, record, &obstacle);
    if (is_faceted(&obstacle)) place_facets(scene, record, box, &obstacle);
    return obstacle;
}

/* All that lies outside a hollow shape is solid, and so is all that lies under terrain. */
static Aabb bounds_of(const Obstacle *obstacle) {
    Aabb bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.middle[axis] = obstacle->centre[axis];
        bounds.half[axis] = obstacle->shown.hollow || is_bottomless(obstacle, axis)
                                ? EVERYWHERE
                                : minimum(obstacle->extent[axis] + 8 * obstacle->skin, EVERYWHERE);
    }
    return bounds;
}

/* Walls bound the room. Elsewhere the box only stands in where no hollow shape does. */
static void find_room(Obstacles *obstacles, const Box *box) {
    float low[3] = {0}, high[3] = {0};
    for (int axis = 0; axis < axes_of(box); axis++) {
        bool bounded = has_walls(box);
        high[axis] = box->size[axis];
        for (size_t index = 0; index < obstacles->count; index++) {
            const Obstacle *obstacle = obstacle_at(obstacles, index);
            const float centre = obstacle->centre[axis], half = obstacle->extent[axis];
            if (!obstacle->shown.hollow || obstacle->shown.shape == VOLERY_SHAPE_TERRAIN || half > 1e12F)
                continue;
            if (bounded && box->edges == EDGES_WRAP) break;
            low[axis] = bounded ? maximum(low[axis], centre - half) : centre - half;
            high[axis] = maximum(low[axis], bounded ? minimum(high[axis], centre + half) : centre + half);
            bounded = true;
        }
    }
    obstacles->room = vl_aabb_of(low, high, 0);
}

void vl_refresh_obstacles(Obstacles *obstacles, const volery_scene *scene, const Settings *settings,
                          const double origin[3]) {
    if (!obstacles->stale) return;
    const size_t listed = list_length(scene, KEY_OBSTACLES);
    Obstacle *items = obstacles->storage.data;
    float *outline = obstacles->outlines.data;
    obstacles->count = listed + vl_layout_count(scene);
    obstacles->has_faceted = obstacles->has_hollow = false;
    for (size_t index = 0; index < obstacles->count; index++) {
        const LayoutObstacle layout_item =
            index < listed ? (LayoutObstacle){0} : vl_layout_obstacle(scene, index - listed);
        items[index] = index < listed
                           ? vl_listed_obstacle(scene, &settings->box, origin, index)
                           : make_obstacle(&settings->box, origin, &layout_item, (const float[3]){0});
        if (items[index].shown.outline_count > 0) {
            vl_read_polygon(outline_text(scene, record_of(KEY_OBSTACLES, index)), outline);
            items[index].shown.outline = outline;
            outline += vl_polygon_size(items[index].shown.outline_count);
        }
        obstacles->has_faceted |= is_faceted(&items[index]);
        obstacles->has_hollow |= items[index].shown.hollow;
        obstacles->tree.leaves[index] =
            (AabbNode){.bounds = bounds_of(&items[index]), .item = (uint32_t)index};
    }
    vl_tree_build(&obstacles->tree, &settings->box, obstacles->count);
    if (obstacles->has_hollow) find_room(obstacles, &settings->box);
    memcpy(obstacles->origin, origin, sizeof obstacles->origin);
    obstacles->stale = false;
    obstacles->revision++;
}

static vec trial_point(const Box *box, const double origin[3], uint32_t trial) {
    vec point = vec_zero();
    for (int axis = 0; axis < axes_of(box); axis++)
        point.at[axis] = vl_local_coordinate(
            box, axis, box->size[axis] * quasi_random(box->dimensions, axis, trial, 0.5) - origin[axis]);
    return point;
}

vec vl_point_in_room(const Obstacles *obstacles, vec shares) {
    const Aabb *room = &obstacles->room;
    vec point = vec_zero();
    for (int axis = 0; axis < axes_of(&obstacles->tree.box); axis++)
        point.at[axis] = vl_coordinate_inside(
            &obstacles->tree.box, axis, room->middle[axis] + (2 * shares.at[axis] - 1) * room->half[axis]);
    return point;
}

bool vl_find_free_point(const Obstacles *obstacles, uint32_t *trial, vec *free_point) {
    const Box *box = &obstacles->tree.box;
    for (*trial = 0; *trial < TRIAL_POINTS; ++*trial) {
        vec shares;
        EACH_AXIS(axis) shares.at[axis] = (float)quasi_random(box->dimensions, axis, *trial, 0.5);
        *free_point = obstacles->has_hollow ? vl_point_in_room(obstacles, shares)
                                            : trial_point(box, obstacles->origin, *trial);
        if (obstacles->has_hollow ? vl_is_habitable(obstacles, *free_point)
                                  : !vl_obstacle_containing(obstacles, *free_point))
            return true;
    }
    return false;
}

static volery_status build_mesh_at(const Asset *asset, Address file, volery_error *error) {
    const volery_status status = asset ? vl_build_mesh(asset, &(const Mesh *){0}, error) : VOLERY_OK;
    return status == VOLERY_OK ? status : vl_prefix_error(status, vl_address_text(file).text, error);
}

/* For the records from `first` to before `end`, it also builds the meshes and counts the outlines. */
static volery_status reserve_obstacles(Obstacles *obstacles, const volery_scene *scene, size_t first,
                                       size_t end, volery_error *error) {
    const size_t count = list_length(scene, KEY_OBSTACLES) + vl_layout_count(scene);
    size_t floats = 0;
    obstacles->stale = true;
    for (size_t index = first; index < end; index++) {
        const Address record = record_of(KEY_OBSTACLES, index);
        const char *outline = outline_text(scene, record);
        if (outline) floats += vl_polygon_size(vl_measure_polygon(outline, (float[3]){0}, (float[3]){0}));
        TRY(build_mesh_at(asset_of(scene, record), with_key(record, KEY_OBSTACLE_FILE), error));
    }
    const bool reserved =
        vl_buffer_reserve(&scene->allocator, &obstacles->storage, count, sizeof(Obstacle)) &&
        vl_buffer_reserve(&scene->allocator, &obstacles->outlines, floats, sizeof(float)) &&
        vl_tree_reserve(&scene->allocator, &obstacles->tree, count);
    return reserved ? VOLERY_OK : OUT_OF_MEMORY(error, "the obstacles");
}

static volery_status refuse_lack_of_room(const Obstacles *obstacles, volery_error *error) {
    unsigned long hollow[2] = {0}, count = 0;
    for (size_t index = 0; index < obstacles->count && count < 2; index++)
        if (obstacle_at(obstacles, index)->shown.hollow) hollow[count++] = (unsigned long)index;
    if (count == 0)
        return REFUSE(error,
                      "the obstacles fill the world, and leave no room to fly; use fewer or smaller ones");
    if (count == 2)
        return REFUSE(error,
                      "obstacles.list.%lu and %lu are hollow, and no room is inside all hollow shapes at "
                      "once; make them overlap, or join them into one mesh",
                      hollow[0], hollow[1]);
    const Mesh *mesh = obstacle_at(obstacles, hollow[0])->mesh;
    return REFUSE(error, "obstacles.list.%lu is hollow, but has no room inside; %s", hollow[0],
                  mesh && !mesh->encloses && !mesh->terrain.points
                      ? "its mesh is open, and must lie round the boids on most sides; close it, or leave "
                        "out \"hollow\""
                      : "enlarge it, move it into the world's box, or take other obstacles out of it");
}

volery_status vl_build_obstacles(Obstacles *obstacles, const volery_scene *scene, const Settings *settings,
                                 const double origin[3], volery_error *error) {
    const Address start = top_address(KEY_START_FILE);
    if (scene_value(scene, KEY_START_LAYOUT) == LAYOUT_MESH)
        TRY(build_mesh_at(vl_asset_of(scene, start), start, error));
    TRY(reserve_obstacles(obstacles, scene, 0, list_length(scene, KEY_OBSTACLES), error));
    vl_refresh_obstacles(obstacles, scene, settings, origin);
    uint32_t trial = 0;
    if (vl_find_free_point(obstacles, &trial, &(vec){{0}})) {
        obstacles->free_point = trial;
        return VOLERY_OK;
    }
    if (!obstacles->has_hollow && (origin[0] != 0 || origin[1] != 0 || origin[2] != 0))
        return VOLERY_OK; /* the flock has left the box */
    obstacles->stale = true;
    return refuse_lack_of_room(obstacles, error);
}

volery_status vl_update_obstacle(Obstacles *obstacles, const volery_scene *scene, const Settings *settings,
                                 const double origin[3], size_t index, volery_error *error) {
    TRY(reserve_obstacles(obstacles, scene, index, index + 1, error));
    const Obstacle obstacle = vl_listed_obstacle(scene, &settings->box, origin, index);
    const vec free_point = trial_point(&settings->box, origin, obstacles->free_point);
    if (!obstacles->has_hollow && !obstacle.shown.hollow && obstacle.shown.shape != VOLERY_SHAPE_POLYGON &&
        vl_overlap(&obstacle, offset_from(&obstacle, &settings->box, free_point)) >= 0)
        return VOLERY_OK;
    return vl_build_obstacles(obstacles, scene, settings, origin, error);
}

bool vl_obstacle_covers(const volery_scene *scene, const Box *box, const double origin[3], size_t index,
                        const Agents *agents) {
    const Obstacle obstacle = vl_listed_obstacle(scene, box, origin, index);
    for (size_t row = 0; row < agents->count; row++) {
        vec point;
        read_row(agents->position, row, point.at);
        if (surface_at(&obstacle, offset_from(&obstacle, box, point)).gap < 0) return true;
    }
    return false;
}

void vl_free_obstacles(const volery_allocator *allocator, Obstacles *obstacles) {
    vl_buffer_free(allocator, &obstacles->storage);
    vl_buffer_free(allocator, &obstacles->outlines);
    vl_buffer_free(allocator, &obstacles->tree.storage);
}
