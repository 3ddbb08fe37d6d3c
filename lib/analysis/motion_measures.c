/* Gives a recording's frames to the statistics of motion. */
#include "lib/analysis/motion_measures.h"

#include <stdlib.h>

Space motion_space(const Motion *motion, const Walls *walls) {
    Space space = {.dimensions = motion->table.dimensions, .walls = *walls};
    memcpy(space.torus, motion->options.torus, (size_t)space.dimensions * sizeof *space.torus);
    return space;
}

bool motion_frame_in_step(const Motion *motion, size_t index, int64_t *number) {
    const TrackTable *table = &motion->table;
    const int64_t offset = table->frames[index].number - table->frames[table->frame_count / 2].number;
    *number = offset / table->frame_stride;
    return offset % table->frame_stride == 0;
}

bool motion_measure(const Motion *motion, const Walls *walls, size_t thinning, double values[STATISTIC_COUNT],
                    Failure *failure) {
    const Space space = motion_space(motion, walls);
    MotionStatistics *statistics =
        motion_statistics_create(&space, motion->frame_time * (double)motion->table.frame_stride, thinning);
    volery_boid *animals = calloc(motion->max_rows + 1, sizeof *animals);
    bool ok = statistics && animals;
    for (size_t index = 0; ok && index < motion->table.frame_count; index++) {
        int64_t number = 0;
        if (!motion_frame_in_step(motion, index, &number)) continue;
        const FrameCounts counts = motion_frame(motion, index, animals);
        ok = motion_statistics_add(statistics, number, animals, (size_t)counts.animals,
                                   (size_t)counts.with_velocity);
    }
    if (ok) motion_statistics_read(statistics, values);
    motion_statistics_destroy(statistics);
    free(animals);
    return ok || OUT_OF_MEMORY(failure);
}
