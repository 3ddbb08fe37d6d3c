/* Parses walls, or finds them from the outline of the tracks. */
#include "lib/analysis/walls_choice.h"

#include "lib/text/decimal.h"

#include <math.h>
#include <stdio.h>

enum { OUTLINE_SIDE = 16, OUTLINE_POINTS = 4 * OUTLINE_SIDE, CENTRE_ITERATIONS = 4000 };

/* As shares of the walls' width: how near an animal comes to touch one, and how far beyond it an error may
 * be.
 */
#define TOUCHING 0.025
#define LARGEST_ERROR 0.02

/* Walls are believed if animals touch this share of their length. */
#define LEAST_TOUCHED 0.5

static void position_at(const TrackTable *table, size_t row, double position[3]) {
    const double *given = &table->position[row * (size_t)table->dimensions];
    position[0] = given[0], position[1] = given[1], position[2] = table->dimensions == 3 ? given[2] : 0;
}

static Walls bounding_box(const TrackTable *table) {
    Walls box = {.shape = WALLS_BOX};
    position_at(table, 0, box.low);
    position_at(table, 0, box.high);
    for (size_t row = 0; row < table->row_count; row++) {
        double position[3];
        position_at(table, row, position);
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = fmin(box.low[axis], position[axis]);
            box.high[axis] = fmax(box.high[axis], position[axis]);
        }
    }
    return box;
}

/* Which part of the outline a position faces, seen from the middle of the walls. In space, the parts are of
 * the outline in plan. */
static size_t sector_of(const Walls *walls, const double position[3]) {
    double offset[2];
    for (int axis = 0; axis < 2; axis++)
        offset[axis] = (position[axis] - walls->low[axis]) / (walls->high[axis] - walls->low[axis]) - 0.5;
    const int facing = fabs(offset[1]) > fabs(offset[0]);
    const double along = offset[facing] != 0 ? offset[!facing] / fabs(offset[facing]) : 0;
    return (size_t)(2 * facing + (offset[facing] > 0)) * OUTLINE_SIDE +
           (size_t)fmin((along + 1) / 2 * OUTLINE_SIDE, OUTLINE_SIDE - 1);
}

static double distance2_between(const double a[3], const double b[3]) {
    const double offset[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return dot3(offset, offset);
}

/* Badoiu and Clarkson's iteration, on the farthest position in each sector. */
static Walls bounding_ball(const TrackTable *table, const Walls *box) {
    double centre[3], outline[OUTLINE_POINTS][3], radius2 = 0;
    for (int axis = 0; axis < 3; axis++) centre[axis] = (box->low[axis] + box->high[axis]) / 2;
    for (size_t i = 0; i < OUTLINE_POINTS; i++) memcpy(outline[i], centre, sizeof centre);
    for (size_t row = 0; row < table->row_count; row++) {
        double position[3];
        position_at(table, row, position);
        double *farthest = outline[sector_of(box, position)];
        if (distance2_between(position, centre) > distance2_between(farthest, centre))
            memcpy(farthest, position, sizeof position);
    }
    for (int iteration = 0; iteration < CENTRE_ITERATIONS; iteration++) {
        const double *farthest = outline[0];
        for (size_t i = 1; i < OUTLINE_POINTS; i++)
            if (distance2_between(outline[i], centre) > distance2_between(farthest, centre))
                farthest = outline[i];
        for (int axis = 0; axis < 3; axis++)
            centre[axis] += (farthest[axis] - centre[axis]) / (iteration + 2);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        double position[3];
        position_at(table, row, position);
        radius2 = fmax(radius2, distance2_between(position, centre));
    }
    Walls ball = {.shape = WALLS_ROUND};
    for (int axis = 0; axis < table->dimensions; axis++)
        ball.low[axis] = centre[axis] - sqrt(radius2), ball.high[axis] = centre[axis] + sqrt(radius2);
    return ball;
}

static double share_touched(const Walls *walls, const TrackTable *table) {
    const Space space = {.dimensions = table->dimensions, .walls = *walls};
    const double width = fmin(walls->high[0] - walls->low[0], walls->high[1] - walls->low[1]);
    bool touched[OUTLINE_POINTS] = {false};
    double share = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        double position[3];
        position_at(table, row, position);
        if (wall_distance(&space, position) > TOUCHING * width || touched[sector_of(walls, position)])
            continue;
        touched[sector_of(walls, position)] = true;
        share += 1.0 / OUTLINE_POINTS;
    }
    return share;
}

