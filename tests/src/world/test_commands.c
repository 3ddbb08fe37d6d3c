/* Commands do what they say, at their step, replay to the same hash, and change nothing when refused. */
#include "support/rich_scene.h"

#include <stdlib.h>
#include <string.h>

static const char *const session[] = {"scare x=40 y=40",
                                      "attract x=60 y=10",
                                      "add_boids x=10 y=90 count=7 species=big",
                                      "release",
                                      "erase_boids x=50 y=50 radius=20",
                                      "add_predator x=3 y=3",
                                      "add_predator",
                                      "remove_predator x=3 y=3 radius=200",
                                      "add_obstacle x=20 y=60",
                                      "remove_obstacles x=50 y=50 radius=30",
                                      "add_influence x=5 y=5 kind=tether radius=60",
                                      "remove_influences x=5 y=5",
                                      "set key=speed.max value=2 over=9 ease=smooth",
                                      "set key=count value=30 over=6",
                                      "set key=neighbors.rule value=nearest",
                                      "set key=world.edges value=open",
                                      "set key=dt value=0.5",
                                      "set key=steering.reaction_time value=0",
                                      "set key=species.1.fear.weight",
                                      "set key=relations value=0",
                                      "set key=world.edges value=turn"};

static void recorded_commands_replay_to_the_same_hash(void **state) {
    volery_world *world = world_from(rich_scene(*state, NULL));
    volery_record(world, true);
    for (size_t index = 0; index < COUNT_OF(session); index++) {
        fly(world, (int)index % 4);
        if (command_applies(*state, session[index])) expect_command(world, session[index]);
        assert_int_equal(command(world, "erase_boids id=99999", NULL), VOLERY_BAD_INPUT);
        assert_int_equal(volery_set_number(world, "fear.weight", 1 / (3.0 + (double)index), NULL), VOLERY_OK);
        volery_world *again = world_from(volery_scene_copy(volery_replay(world)));
        fly(again, (int)volery_step_count(world));
        expect(volery_hash(again) == volery_hash(world) && volery_time(again) == volery_time(world),
               "after %s", session[index]);
        volery_destroy(again);
    }
    const double commands = volery_scene_number(volery_replay(world), "timeline");
    assert_int_equal(volery_set_number(world, "camera.zoom", 3, NULL), VOLERY_OK);
    assert_true(volery_scene_number(volery_replay(world), "camera.zoom") == 3 &&
                volery_scene_number(volery_replay(world), "timeline") == commands);
    volery_record(world, false);
    expect_command(world, "release");
    assert_null(volery_replay(world));
    assert_true(volery_scene_number(volery_initial_scene(world), "timeline") == commands);
    volery_destroy(world);
}

static void replay_clears_a_moved_obstacle_before_the_commands_that_follow(void **state) {
    volery_world *first = plain_world(*state, "obstacles.list.0.radius=1 timeline.0.step=1 "
                                              "timeline.0.key=obstacles.list.0.radius timeline.0.value=40");
    fly(first, 1);
    const saved checkpoint = save(first);
    volery_world *const worlds[] = {first, resume(checkpoint)};
    free(checkpoint.bytes);
    for (size_t index = 0; index < COUNT_OF(worlds); index++) {
        volery_record(worlds[index], true);
        expect_command(worlds[index], "remove_obstacles");
        assert_true(volery_scene_number(volery_replay(worlds[index]), "timeline") == 2);
        volery_world *again = world_from(volery_scene_copy(volery_replay(worlds[index])));
        fly(again, 1);
        assert_int_equal(volery_hash(again), volery_hash(worlds[index]));
        volery_destroy(again);
        volery_destroy(worlds[index]);
    }
}

static void expect_replay_agrees(volery_world *world) {
    volery_world *again = world_from(volery_scene_copy(volery_replay(world)));
    fly(again, (int)volery_step_count(world));
    assert_int_equal(volery_hash(again), volery_hash(world));
    volery_destroy(again);
}

