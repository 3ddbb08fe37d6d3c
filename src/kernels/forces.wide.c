/* The stages before a model's update that need no search: offsets, walls, influences and the host's forces.
 */
#include "kernels/stages.h"
#include "simd/random.h"

/* Rotates about the up axis. */
INLINE vec turned_left(vec a, Angle angle) {
    vec turned = plus(times(angle.cos, a), times(angle.sin, left_of(a)));
    if (DIMENSIONS == 3) turned.at[1] = a.at[1];
    return turned;
}

INLINE vec in_own_frame(vec heading, wide ahead, wide leftward, wide upward) {
    const vec left = unit(left_of(heading));
    vec up = vec_zero();
    up.at[1] = splat(1);
    up = DIMENSIONS == 3 ? vec_choose(is_zero(left), vec_zero(), unit(across(up, heading))) : vec_zero();
    return plus(times(ahead, heading), plus(times(leftward, left), times(upward, up)));
}

void KERNEL(vl_offset_sums)(const StepParameters *step, Tile *tile) {
    GLOBAL const float *largest = step->traits->largest, *offset = largest + TRAIT_COHESION_OFFSET;
    if (largest[TRAIT_ALIGNMENT_OFFSET] > 0)
        EACH_GROUP(i, tile)
            tile_store(
                tile->sum[ALIGNMENT], i,
                turned_left(sum_of(tile, i, ALIGNMENT), angle_of(trait(tile, i, TRAIT_ALIGNMENT_OFFSET))));
    if (offset[0] + offset[1] + offset[2] == 0) return;
    EACH_GROUP(i, tile) {
        const vec shift = in_own_frame(heading_of(tile, i), trait(tile, i, TRAIT_COHESION_OFFSET),
                                       trait(tile, i, TRAIT_COHESION_OFFSET + 1),
                                       trait(tile, i, TRAIT_COHESION_OFFSET + 2));
        const wide terms = load((USES_CURVES(&step->plan) ? tile->strength : tile->seen)[COHESION] + i);
        tile_store(tile->sum[COHESION], i, plus(sum_of(tile, i, COHESION), times(terms, shift)));
    }
}

void KERNEL(vl_avoid_species)(const StepParameters *step, Tile *tile) {
    if (!USES_AVOIDANCE(&step->plan)) return;
    EACH_GROUP(i, tile)
        add_force(tile, i, times(trait(tile, i, TRAIT_WEIGHT + AVOIDANCE), sum_of(tile, i, AVOIDANCE)));
}

void KERNEL(vl_add_wall_force)(const StepParameters *step, Tile *tile) {
    if (step->box.edges != EDGES_TURN) return;
    EACH_GROUP(i, tile)
        add_force(
            tile, i,
            times(splat(step->wall_push), wall_push(&step->box, position_of(tile, i), step->wall_margin)));
}

void KERNEL(vl_add_host_force)(const StepParameters *step, Tile *tile) {
    if (tile->from->force[0])
        EACH_GROUP(i, tile) add_force(tile, i, vec_load(tile->from->force, tile->first + (size_t)i));
    (void)step;
}

/* At a weight of 1. A tether and a goal read their curves backwards, as they grow with the distance. */
static vec influence_on(GLOBAL const Influence *influence, const StepParameters *step, const Tile *tile,
                        int i) {
    const float radius = influence->shown.radius;
    const vec offset = offset_between(&step->box, position_of(tile, i), vec_splat(influence->shown.position));
    const wide distance = length(offset),
               share = mul(distance, splat(radius > 0 ? 1 / radius : ENDLESS_RADIUS));
    vec towards = direction(offset, distance);
    const mask inside = less(distance, splat(radius));
    if (influence->shown.kind == VOLERY_INFLUENCE_TETHER)
        return vec_choose(inside, vec_zero(),
                          times(curve_at(&influence->curve, sub(splat(2), share)), towards));
    if (influence->shown.kind == VOLERY_INFLUENCE_GOAL) {
        if (HAS_PART(PART_DETOURS) && step->look_ahead > 0 && tile->buffers->obstacles->count > 0)
            towards = KERNEL(vl_way_to)(step, tile, i, offset, radius < ENDLESS_RADIUS ? radius : 0);
        const vec wanted = times(curve_at(&influence->curve, sub(splat(1), share)), towards);
        return minus(wanted, over(velocity_of(tile, i), trait(tile, i, TRAIT_SPEED_MAX)));
    }
    const wide strength = only(inside, curve_at(&influence->curve, share));
    if (influence->shown.kind == VOLERY_INFLUENCE_WIND)
        return times(strength, vec_splat(influence->shown.direction));
    return times(influence->shown.kind == VOLERY_INFLUENCE_REPULSOR ? negate(strength) : strength, towards);
}

static bool reaches_tile(GLOBAL const Influence *influence, const Box *box, const Aabb *tile_bounds) {
    if (influence->shown.kind >= VOLERY_INFLUENCE_PATH) return false; /* these steer by cues */
    if (influence->shown.kind == VOLERY_INFLUENCE_TETHER || influence->shown.kind == VOLERY_INFLUENCE_GOAL)
        return true;
    const volery_influence shown = influence->shown;
    const Aabb reach = vl_aabb_of(shown.position, shown.position, shown.radius);
    return aabbs_overlap(box, &reach, tile_bounds);
}

void KERNEL(vl_add_influence_forces)(const StepParameters *step, Tile *tile) {
    if (tile->buffers->influence_count == 0) return;
    const Box *box = &step->box;
    const Aabb bounds = KERNEL(vl_tile_aabb)(tile, 0, tile->count, 0);
    for (GLOBAL const Influence *influence = tile->buffers->influences;
         influence < tile->buffers->influences + tile->buffers->influence_count; influence++) {
        if (influence->species == 0 || !reaches_tile(influence, box, &bounds)) continue;
        EACH_GROUP(i, tile) {
            const mask exempt =
                either(int_equal(int_and(species_bit(species_of(tile, i)), int_splat(influence->species)),
                                 int_splat(0)),
                       int_equal(id_of(tile, i), int_splat(influence->carrier_id)));
            const wide weight =
                influence->by_fear ? trait(tile, i, TRAIT_FEAR_WEIGHT) : splat(influence->shown.weight);
            add_force(tile, i,
                      vec_choose(exempt, vec_zero(), times(weight, influence_on(influence, step, tile, i))));
        }
    }
}
