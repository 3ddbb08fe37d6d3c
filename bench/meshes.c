/* Times fish in a cave against the same fish in open water, and the building of the cave's mesh.
 * usage: meshes TRIANGLES. It prints a JSON object. Times are of the processor, on one thread. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <volery/volery.h>

enum { WARMUP = 300, TURNS = 20, STEPS_IN_TURN = 10 };

#define PI 3.14159265358979323846

static volery_error error;

static void check(volery_status status) {
    if (status == VOLERY_OK) return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static double now(void) { return (double)clock() / CLOCKS_PER_SEC; }

typedef struct Usage {
    size_t bytes, peak;
} Usage;

static void *allocate(void *user, size_t size) {
    Usage *usage = user;
    usage->bytes += size;
    if (usage->bytes > usage->peak) usage->peak = usage->bytes;
    return malloc(size);
}

static void release(void *user, void *block, size_t size) {
    ((Usage *)user)->bytes -= size;
    free(block);
}

/* A chamber that nearly fills the box, with bays, ridges and rough walls. */
static void cave_point(double polar, double azimuth, float point[3]) {
    const double way[3] = {sin(polar) * cos(azimuth), cos(polar), sin(polar) * sin(azimuth)};
    double radius = 0.8;
    for (int octave = 0; octave < 5; octave++) {
        const double waves = 4 * pow(2.3, octave);
        radius += 0.13 * pow(0.42, octave) * sin(waves * way[0] + octave) * sin(waves * way[1] + 1) *
                  cos(waves * way[2]);
    }
    for (int axis = 0; axis < 3; axis++) point[axis] = (float)(radius * way[axis] * (axis == 0 ? 420 : 315));
}

static volery_asset make_cave(size_t triangles) {
    const size_t rings = (size_t)sqrt((double)triangles / 4) + 2, around = 2 * rings;
    float *points = malloc(3 * (rings + 1) * around * sizeof *points);
    uint32_t *corners = malloc(6 * rings * around * sizeof *corners), *next = corners;
    if (!points || !corners) exit(1);
    for (size_t ring = 0; ring <= rings; ring++)
        for (size_t k = 0; k < around; k++) {
            const bool pole = ring == 0 || ring == rings;
            cave_point(PI * (double)ring / (double)rings, pole ? 0 : 2 * PI * (double)k / (double)around,
                       points + 3 * (ring * around + k));
            const size_t here = ring * around + k, beside = ring * around + (k + 1) % around;
            const size_t quad[6] = {here, beside, beside + around, here, beside + around, here + around};
            for (int corner = 0; corner < 6 && ring < rings; corner++) *next++ = (uint32_t)quad[corner];
        }
    return (volery_asset){.points = points,
                          .point_count = (rings + 1) * around,
                          .triangles = corners,
                          .triangle_count = 2 * rings * around};
}

static volery_world *fish_in(const volery_scene *scene) {
    volery_world *world = NULL;
    check(volery_create(scene, &world, &error));
    check(volery_use_threads(world, 1, &error));
    return world;
}

static double fly(volery_world *world, int steps, bool turning) {
    const double start = now();
    for (int step = 0; step < steps; step++) {
        if (turning)
            check(volery_set_number(world, "obstacles.list.0.rotation.x",
                                    0.05 * (double)volery_step_count(world), &error));
        check(volery_step(world, &error));
    }
    return now() - start;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const volery_asset cave = make_cave(strtoul(argv[1], NULL, 10));
    Usage usage = {0};
    volery_scene *scene = volery_scene_create(&(volery_allocator){allocate, release, &usage});
    check(volery_scene_set(scene, "dimensions", "3", &error));
    check(volery_scene_set(scene, "count", "5000", &error));
    volery_world *worlds[3] = {fish_in(scene)};

    const size_t before = usage.peak = usage.bytes;
    const double start = now();
    const char *name = NULL;
    check(volery_scene_add_asset(scene, &cave, &name, &error));
    check(volery_scene_set(scene, "obstacles.list.0.file", name, &error));
    check(volery_scene_set(scene, "obstacles.list.0.shape", "mesh", &error));
    check(volery_scene_set(scene, "obstacles.list.0.hollow", "true", &error));
    worlds[1] = fish_in(scene);
    const double ready = now() - start, peak = (double)(usage.peak - before),
                 kept = (double)(usage.bytes - before);
    worlds[2] = fish_in(scene);

    double seconds[3] = {0};
    for (int kind = 0; kind < 3; kind++) (void)fly(worlds[kind], WARMUP, kind == 2);
    for (int turn = 0; turn < TURNS; turn++)
        for (int kind = 0; kind < 3; kind++) seconds[kind] += fly(worlds[kind], STEPS_IN_TURN, kind == 2);
    printf("{\"name\": \"%s\", \"triangles\": %zu, \"open_ms\": %.4f, \"step_ratio\": %.4f, "
           "\"turning_ratio\": %.4f, "
           "\"ready_seconds\": %.4f, \"peak_megabytes\": %.1f, \"kept_megabytes\": %.1f}\n",
           argv[1], cave.triangle_count, 1000 * seconds[0] / (TURNS * STEPS_IN_TURN), seconds[1] / seconds[0],
           seconds[2] / seconds[0], ready, peak / 1e6, kept / 1e6);
    for (int kind = 0; kind < 3; kind++) volery_destroy(worlds[kind]);
    volery_scene_destroy(scene);
    free((void *)cave.points);
    free((void *)cave.triangles);
    return 0;
}
