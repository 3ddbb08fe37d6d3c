/* What crosses between the host and a device, and what happens when a device fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/counting_allocator.h"
#include "support/rich_scene.h"
#include "tests/src/opencl/spy.h"

static volery_device *device;
static volery_error error;

static int open_device(void **state) {
    expect(volery_device_open("opencl", NULL, &device, &error) == VOLERY_OK, "%s", error.message);
    spy_on(device);
    (void)state;
    return 0;
}

static int close_device(void **state) {
    assert_int_equal(volery_device_memory_used(device), 0);
    volery_device_close(device);
    (void)state;
    return 0;
}

/* The default scene's kernels are those of the self-test, so they are built already. */
static volery_world *world_on(volery_device *where, const volery_allocator *allocator, const char *settings) {
    volery_scene *scene = volery_scene_create(allocator);
    set_all(scene, "%s", settings);
    volery_world *world = world_from(scene);
    expect(volery_use_device(world, where, &error) == VOLERY_OK, "%s", error.message);
    return world;
}

static uint64_t hash_on_cpu(const char *settings, int steps) {
    volery_world *world = world_on(NULL, NULL, settings);
    fly(world, steps);
    const uint64_t hash = volery_hash(world);
    volery_destroy(world);
    return hash;
}

static void expect_error(volery_status status, volery_status wanted, const char *words) {
    expect(status == wanted && strstr(error.message, words), "status %d: %s", (int)status, error.message);
}

static void the_flock_stays_on_the_device_until_it_is_read(void **state) {
    enum { COLUMN = 50000 * 4, STEPS = 5 };
    static const char settings[] = "count=50000 world.width=9000 world.height=9000";
    counting_allocator counter;
    volery_world *world = world_on(device, start_counting(&counter), settings);
    fly(world, 2);
    const size_t allocations = counter.calls;
    memset(&spy, 0, sizeof spy);
    fly(world, STEPS);
    assert_int_equal(counter.calls, allocations);
    assert_int_equal(spy.buffers, 0);
    assert_int_equal(spy.launches / STEPS, 6);
    assert_true(spy.bytes < STEPS * COLUMN / 10);

    volery_world *twin = world_on(NULL, NULL, settings);
    fly(twin, 2 + STEPS);
    spy.bytes = 0;
    assert_int_equal(volery_hash(world), volery_hash(twin));
    assert_int_equal(volery_boid_count(world), 50000);
    for (size_t i = 0; volery_measure_at(i); i++)
        expect(measure(world, volery_measure_at(i)->key) == measure(twin, volery_measure_at(i)->key),
               "%s differs", volery_measure_at(i)->key);
    assert_true(spy.bytes < COLUMN / 2);

    spy.bytes = 0;
    assert_int_equal(checkpoint_digest(world), checkpoint_digest(twin));
    (void)volery_boids(world);
    assert_int_equal(spy.bytes, (size_t)5 * COLUMN);
    fly(world, 1);
    assert_true(spy.bytes < (size_t)6 * COLUMN); /* what was only read is not sent again */
    volery_destroy(world), volery_destroy(twin);
    (void)state;
}

static uint64_t play_a_game(volery_device *where) {
    static const char *const commands[] = {"add_boids x=100 y=100 count=300",
                                           "erase_boids x=400 y=300 radius=150",
                                           "set key=world.edges value=open", "set key=count value=90"};
    volery_world *world = world_on(where, NULL, "predators.count=3 predators.eat=true");
    volery_snapshot *snapshot = NULL;
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fly(world, 9);
        assert_int_equal(volery_snapshot_create(world, &snapshot, &error), VOLERY_OK);
        fly(world, 9);
        digest = 31 * digest + volery_hash(world);
        assert_int_equal(volery_snapshot_restore(snapshot, &error), VOLERY_OK);
        volery_snapshot_destroy(snapshot);
        fly(world, 2);
        expect_command(world, commands[i]);
        fly(world, 2);
        const uint32_t id = (uint32_t)volery_boid_count(world) / 2;
        size_t row = 0;
        if (volery_find(world, id, &row))
            digest += (uint64_t)llround(
                1e9 * (explain(world, id)->next_velocity[0] + (double)volery_boids(world)->position[0][row]));
    }
    digest += checkpoint_digest(world);
    volery_destroy(world);
    return digest;
}

static void commands_snapshots_and_queries_give_what_the_cpu_gives(void **state) {
    assert_int_equal(play_a_game(device), play_a_game(NULL));
    (void)state;
}

