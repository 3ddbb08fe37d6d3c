/* Copies and frees a table of tracks, and names the reasons for skipping a position. */
#include "lib/import/track_table.h"

#include "lib/text/string_util.h"

#include <stdlib.h>

const char *const skip_keys[SKIP_REASON_COUNT] = {"lost",         "no_animal",   "no_frame",    "unsure",
                                                  "other_animal", "other_frame", "other_part",  "header",
                                                  "repeated",     "outlier",     "other_sensor"};
const char *const skip_phrases[SKIP_REASON_COUNT] = {
    "without a position", "without an id",      "without a frame",     "below the least confidence",
    "of other animals",   "of other frames",    "of other body parts", "in rows of units or repeated headers",
    "that repeat a fix",  "marked as outliers", "of other sensors"};

static void *copy_of(const void *items, size_t count, size_t size) {
    void *copy = items ? malloc(count * size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

bool track_table_copy(TrackTable *copy, const TrackTable *table) {
    const size_t row_size = (size_t)table->dimensions * sizeof(double);
    *copy = *table;
    copy->frames = copy_of(table->frames, table->frame_count, sizeof *table->frames);
    copy->animal = copy_of(table->animal, table->row_count, sizeof *table->animal);
    copy->position = copy_of(table->position, table->row_count, row_size);
    copy->velocity = copy_of(table->velocity, table->row_count, row_size);
    copy->animals = calloc(table->animal_count, sizeof *table->animals);
    if (!copy->animals) copy->animal_count = 0;
    bool ok = copy->frames && copy->animal && copy->position && copy->animals &&
              (copy->velocity || !table->velocity);
    for (size_t i = 0; ok && i < table->animal_count; i++) {
        const Animal *animal = &table->animals[i];
        copy->animals[i] = (Animal){string_copy(animal->name),
                                    animal->species ? string_copy(animal->species) : NULL, animal->predator};
        ok = copy->animals[i].name && (copy->animals[i].species || !animal->species);
    }
    return ok;
}

void track_table_free(TrackTable *table) {
    for (size_t i = 0; i < table->animal_count; i++) {
        free(table->animals[i].name);
        free(table->animals[i].species);
    }
    free(table->animals);
    free(table->frames);
    free(table->animal);
    free(table->position);
    free(table->velocity);
    *table = (TrackTable){0};
}
