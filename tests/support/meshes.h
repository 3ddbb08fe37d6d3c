/* Seeded random meshes with the flaws of real ones, and brute-force answers about them in double precision.
 */
#ifndef TESTS_SUPPORT_MESHES_H
#define TESTS_SUPPORT_MESHES_H

#include "support/flight.h"

enum { SOUP_CAPACITY = 2400 };

/* Triangles that share no vertices, as in an STL file. */
typedef struct soup {
    float corners[SOUP_CAPACITY][3][3];
    size_t count;
} soup;

/* The closed ones face outwards. */
void add_triangle(soup *mesh, vector a, vector b, vector c);
void add_quad(soup *mesh, vector corner, vector side, vector other_side);
void add_box(soup *mesh, vector low, vector high);
void add_lumpy_ball(soup *mesh, generator *rng, vector centre, double radius);
void add_ring(soup *mesh, vector centre, double radius, double thickness);

typedef enum flaw {
    FLAWLESS,
    INSIDE_OUT,
    SOME_FLIPPED,
    DOUBLED,
    TWO_SIDED,
    WITH_SLIVERS,
    WITH_FINS,
    FLAW_COUNT
} flaw;

/* None of these changes what is inside a closed mesh. */
void spoil(soup *mesh, generator *rng, flaw kind);

/* Adds the mesh to a scene as an asset, and names it in the key. */
void set_mesh(volery_scene *scene, const char *key, const soup *mesh);

/* Scales a mesh, turns it by degrees about x, y and z in turn, and moves it. */
void transform(soup *mesh, double scale, vector degrees, vector shift);

double distance_to_soup(const soup *mesh, vector point);

/* The share of the way at which a segment first meets a triangle, or infinity. */
double first_crossing(const soup *mesh, vector from, vector to);

/* The solid angle of the triangles in whole spheres: 1 inside a closed mesh that faces outwards, 0 outside.
 */
double winding_number(const soup *mesh, vector point);

vector random_point(generator *rng, double low, double high);
vector agent_position(const volery_flock *flock, size_t row);

#endif
