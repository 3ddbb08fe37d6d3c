/* Instances: true rotations that follow the velocity, bank into turns and never flip, and a beat for each
 * boid. */
#include "support/counting_allocator.h"
#include "support/rich_scene.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 160 };

typedef struct drawn {
    float matrices[MOST][16], positions[MOST][3], rotations[MOST][4], phases[MOST];
    uint8_t behaviors[MOST];
} drawn;

static vector column_of(const float *matrix, size_t column) {
    return (vector){{matrix[4 * column], matrix[4 * column + 1], matrix[4 * column + 2]}};
}

static vector turned_by(const float *rotation, vector a) {
    const vector axis = {{rotation[0], rotation[1], rotation[2]}}, twice = times(cross(axis, a), 2);
    return plus(a, plus(times(twice, rotation[3]), cross(axis, twice)));
}

/* Also checks that each matrix is the quaternion's rotation and the position, and that nothing more is
 * written. */
static void fill(volery_instancer *instancer, volery_world *world, float fraction, drawn *out) {
    memset(out, 0x55, sizeof *out);
    const volery_flock *boids = volery_boids(world);
    const volery_instances arrays = {(float *)out->matrices,  (float *)out->positions,
                                     (float *)out->rotations, out->phases,
                                     out->behaviors,          {0}};
    assert_int_equal(volery_fill_instances(instancer, world, boids, fraction, &arrays, NULL), VOLERY_OK);
    for (size_t row = 0; row < boids->count; row++) {
        const float *matrix = out->matrices[row];
        for (size_t axis = 0; axis < 3; axis++) {
            vector along = {{0}};
            along.at[axis] = 1;
            expect_near(length(minus(column_of(matrix, axis), turned_by(out->rotations[row], along))), 0,
                        1e-4);
            expect_near(length(column_of(matrix, axis)), 1, 1e-4);
            assert_true(matrix[4 * axis + 3] == 0 && matrix[12 + axis] == out->positions[row][axis]);
        }
        assert_true(matrix[15] == 1 && out->rotations[row][3] >= 0 && out->phases[row] >= 0 &&
                    out->phases[row] < 1);
        assert_int_equal(out->behaviors[row], boids->behavior ? boids->behavior[row] : 0);
    }
    const size_t end = boids->count;
    assert_true(out->matrices[end][0] > 1e9F && out->positions[end][0] > 1e9F &&
                out->rotations[end][0] > 1e9F && out->phases[end] > 1e9F && out->behaviors[end] == 0x55);
}

static size_t row_of(const volery_world *world, uint32_t id) {
    size_t row = 0;
    assert_true(volery_find(world, id, &row));
    return row;
}

static double beats_between(float before, float after) { return fmod(after - before + 1.0, 1); }

/* Takes a step, and gives the one boid this velocity. */
static void steer(volery_instancer *instancer, volery_world *world, vector velocity, drawn *out) {
    fly(world, 1);
    assert_int_equal(volery_move_boids(world, NULL, velocity.at, NULL, NULL), VOLERY_OK);
    fill(instancer, world, 1, out);
}

/* The batches are of a view in the order of ids, whose rows never change, and the whole is of the world's. */
static void batches_in_a_fixed_order_hold_what_the_whole_flock_does(void **state) {
    enum { COUNT = 101, BATCH = 32 };
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, "count=101");
    volery_instancer *instancers[2] = {volery_instancer_create(NULL), volery_instancer_create(NULL)};
    static drawn whole, batch;
    const volery_instances arrays = {.matrices = (float *)batch.matrices, .phases = batch.phases};
    uint32_t ids[COUNT];
    float positions[3][COUNT], velocities[3][COUNT];
    volery_flock view = {0};
    for (int frame = 0; frame < 18; frame++) {
        if (frame % 3 == 0) fly(world, 2);
        if (frame % 3 == 1) volery_set_number(world, "cohesion.weight", frame, NULL);
        fill(instancers[0], world, 0.5F, &whole);
        const volery_flock *boids = volery_boids(world);
        view = *boids;
        view.id = ids;
        for (uint32_t id = 0; id < COUNT; id++) {
            ids[id] = id;
            for (int axis = 0; axis < boids->dimensions; axis++) {
                positions[axis][id] = boids->position[axis][row_of(world, id)];
                velocities[axis][id] = boids->velocity[axis][row_of(world, id)];
                view.position[axis] = positions[axis], view.velocity[axis] = velocities[axis];
            }
        }
        for (uint32_t id = 0; id < COUNT; id++) {
            const size_t at = id % BATCH, left = COUNT - id;
            if (at == 0)
                assert_int_equal(volery_fill_instance_rows(instancers[1], world, &view, id,
                                                           left < BATCH ? left : BATCH, 0.5F, &arrays, NULL),
                                 VOLERY_OK);
            for (int cell = 0; cell < 16; cell++)
                assert_true(batch.matrices[at][cell] == whole.matrices[row_of(world, id)][cell]);
            assert_true(batch.phases[at] == whole.phases[row_of(world, id)]);
        }
    }
    assert_true(batch.phases[BATCH] == 0);
    assert_int_not_equal(volery_fill_instance_rows(instancers[1], world, &view, 8, 8, 1, &arrays, NULL),
                         VOLERY_OK);
    assert_int_not_equal(volery_fill_instance_rows(instancers[1], world, &view, 96, 6, 1, &arrays, NULL),
                         VOLERY_OK);
    for (int index = 0; index < 2; index++) volery_instancer_destroy(instancers[index]);
    volery_destroy(world);
}

