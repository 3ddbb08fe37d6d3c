/* Keeps two scenes equal, at a cost that follows what has changed and not their size. */
#include "scene/mirror.h"

#include <string.h>

bool vl_reserve_mirror(volery_scene *to, const volery_scene *from) {
    for (ParameterKey list = 0; list < KEY_END; list++)
        if (from->records[list].size > to->records[list].size &&
            !vl_buffer_reserve(&to->allocator, &to->records[list], from->records[list].size, 1))
            return false;
    return true;
}

/* Texts are shared, so equal cells have equal bits. */
static bool mirror_cell(const volery_scene *scene, ParameterKey key, Cell *to, const Cell *from) {
    const bool same = to->given == from->given && (!to->given || memcmp(to, from, sizeof to->number) == 0);
    if (!same) {
        vl_drop_cell(scene, key, to);
        vl_retain_cell(key, from);
    }
    memcpy(to, from, sizeof *to);
    return !same;
}

static bool mirror_record(volery_scene *to, const volery_scene *from, ParameterKey list, size_t index) {
    const size_t width = (size_t)to->width[list];
    Cell *cells = (Cell *)to->records[list].data + index * width;
    const Cell *sources = (const Cell *)from->records[list].data + index * width;
    if (memcmp(cells, sources, width * sizeof *cells) == 0) return false;
    bool changed = false;
    for (size_t cell = 0; cell < width; cell++)
        changed |= mirror_cell(to, vl_key_in_record(to, list, (int)cell), &cells[cell], &sources[cell]);
    return changed;
}

static bool mirror_list(volery_scene *to, const volery_scene *from, ParameterKey list,
                        const uint64_t *old_buckets) {
    const size_t length = list_length(from, list), old_length = list_length(to, list);
    if (length != old_length) (void)vl_resize_list(to, list, length, NULL);
    bool changed = length != old_length;
    for (size_t index = old_length; index < length; index++) (void)mirror_record(to, from, list, index);
    for (size_t bucket = 0; bucket < EDIT_BUCKETS && bucket < length; bucket++)
        if (old_buckets[bucket] != from->edits.buckets[bucket])
            for (size_t index = bucket; index < length; index += EDIT_BUCKETS)
                changed |= mirror_record(to, from, list, index);
    return changed;
}

bool vl_mirror_scene(volery_scene *to, const volery_scene *from) {
    bool moved = false;
    if (to->edits.latest != from->edits.latest) {
        const EditStamps old = to->edits;
        for (ParameterKey list = 0; list < KEY_END; list++)
            if (old.lists[list] != from->edits.lists[list])
                moved |= mirror_list(to, from, list, old.buckets) && list == KEY_OBSTACLES;
        to->edits = from->edits;
    }
    /* NOLINTBEGIN(*-memory-comparison,cert-*): a difference in padding only costs a copy */
    if (memcmp(to->top, from->top, sizeof to->top) == 0) return moved;
    for (ParameterKey key = 0; key < KEY_END; key++)
        if (memcmp(&to->top[key], &from->top[key], sizeof(Cell)) != 0)
            moved |= mirror_cell(to, key, &to->top[key], &from->top[key]) && has_flag(key, MOVES_OBSTACLES);
    /* NOLINTEND(*-memory-comparison,cert-*) */
    return moved;
}
