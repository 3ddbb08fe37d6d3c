/* Measures a world, reusing the step's grid. */
#include <string.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "measures/structure.h"
#include "measures/turn.h"
#include "scene/variation.h"
#include "space/radius_query.h"
#include "world/world.h"

static void own_view(const void *traits, uint32_t id, uint32_t species, float *radius, float *cone) {
    *radius = own_trait(traits, TRAIT_VISION_RADIUS, id, species);
    *cone = own_trait(traits, TRAIT_VISION_CONE, id, species);
}

static MeasureInput input_of(const volery_world *world) {
    const Settings *settings = &world->settings;
    const bool views_differ =
        settings->traits.differs[TRAIT_VISION_RADIUS] || settings->traits.differs[TRAIT_VISION_CONE];
    return (MeasureInput){.agents = &world->boids,
                          .ghosts = world->ghosts,
                          .population = (size_t)scene_value(world->scene, KEY_COUNT),
                          .box = settings->box,
                          .vision_radius = settings->traits.largest[TRAIT_VISION_RADIUS],
                          .vision_cone = settings->traits.values[0][TRAIT_VISION_CONE],
                          .own_view = views_differ ? own_view : NULL,
                          .owner = &settings->traits,
                          .link = (float)scene_value(world->scene, KEY_GROUPS_LINK),
                          .collision_radius = (float)scene_value(world->scene, KEY_COLLISIONS_RADIUS),
                          .smallest_group = (size_t)scene_value(world->scene, KEY_GROUPS_MIN_SIZE)};
}

static volery_status exchange_halo_for(volery_world *world, MeasureFamily family, volery_error *error) {
    const MeasureInput input = input_of(world);
    HaloRequest request = {.all_round = true};
    switch (family) {
    case FAMILY_GROUPS: request.radius = input.link; break;
    case FAMILY_NEIGHBORS: request.radius = input.vision_radius; break;
    case FAMILY_COLLISIONS: request.radius = input.collision_radius; break;
    case FAMILY_SPACING: request.nearest = 1; break;
    default: return VOLERY_OK;
    }
    return world->partition->exchange_halo(world, request, error);
}

/* `each` and `curve` may be NULL. */
static volery_status measure_family(volery_world *world, MeasureFamily family, uint32_t *each,
                                    MeasureCurve *curve, volery_error *error) {
    if (world->device.residence == BOIDS_ON_DEVICE && !each) {
        const MeasureInput on_device = input_of(world);
        if (world->backend->measure(world, &on_device, family)) {
            world->measured |= 1U << family;
            return VOLERY_OK;
        }
    }
    TRY(vl_bring_boids_back(world, error));
    TRY(vl_prepare_workspace(world, error));
    TRY(exchange_halo_for(world, family, error));
    _Static_assert(sizeof(Tile) >= sizeof(Sums), "the sums reuse the tiles' memory");
    const MeasureInput input = input_of(world);
    vl_fit_grid(world);
    const MeasureContext context = {vl_sum_on_cpu,
                                    &world->grid.bounds,
                                    NULL,
                                    &kernels_of(world)->measures,
                                    &world->workers,
                                    &world->grid,
                                    world->tiles.data,
                                    &world->allocator,
                                    comm_of(world)};
    if (!vl_measure(&input, &context, family, &world->measures, curve))
        return OUT_OF_MEMORY(error, "the measure");
    if (family == FAMILY_GROUPS) TRY(world->partition->join_groups(world, error));
    if (each && world->boids.count > 0) vl_measure_each(&input, &world->grid, family, each);
    vl_drop_ghosts(world);
    vl_update_views(world);
    world->measured |= 1U << family;
    return VOLERY_OK;
}

volery_status vl_find_span(volery_world *world, HaloRequest request, int axis, float span[2],
                           volery_error *error) {
    TRY(vl_prepare_workspace(world, error));
    MeasureInput input = input_of(world);
    if (request.all_round) input.vision_cone = ALL_ROUND, input.own_view = NULL;
    Grid *grid = &world->grid;
    vl_fit_grid(world);
    vl_grid_sort_by_density(grid, &world->boids, request.nearest, &(double){0}, &world->workers);
    kernels_of(world)->measures.span_nearest(&input, grid, request.nearest, axis, span);
    return VOLERY_OK;
}

volery_status volery_measure(volery_world *world, const char *key, double *value, volery_error *error) {
    Measure measure = MEASURE_COUNT;
    TRY(vl_find_measure(key, &measure, error));
    const MeasureFamily family = vl_measure_rows[measure].family;
    if (!(world->measured >> family & 1)) {
        fenv_t host_mode;
        vl_enter_float_mode(&host_mode);
        TRY(leave_float_mode_with(&host_mode, measure_family(world, family, NULL, NULL, error)));
    }
    *value = world->measures.value[measure];
    return VOLERY_OK;
}

volery_status volery_measure_each(volery_world *world, const char *key, uint32_t *values,
                                  volery_error *error) {
    const bool groups = key && strcmp(key, "group") == 0;
    if (!groups && (!key || strcmp(key, "neighbors") != 0))
        return REFUSE(error, "the measures of each boid are \"neighbors\" and \"group\", not %s",
                      vl_quote(key ? key : "").text);
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(
        &host_mode, measure_family(world, groups ? FAMILY_GROUPS : FAMILY_NEIGHBORS, values, NULL, error));
}

volery_status volery_measure_curve(volery_world *world, const char *key, volery_curve_point *points,
                                   size_t capacity, size_t *count, volery_error *error) {
    const bool correlation = key && strcmp(key, "correlation") == 0;
    if (!correlation && (!key || strcmp(key, "anisotropy") != 0))
        return REFUSE(error, "the curves are \"correlation\" and \"anisotropy\", not %s",
                      vl_quote(key ? key : "").text);
    const MeasureFamily family = correlation ? FAMILY_CORRELATION : FAMILY_ANISOTROPY;
    MeasureCurve curve = {0};
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    TRY(leave_float_mode_with(&host_mode, measure_family(world, family, NULL, &curve, error)));
    *count = curve.count;
    for (size_t i = 0; i < curve.count && i < capacity; i++) points[i] = curve.points[i];
    return VOLERY_OK;
}

volery_status volery_turn_create(const volery_world *world, volery_turn **turn, volery_error *error) {
    TRY(vl_bring_boids_back(world, error));
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    *turn = vl_turn_create(&world->allocator, &world->boids, &world->settings.box);
    vl_leave_float_mode(&host_mode);
    return *turn ? VOLERY_OK : OUT_OF_MEMORY(error, "the frames of a turn");
}

volery_status volery_turn_add_boids(volery_turn *turn, const volery_world *world, volery_error *error) {
    TRY(vl_bring_boids_back(world, error));
    return vl_turn_add_boids(turn, &world->boids) ? VOLERY_OK : OUT_OF_MEMORY(error, "the frames of a turn");
}

void volery_turn_add(volery_turn *turn, const volery_world *world) {
    (void)vl_bring_boids_back(world, NULL);
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    vl_turn_add(turn, &world->boids, &world->settings.box);
    vl_leave_float_mode(&host_mode);
}
