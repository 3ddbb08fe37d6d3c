/* A mesh's tree and distance field, and polygons, against brute force on seeded random shapes. */
#include "support/meshes.h"

#include <stdio.h>

#include "geometry/polygon.h"

enum { MESHES = 2 * FLAW_COUNT, POINTS_FOR_A_MESH = 150 };

static soup clean, spoilt;

typedef struct built {
    volery_scene *scene;
    const Mesh *mesh;
} built;

static built build(const soup *triangles) {
    built made = {volery_scene_create(NULL), NULL};
    set_mesh(made.scene, "start.file", triangles);
    assert_int_equal(vl_build_mesh((const Asset *)volery_scene_asset_at(made.scene, 0), &made.mesh, NULL),
                     VOLERY_OK);
    return made;
}

/* Three solids that do not touch: a concave one, one with a hole, and a thin one. */
static built random_solids(generator *rng, flaw kind) {
    clean.count = 0;
    add_lumpy_ball(&clean, rng, (vector){{-4, 0, 0}}, 4);
    add_ring(&clean, (vector){{4.5, 0, 0}}, 3, uniform(rng, 0.5, 1.2));
    add_box(&clean, (vector){{-6, 5, -5}}, (vector){{6, 5 + pow(10, uniform(rng, -3, 0)), 5}});
    transform(&clean, 1, random_point(rng, -180, 180), random_point(rng, -1, 1));
    spoilt = clean;
    spoil(&spoilt, rng, kind);
    return build(&spoilt);
}

static vector rounded(vector point, float to[3]) {
    for (int axis = 0; axis < 3; axis++) to[axis] = (float)point.at[axis];
    return vector_of_floats(to);
}

/* Every other point is close to the surface. */
static vector some_point(generator *rng, const Mesh *mesh, float to[3]) {
    if (one_in(rng, 2)) return rounded(random_point(rng, -9, 9), to);
    float shares[3], normal[3];
    (void)rounded(random_point(rng, 0, 1), shares);
    vl_mesh_sample(mesh, shares, to, normal);
    return rounded(
        plus(vector_of_floats(to), times(random_direction(rng, 3), pow(10, uniform(rng, -3.5, 0)))), to);
}

static void distances_crossings_and_sides_are_those_of_brute_force(void **state) {
    int inside = 0, crossings = 0;
    for (int seed = 0; seed < MESHES; seed++) {
        generator rng = {(uint64_t)seed};
        const built made = random_solids(&rng, (flaw)(seed % FLAW_COUNT));
        for (int trial = 0; trial < POINTS_FOR_A_MESH; trial++) {
            float from[3], to[3], away[3];
            const vector start = some_point(&rng, made.mesh, from), end = some_point(&rng, made.mesh, to);
            const double distance = distance_to_soup(&spoilt, start),
                         share = first_crossing(&spoilt, start, end);
            assert_true(vl_mesh_nearest(made.mesh, (const float[3]){1, 1, 1}, from, 100, away));
            expect_near(length(vector_of_floats(away)), distance, 1e-5 * distance);
            assert_false(
                vl_mesh_nearest(made.mesh, (const float[3]){1, 1, 1}, from, (float)(0.99 * distance), away));
            assert_true(vl_mesh_clearance(made.mesh, from) <= distance);

            MeshHit hit = {0};
            assert_int_equal(vl_mesh_cast(made.mesh, from, to, &hit), share <= 1);
            if (share <= 1) expect_near(hit.share, share, 1e-7);
            assert_true(dot(vector_of_floats(hit.normal), minus(end, start)) <= 0);

            const bool solid = winding_number(&clean, start) > 0.5;
            expect((vl_mesh_side(made.mesh, from) != SIDE_OUTSIDE) == solid, "mesh %d, point %d", seed,
                   trial);
            inside += solid;
            crossings += share <= 1;
        }
        volery_scene_destroy(made.scene);
    }
    assert_true(inside > 200 && crossings > 500);
    (void)state;
}

