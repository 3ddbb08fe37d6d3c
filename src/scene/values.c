/* Reads a scene: the value in force for each key, and a visit of all keys. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/exact.h"
#include "base/float_mode.h"
#include "models/curve.h"
#include "scene/asset_store.h"
#include "volery/surroundings.h"

/* The cell that decides: a species' own, or else the one that all share. */
static const Cell *effective_cell(const volery_scene *scene, Address address) {
    const Cell *cell = vl_cell(scene, address);
    return cell->given ? cell : &scene->top[address.key];
}

static double plain_value(const volery_scene *scene, Address address, ParameterKey key) {
    address.key = key;
    const Cell *cell = effective_cell(scene, address);
    return cell->given ? cell->number : scene->fallback[key];
}

static double shortest_side(const volery_scene *scene) {
    const Address top = top_address(KEY_END);
    const double level =
        smaller(plain_value(scene, top, KEY_WORLD_WIDTH), plain_value(scene, top, KEY_WORLD_HEIGHT));
    return plain_value(scene, top, KEY_DIMENSIONS) == 3
               ? smaller(level, plain_value(scene, top, KEY_WORLD_DEPTH))
               : level;
}

static double layout_count(const volery_scene *scene) {
    const double count = plain_value(scene, top_address(KEY_END), KEY_OBSTACLES_COUNT);
    if (!isnan(count)) return count;
    return plain_value(scene, top_address(KEY_END), KEY_OBSTACLES_LAYOUT) == OBSTACLES_PILLARS ? 20 : 5;
}

/* Measured on the floor of the box, where pillars stand. */
static double layout_spacing(const volery_scene *scene) {
    const Address top = top_address(KEY_END);
    const ParameterKey across =
        plain_value(scene, top, KEY_DIMENSIONS) == 3 ? KEY_WORLD_DEPTH : KEY_WORLD_HEIGHT;
    const double area = plain_value(scene, top, KEY_WORLD_WIDTH) * plain_value(scene, top, across);
    return smaller(sqrt(area / larger(layout_count(scene), 1)), shortest_side(scene));
}

/* A curve's points have the row after its own. */
static double followed_curve(const volery_scene *scene, Address address, CurveKind usual) {
    return is_given(scene, address, address.key + 1) ? CURVE_CUSTOM : usual;
}

/* Whether an influence's x, y and z move something that has a position of its own. */
static bool is_offset(const volery_scene *scene, Address influence) {
    const double kind = plain_value(scene, influence, KEY_INFLUENCE_KIND);
    return is_given(scene, influence, KEY_INFLUENCE_LEADER) || kind == VOLERY_INFLUENCE_PATH ||
           (kind == VOLERY_INFLUENCE_SHAPE && !is_given(scene, influence, KEY_INFLUENCE_FILE));
}

static bool starts_at_zero(const volery_scene *scene, Address coordinate) {
    const double shape = plain_value(scene, coordinate, KEY_OBSTACLE_SHAPE);
    return shape == VOLERY_SHAPE_POLYGON ||
           (shape == VOLERY_SHAPE_TERRAIN && coordinate.key == KEY_OBSTACLE_Y);
}

static double followed_side(const volery_scene *scene, Address side) {
    if (plain_value(scene, side, KEY_OBSTACLE_SHAPE) != VOLERY_SHAPE_TERRAIN)
        return 2 * plain_value(scene, side, KEY_OBSTACLE_RADIUS);
    const int axis = (int)side.key - KEY_OBSTACLE_WIDTH;
    return plain_value(scene, top_address(KEY_END), KEY_WORLD_WIDTH + axis) / (axis == 1 ? 4 : 1);
}

static double followed_position(const volery_scene *scene, Address address) {
    static const ParameterKey firsts[] = {KEY_OBSTACLE_X, KEY_INFLUENCE_X, KEY_LEADER_X, KEY_POINTER_X,
                                          KEY_START_X};
    for (size_t i = 0; i < LENGTH(firsts); i++) {
        const int axis = (int)address.key - (int)firsts[i];
        if (axis < 0 || axis > 2) continue;
        if (firsts[i] == KEY_OBSTACLE_X && starts_at_zero(scene, address)) return 0;
        if (firsts[i] == KEY_INFLUENCE_X && is_offset(scene, address)) return 0;
        const char *path =
            firsts[i] == KEY_LEADER_X ? vl_text(scene, with_key(address, KEY_LEADER_PATH)) : NULL;
        double point[3];
        if (path && vl_next_point(&path, point) > axis) return point[axis];
        return plain_value(scene, top_address(KEY_END), KEY_WORLD_WIDTH + axis) / 2;
    }
    return NAN;
}

