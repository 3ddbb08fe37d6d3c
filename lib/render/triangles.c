/* Projects triangles, and finds the samples that they cover. */
#include "lib/render/triangles.h"

#include <math.h>

MeshView mesh_view(const Camera *camera, const Solid *solid, const Corner *corners) {
    const volery_obstacle *obstacle = &solid->obstacle;
    MeshView view = {.corners = corners,
                     .wall_end = solid_wall_end(solid),
                     .nearest_key =
                         camera->nearness > 0 ? (1 - 1 / CAMERA_NEAREST) / camera->nearness : -INFINITY};
    for (int column = 0; column < 4; column++) {
        float vector[3];
        for (int axis = 0; axis < 3; axis++)
            vector[axis] = column < 3 ? obstacle->axes[column][axis] * obstacle->scale[column]
                                      : obstacle->position[axis] - camera->target[axis];
        const float depth = dot(vector, camera->forward), w = (float)(column == 3) + depth * camera->nearness;
        view.rows[0][column] = camera->middle_x * w + camera->scale * dot(vector, camera->right);
        view.rows[1][column] = camera->middle_y * w - camera->scale * dot(vector, camera->up);
        view.rows[2][column] = w;
        view.rows[3][column] = depth;
    }
    return view;
}

/* Products of floats are exact in doubles, so a shared edge is exactly the negative of its twin. */
bool triangle_project(const MeshView *view, size_t first_corner, ScreenTriangle *triangle) {
    for (size_t corner = 0; corner < 3; corner++)
        for (int row = 0; row < 4; row++)
            triangle->corners[corner][row] =
                dot(view->rows[row], view->corners[first_corner + corner].position) + view->rows[row][3];
    double determinant = 0;
    for (int edge = 0; edge < 3; edge++) {
        const float *from = triangle->corners[(edge + 1) % 3], *to = triangle->corners[(edge + 2) % 3];
        triangle->edges[edge][0] = (double)from[1] * to[2] - (double)from[2] * to[1];
        triangle->edges[edge][1] = (double)from[2] * to[0] - (double)from[0] * to[2];
        triangle->edges[edge][2] = (double)from[0] * to[1] - (double)from[1] * to[0];
        determinant += triangle->edges[edge][2] * triangle->corners[edge][2];
    }
    triangle->from_behind = determinant > 0; /* since y runs down */
    if (!(fabs(determinant) > 0) || (first_corner < view->wall_end && !triangle->from_behind)) return false;
    const double reciprocal = 1 / fabs(determinant), sign = determinant > 0 ? 1 : -1;
    for (int part = 0; part < 3; part++) {
        triangle->key[part] = 0;
        for (int edge = 0; edge < 3; edge++) {
            triangle->edges[edge][part] *= sign;
            triangle->key[part] += triangle->edges[edge][part] * triangle->corners[edge][3] * reciprocal;
        }
    }
    return true;
}

int triangle_outline(const ScreenTriangle *triangle, float outline[4][2]) {
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        const float *from = triangle->corners[corner], *to = triangle->corners[(corner + 1) % 3];
        const bool shows = from[2] > CAMERA_NEAREST;
        for (int axis = 0; shows && axis < 2; axis++) outline[count][axis] = from[axis] / from[2];
        count += shows;
        if (shows == (to[2] > CAMERA_NEAREST)) continue;
        const float share = (CAMERA_NEAREST - from[2]) / (to[2] - from[2]);
        for (int axis = 0; axis < 2; axis++)
            outline[count][axis] = mix(from[axis], to[axis], share) / CAMERA_NEAREST;
        count++;
    }
    return count;
}

PixelRect triangle_bounds(const ScreenTriangle *triangle) {
    float outline[4][2];
    PixelRect bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int corner = triangle_outline(triangle, outline) - 1; corner >= 0; corner--)
        bounds = rect_include(bounds, outline[corner][0], outline[corner][1], 0.01f);
    return bounds;
}

/* The first whole number that is not less, within 0 to `width`. */
static int column_at(double x, int width) {
    if (!(x > 0)) return 0;
    return x < width ? (int)x + ((int)x < x) : width;
}

Span triangle_span(const ScreenTriangle *triangle, float offset, float y, int width) {
    double left = 0, right = width;
    for (int edge = 0; edge < 3; edge++) {
        const double *plane = triangle->edges[edge], rest = plane[1] * y + plane[2];
        if (plane[0] == 0) {
            if (rest < 0) return (Span){0};
            continue;
        }
        const double crossing = -rest / plane[0] - offset;
        if (plane[0] > 0 && crossing > left) left = crossing;
        if (plane[0] < 0 && crossing < right) right = crossing;
    }
    const int first = column_at(left, width);
    const double *key = triangle->key;
    return (Span){first, column_at(right, width),
                  (float)(key[0] * (first + (double)offset) + key[1] * y + key[2]), (float)key[0]};
}

RayHit triangle_hit(const Scenery *scenery, const Solid *solid, size_t first_corner,
                    const ScreenTriangle *triangle, float x, float y) {
    const volery_obstacle *obstacle = &solid->obstacle;
    const Corner *corners = scenery->corners + first_corner;
    double weights[3], total = 1e-300;
    for (int corner = 0; corner < 3; corner++) {
        const double *plane = triangle->edges[corner], weight = plane[0] * x + plane[1] * y + plane[2];
        total += weights[corner] = weight > 0 ? weight : 0;
    }
    RayHit hit = {.face = FACE_ROUND};
    const float side = triangle->from_behind ? -1.0f : 1.0f;
    float normal[3] = {0};
    for (int corner = 0; corner < 3; corner++) {
        const float weight = (float)(weights[corner] / total);
        hit.depth += weight * triangle->corners[corner][3];
        hit.cavity += weight * side / 127 * (float)corners[corner].cavity;
        for (int own = 0; own < 3; own++) normal[own] += weight * (float)corners[corner].normal[own];
    }
    for (int own = 0; own < 3; own++) {
        const float along = side * normal[own] * obstacle->scale[0] / obstacle->scale[own];
        for (int axis = 0; axis < 3; axis++) hit.normal[axis] += along * obstacle->axes[own][axis];
    }
    normalize(hit.normal);
    return hit;
}

bool mesh_raycast(const Scenery *scenery, const Solid *solid, float x, float y, RayHit *hit) {
    const MeshView view = mesh_view(&scenery->camera, solid, scenery->corners);
    float nearest = INFINITY;
    for (size_t corner = solid->corners.first; corner < solid->corners.first + solid->corners.count;
         corner += 3) {
        ScreenTriangle triangle;
        if (!triangle_project(&view, corner, &triangle)) continue;
        const Span span = triangle_span(&triangle, x, y, 1);
        if (span.first < span.end && span.key > view.nearest_key) nearest = minf(nearest, span.key);
    }
    *hit = (RayHit){.depth = key_depth(&scenery->camera, nearest)};
    return nearest < INFINITY;
}
