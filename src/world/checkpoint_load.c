/* Loads a world from a checkpoint. A valid checksum only rules out corruption, so every value is validated
 * too. */
#include "base/checksum.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/asset_store.h"
#include "scene/upgrade.h"
#include "world/checkpoint.h"
#include "world/command.h"

#define DAMAGED(error, ...) vl_prefix_error(REFUSE(error, __VA_ARGS__), "the checkpoint is damaged", error)

typedef struct ByteSpan {
    const uint8_t *at;
    size_t size;
} ByteSpan;

static bool take(ByteSpan *bytes, uint64_t size, ByteSpan *taken) {
    if (size > bytes->size) return false;
    *taken = (ByteSpan){bytes->at, (size_t)size};
    *bytes = (ByteSpan){bytes->at + size, bytes->size - (size_t)size};
    return true;
}

static bool take_word(ByteSpan *bytes, size_t size, uint64_t *word) {
    ByteSpan taken;
    if (!take(bytes, size, &taken)) return false;
    *word = 0;
    for (size_t byte = 0; byte < size; byte++) *word |= (uint64_t)taken.at[byte] << 8 * byte;
    return true;
}

static const char *take_text(ByteSpan *bytes) {
    const uint8_t *end = bytes->size > 0 ? memchr(bytes->at, 0, bytes->size) : NULL;
    ByteSpan taken;
    return end && take(bytes, (uint64_t)(end - bytes->at) + 1, &taken) ? (const char *)taken.at : NULL;
}

static bool find_field(ByteSpan fields, const char *wanted, ByteSpan *contents) {
    for (;;) {
        const char *name = take_text(&fields);
        uint64_t size = 0;
        if (!name || !take_word(&fields, 8, &size) || !take(&fields, size, contents)) return false;
        if (strcmp(name, wanted) == 0) return true;
    }
}

static volery_status require_field(ByteSpan fields, const char *name, ByteSpan *contents,
                                   volery_error *error) {
    if (find_field(fields, name, contents)) return VOLERY_OK;
    (void)DAMAGED(error, "it has no field \"%s\"", name);
    return VOLERY_BAD_INPUT;
}

bool volery_is_checkpoint(const void *bytes, size_t size) {
    return size > 0 && memcmp(bytes, CHECKPOINT_MAGIC, size < MAGIC_SIZE ? size : MAGIC_SIZE) == 0;
}

static volery_status check_integrity(ByteSpan whole, ByteSpan *fields, volery_error *error) {
    if (!volery_is_checkpoint(whole.at, whole.size)) return REFUSE(error, "this is not a Volery checkpoint");
    ByteSpan part;
    uint64_t version = 0, stored = 0;
    *fields = whole;
    const bool has_header = take(fields, MAGIC_SIZE, &part) && take_word(fields, 4, &version);
    if (has_header && version > CHECKPOINT_VERSION)
        return REFUSE(error,
                      "the checkpoint has version %lu, from a newer Volery; this one, " VOLERY_VERSION
                      ", reads version %d",
                      (unsigned long)version, CHECKPOINT_VERSION);
    if (!has_header || !find_field(*fields, "checksum", &part))
        return REFUSE(error, "the checkpoint is cut short or damaged: its end is missing; use a whole copy");
    Checksum checksum;
    checksum_begin(&checksum);
    checksum_add(&checksum, whole.at, (size_t)(part.at - whole.at));
    if (version == 0 || !take_word(&part, 4, &stored) || stored != checksum.value ||
        part.at != whole.at + whole.size)
        return DAMAGED(error, "its checksum does not match; use a whole copy");
    return VOLERY_OK;
}

