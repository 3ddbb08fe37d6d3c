/* Lets the lesson's diagrams place a few boids, read them back, and get one boid's steering forces. */
#include "bindings/js/glue/glue.h"

enum { MAX_PLACED = 64, PLACED_NUMBERS = 4 };

FOR_PAGE volery_status web_learn_place(volery_world *world, const double *numbers, size_t count,
                                       volery_error *error);
FOR_PAGE void web_learn_boids(const volery_world *world);
FOR_PAGE void web_learn_explain(volery_world *world);

/* `numbers` holds x, y, vx and vy for each boid, whose ids count from 0. */
volery_status web_learn_place(volery_world *world, const double *numbers, size_t count, volery_error *error) {
    volery_boid boids[MAX_PLACED];
    count = count < MAX_PLACED ? count : MAX_PLACED;
    for (uint32_t id = 0; id < count; id++, numbers += PLACED_NUMBERS) {
        boids[id] = (volery_boid){
            .position = {numbers[0], numbers[1]}, .velocity = {numbers[2], numbers[3]}, .id = id};
    }
    return volery_place(world, boids, count, NULL, error);
}

/* Sends the page id, x, y, vx and vy for each boid. */
void web_learn_boids(const volery_world *world) {
    const volery_flock *boids = volery_boids(world);
    for (size_t row = 0; row < boids->count; row++) {
        take_number(boids->id[row]);
        for (int axis = 0; axis < 2; axis++) take_number(boids->position[axis][row]);
        for (int axis = 0; axis < 2; axis++) take_number(boids->velocity[axis][row]);
    }
}

/* For boid 0, sends radius, angle and the force's x and y for each of the three rules, and then id, rules and
 * the offset's x and y for each neighbour. Sends nothing on failure. */
void web_learn_explain(volery_world *world) {
    const volery_explanation *explanation = NULL;
    if (volery_explain(world, 0, &explanation, NULL) != VOLERY_OK) return;
    for (int rule = 0; rule < 3; rule++) {
        take_number(explanation->radius[rule]);
        take_number(explanation->angle[rule]);
        for (int axis = 0; axis < 2; axis++) take_number(explanation->forces[rule].vector[axis]);
    }
    for (size_t i = 0; i < explanation->neighbor_count; i++) {
        const volery_neighbor *neighbor = &explanation->neighbors[i];
        take_number(neighbor->id);
        take_number(neighbor->rules);
        for (int axis = 0; axis < 2; axis++) take_number(neighbor->offset[axis]);
    }
}
