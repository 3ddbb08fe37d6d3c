/* Nobody starts on the wrong side of a mesh or terrain, or gets through one, however fast either moves. */
#include "support/counting_allocator.h"
#include "support/meshes.h"
#include "support/rich_scene.h"

#include <string.h>

enum { MOST_AGENTS = 64 };

static const char *const edges[] = {"turn", "bounce", "open", "wrap"};
static const char *const models[] = {"proportional", "vicsek", "drone"};
static const vector centre = {{50, 50, 50}};
static soup clean, spoilt;

static volery_scene *scene_with(const char *model, const soup *mesh) {
    volery_scene *scene = plain_scene(&(test_variant){model, 3}, NULL);
    set_all(scene, "count=24 predators.count=2 world.edges=bounce obstacles.list.0.shape=mesh");
    set_mesh(scene, "obstacles.list.0.file", mesh);
    return scene;
}

/* The positions of boids and predators by id, and how many there are. */
static size_t gather(const volery_world *world, vector *positions) {
    const volery_flock *flocks[] = {volery_boids(world), volery_predators(world)};
    for (size_t kind = 0; kind < COUNT_OF(flocks); kind++)
        for (size_t row = 0; row < flocks[kind]->count; row++) {
            assert_true(flocks[kind]->id[row] < MOST_AGENTS);
            positions[flocks[kind]->id[row]] = agent_position(flocks[kind], row);
        }
    return flocks[0]->count + flocks[1]->count;
}

static size_t count_inside(const volery_world *world, const soup *solid) {
    vector positions[MOST_AGENTS];
    size_t inside = 0;
    for (size_t id = gather(world, positions); id-- > 0;)
        inside += winding_number(solid, positions[id]) > 0.5;
    return inside;
}

/* Returns the mean length of a move. A move over the seam of a torus is not checked. */
static double fly_without_crossing(volery_world *world, const soup *mesh, int steps, bool wraps) {
    vector before[MOST_AGENTS], after[MOST_AGENTS];
    const size_t count = gather(world, before);
    double sum = 0;
    for (int step = 0; step < steps; step++) {
        fly(world, 1);
        assert_true(is_valid_state(world) && gather(world, after) == count);
        for (size_t id = 0; id < count; id++) {
            const double moved = length(minus(after[id], before[id]));
            expect((wraps && moved > 50) || first_crossing(mesh, before[id], after[id]) > 1,
                   "step %d, id %zu", step, id);
            sum += moved;
            before[id] = after[id];
        }
    }
    return sum / (double)count / steps;
}

static void nobody_starts_in_a_solid_or_crosses_it(void **state) {
    for (int trial = 0; trial < 28; trial++) {
        generator rng = {(uint64_t)trial};
        const bool hollow = trial / 14, wraps = trial % 4 == 3;
        const double speed = pow(wraps ? 2.5 : 9, trial / 4 % 4), scale = pow(10, uniform(&rng, -3, 3));
        clean.count = 0;
        add_lumpy_ball(&clean, &rng, (vector){{0}}, 45 / scale);
        spoilt = clean;
        spoil(&spoilt, &rng, (flaw)(trial % FLAW_COUNT));
        const vector turn = random_point(&rng, -400, 400);
        volery_scene *scene = scene_with(models[trial % 3], &spoilt);
        set_all(scene,
                "seed=%d world.edges=%s speed.max=%g speed.min=%g obstacles.margin=%d steering.max_turn=5 "
                "influences.0.weight=30 obstacles.list.0.hollow=%s obstacles.list.0.scale=%.17g",
                trial, edges[trial % 4], speed, speed, trial / 3 % 3 * 6, hollow ? "true" : "false", scale);
        for (int axis = 0; axis < 3; axis++)
            set_all(scene, "obstacles.list.0.rotation.%c=%.17g", 'x' + axis, turn.at[axis]);
        transform(&clean, scale, turn, centre);
        transform(&spoilt, scale, turn, centre);
        volery_world *world = world_from(scene);
        expect_command(world, hollow ? "add_boids x=1 y=1 z=1 radius=1 count=4"
                                     : "add_boids x=50 y=50 z=50 radius=1 count=4");
        expect_command(world, hollow ? "add_predator x=1 y=1 z=1" : "add_predator x=50 y=50 z=50");
        expect(count_inside(world, &clean) == (hollow ? 31 : 0), "trial %d", trial);
        const double moved = fly_without_crossing(world, &spoilt, 20, wraps);
        expect(trial % 3 == 2 || moved > 0.5 * fmin(speed, 20), "trial %d: they move only by %g", trial,
               moved);
        expect(count_inside(world, &clean) == (hollow ? 31 : 0), "trial %d", trial);
        volery_destroy(world);
    }
    (void)state;
}

