/* Which keys have an effect. Flying is the reference: a key that is said to have none must change nothing. */
#include "support/flight.h"

#include <stdio.h>
#include <string.h>

enum { STEPS = 8, KEY_CAPACITY = 96 };

static const volery_usage measured = {.steps = STEPS};

/* Each switches some parts of a scene on or off. */
static const char *const settings[] = {
    "count=12",
    "neighbors.rule=nearest neighbors.k=3 start.layout=disk world.edges=turn predators.count=2 fear.weight=0 "
    "formation.shape=line pointer.mode=attract",
    "separation.weight=0 alignment.weight=0 cohesion.weight=0 formation.shape=v formation.weight=0 "
    "pointer.mode=scare pointer.curve=linear influences.0.weight=0 influences.1.curve=constant",
    "obstacles.list.0.shape=box obstacles.list.0.width=9 obstacles.list.0.height=9 obstacles.list.0.depth=9 "
    "obstacles.list.1.x=20 obstacles.list.1.radius=8 obstacles.list.2.shape=plane obstacles.list.2.x=9 "
    "obstacles.list.2.direction.x=1 world.edges=bounce leaders.0.boid=1 leaders.1.path=[[20,20],[80,70]]",
    "species.0.speed.max=1 species.1.speed.max=0.5 species.0.vision.radius=9 species.1.vision.radius=12 "
    "species.0.alignment.weight=0 species.1.alignment.weight=2 species.2.share=0 groups.link=5 "
    "separation.curve=constant relations.0.align=true"};

/* The measures, and a sum of the positions that weights each boid and axis differently. */
static double outcome(const volery_scene *scene) {
    volery_world *world = world_from(volery_scene_copy(scene));
    fly(world, STEPS);
    double sum = 0;
    for (size_t i = 0; volery_measure_at(i); i++) sum += measure(world, volery_measure_at(i)->key);
    for (size_t row = 0; row < volery_boids(world)->count; row++) {
        const volery_boid boid = boid_in_row(world, row);
        for (int axis = 0; axis < 3; axis++) sum += boid.position[axis] * sin(3.0 * boid.id + axis + 1);
    }
    volery_destroy(world);
    return sum;
}

/* False if the scene takes no other value for the key. */
static bool change(volery_scene *scene, const char *key, const volery_parameter *row) {
    if (row->type == VOLERY_TYPE_POINTS)
        return volery_scene_set(scene, key, "[[0,0.2],[1,0.7]]", NULL) == VOLERY_OK &&
               volery_scene_check(scene, NULL) == VOLERY_OK;
    if (row->type == VOLERY_TYPE_TEXT || row->type == VOLERY_TYPE_LIST || row->type == VOLERY_TYPE_FILE)
        return false;
    const double now = volery_scene_number(scene, key);
    const double other = row->type != VOLERY_TYPE_NUMBER ? (now > 0 ? now - 1 : 1)
                         : fabs(now) > 0                 ? 0.6 * now
                                                         : 0.7;
    return volery_scene_set_number(scene, key, other, NULL) == VOLERY_OK &&
           volery_scene_check(scene, NULL) == VOLERY_OK;
}

/* Returns whether the key was said to have no effect. */
static bool try_key(const volery_scene *scene, const char *key, double flight) {
    const volery_parameter *row = volery_parameter_find(key);
    volery_error why;
    if (!row || volery_scene_check_effect(scene, key, &measured, &why) == VOLERY_OK ||
        !strstr(why.message, "no effect"))
        return false;
    volery_scene *changed = volery_scene_copy(scene);
    /* A sweep asks at each value, and a key such as start.layout decides its own effect. */
    const bool tried =
        change(changed, key, row) && volery_scene_check_effect(changed, key, &measured, NULL) != VOLERY_OK;
    /* The fixed point of the sums is scaled to the largest radius, so the rounding may change. */
    if (tried) expect(fabs(outcome(changed) - flight) < 1e-3, "it changed the flight, yet %s", why.message);
    volery_scene_destroy(changed);
    return tried;
}

static void a_key_without_effect_changes_nothing(void **state) {
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        volery_scene *scene = plain_scene(*state, NULL);
        set_all(scene, "world.width=40 world.height=40 world.depth=40 %s", settings[i]);
        const double flight = outcome(scene);
        int tried = 0;
        for (size_t index = 0; volery_parameter_at(index); index++) {
            const volery_parameter *row = volery_parameter_at(index);
            const char *mark = strchr(row->key, '#');
            if (!mark) tried += try_key(scene, row->key, flight);
            for (int record = 0; record < 3; record++) {
                char key[KEY_CAPACITY];
                if (mark)
                    snprintf(key, sizeof key, "%.*s%d%s", (int)(mark - row->key), row->key, record, mark + 1);
                else
                    snprintf(key, sizeof key, "species.%d.%s", record, row->key);
                tried += try_key(scene, key, flight);
            }
        }
        assert_true(tried > 30);
        volery_scene_destroy(scene);
    }
}

