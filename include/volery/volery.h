/* Volery, a flocking engine: describe a scene, make a world of it, step it, and read the boids.
 *
 * The library keeps no global state. Any number of scenes and worlds may live at once, each used by one
 * thread at a time. A call that fails leaves its scene or world as it was. */
#ifndef VOLERY_VOLERY_H
#define VOLERY_VOLERY_H

#include "volery/assets.h"
#include "volery/base.h"
#include "volery/checkpoint.h"
#include "volery/commands.h"
#include "volery/devices.h"
#include "volery/effects.h"
#include "volery/host.h"
#include "volery/instances.h"
#include "volery/measures.h"
#include "volery/scene.h"
#include "volery/snapshot.h"
#include "volery/surroundings.h"
#include "volery/tables.h"
#include "volery/world.h"

#endif
