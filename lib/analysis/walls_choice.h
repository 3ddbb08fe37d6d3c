/* Decides which walls a recording has. */
#ifndef VOLERY_ANALYSIS_WALLS_CHOICE_H
#define VOLERY_ANALYSIS_WALLS_CHOICE_H

#include "lib/analysis/motion.h"
#include "lib/statistics/space.h"

/* Reads --walls: "none"; "box" or "round", the smallest that holds the tracks; "auto", one of those if the
 * animals run along it; or given sizes, as in "box:0,0,800,600" and "round:400,300,250". */
bool choose_walls(Walls *walls, const char *text, const Motion *motion, Failure *failure);

/* Whether all positions are inside, but for tracking errors. */
bool walls_hold(const Walls *walls, const TrackTable *table);

/* As --walls takes them. */
typedef struct WallsText {
    char text[160];
} WallsText;
WallsText walls_text(const Space *space);

#endif
