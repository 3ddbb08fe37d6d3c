/* The private state of a world, and the functions that the files of src/world share. */
#ifndef VOLERY_WORLD_WORLD_H
#define VOLERY_WORLD_WORLD_H

#include "kernels/kernels.h"
#include "space/id_index.h"
#include "volery/volery.h"
#include "world/backend.h"
#include "world/direction.h"
#include "world/partition.h"

/* Time is a sum over segments of constant `dt`, so that rounding does not accumulate from step to step. */
typedef struct Clock {
    uint64_t step;
    uint64_t segment_step;
    double segment_time;
    double segment_phase; /* the same in reference steps */
} Clock;

/* A parameter that is being interpolated between two values. */
typedef struct Ease {
    Address address;
    double from, to;
    uint64_t start, steps; /* no steps once it has ended */
    bool smooth;
} Ease;

typedef struct Timeline {
    volery_scene *script; /* the scene at step 0; after its own commands come the recorded ones */
    Buffer order;         /* of its own commands, by step */
    size_t count, done;
    Buffer eases;
    size_t ease_count;
    Buffer ease_slots; /* a hash table of their places, from 1, by address */
    bool behind;       /* the eases have not yet been brought to this step */
    bool cleared; /* the last step pushed an agent out of an obstacle, and no recorded command says so yet */
    bool recording, replayable;
} Timeline;

/* Neighbours gathered for the host. */
typedef struct QueryResults {
    Buffer gathered, order, listed;
    size_t count;
} QueryResults;

#define MAX_HOST_FORCE 1e9F /* that a host may add */

typedef struct HostRule {
    volery_rule *call;
    void *user;
    float radius, cone;
} HostRule;

/* Where a point begins in the text of a leader's path, so that a step need not read those before it. */
typedef struct PathCursor {
    uint32_t point, offset;
} PathCursor;

/* The state columns of predators and leaders. */
enum { PREDATOR_REST, PREDATOR_COLUMNS };
enum { LEADER_WAYPOINT, LEADER_BOID_REMOVED, LEADER_COLUMNS };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): worlds are few; fields are grouped by topic */
struct volery_world {
    volery_allocator allocator;
    volery_scene *scene; /* the values in force, without the timeline */
    Settings settings;

    /* The state, which with the scene decides the rest of the flight. */
    Agents boids, predators, leaders;
    double origin[3];
    uint32_t next_id;
    Clock clock;
    Timeline timeline;

    /* Derived from those. */
    Obstacles obstacles;
    bool overlapped; /* an obstacle may overlap an agent */
    Buffer influences;
    size_t influence_count;
    bool influences_gathered;
    AabbTree predator_tree;
    PathCursor path_cursors[MAX_LEADERS];
    Direction direction;

    /* Execution settings and scratch memory. */
    const Backend *backend;
    DeviceLink device;
    const InstructionSet *instruction_set;
    Workers workers;
    Grid grid;
    bool sorted;           /* the grid holds the boids as they are now */
    double nearest_radius; /* the height of rows that last suited the k nearest */
    Buffer tiles;
    StepBuffers step_buffers;
    const Partition *partition;
    size_t ghosts; /* the last rows of `boids`, during a step or a measure */

    /* Callbacks, views and cached results for the host. */
    HostRule rule;
    bool takes_forces;
    volery_flock boid_view, predator_view, leader_view;
    Measures measures;
    unsigned measured; /* the families in `measures` that are up to date */
    QueryResults found;
    ForceLog force_log;
    volery_explanation explanation;
    uint64_t revision; /* counts the changes */
    IdIndex index;
    bool indexed;               /* the index holds the boids' rows as they are now */
    volery_snapshot *snapshots; /* a list of all that the host has */
};

static inline const Kernels *kernels_of(const volery_world *world) {
    return world->settings.box.dimensions == 2 ? world->instruction_set->kernels_2d
                                               : world->instruction_set->kernels_3d;
}

/* The reference steps that have passed when this step begins. */
static inline double phase_at(const volery_world *world, uint64_t step) {
    return world->clock.segment_phase +
           (double)(step - world->clock.segment_step) * world->settings.step_ratio;
}

/* Fits the grid to the boids that this world holds, and returns their bounds. */
static inline FlockBounds vl_fit_grid(volery_world *world) {
    vl_grid_fit(&world->grid, &world->settings.box, &world->boids, &world->workers);
    return world->grid.bounds;
}

static inline const Comm *comm_of(const volery_world *world) { return &world->partition->comm; }

static inline uint32_t species_in_row(const Agents *agents, size_t row) {
    return agents->species ? agents->species[row] : 0;
}

/* world.c */

/* Creates a world without agents. It takes ownership of both scenes, even on failure. */
volery_status vl_create_empty_world(const Partition *partition, volery_scene *scene, volery_scene *script,
                                    volery_world **world, volery_error *error);

