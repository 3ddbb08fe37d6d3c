/* Every model, dimension and edge steps as the all-pairs reference says, over random worlds with each
 * feature. The arguments are the number of worlds, and a pattern of tests' names. */
#include "reference/random_world.h"
#include "reference/reference.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 3 };

/* These bend the new velocity, and are no part of the world's force. */
static const char later_stages[] = "informed path obstacles";

static uint64_t worlds = 12;

/* What keeps the comparison honest: nearly everybody must be held to a bound that is small. */
typedef struct trial {
    int seed, step;
    double tight;     /* the bound that nine in ten must be within, as a share of the top speed */
    double flights;   /* of boids, predators and leaders */
    double loose;     /* with a wider bound */
    double set_aside; /* bound over 1e-2 of the top speed, as when rounding decides who is in view */
    double struck;    /* may have hit an obstacle, so that only the velocity before that is compared */
    double meals;
    double worst; /* the largest error, as a share of its bound */
    snapshot before, after;
    hidden_state past;
} trial;

static void compare(trial *run, const char *what, uint32_t id, vector actual, estimate wanted) {
    double error = length(minus(actual, wanted.value));
    expect(error <= wanted.error || isinf(wanted.error),
           "seed %d, step %d, id %u: %s is (%.7g, %.7g, %.7g), not (%.7g, %.7g, %.7g) within %g", run->seed,
           run->step, id, what, actual.at[0], actual.at[1], actual.at[2], wanted.value.at[0],
           wanted.value.at[1], wanted.value.at[2], wanted.error);
    run->worst = fmax(run->worst, error / wanted.error);
}

static bool is_decided(const trial *run, estimate velocity) {
    return velocity.error <= 1e-2 * run->before.top_speed;
}

static void compare_flight(trial *run, const char *who, uint32_t id, vector position, vector velocity,
                           prediction wanted) {
    run->flights++;
    if (!is_decided(run, wanted.velocity)) {
        run->set_aside++;
        return;
    }
    run->loose += wanted.velocity.error > run->tight * run->before.top_speed;
    run->struck += wanted.may_collide;
    if (wanted.may_collide) return;
    compare(run, key_in(who, "'s velocity").text, id, velocity, wanted.velocity);
    vector miss = offset_between(&run->before, wanted.position.value, position).value;
    compare(run, key_in(who, "'s position").text, id, plus(wanted.position.value, miss), wanted.position);
}

static void compare_neighbors(trial *run, size_t self, const volery_explanation *view,
                              const neighborhood *wanted) {
    const snapshot *flock = &run->before;
    unsigned rules[MAX_BOIDS] = {0};
    for (size_t index = 0; index < view->neighbor_count; index++) {
        const volery_neighbor *other = &view->neighbors[index];
        assert_true(other->rules != 0 && (index == 0 || other[-1].id < other->id));
        size_t row = row_of(flock->id, flock->count, other->id);
        assert_true(row < flock->count);
        rules[row] = other->rules;
        estimate offset = offset_between(flock, flock->position[self], flock->position[row]);
        if (!has_two_nearest_images(flock, offset))
            compare(run, "an offset", flock->id[self], vector_of_floats(other->offset), scaled(offset, 1));
        compare(run, "a distance", flock->id[self], (vector){{other->distance}}, length_of(offset));
    }
    for (int rule = 0; rule < RULES; rule++)
        for (size_t row = 0; row < flock->count; row++)
            expect(wanted->seen[rule][row] == BORDERLINE ||
                       (rules[row] >> rule & 1) == (wanted->seen[rule][row] == SEEN),
                   "seed %d, step %d, id %u: rule %d is wrong about %u", run->seed, run->step,
                   flock->id[self], rule, flock->id[row]);
}