static volery_status read_scene(ByteSpan fields, const char *name, volery_scene *scene, volery_error *error) {
    ByteSpan settings;
    TRY(require_field(fields, name, &settings, error));
    while (settings.size > 0) {
        const char *setting = take_text(&settings);
        if (!setting) return DAMAGED(error, "its %s is cut short", name);
        const size_t length = strcspn(setting, "=");
        KeyName key;
        (void)snprintf(key.text, sizeof key.text, "%.*s",
                       (int)(length < sizeof key.text ? length : sizeof key.text - 1), setting);
        TRY(vl_prefix_error(
            volery_scene_set(scene, key.text, setting[length] ? setting + length + 1 : NULL, error),
            "in the checkpoint", error));
    }
    return VOLERY_OK;
}

static volery_status read_words(ByteSpan fields, volery_world *world, volery_error *error) {
    uint64_t words[WORD_COUNT];
    for (int word = 0; word < WORD_COUNT; word++) {
        ByteSpan contents;
        if (word == WORD_SEGMENT_PHASE && !find_field(fields, word_name(word), &contents)) {
            words[word] = word_of((double)words[WORD_SEGMENT_STEP]); /* every step was a reference step */
            continue;
        }
        TRY(require_field(fields, word_name(word), &contents, error));
        if (!take_word(&contents, 8, &words[word])) return DAMAGED(error, "%s is cut short", word_name(word));
    }
    Timeline *timeline = &world->timeline;
    const double phase = number_of(words[WORD_SEGMENT_PHASE]);
    bool valid = phase >= 0 && isfinite(phase) && words[WORD_SEGMENT_STEP] <= words[WORD_STEP] &&
                 words[WORD_STEP] <= LAST_STEP && isfinite(number_of(words[WORD_SEGMENT_TIME])) &&
                 words[WORD_NEXT_ID] <= NO_ID && words[WORD_DONE] <= words[WORD_SCRIPTED] &&
                 words[WORD_SCRIPTED] <= list_length(timeline->script, KEY_TIMELINE);
    for (int axis = 0; axis < 3; axis++) {
        world->origin[axis] = number_of(words[WORD_ORIGIN + axis]);
        valid &= world->settings.box.edges == EDGES_OPEN ? fabs(world->origin[axis]) < MAX_ORIGIN
                                                         : world->origin[axis] == 0;
    }
    if (!valid) return DAMAGED(error, "its clock, origin or timeline is out of range");
    world->clock =
        (Clock){words[WORD_STEP], words[WORD_SEGMENT_STEP], number_of(words[WORD_SEGMENT_TIME]), phase};
    world->next_id = (uint32_t)words[WORD_NEXT_ID];
    world->overlapped = (words[WORD_OVERLAPPED] & 1) != 0;
    timeline->cleared = (words[WORD_OVERLAPPED] & 2) != 0;
    timeline->done = (size_t)words[WORD_DONE];
    timeline->behind = words[WORD_BEHIND] != 0;
    timeline->replayable = words[WORD_REPLAYABLE] != 0;
    return vl_order_timeline(world, (size_t)words[WORD_SCRIPTED], error);
}

static volery_status read_eases(ByteSpan fields, volery_world *world, volery_error *error) {
    ByteSpan eases;
    TRY(require_field(fields, "eases", &eases, error));
    while (eases.size > 0) {
        const char *key = take_text(&eases);
        uint64_t words[EASE_WORDS] = {0};
        for (int word = 0; word < EASE_WORDS; word++)
            if (!key || !take_word(&eases, 8, &words[word])) return DAMAGED(error, "an ease is cut short");
        Ease ease = {
            .to = number_of(words[1]), .start = words[2], .steps = words[3], .smooth = words[4] != 0};
        TRY(vl_find_live(world->scene, key, &ease.address, error));
        const Parameter *row = vl_row(ease.address.key);
        if (ease.steps == 0 || ease.start > world->clock.step || !isfinite(number_of(words[0])) ||
            (row->shown.type != VOLERY_TYPE_NUMBER && row->shown.type != VOLERY_TYPE_INTEGER))
            return DAMAGED(error, "the ease of %s is out of range", key);
        TRY(vl_parameter_check(row, key, ease.to, error));
        TRY(vl_begin_ease(world, ease, error));
        ((Ease *)world->timeline.eases.data)[world->timeline.ease_count - 1].from = number_of(words[0]);
    }
    return VOLERY_OK;
}