static void each_boid_keeps_its_own_pose_between_steps_as_others_come_and_go(void **state) {
    only_for(*state, "proportional");
    volery_world *world = plain_world(*state, "count=101");
    volery_instancer *instancer = volery_instancer_create(NULL);
    static drawn last, start, middle, end;
    size_t last_rows[50];
    for (int step = 0; step < 12; step++) {
        fly(world, 1);
        fill(instancer, world, 0.25F, &start);
        if (step % 3 == 1) expect_command(world, "add_boids x=5 y=5 count=9");
        if (step == 5) expect_command(world, "erase_boids id=70");
        fill(instancer, world, 0, &start), fill(instancer, world, 0.5F, &middle),
            fill(instancer, world, 1, &end);
        float x[MOST];
        volery_interpolate(world, 0.5F, x, NULL, NULL);
        for (uint32_t id = 0; id < COUNT_OF(last_rows); id++) {
            const size_t row = row_of(world, id);
            const vector velocity = velocity_of(world, id);
            expect_near(dot(column_of(end.matrices[row], 0), velocity), length(velocity), 1e-5);
            expect_near(middle.positions[row][0], x[row], 0);
            expect_near(end.positions[row][1], position_of(world, id).at[1], 0);
            if (step > 0) {
                for (int cell = 0; cell < 12; cell++)
                    expect_near(start.matrices[row][cell], last.matrices[last_rows[id]][cell], 1e-4);
                expect_near(start.phases[row], last.phases[last_rows[id]], 1e-6);
                const double beats = beats_between(start.phases[row], end.phases[row]);
                expect_near(beats, (1 + length(velocity)) / 32, 0.0063);
                expect_near(beats_between(start.phases[row], middle.phases[row]), beats / 2, 1e-6);
                const vector halfway = column_of(middle.matrices[row], 0);
                expect_near(dot(halfway, column_of(start.matrices[row], 0)),
                            dot(halfway, column_of(end.matrices[row], 0)), 1e-4);
            }
            last_rows[id] = row;
        }
        last = end;
    }
    assert_true(fabsf(end.phases[row_of(world, 1)] - end.phases[row_of(world, 2)]) > 0.1F);
    volery_instancer_destroy(instancer);
    volery_destroy(world);
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    only_for(*state, "proportional");
    static drawn first, other;
    for (size_t set = 0; volery_simd_at(set); set++) {
        volery_world *world = plain_world(*state, "count=77");
        volery_instancer *instancer = volery_instancer_create(NULL);
        assert_int_equal(volery_use_simd(world, volery_simd_at(set), NULL), VOLERY_OK);
        for (int step = 0; step < 5; step++)
            fly(world, 2), fill(instancer, world, 0.3F, set == 0 ? &first : &other);
        if (set > 0) assert_memory_equal(&first, &other, sizeof first);
        volery_instancer_destroy(instancer);
        volery_destroy(world);
    }
}

static void loops_are_flown_without_a_flip_and_end_level(void **state) {
    only_for(*state, "proportional");
    if (((const test_variant *)*state)->dimensions == 2) skip();
    volery_world *world = plain_world(*state, "count=1");
    volery_instancer *instancer = volery_instancer_create(NULL);
    static drawn out;
    vector back = {{0, 1, 0}};
    /* Two loops and a half leave it on its back, and it then flies straight. */
    for (int step = 0; step < 600; step++) {
        const double turn = 2 * PI * fmin(step / 120.0, 2.5);
        steer(instancer, world, (vector){{cos(turn), sin(turn), 0}}, &out);
        assert_true(dot(back, column_of(out.matrices[0], 1)) > cos(12 * DEGREE));
        back = column_of(out.matrices[0], 1);
    }
    assert_true(back.at[1] > 0.999);
    volery_instancer_destroy(instancer);
    volery_destroy(world);
}

