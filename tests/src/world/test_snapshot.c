/* Rolling back: a restored world is the world that a checkpoint of that moment would give, with no
 * allocation. */
#include "support/counting_allocator.h"
#include "support/rich_scene.h"

#include <stdlib.h>
#include <string.h>

static volery_snapshot *snapshot_of(volery_world *world) {
    volery_snapshot *snapshot = NULL;
    assert_int_equal(volery_snapshot_create(world, &snapshot, NULL), VOLERY_OK);
    return snapshot;
}

static void restore(const volery_snapshot *snapshot) {
    assert_int_equal(volery_snapshot_restore(snapshot, NULL), VOLERY_OK);
}

/* Some are refused in some states, which must leave no trace either. */
static void disturb(volery_world *world, generator *rng) {
    static const char *const commands[] = {"add_boids x=30 y=40 count=25 vx=1",
                                           "erase_boids x=50 y=50 radius=12",
                                           "set_boid id=3 x=20 vy=1",
                                           "add_predator",
                                           "remove_predator x=50 y=50 radius=100",
                                           "add_obstacle x=70 y=20 radius=4",
                                           "add_obstacle x=25 y=80 radius=3",
                                           "remove_obstacles x=70 y=20 radius=5",
                                           "add_influence x=10 y=10 radius=30",
                                           "remove_influences x=10 y=10",
                                           "scare x=40 y=40",
                                           "set key=obstacles.list.0.x value=60 over=7",
                                           "set key=obstacles.list.1.y value=33",
                                           "set key=obstacles.list value=1",
                                           "set key=obstacles.layout value=none",
                                           "set key=leaders.0.path value=[[10,10],[90,90]]",
                                           "set key=leaders.0.path value=[[20,80],[80,20],[50,50]]",
                                           "set key=world.edges value=bounce",
                                           "set key=world.edges value=open",
                                           "set key=steering.reaction_time value=3",
                                           "set key=steering.reaction_time value=0",
                                           "set key=perch.share value=0.5",
                                           "set key=influences.0.path value=[[10,50],[90,50]]",
                                           "set key=influences.0.kind value=path",
                                           "set key=influences.0.targets value=[[30,30],[60,30],[45,70]]",
                                           "set key=influences.0.kind value=shape",
                                           "set key=dt value=0.5",
                                           "set key=count value=30 over=5"};
    const size_t count = COUNT_OF(commands);
    (void)command(world, commands[(size_t)uniform(rng, 0, (double)count - 0.001)], NULL);
    (void)volery_step(world, NULL);
}

static void any_snapshot_flies_on_as_its_checkpoint_does(void **state) {
    enum { SLOTS = 4 };
    counting_allocator counter;
    volery_world *world = world_from(rich_scene(*state, start_counting(&counter)));
    volery_snapshot *snapshots[SLOTS];
    saved checkpoints[SLOTS];
    for (int slot = 0; slot < SLOTS; slot++)
        snapshots[slot] = snapshot_of(world), checkpoints[slot] = save(world);
    generator rng = {7};
    for (int round = 0; round < 32; round++) {
        for (int change = 0; change < 3; change++) disturb(world, &rng);
        int slot = (int)uniform(&rng, 0, SLOTS - 0.001);
        assert_int_equal(volery_snapshot_take(snapshots[slot], NULL), VOLERY_OK);
        free(checkpoints[slot].bytes);
        checkpoints[slot] = save(world);
        for (int change = 0; change < 2; change++) disturb(world, &rng);

        slot = (int)uniform(&rng, 0, SLOTS - 0.001);
        const size_t calls = counter.calls;
        restore(snapshots[slot]);
        assert_int_equal(counter.calls, calls);
        volery_world *loaded = resume(checkpoints[slot]);
        assert_int_equal(checkpoint_digest(world), checkpoint_digest(loaded));
        for (int step = 0; step < 2; step++)
            assert_int_equal(volery_step(world, NULL), volery_step(loaded, NULL));
        assert_int_equal(volery_hash(world), volery_hash(loaded));
        volery_destroy(loaded);
    }
    for (int slot = 0; slot < SLOTS; slot++)
        volery_snapshot_destroy(snapshots[slot]), free(checkpoints[slot].bytes);
    volery_destroy(world);
    assert_int_equal(counter.held, 0);
}

