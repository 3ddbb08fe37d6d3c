/* Boids land, sit apart, and leave; and directed flight resumes from a checkpoint. */
#include "support/counting_allocator.h"
#include "support/rich_scene.h"

#include <stdlib.h>
#include <string.h>

#include <volery/assets.h>
#include <volery/snapshot.h>

/* A table whose top is at y = 30, from 10 to 90 along x. */
#define TABLE                                                                                                \
    "world.edges=turn obstacles.list.0.shape=box obstacles.list.0.y=25 obstacles.list.0.width=80 "           \
    "obstacles.list.0.height=10 obstacles.list.0.depth=20 perch.spacing=1 perch.stagger=60 "

static int count_of(const volery_world *world, volery_behavior behavior) {
    const volery_flock *flock = volery_boids(world);
    int count = 0;
    for (size_t row = 0; row < flock->count; row++)
        count += (flock->behavior ? flock->behavior[row] : 0) == (uint32_t)behavior;
    return count;
}

static int perched(const volery_world *world) { return count_of(world, VOLERY_BEHAVIOR_PERCHED); }

static bool sits(const volery_world *world, size_t row) {
    return volery_boids(world)->behavior[row] == VOLERY_BEHAVIOR_PERCHED;
}

static void expect_sitting_apart(const volery_world *world, double spacing) {
    for (size_t row = 0; row < volery_boids(world)->count; row++) {
        if (!sits(world, row)) continue;
        const volery_boid boid = boid_in_row(world, row);
        expect_near(length(vector_of(boid.velocity)), 0, 0);
        for (size_t other = 0; other < row; other++) {
            const double apart =
                length(minus(vector_of(boid.position), vector_of(boid_in_row(world, other).position)));
            expect(!sits(world, other) || apart > 0.9999 * spacing, "two sit %g apart", apart);
        }
    }
}

static void boids_slow_down_and_sit_still_on_top(void **state) {
    volery_world *world = plain_world(*state, TABLE "perch.share=1");
    for (int step = 0; step < 1500 && perched(world) < 40; step++) {
        volery_boid before[40];
        for (uint32_t id = 0; id < 40; id++) before[id] = boid_with_id(world, id);
        fly(world, 1);
        for (size_t row = 0; row < 40; row++) {
            const volery_boid boid = boid_in_row(world, row);
            if (!sits(world, row)) continue;
            expect_near(length(vector_of(before[boid.id].velocity)), 0, 0.3);
            expect_near(length(minus(vector_of(before[boid.id].position), vector_of(boid.position))), 0,
                        0.15);
        }
    }
    assert_int_equal(perched(world), 40);
    expect_sitting_apart(world, 1);
    const vector seat = position_of(world, 7);
    fly(world, 30);
    expect_near(length(minus(position_of(world, 7), seat)), 0, 0);
    for (uint32_t id = 0; id < 40; id++) expect_near(position_of(world, id).at[1], 30.25, 0.01);
    volery_destroy(world);
}

static void the_share_decides_how_many_sit_and_they_leave_one_by_one(void **state) {
    volery_world *world = plain_world(*state, TABLE "perch.share=1 start.perched=true");
    assert_int_equal(perched(world), 40);
    expect_sitting_apart(world, 1);
    expect_command(world, "set key=perch.share value=0.25");
    for (int step = 0; step < 61; step++) {
        const int before = perched(world);
        fly(world, 1);
        expect(before - perched(world) <= 4, "%d left at once", before - perched(world));
    }
    assert_in_range(perched(world), 9, 11);
    expect_command(world, "set key=perch.share value=0");
    fly(world, 90);
    assert_int_equal(count_of(world, VOLERY_BEHAVIOR_FLYING), 40);
    assert_int_equal(count_moving_boids(volery_boids(world)), 40);
    volery_destroy(world);
}

