/* A radix sort of row numbers by id. */
#include "lib/export/id_order.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, TABLE_FACTOR = 2, FEW_ROWS = 32 };

static void sort_by_digit(IdOrder *order, const uint32_t *ids, size_t count, int shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t row = 0; row < count; row++) starts[(ids[row] >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
    uint32_t *from = order->rows, *to = order->spare;
    for (size_t i = 0; i < count; i++) to[starts[(ids[from[i]] >> shift) % DIGITS]++] = from[i];
    order->rows = to;
    order->spare = from;
}

/* Where few ids are missing, each row goes to its id's place, and the gaps are then closed. */
static void sort_by_table(uint32_t *rows, const uint32_t *ids, size_t count, size_t slots) {
    memset(rows, 0xff, slots * sizeof *rows);
    for (size_t row = 0; row < count; row++) rows[ids[row]] = (uint32_t)row;
    for (size_t slot = 0, kept = 0; slot < slots; slot++) {
        uint32_t row = rows[slot];
        rows[kept] = row;
        kept += row != UINT32_MAX;
    }
}

/* A few predators are not worth a pass over every digit. */
static void sort_by_insertion(uint32_t *rows, const uint32_t *ids, size_t count) {
    for (size_t row = 0; row < count; row++) {
        size_t place = row;
        for (; place > 0 && ids[rows[place - 1]] > ids[row]; place--) rows[place] = rows[place - 1];
        rows[place] = (uint32_t)row;
    }
}

bool id_order_sort(IdOrder *order, const uint32_t *ids, size_t count) {
    if (count > order->capacity) {
        id_order_free(order);
        order->rows = calloc(count, TABLE_FACTOR * sizeof *order->rows);
        order->spare = calloc(count, TABLE_FACTOR * sizeof *order->spare);
        if (!order->rows || !order->spare) return false;
        order->capacity = count;
    }
    uint32_t largest = 0;
    for (size_t row = 0; row < count; row++) largest = ids[row] > largest ? ids[row] : largest;
    if (largest < count) {
        /* No id is missing, so each is its own place. */
        for (size_t row = 0; row < count; row++) order->rows[ids[row]] = (uint32_t)row;
        return true;
    }
    if (largest / TABLE_FACTOR < count) {
        sort_by_table(order->rows, ids, count, (size_t)largest + 1);
        return true;
    }
    if (count <= FEW_ROWS) {
        sort_by_insertion(order->rows, ids, count);
        return true;
    }
    for (size_t row = 0; row < count; row++) order->rows[row] = (uint32_t)row;
    for (int shift = 0; shift < 32 && largest >> shift; shift += DIGIT_BITS)
        sort_by_digit(order, ids, count, shift);
    return true;
}

void id_order_free(IdOrder *order) {
    free(order->rows);
    free(order->spare);
    *order = (IdOrder){0};
}
