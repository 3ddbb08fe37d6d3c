/* Fleeing predators and dodging obstacles. */
#include "kernels/facets.h"
#include "kernels/tree_search.h"
#include "simd/random.h"

Aabb KERNEL(vl_tile_aabb)(const Tile *tile, int from, int to, float reach) {
    return span_aabb(tile, from, to, reach);
}

INLINE void add_away(AvoidanceQuery *query, int i, wide strength, vec way) {
    way = times(mul(strength, splat(FULL_TERM)), way);
    EACH_AXIS(axis) fixed_sum_add(&query->away[i / LANES][axis], to_int(way.at[axis]));
}

INLINE vec away_of(const AvoidanceQuery *query, int i) {
    vec away;
    EACH_AXIS(axis) away.at[axis] = mul(fixed_sum_value(query->away[i / LANES][axis]), splat(1 / FULL_TERM));
    return away;
}

INLINE void flee_predator(AvoidanceQuery *query, ItemPair pair) {
    const int i = pair.i;
    const StepParameters *step = query->step;
    vec predator;
    EACH_AXIS(axis) predator.at[axis] = splat(query->tile->buffers->predators->position[axis][pair.item]);
    const vec offset = offset_between(&step->box, position_of(query->tile, i), predator);
    const wide radius = trait(query->tile, i, TRAIT_FEAR_RADIUS);
    const mask near = both(pair.lanes, less(dot(offset, offset), square(radius)));
    if (!any(near)) return;
    const wide distance = length(offset);
    vec towards = direction(offset, distance);
    if (any(is_zero(towards)))
        towards = vec_choose(
            is_zero(towards),
            random_direction(random_bits(step_key(step, PURPOSE_FLEEING), id_of(query->tile, i), 0)),
            towards);
    add_away(query, i, only(near, sub(divide(distance, radius), splat(1))), vec_only(near, towards));
}

static void flee_predators(AvoidanceQuery *query, ItemPairs pairs) {
    for (size_t index = 0; index < pairs.count; index++) flee_predator(query, pair_at(&pairs, index));
}

void KERNEL(vl_flee_predators)(const StepParameters *step, Tile *tile) {
    if (tile->buffers->predators->count == 0) return;
    AvoidanceQuery query;
    visit_nearby(&query, step, tile, tile->buffers->predator_tree, step->traits->largest[TRAIT_FEAR_RADIUS],
                 flee_predators);
    EACH_GROUP(i, tile) add_force(tile, i, times(trait(tile, i, TRAIT_FEAR_WEIGHT), away_of(&query, i)));
}

/* For a mesh, terrain or polygon, `reach` must not depend on the group, as the answer does on it. */
INLINE Sensed sense(const Obstacle *obstacle, vec offset, mask lanes, float reach, float tolerance) {
    if (is_faceted(obstacle)) return KERNEL(vl_sense_facets)(obstacle, offset, lanes, reach, tolerance);
    const Surface surface = surface_at(obstacle, offset);
    return (Sensed){surface.gap, surface.normal, sub(surface.gap, mul(splat(4), surface.skin))};
}

INLINE void keep_nearest_surface(AvoidanceQuery *query, ItemPair pair) {
    const int i = pair.i;
    Tile *tile = query->tile;
    const Obstacle *obstacle = obstacle_at(query->tile->buffers->obstacles, pair.item);
    const Sensed surface = sense(obstacle, offset_from(obstacle, &query->step->box, position_of(tile, i)),
                                 pair.lanes, query->reach, 0);
    const wide previous = load(tile->gap + i);
    const mask nearer =
        both(pair.lanes, less(surface.gap, minimum(previous, trait(tile, i, TRAIT_VISION_RADIUS))));
    store(tile->gap + i, choose(nearer, surface.gap, previous));
    tile_store(tile->outward, i, vec_choose(nearer, surface.normal, outward_of(tile, i)));
}

static void keep_nearest_surfaces(AvoidanceQuery *query, ItemPairs pairs) {
    for (size_t index = 0; index < pairs.count; index++) keep_nearest_surface(query, pair_at(&pairs, index));
}

