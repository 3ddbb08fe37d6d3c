/* Times what a game does in a frame besides the step, and prints each as a share of the step, in JSON. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <volery/volery.h>
#ifdef __wasi__
#include <wasi/api.h>
#endif

enum { FRAMES = 200, SNAPSHOTS = 8, LOOKUPS = 1000 };
enum { FILL, FILL_AGAIN, TAKE, RESTORE, INDEX, FIND, STEP, TIMINGS };

static volery_error error = {"usage: BALLS still|moving [KEY VALUE]..."};
static double seconds[TIMINGS][FRAMES];

static void check(volery_status status) {
    if (status == VOLERY_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

/* The processor's seconds since the last call. Other programs' turns would fall more often in the longer
 * work. */
static double lap(void) {
    static double last;
    const double before = last;
#ifdef __wasi__
    __wasi_timestamp_t nanoseconds = 0;
    check(__wasi_clock_time_get(__WASI_CLOCKID_THREAD_CPUTIME_ID, 1, &nanoseconds) ? VOLERY_STOPPED
                                                                                   : VOLERY_OK);
    last = 1e-9 * (double)nanoseconds;
#else
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    last = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
    return last - before;
}

static int compare(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

static double median(double *values) {
    qsort(values, FRAMES, sizeof *values, compare);
    return values[FRAMES / 2];
}

/* The balls lie beyond a wall, where they add as little to a step as they can. */
static void add_level(volery_scene *scene, int balls) {
    for (int ball = 0; ball < balls; ball++) {
        const double values[] = {ball % 100 * 10, -1000 - ball / 100.0 * 10, 4};
        for (int field = 0; field < 3; field++) {
            char key[48];
            snprintf(key, sizeof key, "obstacles.list.%d.%s", ball,
                     (const char *[]){"x", "y", "radius"}[field]);
            check(volery_scene_set_number(scene, key, values[field], &error));
        }
    }
}

static void time_frames(volery_world *world, bool moving) {
    const volery_flock *boids = volery_boids(world);
    const volery_instances instances = {.matrices = calloc(boids->count, 16 * sizeof(float))};
    volery_instancer *instancer = volery_instancer_create(NULL);
    check(instancer && instances.matrices ? VOLERY_OK : VOLERY_NO_MEMORY);
    volery_snapshot *ring[SNAPSHOTS];
    for (int slot = 0; slot < SNAPSHOTS; slot++) check(volery_snapshot_create(world, &ring[slot], &error));
    for (int frame = 0; frame < FRAMES; frame++) {
        if (moving) check(volery_set_number(world, "obstacles.list.0.x", frame, &error));
        (void)lap();
        check(volery_step(world, &error));
        seconds[STEP][frame] = lap();
        for (int timing = FILL; timing <= FILL_AGAIN; timing++) {
            check(volery_fill_instances(instancer, world, boids, 0.25F + 0.5F * (float)timing, &instances,
                                        &error));
            seconds[timing][frame] = lap();
        }
        size_t row = 0;
        (void)volery_find(world, 0, &row);
        seconds[INDEX][frame] = lap();
        for (uint32_t i = 0; i < LOOKUPS; i++)
            (void)volery_find(world, i * 7919 % (uint32_t)boids->count, &row);
        seconds[FIND][frame] = lap() / LOOKUPS;
        check(volery_snapshot_take(ring[frame % SNAPSHOTS], &error));
        seconds[TAKE][frame] = lap();
        check(volery_snapshot_restore(ring[(frame + 1) % SNAPSHOTS], &error));
        seconds[RESTORE][frame] = lap();
        check(volery_snapshot_restore(ring[frame % SNAPSHOTS], &error));
    }
    for (int slot = 0; slot < SNAPSHOTS; slot++) volery_snapshot_destroy(ring[slot]);
    volery_instancer_destroy(instancer);
    free(instances.matrices);
}

int main(int count, char **arguments) {
    volery_scene *scene = volery_scene_create(NULL);
    volery_world *world = NULL;
    check(scene && count >= 3 && count % 2 == 1 ? VOLERY_OK : VOLERY_BAD_INPUT);
    for (int i = 3; i < count; i += 2) check(volery_scene_set(scene, arguments[i], arguments[i + 1], &error));
    add_level(scene, (int)strtol(arguments[1], NULL, 10));
    check(volery_create(scene, &world, &error));
    check(volery_use_threads(world, 1, &error));
    time_frames(world, arguments[2][0] == 'm');

    static const char *const names[] = {"fill", "fill_again", "take", "restore", "index"};
    printf("{\"simd\": \"%s\", \"find_ns\": %g", volery_simd(world), 1e9 * median(seconds[FIND]));
    for (int timing = FILL; timing <= INDEX; timing++) {
        for (int frame = 0; frame < FRAMES; frame++) seconds[timing][frame] /= seconds[STEP][frame];
        printf(", \"%s\": %g", names[timing], median(seconds[timing]));
    }
    printf(", \"boid_steps_per_second\": %g}\n", (double)volery_boids(world)->count / median(seconds[STEP]));
    volery_destroy(world);
    volery_scene_destroy(scene);
    return 0;
}
