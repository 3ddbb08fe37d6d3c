/* A scene's store of values: making, copying and changing it. */
#include "scene/scene.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "scene/asset_store.h"

static void load_defaults(volery_scene *scene) {
    for (ParameterKey key = 0; key < KEY_END; key++) {
        const char *text = vl_row(key) ? vl_default(scene_model(scene), key) : NULL;
        scene->fallback[key] = NAN;
        if (text) (void)vl_parameter_parse(vl_row(key), "", text, &scene->fallback[key], NULL);
    }
}

static bool is_list(ParameterKey key) { return vl_row(key) && vl_row(key)->shown.type == VOLERY_TYPE_LIST; }

/* Returns the bytes that the names take, and writes them if there is a scene to write to. */
static size_t split_choices(volery_scene *scene) {
    size_t size = 0;
    for (ParameterKey key = 0; key < KEY_END; key++) {
        const char *character = vl_row(key) ? vl_row(key)->shown.choices : NULL;
        if (!character) continue;
        if (scene) scene->names_at[key] = size;
        for (; *character; character++, size++)
            if (scene && *character != '|') scene->names[size] = *character;
        size++;
    }
    return size;
}

volery_scene *volery_scene_create(const volery_allocator *allocator) {
    const volery_allocator chosen = vl_allocator(allocator);
    const size_t size = sizeof(volery_scene) + split_choices(NULL);
    volery_scene *scene = vl_allocate(&chosen, size);
    if (!scene) return NULL;
    scene->size = size;
    (void)split_choices(scene);
    scene->allocator = chosen;
    for (ParameterKey key = 0; key < KEY_END; key++) {
        if (!is_list(key)) continue;
        scene->fields[key] = vl_field_count(key);
        scene->width[key] = scene->fields[key] + (key == KEY_SPECIES ? KEY_END : 0);
    }
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    load_defaults(scene);
    vl_leave_float_mode(&host_mode);
    return scene;
}

ParameterKey vl_key_in_record(const volery_scene *scene, ParameterKey list, int cell) {
    if (cell < scene->fields[list]) return (ParameterKey)((int)list + 1 + cell);
    const ParameterKey key = (ParameterKey)(cell - scene->fields[list]);
    return vl_row(key) && vl_row(key)->shown.flags & VOLERY_FLAG_PER_SPECIES ? key : KEY_END;
}

Cell *vl_cell(const volery_scene *scene, Address address) {
    if (address.list == KEY_END) return (Cell *)&scene->top[address.key];
    const int fields = scene->fields[address.list], field = (int)address.key - (int)address.list - 1;
    Cell *record =
        (Cell *)scene->records[address.list].data + address.index * (size_t)scene->width[address.list];
    return record + (field >= 0 && field < fields ? field : fields + (int)address.key);
}

static size_t *owners_of(const Cell *cell) { return (size_t *)(void *)cell->text - 1; }

void vl_retain_cell(ParameterKey key, const Cell *cell) {
    if (cell->given && kept_as_text(vl_row(key))) ++*owners_of(cell);
}

void vl_drop_cell(const volery_scene *scene, ParameterKey key, Cell *cell) {
    if (cell->given && kept_as_text(vl_row(key)) && --*owners_of(cell) == 0)
        vl_release(&scene->allocator, owners_of(cell), sizeof(size_t) + strlen(cell->text) + 1);
    *cell = (Cell){0};
}

void vl_stamp_records(volery_scene *scene, ParameterKey list, size_t first, size_t end) {
    if (first == end) return;
    scene->edits.latest = scene->edits.lists[list] = ++scene->edit_count;
    for (size_t index = first; index < end && index - first < EDIT_BUCKETS; index++)
        scene->edits.buckets[index % EDIT_BUCKETS] = scene->edit_count;
}

volery_status vl_resize_list(volery_scene *scene, ParameterKey list, size_t length, volery_error *error) {
    const size_t width = (size_t)scene->width[list];
    if (!vl_buffer_reserve(&scene->allocator, &scene->records[list], length, width * sizeof(Cell)))
        return OUT_OF_MEMORY(error, vl_row(list)->shown.key);
    Cell *cells = scene->records[list].data;
    for (size_t cell = length * width; cell < list_length(scene, list) * width; cell++)
        vl_drop_cell(scene, vl_key_in_record(scene, list, (int)(cell % width)), &cells[cell]);
    const size_t before = list_length(scene, list);
    vl_stamp_records(scene, list, before < length ? before : length, before < length ? length : before);
    scene->top[list] = (Cell){.number = (double)length, .given = length > 0};
    return VOLERY_OK;
}

volery_status vl_append_record(volery_scene *scene, ParameterKey list, const Cell *cells,
                               volery_error *error) {
    const size_t index = list_length(scene, list);
    const volery_parameter *row = &vl_row(list)->shown;
    if ((double)index >= row->maximum)
        return REFUSE(error, "%s is full: it holds at most %s records", row->key,
                      vl_number_text(row->maximum).text);
    TRY(vl_resize_list(scene, list, index + 1, error));
    memcpy((Cell *)scene->records[list].data + index * (size_t)scene->width[list], cells,
           (size_t)scene->fields[list] * sizeof *cells);
    return VOLERY_OK;
}

void vl_remove_records(volery_scene *scene, ParameterKey list,
                       bool (*should_remove)(const void *context, size_t index), const void *context) {
    const size_t width = (size_t)scene->width[list];
    Cell *cells = scene->records[list].data;
    size_t kept = 0;
    for (size_t index = 0; index < list_length(scene, list); index++) {
        if (should_remove(context, index)) continue;
        for (size_t cell = 0; cell < width; cell++) {
            const Cell leaving = cells[kept * width + cell];
            cells[kept * width + cell] = cells[index * width + cell];
            cells[index * width + cell] = leaving;
        }
        kept++;
    }
    if (kept < list_length(scene, list)) vl_stamp_records(scene, list, 0, kept);
    (void)vl_resize_list(scene, list, kept, NULL);
}

