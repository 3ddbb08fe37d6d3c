/* Finds where a tool acts, and what it acts on, from the ray through a pixel. Pixels are the picture's, and
 * the points that are sent to the page are absolute. */
#include "lib/render/picking.h"
#include "bindings/js/glue/render/picture.h"

#include <math.h>
#include <string.h>

enum { SEARCH_ROUNDS = 60, MAX_ERASERS = 256 };

/* The page rounds points to about a pixel, so they keep this many pixels from what they must not cross. */
#define ROUNDING_MARGIN 2.0f

/* An eraser covers the ring at depths within this fraction of its radius, all but the outer twentieth. */
#define ERASER_SLAB 0.3f

FOR_PAGE void web_point_at(const Viewport *viewport, float x, float y);
FOR_PAGE double web_boid_at(const Viewport *viewport, float x, float y);
FOR_PAGE void web_pick_point(const Viewport *viewport, float x, float y, float radius, bool in_flock,
                             bool fits_inside);
FOR_PAGE void web_pick_erasers(const Viewport *viewport, float x, float y, float pixels);
FOR_PAGE void web_pick_agent(const Viewport *viewport, int group, float x, float y, float pixels);
FOR_PAGE void web_pick_influence(const Viewport *viewport, float x, float y, float pixels);
FOR_PAGE void web_pick_obstacle(const Viewport *viewport, float x, float y, float pixels);

static void take_point(const Viewport *viewport, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) take_number(viewport->shot.history->origin[axis] + point[axis]);
}

static void ray_at(const Ray *ray, float depth, float point[3]) {
    for (int axis = 0; axis < 3; axis++) point[axis] = ray->start[axis] + depth * ray->direction[axis];
}

static float distance_between(const float a[3], const float b[3]) {
    const float offset[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return sqrtf(dot(offset, offset));
}

/* Infinite for what is behind the eye. */
static float pixels_from(Projection projected, float x, float y) {
    return projected.magnification > 0 ? hypotf(projected.x - x, projected.y - y) : INFINITY;
}

void web_point_at(const Viewport *viewport, float x, float y) {
    double point[3];
    shot_point_at(&viewport->shot, x, y, point);
    for (int axis = 0; axis < 3; axis++) take_number(point[axis]);
}

double web_boid_at(const Viewport *viewport, float x, float y) { return shot_boid_at(&viewport->shot, x, y); }

/* The depth of the boids within `radius` of the ray, or 0 without any. It is that of the boid nearest to
 * their mean, since the mean itself may lie in the gap between two flocks. */
static float flock_depth(const Viewport *viewport, float x, float y, float radius) {
    const Camera *camera = &viewport->shot.camera;
    const TrailHistory *boids = viewport->shot.history;
    float sum = 0, total = 0, best = INFINITY, depth = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t index = 0; index < boids->count; index++) {
            const Projection projected = camera_project(camera, boids->birds[index].position);
            const float aside = pixels_from(projected, x, y) / (camera->scale * projected.magnification);
            if (!(aside < radius)) continue;
            if (pass == 0) {
                const float weight = (1 - aside / radius) * (1 - aside / radius);
                sum += weight * projected.depth;
                total += weight;
            } else if (hypotf(aside, projected.depth - sum / total) < best) {
                best = hypotf(aside, projected.depth - sum / total);
                depth = projected.depth;
            }
        }
    return depth;
}

/* Moves the point into the box less `inset` on every side, and returns how far. */
static float clamp_to_box(const Space *space, float inset, float point[3]) {
    const float before[3] = {point[0], point[1], point[2]};
    for (int axis = 0; axis < (space->dimensions == 3 ? 3 : 2); axis++) {
        const float margin = minf(inset, space->size[axis] / 2);
        point[axis] = clamp(point[axis], margin, space->size[axis] - margin);
    }
    return distance_between(before, point);
}

