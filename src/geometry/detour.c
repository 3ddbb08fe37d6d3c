/* Finds a way round obstacles as the Tangent Bug algorithm does: a ray sweeps away from the destination until
 * it passes an edge, and the edge that promises the shortest path wins. An agent's heading is its only
 * memory. A turn counts as some length of path, so that it keeps to the way that it has taken. */
#include "geometry/detour.h"

#include <float.h>

#include "simd/random.h"

/* Angles are counted in rays. */
enum {
    RAYS_IN_TURN = 24,
    BISECTIONS = 2,
    GRAZING_BISECTIONS = 5,
    WIDENINGS = 3,
    WIDEST = 6,
    SEARCHED_PLANES = 8,
    WHISKER_ANGLE = 1,
    SHARPEST_VEER = 4
};

#define BEHIND_SLOPE 0.2F    /* from one ray's end to the next, into the surface */
#define GRAZING_SLOPE 0.002F /* the same, for two rays on either side of an edge */
#define LEAP 1.2F            /* a ratio of two rays' lengths */
#define SAME_WALL 0.9F       /* the cosine between two normals */

/* What turning right round costs, in reaches. */
#define TURN_COST 0.5F

/* Positions are from the agent's. */
typedef struct Hit {
    vec end, normal; /* the normal faces the agent, and is zero for nothing */
    bool on_obstacle;
} Hit;

typedef struct Sweep {
    const Obstacles *obstacles;
    const DetourQuery *query;
    vec straight;
    Hit blocked; /* on the straight way */
    float phase; /* shifts the rays in each step, so that in time they find any opening */
} Sweep;

typedef struct Route {
    vec side;
    float angle; /* RAYS_IN_TURN where no way is open */
    Hit edge;
    float cost; /* FLT_MAX where the way is open, but leads to no edge */
    bool clear; /* nothing stands close behind the edge */
} Route;

static vec turned(const Sweep *sweep, vec side, float rays) {
    const Angle angle = angle_of(rays / RAYS_IN_TURN);
    return plus(times(angle.cos, sweep->straight), times(angle.sin, side));
}

static Hit hit_of(Contact contact, vec stride) {
    return (Hit){times(contact.share, stride),
                 times(dot(contact.normal, stride) > 0 ? -1.0F : 1.0F, contact.normal),
                 contact.item != UINT32_MAX};
}

static Hit look(const Sweep *sweep, vec side, float rays) {
    const vec stride = times(sweep->query->reach, turned(sweep, side, rays));
    return hit_of(vl_first_contact(sweep->obstacles, vec_splat(sweep->query->position), stride), stride);
}

static bool lies_behind(Hit one, Hit other, float slope) {
    const vec leap = minus(one.end, other.end);
    return -dot(leap, other.normal) > slope * length(leap);
}

/* Whether it reaches well beyond the last ray, other than by grazing the same wall. */
static bool leaps(Hit hit, Hit last) {
    return is_zero(hit.normal) ||
           (length(hit.end) > LEAP * length(last.end) &&
            (dot(hit.normal, last.normal) < SAME_WALL || lies_behind(hit, last, BEHIND_SLOPE)));
}

/* Unless the edge is `certain`, it may be a room's corner. Then the nearest ray that leaps must get behind
 * it. */
static Route route_round(const Sweep *sweep, vec side, float angle, Hit edge, Hit beyond, bool certain) {
    float interval = minimum(angle, 1);
    Hit nearest = beyond;
    for (int bisection = 0; bisection < (certain ? BISECTIONS : GRAZING_BISECTIONS); bisection++) {
        interval /= 2;
        const Hit hit = look(sweep, side, angle - interval);
        if (!hit.on_obstacle || leaps(hit, edge))
            angle -= interval, nearest = hit;
        else
            edge = hit;
    }
    if (!certain && !lies_behind(nearest, edge, GRAZING_SLOPE)) return (Route){.cost = FLT_MAX};
    const DetourQuery *query = sweep->query;
    const vec offset = vec_splat(query->offset);
    const float turn = (1 - dot(turned(sweep, side, angle), vec_splat(query->heading))) / 2;
    const float path = length(edge.end) + length(minus(offset, edge.end));
    /* An edge with another surface close behind it may be the lip of a dead end. */
    const float lacking =
        beyond.on_obstacle ? maximum(minimum(query->reach, length(offset)) - length(beyond.end), 0) : 0;
    return (Route){side, angle, edge, path + lacking + TURN_COST * query->reach * turn, lacking == 0};
}

/* Whether a ray passes much nearer to the destination than the last one ended. */
static bool advances(const Sweep *sweep, Hit hit, Hit last) {
    const vec offset = vec_splat(sweep->query->offset);
    const float share = clamp(ratio(dot(offset, hit.end), dot(hit.end, hit.end)), 0, 1);
    return LEAP * length(minus(offset, times(share, hit.end))) < length(minus(offset, last.end));
}

