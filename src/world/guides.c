/* Builds the paths and shapes among a scene's influences, and poses them for a step. */
#include "base/error.h"
#include "base/exact.h"
#include "base/float_mode.h"
#include "geometry/rotation.h"
#include "scene/asset_store.h"
#include "scene/triangle_area.h"
#include "world/world.h"

/* The share of the box that a picture without a scale fills. */
#define PICTURE_SHARE 0.7

/* A host is shown this many places of a mesh. */
enum { SHOWN_SLOTS = 1024 };

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash_word(hash, 0) | 1;
}

/* Reads an asset's points, or else a text's. In 3D, a point without a depth is in the middle of the box. */
static size_t read_points(const volery_world *world, const Asset *asset, const char *text, Guide *guide,
                          vec *points) {
    const Box *box = &world->settings.box;
    size_t count = 0;
    for (; asset && count < asset->shown.point_count; count++)
        if (points) points[count] = asset_point(&asset->shown, count, box->dimensions);
    double point[3];
    for (int numbers = 0; !asset && (numbers = vl_next_point(&text, point)) > 0; count++) {
        if (numbers == 2 || box->dimensions == 2) point[2] = box->size[2] / 2;
        if (count == 0) memcpy(guide->anchor, point, sizeof point);
        if (points)
            EACH_AXIS(axis) points[count].at[axis] = (float)(point[axis] - guide->anchor[axis]);
    }
    return count;
}

/* False without memory. Points that have not changed are not read again. */
static bool build_guide(volery_world *world, Guide *guide, bool is_path) {
    const volery_scene *scene = world->scene;
    const volery_allocator *allocator = &world->allocator;
    const Address record = record_of(KEY_INFLUENCES, guide->index);
    const Asset *asset = is_path ? NULL : vl_asset_of(scene, with_key(record, KEY_INFLUENCE_FILE));
    const char *text =
        asset ? asset->shown.name
              : vl_text(scene, with_key(record, is_path ? KEY_INFLUENCE_PATH : KEY_INFLUENCE_TARGETS));
    const bool closed = is_path && field_of(scene, record, KEY_INFLUENCE_CLOSED) != 0;
    const uint64_t content = hash_text(hash_word(is_path, closed), text);
    if (content == guide->content) return true;
    guide->content = 0;
    memset(guide->anchor, 0, sizeof guide->anchor);
    const int dimensions = world->settings.box.dimensions;
    bool built = false;
    if (asset && asset->shown.kind == VOLERY_ASSET_MESH) {
        built = vl_slots_from_mesh(allocator, &guide->slots, dimensions, &asset->shown) &&
                vl_extend_slots(allocator, &guide->slots, &asset->shown, SHOWN_SLOTS);
        guide->point_count = SHOWN_SLOTS;
    } else {
        const size_t count = guide->point_count = read_points(world, asset, text, guide, NULL);
        if (!vl_buffer_reserve(allocator, &guide->points, count, sizeof(vec))) return false;
        (void)read_points(world, asset, text, guide, guide->points.data);
        built = is_path
                    ? vl_build_path(allocator, &guide->path, guide->points.data, count, closed)
                    : vl_slots_from_points(allocator, &guide->slots, dimensions, guide->points.data, count);
    }
    if (built) guide->content = content;
    return built;
}

volery_status vl_build_guides(volery_world *world, volery_error *error) {
    Direction *direction = &world->direction;
    direction->guide_count = 0;
    direction->wanted_columns = 0;
    for (size_t index = 0; index < list_length(world->scene, KEY_INFLUENCES); index++) {
        const double kind = field_of(world->scene, record_of(KEY_INFLUENCES, index), KEY_INFLUENCE_KIND);
        if (kind != VOLERY_INFLUENCE_PATH && kind != VOLERY_INFLUENCE_SHAPE) continue;
        if (!vl_buffer_reserve(&world->allocator, &direction->guides, direction->guide_count + 1,
                               sizeof(Guide)))
            return OUT_OF_MEMORY(error, "a path or a shape");
        Guide *guide = (Guide *)direction->guides.data + direction->guide_count++;
        guide->index = index;
        if (!build_guide(world, guide, kind == VOLERY_INFLUENCE_PATH))
            return OUT_OF_MEMORY(error, "a path or a shape");
        direction->wanted_columns |= cue_columns(world->settings.box.dimensions) |
                                     (kind == VOLERY_INFLUENCE_SHAPE ? shape_columns() : 0);
    }
    direction->fresh = true;
    return VOLERY_OK;
}