/* Of the ray's points in the box, the depth nearest to `preferred`; if it misses, that of its closest
 * approach. Both are the minimum of one convex cost, which a ternary search finds. */
static float depth_in_box(const Viewport *viewport, const Ray *ray, float inset, float preferred) {
    const Space *space = viewport->shot.space;
    const float span = sqrtf(dot(space->size, space->size)) + distance_between(ray->start, (float[3]){0});
    float ends[2] = {maxf(-span, (2 * CAMERA_NEAREST - 1) / viewport->shot.camera.nearness), span};
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        float depths[2], costs[2];
        for (int side = 0; side < 2; side++) {
            float point[3];
            depths[side] = mix(ends[side], ends[1 - side], 1.0f / 3);
            ray_at(ray, depths[side], point);
            costs[side] = clamp_to_box(space, inset, point) + 1e-3f * fabsf(depths[side] - preferred);
        }
        const int worse = costs[1] > costs[0];
        ends[worse] = depths[worse];
    }
    return (ends[0] + ends[1]) / 2;
}

/* Sends the page the point at which a tool of that radius acts, then its pixel and its magnification. The
 * point is at the depth of the camera's target, or `in_flock` at that of the boids, and is kept in the box.
 * With `fits_inside` the whole radius is kept off a torus's seams, so that nothing appears on the far side.
 */
void web_pick_point(const Viewport *viewport, float x, float y, float radius, bool in_flock,
                    bool fits_inside) {
    const Camera *camera = &viewport->shot.camera;
    const Space *space = viewport->shot.space;
    const Ray ray = camera_ray(camera, x, y);
    const float inset = ROUNDING_MARGIN / camera->scale + (fits_inside && space->wraps ? radius : 0);
    float depth = 0, point[3];
    if (space->dimensions == 3 && in_flock) depth = flock_depth(viewport, x, y, radius);
    if (space->dimensions == 3 && !space->open) depth = depth_in_box(viewport, &ray, inset, depth);
    ray_at(&ray, depth, point);
    if (!space->open) (void)clamp_to_box(space, inset, point);
    const Projection projected = camera_project(camera, point);
    take_point(viewport, point);
    take_number(projected.x);
    take_number(projected.y);
    take_number(projected.magnification);
}

/* A ball within which the core erases boids. */
typedef struct EraserBall {
    float center[3], radius, depth;
    bool fills_ring;
} EraserBall;

static float distance_to_seam(const Space *space, const float point[3]) {
    float nearest = INFINITY;
    for (int axis = 0; space->wraps && axis < space->dimensions; axis++)
        nearest = minf(nearest, minf(point[axis], space->size[axis] - point[axis]));
    return nearest;
}

/* The ball that fills the ring at the boid's depth. Where that would reach across a seam, a smaller one round
 * the boid. */
static EraserBall eraser_for(const Viewport *viewport, const Ray *ray, float pixels, const float boid[3]) {
    const Camera *camera = &viewport->shot.camera;
    const Projection projected = camera_project(camera, boid);
    const float pixel = 1 / (camera->scale * projected.magnification);
    EraserBall ball = {.radius = pixels * pixel, .depth = projected.depth, .fills_ring = true};
    ray_at(ray, projected.depth, ball.center);
    if (distance_to_seam(viewport->shot.space, ball.center) >= ball.radius) return ball;
    const float to_rim = ball.radius - distance_between(ball.center, boid);
    ball.radius = maxf(minf(to_rim, distance_to_seam(viewport->shot.space, boid)), ROUNDING_MARGIN * pixel);
    ball.fills_ring = false;
    memcpy(ball.center, boid, sizeof ball.center);
    return ball;
}

static bool eraser_covers(const EraserBall *ball, const float boid[3], float depth) {
    return ball->fills_ring ? fabsf(depth - ball->depth) < ERASER_SLAB * ball->radius
                            : distance_between(ball->center, boid) < ball->radius / 2;
}

/* Sends the page the centre and radius of balls that together hold the boids drawn within a ring, at any
 * depth.
 */