static void a_scare_runs_along_the_perch_and_then_they_return(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(
        *state, TABLE "obstacles.list.0.depth=2 perch.share=1 start.perched=true pointer.radius=10");
    double x[40], left_at[40] = {0};
    for (uint32_t id = 0; id < 40; id++) x[id] = position_of(world, id).at[0];
    expect_command(world, "scare x=10 y=30");
    for (int step = 1; step <= 70; step++) {
        fly(world, 1);
        for (size_t row = 0; row < 40; row++)
            if (sits(world, row)) left_at[volery_boids(world)->id[row]] = step + 1;
    }
    assert_int_equal(perched(world), 0);
    for (int id = 0; id < 40; id++)
        expect(left_at[id] >= (x[id] - 20) / 3 && left_at[id] <= x[id], "from x = %g at step %g", x[id],
               left_at[id]);
    expect_command(world, "release");
    fly(world, 900);
    assert_int_equal(perched(world), 40);
    volery_destroy(world);
}

static void without_an_alarm_radius_only_the_threatened_leave(void **state) {
    only_for(*state, "proportional");
    volery_world *world =
        plain_world(*state, TABLE "perch.share=1 start.perched=true pointer.radius=20 perch.alarm_radius=0");
    int near = 0;
    for (uint32_t id = 0; id < 40; id++) {
        const vector pointer = {{10, 30, box_of(world).at[2] / 2}};
        near += length(minus(position_of(world, id), pointer)) < 20;
    }
    expect_command(world, "scare x=10 y=30");
    fly(world, 60);
    assert_true(near > 0);
    assert_int_equal(perched(world), 40 - near);
    volery_destroy(world);
}

static void only_perches_that_face_up_are_used_and_the_rest_fly_on(void **state) {
    const test_variant *variant = *state;
    only_for(variant, "proportional");
    volery_world *world = plain_world(variant, TABLE "obstacles.list.0.perch=false obstacles.list.1.y=60 "
                                                     "obstacles.list.1.radius=10 perch.max_slope=30 "
                                                     "perch.spacing=3 perch.share=1");
    fly(world, 600);
    expect(perched(world) >= 2 && perched(world) < 20, "%d sit", perched(world));
    expect_sitting_apart(world, 3);
    for (size_t row = 0; row < 40; row++) {
        const vector offset =
            minus(vector_of(boid_in_row(world, row).position), (vector){{50, 60, box_of(world).at[2] / 2}});
        if (!sits(world, row)) continue;
        expect_near(length(offset), 10.75, 0.01);
        assert_true(angle_between(offset, (vector){{0, 1, 0}}) < 30.1 * DEGREE);
    }
    volery_destroy(world);
}

static void every_kind_of_surface_takes_boids(void **state) {
    const test_variant *variant = *state;
    only_for(variant, "proportional");
    static const char wire[] = "obstacles.list.0.shape=box obstacles.list.0.width=90 "
                               "obstacles.list.0.height=0.1 obstacles.list.0.depth=0.1 "
                               "obstacles.list.0.rotation.z=10 obstacles.list.0.rotation.y=30";
    static const char *const surfaces[] = {
        "obstacles.list.0.shape=plane obstacles.list.0.y=-30 obstacles.list.0.direction.y=1 world.edges=open",
        "obstacles.list.0.hollow=true obstacles.list.0.radius=45", wire, "obstacles.list.0.shape=mesh",
        "obstacles.list.0.shape=terrain obstacles.list.0.y=10"};
    const volery_asset roof = {.points = (const float[]){-40, 0, -9, 40, 0, -9, 40, 5, 9, -40, 5, 9},
                               .point_count = 4,
                               .triangles = (const uint32_t[]){0, 1, 2, 0, 2, 3},
                               .triangle_count = 2},
                       hills = {.kind = VOLERY_ASSET_HEIGHT_MAP,
                                .heights = (const float[]){0, 0.1F, 0.2F, 0},
                                .columns = 2,
                                .rows = 2};
    for (size_t i = 0; i < (variant->dimensions == 3 ? COUNT_OF(surfaces) : 3); i++) {
        volery_scene *scene = plain_scene(variant, NULL);
        set_all(scene, "count=20 world.edges=turn perch.share=1 perch.spacing=1 %s", surfaces[i]);
        const char *name = NULL;
        assert_int_equal(volery_scene_add_asset(scene, i == 3 ? &roof : &hills, &name, NULL), VOLERY_OK);
        if (i >= 3)
            set_all(scene, "obstacles.list.0.file=%s obstacles.list.0.scale=%d", name, i == 3 ? 1 : 60);
        volery_world *world = world_from(scene);
        fly(world, 900);
        expect(perched(world) == 20, "%d sit on %s", perched(world), surfaces[i]);
        expect_sitting_apart(world, 1);
        volery_destroy(world);
    }
}

