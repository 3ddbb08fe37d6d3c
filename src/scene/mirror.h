/* Copies between a world's scene and a snapshot's, which began as an empty scene with the same allocator. */
#ifndef VOLERY_SCENE_MIRROR_H
#define VOLERY_SCENE_MIRROR_H

#include "scene/scene.h"

/* Reserves the memory that `from` has. A world's scene needs none, since its lists never give any back. */
bool vl_reserve_mirror(volery_scene *to, const volery_scene *from);

/* Makes `to` equal to `from`, and returns whether that changed an obstacle. The two then share their texts,
 * so they must be used by one thread at a time. */
bool vl_mirror_scene(volery_scene *to, const volery_scene *from);

#endif
