/* Assets: their names, their text, their sharing, and what is refused. */
#include "support/counting_allocator.h"
#include "support/flight.h"

#include <stdlib.h>
#include <string.h>

#define FILE_KEY "obstacles.list.0.file"

static const float corners[] = {0, 0, 0, 1.5F, 0, 0, 0, -1, 0.1F};
static const uint32_t one_triangle[] = {0, 1, 2};
static const volery_asset triangle = {
    .points = corners, .point_count = 3, .triangles = one_triangle, .triangle_count = 1};
static const volery_asset heights = {
    .kind = VOLERY_ASSET_HEIGHT_MAP, .heights = corners, .columns = 3, .rows = 3};

static const char *add(volery_scene *scene, const volery_asset *asset) {
    const char *name = NULL;
    volery_error error;
    expect(volery_scene_add_asset(scene, asset, &name, &error) == VOLERY_OK, "%s", error.message);
    return name;
}

static size_t count_assets(const volery_scene *scene) {
    size_t count = 0;
    while (volery_scene_asset_at(scene, count)) count++;
    return count;
}

static void a_name_comes_from_the_content_alone(void **state) {
    volery_scene *scene = volery_scene_create(NULL);
    assert_string_equal(add(scene, &triangle), "mesh-39ba8b3774cbf770");
    assert_string_equal(add(scene, &heights), "heights-15de76f53ffff2bc");
    float changed[COUNT_OF(corners)];
    memcpy(changed, corners, sizeof changed);
    volery_asset other = triangle;
    other.points = changed;
    changed[0] = -0.0F;
    assert_ptr_equal(add(scene, &other), add(scene, &triangle));
    changed[3] = nextafterf(changed[3], 2);
    assert_string_not_equal(add(scene, &other), add(scene, &triangle));
    assert_int_equal(count_assets(scene), 3);
    const volery_asset *kept = volery_scene_asset(scene, "mesh-39ba8b3774cbf770");
    assert_memory_equal(kept->points, corners, sizeof corners);
    assert_memory_equal(kept->low, ((float[]){0, -1, 0}), sizeof kept->low);
    assert_memory_equal(kept->high, ((float[]){1.5F, 0, 0.1F}), sizeof kept->high);
    volery_scene_destroy(scene);
    (void)state;
}

static bool copy_key(void *scene, const char *key, const volery_parameter *row, const char *value) {
    (void)row;
    return volery_scene_set(scene, key, value, NULL) == VOLERY_OK;
}

static uint32_t next_random(uint64_t *seed) {
    return (uint32_t)((*seed = *seed * 6364136223846793005U + 1) >> 32);
}

/* Whole, decimal and arbitrary numbers, the extremes, and long runs: each takes its own way through the text.
 */
static float any_number(int style, uint64_t *seed) {
    const double whole = (double)(next_random(seed) % 20001) - 10000;
    const double numbers[] = {whole, whole / 1000,          whole / 3 * 1e-30, whole < 0 ? -1e9 : 1e9,
                              7,     whole < 9900 ? 0 : 0.5};
    return (float)numbers[style] + 0.0F;
}

static void a_visit_carries_every_bit(void **state) {
    enum { POINTS = 1500 };
    static float numbers[3 * POINTS];
    static uint32_t indices[3 * POINTS];
    uint64_t seed = 1;
    for (int style = 0; style < 6; style++) {
        for (uint32_t i = 0; i < 3 * POINTS; i++) {
            numbers[i] = any_number(style, &seed);
            indices[i] = (style % 2 ? next_random(&seed) : i / 6 + i % 3) % POINTS;
        }
        for (int kind = 0; kind <= VOLERY_ASSET_POINTS; kind++) {
            volery_scene *scene = volery_scene_create(NULL), *copy = volery_scene_create(NULL);
            const char *name = add(scene, &(volery_asset){.kind = (volery_asset_kind)kind,
                                                          .points = numbers,
                                                          .point_count = POINTS,
                                                          .triangles = indices,
                                                          .triangle_count = POINTS,
                                                          .heights = numbers,
                                                          .columns = 9,
                                                          .rows = POINTS / 3});
            assert_int_equal(volery_scene_visit(scene, copy_key, copy), VOLERY_OK);
            const volery_asset *again = volery_scene_asset(copy, name);
            assert_memory_equal(again->heights ? again->heights : again->points, numbers, sizeof numbers);
            if (kind == VOLERY_ASSET_MESH) assert_memory_equal(again->triangles, indices, sizeof indices);
            volery_scene_destroy(scene);
            volery_scene_destroy(copy);
        }
    }
    (void)state;
}

