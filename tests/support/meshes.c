/* Makes and spoils meshes, and answers for them by looking at every triangle. */
#include "support/meshes.h"

static vector corner_at(const soup *mesh, size_t triangle, int corner) {
    return vector_of_floats(mesh->corners[triangle][corner % 3]);
}

static void put(float to[3], vector point) {
    for (int axis = 0; axis < 3; axis++) to[axis] = (float)point.at[axis];
}

void add_triangle(soup *mesh, vector a, vector b, vector c) {
    assert_true(mesh->count < SOUP_CAPACITY);
    put(mesh->corners[mesh->count][0], a);
    put(mesh->corners[mesh->count][1], b);
    put(mesh->corners[mesh->count++][2], c);
}

static void add_face(soup *mesh, vector a, vector b, vector c, vector d) {
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

void add_quad(soup *mesh, vector corner, vector side, vector other_side) {
    add_face(mesh, corner, plus(corner, side), plus(plus(corner, side), other_side),
             plus(corner, other_side));
}

void add_box(soup *mesh, vector low, vector high) {
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, next = (axis + 1 + face % 2) % 3, last = (axis + 2 - face % 2) % 3;
        vector at[4];
        for (int k = 0; k < 4; k++) {
            at[k].at[axis] = (face % 2 ? low : high).at[axis];
            at[k].at[next] = (k == 1 || k == 2 ? high : low).at[next];
            at[k].at[last] = (k >= 2 ? high : low).at[last];
        }
        add_face(mesh, at[0], at[1], at[2], at[3]);
    }
}

enum { RINGS = 7, AROUND = 10 };

void add_lumpy_ball(soup *mesh, generator *rng, vector centre, double radius) {
    vector at[RINGS + 1][AROUND];
    for (int ring = 0; ring <= RINGS; ring++)
        for (int k = 0; k < AROUND; k++) {
            const double polar = PI * ring / RINGS, azimuth = 2 * PI * k / AROUND;
            const vector way = {{sin(polar) * cos(azimuth), cos(polar), sin(polar) * sin(azimuth)}};
            at[ring][k] = k > 0 && ring % RINGS == 0
                              ? at[ring][0]
                              : plus(centre, times(way, radius * uniform(rng, 0.45, 1)));
        }
    for (int ring = 0; ring < RINGS; ring++)
        for (int k = 0, next = 1; k < AROUND; k++, next = (k + 1) % AROUND)
            add_face(mesh, at[ring][k], at[ring][next], at[ring + 1][next], at[ring + 1][k]);
}

static vector ring_point(vector centre, double radius, double thickness, int along, int round) {
    const double big = 2 * PI * (along % AROUND) / AROUND, small = 2 * PI * (round % RINGS) / RINGS,
                 reach = radius + thickness * cos(small);
    return plus(centre, (vector){{reach * cos(big), reach * sin(big), thickness * sin(small)}});
}

void add_ring(soup *mesh, vector centre, double radius, double thickness) {
    for (int i = 0; i < AROUND; i++)
        for (int j = 0; j < RINGS; j++)
            add_face(mesh, ring_point(centre, radius, thickness, i, j),
                     ring_point(centre, radius, thickness, i + 1, j),
                     ring_point(centre, radius, thickness, i + 1, j + 1),
                     ring_point(centre, radius, thickness, i, j + 1));
}

void spoil(soup *mesh, generator *rng, flaw kind) {
    for (size_t i = 0, count = mesh->count; i < count; i++) {
        const vector a = corner_at(mesh, i, 0), b = corner_at(mesh, i, 1), c = corner_at(mesh, i, 2);
        if (kind == INSIDE_OUT || (kind == SOME_FLIPPED && one_in(rng, 2))) {
            put(mesh->corners[i][1], c);
            put(mesh->corners[i][2], b);
        }
        if (kind == DOUBLED) add_triangle(mesh, b, c, a);
        if (kind == TWO_SIDED) add_triangle(mesh, a, c, b);
        if (kind == WITH_SLIVERS && one_in(rng, 4))
            add_triangle(mesh, a, one_in(rng, 2) ? a : times(plus(a, b), 0.5), b);
        if (kind == WITH_FINS && one_in(rng, 20))
            add_triangle(mesh, a, b, plus(a, times(random_direction(rng, 3), length(minus(b, a)) / 2)));
    }
}

