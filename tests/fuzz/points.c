/* The fuzz target for a sweep's table of points, up to its plan. */
#include "apps/cli/usage.h"
#include "fuzz/harness.h"
#include "lib/scene/scene_source.h"
#include "lib/sweep/plan.h"
#include "lib/sweep/points_file.h"

static bool take(char *input, size_t size, Failure *failure) {
    volery_scene *scene = scene_new(failure);
    json_t *table = scene ? points_file_read(scratch_file("points.csv", input, size), failure) : NULL;
    SweepPlan plan = {0};
    const bool ok = table &&
                    plan_make(&plan, &(SweepSpec){.scene = scene, .table = table, .repeats = 1}, failure) &&
                    plan_check(&plan, failure);
    plan_free(&plan);
    json_decref(table);
    volery_scene_destroy(scene);
    return ok;
}

static void mutate(Mutation *mutation) { mutate_table(mutation, SWEEP); }

const Target points_target = {"points", take, mutate};
