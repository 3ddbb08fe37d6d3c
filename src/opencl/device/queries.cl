/* What the host asks about a flock that stays on the device. */
#include "opencl/device/columns.cl"

ENTRY find_bounds(FlockLayout flock, GLOBAL uint32_t *boids, GLOBAL FlockBounds *parts) {
    __local FlockBounds scratch[GROUP_SIZE];
    Agents agents;
    find_columns(&agents, boids, flock);
    FlockBounds bounds = empty_flock_bounds();
    EACH_SHARED_ROW(row, flock.count) EACH_AXIS(axis) {
        bounds.low[axis] = minimum(bounds.low[axis], agents.position[axis][row]);
        bounds.high[axis] = maximum(bounds.high[axis], agents.position[axis][row]);
        bounds.fastest = maximum(bounds.fastest, absolute(agents.velocity[axis][row]));
    }
    scratch[get_local_id(0)] = bounds;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) > 0) return;
    for (int item = 1; item < GROUP_SIZE; item++) {
        const FlockBounds other = scratch[item];
        merge_flock_bounds(&bounds, &other);
    }
    parts[get_group_id(0)] = bounds;
}

ENTRY hash_boids(FlockLayout flock, GLOBAL uint32_t *boids, uint64_t salt, GLOBAL uint64_t *parts) {
    __local uint64_t scratch[GROUP_SIZE];
    uint64_t sum = 0;
    EACH_SHARED_ROW(row, flock.count) {
        uint64_t hash = salt;
        for (int c = 0; c < COLUMN_STATE + (int)(flock.columns >> COLUMN_STATE); c++)
            if (has_column(flock, c) && lasts(c)) hash = hash_cell(hash, c, column_at(boids, flock, c)[row]);
        sum += hash;
    }
    sum_over_group(&sum, 1, scratch, parts);
}

/* Counts the boids beyond a distance from the origin: for each axis, below and above. */
ENTRY count_beyond(FlockLayout flock, GLOBAL uint32_t *boids, float threshold, GLOBAL uint64_t *parts) {
    __local uint64_t scratch[6 * GROUP_SIZE];
    Agents agents;
    find_columns(&agents, boids, flock);
    uint64_t counts[6] = {0};
    EACH_SHARED_ROW(row, flock.count) EACH_AXIS(axis) {
        counts[2 * axis] += agents.position[axis][row] < -threshold;
        counts[2 * axis + 1] += agents.position[axis][row] > threshold;
    }
    sum_over_group(counts, 6, scratch, parts);
}

/* Writes 1, the position and the velocity of the boid with this id. */
ENTRY look_up(FlockLayout flock, GLOBAL uint32_t *boids, uint32_t id, GLOBAL float *found) {
    const uint32_t row = get_global_id(0);
    Agents agents;
    find_columns(&agents, boids, flock);
    if (row >= flock.count || agents.id[row] != id) return;
    found[0] = 1;
    EACH_AXIS(axis) {
        found[1 + axis] = agents.position[axis][row];
        found[4 + axis] = agents.velocity[axis][row];
    }
}

/* Of those whose row leaves `part` when divided by GROUP_SIZE. */
INLINE Prey nearest_within(const Grid *grid, const Cluster *hunter, float radius, uint32_t part) {
    Prey best = NO_PREY;
    for (RunWalk walk = walk_around(grid, hunter, padded_reach(radius)); next_run(grid, &walk);)
        for (uint32_t row = walk.next + (part - walk.next) % GROUP_SIZE; row < walk.end; row += GROUP_SIZE) {
            const vec offset = offset_to(grid, hunter->position, row, walk.wraps);
            Prey prey = {{.agent = row, .distance2 = dot(offset, offset)}, grid->agents.id[row]};
            EACH_AXIS(axis) prey.nearest.offset[axis] = offset.at[axis];
            if (prey.nearest.distance2 < radius * radius) keep_nearer_prey(&best, &prey);
        }
    return best;
}

/* A work-group for each predator, which widens its search until it has found a boid. */
ENTRY find_prey(GridLayout layout, GLOBAL uint32_t *sorted, GLOBAL uint32_t *cell_start,
                GLOBAL const StepPacket *packet, float reach, GLOBAL Prey *found) {
    __local Prey offers[GROUP_SIZE];
    Grid grid;
    find_grid(&grid, &layout, sorted, sorted, cell_start);
    GLOBAL const float *predators =
        (GLOBAL const float *)((GLOBAL const char *)packet + packet->predators_at);
    float point[3] = {0};
    EACH_AXIS(axis) point[axis] = predators[axis * packet->predator_count + get_group_id(0)];
    const Cluster hunter = cluster_at(point);
    Prey best = NO_PREY;
    float radius = maximum(layout.height / 4, reach * 0x1p-40F);
    do {
        radius = minimum(4 * radius, reach);
        offers[get_local_id(0)] = nearest_within(&grid, &hunter, radius, get_local_id(0));
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int item = 0; item < GROUP_SIZE; item++) {
            const Prey offer = offers[item];
            keep_nearer_prey(&best, &offer);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (best.id == NO_ID && radius < reach && radius > 0);
    if (get_local_id(0) == 0) found[get_group_id(0)] = best;
}

/* Turns each three numbers into the results of the self-test's arithmetic. */
ENTRY probe(GLOBAL float *values) {
    GLOBAL float *own = values + PROBE_KINDS * get_global_id(0);
    const float a = own[0], b = own[1], c = own[2];
    UNROLL for (int kind = 0; kind < PROBE_KINDS; kind++) own[kind] = probe_arithmetic(kind, a, b, c);
}
