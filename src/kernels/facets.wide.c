/* Reads a mesh's distance field for a group of boids, and asks its tree for those who are too near for that.
 */
#include "kernels/facets.h"

#include "geometry/faceted.h"
#include "geometry/mesh.h"

INLINE wide packed_part(wide_int packed, int axis) {
    return mul(to_float(shift_right_signed(shift_left(packed, 22 - 10 * axis), 22)),
               splat(1 / FIELD_NORMAL_UNIT));
}

/* Each cell stands for the plane through its nearest point, which any scale leaves a plane. */
INLINE Sensed read_field(const Obstacle *obstacle, vec offset, float least_scale) {
    const DistanceField *field = &obstacle->mesh->field;
    vec point = local_point(obstacle, offset), in_cell, beyond;
    point.at[1] = maximum(point.at[1], splat(field->floor));
    wide index = zero();
    UNROLL for (int axis = DIMENSIONS - 1; axis >= 0; axis--) {
        const wide place = mul(sub(point.at[axis], splat(field->first[axis])), splat(1 / field->spacing));
        const wide inside = clamp(place, zero(), splat((float)(field->size[axis] - 1))),
                   cell = nearest_whole(inside);
        in_cell.at[axis] = mul(sub(inside, cell), splat(field->spacing));
        beyond.at[axis] = mul(sub(place, inside), splat(field->spacing * obstacle->shown.scale[axis]));
        index = add(mul(index, splat((float)field->size[axis])), cell);
    }
    uint32_t indices[LANES], packed[LANES];
    float distances[LANES];
    int_store(indices, to_int(index));
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        distances[lane] = field->cells[indices[lane]].distance;
        packed[lane] = field->cells[indices[lane]].packed;
    }
    const wide distance = load(distances), spacing = splat(field->spacing);
    vec normal;
    EACH_AXIS(axis) normal.at[axis] = packed_part(int_load(packed), axis);
    const wide height = add(distance, dot(normal, in_cell));
    EACH_AXIS(axis) normal.at[axis] = mul(normal.at[axis], splat(least_scale / obstacle->shown.scale[axis]));
    const vec away = plus(beyond, times(ratio(mul(height, splat(least_scale)), dot(normal, normal)), normal));

    const wide gap = length(away);
    return (Sensed){gap, to_world_axes(obstacle, direction(away, gap)),
                    mul(sub(certain_distance(distance, spacing), length(in_cell)), splat(least_scale))};
}

static void ask_tree(const Obstacle *obstacle, vec offset, mask lanes, float reach, Sensed *sensed) {
    float offsets[3][LANES] = {{0}}, aways[3][LANES] = {{0}}, found[LANES] = {0};
    EACH_AXIS(axis) store(offsets[axis], offset.at[axis]);
    for (int lane = 0; lane < LANES; lane++) {
        const float point[3] = {offsets[0][lane], offsets[1][lane], offsets[2][lane]};
        float away[3];
        if (!(lane_bits(lanes) >> lane & 1) || !vl_faceted_nearest(obstacle, point, reach, away)) continue;
        found[lane] = 1;
        EACH_AXIS(axis) aways[axis][lane] = away[axis];
    }
    vec away;
    EACH_AXIS(axis) away.at[axis] = load(aways[axis]);
    const wide gap = choose(positive(load(found)), length(away), splat(reach));
    sensed->gap = choose(lanes, gap, sensed->gap);
    sensed->clearance = choose(lanes, gap, sensed->clearance);
    sensed->normal = vec_choose(lanes, direction(away, gap), sensed->normal);
}

Sensed KERNEL(vl_sense_facets)(const Obstacle *obstacle, vec offset, mask lanes, float reach,
                               float tolerance) {
    /* Whether a boid beyond the bounds is asked about depends on its group, so the answer must not matter. */
    const wide outside = gap_to_bounds(obstacle, offset);
    Sensed sensed = {outside, vec_zero(), outside};
    mask unsure = both(lanes, less(outside, splat(reach)));
    if (DIMENSIONS == 3) {
        const float *scale = obstacle->shown.scale, spacing = obstacle->mesh->field.spacing;
        const float level = scale[0] < scale[2] ? scale[0] : scale[2],
                    least = level < scale[1] ? level : scale[1];
        const float near = spacing * least / 2 < reach ? spacing * least / 2 : reach;
        sensed = read_field(obstacle, offset, least);
        sensed.gap = maximum(sensed.gap, outside);
        sensed.clearance = maximum(sensed.clearance, outside);
        unsure = both(lanes, less(sensed.clearance, splat(spacing * level < tolerance ? -FARTHEST : near)));
    }
    if (any(unsure)) ask_tree(obstacle, offset, unsure, reach, &sensed);
    return sensed;
}
