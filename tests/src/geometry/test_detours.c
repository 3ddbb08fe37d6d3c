/* Boids reach a goal round walls, out of dead ends and through openings, and fly along a cave's walls. */
#include "support/meshes.h"
#include "support/rich_scene.h"

enum { FLOCK = 20 };

static const char *const models[] = {"proportional", "reynolds", "unit", "blend"};

/* The model's own defaults, with the flock on the left and a goal on the right. */
static volery_scene *journey(const char *model, int dimensions) {
    volery_scene *scene = volery_scene_create(NULL);
    set_all(scene, "model=%s", model);
    set_all(scene,
            "dimensions=%d count=%d start.layout=disk start.radius=40 start.x=330 influences.0.kind=goal "
            "influences.0.x=650 influences.0.radius=40",
            dimensions, FLOCK);
    return scene;
}

/* How many boids get near the goal within some steps. */
static int arrivals(volery_scene *scene, int steps) {
    volery_world *world = world_from(scene);
    const vector goal = vector_of_floats(volery_influence_at(world, 0)->position);
    bool arrived[FLOCK] = {false};
    int count = 0;
    for (int step = 0; step < steps && count < FLOCK; step++, fly(world, 1))
        for (size_t row = 0; row < FLOCK; row++) {
            const uint32_t id = volery_boids(world)->id[row];
            if (arrived[id] || length(minus(agent_position(volery_boids(world), row), goal)) > 80) continue;
            arrived[id] = true;
            count++;
        }
    volery_destroy(world);
    return count;
}

static const char *const wall = "obstacles.list.0.shape=box obstacles.list.0.width=10 "
                                "obstacles.list.0.height=200 obstacles.list.0.depth=200";

static void boids_get_round_a_wall(void **state) {
    for (size_t trial = 0; trial < 2 * COUNT_OF(models); trial++) {
        volery_scene *scene = journey(models[trial / 2], 2 + (int)trial % 2);
        set_all(scene, "%s", wall);
        expect(arrivals(scene, 600) == FLOCK, "trial %zu", trial);
    }
    (void)state;
}

/* From beside a long wall, its far end is seen only at a grazing angle. */
static void boids_do_not_turn_back_along_a_long_wall(void **state) {
    for (size_t trial = 0; trial < 2 * COUNT_OF(models); trial++) {
        volery_scene *scene = journey(models[trial / 2], 2);
        set_all(scene,
                "world.edges=%s start.x=430 start.y=200 influences.0.x=300 influences.0.y=340 "
                "obstacles.list.0.shape=box "
                "obstacles.list.0.y=250 obstacles.list.0.width=600 obstacles.list.0.height=10",
                trial % 2 ? "open" : "turn");
        expect(arrivals(scene, 800) == FLOCK, "trial %zu", trial);
    }
    (void)state;
}

static void format_1_heads_straight_for_the_goal(void **state) {
    volery_scene *scene = journey("blend", 2);
    set_all(scene, "format=1 %s", wall);
    assert_int_equal(arrivals(scene, 600), 0);
    (void)state;
}

static void boids_leave_a_dead_end(void **state) {
    static soup cup;
    add_box(&cup, (vector){{-110, -100, -100}}, (vector){{20, 100, 100}});
    for (int i = 0; i < 2; i++) /* its face towards the flock is left out */
        for (int k = 0; k < 9; k++) cup.corners[2 + i][k / 3][k % 3] = cup.corners[i][k / 3][k % 3];
    for (size_t trial = 0; trial < 2 * COUNT_OF(models); trial++) {
        volery_scene *scene = journey(models[trial / 2], 2 + (int)trial % 2);
        set_mesh(scene, "obstacles.list.0.file", &cup);
        set_all(scene,
                "obstacles.list.0.points=[[290,190],[430,190],[430,410],[290,410],[290,400],[420,400],[420,"
                "200],[290,200]] obstacles.list.0.shape=%s",
                trial % 2 ? "mesh" : "polygon");
        expect(arrivals(scene, 1000) == FLOCK, "trial %zu", trial);
    }
    (void)state;
}