/* Pushes every agent that is inside an obstacle out of it, and returns how many there were. */
size_t vl_resolve_overlaps(volery_world *world);

/* Converts a point from scene coordinates to coordinates relative to the origin. */
vec vl_local_point(const volery_world *world, const double point[3]);

/* reserve.c */

/* Reserves memory to step and measure `count` boids. On failure the world is unchanged. */
volery_status vl_reserve_boids(volery_world *world, const Settings *settings, size_t count,
                               volery_error *error);
volery_status vl_reserve_predators(volery_world *world, size_t count, volery_error *error);
volery_status vl_reserve_leaders(volery_world *world, volery_error *error);
volery_status vl_reserve_influences(volery_world *world, volery_error *error);

/* To be called before the grid or the workers are used. It brings the boids back from a device, and allocates
 * only after growth or a failure. */
volery_status vl_prepare_workspace(volery_world *world, volery_error *error);

/* views.c and execution.c */

/* Call after every change: updates the views, and discards cached results. */
void vl_invalidate(volery_world *world);
void vl_update_views(volery_world *world);
volery_flock vl_view_of(const volery_world *world, const Agents *agents);

/* The obstacles as they are now. */
const Obstacles *vl_obstacles(volery_world *world);

int vl_default_threads(void);

/* find.c and snapshot.c */

/* A boid's row, or the count. */
size_t vl_find_boid(volery_world *world, uint32_t id);

/* After a change that gave only these rows another boid: revives the index, if it was valid before. */
void vl_keep_index(volery_world *world, bool was_indexed, size_t first, size_t end);

void vl_mark_assets_of_snapshots(volery_world *world);
void vl_detach_snapshots(volery_world *world);

/* partition.c: queries on the whole flock, of which this world may hold only a share. */

size_t vl_flock_count(const volery_world *world);
size_t vl_capacity_after_spawn(const volery_world *world, size_t count);

BoidLookup vl_lookup_boid(const volery_world *world, uint32_t id);

/* spawn.c: adding agents. The caller must have reserved capacity and checked that ids are left. */

volery_status vl_check_ids_left(const volery_world *world, size_t count, volery_error *error);
void vl_spawn_boids(volery_world *world, size_t count);
void vl_spawn_boids_at(volery_world *world, size_t count, vec centre, float radius, uint32_t species);

/* At a point, or anywhere for NULL. */
void vl_spawn_predator(volery_world *world, const vec *point);

/* place.c */

volery_status vl_place(volery_world *world, const volery_boid *boids, size_t count, size_t *culprit,
                       volery_error *error);

/* Moves all agents back inside the box, after world.edges has changed. */
void vl_confine(volery_world *world);

/* Removes the rows whose id has been set to NO_ID. */
void vl_remove_dead(Agents *agents);

/* origin.c */

/* Moves an open world's origin after its flock, when that has gone far. */
void vl_recenter_origin(volery_world *world);

/* By that same rule, how far the origin should move along an axis with these coordinates. */
double vl_origin_shift(const volery_world *world, size_t count,
                       double (*coordinate)(const void *context, size_t row), const void *context);
void vl_shift_origin(volery_world *world, int axis, double shift);

/* The seats of landing boids are in the columns' coordinates too. */
void vl_shift_seats(Agents *boids, int axis, double shift);

/* predators.c, leaders.c and influences.c */

void vl_index_predators(volery_world *world);

void vl_spawn_leaders(volery_world *world);
void vl_step_leaders(volery_world *world, const StepParameters *step);

/* Copies the position and velocity of each boid that is a leader into the leaders' columns. */
void vl_sync_boid_leaders(volery_world *world);

/* From a leader to the next point of its path, or zero. */
vec vl_leader_aim(const volery_world *world, size_t leader);

/* Readies the first worker's tile for some of the predators or leaders, whose motion is then set row by row.
 */
Tile *vl_tile_for_others(volery_world *world, Agents *agents, size_t first);
void vl_set_motion(const Settings *settings, Tile *tile, int row, vec aim, float speed, float wander,
                   double max_turn);

void vl_gather_influences(volery_world *world);

/* step_parameters.c and host.c */

/* Fills in the next step's parameters, and world->step_buffers. */
void vl_prepare_step(volery_world *world, const FlockBounds *bounds, StepParameters *step);

/* What the sums need; with `every_rule`, also for rules that have no weight. */
NeighborPlan vl_plan_neighbors(const volery_world *world, const FlockBounds *bounds, bool every_rule);

/* Adds the force of the host's rule to some sorted boids. */
volery_status vl_apply_rule(volery_world *world, size_t first, size_t end, volery_error *error);

/* Collects the neighbours that a search visits into world->found, sorted by id. */
typedef void NeighborSearch(volery_world *world, const void *request, NeighborVisitor *visitor,
                            void *context);
volery_status vl_collect_neighbors(volery_world *world, NeighborSearch *search, const void *request,
                                   volery_error *error);

#endif