static void nobody_crosses_loose_sheets(void **state) {
    for (int trial = 0; trial < 9; trial++) {
        generator rng = {(uint64_t)trial};
        spoilt.count = 0;
        for (int sheet = 0; sheet < 30; sheet++)
            add_quad(&spoilt, random_point(&rng, 10, 90), random_point(&rng, -40, 40),
                     random_point(&rng, -40, 40));
        volery_scene *scene = scene_with(models[trial % 3], &spoilt);
        set_all(
            scene,
            "obstacles.list.0.x=0 obstacles.list.0.y=0 obstacles.list.0.z=0 obstacles.margin=%d speed.max=%g",
            trial % 2 * 5, 2 * pow(12, floor(trial / 3.0)));
        volery_world *world = world_from(scene);
        assert_true(fly_without_crossing(world, &spoilt, 60, false) > 0.1);
        volery_destroy(world);
    }
    (void)state;
}

static void cave_with_a_mouth_and_a_boulder_is_started_in(void **state) {
    generator rng = {1};
    static soup boulder;
    clean.count = 0;
    add_box(&clean, (vector){{-20, -20, -20}}, (vector){{20, 20, 20}});
    add_lumpy_ball(&boulder, &rng, (vector){{0}}, 18);
    for (size_t mouth = 0; mouth < 2; mouth++) {
        spoilt = clean;
        spoilt.count -= mouth;
        memcpy(spoilt.corners[spoilt.count], boulder.corners, boulder.count * sizeof *boulder.corners);
        spoilt.count += boulder.count;
        volery_scene *scene = scene_with("proportional", &spoilt);
        set_all(scene, "count=60 obstacles.list.0.hollow=true world.edges=open obstacles.list.0.x=0 "
                       "obstacles.list.0.y=0 obstacles.list.0.z=0");
        volery_world *world = world_from(scene);
        assert_int_equal(count_inside(world, &clean), 62);
        assert_int_equal(count_inside(world, &boulder), 0);
        volery_destroy(world);
    }
    (void)state;
}

static void solid_with_a_crack_is_not_started_in(void **state) {
    clean.count = 0;
    add_box(&clean, (vector){{-40, -40, -40}}, (vector){{40, 40, 40}});
    spoilt = clean;
    spoilt.corners[0][0][1] += 0.01F;
    volery_world *world = world_from(scene_with("proportional", &spoilt));
    transform(&clean, 1, (vector){{0}}, centre);
    assert_int_equal(count_inside(world, &clean), 0);
    volery_destroy(world);
    (void)state;
}

static void moving_sheet_pushes_everybody_before_it(void **state) {
    spoilt.count = 0;
    add_quad(&spoilt, (vector){{0, -200, -200}}, (vector){{0, 400, 0}}, (vector){{0, 0, 400}});
    for (int stride = 1; stride < 100; stride *= 4) {
        volery_scene *scene = scene_with("proportional", &spoilt);
        set_all(scene, "obstacles.list.0.x=-1");
        volery_world *world = world_from(scene);
        for (int x = stride; x < 90; x += stride) {
            assert_int_equal(volery_set_number(world, "obstacles.list.0.x", x, NULL), VOLERY_OK);
            fly(world, 1);
            vector positions[MOST_AGENTS];
            for (size_t id = gather(world, positions); id-- > 0;) assert_true(positions[id].at[0] > x);
        }
        volery_destroy(world);
    }
    (void)state;
}

static void tumbling_cave_keeps_its_boids_and_allocates_nothing(void **state) {
    generator rng = {3};
    static counting_allocator counter;
    clean.count = 0;
    add_lumpy_ball(&clean, &rng, (vector){{0}}, 30);
    volery_scene *scene = plain_scene(&(test_variant){"proportional", 3}, start_counting(&counter));
    set_mesh(scene, "obstacles.list.0.file", &clean);
    set_all(
        scene,
        "world.edges=open obstacles.list.0.shape=mesh obstacles.list.0.hollow=true "
        "timeline.0.key=obstacles.list.0.rotation.y "
        "timeline.0.value=400 timeline.0.over=40 timeline.0.ease=linear timeline.1.key=obstacles.list.0.x "
        "timeline.1.value=450 timeline.1.over=40 timeline.1.ease=linear");
    volery_world *world = world_from(scene);
    fly(world, 1);
    const size_t calls = counter.calls;
    for (int step = 1; step < 40; step++, fly(world, 1)) {
        spoilt = clean;
        transform(&spoilt, 1, (vector){{0, 10.0 * step, 0}}, (vector){{50 + 10.0 * step, 50, 50}});
        assert_int_equal(count_inside(world, &spoilt), 40);
    }
    assert_int_equal(counter.calls, calls);
    volery_destroy(world);
    assert_int_equal(counter.held, 0);
    (void)state;
}

enum { COLUMNS = 9, ROWS = 6 };

static vector map_point(const float *heights, int column, int row, double width, double height) {
    return (vector){{50 + width * ((double)column / (COLUMNS - 1) - 0.5),
                     5 + height * heights[row * COLUMNS + column],
                     50 + width * ((double)row / (ROWS - 1) - 0.5)}};
}