void web_pick_erasers(const Viewport *viewport, float x, float y, float pixels) {
    const TrailHistory *boids = viewport->shot.history;
    const Ray ray = camera_ray(&viewport->shot.camera, x, y);
    EraserBall balls[MAX_ERASERS];
    size_t count = 0;
    for (size_t index = 0; index < boids->count && count < MAX_ERASERS; index++) {
        const float *position = boids->birds[index].position;
        const Projection projected = camera_project(&viewport->shot.camera, position);
        bool skipped = !(pixels_from(projected, x, y) < pixels);
        for (size_t ball = 0; ball < count && !skipped; ball++)
            skipped = eraser_covers(&balls[ball], position, projected.depth);
        if (skipped) continue;
        balls[count] = eraser_for(viewport, &ray, pixels, position);
        take_point(viewport, balls[count].center);
        take_number(balls[count++].radius);
    }
}

/* This and the next two send the page the nearest such thing within `pixels`, or nothing: its distance in
 * pixels, a point, and one more number. Here that is the id of the boid or, for group 1, the predator. */
void web_pick_agent(const Viewport *viewport, int group, float x, float y, float pixels) {
    const TrailHistory *agents = &viewport->picture->histories[group];
    const Bird *nearest = NULL;
    for (size_t index = 0; index < agents->count; index++) {
        const Bird *agent = &agents->birds[index];
        const float apart = pixels_from(camera_project(&viewport->shot.camera, agent->position), x, y);
        if (apart < pixels) pixels = apart, nearest = agent;
    }
    if (!nearest) return;
    take_number(pixels);
    take_point(viewport, nearest->position);
    take_number(nearest->id);
}

/* The last number is a radius that holds no other influence. Unmarked influences cannot be picked. */
void web_pick_influence(const Viewport *viewport, float x, float y, float pixels) {
    const Picture *picture = viewport->picture;
    const Camera *camera = &viewport->shot.camera;
    const volery_influence *nearest = NULL;
    float radius = pixels / camera->scale;
    for (size_t index = 0; picture->look.markers && index < picture->influence_count; index++) {
        const float apart = pixels_from(camera_project(camera, picture->influences[index].position), x, y);
        if (apart < pixels) pixels = apart, nearest = &picture->influences[index];
    }
    if (!nearest) return;
    for (size_t index = 0; index < picture->influence_count; index++)
        if (&picture->influences[index] != nearest)
            radius =
                minf(radius, distance_between(picture->influences[index].position, nearest->position) / 2);
    take_number(pixels);
    take_point(viewport, nearest->position);
    take_number(maxf(radius, ROUNDING_MARGIN / camera->scale));
}

/* How many pixels the solid is drawn from the pixel, with the depth of what is drawn there. */
static float pixels_to_solid(const Viewport *viewport, const Solid *solid, float x, float y, float *depth) {
    const Camera *camera = &viewport->shot.camera;
    const int dimensions = viewport->shot.space->dimensions;
    const Ray ray = camera_ray(camera, x, y);
    RayHit hit;
    float point[3];
    if (solid->is_ground) return INFINITY;
    if (dimensions == 3 && (solid_is_mesh(solid) ? mesh_raycast(&viewport->scenery, solid, x, y, &hit)
                                                 : solid_raycast(camera, solid, x, y, &hit))) {
        *depth = hit.depth;
        return 0;
    }
    if (dimensions == 3 && (solid->obstacle.shape == VOLERY_SHAPE_PLANE || solid_is_mesh(solid)))
        return INFINITY;
    const Projection center = camera_project(camera, solid->obstacle.position);
    if (center.magnification == 0) return INFINITY;
    ray_at(&ray, center.depth, point);
    const float gap = solid_gap(&viewport->scenery, solid, point, dimensions);
    /* In 2D, of obstacles that overlap, the one that the pixel is deepest in counts as nearest. */
    *depth = dimensions == 3 ? center.depth : gap;
    return maxf(gap, 0) * camera->scale * center.magnification;
}