static void each_cause_is_named_and_its_cure_works(void **state) {
    static const struct {
        const char *key, *before, *complaint, *cure;
    } cases[] = {
        {"neighbors.k", "", "metric rule", "neighbors.rule=nearest"},
        {"neighbors.k", "timeline.0.key=neighbors.rule timeline.0.value=nearest timeline.0.step=31",
         "metric rule", "timeline.0.step=29"},
        {"alignment.radius", "neighbors.rule=nearest", "k nearest", "model=blend"},
        {"world.depth", "", "in 2D", "dimensions=3"},
        {"world.push", "world.edges=wrap", "world.edges", "world.edges=turn"},
        {"start.radius", "", "start.layout", "start.layout=ring"},
        {"count", "start.layout=none", "start.layout", "start.layout=disk"},
        {"fear.weight", "", "without predators", "timeline.0.action=scare timeline.0.x=1 timeline.0.y=1"},
        {"predators.speed", "", "without predators", "timeline.0.action=add_predator"},
        {"predators.rest", "predators.count=1", "predators.eat", "predators.eat=true"},
        {"cohesion.points", "model=blend cohesion.curve=linear", "custom", "cohesion.curve=custom"},
        {"alignment.offset", "species.0.alignment.weight=0", "alignment.weight", "species.1.share=1"},
        {"cohesion.weight", "species.0.cohesion.weight=2", "every species", "species.1.share=1"},
        {"speed.max", "species.0.speed.max=2", "every species", "predators.count=1"},
        {"speed.max", "species.0.speed.max=2", "every species", "leaders.0.weight=1"},
        {"vision.radius", "species.0.vision.radius=9 groups.link=9", "every species", "predators.count=1"},
        {"formation.angle", "formation.shape=box", "formation.shape", "formation.shape=v"},
        {"avoid.radius", "species=2 relations.0.join=true", "avoids", "relations.0.avoid=true"},
        {"obstacles.margin", "", "without obstacles", "obstacles.layout=rocks"},
        {"drone.wall.gain", "model=drone world.edges=wrap", "without obstacles", "obstacles.list.0.x=1"},
        {"speed.max", "timeline.0.key=speed.max timeline.0.value=2 timeline.0.step=10", "timeline.0.value",
         "timeline.0.step=11"},
        {"speed.max", "timeline.0.key=speed.max timeline.0.value=2 timeline.0.over=10", "step 10",
         "timeline.0.over=11"},
        {"timeline.0.value", "timeline.0.key=speed.max timeline.0.value=2 timeline.0.step=31", "last step",
         "timeline.0.step=5"}};
    const volery_usage usage = {.warmup = 10, .steps = 20};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        volery_scene *scene = volery_scene_create(NULL);
        set_all(scene, "%s", cases[i].before);
        volery_error error = {""};
        expect(volery_scene_check_effect(scene, cases[i].key, &usage, &error) == VOLERY_BAD_INPUT &&
                   strstr(error.message, cases[i].complaint),
               "case %zu: \"%s\"", i, error.message);
        set_all(scene, "%s", cases[i].cure);
        expect(volery_scene_check_effect(scene, cases[i].key, &usage, &error) == VOLERY_OK,
               "case %zu, cured: %s", i, error.message);
        volery_scene_destroy(scene);
    }
    (void)state;
}

static void the_usage_decides_too(void **state) {
    volery_scene *scene = volery_scene_create(NULL);
    const volery_usage placed = {.placed = true, .requested = (const char *const[]){"collisions", NULL}};
    static const char *const keys[] = {"look.size", "camera.zoom", "title", "collisions.radius"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        assert_int_equal(volery_scene_check_effect(scene, keys[i], &measured, NULL), VOLERY_BAD_INPUT);
        assert_int_equal(volery_scene_check_effect(scene, keys[i], NULL, NULL), VOLERY_OK);
    }
    assert_int_equal(volery_scene_check_effect(scene, "collisions.radius", &placed, NULL), VOLERY_OK);
    assert_int_equal(volery_scene_check_effect(scene, "start.heading", &placed, NULL), VOLERY_BAD_INPUT);
    static const char *const absent[] = {NULL, "nonsense", "spin.inertia", "influences.3.x"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_int_equal(volery_scene_check_effect(scene, absent[i], NULL, NULL), VOLERY_BAD_INPUT);
    volery_scene_destroy(scene);
    (void)state;
}

int main(void) {
    struct CMUnitTest flown[] = {cmocka_unit_test(a_key_without_effect_changes_nothing)};
    const struct CMUnitTest asked[] = {cmocka_unit_test(each_cause_is_named_and_its_cure_works),
                                       cmocka_unit_test(the_usage_decides_too)};
    return cmocka_run_group_tests(asked, NULL, NULL) + run_for_each_variant(flown, COUNT_OF(flown));
}
