/* Finding, setting and spawning single boids and predators. */
#include "support/rich_scene.h"

#include <stdio.h>
#include <string.h>

static void expect_found_as_by_a_scan(const volery_world *world, uint32_t id) {
    const volery_flock *boids = volery_boids(world);
    size_t wanted = 0, row = 0;
    while (wanted < boids->count && boids->id[wanted] != id) wanted++;
    assert_int_equal(volery_find(world, id, &row), wanted < boids->count);
    assert_int_equal(row, wanted);
}

static void find_agrees_with_a_scan_through_steps_births_and_deaths(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, "count=0");
    volery_boid boids[60];
    generator rng = {5};
    /* Ids that differ only in their high bits, and two dense runs. */
    for (uint32_t i = 0; i < COUNT_OF(boids); i++)
        boids[i] = boid_of(i < 20   ? i
                           : i < 40 ? i + 128
                                    : i << 24,
                           (vector){{i, uniform(&rng, 0, 99), 5}}, (vector){{1}});
    expect_found_as_by_a_scan(world, 0);
    place(world, boids, COUNT_OF(boids));
    for (int change = 0; change < 400; change++) {
        char words[64];
        const volery_flock *flock = volery_boids(world);
        const uint32_t chosen = flock->id[(size_t)uniform(&rng, 0, (double)flock->count - 0.001)];
        (void)snprintf(words, sizeof words, change % 3 == 1 ? "erase_boids id=%u" : "set_boid id=%u x=3",
                       chosen);
        expect_command(world, change % 3 == 0 ? "add_boids x=50 y=50" : words);
        if (change % 150 == 149) fly(world, 1);
        expect_found_as_by_a_scan(world, chosen);
        expect_found_as_by_a_scan(world, UINT32_MAX);
        for (size_t row = 0; row < flock->count; row++) expect_found_as_by_a_scan(world, flock->id[row]);
    }
    volery_destroy(world);
}

static void newcomers_have_the_velocity_that_is_given(void **state) {
    volery_world *world = plain_world(*state, "count=2");
    expect_command(world, "add_boids x=5 y=5 count=2 vy=-0.5");
    expect_command(world, "add_predator vx=0.25 vy=0.75");
    for (uint32_t id = 2; id < 4; id++)
        expect_near(length(minus(velocity_of(world, id), (vector){{0, -0.5, 0}})), 0, 0);
    assert_true(velocity_of(world, 1).at[0] != 0);
    assert_true(volery_predators(world)->velocity[0][0] == 0.25F &&
                volery_predators(world)->velocity[1][0] == 0.75F);
    volery_destroy(world);
}

static void setting_changes_only_what_is_given_and_never_leaves_a_boid_in_an_obstacle(void **state) {
    volery_world *world =
        plain_world(*state, "count=5 predators.count=1 obstacles.list.0.x=50 obstacles.list.0.y=50 "
                            "obstacles.list.0.z=50 obstacles.list.0.radius=10");
    const volery_boid before = boid_with_id(world, 2), other = boid_with_id(world, 3);
    expect_command(world, "set_boid id=2 x=107 vy=0.5");
    const volery_boid after = boid_with_id(world, 2);
    assert_true(after.position[0] == 7 && after.position[1] == before.position[1]);
    assert_true(after.velocity[1] == 0.5 && after.velocity[0] == before.velocity[0]);
    assert_true(boid_with_id(world, 3).position[0] == other.position[0]);
    expect_command(world, "set_boid id=2 x=51 y=50 z=50");
    expect_command(world, "set_predator id=5 x=50 y=52 z=50 vx=-1");
    assert_true(deepest_inside(world) <= 0 && volery_predators(world)->velocity[0][0] == -1);
    expect_near(volery_predators(world)->position[1][0], 60, 1);

    const char *const refusals[][2] = {{"set_boid x=1 y=1", "needs an id"},
                                       {"set_boid id=1", "at least one"},
                                       {"set_boid id=5 x=1", "no boid with the id 5"},
                                       {"set_predator id=1 x=1", "no predator with the id 1"},
                                       {"set_boid id=1 vx=1e10", "vx"},
                                       {"set_boid id=1 radius=2", "takes no"}};
    const uint64_t hash = volery_hash(world);
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        volery_error error;
        assert_int_equal(command(world, refusals[i][0], &error), VOLERY_BAD_INPUT);
        expect(strstr(error.message, refusals[i][1]), "%s", error.message);
    }
    assert_int_equal(volery_hash(world), hash);
    volery_destroy(world);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(find_agrees_with_a_scan_through_steps_births_and_deaths),
        cmocka_unit_test(newcomers_have_the_velocity_that_is_given),
        cmocka_unit_test(setting_changes_only_what_is_given_and_never_leaves_a_boid_in_an_obstacle)};
    return run_for_each_variant(tests, COUNT_OF(tests));
}
