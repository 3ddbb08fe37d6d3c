/* Writes a world as a checkpoint. Boids go in the order of their ids, so equal worlds give equal bytes. */
#include "base/checksum.h"
#include "base/error.h"
#include "base/sort.h"
#include "world/checkpoint.h"

typedef struct CheckpointWriter {
    volery_writer *writer; /* NULL while only the size is wanted */
    void *user;
    bool stopped;
    uint64_t size;
    Checksum checksum;
    uint8_t buffer[4096];
    size_t used;
} CheckpointWriter;

static void flush(CheckpointWriter *output) {
    checksum_add(&output->checksum, output->buffer, output->used);
    output->stopped = output->stopped || !output->writer(output->user, output->buffer, output->used);
    output->used = 0;
}

static void put_word(CheckpointWriter *output, uint64_t word, int bytes) {
    output->size += (uint64_t)bytes;
    if (!output->writer) return;
    if (output->used + (size_t)bytes > sizeof output->buffer) flush(output);
    for (int byte = 0; byte < bytes; byte++) output->buffer[output->used++] = (uint8_t)(word >> 8 * byte);
}

static void put_chars(CheckpointWriter *output, const char *text) {
    for (; *text; text++) put_word(output, (uint8_t)*text, 1);
}

static void put_text(CheckpointWriter *output, const char *text) {
    put_chars(output, text);
    put_word(output, 0, 1);
}

static void begin_field(CheckpointWriter *output, const char *name, uint64_t size) {
    put_text(output, name);
    put_word(output, size, 8);
}

/* Goes through the contents twice: once for their size. */
static void put_field(CheckpointWriter *output, const char *name,
                      void (*put)(CheckpointWriter *, const void *), const void *contents) {
    CheckpointWriter counter = {0};
    put(&counter, contents);
    begin_field(output, name, counter.size);
    put(output, contents);
}

static bool put_setting(void *output, const char *key, const volery_parameter *parameter, const char *value) {
    put_chars(output, key);
    if (value) put_chars(output, "=");
    put_text(output, value ? value : "");
    (void)parameter;
    return true;
}

/* The script holds the same assets as the scene, so they are saved once. */
static bool put_unless_asset(void *output, const char *key, const volery_parameter *parameter,
                             const char *value) {
    return parameter->flags & VOLERY_FLAG_ASSET_DATA || put_setting(output, key, parameter, value);
}

static void put_scene(CheckpointWriter *output, const void *scene) {
    (void)volery_scene_visit(scene, put_setting, output);
}

static void put_script(CheckpointWriter *output, const void *script) {
    (void)volery_scene_visit(script, put_unless_asset, output);
}

static void put_eases(CheckpointWriter *output, const void *contents) {
    const Timeline *timeline = contents;
    for (size_t index = 0; index < timeline->ease_count; index++) {
        const Ease *ease = (const Ease *)timeline->eases.data + index;
        if (ease->steps == 0) continue;
        const uint64_t words[EASE_WORDS] = {word_of(ease->from), word_of(ease->to), ease->start, ease->steps,
                                            ease->smooth};
        put_text(output, vl_address_text(ease->address).text);
        for (int word = 0; word < EASE_WORDS; word++) put_word(output, words[word], 8);
    }
}

static void put_words(CheckpointWriter *output, const volery_world *world) {
    const Timeline *timeline = &world->timeline;
    const uint64_t words[WORD_COUNT] = {world->clock.step,
                                        world->clock.segment_step,
                                        word_of(world->clock.segment_time),
                                        world->next_id,
                                        word_of(world->origin[0]),
                                        word_of(world->origin[1]),
                                        word_of(world->origin[2]),
                                        timeline->count,
                                        timeline->done,
                                        timeline->behind,
                                        timeline->replayable,
                                        (uint64_t)world->overlapped | (uint64_t)timeline->cleared << 1,
                                        word_of(world->clock.segment_phase)};
    for (int word = 0; word < WORD_COUNT; word++) {
        if (word == WORD_SEGMENT_PHASE && words[word] == word_of((double)words[WORD_SEGMENT_STEP])) continue;
        begin_field(output, word_name(word), 8);
        put_word(output, words[word], 8);
    }
}

/* `order` may be NULL. */
static void put_agents(CheckpointWriter *output, const char *kind, const Agents *agents,
                       const uint32_t *order) {
    for (int c = 0; c < end_of_columns(agents) && !output->stopped; c++) {
        if (!is_kept(agents, c)) continue;
        begin_field(output, column_name(kind, c).text, (uint64_t)agents->count * CELL_SIZE);
        for (size_t i = 0; i < agents->count; i++)
            put_word(output, saved_cell(agents->column[c], order ? order[i] : i, c == COLUMN_ID), CELL_SIZE);
    }
}

static void put_forces(CheckpointWriter *output, const Agents *boids, const uint32_t *order) {
    for (int axis = 0; axis < 3 && boids->force[axis]; axis++) {
        bool any = false;
        for (size_t row = 0; row < boids->count; row++) any |= boids->force[axis][row] != 0;
        if (!any) continue;
        begin_field(output, forces_name(axis), (uint64_t)boids->count * CELL_SIZE);
        for (size_t i = 0; i < boids->count; i++)
            put_word(output, saved_cell(boids->column[COLUMN_FORCE + axis], order[i], false), CELL_SIZE);
    }
}

static uint64_t id_in_row(const void *ids, uint32_t row) { return ((const uint32_t *)ids)[row]; }

volery_status volery_save(volery_world *world, volery_writer *writer, void *user, volery_error *error) {
    if (!writer) return REFUSE(error, "saving needs a writer");
    TRY(vl_bring_boids_back(world, error));
    TRY(vl_prepare_workspace(world, error));
    uint32_t *order = world->grid.spare[0];
    for (size_t row = 0; row < world->boids.count; row++) order[row] = (uint32_t)row;
    vl_sort_items(order, world->grid.spare[1], world->boids.count, id_in_row, world->boids.id);

    CheckpointWriter output = {.writer = writer, .user = user};
    checksum_begin(&output.checksum);
    put_chars(&output, CHECKPOINT_MAGIC);
    put_word(&output, CHECKPOINT_VERSION, 4);
    put_field(&output, "scene", put_scene, world->scene);
    put_field(&output, "script", put_script, world->timeline.script);
    put_field(&output, "eases", put_eases, &world->timeline);
    put_words(&output, world);
    put_agents(&output, "boids", &world->boids, order);
    put_forces(&output, &world->boids, order);
    put_agents(&output, "predators", &world->predators, NULL);
    put_agents(&output, "leaders", &world->leaders, NULL);
    begin_field(&output, "checksum", 4);
    flush(&output);
    put_word(&output, output.checksum.value, 4);
    flush(&output);
    if (!output.stopped) return VOLERY_OK;
    vl_write_error(error, "the checkpoint could not be written");
    return VOLERY_STOPPED;
}
