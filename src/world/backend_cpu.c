/* The back end for the CPU: the cell grid, and the wide kernels on the world's threads. */
#include "base/error.h"
#include "world/world.h"

enum { ROUND_GRAIN = 16384, STEP_GRAIN = 2 * TILE_SIZE };

typedef struct StepTask {
    volery_world *world;
    const StepParameters *step;
} StepTask;

static volery_status find_bounds(volery_world *world, FlockBounds *bounds, volery_error *error) {
    *bounds = vl_fit_grid(world);
    (void)error;
    return VOLERY_OK;
}

static void round_rows(void *context, size_t first, size_t end, int worker) {
    const StepTask *task = context;
    kernels_of(task->world)->round_columns(&task->step->plan, &task->world->grid, first, end);
    (void)worker;
}

void vl_sort_for_step(volery_world *world, const StepParameters *step, double *nearest_radius) {
    if (step->plan.nearest > 0)
        vl_grid_sort_by_density(&world->grid, &world->boids, step->plan.nearest, nearest_radius,
                                &world->workers);
    else
        vl_grid_sort(&world->grid, &world->boids, outer_reach(&step->plan), &world->workers);
    vl_parallel_for(&world->workers, world->boids.count, ROUND_GRAIN, round_rows, &(StepTask){world, step});
}

static void step_rows(void *context, size_t first, size_t end, int worker) {
    const StepTask *task = context;
    Tile *tile = (Tile *)task->world->tiles.data + worker;
    tile->force_log = NULL;
    kernels_of(task->world)->step_boids(task->step, &task->world->step_buffers, first, end, tile);
}

/* Iterates backwards, so that the row that is swapped into a gap has already been checked. */
static void remove_ghosts(volery_world *world) {
    const uint32_t *order = world->grid.order;
    const size_t own = world->boids.count - world->ghosts;
    for (size_t row = world->boids.count; row-- > 0;)
        if (order[row] >= own) vl_agents_remove(&world->boids, row);
}

typedef struct GridHunt {
    volery_world *world;
    NearestSearch search;
} GridHunt;

static Prey find_prey(void *context, size_t predator, float reach) {
    GridHunt *hunt = context;
    float point[3];
    Neighbor nearest;
    read_row(hunt->world->predators.position, predator, point);
    if (!kernels_of(hunt->world)->find_nearest(&hunt->search, point, reach, &nearest)) return NO_PREY;
    return (Prey){nearest, hunt->world->grid.agents.id[nearest.agent]};
}

static bool mark_eaten(void *context, uint32_t row) {
    uint32_t *id = &((GridHunt *)context)->world->boids.id[row];
    const bool alive = *id != NO_ID;
    *id = NO_ID;
    return alive;
}

static volery_status step_on_cpu(volery_world *world, const StepParameters *step, volery_error *error) {
    vl_sort_for_step(world, step, &world->nearest_radius);
    TRY(vl_apply_rule(world, 0, world->boids.count, error));
    vl_parallel_for(&world->workers, world->boids.count, STEP_GRAIN, step_rows, &(StepTask){world, step});
    GridHunt hunt = {world, {.grid = &world->grid}};
    const bool eaten = vl_step_predators(world, step, &(HuntingGround){find_prey, mark_eaten, &hunt});
    if (world->ghosts > 0) remove_ghosts(world);
    if (eaten) vl_remove_dead(&world->boids);
    return VOLERY_OK;
}

const Backend vl_cpu_backend = {
    .prepare = vl_prepare_workspace, .find_bounds = find_bounds, .step = step_on_cpu};