void set_mesh(volery_scene *scene, const char *key, const soup *mesh) {
    static uint32_t corners[3 * SOUP_CAPACITY];
    for (uint32_t i = 0; i < 3 * mesh->count; i++) corners[i] = i;
    const volery_asset asset = {.points = (const float *)mesh->corners,
                                .point_count = 3 * mesh->count,
                                .triangles = corners,
                                .triangle_count = mesh->count};
    const char *name = NULL;
    volery_error error;
    expect(volery_scene_add_asset(scene, &asset, &name, &error) == VOLERY_OK, "%s", error.message);
    set_all(scene, "%s=%s", key, name);
}

void transform(soup *mesh, double scale, vector degrees, vector shift) {
    for (size_t i = 0; i < 3 * mesh->count; i++) {
        vector point = times(corner_at(mesh, i / 3, (int)(i % 3)), scale);
        for (int axis = 0; axis < 3; axis++) { /* by Rodrigues's formula */
            vector pivot = {{0}};
            pivot.at[axis] = 1;
            const double angle = degrees.at[axis] * DEGREE;
            point = plus(plus(times(point, cos(angle)), times(cross(pivot, point), sin(angle))),
                         times(pivot, point.at[axis] * (1 - cos(angle))));
        }
        put(mesh->corners[i / 3][i % 3], plus(point, shift));
    }
}

static vector normal_at(const soup *mesh, size_t i) {
    return cross(minus(corner_at(mesh, i, 1), corner_at(mesh, i, 0)),
                 minus(corner_at(mesh, i, 2), corner_at(mesh, i, 0)));
}

static bool lies_over(const soup *mesh, size_t i, vector normal, vector point) {
    bool over = length(normal) > 0;
    for (int k = 0; k < 3 && over; k++)
        over = dot(normal, cross(minus(corner_at(mesh, i, k + 1), corner_at(mesh, i, k)),
                                 minus(point, corner_at(mesh, i, k)))) >= 0;
    return over;
}

double distance_to_soup(const soup *mesh, vector point) {
    double least = INFINITY;
    for (size_t i = 0; i < mesh->count; i++) {
        const vector normal = normal_at(mesh, i);
        if (lies_over(mesh, i, normal, point))
            least = fmin(least, fabs(dot(unit(normal), minus(point, corner_at(mesh, i, 0)))));
        for (int k = 0; k < 3; k++) {
            const vector arm = minus(point, corner_at(mesh, i, k)),
                         edge = minus(corner_at(mesh, i, k + 1), corner_at(mesh, i, k));
            const double share = length(edge) > 0 ? fmin(fmax(dot(arm, edge) / dot(edge, edge), 0), 1) : 0;
            least = fmin(least, length(minus(arm, times(edge, share))));
        }
    }
    return least;
}

double first_crossing(const soup *mesh, vector from, vector to) {
    double first = INFINITY;
    for (size_t i = 0; i < mesh->count; i++) {
        const vector normal = normal_at(mesh, i);
        const double before = dot(normal, minus(from, corner_at(mesh, i, 0))),
                     after = dot(normal, minus(to, corner_at(mesh, i, 0)));
        if (before * after > 0 || before == after) continue;
        const double share = before / (before - after);
        if (lies_over(mesh, i, normal, plus(from, times(minus(to, from), share)))) first = fmin(first, share);
    }
    return first;
}

/* By the formula of Van Oosterom and Strackee. */
double winding_number(const soup *mesh, vector point) {
    double sum = 0;
    for (size_t i = 0; i < mesh->count; i++) {
        const vector a = unit(minus(corner_at(mesh, i, 0), point)),
                     b = unit(minus(corner_at(mesh, i, 1), point)),
                     c = unit(minus(corner_at(mesh, i, 2), point));
        sum += atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum / (2 * PI);
}

vector random_point(generator *rng, double low, double high) {
    vector point;
    for (int axis = 0; axis < 3; axis++) point.at[axis] = uniform(rng, low, high);
    return point;
}

vector agent_position(const volery_flock *flock, size_t row) {
    vector point = {{0}};
    for (int axis = 0; axis < flock->dimensions && axis < 3; axis++)
        point.at[axis] = flock->origin[axis] + flock->position[axis][row];
    return point;
}
