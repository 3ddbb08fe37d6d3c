/* Executes commands on a world, from the host or from the timeline. */
#ifndef VOLERY_WORLD_COMMAND_H
#define VOLERY_WORLD_COMMAND_H

#include "scene/command_fields.h"
#include "world/world.h"

/* command.c */

volery_status vl_execute_command(volery_world *world, const Cell *command, volery_error *error);

/* command_set.c */

/* Sets a live value atomically. Without `text` and `number` it becomes null. */
volery_status vl_set_live_value(volery_world *world, Address address, const char *text, const double *number,
                                volery_error *error);

/* Applies a record that has just been added to the scene or changed there. */
volery_status vl_apply_record(volery_world *world, Address record, volery_error *error);

/* Rejects a value that is the id of no boid. */
volery_status vl_check_boid_exists(const volery_world *world, Address address, volery_error *error);

/* Writes the numbers of boids and predators into the scene, and updates the views. */
void vl_update_counts(volery_world *world);

/* command_agents.c and command_obstacles.c */

typedef volery_status CommandHandler(volery_world *world, const Cell *command, volery_error *error);
CommandHandler vl_use_pointer, vl_add_boids, vl_erase_boids, vl_add_predator, vl_remove_predator,
    vl_set_agent;
CommandHandler vl_add_obstacle, vl_remove_obstacles, vl_add_influence, vl_remove_influences;

/* A command's point, in the scene's coordinates; and its radius, or else this share of the pointer's reach.
 */
void vl_command_point(const volery_world *world, const Cell *command, double point[3]);
double vl_command_radius(const volery_world *world, const Cell *command, double share);

/* timeline.c */

/* Sorts the script's first `count` commands by their steps. */
volery_status vl_order_timeline(volery_world *world, size_t count, volery_error *error);

/* Brings the eases and the timeline up to the present step. */
volery_status vl_advance_timeline(volery_world *world, volery_error *error);

volery_status vl_begin_ease(volery_world *world, Ease ease, volery_error *error);

/* Drops the eases that have ended, and indexes the others anew. */
void vl_compact_eases(Timeline *timeline);

/* Ends the ease of one value, or with a list's own address those of all its records. */
void vl_end_eases(volery_world *world, Address address);

/* Whether setting this key moves the surface of a mesh, terrain or polygon; if so, gives it as it is now. */
bool vl_may_sweep_agents(const volery_world *world, Address address, Obstacle *old_pose);

/* After such a change, pushes along the agents that the surface has passed. */
void vl_sweep_with_obstacle(volery_world *world, size_t index, const Obstacle *old_pose);

#endif
