/* Turned, scaled and hollow shapes and polygons hold boids on their side, and bad ones are refused. */
#include "support/meshes.h"
#include "support/rich_scene.h"

#include <string.h>

static const char *const edges[] = {"wrap", "turn", "bounce", "open"};
static const char *const shapes[] = {"ball", "box", "pillar", "polygon"};

/* How far a point is outside the shape of the test below, in that shape's own frame. */
static double outside_by(int shape, int dimensions, vector turn, vector point) {
    static soup axes;
    axes.count = 0;
    add_triangle(&axes, (vector){{1, 0, 0}}, (vector){{0, 1, 0}}, (vector){{0, 0, 1}});
    transform(&axes, 1, turn, (vector){{0}});
    const vector offset = minus(point, (vector){{50, 50, dimensions == 3 ? 50 : 0}});
    double own[3];
    for (int k = 0; k < 3; k++) own[k] = dot(offset, vector_of_floats(axes.corners[0][k])) / 2;
    const double box = fmax(fmax(fabs(own[0]) - 15, fabs(own[1]) - 8), fabs(own[2]) - 11);
    if (shape == 3) return fmax(box, fmin(5 - fabs(own[0]), own[1])); /* with a notch */
    if (shape == 1) return box;
    return (shape == 2 && dimensions == 3 ? hypot(own[0], own[2]) : length(offset) / 2) - 12;
}

static void everybody_stays_on_the_right_side(void **state) {
    only_for(*state, "proportional vicsek drone");
    const int dimensions = ((const test_variant *)*state)->dimensions;
    for (int trial = 0; trial < 32; trial++) {
        generator rng = {(uint64_t)trial};
        const int shape = trial % 4;
        const bool hollow = trial / 4 % 2;
        if (shape == 3 && dimensions == 3) continue;
        const double speed = pow(9, (int)uniform(&rng, 0, 4));
        vector turn = random_point(&rng, -180, 180);
        volery_scene *scene = plain_scene(*state, NULL);
        set_all(scene,
                "seed=%d count=20 world.edges=%s speed.max=%g speed.min=%g obstacles.margin=%d "
                "predators.count=2 steering.max_turn=5 influences.0.weight=%d",
                trial, edges[trial / 8], speed, speed, trial % 3 * 6, hollow ? -30 : 30);
        set_all(scene,
                "obstacles.list.0.shape=%s obstacles.list.0.hollow=%s obstacles.list.0.scale=2 "
                "obstacles.list.0.radius=12 obstacles.list.0.x=50 obstacles.list.0.y=50 "
                "obstacles.list.0.width=30 obstacles.list.0.height=16 obstacles.list.0.depth=22",
                shapes[shape], hollow ? "true" : "false");
        set_all(scene, "obstacles.list.0.points=[[-15,-8],[15,-8],[15,8],[5,8],[5,0],[-5,0],[-5,8],[-15,8]]");
        for (int axis = 0; axis < 3; axis++)
            set_all(scene, "obstacles.list.0.rotation.%c=%.17g", 'x' + axis, turn.at[axis]);
        if (dimensions == 2) turn.at[0] = turn.at[1] = 0;
        volery_world *world = world_from(scene);
        for (int step = 0; step < 25; step++, fly(world, 1)) {
            assert_true(is_valid_state(world));
            for (size_t row = 0; row < 22; row++) {
                const vector at = row < 20 ? agent_position(volery_boids(world), row)
                                           : agent_position(volery_predators(world), row - 20);
                expect((outside_by(shape, dimensions, turn, at) < 0) == hollow, "trial %d, step %d", trial,
                       step);
            }
        }
        volery_destroy(world);
    }
}

static void plane_turns_and_turns_over(void **state) {
    volery_world *world =
        plain_world(*state, "world.edges=bounce obstacles.list.0.shape=plane obstacles.list.0.direction.x=1 "
                            "obstacles.list.0.rotation.z=90 obstacles.list.0.hollow=true");
    fly(world, 20);
    for (size_t row = 0; row < 40; row++) assert_true(agent_position(volery_boids(world), row).at[1] < 50);
    volery_destroy(world);
}

static void tiny_tank_is_found_and_filled(void **state) {
    volery_world *world =
        plain_world(*state, "obstacles.list.0.hollow=true obstacles.list.0.radius=0.5 obstacles.list.0.x=7");
    const vector tank = vector_of_floats(volery_obstacle_at(world, 0)->position);
    int near_wall = 0;
    for (size_t row = 0; row < 40; row++) {
        const double distance = length(minus(agent_position(volery_boids(world), row), tank));
        assert_true(distance < 0.5);
        near_wall += distance > 0.49;
    }
    assert_true(near_wall < 10);
    volery_destroy(world);
}

/* Far boids share a vector with near ones, and a stride of over half a lap rounds differently in legs. */
static void shape_wider_than_its_torus_flies_alike_on_every_instruction_set(void **state) {
    uint64_t expected = 0;
    for (size_t set = 0; volery_simd_at(set) != NULL; set++) {
        volery_world *world = plain_world(
            &(test_variant){"proportional", 2},
            "count=100 world.width=6 world.height=3000 speed.min=4 speed.max=5 obstacles.margin=10 "
            "obstacles.list.0.shape=box obstacles.list.0.width=20 obstacles.list.0.height=4 "
            "obstacles.list.0.rotation.z=30");
        assert_int_equal(volery_use_simd(world, volery_simd_at(set), NULL), VOLERY_OK);
        fly(world, 50);
        if (set == 0) expected = volery_hash(world);
        expect(volery_hash(world) == expected, "the hash differs with %s", volery_simd_at(set));
        volery_destroy(world);
    }
    (void)state;
}