static void a_frame_with_rollback_in_a_large_level_allocates_nothing(void **state) {
    only_for(*state, "proportional");
    counting_allocator counter;
    volery_scene *scene = plain_scene(*state, start_counting(&counter));
    for (int index = 0; index < 600; index++)
        set_all(scene, "obstacles.list.%d.x=%d obstacles.list.%d.y=%d obstacles.list.%d.radius=0.5", index,
                index % 25 * 4, index, index / 25 * 4, index);
    volery_world *world = world_from(scene);
    fly(world, 1);
    volery_snapshot *snapshot = snapshot_of(world);
    const size_t calls = counter.calls;
    for (int frame = 0; frame < 5; frame++) {
        assert_int_equal(volery_snapshot_take(snapshot, NULL), VOLERY_OK);
        uint64_t hashes[2];
        for (int pass = 0; pass < 2; pass++) {
            restore(snapshot);
            expect_near(volery_obstacle_at(world, 555)->position[0], 20.0 + frame, 0);
            fly(world, 1);
            assert_int_equal(volery_set_number(world, "obstacles.list.555.x", 21 + frame, NULL), VOLERY_OK);
            fly(world, 1);
            hashes[pass] = volery_hash(world);
        }
        assert_int_equal(hashes[0], hashes[1]);
    }
    assert_int_equal(counter.calls, calls);
    volery_snapshot_destroy(snapshot);
    volery_destroy(world);
}

static void forces_for_the_next_step_are_rolled_back_too(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, "count=3"), *twin = plain_world(*state, "count=3");
    const float forces[3] = {1, -2, 3};
    volery_snapshot *calm = snapshot_of(world);
    assert_int_equal(volery_add_forces(world, forces, NULL, NULL, NULL), VOLERY_OK);
    volery_snapshot *pushed = snapshot_of(world);
    fly(world, 1), fly(twin, 1);
    const uint64_t with_forces = volery_hash(world);
    assert_int_not_equal(with_forces, volery_hash(twin));
    restore(pushed), restore(calm), fly(world, 1);
    assert_int_equal(volery_hash(world), volery_hash(twin));
    restore(pushed), fly(world, 1);
    assert_int_equal(volery_hash(world), with_forces);
    volery_snapshot_destroy(calm), volery_snapshot_destroy(pushed);
    volery_destroy(world), volery_destroy(twin);
}

static void a_replay_leaves_out_the_commands_that_were_rolled_back(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, "count=20");
    volery_record(world, true);
    expect_command(world, "add_predator x=5 y=5 vx=1");
    fly(world, 2);
    volery_snapshot *early = snapshot_of(world);
    expect_command(world, "erase_boids id=4");
    fly(world, 2);
    volery_snapshot *late = snapshot_of(world);
    restore(early);
    expect_command(world, "set_boid id=4 x=1 y=2 vx=0.5");
    expect_command(world, "set_predator id=20 y=60 vx=0 vy=-1");
    fly(world, 5);
    volery_world *replayed = world_from(volery_scene_copy(volery_replay(world)));
    fly(replayed, 7);
    assert_int_equal(volery_hash(replayed), volery_hash(world));
    restore(late);
    assert_null(volery_replay(world));
    assert_false(volery_find(world, 4, &(size_t){0}));
    restore(early);
    assert_non_null(volery_replay(world));
    volery_snapshot_destroy(early), volery_snapshot_destroy(late);
    volery_destroy(world), volery_destroy(replayed);
}

static void a_snapshot_survives_failed_allocations_and_its_world(void **state) {
    only_for(*state, "proportional");
    counting_allocator counter;
    volery_world *world = world_from(rich_scene(*state, start_counting(&counter)));
    volery_snapshot *snapshot = NULL;
    for (size_t call = 1; !snapshot; call++) {
        counter.first_refused = counter.last_refused = counter.calls + call;
        const volery_status status = volery_snapshot_create(world, &snapshot, NULL);
        assert_int_equal(status, snapshot ? VOLERY_OK : VOLERY_NO_MEMORY);
    }
    counter.first_refused = counter.last_refused = 0;
    const uint64_t hash = volery_hash(world);
    expect_command(world, "add_boids x=5 y=5 count=500");
    counter.first_refused = counter.last_refused = counter.calls + 1;
    assert_int_equal(volery_snapshot_take(snapshot, NULL), VOLERY_NO_MEMORY);
    restore(snapshot);
    assert_int_equal(volery_hash(world), hash);
    volery_destroy(world);
    volery_error error;
    assert_int_equal(volery_snapshot_restore(snapshot, &error), VOLERY_BAD_INPUT);
    assert_non_null(strstr(error.message, "destroyed"));
    assert_int_equal(volery_snapshot_take(snapshot, NULL), VOLERY_BAD_INPUT);
    volery_snapshot_destroy(snapshot);
    assert_int_equal(counter.held, 0);
}

int main(void) {
    struct CMUnitTest tests[] = {cmocka_unit_test(any_snapshot_flies_on_as_its_checkpoint_does),
                                 cmocka_unit_test(a_frame_with_rollback_in_a_large_level_allocates_nothing),
                                 cmocka_unit_test(forces_for_the_next_step_are_rolled_back_too),
                                 cmocka_unit_test(a_replay_leaves_out_the_commands_that_were_rolled_back),
                                 cmocka_unit_test(a_snapshot_survives_failed_allocations_and_its_world)};
    return run_for_each_variant(tests, COUNT_OF(tests));
}
