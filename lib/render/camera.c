/* Fits the camera to a region of the world. */
#include "lib/render/camera.h"

#include <math.h>
#include <string.h>

Space space_read(const volery_scene *scene) {
    const char *edges = volery_scene_text(scene, "world.edges");
    Space space = {.dimensions = (int)volery_scene_number(scene, "dimensions"),
                   .size = {(float)volery_scene_number(scene, "world.width"),
                            (float)volery_scene_number(scene, "world.height"), 0},
                   .wraps = strcmp(edges, "wrap") == 0,
                   .open = strcmp(edges, "open") == 0};
    if (space.dimensions == 3) space.size[2] = (float)volery_scene_number(scene, "world.depth");
    return space;
}

/* In the order of the key's choices. */
enum { FRAME_AUTO, FRAME_BOX, FRAME_FLOCK };

static float radians(double degrees) { return (float)fmod(degrees / 360, 1) * FULL_TURN; }

void view_aim(CameraView *view, float zoom, double yaw, double pitch, const double target[3]) {
    view->zoom = zoom;
    view->yaw = radians(yaw);
    view->pitch = radians(pitch);
    memcpy(view->target, target, sizeof view->target);
}

void view_orbit(CameraView *view, uint64_t step) {
    view->orbited = isnan(view->orbit) ? 0 : radians(view->orbit * (double)step);
}

CameraView view_read(const volery_scene *scene) {
    const double target[3] = {volery_scene_number(scene, "camera.x"), volery_scene_number(scene, "camera.y"),
                              volery_scene_number(scene, "camera.z")};
    int frame = (int)volery_scene_number(scene, "camera.frame");
    CameraView view = {.field_of_view = radians(volery_scene_number(scene, "camera.field_of_view")),
                       .haze = (float)volery_scene_number(scene, "camera.haze"),
                       .distance = (float)volery_scene_number(scene, "camera.distance"),
                       .orbit = volery_scene_number(scene, "camera.orbit"),
                       .follows = frame == FRAME_FLOCK || (frame == FRAME_AUTO && space_read(scene).open)};
    view_aim(&view, (float)volery_scene_number(scene, "camera.zoom"),
             volery_scene_number(scene, "camera.yaw"), volery_scene_number(scene, "camera.pitch"), target);
    return view;
}

Region space_region(const Space *space) {
    Region region;
    for (int axis = 0; axis < 3; axis++) region.center[axis] = region.half_size[axis] = space->size[axis] / 2;
    return region;
}

void region_corner(const Region *region, int index, float corner[3]) {
    for (int axis = 0; axis < 3; axis++)
        corner[axis] =
            region->center[axis] + (index >> axis & 1 ? region->half_size[axis] : -region->half_size[axis]);
}

Camera camera_from_angles(float yaw, float pitch) {
    return (Camera){.right = {cosf(yaw), 0, -sinf(yaw)},
                    .up = {-sinf(pitch) * sinf(yaw), cosf(pitch), -sinf(pitch) * cosf(yaw)},
                    .forward = {-cosf(pitch) * sinf(yaw), -sinf(pitch), -cosf(pitch) * cosf(yaw)},
                    .scale = 1};
}

enum { RIM_POINTS = 32 };

/* A point on the upper or lower rim of the cylinder that the region sweeps out as it turns. The points turn
 * with the camera, so that the fit is the same at every yaw. */
static void rim_point(const Region *region, float yaw, int index, float point[3]) {
    float radius = hypotf(region->half_size[0], region->half_size[2]);
    float turn = yaw + 2 * FULL_TURN * (float)index / RIM_POINTS;
    point[0] = region->center[0] + radius * sinf(turn);
    point[1] = region->center[1] + (index < RIM_POINTS / 2 ? region->half_size[1] : -region->half_size[1]);
    point[2] = region->center[2] + radius * cosf(turn);
}

static Camera perspective_camera(const Region *region, const CameraView *view, int width, int height) {
    const float filled = 0.95f, yaw = view->yaw + view->orbited;
    const bool orbits = !isnan(view->orbit);
    Camera camera = camera_from_angles(yaw, view->pitch);
    camera.haze = view->haze;
    camera.nearness = sinf(view->field_of_view / 2) /
                      hypotf(hypotf(region->half_size[0], region->half_size[1]), region->half_size[2]);
    memcpy(camera.target, region->center, sizeof camera.target);

    float left = 0, right = 0, top = 0, bottom = 0;
    for (int index = 0; index < (orbits ? RIM_POINTS : 8); index++) {
        float corner[3];
        if (orbits)
            rim_point(region, yaw, index, corner);
        else
            region_corner(region, index, corner);
        Projection projected = camera_project(&camera, corner);
        left = minf(left, projected.x);
        right = maxf(right, projected.x);
        top = minf(top, projected.y);
        bottom = maxf(bottom, projected.y);
        camera.depth_range = maxf(camera.depth_range, projected.depth);
    }
    camera.scale = filled * minf((float)width / (right - left), (float)height / (bottom - top));
    /* A box is centred by its outline. A flock leaves the corners empty, and is centred by its middle. */
    camera.middle_x = ((float)width - (view->follows ? 0 : camera.scale * (left + right))) / 2;
    camera.middle_y = ((float)height - (view->follows ? 0 : camera.scale * (top + bottom))) / 2;
    return camera;
}

Camera camera_showing(const Region *region, const CameraView *view, int dimensions, int width, int height) {
    if (dimensions == 3) return perspective_camera(region, view, width, height);
    Camera camera = camera_from_angles(0, 0);
    memcpy(camera.target, region->center, sizeof camera.target);
    camera.middle_x = (float)width / 2;
    camera.middle_y = (float)height / 2;
    camera.scale = minf(camera.middle_x / region->half_size[0], camera.middle_y / region->half_size[1]);
    return camera;
}

Camera camera_viewing(const Region *region, const CameraView *view, const double origin[3], int dimensions,
                      int width, int height) {
    Camera camera = camera_showing(region, view, dimensions, width, height);
    camera.scale *= view->zoom;
    if (dimensions == 3 && view->distance > 0) camera.nearness = 1 / view->distance;
    for (int axis = 0; axis < dimensions; axis++) {
        if (isnan(view->target[axis])) continue;
        camera.target[axis] = (float)(view->target[axis] - origin[axis]);
        camera.middle_x = (float)width / 2;
        camera.middle_y = (float)height / 2;
    }
    return camera;
}
