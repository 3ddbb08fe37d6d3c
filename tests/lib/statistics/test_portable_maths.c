/* The portable functions against the C library's. */
#include "lib/statistics/portable_maths.h"
#include "support/unit.h"

#include <math.h>

static void functions_agree_with_the_c_library(void **state) {
    (void)state;
    for (int i = -2000; i <= 2000; i++) {
        const double x = i * 0.0371, angle = (i + 2000) * 3.1 / 4000;
        assert_true(fabs(portable_exp(x) / exp(x) - 1) < 1e-13);
        assert_true(fabs(portable_log(exp(x)) - x) < 1e-13);
        assert_true(fabs(angle_of_chord(2 * sin(angle / 2)) - angle) < 1e-12);
    }
}

static void normal_numbers_have_a_normals_moments_and_streams_are_unrelated(void **state) {
    (void)state;
    enum { DRAWS = 100000 };
    Random one = random_stream(7, 0), other = random_stream(7, 1);
    double mean = 0, second = 0, fourth = 0, product = 0;
    for (int i = 0; i < DRAWS; i++) {
        const double x = random_normal(&one);
        mean += x / DRAWS, second += x * x / DRAWS, fourth += x * x * x * x / DRAWS;
        product += x * random_normal(&other) / DRAWS;
    }
    const double bound = 4 / sqrt(DRAWS);
    assert_true(fabs(mean) < bound && fabs(product) < bound);
    assert_true(fabs(second - 1) < bound * sqrt(2) && fabs(fourth - 3) < bound * sqrt(96));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_agree_with_the_c_library),
        cmocka_unit_test(normal_numbers_have_a_normals_moments_and_streams_are_unrelated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
