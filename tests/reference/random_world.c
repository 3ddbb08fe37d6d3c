/* Worlds drawn from a seed: any scale, each rule with its own view, and flocks from a gas to a mill. */
#include "reference/random_world.h"

#include <string.h>

static double random_angle(generator *rng) { return one_in(rng, 3) ? 360 : uniform(rng, 20, 360); }

double random_weight(const volery_scene *scene, generator *rng) {
    /* A blend's weight is a share of the way to its direction. */
    return uniform(rng, -1, 3) / (strcmp(volery_scene_text(scene, "model"), "blend") == 0 ? 3 : 1);
}

static void draw_rule(volery_scene *scene, generator *rng, const char *rule, double reach) {
    set_all(scene, "%s.weight=%.9g", rule, one_in(rng, 6) ? 0 : random_weight(scene, rng));
    /* Now and then a radius takes in the whole world. */
    double radius = reach * (one_in(rng, 12) ? 12 : uniform(rng, 0.3, 1.5));
    set_all(scene, "%s.radius=%.9g %s.angle=%.9g", rule, radius, rule, random_angle(rng));
}

static void draw_views(volery_scene *scene, generator *rng, double reach) {
    set_all(scene, "vision.radius=%.9g vision.angle=%.9g", reach, random_angle(rng));
    draw_rule(scene, rng, "separation", reach / 2);
    draw_rule(scene, rng, "alignment", reach);
    draw_rule(scene, rng, "cohesion", reach);
    /* The usual case, in which rules share a view, may have a path of its own in the engine. */
    const char *const followers[] = {"alignment.radius", "cohesion.radius", "alignment.angle",
                                     "cohesion.angle", "separation.angle"};
    bool all_follow = one_in(rng, 3);
    for (size_t index = 0; index < COUNT_OF(followers); index++)
        if (all_follow || one_in(rng, 4)) volery_scene_set(scene, followers[index], NULL, NULL);
    if (one_in(rng, 2)) set_all(scene, "groups.link=%.9g", reach * uniform(rng, 0.1, 1));
    set_all(scene, "groups.min_size=%d", (int)uniform(rng, 1, 6));
}

static void draw_steering(volery_scene *scene, generator *rng, double reach) {
    double dt = one_in(rng, 3) ? 1 : uniform(rng, 0.02, 2);
    double speed = reach * uniform(rng, 0.02, 0.4) / dt;
    set_all(scene, "dt=%.9g speed.max=%.9g", dt, speed);
    set_all(scene, "reference_dt=%.9g", one_in(rng, 3) ? dt : dt * pow(4, uniform(rng, -1, 1)));
    set_all(scene, "speed.min=%.9g", one_in(rng, 3) ? 0 : speed * uniform(rng, 0, 0.8));
    set_all(scene, "steering.strength=%.9g", speed / dt * uniform(rng, 0.01, 0.3));
    set_all(scene, "steering.cruise=%.9g", uniform(rng, 0, 3));
    set_all(scene, "steering.max_force=%.9g", speed / dt * uniform(rng, 0.02, 1));
    set_all(scene, "steering.limit=%s", one_in(rng, 2) ? "each" : "total");
    set_all(scene, "steering.max_turn=%.9g", one_in(rng, 2) ? 0 : pow(200, uniform(rng, 0.2, 1)) / dt);
}

/* Sides are whole in 64ths, so that a float holds them exactly. */
static void draw_box(volery_scene *scene, generator *rng, double size) {
    const char *const sides[] = {"width", "height", "depth"};
    for (size_t axis = 0; axis < COUNT_OF(sides); axis++)
        set_all(scene, "world.%s=%.17g", sides[axis], round(64 * size * uniform(rng, 0.5, 1.5)) / 64);
    set_all(scene, "world.margin=%.9g", one_in(rng, 8) ? 0 : size * uniform(rng, 0.02, 0.25));
    set_all(scene, "world.push=%.9g", uniform(rng, 0, 4));
}

