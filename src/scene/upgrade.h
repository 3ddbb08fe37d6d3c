/* Migrates scenes of older formats. */
#ifndef VOLERY_SCENE_UPGRADE_H
#define VOLERY_SCENE_UPGRADE_H

#include "scene/scene.h"

/* Whether a command of the scene's timeline sets this key, which is not in a list. */
bool vl_timeline_sets(const volery_scene *scene, ParameterKey key);

/* In format 1 boids headed straight for a goal. Keeps that, if `script` has a goal or will get one. */
void vl_keep_straight_goals(volery_scene *scene, const volery_scene *script);

/* As volery_scene_upgrade. `dt_changes` says that something other than its own timeline will change dt. */
volery_status vl_upgrade(volery_scene *scene, bool dt_changes, volery_error *error);

#endif
