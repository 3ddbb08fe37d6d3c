/* Defaults in pixels are refused in a world of metres, by name and with values that fit. */
#include "support/rich_scene.h"

#include <string.h>

#define METRES                                                                                               \
    "world.width=0.8 world.height=0.6 speed.max=0.003 vision.radius=0.05 separation.radius=0.018 "           \
    "steering.strength=0.00012 "

static volery_scene *scene_with(const char *settings) {
    volery_scene *scene = volery_scene_create(NULL);
    assert_non_null(scene);
    set_all(scene, "%s", settings);
    return scene;
}

/* What follows "such as" in a refusal. */
static const char *advice_in(volery_status status, const volery_error *error) {
    assert_int_equal(status, VOLERY_BAD_INPUT);
    const char *advice = strstr(error->message, "such as ");
    expect(advice != NULL, "%s", error->message);
    return advice + strlen("such as ");
}

static void default_that_takes_effect_is_named_with_a_value_that_fits(void **state) {
    static const char *const cases[][2] = {
        {METRES "predators.count=1 predators.eat=true", "predators.catch_radius=0.006"},
        {METRES "predators.eat=true timeline.0.step=9 timeline.0.action=add_predator",
         "predators.catch_radius=0.006"},
        {METRES "formation.shape=v", "formation.radius=0.12 formation.spacing=0.025"},
        {METRES "dimensions=3", "world.depth=0.6"},
        {METRES "obstacles.list.0.radius=0.1 obstacles.list.1.x=0.2", "obstacles.list.1.radius=0.03"},
        {"world.width=0.8 world.height=0.6",
         "vision.radius=0.05 separation.radius=0.018 speed.max=0.003 steering.strength=0.00012"},
        {"world.edges=open vision.radius=0.05 speed.max=0.003 steering.strength=0.00012 "
         "species.0.separation.radius=0.018 species.1.name=eel",
         "separation.radius=0.018"},
        {"world.edges=open vision.radius=0.05 speed.max=0.003 steering.strength=0.00012 separation.weight=0",
         "separation.radius=0.018"},
        {"world.width=100 world.height=100 vision.radius=2 separation.radius=0.72 speed.max=10 dt=0.02 "
         "steering.strength=30 predators.count=1 predators.eat=true",
         "reference_dt=0.02 predators.catch_radius=0.24"},
        {"model=blend speed.max=150 dt=0.02", "reference_dt=0.02"},
        {"model=reynolds speed.max=150 steering.max_force=300 dt=0.02 obstacles.layout=rocks",
         "reference_dt=0.02"},
        {"speed.max=0.15 steering.strength=0.0003 dt=20", "reference_dt=20"},
        {"world.width=8e5 world.height=6e5 vision.radius=5e4 speed.max=3000",
         "separation.radius=18000 steering.strength=120"},
        {"model=unit world.edges=wrap world.width=0.8 world.height=0.6 vision.radius=0.05 speed.max=0.003 "
         "separation.radius=0.014",
         "separation.weight=0.0005 alignment.weight=0.0006 cohesion.weight=0.00015"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        volery_scene *scene = scene_with(cases[index][0]);
        volery_error error;
        assert_string_equal(advice_in(volery_scene_check(scene, &error), &error), cases[index][1]);
        assert_int_equal(volery_create(scene, &(volery_world *){NULL}, NULL), VOLERY_BAD_INPUT);
        set_all(scene, "%s", cases[index][1]);
        volery_world *world = world_from(scene);
        fly(world, 10);
        volery_destroy(world);
    }
    (void)state;
}

static void idle_defaults_given_values_and_experiments_pass(void **state) {
    static const char *const cases[] = {
        METRES "predators.count=1",
        METRES "predators.eat=true",
        METRES "predators.count=1 predators.eat=true predators.catch_radius=6",
        METRES "obstacles.list.0.shape=box obstacles.list.0.width=0.1 obstacles.list.0.height=0.1",
        "vision.radius=1 predators.count=1 predators.eat=true",
        "vision.radius=1e9 world.width=1e6 world.height=1e6",
        "speed.max=0.1",
        "model=blend dt=0.02 predators.count=1",
        "model=blend speed.max=150 dt=0.02 format=1",
        "model=blend speed.max=150 dt=0.02 reference_dt=1",
        "model=reynolds speed.max=150 steering.max_force=300 dt=0.02",
        "vision.radius=2 separation.radius=1 obstacles.list=1",
        "world.height=5",
        "count=0 world.width=0.8 world.height=0.6"};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        volery_world *world = world_from(scene_with(cases[index]));
        fly(world, 2);
        volery_destroy(world);
    }
    (void)state;
}

static void feature_that_is_switched_on_in_flight_is_checked(void **state) {
    for (int recording = 0; recording < 2; recording++) {
        volery_world *world = world_from(scene_with(METRES "predators.count=1"));
        volery_record(world, recording);
        volery_error error;
        assert_string_equal(advice_in(volery_set(world, "predators.eat", "true", &error), &error),
                            "predators.catch_radius=0.006");
        expect_command(world, "set key=predators.catch_radius value=0.006");
        assert_int_equal(volery_set(world, "predators.eat", "true", NULL), VOLERY_OK);
        volery_destroy(world);
    }
    (void)state;
}

static void placed_boids_may_be_measured_but_not_flown(void **state) {
    volery_world *world =
        world_from(scene_with("count=0 world.width=0.8 world.height=0.6 vision.radius=0.05"));
    const volery_boid boids[] = {boid_of(0, (vector){{0.1, 0.1}}, (vector){{0.003}}),
                                 boid_of(1, (vector){{0.2, 0.1}}, (vector){{0.003}})};
    place(world, boids, 2);
    expect_near(measure(world, "nearest_neighbor"), 0.1, 1e-7);
    volery_error error;
    assert_non_null(strstr(advice_in(volery_step(world, &error), &error), "separation.radius=0.018"));
    volery_destroy(world);
    (void)state;
}

static void placed_boids_are_checked_against_the_timeline(void **state) {
    volery_world *world = world_from(
        scene_with(METRES "count=0 predators.eat=true timeline.0.step=9 timeline.0.action=add_predator"));
    const volery_boid boid = boid_of(0, (vector){{0.1, 0.1}}, (vector){{0.003}});
    place(world, &boid, 1);
    volery_error error;
    assert_string_equal(advice_in(volery_step(world, &error), &error), "predators.catch_radius=0.006");
    volery_destroy(world);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_that_takes_effect_is_named_with_a_value_that_fits),
        cmocka_unit_test(idle_defaults_given_values_and_experiments_pass),
        cmocka_unit_test(feature_that_is_switched_on_in_flight_is_checked),
        cmocka_unit_test(placed_boids_may_be_measured_but_not_flown),
        cmocka_unit_test(placed_boids_are_checked_against_the_timeline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
