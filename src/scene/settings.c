/* Checks a scene's values against one another, and puts them in the form that a step reads. */
#include "scene/settings.h"

#include "base/error.h"
#include "scene/asset_store.h"
#include "scene/variation.h"
#include "space/agents.h"

/* Points of a curve closer than this would make its slope overflow. */
#define CLOSEST_POINTS 1e-6

/* Never beyond the value given, so that a boid on the wall is inside the box. */
static float side_of(double value) {
    const float side = (float)value;
    return side > value ? from_bits(bits_of(side) - 1) : side;
}

volery_status vl_check_model_has(const volery_scene *scene, Address address, volery_error *error) {
    const int model = scene_model(scene);
    if (vl_model_has(model, address.key)) return VOLERY_OK;
    int other = 0;
    while (other < MODEL_COUNT - 1 && !vl_model_has(other, address.key)) other++;
    return REFUSE(error,
                  "the %s model has no \"%s\"; leave it out, or choose a model that has it, such as %s",
                  vl_models[model]->shown.name, vl_address_text(address).text, vl_models[other]->shown.name);
}

volery_status vl_read_curve(const volery_scene *scene, Address address, Curve *curve, volery_error *error) {
    const Address points = with_key(address, address.key + 1);
    const char *cursor = vl_text(scene, points);
    *curve = (Curve){.kind = (CurveKind)vl_value(scene, address)};
    double point[3], last = -1;
    for (int numbers = 0; cursor && (numbers = vl_next_point(&cursor, point)) > 0;) {
        if (numbers != 2 || point[0] < 0 || point[0] > 1 || point[1] < 0 || point[1] > 1)
            return REFUSE(error, "%s: point %d must be [share, strength], both from 0 to 1",
                          vl_address_text(points).text, curve->count + 1);
        if (point[0] < last + CLOSEST_POINTS)
            return REFUSE(error, "%s: point %d is out of order, at %s after %s; the shares must rise",
                          vl_address_text(points).text, curve->count + 1, vl_number_text(point[0]).text,
                          vl_number_text(last).text);
        curve->share[curve->count] = (float)point[0];
        curve->strength[curve->count++] = (float)point[1];
        last = point[0];
    }
    if (curve->kind != CURVE_CUSTOM || curve->count > 0) return VOLERY_OK;
    return REFUSE(error, "%s is custom, so %s must have points, such as [[0,1],[1,0]]",
                  vl_address_text(address).text, vl_address_text(points).text);
}

vec vl_read_direction(const volery_scene *scene, Address first) {
    vec way = vec_zero();
    for (int axis = 0; axis < (int)scene_value(scene, KEY_DIMENSIONS) && axis < 3; axis++)
        way.at[axis] = as_float(field_of(scene, first, first.key + axis));
    return unit(way);
}

static Box box_of(const volery_scene *scene) {
    const int dimensions = (int)scene_value(scene, KEY_DIMENSIONS);
    return (Box){dimensions,
                 (Edges)scene_value(scene, KEY_WORLD_EDGES),
                 {side_of(scene_value(scene, KEY_WORLD_WIDTH)), side_of(scene_value(scene, KEY_WORLD_HEIGHT)),
                  dimensions == 3 ? side_of(scene_value(scene, KEY_WORLD_DEPTH)) : 0}};
}

static volery_status compile_curves(const volery_scene *scene, Settings *settings, volery_error *error) {
    static const ParameterKey keys[] = {KEY_SEPARATION_CURVE, KEY_ALIGNMENT_CURVE, KEY_COHESION_CURVE};
    for (size_t rule = 0; rule < LENGTH(keys); rule++)
        TRY(vl_read_curve(scene, top_address(keys[rule]), &settings->curves[rule], error));
    return vl_read_curve(scene, top_address(KEY_POINTER_CURVE), &(Curve){0}, error);
}

static void compile_perch(const volery_scene *scene, Settings *settings) {
    PerchSettings *perch = &settings->perch;
    for (int species = 0; species < settings->traits.species; species++) {
        perch->share[species] =
            as_float(field_of(scene, species_owner(scene, (uint32_t)species), KEY_PERCH_SHARE));
        perch->wanted |= perch->share[species] > 0;
    }
    perch->spacing = (float)scene_value(scene, KEY_PERCH_SPACING);
    /* The height must stand out from rounding, and a level surface must pass at a slope of 0. */
    perch->height = maximum(perch->spacing / 4, longest_side(&settings->box) * 0x1p-16F);
    perch->least_up = angle_of((float)(scene_value(scene, KEY_PERCH_SLOPE) / 360)).cos - 0x1p-12F;
    perch->stagger = as_float(scene_value(scene, KEY_PERCH_STAGGER));
    perch->alarm_radius = as_float(scene_value(scene, KEY_PERCH_ALARM));
}

static uint64_t columns_for(const Settings *settings) {
    const int dimensions = settings->box.dimensions;
    const Model *model = vl_models[settings->model];
    return basic_columns(dimensions) | column_bits(COLUMN_SPECIES, settings->traits.species > 1) |
           column_bits(COLUMN_STEERING, settings->traits.largest[TRAIT_LAG] > 0 ? dimensions : 0) |
           column_bits(COLUMN_KNN_HINT, settings->nearest > 0) |
           state_columns(model->memory ? model->memory(settings->traits.values[0], dimensions) : 0);
}

volery_status vl_compile_scene(const volery_scene *scene, Settings *settings, volery_error *error) {
    for (ParameterKey key = 0; key < KEY_END; key++) {
        if (!scene->top[key].given) continue;
        TRY(vl_check_model_has(scene, top_address(key), error));
        TRY(vl_check_asset_named(scene, top_address(key), scene->top[key].text, error));
    }
    *settings = (Settings){.model = scene_model(scene),
                           .box = box_of(scene),
                           .seed = (uint64_t)scene_value(scene, KEY_SEED),
                           .dt = as_float(scene_value(scene, KEY_DT)),
                           .reference_dt = as_float(vl_reference_dt(scene)),
                           .step_ratio = vl_step_ratio(scene),
                           .wall_margin = as_float(scene_value(scene, KEY_WORLD_MARGIN)),
                           .wall_push = as_float(scene_value(scene, KEY_WORLD_PUSH)),
                           .obstacle_margin = as_float(scene_value(scene, KEY_OBSTACLES_MARGIN)),
                           .nearest = scene_value(scene, KEY_NEIGHBORS_RULE) != 0
                                          ? (int)scene_value(scene, KEY_NEIGHBORS_K)
                                          : -1,
                           .formation = formation_of(scene)};
    TRY(compile_curves(scene, settings, error));
    TRY(vl_compile_species(scene, settings, error));
    settings->look_ahead = as_float(scene_value(scene, KEY_OBSTACLES_LOOK_AHEAD) *
                                    settings->traits.largest[TRAIT_SPEED_MAX] * vl_reference_dt(scene));
    compile_perch(scene, settings);
    settings->columns = columns_for(settings);
    return VOLERY_OK;
}