static void text_that_is_cut_or_changed_is_refused(void **state) {
    static const char key[] = "assets.mesh-39ba8b3774cbf770", whole[] = "AADBKBfeBBUBBDBDF",
                      letters[] = "?Cf_";
    volery_scene *scene = volery_scene_create(NULL);
    for (size_t place = 0; place < sizeof whole; place++)
        for (size_t letter = 0; letter < sizeof letters; letter++) {
            char text[sizeof whole + 1] = "";
            memcpy(text, whole, sizeof whole);
            text[place] = letters[letter];
            if (strcmp(text, whole) != 0)
                assert_int_equal(volery_scene_set(scene, key, text, NULL), VOLERY_BAD_INPUT);
        }
    assert_int_equal(count_assets(scene), 0);
    assert_int_equal(volery_scene_set(scene, key, whole, NULL), VOLERY_OK);
    volery_scene_destroy(scene);
    (void)state;
}

typedef struct Bytes {
    char at[1 << 15];
    size_t size;
} Bytes;

static bool append(void *user, const void *data, size_t size) {
    Bytes *bytes = user;
    assert_true(bytes->size + size <= sizeof bytes->at);
    memcpy(bytes->at + bytes->size, data, size);
    bytes->size += size;
    return true;
}

static void save(volery_world *world, Bytes *bytes) {
    bytes->size = 0;
    assert_int_equal(volery_save(world, append, bytes, NULL), VOLERY_OK);
}

static void expect_saves_as(volery_world *world, const Bytes *before) {
    static Bytes now;
    save(world, &now);
    assert_int_equal(now.size, before->size);
    assert_memory_equal(now.at, before->at, now.size);
}

static volery_world *small_world(const volery_allocator *allocator) {
    volery_scene *scene = volery_scene_create(allocator);
    set_all(scene, "count=5 dimensions=3 obstacles.list=1");
    return world_from(scene);
}

static void bad_assets_leave_the_world_as_it_was(void **state) {
    const float broken[] = {0, 0, 0, 1, NAN, 0, INFINITY, 2e9F, 0, 0};
    const struct {
        volery_asset asset;
        const char *cause;
    } cases[] = {
        {{.points = broken, .point_count = 3, .triangles = one_triangle, .triangle_count = 1},
         "vertex 1 of a mesh has the value NaN"},
        {{.kind = VOLERY_ASSET_POINTS, .points = broken + 6, .point_count = 1}, "infinity"},
        {{.kind = VOLERY_ASSET_POINTS, .points = broken + 7, .point_count = 1}, "within 1e9"},
        {{.points = corners, .point_count = 3, .triangles = (uint32_t[]){0, 1, 3}, .triangle_count = 1},
         "uses vertex 3"},
        {{.points = corners, .point_count = 3, .triangles = one_triangle}, "triangles, not 0"},
        {{.points = corners, .point_count = 3, .triangles = one_triangle, .triangle_count = SIZE_MAX},
         "to 10000000 triangles"},
        {{.points = corners, .point_count = 3, .triangle_count = 1}, "NULL"},
        {{.kind = VOLERY_ASSET_HEIGHT_MAP, .heights = corners, .columns = 9, .rows = 1}, "rows, not 1"},
        {{.kind = VOLERY_ASSET_HEIGHT_MAP, .heights = corners, .columns = 65536, .rows = 65536},
         "to 20000000 heights"},
        {{.kind = (volery_asset_kind)3}, "kind"},
    };
    volery_world *world = small_world(NULL);
    static Bytes before;
    save(world, &before);
    volery_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(volery_add_asset(world, &cases[i].asset, NULL, &error), VOLERY_BAD_INPUT);
        expect(strstr(error.message, cases[i].cause), "%s", error.message);
    }
    assert_int_equal(volery_set(world, FILE_KEY, "tower.obj", &error), VOLERY_BAD_INPUT);
    expect(strstr(error.message, "no file is read here"), "%s", error.message);
    assert_int_equal(volery_set(world, FILE_KEY, "mesh-39ba8b3774cbf770", &error), VOLERY_BAD_INPUT);
    expect(strstr(error.message, "does not hold"), "%s", error.message);
    expect_saves_as(world, &before);
    volery_destroy(world);
    (void)state;
}

