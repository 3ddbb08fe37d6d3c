/* Fills a renderer's instance buffers at 144 frames a second, from a flock that takes 30 steps a second. */
#include "example.h"

#include <math.h>

enum { BOIDS = 200 };

int main(void) {
    volery_world *world = make_world(NULL, (const char *[]){"count", "200", "dimensions", "3", NULL});
    volery_instancer *instancer = volery_instancer_create(NULL);
    check(instancer ? VOLERY_OK : VOLERY_NO_MEMORY);
    static float matrices[BOIDS][16], phases[BOIDS];
    const volery_instances buffers = {.matrices = matrices[0], .phases = phases};

    float accumulator = 0;
    for (int frame = 0; frame < 288; frame++) {
        accumulator += 30.0F / 144;
        const int steps = (int)accumulator;
        fly(world, steps);
        accumulator -= (float)steps;
        check(volery_fill_instances(instancer, world, volery_boids(world), accumulator, &buffers, &error));
        /* Upload the buffers here. */
    }

    /* A matrix's third column is the wing, which is level until the boid banks. */
    float bank = 0;
    for (int row = 0; row < BOIDS; row++) bank += asinf(fminf(fabsf(matrices[row][9]), 1)) * 57.3F / BOIDS;
    printf("the mean bank is %.0f degrees; the first boid is at %.2f of its beat\n", (double)bank,
           (double)phases[0]);
    volery_instancer_destroy(instancer);
    volery_destroy(world);
    return bank > 1 && bank < 60 ? 0 : 1;
}
