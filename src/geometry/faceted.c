/* Takes queries from the world into the frame of a mesh or polygon, and their answers back. */
#include "geometry/faceted.h"

#include "geometry/polygon.h"

static Polygon polygon_of(const Obstacle *obstacle) {
    return (Polygon){obstacle->shown.outline, obstacle->shown.outline_count};
}

static vec world_offset(const Obstacle *obstacle, vec local) {
    EACH_AXIS(axis) local.at[axis] = (local.at[axis] - obstacle->middle[axis]) * obstacle->shown.scale[axis];
    return to_world_axes(obstacle, local);
}

bool vl_faceted_nearest(const Obstacle *obstacle, const float offset[3], float reach, float away[3]) {
    const vec point = local_point(obstacle, vec_splat(offset));
    const float *scale = obstacle->shown.scale;
    vec way;
    const bool found = obstacle->mesh
                           ? vl_mesh_nearest(obstacle->mesh, scale, point.at, reach, way.at)
                           : vl_polygon_nearest(polygon_of(obstacle), point.at, reach / scale[0], way.at);
    way = to_world_axes(obstacle, times(obstacle->mesh ? 1 : scale[0], way));
    memcpy(away, way.at, sizeof way.at);
    return found;
}

/* A hollow mesh with an opening has no outside, but a closed thing within it is still solid. */
static bool is_solid_at(const Obstacle *obstacle, vec offset) {
    const vec point = local_point(obstacle, offset);
    if (!obstacle->mesh) return vl_polygon_contains(polygon_of(obstacle), point.at) != obstacle->shown.hollow;
    const bool inverted =
        obstacle->shown.hollow && (obstacle->mesh->encloses || obstacle->mesh->terrain.points);
    return vl_mesh_side(obstacle->mesh, point.at) != (inverted ? SIDE_INSIDE : SIDE_OUTSIDE);
}

static bool is_within_skin(const Obstacle *obstacle, vec offset) {
    const float *scale = obstacle->shown.scale, least = minimum(minimum(scale[0], scale[1]), scale[2]);
    if (obstacle->mesh &&
        least * vl_mesh_clearance(obstacle->mesh, local_point(obstacle, offset).at) > obstacle->skin)
        return false;
    return vl_faceted_nearest(obstacle, offset.at, obstacle->skin, (float[3]){0});
}

float vl_faceted_overlap(const Obstacle *obstacle, vec offset) {
    return is_within_skin(obstacle, offset) || is_solid_at(obstacle, offset) ? -obstacle->skin : 0;
}

Surface vl_faceted_surface(const Obstacle *obstacle, vec offset) {
    vec away;
    const float distance = vl_faceted_nearest(obstacle, offset.at, 1e18F, away.at) ? length(away) : 1e18F;
    const float sign = is_solid_at(obstacle, offset) ? -1 : 1;
    return (Surface){sign * distance - obstacle->skin, times(sign, direction(away, distance)),
                     obstacle->skin};
}

static bool cast_locally(const Obstacle *obstacle, vec from, vec to, float *share, vec *normal) {
    if (obstacle->mesh && vl_mesh_clearance(obstacle->mesh, from.at) > length(minus(to, from))) return false;
    MeshHit hit;
    if (!(obstacle->mesh ? vl_mesh_cast(obstacle->mesh, from.at, to.at, &hit)
                         : vl_polygon_cast(polygon_of(obstacle), from.at, to.at, &hit)))
        return false;
    EACH_AXIS(axis) hit.normal[axis] *= obstacle->shown.scale[0] / obstacle->shown.scale[axis];
    *share = (float)hit.share;
    *normal = to_world_axes(obstacle, unit(vec_splat(hit.normal)));
    return true;
}

bool vl_faceted_cast(const Obstacle *obstacle, vec from, vec to, float *share, vec *normal) {
    return cast_locally(obstacle, local_point(obstacle, from), local_point(obstacle, to), share, normal);
}

bool vl_faceted_blocks(const Obstacle *obstacle, vec from, vec to) {
    vec way;
    return is_within_skin(obstacle, to) || vl_faceted_cast(obstacle, from, to, &(float){0}, &way);
}

bool vl_faceted_admits(const Obstacle *obstacle, vec offset) {
    const Mesh *mesh = obstacle->mesh;
    if (!mesh || mesh->terrain.points || (obstacle->shown.hollow ? mesh->encloses : !mesh->has_border))
        return true;
    return vl_mesh_surrounds(mesh, local_point(obstacle, offset).at) == obstacle->shown.hollow;
}

/* In the obstacle's own frame it is the agent that has moved. It slides along what it meets, as it would
 * before a broom. */
static bool stop_at_surfaces(const Obstacle *obstacle, vec from, vec *to) {
    enum { MAX_SLIDES = 4 };
    float share = 0;
    vec normal;
    int slides = 0;
    for (; cast_locally(obstacle, from, *to, &share, &normal); slides++) {
        const vec start = world_offset(obstacle, from), stride = minus(world_offset(obstacle, *to), start);
        const float closing = -dot(stride, normal), margin = 4 * obstacle->skin;
        const vec contact = local_point(
            obstacle, plus(start, times(closing > 0 ? maximum(share - margin / closing, 0) : 0, stride)));
        if (slides == MAX_SLIDES) {
            *to = contact;
            return true;
        }
        *to = local_point(obstacle, plus(plus(start, stride), times((1 - share) * closing + margin, normal)));
        from = contact;
    }
    return slides > 0;
}

void vl_sweep_agents(const Obstacle *before, const Obstacle *after, const Box *box, Agents *agents) {
    const vec shift = offset_between(box, vec_splat(before->centre), vec_splat(after->centre));
    bool same =
        is_zero(shift) && is_zero(minus(vec_splat(before->shown.scale), vec_splat(after->shown.scale)));
    EACH_AXIS(axis)
        same &= is_zero(minus(vec_splat(before->shown.axes[axis]), vec_splat(after->shown.axes[axis])));
    for (size_t row = 0; !same && row < agents->count; row++) {
        vec point;
        read_row(agents->position, row, point.at);
        const vec offset = offset_from(after, box, point);
        const vec old_offset =
            box->edges == EDGES_WRAP ? plus(offset, shift) : offset_from(before, box, point);
        vec end = local_point(after, offset);
        if (!stop_at_surfaces(after, local_point(before, old_offset), &end)) continue;
        end = plus(vec_splat(after->centre), world_offset(after, end));
        for (int axis = 0; axis < axes_of(box); axis++)
            point.at[axis] = vl_coordinate_inside(box, axis, end.at[axis]);
        write_row(agents->position, row, point.at);
    }
}
