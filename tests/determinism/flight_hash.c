/* Flies one scene with every instruction set and with 1 to 4 threads, and prints the one hash that results.
 * Every second flight is resumed halfway from a checkpoint.
 *
 *   flight_hash HASH STEPS [KEY=VALUE...]   fails unless every flight gives HASH; - accepts any one hash
 *   flight_hash --device HASH STEPS [...]   the same on the best OpenCL device: alone, and for each half of a
 *                                           flight whose checkpoint moves to or from the CPU
 *   flight_hash --simd NAME                 fails unless this build can use that instruction set here
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <volery/volery.h>

enum { MAX_THREADS = 4, FEWEST_BOIDS_FOR_THREADS = 4096 };

static volery_error error;

static void require(volery_status status) {
    if (status == VOLERY_OK) return;
    fprintf(stderr, "refused: %s\n", error.message);
    exit(EXIT_FAILURE);
}

/* In place of the defaults, so that tuning those leaves the hashes alone. A model takes the keys that it has.
 */
static const char *const usual[][2] = {
    {"seed", "1"},
    {"dt", "1"},
    {"reference_dt", "1"},
    {"count", "40"},
    {"world.width", "200"},
    {"world.height", "150"},
    {"world.depth", "90"},
    {"world.edges", "turn"},
    {"world.margin", "20"},
    {"world.push", "3"},
    {"vision.radius", "20"},
    {"vision.angle", "270"},
    {"separation.radius", "8"},
    {"separation.weight", "0.9"},
    {"alignment.weight", "0.6"},
    {"cohesion.weight", "0.3"},
    {"speed.min", "1"},
    {"speed.max", "2"},
    {"steering.max_turn", "0"},
    {"steering.wander", "3"},
    {"steering.strength", "0.25"},
    {"steering.cruise", "3"},
    {"steering.max_force", "0.06"},
    {"avoid.weight", "2"},
    {"avoid.radius", "20"},
    {"predators.speed", "2.4"},
    {"predators.max_turn", "6"},
    {"predators.vision", "60"},
    {"predators.catch_radius", "4"},
    {"predators.rest", "30"},
    {"fear.radius", "25"},
    {"fear.weight", "2"},
    {"obstacles.margin", "15"},
    {"pointer.radius", "45"},
    {"pointer.weight", "2"},
    {"groups.link", "12"},
    {"groups.min_size", "3"},
};

static void set_usual(volery_scene *scene, char **settings) {
    const char *model = "proportional";
    for (; *settings != NULL; settings++)
        if (strncmp(*settings, "model=", strlen("model=")) == 0) model = strchr(*settings, '=') + 1;
    for (size_t index = 0; index < sizeof usual / sizeof *usual; index++)
        if (volery_parameter_applies(volery_parameter_find(usual[index][0]), model))
            require(volery_scene_set(scene, usual[index][0], usual[index][1], &error));
}

static void set_all(volery_scene *scene, char **settings) {
    for (; *settings != NULL; settings++) {
        char *value = strchr(*settings, '=');
        if (value != NULL) *value++ = '\0';
        require(volery_scene_set(scene, *settings, value, &error));
    }
}

static uint64_t folded(uint64_t hash, uint64_t bits) { return hash * 1099511628211U + bits; }

/* The measures must agree to the bit as well, so they are folded into the world's hash. */
static uint64_t hash_with_measures(volery_world *world) {
    uint64_t hash = volery_hash(world);
    for (size_t index = 0; volery_measure_at(index) != NULL; index++) {
        double value = 0;
        require(volery_measure(world, volery_measure_at(index)->key, &value, &error));
        uint64_t bits = 0;
        if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
        hash = folded(hash, bits);
    }
    return hash;
}

typedef struct checkpoint {
    unsigned char *bytes;
    size_t size;
} checkpoint;

static bool keep(void *user, const void *bytes, size_t size) {
    checkpoint *saved = user;
    unsigned char *grown = realloc(saved->bytes, saved->size + size);
    if (grown == NULL) return false;
    memcpy(grown + saved->size, bytes, size);
    *saved = (checkpoint){grown, saved->size + size};
    return true;
}

/* Equal bytes on every machine, and a resumed flight on each, show that a checkpoint travels. The bytes that
 * spell the scene are left out of the digest, which a new key would otherwise change. */
static uint64_t digest_of(const checkpoint *saved) {
    enum { HEADER = 12, LENGTH = 8 };
    uint64_t digest = 0;
    for (size_t at = HEADER; at < saved->size;) {
        const char *name = (const char *)saved->bytes + at;
        at += strlen(name) + 1;
        size_t size = 0;
        for (int place = LENGTH - 1; place >= 0; place--) size = size << 8 | saved->bytes[at + (size_t)place];
        at += LENGTH;
        bool is_text =
            strcmp(name, "scene") == 0 || strcmp(name, "script") == 0 || strcmp(name, "checksum") == 0;
        for (size_t index = 0; !is_text && index < size; index++)
            digest = folded(digest, saved->bytes[at + index]);
        at += size;
    }
    return digest;
}