static void boids_leave_a_perch_that_moves_away_and_no_other(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, TABLE "perch.share=1 start.perched=true obstacles.list.1.y=80 "
                                                    "obstacles.list.1.radius=5 obstacles.list.1.perch=false");
    expect_command(world, "set key=obstacles.list.1.x value=20");
    fly(world, 4);
    assert_int_equal(perched(world), 40);
    expect_command(world, "set key=obstacles.list.0.y value=15");
    fly(world, 4);
    assert_int_equal(count_of(world, VOLERY_BEHAVIOR_TAKING_OFF), 40);
    volery_destroy(world);
}

static void nowhere_to_perch_is_an_error_that_changes_nothing(void **state) {
    only_for(*state, "proportional");
    static const char *const cases[][2] = {
        {"", "add an obstacle"},
        {TABLE "obstacles.list.0.perch=false", "perch to true"},
        {TABLE "obstacles.list.0.y=99", "inside the world"},
        {"world.edges=turn obstacles.list.0.shape=plane obstacles.list.0.direction.x=1", "max_slope"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        volery_scene *scene = plain_scene(*state, NULL);
        set_all(scene, "%s", cases[i][0]);
        volery_world *world = world_from(volery_scene_copy(scene)), *refused = NULL;
        const uint64_t before = checkpoint_digest(world);
        volery_error errors[3];
        set_all(scene, "perch.share=0.5");
        assert_int_equal(volery_scene_check(scene, &errors[0]), VOLERY_BAD_INPUT);
        assert_int_equal(volery_create(scene, &refused, &errors[1]), VOLERY_BAD_INPUT);
        assert_int_equal(volery_set_number(world, "perch.share", 0.5, &errors[2]), VOLERY_BAD_INPUT);
        for (int call = 0; call < 3; call++)
            expect(strstr(errors[call].message, "nowhere to perch") &&
                       strstr(errors[call].message, cases[i][1]),
                   "%s", errors[call].message);
        assert_true(checkpoint_digest(world) == before);
        volery_destroy(world);
        volery_scene_destroy(scene);
    }
}

static volery_scene *directed_scene(const test_variant *variant, const volery_allocator *allocator) {
    volery_scene *scene = plain_scene(variant, allocator);
    set_all(scene,
            TABLE "perch.share=0.5 start.perched=true perch.stagger=20 predators.count=1 predators.eat=true "
                  "steering.max_pitch=40 influences.0.kind=path influences.0.path=[[9,50],[90,60],[50,90]] "
                  "influences.1.kind=shape influences.1.targets=[[40,70],[50,70],[60,70]] "
                  "influences.1.weight=0.6");
    set_all(scene, "timeline.0.step=40 timeline.0.key=perch.share timeline.0.value=0 "
                   "timeline.1.step=70 timeline.1.key=influences timeline.1.value=1");
    return scene;
}

static void directed_flight_resumes_at_any_step_and_on_any_instruction_set(void **state) {
    volery_world *broken = world_from(directed_scene(*state, NULL)),
                 *whole = world_from(directed_scene(*state, NULL));
    assert_int_equal(volery_use_simd(whole, "scalar", NULL), VOLERY_OK);
    for (int step = 0; step < 90; step += 5) {
        saved checkpoint = save(broken);
        volery_destroy(broken);
        broken = resume(checkpoint);
        free(checkpoint.bytes);
        (void)explain(broken, volery_boids(broken)->id[0]);
        fly(broken, 5), fly(whole, 5);
        expect(checkpoint_digest(broken) == checkpoint_digest(whole), "after step %d", step);
    }
    volery_destroy(broken), volery_destroy(whole);
}

/* The timeline ends the perching and removes the shape, so some rollbacks cross those changes. */
static void directed_flight_rolls_back_without_allocating(void **state) {
    counting_allocator counter;
    volery_world *rolled = world_from(directed_scene(*state, start_counting(&counter))),
                 *whole = world_from(directed_scene(*state, NULL));
    volery_snapshot *snapshot = NULL;
    assert_int_equal(volery_snapshot_create(rolled, &snapshot, NULL), VOLERY_OK);
    for (int step = 0; step < 90; step += 15) {
        assert_int_equal(volery_snapshot_take(snapshot, NULL), VOLERY_OK);
        fly(rolled, 20);
        const size_t calls = counter.calls;
        assert_int_equal(volery_snapshot_restore(snapshot, NULL), VOLERY_OK);
        fly(rolled, 15), fly(whole, 15);
        assert_int_equal(counter.calls, calls);
        expect(checkpoint_digest(rolled) == checkpoint_digest(whole), "after step %d", step);
    }
    volery_snapshot_destroy(snapshot);
    volery_destroy(rolled), volery_destroy(whole);
}

static void directed_steps_do_not_allocate_and_any_allocation_may_fail(void **state) {
    only_for(*state, "proportional");
    counting_allocator counter;
    volery_scene *scene = directed_scene(*state, start_counting(&counter));
    const size_t held = counter.held;
    volery_world *world = NULL;
    for (size_t call = 1; !world; call++) {
        counter.first_refused = counter.last_refused = counter.calls + call;
        if (volery_create(scene, &world, NULL) != VOLERY_OK) assert_int_equal(counter.held, held);
    }
    counter.first_refused = counter.last_refused = 0;
    fly(world, 1);
    const size_t calls = counter.calls;
    fly(world, 35);
    assert_int_equal(counter.calls, calls);
    volery_destroy(world);
    assert_int_equal(counter.held, held);
    volery_scene_destroy(scene);
}

/* Far off in open space, the origin follows the flock at step 64. */
static void landing_boids_keep_their_seats_when_the_origin_moves(void **state) {
    only_for(*state, "proportional");
    volery_world *world =
        plain_world(*state, TABLE "perch.share=1 perch.stagger=1 world.edges=open obstacles.list.0.x=100050");
    volery_boid boids[10];
    for (uint32_t id = 0; id < COUNT_OF(boids); id++)
        boids[id] = boid_of(id, (vector){{100020 + 6.0 * id, 100, 50}}, (vector){{0, -1, 0}});
    place(world, boids, COUNT_OF(boids));
    fly(world, 63);
    const int landing = count_of(world, VOLERY_BEHAVIOR_LANDING), seated = perched(world);
    assert_true(landing > 5);
    for (int step = 0; step < 5; step++) {
        fly(world, 1);
        assert_true(count_of(world, VOLERY_BEHAVIOR_LANDING) + perched(world) >= landing + seated);
    }
    assert_true(volery_boids(world)->origin[0] > 0);
    fly(world, 150);
    assert_true(perched(world) >= landing + seated);
    volery_destroy(world);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(boids_slow_down_and_sit_still_on_top),
        cmocka_unit_test(the_share_decides_how_many_sit_and_they_leave_one_by_one),
        cmocka_unit_test(a_scare_runs_along_the_perch_and_then_they_return),
        cmocka_unit_test(without_an_alarm_radius_only_the_threatened_leave),
        cmocka_unit_test(only_perches_that_face_up_are_used_and_the_rest_fly_on),
        cmocka_unit_test(every_kind_of_surface_takes_boids),
        cmocka_unit_test(boids_leave_a_perch_that_moves_away_and_no_other),
        cmocka_unit_test(landing_boids_keep_their_seats_when_the_origin_moves),
        cmocka_unit_test(nowhere_to_perch_is_an_error_that_changes_nothing),
        cmocka_unit_test(directed_flight_resumes_at_any_step_and_on_any_instruction_set),
        cmocka_unit_test(directed_flight_rolls_back_without_allocating),
        cmocka_unit_test(directed_steps_do_not_allocate_and_any_allocation_may_fail),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