/* An edge is certain if the ray advances, or some surface has been seen behind another. */
static Route sweep_to(const Sweep *sweep, vec side, int rays) {
    Route best = {side, RAYS_IN_TURN, sweep->blocked, FLT_MAX, false};
    Hit last = sweep->blocked;
    bool convex = false;
    for (int ray = 0; ray < rays && (best.cost < FLT_MAX || (float)ray < best.angle + 1); ray++) {
        const float angle = (float)ray + sweep->phase;
        const Hit hit = look(sweep, side, angle);
        convex |= lies_behind(hit, last, BEHIND_SLOPE) || lies_behind(last, hit, BEHIND_SLOPE);
        if (last.on_obstacle && leaps(hit, last)) {
            const Route route =
                route_round(sweep, side, angle, last, hit, convex || advances(sweep, hit, last));
            if (route.cost < best.cost) best = route;
            if (route.clear) break;
        }
        if (!is_zero(hit.normal))
            last = hit;
        else if (best.cost == FLT_MAX)
            best.angle = minimum(best.angle, angle);
    }
    return best;
}

/* Gives the edge the margin, or as much of it as an opening allows. */
static vec clear_of_edge(const Sweep *sweep, Route route) {
    const float distance = length(route.edge.end), margin = sweep->query->margin;
    float wider = minimum(ratio(margin, distance) * RAYS_IN_TURN / TWO_PI, WIDEST);
    for (int widening = 0; widening < WIDENINGS; widening++) {
        if (leaps(look(sweep, route.side, route.angle + wider), route.edge))
            return turned(sweep, route.side, route.angle + wider / 2);
        wider /= 2;
    }
    return turned(sweep, route.side, route.angle);
}

static vec any_side(const Sweep *sweep, uint32_t draw) {
    const RandomBits bits = random_bits(sweep->query->key, sweep->query->id, draw);
    if (sweep->obstacles->tree.box.dimensions == 3) return random_side(bits, sweep->straight);
    return times(bits.first & 1 ? 1.0F : -1.0F, quarter_turn(sweep->straight));
}

/* A free way may still graze an edge, where avoidance would hold the agent back. Two whiskers feel for that.
 */
static bool veer(const Sweep *sweep, float way[3]) {
    const vec side = any_side(sweep, 1), position = vec_splat(sweep->query->position);
    float lean = 0;
    for (int sense = -1; sense <= 1; sense += 2) {
        const vec whisker = times(sweep->query->whisker, turned(sweep, side, (float)sense * WHISKER_ANGLE));
        const Contact contact = vl_first_contact(sweep->obstacles, position, whisker);
        if (contact.item != UINT32_MAX) lean -= (float)sense * (1 - contact.share);
    }
    memcpy(way, turned(sweep, side, SHARPEST_VEER * lean).at, sizeof(vec));
    return lean != 0;
}

bool vl_find_detour(const Obstacles *obstacles, const DetourQuery *query, float way[3]) {
    const vec offset = vec_splat(query->offset);
    const float distance = length(offset), checked = minimum(query->reach, distance - query->arrival);
    if (!(checked > 0)) return false;
    const vec straight = direction(offset, distance), stride = times(checked, straight);
    const Contact contact = vl_first_contact(obstacles, vec_splat(query->position), stride);
    const Sweep sweep = {obstacles, query, straight, hit_of(contact, stride),
                         1 - uniform(random_bits(query->key, query->id, 0).first)};
    if (contact.item == UINT32_MAX)
        return query->whisker > 0 && query->whisker < checked && veer(&sweep, way);

    const vec aside = across(vec_splat(query->heading), straight);
    const vec side = dot(aside, aside) < 1e-6F ? any_side(&sweep, 1) : unit(aside);
    Route best = sweep_to(&sweep, side, RAYS_IN_TURN / 2);
    /* Ahead, a wall that runs out of sight may end just there. */
    float least = best.cost;
    if (least == FLT_MAX && best.angle < RAYS_IN_TURN)
        least = query->reach + length(minus(offset, times(query->reach, turned(&sweep, side, best.angle))));
    /* In space an opening may lie in any plane. */
    const bool flat = obstacles->tree.box.dimensions == 2;
    for (uint32_t plane = 0; plane < (flat ? 1 : best.cost < FLT_MAX ? 2 : SEARCHED_PLANES); plane++) {
        const Route other = plane == 0 ? sweep_to(&sweep, times(-1, side), RAYS_IN_TURN / 2)
                                       : sweep_to(&sweep, any_side(&sweep, 1 + plane), RAYS_IN_TURN / 4);
        if (other.cost < least) best = other, least = other.cost;
    }
    /* With no edge in sight, it flies on along the surface. */
    const vec found = best.cost < FLT_MAX         ? clear_of_edge(&sweep, best)
                      : best.angle < RAYS_IN_TURN ? turned(&sweep, side, best.angle)
                                                  : side;
    memcpy(way, found.at, sizeof found.at);
    return true;
}
