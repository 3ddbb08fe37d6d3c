/* The grid against all pairs, to the bit, in the flight and in the measures. */
#include <stdlib.h>

#include "support/flight.h"
#include "tests/src/space/use_all_pairs.h"

static const char *const edges[] = {"wrap", "turn", "bounce", "open"};

/* Flies the same world both ways. With `boids`, those replace the scene's own. */
static void expect_same(const test_variant *variant, const char *settings, const volery_boid *boids,
                        size_t count) {
    if (has_key(variant, "spin.coupling")) skip(); /* its sums are those of vicsek */
    for (size_t edge = 0; edge < COUNT_OF(edges); edge++) {
        volery_world *grid =
            plain_world(variant, "vision.angle=250 world.edges=%s %s", edges[edge], settings);
        volery_world *pairs =
            plain_world(variant, "vision.angle=250 world.edges=%s %s", edges[edge], settings);
        use_all_pairs(pairs);
        use_test_device(grid);
        if (boids) place(grid, boids, count), place(pairs, boids, count);
        for (int step = 0; step < 2; step++) {
            for (size_t i = 0; volery_measure_at(i); i++) {
                const char *key = volery_measure_at(i)->key;
                expect(measure(grid, key) == measure(pairs, key), "%s differs: %s, %s", key, edges[edge],
                       settings);
            }
            fly(grid, 1), fly(pairs, 1);
            expect(volery_hash(grid) == volery_hash(pairs), "step %d differs: %s, %s", step, edges[edge],
                   settings);
        }
        volery_destroy(grid), volery_destroy(pairs);
    }
}

static void grid_equals_all_pairs_at_any_radius(void **state) {
    expect_same(*state, "count=300 vision.radius=0.5 separation.radius=0.2", NULL, 0);
    expect_same(*state, "count=300 vision.radius=12", NULL, 0);
    expect_same(*state, "count=200 vision.radius=50 cohesion.angle=90", NULL, 0);
    /* Its zones must lie round one another. */
    if (has_key(*state, "couzin.sums")) {
        expect_same(*state, "count=200 separation.radius=2 alignment.radius=21 cohesion.radius=1e9", NULL, 0);
        return;
    }
    expect_same(*state, "count=300 vision.radius=8 separation.radius=21 alignment.radius=15", NULL, 0);
    expect_same(*state, "count=200 vision.radius=33.3333 separation.radius=25", NULL, 0);
    expect_same(*state, "count=200 vision.radius=1e9 separation.radius=1000", NULL, 0);
}

static void grid_equals_all_pairs_in_any_shape_of_world(void **state) {
    expect_same(*state, "count=300 world.width=3 world.height=4000", NULL, 0);
    expect_same(*state, "count=300 world.width=4000 world.height=3 world.depth=7", NULL, 0);
    expect_same(*state, "count=300 world.width=20 world.height=20 world.depth=9000", NULL, 0);
}

static void grid_equals_all_pairs_in_a_living_world(void **state) {
    expect_same(*state, "count=250 neighbors.rule=nearest", NULL, 0);
    expect_same(*state, "count=250 neighbors.rule=nearest neighbors.k=20 vision.angle=40 start.layout=ring",
                NULL, 0);
    expect_same(*state, "count=250 neighbors.rule=nearest vision.angle=100", NULL, 0);
    expect_same(*state, "count=600 neighbors.rule=nearest neighbors.k=64", NULL, 0);
    expect_same(*state,
                "count=250 species.1.vision.radius=25 relations.0.avoid=true variation.vision_radius=0.5 "
                "predators.count=9 predators.eat=true",
                NULL, 0);
    expect_same(*state, "count=250 relations.0.align=false", NULL, 0);
    expect_same(*state, "count=250 relations.0.join=false", NULL, 0);
}

static void grid_equals_all_pairs_past_one_batch(void **state) {
    only_for(*state, "proportional blend couzin drone");
    expect_same(*state, "count=1100 start.layout=disk start.radius=2", NULL, 0);
}

/* Far from zero a float is coarse, so many pairs lie within rounding of the radius. The rows fold, too. */
static void grid_equals_all_pairs_for_clumps_in_a_vast_world(void **state) {
    enum { COUNT = 360, CLUMPS = 4 };
    static const double side = 500000, corners[CLUMPS] = {0, 499990, 250000, 131070};
    static volery_boid boids[COUNT];
    generator dice = {7};
    for (uint32_t i = 0; i < COUNT; i++) {
        vector position;
        for (uint32_t axis = 0; axis < 3; axis++)
            position.at[axis] =
                fmod(corners[(i + axis * (i / CLUMPS % 2)) % CLUMPS] + uniform(&dice, 0, 20), side);
        boids[i] = boid_of(i, position, random_direction(&dice, ((const test_variant *)*state)->dimensions));
    }
    expect_same(*state, "world.width=500000 world.height=500000 world.depth=500000", boids, COUNT);
    expect_same(*state, "world.width=500000 world.height=500000 world.depth=500000 neighbors.rule=nearest",
                boids, COUNT);
}

/* Whole-number places put many pairs exactly on a radius, on a row's edge, and on one spot. */
static void grid_equals_all_pairs_on_a_lattice(void **state) {
    enum { COUNT = 400 };
    static volery_boid boids[COUNT];
    generator dice = {11};
    for (uint32_t i = 0; i < COUNT; i++) {
        vector position, velocity = {{0}};
        for (int axis = 0; axis < 3; axis++) position.at[axis] = 5 * floor(uniform(&dice, 0, 9));
        velocity.at[i % 2] = i % 3;
        boids[i] = boid_of(COUNT - i, position, velocity);
    }
    expect_same(*state, "world.width=40 world.height=40 world.depth=40 separation.radius=5.000001", boids,
                COUNT);
    expect_same(*state, "world.width=40 world.height=40 world.depth=40 neighbors.rule=nearest", boids, COUNT);
}

int main(int count, char **arguments) {
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    struct CMUnitTest tests[] = {
        cmocka_unit_test(grid_equals_all_pairs_at_any_radius),
        cmocka_unit_test(grid_equals_all_pairs_in_any_shape_of_world),
        cmocka_unit_test(grid_equals_all_pairs_in_a_living_world),
        cmocka_unit_test(grid_equals_all_pairs_past_one_batch),
        cmocka_unit_test(grid_equals_all_pairs_for_clumps_in_a_vast_world),
        cmocka_unit_test(grid_equals_all_pairs_on_a_lattice),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