/* An ease that the host began is in no timeline. */
static bool is_eased(ByteSpan fields, ParameterKey key) {
    ByteSpan eases, words;
    if (!find_field(fields, "eases", &eases)) return false;
    for (const char *name = take_text(&eases); name && take(&eases, (uint64_t)EASE_WORDS * 8, &words);
         name = take_text(&eases))
        if (strcmp(name, vl_row(key)->shown.key) == 0) return true;
    return false;
}

static bool is_valid_cell(const volery_world *world, const Agents *agents, int column, size_t row,
                          uint32_t bits) {
    const Box *box = &world->settings.box;
    const float value = from_bits(bits);
    if (column == COLUMN_SPECIES) return bits < (uint32_t)world->settings.traits.species;
    if (column == COLUMN_BEHAVIOR) return bits <= VOLERY_BEHAVIOR_TAKING_OFF;
    if (column == COLUMN_SLOT || column == COLUMN_SHAPE) return bits <= INT32_MAX;
    if (column >= COLUMN_GOAL && column < COLUMN_SLOT) return fabsf(value) <= FARTHEST;
    if (column == COLUMN_ID && agents == &world->leaders) return bits == row;
    if (column == COLUMN_ID)
        return bits < world->next_id && (agents != &world->boids || row == 0 || bits > agents->id[row - 1]);
    if (column < COLUMN_VELOCITY)
        return fabsf(value) <= FARTHEST && value == vl_coordinate_inside(box, column, value);
    return fabsf(value) <= (column < COLUMN_ID ? 1e10F : 1e18F);
}

static volery_status read_agents(ByteSpan fields, const char *kind, size_t count, volery_world *world,
                                 Agents *agents, volery_error *error) {
    for (int c = 0; c < end_of_columns(agents); c++) {
        if (!is_kept(agents, c)) continue;
        const FieldName name = column_name(kind, c);
        ByteSpan cells;
        TRY(require_field(fields, name.text, &cells, error));
        if (cells.size != count * CELL_SIZE) return DAMAGED(error, "%s has the wrong length", name.text);
        uint64_t word = 0;
        for (size_t row = 0; take_word(&cells, CELL_SIZE, &word); row++) {
            const uint32_t bits = (uint32_t)word;
            if (!is_valid_cell(world, agents, c, row, bits))
                return DAMAGED(error, "%s is out of range in row %lu", name.text, (unsigned long)row);
            memcpy(agents->column[c] + row * CELL_SIZE, &bits, CELL_SIZE);
        }
    }
    agents->count = count;
    return VOLERY_OK;
}

static volery_status read_forces(ByteSpan fields, volery_world *world, volery_error *error) {
    for (int axis = 0; axis < axes_of(&world->settings.box); axis++) {
        ByteSpan cells;
        if (!find_field(fields, forces_name(axis), &cells)) continue;
        if (world->partition != &vl_single_process)
            return REFUSE(error,
                          "it holds a program's forces for the next step; fly that step with plain volery");
        if (cells.size != world->boids.count * CELL_SIZE)
            return DAMAGED(error, "%s has the wrong length", forces_name(axis));
        world->takes_forces = true;
        TRY(vl_reserve_boids(world, &world->settings, world->boids.count, error));
        uint64_t word = 0;
        for (size_t row = 0; take_word(&cells, CELL_SIZE, &word); row++) {
            const float force = from_bits((uint32_t)word);
            if (!(fabsf(force) <= MAX_HOST_FORCE))
                return DAMAGED(error, "%s is out of range in row %lu", forces_name(axis), (unsigned long)row);
            world->boids.force[axis][row] = force;
        }
    }
    return VOLERY_OK;
}