double vl_reference_dt(const volery_scene *scene) {
    const Cell *cell = &scene->top[KEY_REFERENCE_DT];
    if (!cell->given) return scene->fallback[KEY_DT];
    return cell->number > 0 ? cell->number : plain_value(scene, top_address(KEY_END), KEY_DT);
}

/* The rules behind the table's `follows`. */
static double followed_value(const volery_scene *scene, Address address) {
    const Address top = top_address(KEY_END);
    switch (address.key) {
    case KEY_REFERENCE_DT: return vl_reference_dt(scene);
    case KEY_ALIGNMENT_RADIUS:
    case KEY_COHESION_RADIUS: return plain_value(scene, address, KEY_VISION_RADIUS);
    case KEY_SEPARATION_ANGLE:
    case KEY_ALIGNMENT_ANGLE:
    case KEY_COHESION_ANGLE: return plain_value(scene, address, KEY_VISION_ANGLE);
    case KEY_SPEED_MIN:
        return vl_models[scene_model(scene)]->slowest_share * plain_value(scene, address, KEY_SPEED_MAX);
    case KEY_WORLD_MARGIN: return shortest_side(scene) / 10;
    case KEY_START_RADIUS: return shortest_side(scene) / 3;
    case KEY_AVOID_RADIUS: return plain_value(scene, address, KEY_VISION_RADIUS);
    case KEY_PERCH_ALARM: return plain_value(scene, top, KEY_VISION_RADIUS);
    case KEY_PERCH_SPACING: return larger(0.12 * plain_value(scene, top, KEY_VISION_RADIUS), 1e-6);
    case KEY_PERCH_STAGGER: return 120 * vl_reference_dt(scene);
    case KEY_FEAR_RADIUS: return 1.5 * plain_value(scene, address, KEY_VISION_RADIUS);
    case KEY_PREDATORS_VISION: return 3 * plain_value(scene, top, KEY_VISION_RADIUS);
    case KEY_PREDATORS_SPEED: return 1.2 * plain_value(scene, top, KEY_SPEED_MAX);
    case KEY_PREDATORS_MAX_TURN: return 4 / larger(vl_reference_dt(scene), 4e-6);
    case KEY_LEADER_SPEED: return 0.7 * plain_value(scene, top, KEY_SPEED_MAX);
    case KEY_POINTER_RADIUS: return shortest_side(scene) / 5;
    case KEY_OBSTACLES_COUNT: return layout_count(scene);
    case KEY_OBSTACLES_RADIUS: return 0.13 * layout_spacing(scene);
    case KEY_OBSTACLES_MARGIN: return 15 * plain_value(scene, top, KEY_SPEED_MAX) * vl_reference_dt(scene);
    case KEY_OBSTACLE_WIDTH:
    case KEY_OBSTACLE_HEIGHT:
    case KEY_OBSTACLE_DEPTH: return followed_side(scene, address);
    case KEY_INFLUENCE_CLOSED:
    case KEY_INFLUENCE_ROTATION_X:
    case KEY_INFLUENCE_ROTATION_Y:
    case KEY_INFLUENCE_ROTATION_Z:
    case KEY_OBSTACLE_DIRECTION_X:
    case KEY_OBSTACLE_DIRECTION_Y:
    case KEY_OBSTACLE_DIRECTION_Z: return 0;
    case KEY_SEPARATION_CURVE:
    case KEY_INFLUENCE_CURVE:
    case KEY_POINTER_CURVE: return followed_curve(scene, address, CURVE_LINEAR);
    case KEY_ALIGNMENT_CURVE:
    case KEY_COHESION_CURVE: return followed_curve(scene, address, CURVE_CONSTANT);
    case KEY_COLLISIONS_RADIUS:
        return vl_model_has(scene_model(scene), KEY_SEPARATION_RADIUS)
                   ? plain_value(scene, address, KEY_SEPARATION_RADIUS) / 5
                   : plain_value(scene, address, KEY_VISION_RADIUS) / 10;
    case KEY_GROUPS_LINK:
        return larger(0.6 * plain_value(scene, address, KEY_VISION_RADIUS),
                      vl_model_has(scene_model(scene), KEY_SEPARATION_RADIUS)
                          ? plain_value(scene, address, KEY_SEPARATION_RADIUS)
                          : 0);
    default: return followed_position(scene, address);
    }
}

