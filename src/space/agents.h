/* Agents as columns of 32-bit values. */
#ifndef VOLERY_SPACE_AGENTS_H
#define VOLERY_SPACE_AGENTS_H

#include "base/compiler.h"
#include "base/hash.h"
#include "base/memory.h"

enum {
    MAX_STATE_COLUMNS = KNOWN(STATE_COLUMNS, 104),
    COLUMN_POSITION = 0,
    COLUMN_VELOCITY = 3,
    COLUMN_ID = 6,
    COLUMN_SPECIES,
    COLUMN_STEERING,
    COLUMN_BEHAVIOR = COLUMN_STEERING + 3,
    COLUMN_TIMER,
    COLUMN_FRIGHT,
    COLUMN_GOAL,
    COLUMN_SLOT = COLUMN_GOAL + 3,
    COLUMN_SHAPE,
    COLUMN_FORCE,
    COLUMN_KNN_HINT = COLUMN_FORCE + 3,
    COLUMN_CUE,
    COLUMN_CUE_MUTE = COLUMN_CUE + 3,
    COLUMN_CUE_EXEMPT,
    COLUMN_STATE,
    COLUMN_COUNT = COLUMN_STATE + MAX_STATE_COLUMNS,
    CELL_SIZE = 4
};

typedef struct Agents {
    size_t count, capacity;
    uint64_t columns; /* which exist, from column_bits and state_columns; the others are NULL */
    union {
        GLOBAL char *column[COLUMN_COUNT];
        struct {
            GLOBAL float *position[3], *velocity[3];
            GLOBAL uint32_t *id, *species;
            GLOBAL float *steering[3]; /* what acts now, under a reaction time */
            GLOBAL uint32_t *behavior; /* a volery_behavior */
            GLOBAL float *timer;       /* how long it has waited to land or leave, or been on its way */
            GLOBAL float *fright;      /* how much longer it stays scared */
            GLOBAL float *goal[3];     /* where it lands or sits; the direction in which it takes off */
            GLOBAL uint32_t *slot,
                *shape;             /* its place in a shape, and that shape's key, which is 0 for none */
            GLOBAL float *force[3]; /* the host's, for one step; not part of the state */
            GLOBAL float
                *knn_hint; /* the last squared distance to the k-th nearest; it only speeds the search */
            GLOBAL float *cue[3], *cue_mute, *cue_exempt; /* for one step; see world/cues.c */
            GLOBAL float *state[MAX_STATE_COLUMNS];       /* what a model remembers from step to step */
        };
    };
    Buffer storage;
} Agents;

/* A set of columns has a bit for each before the state, and above those the number of state columns. */
static inline uint64_t column_bits(int first, int count) { return (((uint64_t)1 << count) - 1) << first; }
static inline uint64_t state_columns(int count) { return (uint64_t)count << COLUMN_STATE; }

/* The columns of perching and of shapes. A world adds them when it first needs them, and keeps them. */
static inline bool is_optional(int column) { return column >= COLUMN_BEHAVIOR && column < COLUMN_FORCE; }
static inline uint64_t perch_columns(int dimensions) {
    return column_bits(COLUMN_BEHAVIOR, COLUMN_GOAL - COLUMN_BEHAVIOR + dimensions);
}
static inline uint64_t shape_columns(void) { return column_bits(COLUMN_SLOT, 2); }
static inline uint64_t cue_columns(int dimensions) {
    return column_bits(COLUMN_CUE, dimensions) | column_bits(COLUMN_CUE_MUTE, 2);
}

/* One past the last column that may exist. */
static inline int end_of_columns(const Agents *agents) {
    return COLUMN_STATE + (int)(agents->columns >> COLUMN_STATE);
}

static inline size_t count_columns(uint64_t columns) {
    size_t count = (size_t)(columns >> COLUMN_STATE);
    for (int c = 0; c < COLUMN_STATE; c++) count += columns >> c & 1;
    return count;
}

/* Whether a column lasts from step to step; and whether it also exists. */
static inline bool lasts(int column) { return column < COLUMN_FORCE || column >= COLUMN_STATE; }
static inline bool is_kept(const Agents *agents, int column) {
    return agents->column[column] && lasts(column);
}

static inline uint64_t basic_columns(int dimensions) {
    return column_bits(COLUMN_POSITION, dimensions) | column_bits(COLUMN_VELOCITY, dimensions) |
           column_bits(COLUMN_ID, 1);
}

/* The cells from one column to the next. It pads for a last wide load, and keeps columns from starting at the
 * same offset in a page, where they would compete for the same cache sets. */
size_t vl_column_stride(size_t rows);

/* Reserves memory for `count` rows of these columns, and keeps the rows there are; a new column is zero. On
 * failure nothing changes. */
bool vl_agents_reserve(const volery_allocator *allocator, Agents *agents, size_t count, uint64_t columns);

/* The same, but forgets the rows. The storage never shrinks, so a layout that it has had fits again. */
bool vl_agents_lay_out(const volery_allocator *allocator, Agents *agents, size_t count, uint64_t columns);
void vl_agents_free(const volery_allocator *allocator, Agents *agents);

/* Copies a row in all of `to`'s columns, which `from` must have too. */
void vl_agents_copy_row(Agents *to, size_t to_row, const Agents *from, size_t from_row);

/* Adds a row at the end, within the reserved capacity. Its other columns are zero. */
void vl_agents_append(Agents *agents, const float position[3], const float velocity[3], uint32_t id,
                      uint32_t species);

/* Moves the last row into the place of this one. */
void vl_agents_remove(Agents *agents, size_t row);

/* The row with this id, or the count. */
size_t vl_agents_find(const Agents *agents, uint32_t id);

/* A row of three columns, of which the last may be NULL. */
static inline void read_row(GLOBAL float *const columns[3], size_t row, float values[3]) {
    for (int axis = 0; axis < 3; axis++) values[axis] = columns[axis] ? columns[axis][row] : 0;
}

static inline void write_row(GLOBAL float *const columns[3], size_t row, const float values[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (columns[axis]) columns[axis][row] = values[axis];
}

/* Folds one cell into its row's hash. */
static inline uint64_t hash_cell(uint64_t hash, int column, uint32_t bits) {
    /* Negative zero simulates as zero does, and a table of tracks need not preserve it. */
    if (column != COLUMN_ID && bits == 0x80000000U) bits = 0;
    if (!is_optional(column)) return hash_word(hash, bits);
    /* A column of zeros counts as no column. */
    return bits == 0 ? hash : hash_word(hash, (uint64_t)(column - COLUMN_BEHAVIOR + 1) << 32 | bits);
}

/* The wrapping sum of a hash of each row. */
uint64_t vl_agents_hash(const Agents *agents, uint64_t salt);

#endif
