/* Chooses a recording's torus from the options, the scene, the file and the tracks themselves. */
#include "lib/analysis/torus_choice.h"

#include "lib/analysis/torus_evidence.h"
#include "lib/statistics/space.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TorusText torus_text(const double sides[3], int dimensions) {
    static const char *const names[] = {"WIDTH", "HEIGHT", "DEPTH"};
    TorusText result = {""};
    for (int axis = 0; axis < 3 && axis < dimensions; axis++) {
        char number[24];
        snprintf(number, sizeof number, "%.7g", sides[axis]);
        const size_t used = strlen(result.text);
        snprintf(result.text + used, sizeof result.text - used, "%s%s", axis ? "x" : "",
                 sides[axis] > 0 ? number : names[axis]);
    }
    return result;
}

static bool check_given_sides(const double sides[3], int dimensions, Failure *failure) {
    for (int axis = 0; axis < 3; axis++)
        if (axis < dimensions ? !(sides[axis] > 0) : sides[axis] != 0)
            return REFUSE(failure, "--torus needs %d sides above 0, since the tracks are in %dD", dimensions,
                          dimensions);
    return true;
}

static bool read_scene_sides(const volery_scene *scene, int dimensions, double sides[3]) {
    if (!scene || strcmp(volery_scene_text(scene, "world.edges"), "wrap") != 0) return false;
    for (int axis = 0; axis < 3 && axis < dimensions; axis++)
        sides[axis] = volery_scene_number(scene, world_side_keys[axis]);
    return true;
}

static bool contradicts(const TorusEvidence *evidence, const double sides[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (evidence->side[axis] > 0 && fabs(evidence->side[axis] - sides[axis]) > 0.02 * sides[axis])
            return true;
    return false;
}

static bool refuse_suspected_torus(const TorusEvidence *evidence, int dimensions, Failure *failure) {
    return REFUSE(
        failure,
        "the tracks seem to lie on a torus, since %zu step%s out by one edge and in by the opposite one, "
        "but do not show its size beyond doubt; give it, as in --torus %s, or give --torus none",
        evidence->crossings, evidence->crossings == 1 ? " goes" : "s go",
        torus_text(evidence->side, dimensions).text);
}

bool choose_torus(Motion *motion, const volery_scene *scene, Failure *failure) {
    const TrackTable *table = &motion->table;
    const double scale = motion->options.scale;
    double *torus = motion->options.torus;
    if (motion->options.no_torus) return true;
    if (torus[0] != 0 || torus[1] != 0 || torus[2] != 0)
        return check_given_sides(torus, table->dimensions, failure);

    /* A timeline may resize the space or change its edges, which the tracks cannot confirm. */
    const bool scene_wraps = read_scene_sides(scene, table->dimensions, torus);
    if (scene && volery_scene_number(scene, "timeline") > 0 && table->velocity) return true;
    if (table->period[0] > 0) {
        for (int axis = 0; !scene_wraps && axis < table->dimensions; axis++)
            torus[axis] = table->period[axis] * scale;
        return true;
    }

    if (table->projection.used) return true; /* a jump on a map is a bad fix */

    TorusEvidence evidence;
    if (!find_torus_evidence(table, &evidence)) return OUT_OF_MEMORY(failure);
    for (int axis = 0; axis < 3; axis++) evidence.side[axis] *= scale;
    if (evidence.verdict == TORUS_ABSENT || (scene_wraps && !contradicts(&evidence, torus))) return true;
    if (evidence.verdict == TORUS_SUSPECTED)
        return refuse_suspected_torus(&evidence, table->dimensions, failure);
    memcpy(torus, evidence.side, sizeof evidence.side);
    motion->crossings = evidence.crossings;
    return true;
}