static void nobody_is_ever_under_terrain(void **state) {
    for (int trial = 0; trial < 12; trial++) {
        generator rng = {(uint64_t)trial};
        const double width = trial % 3 ? 100 : 70, height = trial % 2 ? 8 : 80;
        float heights[ROWS * COLUMNS];
        for (size_t i = 0; i < COUNT_OF(heights); i++) heights[i] = (float)uniform(&rng, 0, 1);
        spoilt.count = 0;
        for (int row = 1; row < ROWS; row++)
            for (int column = 1; column < COLUMNS; column++)
                for (int half = 0; half < 2; half++)
                    add_triangle(&spoilt, map_point(heights, column - 1, row - 1, width, height),
                                 map_point(heights, column - half, row - 1 + half, width, height),
                                 map_point(heights, column, row, width, height));
        volery_scene *scene = plain_scene(&(test_variant){"proportional", 3}, NULL);
        const char *name = NULL;
        const volery_asset map = {
            .kind = VOLERY_ASSET_HEIGHT_MAP, .heights = heights, .columns = COLUMNS, .rows = ROWS};
        assert_int_equal(volery_scene_add_asset(scene, &map, &name, NULL), VOLERY_OK);
        set_all(scene,
                "obstacles.list.0.shape=terrain obstacles.list.0.file=%s obstacles.list.0.y=5 "
                "obstacles.list.0.width=%g obstacles.list.0.depth=%g "
                "obstacles.list.0.height=%g world.edges=%s speed.max=%g obstacles.margin=%d "
                "predators.count=2 influences.0.y=-20 influences.0.weight=20",
                name, width, width, height, edges[trial % 4], 2 * pow(5, floor(trial / 4.0)), trial % 5);
        volery_world *world = world_from(scene);
        double lowest = INFINITY;
        for (int step = 0; step < 40; step++, fly(world, 1)) {
            vector at[MOST_AGENTS];
            for (size_t id = gather(world, at); id-- > 0;) {
                expect(first_crossing(&spoilt, at[id], plus(at[id], (vector){{0, 1e4, 0}})) > 1,
                       "trial %d, step %d", trial, step);
                lowest =
                    fmin(lowest, 1e4 * first_crossing(&spoilt, at[id], minus(at[id], (vector){{0, 1e4, 0}})));
            }
        }
        expect(lowest < 4, "trial %d: the ground is %g below the lowest boid", trial, lowest);
        volery_destroy(world);
    }
    (void)state;
}

static void boids_start_in_a_closed_mesh_and_on_an_open_one(void **state) {
    for (int closed = 0; closed < 2; closed++) {
        clean.count = 0;
        if (closed)
            add_ring(&clean, (vector){{0}}, 3, 1);
        else
            add_quad(&clean, (vector){{-3, 0, 0}}, (vector){{6, 1, 0}}, (vector){{0, 1, 2}});
        volery_scene *scene = plain_scene(&(test_variant){"proportional", 3}, NULL);
        set_mesh(scene, "start.file", &clean);
        set_all(scene, "count=60 start.layout=mesh start.scale=8 start.x=40");
        transform(&clean, 8, (vector){{0}}, (vector){{40, 50, 50}});
        volery_world *world = world_from(scene);
        int left = 0;
        for (size_t row = 0; row < 60; row++) {
            const vector at = agent_position(volery_boids(world), row);
            assert_true(closed ? winding_number(&clean, at) > 0.5 : distance_to_soup(&clean, at) < 1e-4);
            left += at.at[0] < 40;
        }
        assert_in_range(left, 18, 42);
        volery_destroy(world);
    }
    (void)state;
}

static void every_failed_allocation_of_a_mesh_is_survived(void **state) {
    static counting_allocator counter;
    clean.count = 0;
    add_box(&clean, (vector){{0}}, (vector){{9, 9, 9}});
    volery_scene *scene = plain_scene(&(test_variant){"proportional", 3}, start_counting(&counter));
    set_mesh(scene, "obstacles.list.0.file", &clean);
    set_all(scene, "obstacles.list.0.shape=ball");
    volery_world *world = world_from(scene);
    const uint64_t hash = volery_hash(world);
    volery_status status = VOLERY_NO_MEMORY;
    size_t refused = 0;
    while (status == VOLERY_NO_MEMORY) {
        assert_true(volery_hash(world) == hash && volery_obstacle_at(world, 0)->shape == VOLERY_SHAPE_BALL);
        counter.first_refused = counter.last_refused = counter.calls + ++refused;
        status = command(world, "set key=obstacles.list.0.shape value=mesh", NULL);
    }
    assert_true(status == VOLERY_OK && refused > 10);
    volery_destroy(world);
    assert_int_equal(counter.held, 0);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_starts_in_a_solid_or_crosses_it),
        cmocka_unit_test(nobody_crosses_loose_sheets),
        cmocka_unit_test(cave_with_a_mouth_and_a_boulder_is_started_in),
        cmocka_unit_test(solid_with_a_crack_is_not_started_in),
        cmocka_unit_test(moving_sheet_pushes_everybody_before_it),
        cmocka_unit_test(tumbling_cave_keeps_its_boids_and_allocates_nothing),
        cmocka_unit_test(nobody_is_ever_under_terrain),
        cmocka_unit_test(boids_start_in_a_closed_mesh_and_on_an_open_one),
        cmocka_unit_test(every_failed_allocation_of_a_mesh_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
