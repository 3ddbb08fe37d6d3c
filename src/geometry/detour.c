/* Finds a way round obstacles as the Tangent Bug algorithm does (Kamon, Rivlin and Rimon 1998): a ray sweeps
 * away from the destination until it passes an edge. An agent's heading is its only memory. It gives the side
 * to sweep to, so an agent keeps going the way that it has turned. */
#include "geometry/detour.h"

#include "simd/random.h"

enum { RAYS_IN_TURN = 24, RAYS_TO_GLANCE = 6 };

/* A ray has passed an edge if it ends behind the last ray's surface by this share of its length. */
#define PAST_EDGE 0.2F

typedef struct Sweep {
    const Obstacles *obstacles;
    vec position, straight;
    float reach;
    Contact blocked; /* of the straight ray */
    float phase;     /* shifts the rays in each step, so that in time they find any opening */
} Sweep;

static vec turned_towards(const Sweep *sweep, vec side, float rays) {
    const Angle angle = angle_of(rays / RAYS_IN_TURN);
    return plus(times(angle.cos, sweep->straight), times(angle.sin, side));
}

/* How many rays it takes to pass an edge on one side; `most` if they pass none. */
static int rays_to_edge(const Sweep *sweep, vec side, int most) {
    vec last_normal = sweep->blocked.normal;
    vec last_end = times(sweep->blocked.share * sweep->reach, sweep->straight);
    for (int ray = 0; ray < most; ray++) {
        const vec stride = times(sweep->reach, turned_towards(sweep, side, (float)ray + sweep->phase));
        const Contact contact = vl_first_contact(sweep->obstacles, sweep->position, stride);
        const vec end = times(contact.share, stride);
        const float behind =
            dot(minus(end, last_end), last_normal) * (dot(last_end, last_normal) < 0 ? -1.0F : 1.0F);
        if (is_zero(contact.normal) || behind > PAST_EDGE * length(minus(end, last_end))) return ray;
        last_normal = contact.normal, last_end = end;
    }
    return most;
}

static vec any_side(const Sweep *sweep, RandomBits bits) {
    if (sweep->obstacles->tree.box.dimensions == 3) return random_side(bits, sweep->straight);
    return times(bits.first & 1 ? 1.0F : -1.0F, quarter_turn(sweep->straight));
}

bool vl_find_detour(const Obstacles *obstacles, const DetourQuery *query, float way[3]) {
    const vec offset = vec_splat(query->offset), heading = vec_splat(query->heading);
    const float distance = length(offset), checked = minimum(query->reach, distance - query->arrival);
    if (!(checked > 0)) return false;
    Sweep sweep = {.obstacles = obstacles,
                   .position = vec_splat(query->position),
                   .straight = direction(offset, distance),
                   .reach = query->reach};
    sweep.blocked = vl_first_contact(obstacles, sweep.position, times(checked, sweep.straight));
    if (sweep.blocked.item == UINT32_MAX) return false;
    sweep.blocked.share *= checked / sweep.reach;
    sweep.phase = 1 - uniform(random_bits(query->key, query->id, 0).first);

    const vec aside = across(heading, sweep.straight),
              other = any_side(&sweep, random_bits(query->key, query->id, 1));
    vec side = dot(aside, aside) < 1e-6F ? other : unit(aside);
    int rays = rays_to_edge(&sweep, side, RAYS_IN_TURN);
    /* In space an opening may lie in any plane. */
    if (obstacles->tree.box.dimensions == 3 && rays > 1) {
        const int most = rays - 1 < RAYS_TO_GLANCE ? rays - 1 : RAYS_TO_GLANCE,
                  glance = rays_to_edge(&sweep, other, most);
        if (glance < most) rays = glance, side = other;
    }
    /* With no edge in sight, it flies on along the surface. */
    const vec found = rays < RAYS_IN_TURN ? turned_towards(&sweep, side, (float)rays + sweep.phase) : side;
    memcpy(way, found.at, sizeof found.at);
    return true;
}
