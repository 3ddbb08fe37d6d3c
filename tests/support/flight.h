/* Helpers that create, step and read a world. Each fails the test when the library returns an error. */
#ifndef TESTS_SUPPORT_FLIGHT_H
#define TESTS_SUPPORT_FLIGHT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <volery/volery.h>

#include "support/vector.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define FORMAT_AT(place) __attribute__((format(printf, place, (place) + 1)))

/* Fails the test with a message unless the condition holds. */
#define expect(condition, ...) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, __VA_ARGS__))
_Noreturn void fail_test(const char *file, int line, const char *format, ...) FORMAT_AT(3);

#define expect_near(actual, wanted, tolerance)                                                               \
    expect(fabs((double)((actual) - (wanted))) <= (tolerance), "%s is %.9g, not %.9g", #actual,              \
           (double)(actual), (double)(wanted))

/* A model in some number of dimensions. */
typedef struct test_variant {
    const char *model;
    int dimensions;
} test_variant;

/* Runs the tests once for every model in 2D and in 3D. Each finds its variant in *state. */
int run_for_each_variant(struct CMUnitTest *tests, size_t count);

/* The same, for the models that have this key. */
int run_for_variants_with(const char *key, struct CMUnitTest *tests, size_t count);

/* Moves a world to the device that VOLERY_TEST_DEVICE names. False if there is none, or it cannot fly the
 * scene. A device builds kernels for each variant, so VOLERY_TEST_VARIANT, such as "proportional 2", can
 * choose one. */
bool use_test_device(volery_world *world);

bool has_key(const test_variant *variant, const char *key);

/* A key that marks the boids models. A weight would not, since another model may take one up. */
#define BOIDS_ONLY "formation.shape"

/* Skips a costly test for all but these models, which represent the others: "proportional drone". */
void only_for(const test_variant *variant, const char *models);

/* Applies settings such as "count=3 world.edges=wrap". Keys that the scene's model lacks are skipped. */
void set_all(volery_scene *scene, const char *format, ...) FORMAT_AT(2);

/* The same plain scene for every model: 40 boids on a torus of side 100, with 360 degree vision to 10,
 * separation within 4, weights of 1, speeds from 0.25 to 1, a dt of 1, and no noise or turn limit. */
volery_scene *plain_scene(const test_variant *variant, const volery_allocator *allocator);

/* The plain scene, with some settings changed, as a world. */
volery_world *plain_world(const test_variant *variant, const char *format, ...) FORMAT_AT(2);

/* Makes a world of the scene, and destroys the scene. */
volery_world *world_from(volery_scene *scene);

void place(volery_world *world, const volery_boid *boids, size_t count);
void fly(volery_world *world, int steps);
double measure(volery_world *world, const char *key);
const volery_explanation *explain(volery_world *world, uint32_t id);
double parameter(const volery_world *world, const char *key);

/* The box's sides; the third is 0 in 2D. */
vector box_of(const volery_world *world);

volery_boid boid_of(uint32_t id, vector position, vector velocity);
volery_boid boid_in_row(const volery_world *world, size_t row);
volery_boid boid_with_id(const volery_world *world, uint32_t id);
vector position_of(const volery_world *world, uint32_t id);
vector velocity_of(const volery_world *world, uint32_t id);

/* Whether every position and velocity is finite, and in the box unless space is open. */
bool is_valid_state(const volery_world *world);

size_t count_moving_boids(const volery_flock *flock);

/* Whether this measure is undefined unless two boids move. */
bool needs_headings(const char *key);

#endif
