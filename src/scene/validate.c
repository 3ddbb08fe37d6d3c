/* Checks the records of a scene's lists, and with them a scene as a whole. */
#include "base/error.h"
#include "scene/asset_store.h"
#include "scene/command_fields.h"
#include "scene/settings.h"
#include "scene/triangle_area.h"
#include "volery/surroundings.h"

static volery_status check_followers(const volery_scene *scene, Address address, volery_error *error) {
    const char *names = vl_text(scene, address);
    return names ? vl_read_species(scene, names, vl_address_text(address).text, &(unsigned){0}, error)
                 : VOLERY_OK;
}

static volery_status check_plane(const volery_scene *scene, Address record, volery_error *error) {
    const unsigned long index = (unsigned long)record.index;
    if (scene_value(scene, KEY_WORLD_EDGES) == EDGES_WRAP)
        return REFUSE(
            error,
            "obstacles.list.%lu is a plane, which has no outside on a torus; use a box, or other world.edges",
            index);
    if (!is_zero(vl_read_direction(scene, with_key(record, KEY_OBSTACLE_DIRECTION_X)))) return VOLERY_OK;
    return REFUSE(
        error,
        "obstacles.list.%lu is a plane, so it needs the way out of it, as in \"direction\": {\"y\": 1}",
        index);
}

/* `user` is the key that asks for the file at `address`. */
static volery_status check_triangles(const volery_scene *scene, Address user, Address address,
                                     volery_asset_kind kind, volery_error *error) {
    const char *value = kind == VOLERY_ASSET_MESH ? "mesh" : "terrain";
    const Asset *asset = vl_asset_of(scene, address);
    if (scene_value(scene, KEY_DIMENSIONS) != 3)
        return REFUSE(error, "%s is %s, which needs dimensions=3%s", vl_address_text(user).text, value,
                      user.list == KEY_OBSTACLES ? "; in 2D use a polygon" : "");
    if (!asset)
        return REFUSE(error, "%s is %s, so %s must name %s", vl_address_text(user).text, value,
                      vl_address_text(address).text, vl_asset_kind_text(kind));
    if (asset->shown.kind == kind) return VOLERY_OK;
    return REFUSE(error, "%s is %s, but %s is %s; it must be %s", vl_address_text(user).text, value,
                  vl_address_text(address).text, vl_asset_kind_text(asset->shown.kind),
                  vl_asset_kind_text(kind));
}

static volery_status check_polygon(const volery_scene *scene, Address record, volery_error *error) {
    const unsigned long index = (unsigned long)record.index;
    if (scene_value(scene, KEY_DIMENSIONS) != 2)
        return REFUSE(error, "obstacles.list.%lu is a polygon, which needs dimensions=2; in 3D use a mesh",
                      index);
    const char *text = vl_text(scene, with_key(record, KEY_OBSTACLE_POINTS));
    int count = 0;
    double point[3];
    for (int numbers = 0; text && (numbers = vl_next_point(&text, point)) > 0; count++)
        if (numbers != 2 || fabs(point[0]) > 1e9 || fabs(point[1]) > 1e9)
            return REFUSE(error,
                          "obstacles.list.%lu.points: point %d must be [x, y], both within 1e9 of zero",
                          index, count + 1);
    if (count >= 3) return VOLERY_OK;
    return REFUSE(error,
                  "obstacles.list.%lu is a polygon, so it needs at least 3 corners, as in \"points\": "
                  "[[0,0],[90,0],[0,60]]",
                  index);
}

static volery_status check_obstacle(const volery_scene *scene, Address record, volery_error *error) {
    const Address shape = with_key(record, KEY_OBSTACLE_SHAPE), file = with_key(record, KEY_OBSTACLE_FILE);
    switch ((int)vl_value(scene, shape)) {
    case VOLERY_SHAPE_PLANE: return check_plane(scene, record, error);
    case VOLERY_SHAPE_MESH: return check_triangles(scene, shape, file, VOLERY_ASSET_MESH, error);
    case VOLERY_SHAPE_TERRAIN: return check_triangles(scene, shape, file, VOLERY_ASSET_HEIGHT_MAP, error);
    case VOLERY_SHAPE_POLYGON: return check_polygon(scene, record, error);
    default: return VOLERY_OK;
    }
}

static volery_status check_start(const volery_scene *scene, volery_error *error) {
    const Address file = top_address(KEY_START_FILE);
    if (scene_value(scene, KEY_START_LAYOUT) != LAYOUT_MESH) return VOLERY_OK;
    TRY(vl_check_asset_named(scene, file, vl_text(scene, file), error));
    return check_triangles(scene, top_address(KEY_START_LAYOUT), file, VOLERY_ASSET_MESH, error);
}

static bool has_points(const volery_scene *scene, Address address, int least) {
    const char *cursor = vl_text(scene, address);
    while (cursor && least > 0 && vl_next_point(&cursor, (double[3]){0}) > 0) least--;
    return least == 0;
}

