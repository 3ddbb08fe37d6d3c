/* Scenes and commands drawn from the library's own tables, so that new rows and models are covered
 * automatically. */
#ifndef TESTS_PROPERTIES_DRAW_H
#define TESTS_PROPERTIES_DRAW_H

#include "support/flight.h"

enum { MAX_ROWS = 1024, MAX_ARGUMENTS = 8, CROWD = 4200 };

typedef struct words {
    char text[256];
} words;

typedef struct drawing {
    generator rng;
    test_variant variant;
    bool crowd;      /* enough boids for threads, and lengths near the model's own, to keep the pairs few */
    bool travels;    /* in open space, with most boids far off, and for long enough that the origin follows */
    bool has_meshes; /* to start in, as an obstacle and as a shape */
    int steps;       /* of the flight */
    double fullness; /* the share of the keys that are drawn */
    double wildness; /* the share of those that take an extreme */
    size_t drawn, kept;
    bool *rows_kept; /* by the row's index in the table */
} drawing;

/* An action and its arguments, all as text. */
typedef struct drawn_command {
    words action;
    const char *names[MAX_ARGUMENTS];
    words values[MAX_ARGUMENTS];
    size_t count;
} drawn_command;

/* Each value is in its own row's range. One that clashes with those drawn before it is taken back. */
volery_scene *draw_scene(drawing *plan);

/* With a world, which may be NULL, some commands aim exactly at one of its boids. */
drawn_command draw_command(drawing *plan, const volery_scene *scene, const volery_world *world);

size_t below(generator *rng, size_t end);

#endif
