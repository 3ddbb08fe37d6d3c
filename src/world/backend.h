/* A back end takes the boids through a whole step: the sort, the search and the stages.
 *
 * A device keeps the boids' columns in memory of its own, and the world's go stale. Code that reads those
 * calls vl_read_boids first, and code that changes them vl_edit_boids. Their count is always right. */
#ifndef VOLERY_WORLD_BACKEND_H
#define VOLERY_WORLD_BACKEND_H

#include "measures/measures.h"
#include "models/step_parameters.h"
#include "space/prey.h"
#include "volery/snapshot.h"

typedef struct BoidLookup {
    float position[3], velocity[3];
    bool found;
} BoidLookup;

typedef struct Backend {
    /* Reserves what a step needs, or refuses a scene that it cannot fly. */
    volery_status (*prepare)(volery_world *world, volery_error *error);
    volery_status (*find_bounds)(volery_world *world, FlockBounds *bounds, volery_error *error);

    /* Steps the boids and the predators, which hunt in the same sorted flock, and drops the eaten and the
     * ghosts. It follows find_bounds. On failure nobody has moved, unless the device is lost. */
    volery_status (*step)(volery_world *world, const StepParameters *step, volery_error *error);

    /* The rest is a device's alone. It answers for the boids that it holds, and reports a failure through
     * vl_lose_device. */
    void (*fetch_boids)(volery_world *world);
    uint64_t (*hash)(volery_world *world, uint64_t salt);
    BoidLookup (*look_up)(volery_world *world, uint32_t id);
    size_t (*most_beyond)(volery_world *world,
                          float distance); /* of the origin, on one side along one axis */
    bool (*measure)(volery_world *world, const MeasureInput *input,
                    MeasureFamily family); /* false if it cannot */
    void (*release)(volery_world *world);
} Backend;

extern const Backend vl_cpu_backend;

/* Where the present columns of the boids are. */
typedef enum Residence { BOIDS_ON_HOST, BOIDS_ON_BOTH, BOIDS_ON_DEVICE } Residence;

typedef struct DeviceLink {
    struct DeviceFlock *flock; /* the back end's own; NULL on the CPU */
    Residence residence;
    volery_snapshot *fallback; /* the world when the host last had its boids */
    bool lost, must_roll_back;
    volery_error cause;
} DeviceLink;

/* residence.c */

void vl_read_boids(const volery_world *world);
void vl_edit_boids(volery_world *world);

/* Call just before a device changes the boids. */
volery_status vl_hand_over_boids(volery_world *world, volery_error *error);

/* Notes the failure. The world goes back to its fallback in the next vl_settle_device, since the callers may
 * be halfway through a change. */
void vl_lose_device(volery_world *world, const volery_error *cause);

/* For the start or end of a public call: rolls a world back if its device is lost, and then fails. */
volery_status vl_settle_device(const volery_world *world, volery_error *error);

/* vl_read_boids and vl_edit_boids for the start of a public call. */
volery_status vl_bring_boids_back(const volery_world *world, volery_error *error);
volery_status vl_take_boids_back(volery_world *world, volery_error *error);

/* Goes back to the CPU, with whatever columns the host has. */
void vl_leave_device(volery_world *world);

/* backend_cpu.c */

/* The CPU's sort, which leaves the grid ready for the stages. `nearest_radius` is as for
 * vl_grid_sort_by_density. */
void vl_sort_for_step(volery_world *world, const StepParameters *step, double *nearest_radius);

/* predators.c */

/* How a back end lets the predators hunt. `take` removes the boid in a sorted row, or is false if it is gone.
 */
typedef struct HuntingGround {
    Prey (*find)(void *context, size_t predator, float reach);
    bool (*take)(void *context, uint32_t row);
    void *context;
} HuntingGround;

float vl_hunting_reach(const volery_world *world);

/* Each chases the nearest boid. True if any was eaten. */
bool vl_step_predators(volery_world *world, const StepParameters *step, const HuntingGround *ground);

#endif