double vl_value(const volery_scene *scene, Address address) {
    const double value = plain_value(scene, address, address.key);
    return isnan(value) ? followed_value(scene, address) : value;
}

const char *vl_text(const volery_scene *scene, Address address) {
    const Cell *cell = effective_cell(scene, address);
    return cell->given ? cell->text : vl_default(scene_model(scene), address.key);
}

static bool find_present(const volery_scene *scene, const char *key, Address *address) {
    return vl_find_address(key, address, NULL) == VOLERY_OK &&
           vl_model_has(scene_model(scene), address->key) &&
           (address->list == KEY_END || address->index < list_length(scene, address->list));
}

double volery_scene_number(const volery_scene *scene, const char *key) {
    Address address;
    if (!find_present(scene, key, &address) || kept_as_text(vl_row(address.key))) return NAN;
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const double value = vl_value(scene, address);
    vl_leave_float_mode(&host_mode);
    return value;
}

const char *volery_scene_text(const volery_scene *scene, const char *key) {
    Address address;
    if (!find_present(scene, key, &address)) return NULL;
    const Parameter *row = vl_row(address.key);
    if (kept_as_text(row)) return vl_text(scene, address);
    const double value = vl_value(scene, address);
    if (row->shown.type != VOLERY_TYPE_CHOICE || isnan(value)) return NULL;
    const char *name = scene->names + scene->names_at[address.key];
    for (int skipped = 0; skipped < (int)value; skipped++) name += strlen(name) + 1;
    return name;
}

typedef struct Visit {
    const volery_scene *scene;
    volery_scene_visitor *visitor;
    void *user;
} Visit;

static bool visit_value(const Visit *visit, Address address) {
    const Parameter *row = vl_row(address.key);
    const bool text = kept_as_text(row);
    const double number = text ? NAN : plain_value(visit->scene, address, address.key);
    fenv_t host_mode;
    vl_enter_float_mode(&host_mode);
    const NumberText formatted = isnan(number) ? (NumberText){""} : vl_parameter_format(row, number);
    vl_leave_float_mode(&host_mode);
    const char *value = text ? vl_text(visit->scene, address) : isnan(number) ? NULL : formatted.text;
    return visit->visitor(visit->user, vl_address_text(address).text, &row->shown, value);
}

/* A null field of a record is the same as an absent one, so it is skipped. */
static bool visit_records(const Visit *visit, ParameterKey list) {
    const volery_scene *scene = visit->scene;
    for (size_t index = 0; index < list_length(scene, list); index++) {
        for (int cell = 0; cell < scene->width[list]; cell++) {
            const Address address = {vl_key_in_record(scene, list, cell), list, index};
            if (address.key == KEY_END) continue;
            const bool has_default = cell < scene->fields[list] && vl_row(address.key)->fallback;
            if ((has_default || vl_cell(scene, address)->given) && !visit_value(visit, address)) return false;
        }
    }
    return true;
}

volery_status volery_scene_visit(const volery_scene *scene, volery_scene_visitor *visitor, void *user) {
    const Visit visit = {scene, visitor, user};
    for (int key = 0; key < KEY_END; key += 1 + scene->fields[key]) {
        if (!vl_model_has(scene_model(scene), (ParameterKey)key)) continue;
        if (!visit_value(&visit, top_address((ParameterKey)key))) return VOLERY_STOPPED;
        if (scene->fields[key] > 0 && !visit_records(&visit, (ParameterKey)key)) return VOLERY_STOPPED;
    }
    return vl_visit_assets(scene, visitor, user) ? VOLERY_OK : VOLERY_STOPPED;
}