/* Drawn obstacles overlap, and the core removes all that hold a point. This finds a point in the solid that
 * is as far as possible from the others. */
static void find_own_point(const Viewport *viewport, const Solid *solid, float best[3]) {
    const Scenery *scenery = &viewport->scenery;
    const volery_obstacle *obstacle = &solid->obstacle;
    const int dimensions = viewport->shot.space->dimensions;
    const float behind = obstacle->shape == VOLERY_SHAPE_PLANE ? ROUNDING_MARGIN / scenery->camera.scale : 0;
    float widest = -INFINITY;
    memcpy(best, obstacle->position, sizeof obstacle->position);
    for (int side = 0; side < (dimensions == 3 ? 6 : 4); side++) {
        const int axis = side / 2;
        float point[3], gap = INFINITY;
        for (int other = 0; other < 3; other++)
            point[other] = obstacle->position[other] - behind * obstacle->direction[other];
        point[axis] += (side % 2 ? 0.7f : -0.7f) * minf(obstacle->half_size[axis] + obstacle->radius,
                                                        (solid->high[axis] - solid->low[axis]) / 2);
        if (solid_gap(scenery, solid, point, dimensions) > 0) continue;
        for (const Solid *other = scenery->solids; other < scenery->solids + scenery->count; other++)
            if (other != solid && !other->is_ground && !solid_is_mesh(other))
                gap = minf(gap, solid_gap(scenery, other, point, dimensions));
        if (gap <= widest) continue;
        widest = gap;
        memcpy(best, point, sizeof point);
    }
}

/* Whether a boid or a predator is drawn at the pixel, before that depth. */
static bool agent_covers(const Viewport *viewport, float x, float y, float depth) {
    const Look *look = viewport->shot.look;
    const float length = shot_boid_length(&viewport->shot);
    for (int group = 0; group < AGENT_GROUPS; group++) {
        const TrailHistory *agents = &viewport->picture->histories[group];
        for (size_t index = 0; index < agents->count; index++) {
            const Bird *agent = &agents->birds[index];
            const Projection projected = camera_project(&viewport->shot.camera, agent->position);
            const float size = (group ? look->predator_style : look->styles[agent->species]).size;
            if (projected.depth < depth &&
                pixels_from(projected, x, y) < length * size * projected.magnification / 2)
                return true;
        }
    }
    return false;
}

/* The point is inside the obstacle, and the last number is a small radius. */
void web_pick_obstacle(const Viewport *viewport, float x, float y, float pixels) {
    const Solid *nearest = NULL;
    float nearest_depth = -INFINITY, point[3];
    for (size_t index = 0; index < viewport->scenery.count; index++) {
        float depth = 0;
        const float apart = pixels_to_solid(viewport, &viewport->scenery.solids[index], x, y, &depth);
        if (apart > pixels || (apart == pixels && depth >= nearest_depth)) continue;
        pixels = apart;
        nearest_depth = depth;
        nearest = &viewport->scenery.solids[index];
    }
    /* In a cave a wall is behind every pixel, and a tap on a fish must not take it. */
    if (!nearest || (viewport->shot.space->dimensions == 3 && agent_covers(viewport, x, y, nearest_depth)))
        return;
    /* These need not hold their own centres, so the point is the one that is drawn at the pixel. */
    const bool at_pixel = nearest->obstacle.hollow || nearest->corners.count > 0;
    const Ray ray = camera_ray(&viewport->shot.camera, x, y);
    ray_at(&ray, viewport->shot.space->dimensions == 3 ? nearest_depth : 0, point);
    if (!at_pixel) find_own_point(viewport, nearest, point);
    take_number(pixels);
    take_point(viewport, point);
    take_number((at_pixel ? pixels + ROUNDING_MARGIN : 0.5f) / viewport->shot.camera.scale);
}