void KERNEL(vl_find_nearest_surface)(const StepParameters *step, Tile *tile) {
    if (!step->senses_obstacles) return;
    EACH_GROUP(i, tile) {
        store(tile->gap + i, splat(FLT_MAX));
        tile_store(tile->outward, i, vec_zero());
    }
    if (!HAS_PART(PART_OBSTACLES) || tile->buffers->obstacles->count == 0) return;
    AvoidanceQuery query;
    visit_nearby(&query, step, tile, &tile->buffers->obstacles->tree,
                 step->traits->largest[TRAIT_VISION_RADIUS], keep_nearest_surfaces);
}

INLINE void add_threat(AvoidanceQuery *query, int i, mask near, wide threat, vec normal) {
    threat = only(near, threat);
    add_away(query, i, threat, vec_only(near, normal));
    query->urgency[i / LANES] = maximum(query->urgency[i / LANES], threat);
}

INLINE void keep_clearance(Tile *tile, ItemPair pair, wide clearance) {
    const wide previous = load(tile->clearance + pair.i);
    store(tile->clearance + pair.i, choose(pair.lanes, minimum(previous, clearance), previous));
}

/* On a torus, the next image of a shape that is not symmetric may be the nearer one. A boid beyond the bounds
 * must stay clear, since whether it is asked about depends on its group. */
INLINE wide clearance_of_next_image(const Obstacle *obstacle, const Box *box, vec offset) {
    wide gap = splat(FLT_MAX);
    EACH_AXIS(axis)
        gap = minimum(gap, sub(splat(box->size[axis] - obstacle->extent[axis]), absolute(offset.at[axis])));
    return sub(maximum(gap, gap_to_bounds(obstacle, offset)), splat(4 * obstacle->skin));
}

/* A shape that may be concave can be near in two places. So a boid also feels ahead along the way that it
 * would slide, and turns out of a corner before it is in it. */
static void add_concave_threats(AvoidanceQuery *query, ItemPair pair, const Obstacle *obstacle, vec offset,
                                vec heading) {
    const StepParameters *step = query->step;
    const float stride = step->traits->largest[TRAIT_SPEED_MAX] * step->headroom * step->dt,
                reach = step->obstacle_margin > 2 * stride ? step->obstacle_margin : 2 * stride;
    const wide margin = splat(step->obstacle_margin), scale = divide(splat(1), square(margin));
    const Sensed here = sense(obstacle, offset, pair.lanes, reach, 0);
    wide clearance = sub(here.clearance, splat(4 * obstacle->skin));
    if (step->box.edges == EDGES_WRAP)
        clearance = minimum(clearance, clearance_of_next_image(obstacle, &step->box, offset));
    keep_clearance(query->tile, pair, clearance);

    const wide gap = maximum(here.gap, zero()), closing = dot(heading, here.normal);
    const mask near = both(pair.lanes, less(gap, margin));
    if (!any(near)) return;
    const wide gap_ahead = clamp(add(gap, mul(gap, closing)), zero(), margin);
    add_threat(query, pair.i, near, mul(mul(sub(margin, gap), sub(margin, gap_ahead)), scale), here.normal);

    const vec sliding = minus(heading, times(minimum(closing, zero()), here.normal));
    const vec feeler = plus(offset, times(splat(step->obstacle_margin / 2), sliding));
    const Sensed ahead = sense(obstacle, feeler, near, reach, step->obstacle_margin / 2);
    const wide nearness = sub(margin, clamp(ahead.gap, zero(), margin));
    add_threat(query, pair.i, near,
               mul(mul(square(nearness), scale), maximum(negate(dot(sliding, ahead.normal)), zero())),
               ahead.normal);
}

