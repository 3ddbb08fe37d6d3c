/* The part of a step that directs the flock, and what its pieces share. */
#include "base/error.h"
#include "scene/asset_store.h"
#include "world/world.h"

/* Every rank reserves for the whole flock, since all take part in sharing out the places. */
static volery_status reserve_direction(volery_world *world, volery_error *error) {
    Direction *direction = &world->direction;
    if (!direction->fresh) TRY(vl_build_guides(world, error));
    direction->columns |= direction->wanted_columns;
    if (direction->columns == 0) return VOLERY_OK;
    TRY(vl_reserve_boids(world, &world->settings, world->boids.count, error));
    vl_update_views(world);
    if (!world->boids.behavior && !world->boids.slot) return VOLERY_OK;
    const volery_allocator *allocator = &world->allocator;
    const size_t count = (size_t)scene_value(world->scene, KEY_COUNT) + 1;
    bool fits =
        vl_buffer_reserve(allocator, &direction->points, count, 2 * sizeof(TaggedPoint)) &&
        vl_buffer_reserve(allocator, &direction->indices, count, 2 * sizeof(uint32_t)) &&
        vl_buffer_reserve(allocator, &direction->perch_list, vl_obstacles(world)->count, sizeof(uint32_t)) &&
        vl_buffer_reserve(allocator, &direction->rank_counts, comm_of(world)->rank_count, sizeof(uint32_t));
    for (size_t index = 0; index < direction->guide_count && fits; index++) {
        Guide *guide = (Guide *)direction->guides.data + index;
        const Address record = record_of(KEY_INFLUENCES, guide->index);
        if (field_of(world->scene, record, KEY_INFLUENCE_KIND) != VOLERY_INFLUENCE_SHAPE) continue;
        const Asset *asset = vl_asset_of(world->scene, with_key(record, KEY_INFLUENCE_FILE));
        fits = vl_extend_slots(allocator, &guide->slots, asset ? &asset->shown : NULL, 2 * count);
    }
    return fits ? VOLERY_OK : OUT_OF_MEMORY(error, "the boids' places");
}

volery_status vl_prepare_direction(volery_world *world, volery_error *error) {
    if (world->direction.fresh && (world->direction.columns | world->direction.wanted_columns) == 0)
        return VOLERY_OK;
    return world->partition->agree(world, reserve_direction(world, error));
}

volery_status vl_start_direction(volery_world *world, bool spawned, volery_error *error) {
    TRY(vl_prepare_direction(world, error));
    if (!world->settings.perch.wanted) return VOLERY_OK;
    TRY(vl_check_perches(&(Perches){world->scene, vl_obstacles(world), &world->settings.perch}, error));
    if (spawned && scene_value(world->scene, KEY_START_PERCHED) != 0) vl_start_perched(world);
    vl_sync_boid_leaders(world);
    vl_invalidate(world);
    return VOLERY_OK;
}

volery_status vl_direct_boids(volery_world *world, volery_error *error) {
    TRY(vl_prepare_direction(world, error));
    if (world->direction.columns == 0) return VOLERY_OK;
    vl_pose_guides(world);
    vl_index_predators(world);
    if (world->boids.behavior) vl_update_perching(world);
    if (world->boids.slot) vl_assign_slots(world);
    if (comm_of(world)->rank_count == 1) vl_write_cues(world); /* otherwise after the boids have migrated */
    return VOLERY_OK;
}

void vl_free_direction(volery_world *world) {
    Direction *direction = &world->direction;
    for (size_t index = 0; index < direction->guides.size / sizeof(Guide); index++) {
        Guide *guide = (Guide *)direction->guides.data + index;
        vl_buffer_free(&world->allocator, &guide->points);
        vl_free_path(&world->allocator, &guide->path);
        vl_free_slots(&world->allocator, &guide->slots);
    }
    Buffer *const buffers[] = {&direction->guides, &direction->points, &direction->indices,
                               &direction->perch_list, &direction->rank_counts};
    for (size_t i = 0; i < LENGTH(buffers); i++) vl_buffer_free(&world->allocator, buffers[i]);
}

/* An all-gather, made of an all-reduce in which each rank has zeros for the others' parts. */
size_t vl_gather_points(volery_world *world, TaggedPoint *points, size_t own) {
    const Comm *comm = comm_of(world);
    if (comm->rank_count == 1) return own;
    uint32_t *counts = memset(world->direction.rank_counts.data, 0, comm->rank_count * sizeof *counts);
    counts[comm->rank] = (uint32_t)own;
    vl_comm_or(comm, counts, comm->rank_count);
    size_t first = 0, total = 0;
    for (size_t rank = 0; rank < comm->rank_count; total += counts[rank++])
        if (rank == comm->rank) first = total;
    if (total == 0) return 0;
    memmove(points + first, points, own * sizeof *points);
    memset(points, 0, first * sizeof *points);
    memset(points + first + own, 0, (total - first - own) * sizeof *points);
    vl_comm_or(comm, (uint32_t *)points, total * (sizeof *points / sizeof(uint32_t)));
    for (size_t i = 0; i < total; i++)
        if (i < first || i >= first + own) points[i].row = NO_ID;
    return total;
}

static float nearness(const volery_world *world, vec position, vec source, float radius) {
    const float distance = length(offset_between(&world->settings.box, position, source));
    return distance < radius ? 1 - distance / radius : 0;
}

float vl_threat_at(const volery_world *world, uint32_t species, vec position) {
    const float *traits = world->settings.traits.values[species];
    if (!(traits[TRAIT_FEAR_WEIGHT] > 0)) return 0;
    float threat = 0;
    if (world->influence_count > 0) {
        const Influence *last = (const Influence *)world->influences.data + world->influence_count - 1;
        if (last->by_fear)
            threat = nearness(world, position, vec_splat(last->shown.position), last->shown.radius);
    }
    if (world->predators.count == 0) return threat;
    const Aabb query = vl_aabb_of(position.at, position.at, traits[TRAIT_FEAR_RADIUS]);
    for (uint32_t cursor = 0, item = 0; vl_tree_next(&world->predator_tree, &query, &cursor, &item);)
        threat = maximum(threat, nearness(world, position, vec_in_row(world->predators.position, item),
                                          traits[TRAIT_FEAR_RADIUS]));
    return threat;
}
