/* Formations: one neighbour query finds the frame that a boid's group flies in, and a second its slot in that
 * frame. */
#include "kernels/stages.h"
#include "models/refine.h"
#include "simd/maths.h"

/* As shares of top speed. A formation flies below top speed, so that stragglers can catch up. */
#define FORMATION_SPEED 0.75F
#define CATCH_UP_SPEED 0.5F

/* In spacings: how much farther out a boid aims while its view is blocked. */
#define SIDESTEP 0.5F

/* In spacings. It is more than one, so that a block is under pressure and its holes fill. */
#define PUSH_RADIUS 1.25F

/* A block's outline outweighs its ranks, which would otherwise freeze with ragged edges. */
#define OUTLINE_PULL 2.0F
#define RANK_PULL 0.5F

/* In spacings: as far as nearest_whole can round. */
#define FARTHEST_RANK 0x1p21F

/* The axes of a group's frame; in 3D the third is up. */
enum { FORWARD, LEFTWARD };

/* The sums over the formation group of each boid in one cluster. */
typedef struct FormationGroup {
    const Grid *grid;
    const Formation *formation;
    NeighborFilter filter;
    wide_int id;
    wide offset_scale;

    /* From the first query. */
    FixedSum count, motion[DIMENSIONS], offset[DIMENSIONS];
    vec frame[DIMENSIONS];

    /* From the second, for a V or a line: of those ahead. */
    vec nearest;
    wide nearest2, view;
    wide_int nearest_id;
    FixedSum leftward;
    mask blocked;

    /* From the second, for a box. */
    FixedSum lattice_error[DIMENSIONS], pressure[DIMENSIONS];
} FormationGroup;

INLINE wide_int id_of_agent(const FormationGroup *group, uint32_t agent) {
    return int_splat(group->grid->agents.id[agent]);
}

INLINE Pair group_pair(const FormationGroup *group, const CandidateBatch *batch, uint32_t agent) {
    Pair pair = make_pair(group->grid, &group->filter, agent, extra_checks(&group->filter, batch));
    pair.seen = but_not(pair.seen, int_equal(group->id, id_of_agent(group, agent)));
    return pair;
}

INLINE void fixed_sum_add_where(FixedSum *total, mask which, wide_int term) {
    fixed_sum_add(total, add_where(which, int_splat(0), term));
}

INLINE vec vec_of_sums(const FixedSum *totals) {
    vec sum;
    EACH_AXIS(axis) sum.at[axis] = fixed_sum_value(totals[axis]);
    return sum;
}

INLINE vec into_frame(const FormationGroup *group, vec a) {
    vec along;
    EACH_AXIS(axis) along.at[axis] = dot(a, group->frame[axis]);
    return along;
}

INLINE vec out_of_frame(const FormationGroup *group, vec along) {
    vec a = vec_zero();
    EACH_AXIS(axis) a = plus(a, times(along.at[axis], group->frame[axis]));
    return a;
}

static bool sum_group(void *context, const CandidateBatch *batch) {
    FormationGroup *group = context;
    for (int i = 0; i < batch->count; i++) {
        const uint32_t agent = batch->agents[i];
        const Pair pair = group_pair(group, batch, agent);
        fixed_sum_add_where(&group->count, pair.seen, int_splat(1));
        EACH_AXIS(axis) {
            fixed_sum_add_where(&group->motion[axis], pair.seen,
                                int_splat(group->grid->fixed_velocity[axis][agent]));
            fixed_sum_add_where(&group->offset[axis], pair.seen,
                                to_int(mul(pair.offset.at[axis], group->offset_scale)));
        }
    }
    return true;
}

/* A group that flies straight up or down uses x as its left. */
static void set_group_frame(FormationGroup *group, vec motion) {
    const vec forward = unit(motion), level = left_of(forward);
    const float along_x[3] = {1, 0, 0};
    const vec left = vec_choose(is_zero(level), vec_splat(along_x), unit(level));
    group->frame[FORWARD] = forward;
    group->frame[LEFTWARD] = left;
#if DIMENSIONS == 3
    EACH_AXIS(axis) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        group->frame[2].at[axis] =
            sub(mul(forward.at[next], left.at[last]), mul(forward.at[last], left.at[next]));
    }
#endif
}

