/* A model's defaults share one unit of length, such as the pixel. A scene in another must replace them all.
 */
#ifndef VOLERY_SCENE_UNITS_H
#define VOLERY_SCENE_UNITS_H

#include "scene/scene.h"

/* Rejects defaults that are out of scale with the scene's own values, where they take effect now or through
 * the timeline of `script`. `boids` says whether the scene has any. */
volery_status vl_check_units(const volery_scene *scene, const volery_scene *script, bool boids,
                             volery_error *error);

/* The same for a scene that is about to start. */
volery_status vl_check_start_units(const volery_scene *scene, volery_error *error);

/* For the host's command or setting in flight. These check only if it switches on a feature. */
volery_status vl_check_command_units(const volery_scene *scene, const Cell *command, volery_error *error);
volery_status vl_check_setting_units(const volery_scene *scene, ParameterKey key, const char *text,
                                     const double *number, volery_error *error);

#endif