static void a_failed_allocation_leaves_the_world_as_it_was(void **state) {
    counting_allocator counter;
    static Bytes before;
    volery_status status = VOLERY_NO_MEMORY;
    size_t refused = 0;
    while (status != VOLERY_OK) {
        volery_world *world = small_world(start_counting(&counter));
        save(world, &before);
        counter.first_refused = counter.last_refused = counter.calls + ++refused;
        status = volery_add_asset(world, &triangle, NULL, NULL);
        if (status != VOLERY_OK) expect_saves_as(world, &before);
        volery_destroy(world);
        assert_int_equal(counter.held, 0);
    }
    assert_true(refused > 3);
    (void)state;
}

static void copies_and_worlds_share_one_asset_which_outlives_its_scene(void **state) {
    counting_allocator counter;
    volery_scene *scene = volery_scene_create(start_counting(&counter)), *other = volery_scene_create(NULL);
    const volery_asset *asset = volery_scene_asset(scene, add(scene, &triangle));
    volery_world *world = world_from(volery_scene_copy(scene));
    add(other, asset);
    volery_scene_destroy(scene);
    assert_ptr_equal(volery_scene_asset_at(volery_world_scene(world), 0), asset);
    volery_destroy(world);
    assert_ptr_equal(volery_scene_asset_at(other, 0), asset);
    assert_memory_equal(asset->points, corners, sizeof corners);
    volery_scene_destroy(other);
    assert_int_equal(counter.held, 0);
    (void)state;
}

static void checkpoints_and_replays_hold_what_a_world_was_given(void **state) {
    volery_world *world = small_world(NULL), *loaded = NULL;
    const char *mesh = NULL;
    volery_record(world, true);
    assert_int_equal(volery_add_asset(world, &triangle, &mesh, NULL), VOLERY_OK);
    assert_int_equal(volery_add_asset(world, &heights, NULL, NULL), VOLERY_OK);
    assert_int_equal(volery_set(world, FILE_KEY, mesh, NULL), VOLERY_OK);
    assert_int_equal(volery_set(world, FILE_KEY, NULL, NULL), VOLERY_OK);
    static Bytes saved;
    save(world, &saved);
    assert_int_equal(volery_load(saved.at, saved.size, NULL, &loaded, NULL), VOLERY_OK);
    expect_saves_as(loaded, &saved);
    assert_int_equal(count_assets(volery_world_scene(loaded)), 2);
    volery_drop_unused_assets(loaded);
    assert_int_equal(count_assets(volery_world_scene(loaded)), 1);
    assert_non_null(volery_scene_asset(volery_replay(loaded), mesh));
    volery_destroy(world_from(volery_scene_copy(volery_replay(loaded))));
    volery_destroy(loaded);
    volery_destroy(world);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_comes_from_the_content_alone),
        cmocka_unit_test(a_visit_carries_every_bit),
        cmocka_unit_test(text_that_is_cut_or_changed_is_refused),
        cmocka_unit_test(bad_assets_leave_the_world_as_it_was),
        cmocka_unit_test(a_failed_allocation_leaves_the_world_as_it_was),
        cmocka_unit_test(copies_and_worlds_share_one_asset_which_outlives_its_scene),
        cmocka_unit_test(checkpoints_and_replays_hold_what_a_world_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