/* With CLUMPS, two tight ones far apart and a few strays. */
static vector draw_arm(const random_scene *plan, double spread) {
    vector arm = {{0}};
    for (int axis = 0; axis < plan->dimensions; axis++)
        arm.at[axis] = plan->box.at[axis] * spread * uniform(plan->rng, -0.4999, 0.4999);
    if (!(plan->features & CLUMPS) || one_in(plan->rng, 10)) return arm;
    return plus(times(arm, 0.05), times(plan->box, one_in(plan->rng, 2) ? 0.3 : -0.3));
}

/* Whole coordinates, where a float's distances are exact. A third of the sites stay empty. */
static vector next_site(const random_scene *plan, int *site) {
    int side = plan->dimensions == 2 ? 14 : 6;
    do ++*site;
    while (one_in(plan->rng, 3));
    int row = *site / side;
    int layer = plan->dimensions == 3 ? row / side : 0;
    return times((vector){{*site % side, row - layer * side, layer}}, 5);
}

uint32_t random_id(size_t place) { return (uint32_t)((place * 37 + 100) % MAX_BOIDS * 3); }

static size_t draw_boids(const random_scene *plan, volery_boid *boids) {
    generator *rng = plan->rng;
    vector drift = times(random_direction(rng, plan->dimensions), one_in(rng, 3) ? 2 : 0);
    double swirl = one_in(rng, 3) ? 2 : 0;
    double spread = one_in(rng, 4) ? 0.3 : 1;
    size_t count = (size_t)uniform(rng, 2, plan->features ? 90 : 150);
    int site = 0;
    for (size_t row = 0; row < count; row++) {
        vector arm = draw_arm(plan, spread);
        vector around = times(unit(cross((vector){{0, 0, 1}}, arm)), swirl);
        vector heading = unit(plus(plus(drift, around), random_direction(rng, plan->dimensions)));
        /* Placed velocities are taken as they are, so some are past the limits, and a few are 0. */
        double speed = one_in(rng, plan->features ? 1000 : 200) ? 0 : plan->speed * uniform(rng, 0.1, 1.3);
        vector position = plus(times(plan->box, 0.5), arm);
        if (plan->features & LATTICE)
            position = plus(next_site(plan, &site), (vector){{1, 1, plan->dimensions - 2}});
        boids[row] = boid_of(random_id(row), position, times(heading, speed));
        if (plan->features & SPECIES) boids[row].species = (uint32_t)uniform(rng, 0, MAX_SPECIES);
    }
    return count;
}

volery_world *random_world(const test_variant *variant, unsigned features, uint64_t seed) {
    generator rng = {seed};
    double size = features & LATTICE ? 150 : pow(10, uniform(&rng, 0.5, 3));
    double reach = size * uniform(&rng, 0.05, 0.15) * variant->dimensions;
    const char *const edges[] = {"wrap", "turn", "bounce", "open"};
    volery_scene *scene = plain_scene(variant, NULL);
    set_all(scene, "world.edges=%s count=0 seed=%d", edges[seed % COUNT_OF(edges)], (int)seed);
    draw_box(scene, &rng, size);
    draw_views(scene, &rng, reach);
    draw_steering(scene, &rng, reach);
    random_scene plan = {scene,
                         &rng,
                         features,
                         variant->dimensions,
                         .size = size,
                         .reach = reach,
                         .speed = volery_scene_number(scene, "speed.max"),
                         .dt = volery_scene_number(scene, "dt")};
    plan.box =
        (vector){{volery_scene_number(scene, "world.width"), volery_scene_number(scene, "world.height"),
                  variant->dimensions == 3 ? volery_scene_number(scene, "world.depth") : 0}};
    draw_features(&plan);
    set_all(scene, "obstacles.look_ahead=0"); /* a detour is a search, which tests/src/geometry checks */

    volery_boid boids[MAX_BOIDS];
    size_t count = draw_boids(&plan, boids);
    volery_world *world = NULL;
    volery_error error;
    expect(volery_create_with(scene, boids, count, NULL, &world, &error) == VOLERY_OK, "seed %d: %s",
           (int)seed, error.message);
    volery_scene_destroy(scene);
    return world;
}
