/* Any valid scene, under any commands, stays finite, in its box and out of its obstacles, and has one hash.
 *
 * usage: test_properties [CASES [FIRST_SEED]] */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "properties/draw.h"
#include "support/rich_scene.h"

enum { MAX_TWINS = 12, MAX_COMMANDS = 200, QUICK_CASES = 96, CASES_TO_EVERY_ROW = 1000, CROWD_EVERY = 23 };

static uint64_t case_count = QUICK_CASES, first_seed;

/* The same world several times over. The first is looked at and drawn for, and the second is resumed. */
typedef struct flight {
    uint64_t seed;
    drawing plan;
    volery_scene *scene;
    volery_world *twins[MAX_TWINS];
    const char *names[MAX_TWINS];
    size_t twin_count;
    drawn_command given[MAX_COMMANDS];
    uint64_t given_at[MAX_COMMANDS];
    size_t given_count;
    bool obstacle_moved; /* by its keys, so that the next step clears it */
} flight;

static struct {
    size_t flown, boid_steps, values, values_kept, commands, commands_taken, crowds, shared_loops,
        origins_moved, device_steps;
    bool rows_kept[MAX_ROWS];
} tally;

static void expect_agents_sound(const volery_world *world, const volery_flock *flock, const char *kind) {
    const bool open = strcmp(volery_scene_text(volery_world_scene(world), "world.edges"), "open") == 0;
    const vector box = box_of(world);
    for (int axis = 0; axis < flock->dimensions && axis < 3; axis++) {
        for (size_t row = 0; row < flock->count; row++) {
            const double place = flock->origin[axis] + flock->position[axis][row];
            expect(isfinite(place) && isfinite(flock->velocity[axis][row]) &&
                       (open || (place >= 0 && place <= box.at[axis])),
                   "%s %u is at %.9g on axis %d, with the velocity %g", kind, (unsigned)flock->id[row], place,
                   axis, flock->velocity[axis][row]);
        }
    }
}

static void expect_sound(const flight *trip) {
    volery_world *world = trip->twins[0];
    expect_agents_sound(world, volery_boids(world), "boid");
    expect_agents_sound(world, volery_predators(world), "predator");
    expect_agents_sound(world, volery_leaders(world), "leader");
    if (!trip->obstacle_moved)
        expect(deepest_inside(world) <= 0, "somebody is %g inside an obstacle", deepest_inside(world));
    const uint64_t hash = volery_hash(world);
    for (size_t twin = 1; twin < trip->twin_count; twin++)
        expect(volery_hash(trip->twins[twin]) == hash, "the hash differs: %s", trip->names[twin]);
}

static void expect_measures_sound(const flight *trip, const volery_parameter *(*row_at)(size_t),
                                  size_t twins) {
    const volery_flock *flock = volery_boids(trip->twins[0]);
    const size_t count = flock->count, moving = count_moving_boids(flock);
    for (size_t index = 0; row_at(index) != NULL; index++) {
        const char *key = row_at(index)->key;
        const double value = measure(trip->twins[0], key);
        const bool defined = row_at == volery_measure_at && (needs_headings(key) ? moving : count) >= 2;
        expect(isfinite(value) || (isnan(value) && !defined), "%s is %g", key, value);
        for (size_t twin = 1; twin < twins; twin++) {
            const double other = measure(trip->twins[twin], key);
            expect(other == value || (isnan(other) && isnan(value)), "%s is %.17g, not %.17g: %s", key, other,
                   value, trip->names[twin]);
        }
    }
}

static void expect_explanation_sound(volery_world *world) {
    if (volery_boids(world)->count == 0) return;
    const volery_explanation *view = explain(world, volery_boids(world)->id[0]);
    expect(isfinite(length(vector_of_floats(view->next_velocity))), "the explained velocity is not finite");
    for (const volery_force *force = view->forces; force < view->forces + view->force_count; force++)
        expect(isfinite(length(vector_of_floats(force->vector))), "the force of %s is not finite",
               force->name);
}

static void run_backwards(void *user, void (*job)(void *context, int index), void *context, int count) {
    tally.shared_loops += count > 1;
    while (count-- > 0) job(context, count);
    (void)user;
}

static volery_world *add_twin(flight *trip, const char *name, int threads) {
    volery_world *world = NULL;
    if (volery_create(trip->scene, &world, NULL) != VOLERY_OK) {
        expect(trip->twin_count == 0, "the scene is taken once, and then refused");
        return NULL;
    }
    assert_int_equal(volery_use_threads(world, threads, NULL), VOLERY_OK);
    volery_record(world, true);
    trip->names[trip->twin_count] = name;
    return trip->twins[trip->twin_count++] = world;
}

static bool make_twins(flight *trip) {
    if (!add_twin(trip, "the first", 1)) return false;
    add_twin(trip, "saved and resumed", 1);
    for (size_t index = 0; volery_simd_at(index + 1) != NULL; index++) {
        const char *name = volery_simd_at(index);
        assert_int_equal(volery_use_simd(add_twin(trip, name, 1), name, NULL), VOLERY_OK);
    }
    if (getenv("VOLERY_TEST_DEVICE")) use_test_device(add_twin(trip, "on the device", 1));
    if (!trip->plan.crowd) return true;
    add_twin(trip, "on threads", 2 + (int)(trip->seed % 3));
    assert_int_equal(volery_use_jobs(add_twin(trip, "in jobs", 1), run_backwards, NULL, 5, NULL), VOLERY_OK);
    return true;
}