static void stretched_mesh_has_the_distances_of_its_stretched_triangles(void **state) {
    generator rng = {1};
    const built made = random_solids(&rng, FLAWLESS);
    const float scale[3] = {8, 0.25F, 2};
    for (size_t i = 0; i < 9 * spoilt.count; i++) spoilt.corners[i / 9][i / 3 % 3][i % 3] *= scale[i % 3];
    for (int trial = 0; trial < POINTS_FOR_A_MESH; trial++) {
        float point[3], away[3];
        vector stretched = some_point(&rng, made.mesh, point);
        for (int axis = 0; axis < 3; axis++) stretched.at[axis] *= scale[axis];
        assert_true(vl_mesh_nearest(made.mesh, scale, point, 1000, away));
        expect_near(length(vector_of_floats(away)) / distance_to_soup(&spoilt, stretched), 1, 1e-5);
    }
    volery_scene_destroy(made.scene);
    (void)state;
}

/* Boids skip the collision test on the strength of this bound. */
static void distance_field_keeps_its_bounds(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        generator rng = {seed};
        spoilt.count = 0;
        for (uint64_t i = 0; i < 2 + 5 * seed; i++) {
            const vector at = random_point(&rng, -9, 9);
            add_triangle(&spoilt, at, plus(at, random_point(&rng, -2, 2)),
                         plus(at, random_point(&rng, -2, 2)));
        }
        const built made = build(&spoilt);
        const DistanceField *field = &made.mesh->field;
        for (int cell = 0; cell < field->size[0] * field->size[1] * field->size[2]; cell += 3) {
            const int at[3] = {cell % field->size[0], cell / field->size[0] % field->size[1],
                               cell / field->size[0] / field->size[1]};
            vector centre;
            for (int axis = 0; axis < 3; axis++)
                centre.at[axis] = field->first[axis] + (double)at[axis] * field->spacing;
            const double truth = distance_to_soup(&spoilt, centre) / field->spacing,
                         stored = field->cells[cell].distance / field->spacing;
            if (truth < FIELD_BAND - 1e-3) expect_near(stored, truth, 1e-3);
            expect(stored >= truth - 1e-3 && stored <= FIELD_STRETCH * truth + FIELD_SLACK, "%g for %g",
                   stored, truth);
        }
        volery_scene_destroy(made.scene);
    }
    (void)state;
}

static void segment_through_a_corner_or_an_edge_is_stopped(void **state) {
    spoilt.count = 0;
    for (int i = 0; i < 16; i++)
        add_quad(&spoilt, (vector){{i % 4, floor(i / 4.0), 0}}, (vector){{1, 0, 0}}, (vector){{0, 1, 0}});
    const built made = build(&spoilt);
    for (int i = 0; i < 81 * 3; i++) {
        const float x = (float)(i % 9) / 2, y = (float)(i / 9 % 9) / 2, slant = floorf((float)i / 81);
        assert_true(vl_mesh_cast(made.mesh, (const float[3]){x - slant, y, 3},
                                 (const float[3]){x + slant, y, -3}, &(MeshHit){0}));
    }
    volery_scene_destroy(made.scene);
    (void)state;
}

static MeshSide side_of(vector point) {
    const built made = build(&spoilt);
    float at[3];
    (void)rounded(point, at);
    const MeshSide side = vl_mesh_side(made.mesh, at);
    assert_int_equal(side, vl_mesh_side_by_rays(made.mesh, at));
    volery_scene_destroy(made.scene);
    return side;
}

static void solids_may_overlap_touch_and_have_cavities(void **state) {
    for (flaw kind = FLAWLESS; kind < FLAW_COUNT; kind++) {
        generator rng = {kind};
        spoilt.count = 0;
        add_box(&spoilt, (vector){{0, 0, 0}}, (vector){{4, 4, 4}});
        add_box(&spoilt, (vector){{2, 1, 1}}, (vector){{7, 3, 3}});
        add_box(&spoilt, (vector){{0, 4, 0}}, (vector){{4, 8, 4}});
        spoil(&spoilt, &rng, kind);
        expect(side_of((vector){{3, 2, 2}}) != SIDE_OUTSIDE, "the overlap, with flaw %d", kind);
        assert_int_not_equal(side_of((vector){{2, 5, 2}}), SIDE_OUTSIDE);
        assert_int_equal(side_of((vector){{5, 3.5, 2}}), SIDE_OUTSIDE);
    }
    spoilt.count = 0;
    add_box(&spoilt, (vector){{1, 1, 1}}, (vector){{3, 3, 3}});
    spoil(&spoilt, NULL, INSIDE_OUT);
    add_box(&spoilt, (vector){{0, 0, 0}}, (vector){{4, 4, 4}});
    assert_int_equal(side_of((vector){{2, 2, 2}}), SIDE_OUTSIDE);
    assert_int_equal(side_of((vector){{0.5, 2, 2}}), SIDE_INSIDE);
    (void)state;
}