static void replay_agrees_as_soon_as_the_host_has_moved_an_obstacle(void **state) {
    volery_world *world = plain_world(*state, "obstacles.list.0.radius=1");
    volery_record(world, true);
    for (int step = 0; step < 4; step++) {
        assert_int_equal(volery_set_number(world, "obstacles.list.0.radius", 25 + 5 * step, NULL), VOLERY_OK);
        assert_true(deepest_inside(world) > 0);
        expect_replay_agrees(world);
        expect_command(world, "release");
        expect_replay_agrees(world);
        fly(world, 1);
        expect_replay_agrees(world);
    }
    volery_destroy(world);
}

static void measure_radius_changes_at_its_own_step_of_the_replay(void **state) {
    volery_world *world = plain_world(*state, "collisions.radius=0");
    volery_record(world, true);
    fly(world, 2);
    assert_int_equal(volery_set_number(world, "collisions.radius", 1000, NULL), VOLERY_OK);
    volery_world *again = world_from(volery_scene_copy(volery_replay(world)));
    fly(again, 1);
    expect_near(measure(again, "collisions"), 0, 0);
    fly(again, 1);
    expect_near(measure(again, "collisions"), 40 * 39 / 2.0, 0);
    volery_destroy(world), volery_destroy(again);
}

static void refused_command_changes_nothing(void **state) {
    static const char *const cases[][2] = {
        {"erase_boids id=3", "no boid with the id 3 any more"},
        {"remove_predator id=5", "no predator"},
        {"set key=leaders.1.boid value=3", "no boid"},
        {"set key=influences.0.points value=[[0.5,1],[0.2,0]]", "out of order"},
        {"set key=influences.1.curve value=custom", "must have points"},
        {"set key=influences.0.species value=huge", "unknown species \"huge\""},
        {"set key=relations.1.other value=huge", "unknown species"},
        {"add_boids x=1 y=1 species=huge", "\"small\", \"big\""},
        {"add_obstacle x=50 y=50 radius=500", "fill the world"},
        {"set key=obstacles.radius value=500", "fill the world"},
        {"set key=obstacles.list.0.radius value=500", "fill the world"},
        {"set key=obstacles.list.0.shape value=plane", "torus"},
        {"set key=obstacles.list.5.x value=1", "no such record"},
        {"set key=influences.0.leader value=2", "2 leaders"},
        {"set key=seed value=2", "cannot change in flight"},
        {"set key=world.edges value=open over=5", "only a number"},
        {"set key=speed.max value=1e-7", "speed"},
        {"set value=1", "needs a key"},
        {"add_boids x=1", "needs x and y"},
        {"release x=1", "takes no"},
        {"scare x=1 y=nan", "y must be"},
        {"scare x=1 y=1 radus=3", "radius"},
        {"explode", "add_boids"}};
    volery_world *world = world_from(rich_scene(*state, NULL)), *twin = world_from(rich_scene(*state, NULL));
    expect_command(world, "erase_boids id=3"), expect_command(twin, "erase_boids id=3");
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        volery_error error = {""};
        expect(command(world, cases[index][0], &error) == VOLERY_BAD_INPUT &&
                   strstr(error.message, cases[index][1]),
               "%s: %s", cases[index][0], error.message);
        expect(checkpoint_digest(world) == checkpoint_digest(twin), "%s left a mark", cases[index][0]);
        fly(world, 1), fly(twin, 1);
    }
    assert_int_equal(volery_hash(world), volery_hash(twin));
    volery_destroy(world), volery_destroy(twin);
}

static void timeline_acts_on_arrival_and_in_order(void **state) {
    volery_world *world = plain_world(
        *state,
        "timeline.0.step=2 timeline.0.key=count timeline.0.value=7 timeline.1.key=count timeline.1.value=5 "
        "timeline.2.step=2 timeline.2.key=count timeline.2.value=9");
    assert_int_equal(volery_boids(world)->count, 5);
    fly(world, 2);
    assert_int_equal(volery_boids(world)->count, 9);
    for (uint32_t id = 0; id < 44; id++)
        assert_int_equal(volery_find(world, id, &(size_t){0}), id < 5 || id >= 40);
    volery_destroy(world);
}