static void compare_explanation(trial *run, volery_world *world, size_t self, const boid_prediction *wanted) {
    uint32_t id = run->before.id[self];
    const traits *own = &run->before.own[self];
    const volery_explanation *view = explain(world, id);
    compare(run, "the vision radius", id, (vector){{view->vision_radius}}, scalar(own->vision.radius, 0));
    compare_neighbors(run, self, view, &wanted->neighbors);
    for (int rule = 0; rule < AVOID; rule++) {
        compare(run, "a radius", id, (vector){{view->radius[rule]}}, scalar(own->view[rule].radius, 0));
        compare(run, "an angle", id, (vector){{view->angle[rule]}}, scalar(own->view[rule].angle, 0));
        compare(run, view->forces[rule].name, id, vector_of_floats(view->forces[rule].vector),
                wanted->rules[rule]);
    }
    estimate others = sum_of(wanted->world_force, wanted->cruise);
    vector listed = {{0}};
    for (size_t index = AVOID; index < view->force_count; index++) {
        if (strstr(later_stages, view->forces[index].name) != NULL) continue;
        listed = plus(listed, vector_of_floats(view->forces[index].vector));
        others.error += FLOAT_ERROR * length(listed);
    }
    compare(run, "the sum of the other forces", id, listed, others);
    if (is_decided(run, wanted->flight.before_bounce))
        compare(run, "the next velocity", id, vector_of_floats(view->next_velocity),
                wanted->flight.before_bounce);
}

static void add_host_forces(trial *run, volery_world *world) {
    generator rng = {(uint64_t)run->seed};
    float columns[3][MAX_BOIDS];
    for (size_t row = 0; row < run->before.count; row++) {
        for (int axis = 0; axis < run->before.dimensions; axis++) {
            columns[axis][row] = (float)uniform(&rng, -2, 2);
            run->before.host_force[row].at[axis] = columns[axis][row];
        }
    }
    const float *z = run->before.dimensions == 3 ? columns[2] : NULL;
    assert_int_equal(volery_add_forces(world, columns[0], columns[1], z, NULL), VOLERY_OK);
}

static void compare_agent(trial *run, const char *who, const agents *after, uint32_t id, prediction wanted) {
    size_t row = row_of(after->id, after->count, id);
    expect(row < after->count, "seed %d: %s %u is lost", run->seed, who, id);
    compare_flight(run, who, id, after->position[row], after->velocity[row], wanted);
}

static void compare_agents(trial *run, visibility *eaten) {
    const snapshot *before = &run->before;
    prediction predators[MAX_AGENTS];
    reference_hunt(before, &run->past, predators, eaten);
    for (size_t row = 0; row < before->predators.count; row++)
        compare_agent(run, "a predator", &run->after.predators, before->predators.id[row], predators[row]);
    for (size_t row = 0; row < before->leaders.count; row++) {
        uint32_t id = before->leaders.id[row];
        if (isnan(number_in(before, record_of("leaders", id).text, "boid")))
            compare_agent(run, "a leader", &run->after.leaders, id,
                          reference_leader(before, row, &run->past));
    }
}

static void compare_step(trial *run, volery_world *world, unsigned features) {
    snapshot *before = &run->before;
    const snapshot *after = &run->after;
    /* They last one step, so the middle one has none. */
    if ((features & HOST_FORCES) && run->step != 1) add_host_forces(run, world);
    prediction flights[MAX_BOIDS];
    for (size_t row = 0; row < before->count; row++) {
        boid_prediction wanted;
        reference_step(before, row, &run->past, &wanted);
        compare_explanation(run, world, row, &wanted);
        flights[row] = wanted.flight;
    }
    fly(world, 1);
    expect(is_valid_state(world), "seed %d: a boid is lost", run->seed);
    take_snapshot(world, &run->after);
    before->scene = after->scene;

    visibility eaten[MAX_BOIDS];
    compare_agents(run, eaten);
    for (size_t row = 0; row < before->count; row++) {
        uint32_t id = before->id[row];
        size_t now = row_of(after->id, after->count, id);
        bool gone = now == after->count;
        expect(eaten[row] == BORDERLINE || gone == (eaten[row] == SEEN),
               "seed %d, step %d: boid %u is wrongly %s", run->seed, run->step, id, gone ? "gone" : "spared");
        run->meals += gone;
        if (!gone)
            compare_flight(run, "a boid", id, after->position[now], after->velocity[now], flights[row]);
    }
    *before = *after;
}