static void mesh_with_a_hole_has_no_inside(void **state) {
    spoilt.count = 0;
    add_box(&spoilt, (vector){{0, 0, 0}}, (vector){{4, 4, 4}});
    spoilt.count--;
    assert_int_equal(side_of((vector){{2, 2, 2}}), SIDE_OUTSIDE);
    (void)state;
}

static void samples_fall_evenly_by_area(void **state) {
    generator rng = {1};
    spoilt.count = 0;
    add_quad(&spoilt, (vector){{0, 0, 0}}, (vector){{1, 0, 0}}, (vector){{0, 1, 0}});
    add_quad(&spoilt, (vector){{1, 0, 0}}, (vector){{3, 0, 0}}, (vector){{0, 1, 0}});
    const built made = build(&spoilt);
    int counts[4] = {0};
    for (int trial = 0; trial < 8000; trial++) {
        float shares[3], point[3], normal[3];
        (void)rounded(random_point(&rng, 0, 1), shares);
        vl_mesh_sample(made.mesh, shares, point, normal);
        assert_true(distance_to_soup(&spoilt, vector_of_floats(point)) < 1e-6 && fabsf(normal[2]) == 1);
        counts[(int)fminf(point[0], 3)]++;
    }
    for (int strip = 0; strip < 4; strip++) assert_in_range(counts[strip], 1840, 2160);
    volery_scene_destroy(made.scene);
    (void)state;
}

/* The reference is the wall that stands on the outline. */
static void polygons_agree_with_brute_force(void **state) {
    for (int seed = 0; seed < 8; seed++) {
        generator rng = {(uint64_t)seed};
        const size_t count = 3 + 14 * (size_t)seed;
        char text[4096], *end = text;
        vector at[128];
        float floats[400];
        for (size_t i = 0; i < count; i++) {
            const double angle = (seed % 2 ? 2 : -2) * PI * (double)i / (double)count,
                         radius = uniform(&rng, 2, 8);
            at[i] =
                (vector){{round(64 * radius * cos(angle)) / 64, round(64 * radius * sin(angle)) / 64, -1}};
            end += snprintf(end, 32, "%c[%.6f,%.6f]%s", i ? ',' : '[', at[i].at[0], at[i].at[1],
                            i + 1 < count ? "" : "]");
        }
        spoilt.count = 0;
        for (size_t i = 0; i < count; i++)
            add_quad(&spoilt, at[i], minus(at[(i + 1) % count], at[i]), (vector){{0, 0, 2}});
        assert_true(vl_polygon_size(count) <= COUNT_OF(floats));
        vl_read_polygon(text, floats);
        const Polygon polygon = {floats, count};
        for (int trial = 0; trial < POINTS_FOR_A_MESH; trial++) {
            float from[3], to[3], away[3];
            const vector start = rounded(times(random_direction(&rng, 2), uniform(&rng, 0, 9)), from),
                         stop = rounded(times(random_direction(&rng, 2), uniform(&rng, 0, 9)), to);
            assert_true(vl_polygon_nearest(polygon, from, 100, away));
            expect_near(length(vector_of_floats(away)), distance_to_soup(&spoilt, start), 1e-5);
            MeshHit hit;
            const double share = first_crossing(&spoilt, start, stop);
            assert_int_equal(vl_polygon_cast(polygon, from, to, &hit), share <= 1);
            if (share <= 1) expect_near(hit.share, share, 1e-7);
            assert_true(share > 1 || dot(vector_of_floats(hit.normal), minus(stop, start)) < 0);
            /* It is star-shaped, so a point is inside if it sees the centre. */
            assert_int_equal(vl_polygon_contains(polygon, from),
                             first_crossing(&spoilt, start, (vector){{0}}) > 1);
        }
    }
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_crossings_and_sides_are_those_of_brute_force),
        cmocka_unit_test(stretched_mesh_has_the_distances_of_its_stretched_triangles),
        cmocka_unit_test(distance_field_keeps_its_bounds),
        cmocka_unit_test(segment_through_a_corner_or_an_edge_is_stopped),
        cmocka_unit_test(solids_may_overlap_touch_and_have_cavities),
        cmocka_unit_test(mesh_with_a_hole_has_no_inside),
        cmocka_unit_test(samples_fall_evenly_by_area),
        cmocka_unit_test(polygons_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
