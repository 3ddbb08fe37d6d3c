/* The fuzz target for assets. An input has three lines: a file key; the asset; and a scene, in which that key
 * is then given the asset. The asset is its saved text, or a host's arrays as numbers: the kind, the count of
 * points or columns, the coordinates or heights, and the indices. */
#include "scene/asset.h"
#include "fuzz/harness.h"
#include "fuzz/trial.h"
#include "lib/os/memory_budget.h"
#include "lib/scene/scene_json.h"
#include "lib/scene/scene_source.h"

#include <stdlib.h>
#include <string.h>

static uint32_t whole(float number) { return number >= 0 && number < 4e9F ? (uint32_t)number : UINT32_MAX; }

/* The arrays have blocks of their exact sizes, so that a read past the end is seen. */
static volery_status add_arrays(volery_scene *scene, char *line, const char **name, volery_error *error) {
    float *numbers = calloc(strlen(line) + 2, sizeof *numbers);
    EXPECT(numbers, "out of memory");
    size_t count = 0;
    for (char *end = NULL; numbers[count] = strtof(line, &end), end != line; line = end) count++;
    count = count < 2 ? 0 : count - 2;
    volery_asset asset = {.kind = (volery_asset_kind)(whole(numbers[0]) % 4), .columns = whole(numbers[1])};
    asset.rows = asset.columns ? count / asset.columns : 0;
    asset.point_count = asset.columns < count / 3 ? asset.columns : count / 3;
    asset.triangle_count = count / 3 - asset.point_count;
    const size_t coordinates =
        asset.kind == VOLERY_ASSET_HEIGHT_MAP ? asset.columns * asset.rows : 3 * asset.point_count;
    float *values = malloc(coordinates * sizeof *values + 1);
    uint32_t *indices = malloc(3 * asset.triangle_count * sizeof *indices + 1);
    EXPECT(values && indices, "out of memory");
    asset.points = asset.heights = memcpy(values, numbers + 2, coordinates * sizeof *values);
    for (size_t i = 0; i < 3 * asset.triangle_count; i++)
        indices[i] = whole(numbers[2 + 3 * asset.point_count + i]);
    asset.triangles = indices;
    const volery_status status = volery_scene_add_asset(scene, &asset, name, error);
    free(numbers);
    free(values);
    free(indices);
    return status;
}

/* Past the check of the name, which a mutation would never pass. */
static volery_status add_text(volery_scene *scene, const char *text, const char **name, volery_error *error) {
    Asset *asset = NULL;
    volery_status status = vl_asset_from_text(budget_allocator(), text, &asset, error);
    if (status == VOLERY_OK) status = volery_scene_add_asset(scene, &asset->shown, name, error);
    vl_release_asset(asset);
    return status;
}

static char *take_line(char **input) {
    char *line = *input;
    *input += strcspn(line, "\n");
    if (**input) *(*input)++ = '\0';
    return line;
}

static bool take(char *input, size_t size, Failure *failure) {
    (void)size;
    const char *key = take_line(&input), *name = NULL;
    char *asset = take_line(&input);
    volery_error error;
    volery_scene *scene = scene_new(failure);
    bool ok = scene && scene_read_text(scene, "the scene", input, failure) &&
              succeeded(strchr(asset, ' ') ? add_arrays(scene, asset, &name, &error)
                                           : add_text(scene, asset, &name, &error),
                        &error, failure) &&
              succeeded(volery_scene_set(scene, key, name, &error), &error, failure);
    if (ok) reduce_count(scene);
    ok = ok && try_scene(scene, failure);
    volery_scene_destroy(scene);
    return ok;
}

static void mutate(Mutation *mutation) {
    if (random_below(mutation, 4) > 0) {
        mutate_item(mutation, ' ');
        return;
    }
    size_t start = mutation->size;
    while (start > 0 && (start == mutation->size || mutation->bytes[start - 1] != '\n')) start--;
    Mutation scene = {mutation->bytes + start, mutation->size - start, mutation->capacity - start,
                      mutation->rng};
    mutate_json(&scene);
    mutation->size = start + scene.size;
    mutation->rng = scene.rng;
}

const Target asset_target = {"asset", take, mutate};