static void save_and_resume(flight *trip) {
    const saved checkpoint = save(trip->twins[1]);
    volery_destroy(trip->twins[1]);
    trip->twins[1] = resume(checkpoint);
    assert_int_equal(volery_use_threads(trip->twins[1], 1, NULL), VOLERY_OK);
    volery_record(trip->twins[1], true);
    free(checkpoint.bytes);
}

static void give_command(flight *trip) {
    volery_world *world = trip->twins[0];
    const drawn_command command = draw_command(&trip->plan, volery_world_scene(world), world);
    volery_argument arguments[MAX_ARGUMENTS];
    for (size_t index = 0; index < command.count; index++)
        arguments[index] = (volery_argument){command.names[index], 0, command.values[index].text};
    trip->given_at[trip->given_count] = volery_step_count(world);
    trip->given[trip->given_count++] = command;

    const uint64_t before = volery_hash(world);
    volery_error error;
    const volery_status status = volery_command(world, command.action.text, arguments, command.count, &error);
    tally.commands++, tally.commands_taken += status == VOLERY_OK;
    expect(status == VOLERY_OK || (status == VOLERY_BAD_INPUT && volery_hash(world) == before),
           "a refused command leaves its mark: %s", error.message);
    /* A resumed twin is spelled out, so it has no defaults to be refused for. */
    const bool for_defaults = status != VOLERY_OK && strstr(error.message, "out of scale");
    for (size_t twin = 1; twin < trip->twin_count && !for_defaults; twin++)
        expect(volery_command(trip->twins[twin], command.action.text, arguments, command.count, NULL) ==
                   status,
               "the command is taken otherwise: %s", trip->names[twin]);
    if (status != VOLERY_OK) trip->given_count--;
    trip->obstacle_moved |= status == VOLERY_OK && strstr(command.values[0].text, "obstacles.list.") != NULL;
}

/* A command of the timeline may be refused when its step comes, and is then passed over. */
static void step_on(volery_world *world) {
    const uint64_t before = volery_step_count(world);
    volery_error error = {""};
    volery_status status = volery_step(world, &error);
    if (strstr(error.message, "a device cannot") && volery_use_device(world, NULL, NULL) == VOLERY_OK)
        status = volery_step(world, &error);
    tally.device_steps += strcmp(volery_world_device(world), "cpu") != 0;
    expect(status != VOLERY_NO_MEMORY && volery_step_count(world) == before + 1, "no step: %s",
           error.message);
}

static void expect_replay_agrees(const flight *trip) {
    const volery_scene *script = volery_replay(trip->twins[0]);
    expect(script != NULL, "there is no replay");
    volery_world *replay = world_from(volery_scene_copy(script));
    while (volery_step_count(replay) < volery_step_count(trip->twins[0])) step_on(replay);
    const uint64_t hash = volery_hash(replay);
    volery_destroy(replay);
    expect(hash == volery_hash(trip->twins[0]), "the hash differs: replayed");
}

static void fly_twins(flight *trip) {
    generator *rng = &trip->plan.rng;
    const size_t steps = (size_t)trip->plan.steps, resumed_at = below(rng, steps);
    trip->obstacle_moved = volery_scene_number(trip->scene, "timeline") > 0;
    expect_sound(trip);
    for (size_t step = 0; step < steps; step++) {
        if (step == resumed_at) save_and_resume(trip);
        while (trip->given_count < MAX_COMMANDS && one_in(rng, 3)) {
            give_command(trip);
            if (one_in(rng, 12)) save_and_resume(trip);
            expect_sound(trip);
        }
        if (trip->obstacle_moved && !trip->plan.crowd) expect_replay_agrees(trip);
        if (one_in(rng, 8)) {
            expect_measures_sound(trip, volery_measure_at, 1);
            expect_explanation_sound(trip->twins[0]);
        }
        for (size_t twin = 0; twin < trip->twin_count; twin++) step_on(trip->twins[twin]);
        trip->obstacle_moved = false;
        tally.boid_steps += volery_boids(trip->twins[0])->count;
        expect_sound(trip);
    }
    tally.origins_moved += volery_boids(trip->twins[0])->origin[0] != 0;
    tally.crowds += volery_boids(trip->twins[0])->count > 4096;
    expect_measures_sound(trip, volery_measure_at, trip->twin_count);
    if (!trip->plan.crowd) expect_measures_sound(trip, volery_optional_measure_at, trip->twin_count);
    expect(checkpoint_digest(trip->twins[0]) == checkpoint_digest(trip->twins[1]),
           "the checkpoint differs after a resume");
    expect_replay_agrees(trip);
    tally.flown++;
}

