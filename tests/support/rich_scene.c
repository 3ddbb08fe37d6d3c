/* A scene that uses every feature, and helpers for commands and checkpoints. */
#include "support/rich_scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

volery_scene *rich_scene(const test_variant *variant, const volery_allocator *allocator) {
    volery_scene *scene = plain_scene(variant, allocator);
    set_all(scene,
            "count=60 steering.wander=3 steering.reaction_time=2 variation.speed=0.2 informed.share=0.2 "
            "species.0.name=small species.1.name=big species.1.vision.radius=14");
    set_all(scene, "relations.0.species=small relations.0.other=big relations.0.avoid=true "
                   "predators.count=2 predators.eat=true predators.catch_radius=2 predators.rest=9");
    set_all(scene,
            "obstacles.layout=rocks obstacles.count=3 obstacles.list.0.shape=box obstacles.list.0.radius=4 "
            "leaders.0.path=[[20,20],[80,30],[50,80]] leaders.0.weight=0.1 leaders.1.boid=7 "
            "leaders.1.weight=0.1");
    set_all(
        scene,
        "influences.0.leader=0 influences.0.radius=20 influences.0.points=[[0,1],[0.5,0.2],[1,0]] "
        "timeline.0.step=30 timeline.0.action=add_boids timeline.0.x=20 timeline.0.y=20 timeline.0.count=40");
    set_all(scene, "timeline.1.step=5 timeline.1.key=avoid.weight timeline.1.value=0.9 timeline.1.over=40 "
                   "timeline.2.step=12 timeline.2.action=add_obstacle timeline.2.x=70 timeline.2.y=70");
    return scene;
}

volery_status command(volery_world *world, const char *words, volery_error *error) {
    char text[256];
    volery_argument arguments[8];
    size_t count = 0;
    snprintf(text, sizeof text, "%s", words);
    const char *action = strtok(text, " ");
    for (char *word = strtok(NULL, " "); word != NULL && count < COUNT_OF(arguments);
         word = strtok(NULL, " ")) {
        char *value = strchr(word, '=');
        expect(value != NULL, "%s has no value", word);
        *value = 0;
        arguments[count++] = (volery_argument){word, 0, value + 1};
    }
    return volery_command(world, action, arguments, count, error);
}

bool command_applies(const test_variant *variant, const char *words) {
    char key[64];
    if (sscanf(words, "set key=%63s", key) != 1 || strpbrk(key, "0123456789") != NULL) return true;
    return has_key(variant, key);
}

void expect_command(volery_world *world, const char *words) {
    volery_error error;
    expect(command(world, words, &error) == VOLERY_OK, "%s: %s", words, error.message);
}

static bool append(void *user, const void *bytes, size_t size) {
    saved *checkpoint = user;
    unsigned char *grown = realloc(checkpoint->bytes, checkpoint->size + size);
    expect(grown != NULL, "no memory for the test itself");
    memcpy(grown + checkpoint->size, bytes, size);
    *checkpoint = (saved){grown, checkpoint->size + size};
    return true;
}

saved save(volery_world *world) {
    saved checkpoint = {0};
    volery_error error;
    expect(volery_save(world, append, &checkpoint, &error) == VOLERY_OK, "%s", error.message);
    return checkpoint;
}

volery_world *resume(saved checkpoint) {
    volery_world *world = NULL;
    volery_error error;
    expect(volery_load(checkpoint.bytes, checkpoint.size, NULL, &world, &error) == VOLERY_OK, "%s",
           error.message);
    return world;
}

uint64_t checkpoint_digest(volery_world *world) {
    saved checkpoint = save(world);
    uint64_t digest = 0;
    for (size_t index = 0; index < checkpoint.size; index++)
        digest = (digest ^ checkpoint.bytes[index]) * 0x100000001b3U;
    free(checkpoint.bytes);
    return digest;
}

/* The sides after which space repeats, or zero. */
static vector period_of(const volery_world *world) {
    const bool torus = strcmp(volery_scene_text(volery_world_scene(world), "world.edges"), "wrap") == 0;
    return torus ? box_of(world) : (vector){{0}};
}

