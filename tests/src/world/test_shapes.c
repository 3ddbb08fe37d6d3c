/* Each boid takes a place of its own in a shape. */
#include "support/rich_scene.h"

#include <stdio.h>
#include <string.h>

#include <volery/assets.h>

enum { TARGETS = 40, COLUMNS = 8 };

/* Closer together than the boids' separation radius. */
static vector target(int index, int dimensions) {
    const int row = index / COLUMNS;
    return (vector){{40 + 2 * (index % COLUMNS), 40 + 2 * row, dimensions == 3 ? 50 : 0}};
}

static volery_world *grid_world(const test_variant *variant, const char *settings) {
    char text[TARGETS * 10];
    size_t used = 0;
    for (int index = 0; index < TARGETS; index++)
        used +=
            (size_t)snprintf(text + used, sizeof text - used, "%c[%g,%g]%s", index ? ',' : '[',
                             target(index, 2).at[0], target(index, 2).at[1], index + 1 < TARGETS ? "" : "]");
    return plain_world(variant, "influences.0.kind=shape influences.0.targets=%s %s", text, settings);
}

/* How many targets have exactly one boid on them. */
static int targets_held(const volery_world *world) {
    int held = 0;
    for (int index = 0; index < TARGETS; index++) {
        const vector point = target(index, volery_boids(world)->dimensions);
        int holders = 0;
        for (size_t row = 0; row < volery_boids(world)->count; row++)
            holders += length(minus(vector_of(boid_in_row(world, row).position), point)) < 0.05;
        held += holders == 1;
    }
    return held;
}

static double closest_pair(const volery_world *world) {
    double least = INFINITY;
    for (size_t row = 0; row < volery_boids(world)->count; row++)
        for (size_t other = 0; other < row; other++)
            least = fmin(least, length(minus(vector_of(boid_in_row(world, row).position),
                                             vector_of(boid_in_row(world, other).position))));
    return least;
}

static void every_target_gets_one_boid(void **state) {
    static const char *const settings[] = {
        "",
        "world.edges=turn steering.max_turn=6 steering.wander=10 steering.max_pitch=25 variation.speed=0.2",
        ("world.edges=open dt=4 steering.reaction_time=8 obstacles.list.0.x=30 obstacles.list.0.y=44 "
         "obstacles.list.0.radius=8")};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        volery_world *world = grid_world(*state, settings[i]);
        fly(world, 400);
        expect(targets_held(world) == TARGETS, "%d are held with \"%s\"", targets_held(world), settings[i]);
        volery_destroy(world);
    }
}

static void boids_already_in_place_keep_it(void **state) {
    const test_variant *variant = *state;
    only_for(variant, "proportional");
    volery_world *world = grid_world(variant, "");
    volery_boid boids[TARGETS];
    for (int i = 0; i < TARGETS; i++)
        boids[i] =
            boid_of(1000 + 7 * (uint32_t)i, target(i * 17 % TARGETS, variant->dimensions), (vector){{0}});
    place(world, boids, TARGETS);
    fly(world, 20);
    for (int i = 0; i < TARGETS; i++)
        expect(length(minus(position_of(world, boids[i].id), vector_of(boids[i].position))) < 1e-3, "boid %d",
               i);
    volery_destroy(world);
}

static void newcomers_fill_the_gaps_and_the_others_stay(void **state) {
    only_for(*state, "proportional");
    volery_world *world = grid_world(*state, "");
    fly(world, 250);
    const vector before = position_of(world, 39);
    expect_command(world, "erase_boids id=3");
    expect_command(world, "erase_boids id=20");
    expect_command(world, "add_boids x=10 y=10 count=2");
    fly(world, 250);
    assert_int_equal(targets_held(world), TARGETS);
    expect_near(length(minus(position_of(world, 39), before)), 0, 0.01);
    volery_destroy(world);
}

static void a_crowd_shares_the_space_round_the_targets(void **state) {
    only_for(*state, "proportional");
    volery_world *world = grid_world(*state, "count=160");
    fly(world, 300);
    assert_int_equal(targets_held(world), TARGETS);
    assert_true(closest_pair(world) > 0.3);
    for (uint32_t id = 0; id < 160; id++) {
        expect_near(position_of(world, id).at[0], 47, 8.01);
        expect_near(position_of(world, id).at[1], 44, 5.01);
    }
    volery_destroy(world);
}

static void the_weight_eases_it_in_and_out(void **state) {
    only_for(*state, "proportional reynolds");
    volery_world *world = grid_world(*state, "influences.0.weight=0");
    double last = INFINITY;
    for (int quarter = 1; quarter <= 4; quarter++) {
        assert_int_equal(volery_set_number(world, "influences.0.weight", quarter / 4.0, NULL), VOLERY_OK);
        fly(world, 300);
        double speed = 0;
        for (uint32_t id = 0; id < TARGETS; id++) speed += length(velocity_of(world, id)) / TARGETS;
        expect(speed < last && (targets_held(world) == TARGETS) == (quarter == 4), "at %d quarters", quarter);
        last = speed;
    }
    expect_command(world, "set key=influences.0.weight value=0 over=50");
    fly(world, 100);
    for (uint32_t id = 0; id < TARGETS; id++) assert_true(length(velocity_of(world, id)) > 0.249);
    volery_destroy(world);
}

static void a_scare_scatters_it_and_it_forms_again(void **state) {
    only_for(*state, "proportional");
    volery_world *world = grid_world(*state, "");
    fly(world, 250);
    expect_command(world, "scare x=47 y=44");
    fly(world, 30);
    assert_int_equal(targets_held(world), 0);
    expect_command(world, "release");
    fly(world, 200);
    assert_int_equal(targets_held(world), TARGETS);
    volery_destroy(world);
}