static bool find_nearest_ahead(void *context, const CandidateBatch *batch) {
    FormationGroup *group = context;
    for (int i = 0; i < batch->count; i++) {
        const uint32_t agent = batch->agents[i];
        const Pair pair = group_pair(group, batch, agent);
        const vec place = into_frame(group, pair.offset);
        const wide_int id = id_of_agent(group, agent);
        const mask level_with_lower_id = both(equal(place.at[FORWARD], zero()), id_less(id, group->id));
        const mask ahead = both(pair.seen, either(positive(place.at[FORWARD]), level_with_lower_id));
        const mask wins_tie = both(equal(pair.distance2, group->nearest2), id_less(id, group->nearest_id));
        const mask nearer = both(ahead, either(less(pair.distance2, group->nearest2), wins_tie));
        group->nearest = vec_choose(nearer, place, group->nearest);
        group->nearest2 = choose(nearer, pair.distance2, group->nearest2);
        group->nearest_id = int_choose(nearer, id, group->nearest_id);
        fixed_sum_add_where(&group->leftward, ahead, to_int(mul(place.at[LEFTWARD], group->offset_scale)));
        const mask in_view = less(mul(group->view, pair.distance2), square(place.at[FORWARD]));
        group->blocked = either(group->blocked, both(ahead, in_view));
    }
    return true;
}

/* The offset to the slot behind the nearest boid ahead, in the frame and in spacings. A V's slot is on the
 * side away from all those ahead, so that an arm grows outwards and does not zigzag. */
static vec offset_to_slot(FormationGroup *group, const Cluster *cluster) {
    const Formation *formation = group->formation;
    const bool v = formation->shape == FORMATION_V;
    const Angle sweep = angle_of(splat(v ? formation->sweep : 0));
    group->view = mul(splat(0.5F), add(splat(1), sweep.cos)); /* the squared cosine of half the sweep */
    group->nearest2 = group->filter.radius2;
    radius_query(group->grid, cluster, formation->radius, find_nearest_ahead, group);

    const wide outwards = choose(positive(fixed_sum_value(group->leftward)), splat(-1), splat(1));
    const wide sidestep = v ? only(group->blocked, splat(SIDESTEP)) : zero();
    vec way = over(group->nearest, splat(formation->spacing));
    way.at[FORWARD] = sub(way.at[FORWARD], sweep.cos);
    way.at[LEFTWARD] = add(way.at[LEFTWARD], mul(outwards, add(sweep.sin, sidestep)));
    return vec_only(less(group->nearest2, group->filter.radius2), way);
}

static bool sum_lattice_forces(void *context, const CandidateBatch *batch) {
    FormationGroup *group = context;
    const wide per_spacing = splat(1 / group->formation->spacing);
    for (int i = 0; i < batch->count; i++) {
        const Pair pair = group_pair(group, batch, batch->agents[i]);
        const vec place = times(per_spacing, into_frame(group, pair.offset));
        const wide distance = length(place);
        const mask pressing = both(pair.seen, less(distance, splat(PUSH_RADIUS)));
        const vec push = times(sub(distance, splat(PUSH_RADIUS)), direction(place, distance));
        EACH_AXIS(axis) {
            const wide clamped = clamp(place.at[axis], splat(-FARTHEST_RANK), splat(FARTHEST_RANK));
            const wide lattice_error = sub(clamped, nearest_whole(clamped));
            fixed_sum_add_where(&group->lattice_error[axis], pair.seen,
                                to_int(mul(lattice_error, splat(FULL_TERM))));
            fixed_sum_add_where(&group->pressure[axis], pressing,
                                to_int(mul(push.at[axis], splat(FULL_TERM))));
        }
    }
    return true;
}

/* The sites along one side of the smallest square or cube that holds so many. */
static wide side_of_block(wide count) {
    wide side = splat(1);
    for (;;) {
        const mask too_small = less(DIMENSIONS == 3 ? mul(side, square(side)) : square(side), count);
        if (!any(too_small)) return side;
        side = add(side, only(too_small, splat(1)));
    }
}

