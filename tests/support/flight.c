/* Helpers that create, step and read a world in a test. */
#include "support/flight.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_test(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

bool use_test_device(volery_world *world) {
    static volery_device *device;
    volery_error error;
    expect(device || volery_device_open(getenv("VOLERY_TEST_DEVICE"), NULL, &device, &error) == VOLERY_OK,
           "%s", error.message);
    const volery_status status = volery_use_device(world, device, &error);
    expect(status == VOLERY_OK || strstr(error.message, "a device cannot"), "%s", error.message);
    return device && status == VOLERY_OK;
}

static bool is_chosen(const test_variant *variant) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s %d", variant->model, variant->dimensions);
    const char *chosen = getenv("VOLERY_TEST_VARIANT");
    return !chosen || strcmp(chosen, name) == 0;
}

int run_for_each_variant(struct CMUnitTest *tests, size_t count) {
    return run_for_variants_with("model", tests, count);
}

int run_for_variants_with(const char *key, struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (size_t model = 0; volery_model_at(model) != NULL; model++) {
        for (int dimensions = 2; dimensions <= 3; dimensions++) {
            test_variant variant = {volery_model_at(model)->name, dimensions};
            if (!has_key(&variant, key) || !is_chosen(&variant)) continue;
            for (size_t test = 0; test < count; test++) tests[test].initial_state = &variant;
            print_message("%s in %dD\n", variant.model, dimensions);
            failures += _cmocka_run_group_tests(variant.model, tests, count, NULL, NULL);
        }
    }
    return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

bool has_key(const test_variant *variant, const char *key) {
    const volery_parameter *row = volery_parameter_find(key);
    expect(row != NULL, "no model has the key %s", key);
    return volery_parameter_applies(row, variant->model);
}

void only_for(const test_variant *variant, const char *models) {
    if (strstr(models, variant->model) == NULL) skip();
}

static void set_formatted(volery_scene *scene, const char *format, va_list arguments) {
    char settings[1024];
    expect(vsnprintf(settings, sizeof settings, format, arguments) < (int)sizeof settings,
           "too many settings");
    char key[64];
    char value[512];
    int used = 0;
    for (const char *rest = settings; sscanf(rest, " %63[^=]=%511s%n", key, value, &used) == 2;
         rest += used) {
        if (!has_key(&(test_variant){.model = volery_scene_text(scene, "model")}, key)) continue;
        volery_error error;
        expect(volery_scene_set(scene, key, value, &error) == VOLERY_OK, "%s", error.message);
    }
}

void set_all(volery_scene *scene, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_formatted(scene, format, arguments);
    va_end(arguments);
}

volery_scene *plain_scene(const test_variant *variant, const volery_allocator *allocator) {
    volery_scene *scene = volery_scene_create(allocator);
    expect(scene != NULL, "no memory for a scene");
    set_all(scene,
            "model=%s dimensions=%d count=40 dt=1 reference_dt=1 world.edges=wrap "
            "world.width=100 world.height=100 "
            "world.depth=100 world.margin=10 vision.radius=10 vision.angle=360 separation.radius=4 "
            "separation.weight=1 alignment.weight=1 cohesion.weight=1 speed.min=0.25 speed.max=1 "
            "steering.strength=0.2 steering.max_force=0.1 steering.wander=0 steering.max_turn=0 "
            "alignment.radius=10 cohesion.radius=10",
            variant->model, variant->dimensions);
    set_all(scene, "start.layout=random start.heading=random neighbors.rule=metric noise.amount=0 "
                   "spin.temperature=0 spin.coupling=0.1 drone.sensor_noise=0 drone.renewal=2 drone.delay=4 "
                   "drone.repulsion.radius=4 burst.duration=1e-6 burst.decay=1e9 burst.speed_spread=0 "
                   "burst.keep_speed=0 burst.copy_speed=0");
    return scene;
}

volery_world *plain_world(const test_variant *variant, const char *format, ...) {
    volery_scene *scene = plain_scene(variant, NULL);
    va_list arguments;
    va_start(arguments, format);
    set_formatted(scene, format, arguments);
    va_end(arguments);
    return world_from(scene);
}

volery_world *world_from(volery_scene *scene) {
    volery_world *world = NULL;
    volery_error error;
    volery_status status = volery_create(scene, &world, &error);
    volery_scene_destroy(scene);
    expect(status == VOLERY_OK, "%s", error.message);
    return world;
}

void place(volery_world *world, const volery_boid *boids, size_t count) {
    volery_error error;
    expect(volery_place(world, boids, count, NULL, &error) == VOLERY_OK, "%s", error.message);
}

void fly(volery_world *world, int steps) {
    volery_error error;
    for (int step = 0; step < steps; step++)
        expect(volery_step(world, &error) == VOLERY_OK, "%s", error.message);
}

double measure(volery_world *world, const char *key) {
    double value = 0;
    volery_error error;
    expect(volery_measure(world, key, &value, &error) == VOLERY_OK, "%s", error.message);
    return value;
}

const volery_explanation *explain(volery_world *world, uint32_t id) {
    const volery_explanation *view = NULL;
    volery_error error;
    expect(volery_explain(world, id, &view, &error) == VOLERY_OK, "%s", error.message);
    return view;
}

double parameter(const volery_world *world, const char *key) {
    return volery_scene_number(volery_world_scene(world), key);
}

vector box_of(const volery_world *world) {
    double depth = volery_boids(world)->dimensions == 3 ? parameter(world, "world.depth") : 0;
    return (vector){{parameter(world, "world.width"), parameter(world, "world.height"), depth}};
}

volery_boid boid_of(uint32_t id, vector position, vector velocity) {
    volery_boid boid = {.id = id};
    memcpy(boid.position, position.at, sizeof boid.position);
    memcpy(boid.velocity, velocity.at, sizeof boid.velocity);
    return boid;
}

volery_boid boid_in_row(const volery_world *world, size_t row) {
    const volery_flock *flock = volery_boids(world);
    volery_boid boid = {.id = flock->id[row], .species = flock->species != NULL ? flock->species[row] : 0};
    for (int axis = 0; axis < flock->dimensions; axis++) {
        boid.position[axis] = flock->origin[axis] + flock->position[axis][row];
        boid.velocity[axis] = flock->velocity[axis][row];
    }
    return boid;
}

volery_boid boid_with_id(const volery_world *world, uint32_t id) {
    const volery_flock *flock = volery_boids(world);
    for (size_t row = 0; row < flock->count; row++)
        if (flock->id[row] == id) return boid_in_row(world, row);
    fail_test(__FILE__, __LINE__, "boid %u is gone", (unsigned)id);
}

vector position_of(const volery_world *world, uint32_t id) {
    volery_boid boid = boid_with_id(world, id);
    return vector_of(boid.position);
}

vector velocity_of(const volery_world *world, uint32_t id) {
    volery_boid boid = boid_with_id(world, id);
    return vector_of(boid.velocity);
}

bool is_valid_state(const volery_world *world) {
    bool open = strcmp(volery_scene_text(volery_world_scene(world), "world.edges"), "open") == 0;
    vector box = box_of(world);
    for (size_t row = 0; row < volery_boids(world)->count; row++) {
        volery_boid boid = boid_in_row(world, row);
        for (int axis = 0; axis < 3; axis++) {
            if (!isfinite(boid.position[axis]) || !isfinite(boid.velocity[axis])) return false;
            if (!open && (boid.position[axis] < 0 || boid.position[axis] > (float)box.at[axis])) return false;
        }
    }
    return true;
}

size_t count_moving_boids(const volery_flock *flock) {
    size_t moving = 0;
    for (size_t row = 0; row < flock->count; row++) {
        bool moves = false;
        for (int axis = 0; axis < flock->dimensions; axis++) moves |= flock->velocity[axis][row] != 0;
        moving += moves;
    }
    return moving;
}

bool needs_headings(const char *key) {
    return strcmp(key, "polarization") == 0 || strcmp(key, "rotation") == 0 || strcmp(key, "state") == 0;
}
