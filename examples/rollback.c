/* Rollback: the other player's input arrives late, so the game goes back and plays those frames again. */
#include "example.h"

enum { FRAMES = 120, DELAY = 6, SLOTS = DELAY + 1, SPAWN_FRAME = 40 };

static void play(volery_world *world, bool spawns) {
    const volery_argument school[] = {
        {"x", 100, NULL}, {"y", 100, NULL}, {"vx", 3, NULL}, {"count", 20, NULL}};
    if (spawns) check(volery_command(world, "add_boids", school, 4, &error));
    check(volery_step(world, &error));
}

int main(void) {
    const char *settings[] = {"count", "300", NULL};
    volery_world *theirs = make_world(NULL, settings), *ours = make_world(NULL, settings);
    volery_snapshot *before[SLOTS];
    for (int slot = 0; slot < SLOTS; slot++) check(volery_snapshot_create(ours, &before[slot], &error));

    for (int frame = 0; frame < FRAMES; frame++) {
        play(theirs, frame == SPAWN_FRAME);
        int first = frame;
        if (frame == SPAWN_FRAME + DELAY) { /* now we learn of it */
            first = SPAWN_FRAME;
            check(volery_snapshot_restore(before[first % SLOTS], &error));
        }
        for (int played = first; played <= frame; played++) {
            check(volery_snapshot_take(before[played % SLOTS], &error));
            play(ours, played == SPAWN_FRAME && played < frame);
        }
    }
    const bool agree = volery_hash(ours) == volery_hash(theirs);
    printf("with %zu boids, the two players %s\n", volery_boids(ours)->count, agree ? "agree" : "differ");
    for (int slot = 0; slot < SLOTS; slot++) volery_snapshot_destroy(before[slot]);
    volery_destroy(ours);
    volery_destroy(theirs);
    return agree ? 0 : 1;
}
