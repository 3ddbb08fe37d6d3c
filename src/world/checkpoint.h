/* The checkpoint format, shared by saving and loading. docs/reference/checkpoints.md describes it. */
#ifndef VOLERY_WORLD_CHECKPOINT_H
#define VOLERY_WORLD_CHECKPOINT_H

#include <stdio.h>

#include "world/world.h"

#define CHECKPOINT_MAGIC "\x89VOLERY\n"

/* A world never exceeds these limits, so every checkpoint that is saved can be loaded. */
#define LAST_STEP (((uint64_t)1 << 53) - 1)
#define MAX_ORIGIN 1e30

enum { MAGIC_SIZE = 8, CHECKPOINT_VERSION = 1, EASE_WORDS = 5 };

/* The fields that are one 64-bit word each, in the order in which they are saved. */
typedef enum CheckpointWord {
    WORD_STEP,
    WORD_SEGMENT_STEP,
    WORD_SEGMENT_TIME,
    WORD_NEXT_ID,
    WORD_ORIGIN,
    WORD_SCRIPTED = WORD_ORIGIN + 3,
    WORD_DONE,
    WORD_BEHIND,
    WORD_REPLAYABLE,
    WORD_OVERLAPPED,
    WORD_SEGMENT_PHASE, /* left out where it equals WORD_SEGMENT_STEP */
    WORD_COUNT
} CheckpointWord;

static inline const char *word_name(int word) {
    static const char *const names[WORD_COUNT] = {
        "step",       "clock.step", "clock.time",     "next_id",       "origin.x",
        "origin.y",   "origin.z",   "timeline.count", "timeline.done", "timeline.behind",
        "replayable", "overlapped", "clock.phase"};
    return names[word];
}

typedef struct FieldName {
    char text[48];
} FieldName;

/* "boids.position.x", "predators.state.0" and so on. */
static inline FieldName column_name(const char *kind, int column) {
    static const char *const optional[] = {"behavior", "timer",  "fright", "goal.x",
                                           "goal.y",   "goal.z", "slot",   "shape"};
    FieldName name;
    if (column == COLUMN_ID || column == COLUMN_SPECIES) {
        (void)snprintf(name.text, sizeof name.text, "%s.%s", kind, column == COLUMN_ID ? "id" : "species");
    } else if (column >= COLUMN_BEHAVIOR && column < COLUMN_BEHAVIOR + (int)LENGTH(optional)) {
        (void)snprintf(name.text, sizeof name.text, "%s.%s", kind, optional[column - COLUMN_BEHAVIOR]);
    } else if (column >= COLUMN_STATE) {
        (void)snprintf(name.text, sizeof name.text, "%s.state.%d", kind, column - COLUMN_STATE);
    } else {
        const int vector = column >= COLUMN_STEERING ? 2 : column / 3,
                  axis = column >= COLUMN_STEERING ? column - COLUMN_STEERING : column % 3;
        static const char *const vectors[] = {"position", "velocity", "steering"};
        (void)snprintf(name.text, sizeof name.text, "%s.%s.%c", kind, vectors[vector], 'x' + axis);
    }
    return name;
}

/* The host's forces for the next step. */
static inline const char *forces_name(int axis) {
    static const char *const names[] = {"forces.x", "forces.y", "forces.z"};
    return names[axis];
}

/* Negative zero simulates as zero does, so it is saved as zero. */
static inline uint32_t saved_cell(const char *column, size_t row, bool is_id) {
    uint32_t bits = 0;
    memcpy(&bits, column + row * CELL_SIZE, CELL_SIZE);
    return !is_id && bits == 0x80000000U ? 0 : bits;
}

static inline uint64_t word_of(double number) {
    uint64_t word = 0;
    memcpy(&word, &number, sizeof word);
    return word;
}

static inline double number_of(uint64_t word) {
    double number = 0;
    memcpy(&number, &word, sizeof number);
    return number;
}

#endif
