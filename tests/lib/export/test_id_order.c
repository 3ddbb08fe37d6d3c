/* The sort of rows by id. */
#include "lib/export/id_order.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void rows_come_in_id_order_however_far_apart_the_ids(void **state) {
    (void)state;
    enum { COUNT = 5000 };
    static const uint32_t gaps[] = {1, 2, 1000, UINT32_MAX / COUNT};
    static uint32_t ids[COUNT];
    IdOrder order = {0};
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++) {
        for (uint32_t row = 0; row < COUNT; row++) ids[row] = row * 2287 % COUNT * gaps[i];
        assert_true(id_order_sort(&order, ids, COUNT));
        for (uint32_t place = 0; place < COUNT; place++)
            assert_true(ids[order.rows[place]] == place * gaps[i]);
    }
    const uint32_t few[] = {900, 70, 4000000000U, 71};
    assert_true(id_order_sort(&order, few, 4));
    assert_memory_equal(order.rows, ((uint32_t[]){1, 3, 0, 2}), sizeof few);
    id_order_free(&order);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_come_in_id_order_however_far_apart_the_ids)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
