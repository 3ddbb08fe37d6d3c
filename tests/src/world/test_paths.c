/* A flock streams along a path, and keeps to a limit on pitch. */
#include "support/rich_scene.h"

#include <stdlib.h>
#include <string.h>

static const vector square_corners[] = {{{20, 20, 30}}, {{80, 20, 30}}, {{80, 80, 70}}, {{20, 80, 70}}};
#define SQUARE "influences.0.kind=path influences.0.path=[[20,20,30],[80,20,30],[80,80,70],[20,80,70]] "

typedef struct path_point {
    double distance, sides; /* how many sides along it is */
    vector tangent;
} path_point;

static path_point nearest_on_square(vector position, int dimensions) {
    path_point best = {.distance = INFINITY};
    for (int side = 0; side < 4; side++) {
        vector from = square_corners[side], to = square_corners[(side + 1) % 4];
        if (dimensions == 2) from.at[2] = to.at[2] = 0;
        const vector span = minus(to, from);
        const double share = fmin(fmax(dot(minus(position, from), span) / dot(span, span), 0), 1),
                     distance = length(minus(position, plus(from, times(span, share))));
        if (distance < best.distance) best = (path_point){distance, side + share, unit(span)};
    }
    return best;
}

static void a_flock_keeps_within_a_closed_path_and_goes_round(void **state) {
    const test_variant *variant = *state;
    volery_world *world =
        plain_world(variant, "world.edges=bounce " SQUARE "influences.0.closed=true influences.0.radius=8");
    fly(world, 200);
    double laps = 0, last = nearest_on_square(position_of(world, 0), variant->dimensions).sides, along = 0;
    for (int step = 0; step < 600; step++) {
        fly(world, 1);
        for (uint32_t id = 0; id < 40; id++) {
            const path_point nearest = nearest_on_square(position_of(world, id), variant->dimensions);
            expect(nearest.distance < 8, "boid %u is %g from the path", (unsigned)id, nearest.distance);
            along += dot(nearest.tangent, unit(velocity_of(world, id))) / (40 * 600);
            if (id == 0) laps += remainder(nearest.sides - last, 4) / 4, last = nearest.sides;
        }
    }
    expect(along > 0.8 && laps > 1.2, "aligned by %g, for %g laps", along, laps);
    volery_destroy(world);
}

static void a_ball_is_drawn_out_into_a_stream(void **state) {
    const test_variant *variant = *state;
    only_for(variant, "proportional reynolds");
    volery_world *world =
        plain_world(variant, "count=100 start.layout=disk start.radius=6 world.edges=open " SQUARE
                             "influences.0.closed=true influences.0.radius=6");
    fly(world, 1500);
    int counts[8] = {0}, filled = 0;
    for (uint32_t id = 0; id < 100; id++) {
        const double sides = nearest_on_square(position_of(world, id), variant->dimensions).sides;
        filled += counts[(int)(2 * sides) % 8]++ == 0;
    }
    expect(filled >= 7, "only %d eighths of the path have boids", filled);
    volery_destroy(world);
}

static void boids_gather_at_the_end_of_an_open_path(void **state) {
    const test_variant *variant = *state;
    volery_world *world = plain_world(variant, "world.edges=open " SQUARE "influences.0.radius=8");
    fly(world, 500);
    const vector end = {{20, 80, variant->dimensions == 3 ? 70 : 0}};
    for (uint32_t id = 0; id < 40; id++) expect_near(length(minus(position_of(world, id), end)), 0, 20);
    volery_destroy(world);
}

static void a_boid_keeps_to_its_branch_at_a_crossing(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, "world.edges=open influences.0.kind=path influences.0.radius=6 "
                                              "influences.0.path=[[10,10],[90,90],[90,10],[10,90]] "
                                              "influences.0.closed=true");
    fly(world, 150);
    int side[40] = {0}, turns = 0;
    for (int step = 0; step < 900; step++) {
        fly(world, 1);
        for (uint32_t id = 0; id < 40; id++) {
            const double x = position_of(world, id).at[0];
            const int now = x < 30 ? -1 : x > 70 ? 1 : 0;
            if (now == 0 && abs(side[id]) == 1) side[id] *= 2; /* it has left that side for the crossing */
            if (now == 0 || now == side[id]) continue;
            expect(side[id] != 2 * now, "boid %u turned off at the crossing", (unsigned)id);
            side[id] = now;
            turns++;
        }
    }
    assert_true(turns > 120);
    volery_destroy(world);
}

static void a_path_may_cross_the_seam_of_a_torus(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(
        *state, "influences.0.kind=path influences.0.path=[[0,2],[50,2],[100,2]] influences.0.radius=6");
    fly(world, 300);
    for (uint32_t id = 0; id < 40; id++) {
        expect_near(remainder(position_of(world, id).at[1] - 2, 100), 0, 6);
        assert_true(velocity_of(world, id).at[0] > 0.4);
    }
    volery_destroy(world);
}