static void the_back_leans_into_a_turn_alike_at_any_frame_rate(void **state) {
    only_for(*state, "proportional");
    const int dimensions = ((const test_variant *)*state)->dimensions;
    static drawn out;
    for (int side = -1; side <= 1; side += 2) {
        const double dt = side < 0 ? 1 : 0.25;
        volery_world *world = plain_world(*state, "count=1 reference_dt=1 dt=%g", dt);
        volery_instancer *instancer = volery_instancer_create(NULL);
        for (int step = -(int)(90 / dt); step <= 0; step++) {
            vector velocity = {{cos(0.03 * dt * step)}};
            velocity.at[dimensions - 1] = side * sin(0.03 * dt * step);
            steer(instancer, world, velocity, &out);
        }
        const vector back = column_of(out.matrices[0], 1);
        expect_near(side * back.at[dimensions - 1] / back.at[dimensions == 3 ? 1 : 2], 30 * 0.03, 0.01);
        volery_instancer_destroy(instancer);
        volery_destroy(world);
    }
}

static void rest_a_dive_and_an_about_turn_leave_a_true_rotation(void **state) {
    only_for(*state, "proportional");
    const vector velocities[] = {{{0, 0, 0}}, {{-1, 0, 0}},  {{0, -1, 0}}, {{0, 1, 0}},
                                 {{0, 0, 0}}, {{1e9, 0, 0}}, {{-1, 0, 0}}};
    static drawn out;
    for (size_t first = 0; first < COUNT_OF(velocities); first++) {
        volery_world *world = plain_world(*state, "count=1");
        volery_instancer *instancer = volery_instancer_create(NULL);
        for (size_t index = 0; index < COUNT_OF(velocities); index++) {
            steer(instancer, world, velocities[(first + index) % COUNT_OF(velocities)], &out);
            fill(instancer, world, 0.5F, &out);
        }
        steer(instancer, world, (vector){{0.6, -0.8, 0}}, &out);
        const float phase = out.phases[0];
        for (int step = 0; step < 200; step++) steer(instancer, world, (vector){{0}}, &out);
        expect_near(out.phases[0], phase, 1e-6);
        assert_true(column_of(out.matrices[0], 1).at[volery_boids(world)->dimensions == 3 ? 1 : 2] > 0.99);
        volery_instancer_destroy(instancer);
        volery_destroy(world);
    }
}

static void settings_apply_and_bad_input_and_failed_allocations_are_refused(void **state) {
    only_for(*state, "proportional");
    counting_allocator counter;
    volery_world *world = plain_world(*state, "count=1");
    volery_instancer *instancer = volery_instancer_create(start_counting(&counter));
    float matrix[16], phase = 0;
    const volery_instances arrays = {.matrices = matrix, .phases = &phase, .origin = {100, 0, 0}};
    const volery_flock *boids = volery_boids(world);
    assert_int_equal(volery_instancer_set_scale(instancer, NAN, NULL), VOLERY_BAD_INPUT);
    assert_int_equal(volery_instancer_set_beat(instancer, -1, NULL), VOLERY_BAD_INPUT);
    assert_int_equal(volery_instancer_set_scale(instancer, 3, NULL), VOLERY_OK);
    assert_int_equal(volery_instancer_set_beat(instancer, 0, NULL), VOLERY_OK);
    assert_int_equal(volery_fill_instances(instancer, world, boids, NAN, &arrays, NULL), VOLERY_BAD_INPUT);
    for (size_t call = 1; call <= 2; call++) {
        counter.first_refused = counter.last_refused = counter.calls + call;
        assert_int_equal(volery_fill_instances(instancer, world, boids, 1, &arrays, NULL), VOLERY_NO_MEMORY);
    }
    assert_int_equal(volery_fill_instances(instancer, world, boids, 1, &arrays, NULL), VOLERY_OK);
    const size_t calls = counter.calls;
    const float first_phase = phase;
    fly(world, 3);
    assert_int_equal(volery_fill_instances(instancer, world, boids, 1, &arrays, NULL), VOLERY_OK);
    assert_int_equal(counter.calls, calls);
    expect_near(phase, first_phase, 0);
    expect_near(length(column_of(matrix, 2)), 3, 1e-5);
    expect_near(matrix[12], position_of(world, 0).at[0] - 100, 1e-4);
    volery_instancer_destroy(instancer);
    assert_int_equal(counter.held, 0);
    volery_destroy(world);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(each_boid_keeps_its_own_pose_between_steps_as_others_come_and_go),
        cmocka_unit_test(batches_in_a_fixed_order_hold_what_the_whole_flock_does),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(loops_are_flown_without_a_flip_and_end_level),
        cmocka_unit_test(the_back_leans_into_a_turn_alike_at_any_frame_rate),
        cmocka_unit_test(rest_a_dive_and_an_about_turn_leave_a_true_rotation),
        cmocka_unit_test(settings_apply_and_bad_input_and_failed_allocations_are_refused)};
    return run_for_each_variant(tests, COUNT_OF(tests));
}