void volery_scene_destroy(volery_scene *scene) {
    if (!scene) return;
    const volery_allocator allocator = scene->allocator;
    for (ParameterKey key = 0; key < KEY_END; key++) {
        if (is_list(key)) (void)vl_resize_list(scene, key, 0, NULL);
        vl_buffer_free(&allocator, &scene->records[key]);
        vl_drop_cell(scene, key, &scene->top[key]);
    }
    vl_release_assets(scene);
    vl_release(&allocator, scene, scene->size);
}

static bool copy_text(const volery_scene *scene, const char *text, Cell *cell) {
    size_t *owners = vl_allocate(&scene->allocator, sizeof *owners + strlen(text) + 1);
    if (!owners) return false;
    *owners = 1;
    *cell = (Cell){.text = memcpy(owners + 1, text, strlen(text) + 1), .given = true};
    return true;
}

static bool copy_cell(const volery_scene *scene, ParameterKey key, const Cell *from, Cell *to) {
    if (from->given && kept_as_text(vl_row(key))) return copy_text(scene, from->text, to);
    *to = *from;
    return true;
}

static bool copy_list(const volery_scene *scene, volery_scene *copy, ParameterKey list) {
    if (vl_resize_list(copy, list, list_length(scene, list), NULL) != VOLERY_OK) return false;
    const size_t width = (size_t)scene->width[list];
    const Cell *from = scene->records[list].data;
    Cell *to = copy->records[list].data;
    for (size_t cell = 0; cell < list_length(scene, list) * width; cell++)
        if (!copy_cell(copy, vl_key_in_record(scene, list, (int)(cell % width)), &from[cell], &to[cell]))
            return false;
    return true;
}

volery_scene *volery_scene_copy(const volery_scene *scene) {
    volery_scene *copy = vl_allocate(&scene->allocator, scene->size);
    if (!copy) return NULL;
    memcpy(copy, scene, scene->size);
    memset(copy->top, 0, sizeof copy->top);
    memset(copy->records, 0, sizeof copy->records);
    copy->assets = (Buffer){0};
    copy->asset_count = 0;
    bool copied = vl_share_assets(copy, scene, NULL) == VOLERY_OK;
    for (ParameterKey key = 0; copied && key < KEY_END; key++)
        copied = is_list(key) ? copy_list(scene, copy, key)
                              : copy_cell(copy, key, &scene->top[key], &copy->top[key]);
    if (copied) return copy;
    volery_scene_destroy(copy);
    return NULL;
}

static volery_status check_format(const char *text, const double *number, volery_error *error) {
    double format = number ? *number : 0;
    if (text) (void)vl_read_number(&text, &format);
    if (!(format > vl_row(KEY_FORMAT)->shown.maximum)) return VOLERY_OK;
    return REFUSE(error,
                  "format %s is from a newer Volery; this one, " VOLERY_VERSION ", reads formats 1 to %s",
                  vl_number_text(format).text, vl_row(KEY_FORMAT)->fallback);
}

volery_status vl_make_cell(const volery_scene *scene, Address address, const char *text, const double *number,
                           Cell *cell, volery_error *error) {
    *cell = (Cell){0};
    if (!text && !number) return VOLERY_OK;
    if (address.key == KEY_FORMAT) TRY(check_format(text, number, error));
    const Parameter *row = vl_row(address.key);
    const KeyName key = vl_address_text(address);
    const NumberText formatted =
        number && row->shown.type == VOLERY_TYPE_TEXT ? vl_number_text(*number) : (NumberText){""};
    if (formatted.text[0]) text = formatted.text;
    double value = number ? *number + 0.0 : 0;
    TRY(text ? vl_parameter_parse(row, key.text, text, &value, error)
             : vl_parameter_check(row, key.text, value, error));
    if (text && kept_as_text(row))
        return copy_text(scene, text, cell) ? VOLERY_OK : OUT_OF_MEMORY(error, key.text);
    *cell = (Cell){.number = value, .given = true};
    return VOLERY_OK;
}

static volery_status set_key(volery_scene *scene, const char *key, const char *text, const double *number,
                             volery_error *error) {
    if (vl_is_asset_key(key)) return vl_set_asset_text(scene, key, text, error);
    Address address;
    Cell cell;
    TRY(vl_find_address(key, &address, error));
    TRY(vl_make_cell(scene, address, text, number, &cell, error));
    if (is_list(address.key)) return vl_resize_list(scene, address.key, (size_t)cell.number, error);
    if (address.list != KEY_END && address.index >= list_length(scene, address.list) &&
        vl_resize_list(scene, address.list, address.index + 1, error) != VOLERY_OK) {
        vl_drop_cell(scene, address.key, &cell);
        return VOLERY_NO_MEMORY;
    }
    vl_drop_cell(scene, address.key, vl_cell(scene, address));
    *vl_cell(scene, address) = cell;
    if (address.key == KEY_MODEL) load_defaults(scene);
    return VOLERY_OK;
}

volery_status volery_scene_set(volery_scene *scene, const char *key, const char *value, volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, set_key(scene, key, value, NULL, error));
}

volery_status volery_scene_set_number(volery_scene *scene, const char *key, double value,
                                      volery_error *error) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    return leave_float_mode_with(&host_mode, set_key(scene, key, NULL, &value, error));
}