static void compare_worlds(const test_variant *variant, unsigned features) {
    static trial run;
    /* The manual places a surface only to a few millionths of the world's size, and the sums in a clump
     * or on a lattice are a small part of a full-size term. */
    run = (trial){.tight = features & (OBSTACLES | CLUMPS | LATTICE) ? 1e-3 : 1e-4};
    for (uint64_t index = 0; index < (features == 0 || (features | NEAREST) == EVERYTHING ? 2 : 1) * worlds;
         index++) {
        run.seed = (int)(1000 * (uint64_t)features + index);
        volery_world *world = random_world(variant, features, (uint64_t)run.seed);
        use_test_device(world);
        take_snapshot(world, &run.before);
        memset(&run.past, 0, sizeof run.past);
        for (run.step = 0; run.step < STEPS; run.step++) compare_step(&run, world, features);
        volery_destroy(world);
    }
    print_message(
        "%.0f flights, %.0f set aside, %.0f loose, %.0f struck, %.0f meals; worst error %.2f of its bound\n",
        run.flights, run.set_aside, run.loose, run.struck, run.meals, run.worst);
    /* On a lattice a sum often cancels, and then has no direction. The neighbours are compared all the same.
     */
    double allowed = features & LATTICE ? 0.1 : 0.005;
    /* With everything at once there are twice the borders, and reaction time carries a doubt onwards. */
    if ((features | NEAREST) == EVERYTHING) allowed = 0.01;
    assert_true(run.set_aside < allowed * run.flights);
    assert_true(run.loose < 0.1 * run.flights);
    assert_true(run.struck < 0.2 * run.flights);
    assert_true(run.meals > 0 || !(features & PREDATORS));
}

static void plain_flock_matches_the_reference(void **state) { compare_worlds(*state, 0); }

static void k_nearest_match_the_reference(void **state) { compare_worlds(*state, NEAREST); }

static void k_nearest_are_found_in_clumps_and_by_strays(void **state) {
    compare_worlds(*state, NEAREST | CLUMPS);
}

static void equally_near_boids_count_by_lower_id(void **state) { compare_worlds(*state, NEAREST | LATTICE); }

static void species_and_relations_match_the_reference(void **state) { compare_worlds(*state, SPECIES); }

static void variation_and_offsets_match_the_reference(void **state) {
    compare_worlds(*state, VARIATION | OFFSETS);
}

static void reaction_time_and_informed_boids_match_the_reference(void **state) {
    compare_worlds(*state, REACTION | INFORMED);
}

static void influences_and_host_forces_match_the_reference(void **state) {
    compare_worlds(*state, INFLUENCES | HOST_FORCES);
}

static void leaders_and_their_riders_match_the_reference(void **state) {
    compare_worlds(*state, LEADERS | INFLUENCES);
}

static void predators_and_fear_match_the_reference(void **state) { compare_worlds(*state, PREDATORS); }

static void obstacle_avoidance_matches_the_reference(void **state) { compare_worlds(*state, OBSTACLES); }

static void all_features_together_match_the_reference(void **state) {
    compare_worlds(*state, EVERYTHING & ~NEAREST);
    compare_worlds(*state, EVERYTHING);
}

int main(int count, char **arguments) {
    if (count > 1) worlds = strtoul(arguments[1], NULL, 10);
    if (count > 2) cmocka_set_test_filter(arguments[2]);
    struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_flock_matches_the_reference),
        cmocka_unit_test(k_nearest_match_the_reference),
        cmocka_unit_test(k_nearest_are_found_in_clumps_and_by_strays),
        cmocka_unit_test(equally_near_boids_count_by_lower_id),
        cmocka_unit_test(species_and_relations_match_the_reference),
        cmocka_unit_test(variation_and_offsets_match_the_reference),
        cmocka_unit_test(reaction_time_and_informed_boids_match_the_reference),
        cmocka_unit_test(influences_and_host_forces_match_the_reference),
        cmocka_unit_test(leaders_and_their_riders_match_the_reference),
        cmocka_unit_test(predators_and_fear_match_the_reference),
        cmocka_unit_test(obstacle_avoidance_matches_the_reference),
        cmocka_unit_test(all_features_together_match_the_reference),
    };
    return run_for_variants_with(BOIDS_ONLY, tests, COUNT_OF(tests));
}