/* The opening is off the straight way. One of 60 is less than two margins wide. */
static void expect_passage(size_t model, int dimensions, double width, double weight) {
    static soup pane;
    const double low = 110 - width / 2, high = 110 + width / 2;
    pane.count = 0;
    add_quad(&pane, (vector){{0, -310, -310}}, (vector){{0, 310 + low, 0}}, (vector){{0, 0, 620}});
    add_quad(&pane, (vector){{0, high, -310}}, (vector){{0, 310 - high, 0}}, (vector){{0, 0, 620}});
    add_quad(&pane, (vector){{0, low, -310}}, (vector){{0, width, 0}}, (vector){{0, 0, 270 + low}});
    add_quad(&pane, (vector){{0, low, high - 40}}, (vector){{0, width, 0}}, (vector){{0, 0, 350 - high}});
    volery_scene *scene = journey(models[model], dimensions);
    set_all(scene, "influences.0.weight=%g", weight);
    set_mesh(scene, "obstacles.list.0.file", &pane);
    if (dimensions == 3)
        set_all(scene, "obstacles.list.0.shape=mesh");
    else
        for (int part = 0; part < 2; part++)
            set_all(scene,
                    "obstacles.list.%d.shape=box obstacles.list.%d.width=10 obstacles.list.%d.height=800 "
                    "obstacles.list.%d.y=%g",
                    part, part, part, part, part ? 700 + high : low - 100);
    expect(arrivals(scene, 1500) == FLOCK, "%s in %dD, %g wide", models[model], dimensions, width);
}

static void boids_find_the_opening_in_a_wall(void **state) {
    for (size_t model = 0; model < COUNT_OF(models); model++)
        for (int dimensions = 2; dimensions <= 3; dimensions++) {
            expect_passage(model, dimensions, 120, 1);
            /* The first two turn too widely to aim at a narrow one, unless the goal pulls harder. */
            expect_passage(model, dimensions, 60, model < 2 ? 3 : 1);
        }
    (void)state;
}

static void boids_turn_before_the_walls_and_corners_of_a_room(void **state) {
    static soup room;
    add_box(&room, (vector){{-150, -100, -100}}, (vector){{150, 100, 100}});
    for (size_t trial = 0; trial < 2 * COUNT_OF(models); trial++) {
        volery_scene *scene = volery_scene_create(NULL);
        set_all(scene, "model=%s", models[trial / 2]);
        set_mesh(scene, "obstacles.list.0.file", &room);
        set_all(scene,
                "dimensions=3 count=%d start.layout=disk start.radius=50 obstacles.list.0.hollow=true "
                "obstacles.list.0.shape=%s obstacles.list.0.radius=100 obstacles.list.0.width=300",
                FLOCK, trial % 2 ? "mesh" : "box");
        volery_world *world = world_from(scene);
        double nearest = INFINITY, path = 0;
        for (int step = 0; step < 400; step++, fly(world, 1)) {
            path += measure(world, "mean_speed");
            for (size_t row = 0; row < FLOCK; row++)
                nearest =
                    fmin(nearest, distance_to_soup(&room, minus(agent_position(volery_boids(world), row),
                                                                (vector){{400, 300, 300}})));
        }
        expect(nearest > 2 * parameter(world, "speed.max"), "trial %zu: %g from a wall", trial, nearest);
        expect(path / 400 > 0.7 * parameter(world, "speed.max"), "trial %zu: they linger", trial);
        volery_destroy(world);
    }
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boids_get_round_a_wall),
        cmocka_unit_test(boids_do_not_turn_back_along_a_long_wall),
        cmocka_unit_test(format_1_heads_straight_for_the_goal),
        cmocka_unit_test(boids_leave_a_dead_end),
        cmocka_unit_test(boids_find_the_opening_in_a_wall),
        cmocka_unit_test(boids_turn_before_the_walls_and_corners_of_a_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