static vector own_offset(vector period, const volery_obstacle *obstacle, vector offset) {
    for (int axis = 0; axis < 3; axis++)
        if (period.at[axis] > 0)
            offset.at[axis] -= period.at[axis] * round(offset.at[axis] / period.at[axis]);
    if (obstacle->shape == VOLERY_SHAPE_PLANE) return offset;
    vector own;
    for (int axis = 0; axis < 3; axis++) own.at[axis] = dot(offset, vector_of_floats(obstacle->axes[axis]));
    return own;
}

static vector corner_of_outline(const volery_obstacle *polygon, size_t index) {
    const float *corner = polygon->outline + 2 * (index % polygon->outline_count);
    return times((vector){{corner[0], corner[1], 0}}, polygon->scale[0]);
}

/* On a torus, the image that counts is the one whose bounds are nearest. */
static double gap_to_polygon(vector period, const volery_obstacle *polygon, vector offset) {
    vector middle = {{0}};
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < polygon->outline_count; i++) {
            low = fmin(low, corner_of_outline(polygon, i).at[axis]);
            high = fmax(high, corner_of_outline(polygon, i).at[axis]);
        }
        middle.at[axis] = (low + high) / 2;
        offset = minus(offset, times(vector_of_floats(polygon->axes[axis]), middle.at[axis]));
    }
    const vector point = plus(own_offset(period, polygon, offset), middle);
    double distance = INFINITY, angle = 0;
    for (size_t i = 0; i < polygon->outline_count; i++) {
        const vector from = minus(corner_of_outline(polygon, i), point),
                     to = minus(corner_of_outline(polygon, i + 1), point), edge = minus(to, from);
        const double share = fmin(fmax(-dot(from, edge) / dot(edge, edge), 0), 1);
        distance = fmin(distance, length(plus(from, times(edge, share))));
        angle += atan2(cross(from, to).at[2], dot(from, to));
    }
    return fabs(angle) > PI ? -distance : distance;
}

/* For meshes and terrain, see meshes.h. */
static double gap_within(vector period, int dimensions, const volery_obstacle *obstacle, vector point) {
    if (obstacle->shape == VOLERY_SHAPE_MESH) return INFINITY; /* tests/src/geometry checks those */
    assert_null(obstacle->mesh);
    vector offset = minus(point, vector_of_floats(obstacle->position)), outside = {{0}};
    if (dimensions == 2) offset.at[2] = 0;
    const double sign = obstacle->hollow ? -1 : 1;
    if (obstacle->shape == VOLERY_SHAPE_POLYGON) return sign * gap_to_polygon(period, obstacle, offset);
    offset = own_offset(period, obstacle, offset);
    if (obstacle->shape == VOLERY_SHAPE_PLANE) return dot(offset, vector_of_floats(obstacle->direction));
    double inside = -INFINITY;
    for (int axis = 0; axis < dimensions && axis < 3; axis++) {
        outside.at[axis] = fmax(fabs(offset.at[axis]) - obstacle->half_size[axis], 0);
        inside = fmax(inside, fabs(offset.at[axis]) - obstacle->half_size[axis]);
    }
    return sign * (length(outside) + fmin(inside, 0) - obstacle->radius);
}

double gap_to(const volery_world *world, const volery_obstacle *obstacle, vector point) {
    return gap_within(period_of(world), volery_boids(world)->dimensions, obstacle, point);
}

double deepest_inside(volery_world *world) {
    const volery_flock *flocks[] = {volery_boids(world), volery_predators(world), volery_leaders(world)};
    const vector period = period_of(world);
    const int dimensions = flocks[0]->dimensions;
    double deepest = -INFINITY;
    for (size_t kind = 0; kind < COUNT_OF(flocks); kind++) {
        for (size_t row = 0; row < flocks[kind]->count; row++) {
            vector point = {{0}};
            for (int axis = 0; axis < dimensions && axis < 3; axis++)
                point.at[axis] = flocks[kind]->position[axis][row];
            const volery_obstacle *obstacle = NULL;
            for (size_t index = 0; (obstacle = volery_obstacle_at(world, index)) != NULL; index++)
                deepest = fmax(deepest, -gap_within(period, dimensions, obstacle, point));
        }
    }
    return deepest;
}
