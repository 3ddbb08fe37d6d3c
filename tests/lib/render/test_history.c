/* Trails follow ids through shuffles, arrivals and moves of the origin, and the framing follows the flock. */
#include "lib/render/framing.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Records boids on the x axis. */
static void record(TrailHistory *history, uint64_t step, size_t count, const uint32_t *ids, const float *xs,
                   double origin) {
    static const float zeros[64];
    volery_flock flock = {count, 2, {xs, zeros}, {zeros, zeros}, ids, NULL, {origin, 0, 0}, NULL};
    assert_true(history_record(history, &flock, NULL, step, NULL));
}

static void trails_stay_with_their_ids_as_boids_come_and_go(void **state) {
    (void)state;
    TrailHistory history = {.stride = 1, .length = 3};
    record(&history, 0, 3, (uint32_t[]){4000000000U, 1, 7}, (float[]){40, 10, 70}, 0);
    record(&history, 1, 3, (uint32_t[]){7, 4000000000U, 1}, (float[]){71, 41, 11}, 0);
    record(&history, 2, 3, (uint32_t[]){9, 4000000000U, 7}, (float[]){90, 42, 72}, 0);
    assert_int_equal(history.birds[1].id, 9);
    assert_int_equal(history.birds[1].knot_count, 1);
    for (int back = 0; back < 3; back++) {
        assert_int_equal((int)history_knot(&history, 0, back)->position[0], 72 - back);
        assert_int_equal((int)history_knot(&history, 2, back)->position[0], 42 - back);
    }
    history_free(&history);
}

static void trail_stays_put_when_the_origin_moves_and_restarts_after_a_gap(void **state) {
    (void)state;
    TrailHistory history = {.stride = 1, .length = 4};
    record(&history, 0, 1, (uint32_t[]){0}, (float[]){1023}, 0);
    record(&history, 1, 1, (uint32_t[]){0}, (float[]){2}, 1024);
    assert_int_equal(history.birds[0].knot_count, 2);
    assert_true(history_knot(&history, 0, 1)->position[0] == -1);
    record(&history, 50, 1, (uint32_t[]){0}, (float[]){90}, 1024);
    assert_int_equal(history.birds[0].knot_count, 1);
    history_free(&history);
}

static void framing_glides_after_a_jittering_flock_and_ignores_a_stray(void **state) {
    (void)state;
    const Space space = {.dimensions = 2, .size = {100, 100, 0}, .open = true};
    TrailHistory history = {.stride = 1};
    Framing framing = {0};
    uint32_t ids[64];
    float xs[64], previous = 0;
    for (uint64_t step = 0; step < 400; step++) {
        float middle = 3 * (float)step + (step % 2 ? 5.0f : -5.0f);
        for (uint32_t id = 0; id < 64; id++) {
            ids[id] = id;
            xs[id] = id == 0 ? -1e7f : middle + 4 * ((float)id - 32);
        }
        record(&history, step, 64, ids, xs, 0);
        framing_follow(&framing, &history, &space, 1);
        Region region = framing_region(&framing, &history);
        assert_true(fabsf(middle - region.center[0]) + 124 < region.half_size[0] &&
                    region.half_size[0] < 250);
        if (step > FRAMING_STEPS) assert_true(fabsf(region.center[0] - previous - 3) < 0.5f);
        previous = region.center[0];
    }
    history_free(&history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trails_stay_with_their_ids_as_boids_come_and_go),
        cmocka_unit_test(trail_stays_put_when_the_origin_moves_and_restarts_after_a_gap),
        cmocka_unit_test(framing_glides_after_a_jittering_flock_and_ignores_a_stray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