/* The world may have used perches or shapes that its scene no longer shows. */
static uint64_t optional_columns(ByteSpan fields, int dimensions) {
    ByteSpan cells;
    const uint64_t columns =
        (find_field(fields, column_name("boids", COLUMN_BEHAVIOR).text, &cells) ? perch_columns(dimensions)
                                                                                : 0) |
        (find_field(fields, column_name("boids", COLUMN_SLOT).text, &cells) ? shape_columns() : 0);
    return columns ? columns | cue_columns(dimensions) : 0;
}

static volery_status restore(ByteSpan fields, volery_world *world, volery_error *error) {
    const volery_scene *scene = world->scene, *script = world->timeline.script;
    const Share share = share_of(comm_of(world), (size_t)scene_value(scene, KEY_COUNT));
    const size_t count = share.end - share.first;
    if (count > fields.size / CELL_SIZE) return DAMAGED(error, "it holds fewer boids than its count");
    for (size_t index = 0; index < list_length(script, KEY_TIMELINE); index++)
        TRY(vl_prefix_command_error(vl_check_command(scene, timeline_command(script, index), error), index,
                                    error));
    TRY(read_words(fields, world, error));
    TRY(read_eases(fields, world, error));
    TRY(vl_build_obstacles(&world->obstacles, scene, &world->settings, world->origin, error));
    world->direction.columns = optional_columns(fields, world->settings.box.dimensions);
    TRY(vl_reserve_boids(world, &world->settings,
                         vl_capacity_after_spawn(world, (size_t)scene_value(scene, KEY_COUNT)), error));
    TRY(read_agents(fields, "boids", count, world, &world->boids, error));
    TRY(read_forces(fields, world, error));
    TRY(read_agents(fields, "predators", (size_t)scene_value(scene, KEY_PREDATORS_COUNT), world,
                    &world->predators, error));
    TRY(read_agents(fields, "leaders", list_length(scene, KEY_LEADERS), world, &world->leaders, error));
    vl_invalidate(world);
    return VOLERY_OK;
}

static volery_status load_world(const Partition *partition, ByteSpan whole, const volery_allocator *allocator,
                                volery_world **world, volery_error *error) {
    ByteSpan fields;
    TRY(check_integrity(whole, &fields, error));
    volery_scene *scene = volery_scene_create(allocator), *script = volery_scene_create(allocator);
    volery_status status =
        scene && script ? read_scene(fields, "scene", scene, error) : OUT_OF_MEMORY(error, "a scene");
    if (status == VOLERY_OK) status = read_scene(fields, "script", script, error);
    if (status == VOLERY_OK) status = vl_share_assets(script, scene, error);
    if (status == VOLERY_OK) status = vl_share_assets(scene, script, error);
    if (status == VOLERY_OK) vl_keep_straight_goals(scene, script);
    if (status == VOLERY_OK)
        status = vl_upgrade(scene, vl_timeline_sets(script, KEY_DT) || is_eased(fields, KEY_DT), error);
    if (status != VOLERY_OK) {
        volery_scene_destroy(scene);
        volery_scene_destroy(script);
        return status;
    }
    TRY(vl_create_empty_world(partition, scene, script, world, error));
    return restore(fields, *world, error);
}

volery_status vl_load_share(const Partition *partition, const void *bytes, size_t size,
                            const volery_allocator *allocator, volery_world **world, volery_error *error) {
    fenv_t host_mode;
    *world = NULL;
    vl_enter_float_mode(&host_mode);
    const volery_status status = leave_float_mode_with(
        &host_mode, load_world(partition, (ByteSpan){bytes, size}, allocator, world, error));
    if (status == VOLERY_OK) return status;
    volery_destroy(*world);
    *world = NULL;
    return status;
}

volery_status volery_load(const void *bytes, size_t size, const volery_allocator *allocator,
                          volery_world **world, volery_error *error) {
    return vl_load_share(&vl_single_process, bytes, size, allocator, world, error);
}