typedef struct engine {
    const char *simd;
    int threads;
    bool resumes;              /* flies the second half in a world that is loaded from the checkpoint */
    volery_device *devices[2]; /* for each half; NULL for the CPU */
} engine;

static void fly_on(volery_world *world, long steps, engine with, int half) {
    require(volery_use_device(world, with.devices[half], &error));
    require(volery_use_simd(world, with.simd, &error));
    require(volery_use_threads(world, with.threads, &error));
    for (long step = 0; step < steps; step++) require(volery_step(world, &error));
}

static uint64_t fly(const volery_scene *scene, long steps, engine with) {
    volery_world *world = NULL;
    require(volery_create(scene, &world, &error));
    fly_on(world, steps / 2, with, 0);
    checkpoint saved = {NULL, 0};
    require(volery_save(world, keep, &saved, &error));
    if (with.resumes) {
        volery_destroy(world);
        require(volery_load(saved.bytes, saved.size, NULL, &world, &error));
    }
    fly_on(world, steps - steps / 2, with, 1);
    uint64_t hash = folded(hash_with_measures(world), digest_of(&saved));
    free(saved.bytes);
    volery_destroy(world);
    return hash;
}

/* Each instruction set flies once. A crowd flies again on the widest until it has had every thread count. */
static bool all_flights_agree(const volery_scene *scene, long steps, const char *expected) {
    bool crowd = volery_scene_number(scene, "count") >= FEWEST_BOIDS_FOR_THREADS;
    char first[17] = "";
    bool agree = true;
    for (size_t turn = 0; volery_simd_at(turn) != NULL || (crowd && turn < MAX_THREADS); turn++) {
        const char *simd = volery_simd_at(turn) != NULL ? volery_simd_at(turn) : "auto";
        engine with = {simd, 1 + (int)(turn % MAX_THREADS), turn % 2 == 1, {NULL, NULL}};
        char hash[sizeof first];
        snprintf(hash, sizeof hash, "%016" PRIx64, fly(scene, steps, with));
        if (turn == 0) memcpy(first, hash, sizeof first);
        if (strcmp(expected, "-") == 0) expected = first;
        if (strcmp(hash, expected) == 0) continue;
        fprintf(stderr, "%s on %d threads, %s, gives %s, not %s\n", simd, with.threads,
                with.resumes ? "resumed" : "unbroken", hash, expected);
        agree = false;
    }
    puts(first);
    return agree;
}

static bool device_agrees(const volery_scene *scene, long steps, const char *expected) {
    volery_device *device = NULL;
    require(volery_device_open("opencl", NULL, &device, &error));
    const engine engines[] = {{"auto", 1, false, {device, device}},
                              {"auto", 1, true, {device, NULL}},
                              {"auto", 1, true, {NULL, device}}};
    bool agree = true;
    for (size_t turn = 0; turn < sizeof engines / sizeof *engines; turn++) {
        const uint64_t hash = fly(scene, steps, engines[turn]);
        if (hash == strtoull(expected, NULL, 16)) continue;
        fprintf(stderr, "%s, then %s, gives %016" PRIx64 ", not %s\n",
                volery_device_name(engines[turn].devices[0]), volery_device_name(engines[turn].devices[1]),
                hash, expected);
        agree = false;
    }
    volery_device_close(device);
    return agree;
}

int main(int count, char **arguments) {
    const bool on_device = count > 1 && strcmp(arguments[1], "--device") == 0;
    count -= on_device, arguments += on_device;
    if (count < 3) {
        fputs("usage: flight_hash HASH STEPS [KEY=VALUE...], or flight_hash --simd NAME\n", stderr);
        return EXIT_FAILURE;
    }
    volery_scene *scene = volery_scene_create(NULL);
    if (scene == NULL) return EXIT_FAILURE;
    set_usual(scene, arguments + 3);
    set_all(scene, arguments + 3);
    bool passed = true;
    if (strcmp(arguments[1], "--simd") == 0)
        fly(scene, 1, (engine){arguments[2], 1, false, {NULL, NULL}});
    else if (on_device)
        passed = device_agrees(scene, strtol(arguments[2], NULL, 10), arguments[1]);
    else
        passed = all_flights_agree(scene, strtol(arguments[2], NULL, 10), arguments[1]);
    volery_scene_destroy(scene);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
