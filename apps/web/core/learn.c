/* Gives the lesson's diagrams one boid's steering forces. */
#include "bindings/js/glue/glue.h"

FOR_PAGE void web_learn_explain(volery_world *world);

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