/* The offset into the block and onto its lattice, in the frame and in spacings. */
static vec offset_into_block(FormationGroup *group, const Cluster *cluster) {
    const Formation *formation = group->formation;
    radius_query(group->grid, cluster, formation->radius, sum_lattice_forces, group);

    const wide count = add(fixed_sum_value(group->count), splat(1));
    const wide half = mul(splat(0.5F), sub(side_of_block(count), splat(1)));
    const vec centre = over(into_frame(group, over(vec_of_sums(group->offset), group->offset_scale)),
                            mul(count, splat(formation->spacing)));
    vec outside;
    EACH_AXIS(axis) outside.at[axis] = sub(centre.at[axis], clamp(centre.at[axis], negate(half), half));
    const vec lattice_error = over(vec_of_sums(group->lattice_error), fixed_sum_value(group->count));
    const vec lattice_force = plus(times(splat(RANK_PULL), lattice_error), vec_of_sums(group->pressure));
    return plus(times(splat(OUTLINE_PULL), outside), times(splat(1 / FULL_TERM), lattice_force));
}

/* A boid's group is itself and all boids within the radius whose species it joins. */
static void find_group(const StepParameters *step, const Tile *tile, const Cluster *cluster,
                       FormationGroup *group) {
    const NeighborPlan *plan = &step->plan;
    const Formation *formation = &step->formation;
    const int i = place_in_tile(tile, cluster);
    *group =
        (FormationGroup){.grid = tile->grid,
                         .formation = formation,
                         .filter = {.position = cluster->position,
                                    .radius2 = square(splat(formation->radius)),
                                    .cone = splat(ALL_ROUND),
                                    .filtered = true,
                                    .species_mask = to_int(trait(tile, i, TRAIT_SPECIES_MASK + COHESION)),
                                    .tie2 = splat(-1)},
                         .id = id_of(tile, i),
                         .offset_scale = splat(formation->offset_scale)};
    EACH_AXIS(axis)
        fixed_sum_add(&group->motion[axis], int_load(tile->grid->fixed_velocity[axis] + cluster->first));
    NeighborSum sum = {plan, tile->grid, cluster, &group->filter, formation->radius, TERM_OFFSET, NULL};
    (void)KERNEL(vl_refine_scale)(&sum, &group->offset_scale);
    radius_query(tile->grid, cluster, formation->radius, sum_group, group);

    sum.term = TERM_VELOCITY;
    vec others = vec_zero();
    const mask refined = KERNEL(vl_refine_sum)(&sum, splat(plan->velocity_scale), &others);
    set_group_frame(group,
                    vec_choose(refined, plus(others, velocity_of(tile, i)), vec_of_sums(group->motion)));
}

/* A model with one speed gets only the part that turns: the rest could only turn a boid right round. */
static vec formation_force(const StepParameters *step, const FormationGroup *group, const Tile *tile, int i,
                           vec way) {
    const vec wanted = plus(times(splat(FORMATION_SPEED), group->frame[FORWARD]),
                            times(splat(CATCH_UP_SPEED), out_of_frame(group, cap(way, splat(1)))));
    vec change = minus(wanted, over(velocity_of(tile, i), trait(tile, i, TRAIT_SPEED_MAX)));
    if (!(step->features & HAS_SPEED_RANGE)) change = across(change, heading_of(tile, i));
    return times(splat(group->formation->weight), change);
}

void KERNEL(vl_keep_formation)(const StepParameters *step, Tile *tile) {
    const Formation *formation = &step->formation;
    if (formation->shape == FORMATION_NONE || formation->weight == 0 || formation->radius == 0) return;
    const Grid *grid = tile->grid;
    Cluster cluster;
    for (ClusterCursor cursor = clusters_in(grid, tile->first, tile->first + (size_t)tile->count);
         next_cluster(grid, &cursor, &cluster);) {
        const int i = place_in_tile(tile, &cluster);
        FormationGroup group;
        find_group(step, tile, &cluster, &group);
        const mask flies_in_it = but_not(both(cluster.live, positive(fixed_sum_value(group.count))),
                                         is_zero(group.frame[FORWARD]));
        if (!any(flies_in_it)) continue;
        const vec way = formation->shape == FORMATION_BOX ? offset_into_block(&group, &cluster)
                                                          : offset_to_slot(&group, &cluster);
        add_force(tile, i, vec_only(flies_in_it, formation_force(step, &group, tile, i, way)));
        tile_store(tile->sum[COHESION], i, vec_choose(flies_in_it, vec_zero(), sum_of(tile, i, COHESION)));
    }
}
