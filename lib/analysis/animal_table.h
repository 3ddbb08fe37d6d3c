/* What each animal of a recording does: its speed, its place in the group, and whether it leads. */
#ifndef VOLERY_ANALYSIS_ANIMAL_TABLE_H
#define VOLERY_ANALYSIS_ANIMAL_TABLE_H

#include "lib/analysis/motion.h"

typedef enum AnimalColumn {
    ANIMAL_FRAMES,
    ANIMAL_SPEED,
    ANIMAL_AHEAD,
    ANIMAL_FROM_CENTRE,
    ANIMAL_BORDER,
    ANIMAL_LEADERSHIP,
    ANIMAL_PAIRS,
    ANIMAL_COLUMN_COUNT
} AnimalColumn;

/* NaN where undefined. */
typedef struct AnimalRow {
    double values[ANIMAL_COLUMN_COUNT];
} AnimalRow;

/* A row for each animal of the table, predators too, who have no frames. NULL if out of memory. */
AnimalRow *animal_table_make(const Motion *motion);

#endif