static double scale_of(const volery_world *world, Address record) {
    const double given = field_of(world->scene, record, KEY_INFLUENCE_SCALE);
    const Asset *asset = vl_asset_of(world->scene, with_key(record, KEY_INFLUENCE_FILE));
    if (!isnan(given)) return given;
    if (!asset || asset->shown.kind != VOLERY_ASSET_POINTS) return 1;
    const Box *box = &world->settings.box;
    double filled = 0;
    for (int axis = 0; axis < axes_of(box); axis++)
        filled =
            larger(filled, 2 * larger(-asset->shown.low[axis], asset->shown.high[axis]) / box->size[axis]);
    return filled > 1e-9 ? PICTURE_SHARE / filled : 1;
}

static void pose_guide(const volery_world *world, Guide *guide) {
    const Box *box = &world->settings.box;
    const Address record = record_of(KEY_INFLUENCES, guide->index);
    guide->influence = (const Influence *)world->influences.data + guide->index;
    const bool is_shape = guide->influence->shown.kind == VOLERY_INFLUENCE_SHAPE;
    const float scale = is_shape ? (float)scale_of(world, record) : 1;
    float axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (is_shape) (void)vl_read_rotation(world->scene, with_key(record, KEY_INFLUENCE_ROTATION_X), axes);
    EACH_AXIS(axis) guide->axes[axis] = times(scale, vec_splat(axes[axis]));
    guide->position = vec_zero();
    for (int axis = 0; axis < axes_of(box); axis++) {
        double place = guide->influence->shown.position[axis];
        EACH_AXIS(from) place += guide->anchor[from] * guide->axes[from].at[axis];
        guide->position.at[axis] = vl_local_coordinate(box, axis, place);
    }
    guide->key = (uint32_t)(hash_word(guide->content, guide->influence->species) >> 33) | 1;
}

void vl_pose_guides(volery_world *world) {
    Direction *direction = &world->direction;
    vl_gather_influences(world);
    for (int species = 0; species < MAX_SPECIES; species++) direction->shape_of[species] = NULL;
    for (size_t index = 0; index < direction->guide_count; index++) {
        Guide *guide = (Guide *)direction->guides.data + index;
        pose_guide(world, guide);
        const Influence *influence = guide->influence;
        for (int species = 0; species < MAX_SPECIES; species++) {
            const Guide *heaviest = direction->shape_of[species];
            if (influence->shown.kind == VOLERY_INFLUENCE_SHAPE && influence->species >> species & 1 &&
                influence->shown.weight > (heaviest ? heaviest->influence->shown.weight : 0))
                direction->shape_of[species] = guide;
        }
    }
}

Guide *vl_find_guide(const Direction *direction, size_t influence) {
    for (size_t index = 0; index < direction->guide_count; index++) {
        Guide *guide = (Guide *)direction->guides.data + index;
        if (guide->index == influence) return guide;
    }
    return NULL;
}

static const volery_guide *show_guide(volery_world *world, size_t influence) {
    if (!world->direction.fresh && vl_build_guides(world, NULL) != VOLERY_OK) return NULL;
    Guide *guide = vl_find_guide(&world->direction, influence);
    if (!guide) return NULL;
    vl_gather_influences(world);
    pose_guide(world, guide);
    const bool is_path = guide->influence->shown.kind == VOLERY_INFLUENCE_PATH;
    guide->shown = (volery_guide){.points = is_path ? guide->points.data : guide->slots.positions.data,
                                  .point_count = guide->point_count,
                                  .closed = is_path && guide->path.closed};
    memcpy(guide->shown.position, &guide->position, sizeof guide->shown.position);
    memcpy(guide->shown.axes, guide->axes, sizeof guide->shown.axes);
    return &guide->shown;
}

const volery_guide *volery_guide_of(volery_world *world, size_t influence) {
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const volery_guide *guide = show_guide(world, influence);
    vl_leave_float_mode(&host_mode);
    return guide;
}