static volery_scene *asset_scene(const test_variant *variant, const volery_asset *asset,
                                 const char *settings) {
    volery_scene *scene = plain_scene(variant, NULL);
    const char *name = NULL;
    assert_int_equal(volery_scene_add_asset(scene, asset, &name, NULL), VOLERY_OK);
    set_all(scene, "influences.0.kind=shape influences.0.file=%s %s", name, settings);
    return scene;
}

/* An L of three unit squares, with a long bar and a short one. */
static const float ell_points[] = {0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0};
static const uint32_t ell_triangles[] = {0, 1, 2, 0, 2, 3, 3, 4, 5, 3, 5, 6};
static const volery_asset ell = {
    .points = ell_points, .point_count = 7, .triangles = ell_triangles, .triangle_count = 4};

static void a_mesh_is_covered_evenly_where_it_is_put(void **state) {
    only_for(*state, "proportional");
    volery_world *world = world_from(asset_scene(
        *state, &ell, "count=240 influences.0.scale=20 influences.0.rotation.z=90 influences.0.x=60"));
    fly(world, 300);
    int counts[4][4] = {{0}};
    for (uint32_t id = 0; id < 240; id++) {
        const vector position = position_of(world, id);
        const double x = (position.at[1] - 50) / 10, y = (60 - position.at[0]) / 10;
        expect(x > 0 && y > 0 && x < 4 && y < 4, "boid %u is at %g, %g", (unsigned)id, x, y);
        counts[(int)x][(int)y]++;
    }
    for (int x = 0; x < 4; x++)
        for (int y = 0; y < 4; y++) expect_near((double)counts[x][y], x > 1 && y > 1 ? 0 : 20, 4);
    assert_true(closest_pair(world) > 0.1);
    const volery_guide *shown = volery_guide_of(world, 0);
    vector first = vector_of_floats(shown->position);
    for (int axis = 0; axis < 3; axis++)
        first = plus(first, times(vector_of_floats(shown->axes[axis]), shown->points[axis]));
    int holders = 0;
    for (uint32_t id = 0; id < 240; id++) holders += length(minus(position_of(world, id), first)) < 0.05;
    assert_true(holders == 1 && shown->point_count >= 240 && !volery_guide_of(world, 1));
    volery_destroy(world);
}

/* A letter stays legible when its boids leave no hole in any stroke. */
static void few_boids_cover_every_stroke_of_a_picture(void **state) {
    only_for(*state, "proportional");
    static float pixels[3 * 60 * 100];
    size_t count = 0;
    for (int x = 0; x < 60; x++)
        for (int y = 0; y < 100; y++) {
            if (x >= 12 && y % 44 >= 12) continue; /* an E */
            pixels[3 * count] = (float)x - 29.5F;
            pixels[3 * count++ + 1] = (float)y - 49.5F;
        }
    const volery_asset picture = {.kind = VOLERY_ASSET_POINTS, .points = pixels, .point_count = count};
    volery_world *world = world_from(asset_scene(*state, &picture, "count=100"));
    fly(world, 300);
    const double scale = 70.0 / 99, even_spacing = scale * sqrt((double)count / 100);
    for (size_t pixel = 0; pixel < count; pixel += 7) {
        double nearest = INFINITY;
        for (size_t row = 0; row < 100; row++) {
            const volery_boid boid = boid_in_row(world, row);
            nearest = fmin(nearest, hypot(boid.position[0] - 50 - scale * pixels[3 * pixel],
                                          boid.position[1] - 50 - scale * pixels[3 * pixel + 1]));
        }
        expect(nearest < 1.5 * even_spacing, "a hole of %g spacings", nearest / even_spacing);
    }
    volery_destroy(world);
}

static void expect_refused(volery_scene *scene, const char *cause) {
    volery_error error = {""};
    expect(volery_scene_check(scene, &error) == VOLERY_BAD_INPUT && strstr(error.message, cause), "\"%s\"",
           error.message);
    volery_scene_destroy(scene);
}

static void a_shape_without_places_is_refused(void **state) {
    const test_variant *variant = *state;
    only_for(variant, "proportional");
    volery_scene *scene = plain_scene(variant, NULL);
    set_all(scene, "influences.0.kind=shape influences.0.targets=[]");
    expect_refused(scene, "needs targets");
    const volery_asset hills = {
        .kind = VOLERY_ASSET_HEIGHT_MAP, .heights = ell_points, .columns = 2, .rows = 2};
    expect_refused(asset_scene(variant, &hills, ""), "height map");
    const volery_asset edge_on = {.points = (const float[]){0, 0, 0, 1, 0, 0, 0, 0, 1},
                                  .point_count = 3,
                                  .triangles = ell_triangles,
                                  .triangle_count = 1};
    if (variant->dimensions == 2) expect_refused(asset_scene(variant, &edge_on, ""), "no area");
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_gets_one_boid),
        cmocka_unit_test(boids_already_in_place_keep_it),
        cmocka_unit_test(newcomers_fill_the_gaps_and_the_others_stay),
        cmocka_unit_test(a_crowd_shares_the_space_round_the_targets),
        cmocka_unit_test(the_weight_eases_it_in_and_out),
        cmocka_unit_test(a_scare_scatters_it_and_it_forms_again),
        cmocka_unit_test(a_mesh_is_covered_evenly_where_it_is_put),
        cmocka_unit_test(few_boids_cover_every_stroke_of_a_picture),
        cmocka_unit_test(a_shape_without_places_is_refused),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