bool walls_hold(const Walls *walls, const TrackTable *table) {
    const Space space = {.dimensions = table->dimensions, .walls = *walls};
    for (size_t row = 0; walls->shape != WALLS_NONE && row < table->row_count; row++) {
        double position[3];
        position_at(table, row, position);
        if (wall_distance(&space, position) < -LARGEST_ERROR * (walls->high[0] - walls->low[0])) return false;
    }
    return true;
}

static bool read_sizes(Walls *walls, const char *text, int dimensions) {
    double numbers[6] = {0};
    const int wanted = walls->shape == WALLS_BOX ? 2 * dimensions : dimensions + 1;
    for (int i = 0; i < wanted; i++) {
        char part[64];
        const size_t length = strcspn(text, ",");
        snprintf(part, sizeof part, "%.*s", (int)length, text);
        Decimal decimal;
        if (!decimal_read(part, &decimal) || (text[length] == ',') != (i + 1 < wanted)) return false;
        numbers[i] = decimal.value;
        text += length + (i + 1 < wanted);
    }
    bool ordered = true;
    for (int axis = 0; axis < dimensions; axis++) {
        const bool box = walls->shape == WALLS_BOX;
        walls->low[axis] = box ? numbers[axis] : numbers[axis] - numbers[dimensions];
        walls->high[axis] = box ? numbers[dimensions + axis] : numbers[axis] + numbers[dimensions];
        ordered = ordered && walls->low[axis] < walls->high[axis];
    }
    return ordered;
}

static bool find_walls(Walls *walls, bool only_if_touched, const TrackTable *table, Failure *failure) {
    const Walls box = bounding_box(table);
    for (int axis = 0; axis < table->dimensions; axis++)
        if (!(box.low[axis] < box.high[axis]))
            return only_if_touched ||
                   REFUSE(failure, "--walls: the tracks are flat, so give the walls' sizes too");
    const Walls ball = bounding_ball(table, &box);
    if (only_if_touched) {
        const double round = share_touched(&ball, table), straight = share_touched(&box, table);
        walls->shape = fmax(round, straight) < LEAST_TOUCHED ? WALLS_NONE
                       : round > straight                    ? WALLS_ROUND
                                                             : WALLS_BOX;
    }
    if (walls->shape != WALLS_NONE) *walls = walls->shape == WALLS_BOX ? box : ball;
    return true;
}

bool choose_walls(Walls *walls, const char *text, const Motion *motion, Failure *failure) {
    const TrackTable *table = &motion->table;
    const bool automatic = strcmp(text, "auto") == 0, wraps = motion->options.torus[0] > 0;
    const size_t length = strcspn(text, ":");
    *walls = (Walls){.shape = WALLS_NONE};
    if (strcmp(text, "none") == 0 || (automatic && wraps)) return true;
    if (length == 3 && strncmp(text, "box", length) == 0) walls->shape = WALLS_BOX;
    if (length == 5 && strncmp(text, "round", length) == 0) walls->shape = WALLS_ROUND;
    if (!automatic && (walls->shape == WALLS_NONE ||
                       (text[length] && !read_sizes(walls, text + length + 1, table->dimensions))))
        return REFUSE(failure, "--walls must be auto, none, box, round, %s, not \"%.100s\"",
                      table->dimensions == 3 ? "box:X0,Y0,Z0,X1,Y1,Z1 or round:X,Y,Z,RADIUS"
                                             : "box:X0,Y0,X1,Y1 or round:X,Y,RADIUS",
                      text);
    if (wraps) return REFUSE(failure, "--walls: the tracks lie on a torus, which has none; see --torus");
    if (!text[length]) return find_walls(walls, automatic, table, failure);
    return walls_hold(walls, table) ||
           REFUSE(failure, "--walls %.100s: animals lie well outside; give the sizes in the unit of --scale",
                  text);
}

WallsText walls_text(const Space *space) {
    const Walls *walls = &space->walls;
    WallsText result = {"none"};
    if (walls->shape == WALLS_NONE) return result;
    const bool box = walls->shape == WALLS_BOX;
    const int dimensions = space->dimensions;
    int length = snprintf(result.text, sizeof result.text, "%s", box ? "box" : "round");
    for (int i = 0; i < (box ? 2 * dimensions : dimensions + 1); i++) {
        const double low = walls->low[i % dimensions], high = walls->high[i % dimensions];
        const double number =
            box ? (i < dimensions ? low : high) : (high + (i < dimensions ? low : -low)) / 2;
        length += snprintf(result.text + length, sizeof result.text - (size_t)length, "%c%.8g", i ? ',' : ':',
                           number);
    }
    return result;
}
