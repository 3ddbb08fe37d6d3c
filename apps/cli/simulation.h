/* Creates and steps the world that the command line describes. Every command that simulates uses it. */
#ifndef VOLERY_CLI_SIMULATION_H
#define VOLERY_CLI_SIMULATION_H

#include "apps/cli/options.h"
#include "lib/import/start_file.h"
#include "volery/volery.h"

typedef struct Simulation {
    volery_world *world;
    uint64_t steps;      /* taken by simulation_step */
    double step_seconds; /* the time that they took */
} Simulation;

/* Opens SCENE, applies --set, --seed, --count, --start, --threads, --simd and --device, and makes the world.
 * Whether or not it succeeds, call simulation_close afterwards. */
bool simulation_open(Simulation *simulation, const Options *options, Failure *failure);

/* The same with the caller's scene, without --start. 0 threads and a NULL `simd` are the defaults. */
bool simulation_create(Simulation *simulation, const volery_scene *scene, int threads, const char *simd,
                       Failure *failure);

/* Two parts of simulation_open, for a command that makes its own worlds: --start, after which call
 * start_file_free even on failure; and --threads with --simd and --device. */
bool simulation_read_start(StartFile *start, RowPartition partition, const volery_scene *scene,
                           const Options *options, Failure *failure);
bool simulation_configure(volery_world *world, const Options *options, Failure *failure);

/* The two halves of --device, for a command whose worlds share one. */
bool simulation_open_device(const char *choice, volery_device **device, Failure *failure);
bool simulation_use_device(volery_world *world, volery_device *device, Failure *failure);

bool simulation_step(Simulation *simulation, Failure *failure);
void simulation_close(Simulation *simulation);

#endif