/* A surface threatens by how near it is, times how near it will be after flying that far on. */
static void add_obstacle_threats(AvoidanceQuery *query, ItemPairs pairs) {
    Tile *tile = query->tile;
    const Obstacles *obstacles = tile->buffers->obstacles;
    const Box box = query->step->box;
    const wide margin = splat(query->step->obstacle_margin), scale = divide(splat(1), square(margin));
    if (pairs.count == 0) return;
    const int first = pair_at(&pairs, 0).i / SPAN * SPAN, last = pair_at(&pairs, pairs.count - 1).i;
    vec headings[GROUPS_IN_TILE];
    for (int i = first; i < (last / SPAN + 1) * SPAN && i < KNOWN(TILE_COUNT, tile->count); i += LANES)
        headings[i / LANES] = unit(bounded_desired_velocity(tile, i));
    for (size_t index = 0; index < pairs.count; index++) {
        const ItemPair pair = pair_at(&pairs, index);
        const int i = pair.i;
        const Obstacle *obstacle = obstacle_at(obstacles, pair.item);
        const vec offset = offset_from(obstacle, &box, position_of(tile, i));
        if (!obstacle->plain) {
            add_concave_threats(query, pair, obstacle, offset, headings[i / LANES]);
            continue;
        }
        const Surface surface = plain_surface(obstacle, offset);
        const wide gap = maximum(surface.gap, zero());
        const wide gap_ahead = plain_surface(obstacle, plus(offset, times(gap, headings[i / LANES]))).gap;
        keep_clearance(tile, pair, sub(surface.gap, mul(splat(4), surface.skin)));
        const wide both_shares = mul(sub(margin, gap), sub(margin, clamp(gap_ahead, zero(), margin)));
        add_threat(query, i, both(pair.lanes, less(gap, margin)), mul(both_shares, scale), surface.normal);
    }
}

/* The share of the way to safety that one step goes. Its odds grow with the step as the forces do, so the two
 * balance at the same heading for any dt, and full urgency still goes all the way. */
INLINE wide bend_share(wide urgency, wide steps) {
    const wide odds = mul(steps, urgency);
    return choose(positive(absolute(sub(steps, splat(1)))),
                  ratio(odds, add(maximum(sub(splat(1), urgency), zero()), odds)), urgency);
}

/* It turns the desired velocity after all forces are applied, so at full urgency none can lead into the
 * obstacle. */
INLINE vec avoiding_velocity(const StepParameters *step, const Tile *tile, int i, vec outward, wide urgency) {
    const vec desired = bounded_desired_velocity(tile, i);
    const wide speed = length(desired);
    const vec wanted = direction(desired, speed);
    const vec sliding = minus(wanted, times(minimum(dot(wanted, outward), zero()), outward));
    vec along = unit(sliding);
    const mask head_on = less(dot(sliding, sliding), splat(1e-10F));
    if (any(head_on))
        along = vec_choose(
            head_on, random_side(random_bits(step_key(step, PURPOSE_DODGING), id_of(tile, i), 0), outward),
            along);
    const vec safe = plus(along, times(mul(splat(0.5F), urgency), outward));
    const wide share = bend_share(urgency, trait(tile, i, TRAIT_STEP_RATIO));
    return times(speed, unit(plus(wanted, times(share, minus(safe, wanted)))));
}

void KERNEL(vl_avoid_obstacles)(const StepParameters *step, Tile *tile) {
    if (tile->buffers->obstacles->count == 0) return;
    wide fastest = zero();
    EACH_GROUP(i, tile) {
        store(tile->clearance + i, splat(FLT_MAX));
        fastest = maximum(fastest, only(first_lanes((uint32_t)(tile->count - i)), speed_limit(tile, i)));
    }
    const float stride = highest_lane(fastest) * tile->dt * (SAFE_STRIDES + 0.1F),
                margin = step->obstacle_margin;
    AvoidanceQuery query;
    visit_nearby(&query, step, tile, &tile->buffers->obstacles->tree, stride > margin ? stride : margin,
                 add_obstacle_threats);
    int threatened[GROUPS_IN_TILE],
        count = 0; /* listed first, as a branch on it would often be mispredicted */
    EACH_GROUP(i, tile) {
        threatened[count] = i;
        count += any(positive(query.urgency[i / LANES]));
    }
    for (int index = 0; index < count; index++) {
        const int i = GROUPS_IN_TILE > 1 ? threatened[index] : 0;
        const wide urgency = query.urgency[i / LANES];
        const vec bent = avoiding_velocity(step, tile, i, unit(away_of(&query, i)), urgency);
        tile_store(tile->desired_velocity, i,
                   vec_choose(positive(urgency), bent, desired_velocity_of(tile, i)));
    }
}