static volery_status check_shape(const volery_scene *scene, Address record, volery_error *error) {
    const unsigned long index = (unsigned long)record.index;
    const Asset *asset = vl_asset_of(scene, with_key(record, KEY_INFLUENCE_FILE));
    if (!asset)
        return has_points(scene, with_key(record, KEY_INFLUENCE_TARGETS), 1)
                   ? VOLERY_OK
                   : REFUSE(error,
                            "influences.%lu is a shape, so it first needs targets, such as "
                            "[[300,300],[320,300]], "
                            "or a file",
                            index);
    if (asset->shown.kind == VOLERY_ASSET_POINTS) return VOLERY_OK;
    if (asset->shown.kind != VOLERY_ASSET_MESH)
        return REFUSE(error, "influences.%lu.file is %s; a shape needs a mesh, a picture or a point set",
                      index, vl_asset_kind_text(asset->shown.kind));
    const int dimensions = (int)scene_value(scene, KEY_DIMENSIONS);
    for (size_t triangle = 0; triangle < asset->shown.triangle_count; triangle++)
        if (triangle_area(&asset->shown, triangle, dimensions) > 0) return VOLERY_OK;
    return REFUSE(error, "influences.%lu.file has no area to spread the boids over%s", index,
                  dimensions == 2 ? " in the plane of x and y; save it facing z, or set dimensions=3"
                                  : "; use a mesh with faces");
}

static volery_status check_influence(const volery_scene *scene, Address record, volery_error *error) {
    const double kind = field_of(scene, record, KEY_INFLUENCE_KIND);
    if (kind == VOLERY_INFLUENCE_SHAPE) TRY(check_shape(scene, record, error));
    if (kind == VOLERY_INFLUENCE_PATH && !has_points(scene, with_key(record, KEY_INFLUENCE_PATH), 2))
        return REFUSE(error,
                      "influences.%lu is a path, so its \"path\" first needs two points or more, such as "
                      "[[100,300],[700,300]]",
                      (unsigned long)record.index);
    TRY(vl_read_curve(scene, with_key(record, KEY_INFLUENCE_CURVE), &(Curve){0}, error));
    TRY(check_followers(scene, with_key(record, KEY_INFLUENCE_SPECIES), error));
    const double leader = field_of(scene, record, KEY_INFLUENCE_LEADER),
                 leaders = (double)list_length(scene, KEY_LEADERS);
    if (!(leader >= leaders)) return VOLERY_OK;
    return REFUSE(error, "influences.%lu.leader is %s, but the scene has %s leaders, counted from 0",
                  (unsigned long)record.index, vl_number_text(leader).text, vl_number_text(leaders).text);
}

static volery_status check_command(const volery_scene *scene, Address record, volery_error *error) {
    const volery_status status =
        vl_check_command(scene, vl_cell(scene, with_key(record, KEY_COMMAND_STEP)), error);
    return status == VOLERY_OK ? status : vl_prefix_command_error(status, record.index, error);
}

volery_status vl_check_record(const volery_scene *scene, Address record, volery_error *error) {
    for (int field = 1; field <= scene->fields[record.list]; field++) {
        const Address address = with_key(record, (ParameterKey)((int)record.list + field));
        const Cell *cell = vl_cell(scene, address);
        if (cell->given) TRY(vl_check_asset_named(scene, address, cell->text, error));
    }
    switch (record.list) {
    case KEY_OBSTACLES: return check_obstacle(scene, record, error);
    case KEY_INFLUENCES: return check_influence(scene, record, error);
    case KEY_LEADERS: return check_followers(scene, with_key(record, KEY_LEADER_SPECIES), error);
    case KEY_TIMELINE: return check_command(scene, record, error);
    default: return VOLERY_OK;
    }
}

volery_status vl_check_list(const volery_scene *scene, ParameterKey list, volery_error *error) {
    for (size_t index = 0; index < list_length(scene, list); index++)
        TRY(vl_check_record(scene, record_of(list, index), error));
    return VOLERY_OK;
}

volery_status vl_check_kinds_given(const volery_scene *scene, volery_error *error) {
    static const struct {
        ParameterKey list, data, kind;
        const char *choices;
    } needs[] = {{KEY_OBSTACLES, KEY_OBSTACLE_FILE, KEY_OBSTACLE_SHAPE, "mesh or terrain"},
                 {KEY_OBSTACLES, KEY_OBSTACLE_POINTS, KEY_OBSTACLE_SHAPE, "polygon"},
                 {KEY_INFLUENCES, KEY_INFLUENCE_PATH, KEY_INFLUENCE_KIND, "path"},
                 {KEY_INFLUENCES, KEY_INFLUENCE_TARGETS, KEY_INFLUENCE_KIND, "shape"},
                 {KEY_INFLUENCES, KEY_INFLUENCE_FILE, KEY_INFLUENCE_KIND, "shape"}};
    for (size_t i = 0; i < LENGTH(needs); i++)
        for (size_t index = 0; index < list_length(scene, needs[i].list); index++) {
            const Address record = record_of(needs[i].list, index), data = with_key(record, needs[i].data);
            if (vl_text(scene, data) && !is_given(scene, record, needs[i].kind))
                return REFUSE(error, "%s would be ignored; set %s to %s", vl_address_text(data).text,
                              vl_address_text(with_key(record, needs[i].kind)).text, needs[i].choices);
        }
    if (vl_text(scene, top_address(KEY_START_FILE)) && !vl_cell(scene, top_address(KEY_START_LAYOUT))->given)
        return REFUSE(error, "start.file would be ignored; set start.layout to mesh");
    return VOLERY_OK;
}

volery_status vl_compile_and_validate(const volery_scene *scene, Settings *settings, volery_error *error) {
    TRY(vl_compile_scene(scene, settings, error));
    TRY(check_start(scene, error));
    for (ParameterKey key = 0; key < KEY_END; key++)
        if (scene->fields[key] > 0) TRY(vl_check_list(scene, key, error));
    return VOLERY_OK;
}