static void timeline_command_for_a_missing_boid_is_named_and_passed_over(void **state) {
    volery_world *world =
        plain_world(*state, "timeline.0.step=1 timeline.0.action=erase_boids timeline.0.id=77 "
                            "timeline.1.step=1 timeline.1.action=erase_boids timeline.1.id=1");
    volery_error error;
    assert_int_equal(volery_step(world, &error), VOLERY_BAD_INPUT);
    assert_non_null(strstr(error.message, "timeline.0: there is no boid with the id 77"));
    fly(world, 1);
    assert_int_equal(volery_boids(world)->count, 39);
    volery_destroy(world);
}

static void ease_arrives_exactly_and_a_new_value_ends_it(void **state) {
    volery_world *world = plain_world(*state, "fear.weight=1 avoid.weight=1 world.push=1");
    expect_command(world, "set key=fear.weight value=0.1 over=4");
    expect_command(world, "set key=avoid.weight value=3 over=4 ease=smooth");
    expect_command(world, "set key=world.push value=5 over=4");
    fly(world, 1);
    expect_near(parameter(world, "fear.weight"), 0.775, 1e-12);
    expect_near(parameter(world, "avoid.weight"), 1 + 2 * 5.0 / 32, 1e-12);
    expect_command(world, "set key=world.push value=0");
    fly(world, 9);
    assert_true(parameter(world, "fear.weight") == 0.1 && parameter(world, "world.push") == 0);
    volery_destroy(world);
}

static void tools_are_sized_by_the_reach(void **state) {
    volery_world *world = plain_world(*state, "count=0 pointer.radius=24");
    expect_command(world, "add_boids x=30 y=30 count=300");
    double farthest = 0;
    const vector centre = {{30, 30, ((const test_variant *)*state)->dimensions == 3 ? 50 : 0}};
    for (uint32_t id = 0; id < 300; id++)
        farthest = fmax(farthest, length(minus(position_of(world, id), centre)));
    assert_true(farthest > 7.5 && farthest < 8);
    expect_command(world, "erase_boids x=30 y=30");
    assert_int_equal(volery_boids(world)->count, 0);
    expect_command(world, "add_obstacle x=9 y=9");
    assert_true(volery_obstacle_at(world, 0)->radius == 3);
    expect_command(world, "add_influence x=9 y=9 kind=repulsor");
    assert_true(volery_influence_at(world, 0)->radius == 24 &&
                volery_influence_at(world, 0)->kind == VOLERY_INFLUENCE_REPULSOR);
    volery_destroy(world);
}

static void an_obstacle_that_is_added_by_its_color_replays(void **state) {
    volery_world *world = plain_world(*state, "count=60");
    volery_record(world, true);
    fly(world, 2);
    assert_int_equal(volery_set(world, "obstacles.list.0.color", "#ff0000", NULL), VOLERY_OK);
    fly(world, 9);
    volery_world *replay = world_from(volery_scene_copy(volery_replay(world)));
    fly(replay, 11);
    assert_int_equal(volery_hash(replay), volery_hash(world));
    volery_destroy(world), volery_destroy(replay);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(an_obstacle_that_is_added_by_its_color_replays),
        cmocka_unit_test(recorded_commands_replay_to_the_same_hash),
        cmocka_unit_test(replay_clears_a_moved_obstacle_before_the_commands_that_follow),
        cmocka_unit_test(replay_agrees_as_soon_as_the_host_has_moved_an_obstacle),
        cmocka_unit_test(measure_radius_changes_at_its_own_step_of_the_replay),
        cmocka_unit_test(refused_command_changes_nothing),
        cmocka_unit_test(timeline_acts_on_arrival_and_in_order),
        cmocka_unit_test(timeline_command_for_a_missing_boid_is_named_and_passed_over),
        cmocka_unit_test(ease_arrives_exactly_and_a_new_value_ends_it),
        cmocka_unit_test(tools_are_sized_by_the_reach),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
