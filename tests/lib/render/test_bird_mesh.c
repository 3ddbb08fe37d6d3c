/* A bird's wings beat and glide. */
#include "lib/render/bird_mesh.h"
#include "lib/render/numbers.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void wings_beat_and_glide_out_of_time_with_the_next_bird(void **state) {
    (void)state;
    float points[BIRD_POINTS][3], other[BIRD_POINTS][3], lowest = 0, highest = 0, last = 0;
    const float *tip = points[BIRD_RIGHT + BIRD_TIP];
    int still = 0, apart = 0;
    for (uint64_t step = 0; step < 256; step++) {
        bird_pose(7, step, points);
        bird_pose(8, step, other);
        lowest = minf(lowest, tip[1]);
        highest = maxf(highest, tip[1]);
        still += tip[1] == last;
        apart += tip[1] != other[BIRD_RIGHT + BIRD_TIP][1];
        last = tip[1];
    }
    assert_true(lowest < -0.4f && highest > 0.4f);
    assert_in_range(still, 50, 128);
    assert_true(apart > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wings_beat_and_glide_out_of_time_with_the_next_bird),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
