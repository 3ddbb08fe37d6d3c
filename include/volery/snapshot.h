/* Snapshots: a world's state in memory, to roll that same world back to. To keep a world on disk or send it
 * elsewhere, use a checkpoint. */
#ifndef VOLERY_SNAPSHOT_H
#define VOLERY_SNAPSHOT_H

#include "volery/world.h"

typedef struct volery_snapshot volery_snapshot;

/* Makes a snapshot of the world as it is now, with the world's allocator. It holds all that a checkpoint
 * does, and may be destroyed before or after the world. */
VOLERY_API volery_status volery_snapshot_create(volery_world *world, volery_snapshot **snapshot,
                                                volery_error *error);
VOLERY_API void volery_snapshot_destroy(volery_snapshot *snapshot);

/* Overwrites the snapshot with its world's present state. Of the level, it copies only what has changed. It
 * allocates only when the world has grown. */
VOLERY_API volery_status volery_snapshot_take(volery_snapshot *snapshot, volery_error *error);

/* Puts the snapshot's world back as it was, rows included, in the memory that the world has. Snapshots may be
 * restored in any order, and any number of times. Commands that were recorded since are dropped. */
VOLERY_API volery_status volery_snapshot_restore(const volery_snapshot *snapshot, volery_error *error);

#endif