/* The boids come back at step 3. Every later call of the driver is made to fail in turn. */
static void a_lost_device_leaves_the_world_at_the_last_step_that_came_back(void **state) {
    static const char settings[] = "predators.count=2 predators.eat=true";
    const uint64_t at_three = hash_on_cpu(settings, 3), at_ten = hash_on_cpu(settings, 10);
    size_t call = 1;
    for (;; call++) {
        volery_world *world = world_on(device, NULL, settings);
        fly(world, 3);
        (void)volery_boids(world);
        spy.calls = 0, spy.failing_call = call;
        for (int step = 0; step < 2; step++) (void)volery_step(world, NULL), (void)volery_hash(world);
        double value = 0;
        (void)volery_measure(world, "polarization", &value, NULL);
        (void)volery_boids(world);
        spy.failing_call = 0;
        const bool reached = spy.calls >= call;
        if (reached) {
            expect_error(volery_step(world, &error), VOLERY_DEVICE_FAILED, "as it was at step 3,");
            assert_int_equal(volery_step_count(world), 3);
            assert_int_equal(volery_hash(world), at_three);
            assert_int_equal(volery_use_device(world, call % 2 ? device : NULL, &error), VOLERY_OK);
            fly(world, 7);
            assert_int_equal(volery_hash(world), at_ten);
        }
        volery_destroy(world);
        if (!reached) break;
    }
    assert_true(call > 20);
    (void)state;
}

static void too_little_memory_is_reported_before_anybody_moves(void **state) {
    volery_world *world = world_on(device, NULL, "count=5000");
    pretend_memory(device, 100000);
    expect_error(volery_step(world, &error), VOLERY_NO_MEMORY, "too little memory for 5000 boids");
    pretend_memory(device, 1000000000);
    spy.full = true;
    expect_error(volery_step(world, &error), VOLERY_NO_MEMORY, "ran out of memory");
    spy.full = false;
    fly(world, 2);
    assert_int_equal(volery_hash(world), hash_on_cpu("count=5000", 2));
    volery_destroy(world);
    (void)state;
}

static void a_failed_build_is_reported_and_loses_nothing(void **state) {
    volery_world *world = world_on(device, NULL, "");
    fly(world, 4);
    spy.old_text = "#define ON_DEVICE 1", spy.new_text = "#error a broken compiler\n#include <missing>";
    expect_command(world, "set key=neighbors.rule value=nearest");
    expect_error(volery_step(world, &error), VOLERY_DEVICE_FAILED, "could not build the kernels");
    assert_non_null(strstr(error.message, "a broken compiler"));
    assert_int_equal(volery_step_count(world), 4);
    assert_int_equal(volery_hash(world), hash_on_cpu("", 4));
    volery_destroy(world);
    (void)state;
}

static void expect_inexact(const char *old_text, const char *new_text, const char *reason) {
    spy.old_text = old_text, spy.new_text = new_text;
    expect_error(test_again(device, &error), VOLERY_DEVICE_FAILED, reason);
}

static void the_self_test_refuses_each_kind_of_inexact_device(void **state) {
    static const char probe[] = "own[kind] = probe_arithmetic(kind, a, b, c);";
    expect_inexact(probe, "own[kind] = fma(a, b, c);", "fuses");
    expect_inexact(probe,
                   "own[kind] = kind == PROBE_QUOTIENT ? a * (1 / b) : probe_arithmetic(kind, a, b, c);",
                   "divisions");
    expect_inexact(probe, "own[kind] = kind == PROBE_ROOT ? a / sqrt(a) : probe_arithmetic(kind, a, b, c);",
                   "roots");
    expect_inexact(probe, "own[kind] = kind == PROBE_DENORMAL ? 0 : probe_arithmetic(kind, a, b, c);",
                   "denormal");
    expect_inexact("ranks[row] = atomic_inc(", "agents.id[row]++, ranks[row] = atomic_inc(", "another hash");
    (void)state;
}

static void add_nothing(void *user, const volery_flock *boids, size_t row, const volery_neighbor *neighbors,
                        size_t count, float force[3]) {
    force[0] = 0;
    (void)user, (void)boids, (void)row, (void)neighbors, (void)count;
}

static void what_a_device_cannot_fly_is_refused_in_mid_flight_too(void **state) {
    volery_world *world = world_on(device, NULL, "");
    fly(world, 4);
    assert_int_equal(volery_use_rule(world, add_nothing, NULL, 10, 360, &error), VOLERY_OK);
    expect_error(volery_step(world, &error), VOLERY_BAD_INPUT, "cannot call a rule of your own");
    assert_int_equal(volery_hash(world), hash_on_cpu("", 4));
    volery_destroy(world);
    (void)state;
}

int main(int count, char **arguments) {
    (count > 1 ? cmocka_set_test_filter : cmocka_set_skip_filter)(count > 1 ? arguments[1]
                                                                            : "the_self_test*");
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_device, close_device)
    const struct CMUnitTest tests[] = {
        TEST(the_flock_stays_on_the_device_until_it_is_read),
        TEST(commands_snapshots_and_queries_give_what_the_cpu_gives),
        TEST(a_lost_device_leaves_the_world_at_the_last_step_that_came_back),
        TEST(too_little_memory_is_reported_before_anybody_moves),
        TEST(a_failed_build_is_reported_and_loses_nothing),
        TEST(the_self_test_refuses_each_kind_of_inexact_device),
        TEST(what_a_device_cannot_fly_is_refused_in_mid_flight_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