/* Seeds take the models and dimensions in turn. */
static drawing plan_for(uint64_t seed) {
    size_t models = 1;
    while (volery_model_at(models) != NULL) models++;
    drawing plan = {.rng = {seed},
                    .variant = {volery_model_at(seed % models)->name, 2 + (int)(seed / models % 2)},
                    .crowd = seed % CROWD_EVERY == CROWD_EVERY - 1,
                    .rows_kept = tally.rows_kept};
    plan.travels = !plan.crowd && one_in(&plan.rng, 12);
    plan.has_meshes = plan.variant.dimensions == 3 && !plan.crowd && !plan.travels && seed % 7 == 6;
    plan.steps = plan.crowd ? 3 : plan.travels ? 70 : 16;
    plan.fullness = uniform(&plan.rng, 0.05, 0.5);
    plan.wildness = plan.crowd ? 0 : (const double[]){0, 0.03, 0.1, 0.4}[below(&plan.rng, 4)];
    return plan;
}

static void end_flight(flight *trip) {
    while (trip->twin_count > 0) volery_destroy(trip->twins[--trip->twin_count]);
    volery_scene_destroy(trip->scene);
    trip->scene = NULL, trip->given_count = 0;
}

static void drawn_flight_is_sound(void **state) {
    flight *trip = *state;
    trip->plan = plan_for(trip->seed);
    trip->scene = draw_scene(&trip->plan);
    tally.values += trip->plan.drawn, tally.values_kept += trip->plan.kept;
    if (make_twins(trip)) fly_twins(trip);
    end_flight(trip);
}

static bool print_setting(void *model, const char *key, const volery_parameter *row, const char *value) {
    const char *usual = volery_parameter_default(row, model);
    if (value &&
        (!usual || strcmp(value, usual) != 0 || strcmp(key, "model") == 0 || strstr(key, "species.") == key))
        printf(" --set '%s=%s'", key, value);
    return true;
}

/* The commands that were given are shown as the end of its timeline. */
static void report_failure(flight *trip) {
    printf("Seed %" PRIu64 " failed; fly it again with `test_properties 1 %" PRIu64
           "`, or:\nvolery run --steps %" PRIu64,
           trip->seed, trip->seed, trip->twin_count > 0 ? volery_step_count(trip->twins[0]) : 0);
    (void)volery_scene_visit(trip->scene, print_setting, (void *)trip->plan.variant.model);
    for (size_t index = 0; index < trip->given_count; index++) {
        const drawn_command *command = &trip->given[index];
        const size_t record = (size_t)volery_scene_number(trip->scene, "timeline") + index;
        printf(" --set timeline.%zu.step=%" PRIu64 " --set timeline.%zu.action=%s", record,
               trip->given_at[index], record, command->action.text);
        for (size_t field = 0; field < command->count; field++)
            printf(" --set 'timeline.%zu.%s=%s'", record, command->names[field], command->values[field].text);
    }
    printf("\n");
    end_flight(trip);
}

static void most_of_what_was_drawn_has_flown(void **state) {
    print_message("%zu of %" PRIu64
                  " scenes flown, %zu as crowds, for %zu boid-steps; %zu of %zu values and %zu of "
                  "%zu commands taken\n",
                  tally.flown, case_count, tally.crowds, tally.boid_steps, tally.values_kept, tally.values,
                  tally.commands_taken, tally.commands);
    if (getenv("VOLERY_TEST_DEVICE")) assert_true(tally.device_steps >= 3 * case_count);
    if (case_count < QUICK_CASES) skip();
    assert_true(tally.flown >= case_count * 9 / 10 && tally.boid_steps >= 500 * case_count);
    assert_true(tally.values > 20 * case_count && tally.values_kept >= tally.values * 9 / 10);
    assert_true(tally.commands > 4 * case_count && tally.commands_taken >= tally.commands * 3 / 4);
    assert_true(tally.crowds >= case_count / CROWD_EVERY / 2 && tally.shared_loops > tally.crowds);
    assert_true(tally.origins_moved >= case_count / 96);
    for (size_t index = 0; case_count >= CASES_TO_EVERY_ROW && volery_parameter_at(index) != NULL; index++)
        expect(tally.rows_kept[index], "no value of %s was ever taken", volery_parameter_at(index)->key);
    (void)state;
}

int main(int count, char **arguments) {
    static flight trip;
    if (count > 1) case_count = strtoull(arguments[1], NULL, 10);
    if (count > 2) first_seed = strtoull(arguments[2], NULL, 10);
    int failures = 0;
    /* Each case is named for its seed, so that even a crash leaves it on the last line. */
    for (trip.seed = first_seed; trip.seed - first_seed < case_count; trip.seed++) {
        char name[40];
        (void)snprintf(name, sizeof name, "seed %" PRIu64, trip.seed);
        const struct CMUnitTest one[] = {{name, drawn_flight_is_sound, NULL, NULL, &trip}};
        failures += cmocka_run_group_tests_name(name, one, NULL, NULL);
        if (trip.scene) report_failure(&trip);
    }
    const struct CMUnitTest totals[] = {cmocka_unit_test(most_of_what_was_drawn_has_flown)};
    return failures + cmocka_run_group_tests(totals, NULL, NULL) > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