static void expect_refusal(int dimensions, const soup *mesh, const char *settings, const char *words) {
    volery_scene *scene = plain_scene(&(test_variant){"proportional", dimensions}, NULL);
    if (mesh) set_mesh(scene, "obstacles.list.0.file", mesh);
    set_all(scene, "world.edges=turn %s", settings);
    volery_error error = {0};
    assert_int_equal(volery_scene_check(scene, &error), VOLERY_BAD_INPUT);
    expect(strstr(error.message, words), "%s", error.message);
    volery_scene_destroy(scene);
}

static void unused_start_mesh_is_refused(void **state) {
    static soup sheet;
    add_quad(&sheet, (vector){{0}}, (vector){{9, 1, 0}}, (vector){{0, 1, 9}});
    volery_scene *scene = volery_scene_create(NULL);
    set_all(scene, "dimensions=3");
    set_mesh(scene, "start.file", &sheet);
    volery_error error = {0};
    assert_int_equal(volery_scene_check(scene, &error), VOLERY_BAD_INPUT);
    expect(strstr(error.message, "set start.layout to mesh"), "%s", error.message);
    set_all(scene, "start.layout=mesh");
    expect(volery_scene_check(scene, &error) == VOLERY_OK, "%s", error.message);
    volery_scene_destroy(scene);
    (void)state;
}

static void bad_shapes_are_refused_by_name(void **state) {
    static soup sheet, point;
    add_quad(&sheet, (vector){{0}}, (vector){{9, 1, 0}}, (vector){{0, 1, 9}});
    add_quad(&point, (vector){{0}}, (vector){{0}}, (vector){{0}});
    expect_refusal(3, NULL, "obstacles.list.0.shape=mesh", "obstacles.list.0.file must name a mesh");
    expect_refusal(3, &sheet, "", "set obstacles.list.0.shape to mesh or terrain");
    expect_refusal(2, NULL, "influences.0.path=[[0,0],[9,9]]", "set influences.0.kind to path");
    expect_refusal(3, NULL, "start.layout=mesh", "start.file must name a mesh");
    expect_refusal(2, &sheet, "obstacles.list.0.shape=mesh", "in 2D use a polygon");
    expect_refusal(3, &sheet, "obstacles.list.0.shape=terrain", "it must be a height map");
    expect_refusal(3, &point, "obstacles.list.0.shape=mesh",
                   "obstacles.list.0.file: the mesh has no surface");
    expect_refusal(3, &sheet, "obstacles.list.0.shape=mesh obstacles.list.0.hollow=true", "its mesh is open");
    expect_refusal(3, NULL, "obstacles.list.0.shape=polygon", "in 3D use a mesh");
    expect_refusal(2, NULL, "obstacles.list.0.shape=polygon obstacles.list.0.points=[[0,0],[1,1]]",
                   "at least 3 corners");
    expect_refusal(2, NULL, "obstacles.list.0.shape=polygon obstacles.list.0.points=[[0,0],[1,1,1],[2,0]]",
                   "point 2");
    expect_refusal(2, NULL,
                   "obstacles.list.0.shape=polygon obstacles.list.0.points=[[0,0],[1,1],[2,2]] "
                   "obstacles.list.0.hollow=true",
                   "no room inside");
    expect_refusal(2, NULL, "obstacles.list.0.hollow=true obstacles.list.0.radius=0",
                   "obstacles.list.0 is hollow, but has no room");
    expect_refusal(2, NULL, "obstacles.list.0.hollow=true obstacles.list.0.x=500",
                   "move it into the world's box");
    expect_refusal(2, NULL,
                   "obstacles.list.0.hollow=true obstacles.list.0.x=0 obstacles.list.1.hollow=true "
                   "obstacles.list.1.x=99",
                   "make them overlap");
    (void)state;
}

static void refused_change_leaves_the_world_as_it_was(void **state) {
    const char *const tank = "world.edges=bounce obstacles.list.0.hollow=true obstacles.list.0.radius=20";
    volery_world *world = plain_world(*state, "%s", tank), *twin = plain_world(*state, "%s", tank);
    static const char *const changes[] = {
        "set key=obstacles.list.0.radius value=0", "set key=obstacles.list.0.x value=-500",
        "set key=obstacles.list.0.shape value=mesh", "add_obstacle x=50 y=50 z=50 radius=25"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_int_equal(command(world, changes[i], NULL), VOLERY_BAD_INPUT);
        fly(world, 3);
        fly(twin, 3);
        assert_true(checkpoint_digest(world) == checkpoint_digest(twin));
    }
    volery_destroy(world);
    volery_destroy(twin);
}

int main(void) {
    const struct CMUnitTest once[] = {
        cmocka_unit_test(shape_wider_than_its_torus_flies_alike_on_every_instruction_set),
        cmocka_unit_test(unused_start_mesh_is_refused), cmocka_unit_test(bad_shapes_are_refused_by_name)};
    struct CMUnitTest tests[] = {
        cmocka_unit_test(everybody_stays_on_the_right_side),
        cmocka_unit_test(plane_turns_and_turns_over),
        cmocka_unit_test(tiny_tank_is_found_and_filled),
        cmocka_unit_test(refused_change_leaves_the_world_as_it_was),
    };
    return cmocka_run_group_tests(once, NULL, NULL) + run_for_each_variant(tests, COUNT_OF(tests));
}