static void without_weight_or_for_another_species_nothing_changes(void **state) {
    static const char *const settings[] = {
        SQUARE "influences.0.weight=0", SQUARE "influences.0.species=2",
        "influences.0.kind=shape influences.0.targets=[[1,1]] influences.0.weight=0",
        "influences.0.kind=shape influences.0.targets=[[1,1]] influences.0.species=2"};
    volery_world *plain = plain_world(*state, "species=3 species.2.share=0");
    fly(plain, 20);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        volery_world *world = plain_world(*state, "species=3 species.2.share=0 %s", settings[i]);
        fly(world, 20);
        expect(volery_hash(world) == volery_hash(plain), "%s", settings[i]);
        volery_destroy(world);
    }
    volery_destroy(plain);
}

static void a_path_can_be_redrawn_but_not_emptied(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, "world.edges=open " SQUARE "influences.0.radius=5");
    fly(world, 5);
    const uint64_t before = volery_hash(world);
    volery_error error;
    assert_int_equal(volery_set(world, "influences.0.path", "[[1,1]]", &error), VOLERY_BAD_INPUT);
    expect(strstr(error.message, "two points") && volery_hash(world) == before, "%s", error.message);
    assert_int_equal(volery_set(world, "influences.0.path", "[[200,50],[200,50]]", NULL), VOLERY_OK);
    fly(world, 400);
    for (uint32_t id = 0; id < 40; id++) expect_near(position_of(world, id).at[0], 200, 12);
    volery_destroy(world);
}

static double pitch_of(vector velocity) { return asin(fabs(unit(velocity).at[1])) / DEGREE; }

static void a_path_is_erased_at_its_first_point(void **state) {
    only_for(*state, "proportional");
    volery_scene *scene = plain_scene(*state, NULL);
    set_all(scene, "influences.0.kind=path influences.0.path=[[40,60],[90,60]]");
    volery_world *world = world_from(scene);
    assert_int_equal(command(world, "remove_influences x=0 y=0 z=0 radius=5", NULL), VOLERY_OK);
    assert_non_null(volery_guide_of(world, 0));
    assert_int_equal(command(world, "remove_influences x=40 y=60 radius=5", NULL), VOLERY_OK);
    assert_null(volery_guide_of(world, 0));
    fly(world, 1);
    volery_destroy(world);
}

static void nobody_climbs_or_dives_more_steeply_than_the_limit(void **state) {
    const test_variant *variant = *state;
    if (variant->dimensions == 2) skip();
    volery_world *world = plain_world(variant, "steering.max_pitch=20 species.1.steering.max_pitch=0 "
                                               "steering.wander=20 world.edges=turn predators.count=2 "
                                               "influences.0.y=99 influences.0.weight=3");
    double steepest[2] = {0};
    for (int step = 0; step < 100; step++, fly(world, 1))
        for (size_t row = 0; row < volery_boids(world)->count; row++) {
            const volery_boid boid = boid_in_row(world, row);
            steepest[boid.species] = fmax(steepest[boid.species], pitch_of(vector_of(boid.velocity)));
        }
    expect_near(steepest[0], 20, 1e-3);
    expect_near(steepest[1], 0, 0);
    volery_destroy(world);
}

static void a_vertical_boid_levels_off_at_its_speed(void **state) {
    const test_variant *variant = *state;
    only_for(variant, "proportional");
    if (variant->dimensions == 2) skip();
    volery_world *world = plain_world(variant, "steering.max_pitch=30");
    const volery_boid diver = boid_of(0, (vector){{50, 50, 50}}, (vector){{0, -1, 0}});
    place(world, &diver, 1);
    fly(world, 1);
    expect_near(velocity_of(world, 0).at[1], -0.5, 1e-6);
    expect_near(length(velocity_of(world, 0)), 1, 1e-6);
    volery_destroy(world);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flock_keeps_within_a_closed_path_and_goes_round),
        cmocka_unit_test(a_ball_is_drawn_out_into_a_stream),
        cmocka_unit_test(boids_gather_at_the_end_of_an_open_path),
        cmocka_unit_test(a_boid_keeps_to_its_branch_at_a_crossing),
        cmocka_unit_test(a_path_may_cross_the_seam_of_a_torus),
        cmocka_unit_test(without_weight_or_for_another_species_nothing_changes),
        cmocka_unit_test(a_path_can_be_redrawn_but_not_emptied),
        cmocka_unit_test(a_path_is_erased_at_its_first_point),
        cmocka_unit_test(nobody_climbs_or_dives_more_steeply_than_the_limit),
        cmocka_unit_test(a_vertical_boid_levels_off_at_its_speed),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
