/* Draws values by their rows of the parameter table, and of those values scenes and commands. */
#include "properties/draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/meshes.h"

enum { MAX_AGENTS = 90, MAX_RECORDS = 4 };

static words spell(const char *format, ...) FORMAT_AT(1);
static words spell(const char *format, ...) {
    words spelled;
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(spelled.text, sizeof spelled.text, format, arguments);
    va_end(arguments);
    expect(size < (int)sizeof spelled.text, "%s... is too long", spelled.text);
    return spelled;
}

size_t below(generator *rng, size_t end) { return (size_t)uniform(rng, 0, (double)end); }

static bool happens(drawing *plan, double chance) { return uniform(&plan->rng, 0, 1) < chance; }

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static size_t length_of(const volery_scene *scene, const char *list) {
    return (size_t)volery_scene_number(scene, list);
}

static double side(const volery_scene *scene, int axis) {
    return volery_scene_number(scene, (const char *[]){"world.width", "world.height", "world.depth"}[axis]);
}

static double extreme(drawing *plan, const volery_parameter *row) {
    const double any_size = pow(10, uniform(&plan->rng, -12, 12));
    const double values[] = {
        row->minimum, row->maximum, row->slider_minimum, row->slider_maximum, 0, -1, 1e-30,
        any_size,     -any_size};
    return values[below(&plan->rng, COUNT_OF(values))];
}

/* The sliders suit the default model, so some values keep to the scale of the one in force. */
static double ordinary(drawing *plan, const volery_scene *scene, const char *key,
                       const volery_parameter *row) {
    generator *rng = &plan->rng;
    const bool is_length = strcmp(row->unit, "length") == 0;
    for (int axis = 0; axis < 3 && is_length; axis++)
        if (ends_with(key, (const char *[]){".x", ".y", ".z"}[axis]))
            return side(scene, axis) * uniform(rng, -0.1, 1.1);
    const double present = volery_scene_number(scene, key);
    if (plan->crowd && is_length) return volery_scene_number(scene, "vision.radius") * uniform(rng, 0, 1);
    if (present > 0 && one_in(rng, 3)) return present * pow(2, uniform(rng, -2, 1));
    if (row->flags & VOLERY_FLAG_LOGARITHMIC && row->slider_minimum > 0)
        return row->slider_minimum * pow(row->slider_maximum / row->slider_minimum, uniform(rng, 0, 1));
    const double value = uniform(rng, row->slider_minimum, row->slider_maximum);
    return row->minimum < 0 && one_in(rng, 8) ? -value : value;
}

static double draw_number(drawing *plan, const volery_scene *scene, const char *key,
                          const volery_parameter *row) {
    double value = happens(plan, plan->wildness) ? extreme(plan, row) : ordinary(plan, scene, key, row);
    if (ends_with(key, ".leader")) value = (double)below(&plan->rng, length_of(scene, "leaders"));
    if (ends_with(key, ".boid")) value = (double)below(&plan->rng, length_of(scene, "count"));
    /* Large counts are a matter of time and memory alone. */
    if (ends_with(key, "count"))
        value = fmod(value, MAX_AGENTS) + (plan->crowd && !strchr(key, '.') ? CROWD : 0);
    return fmin(fmax(row->type == VOLERY_TYPE_INTEGER ? round(value) : value, row->minimum), row->maximum);
}

static words draw_choice(drawing *plan, const char *choices) {
    size_t count = 1;
    for (const char *letter = choices; *letter; letter++) count += *letter == '|';
    for (size_t passed = below(&plan->rng, count); passed > 0; passed--) choices += strcspn(choices, "|") + 1;
    return spell("%.*s", (int)strcspn(choices, "|"), choices);
}

/* A path through the box, or a curve. */
static words draw_points(drawing *plan, const volery_scene *scene, const volery_parameter *row) {
    const size_t count = 1 + below(&plan->rng, 4);
    words points = {""};
    for (size_t point = 0; point < count; point++) {
        double share[3];
        for (int axis = 0; axis < 3; axis++)
            share[axis] =
                happens(plan, plan->wildness) ? (double)below(&plan->rng, 2) : uniform(&plan->rng, 0, 1);
        const words next = row->unit[0]
                               ? spell("[%g,%g,%g]", share[0] * side(scene, 0), share[1] * side(scene, 1),
                                       share[2] * side(scene, 2))
                               : spell("[%g,%g]", ((double)point + share[0]) / (double)count, share[1]);
        points = spell("%s%s%s", points.text, point > 0 ? "," : "", next.text);
    }
    return spell("[%s]", points.text);
}

static words draw_value(drawing *plan, const volery_scene *scene, const char *key) {
    const volery_parameter *row = volery_parameter_find(key);
    generator *rng = &plan->rng;
    switch (row->type) {
    case VOLERY_TYPE_BOOLEAN: return spell("%s", one_in(rng, 2) ? "true" : "false");
    case VOLERY_TYPE_CHOICE: return draw_choice(plan, row->choices);
    case VOLERY_TYPE_COLOR: return spell("#%06zx", below(rng, 0x1000000));
    case VOLERY_TYPE_POINTS: return draw_points(plan, scene, row);
    case VOLERY_TYPE_LIST: return spell("%zu", below(rng, MAX_RECORDS + 1));
    case VOLERY_TYPE_TEXT:
        if (ends_with(key, ".species") || ends_with(key, ".other"))
            return spell("%zu", below(rng, length_of(scene, "species")));
        return spell("word%zu", below(rng, 1000));
    case VOLERY_TYPE_INTEGER: return spell("%.0f", draw_number(plan, scene, key, row));
    default: return spell("%.6g", draw_number(plan, scene, key, row));
    }
}

/* The rows that the model has, looked up once, since that takes a search for each. */
typedef struct row_list {
    const char *model;
    size_t count, index[MAX_ROWS];
    const volery_parameter *row[MAX_ROWS];
} row_list;

static const row_list *rows_of(const char *model) {
    static row_list rows;
    if (rows.model == model) return &rows;
    rows.model = model, rows.count = 0;
    const volery_parameter *row = NULL;
    for (size_t index = 0; (row = volery_parameter_at(index)) != NULL; index++) {
        assert_true(index < MAX_ROWS);
        if (volery_parameter_applies(row, model) && row->type != VOLERY_TYPE_FILE)
            rows.index[rows.count] = index, rows.row[rows.count++] = row;
    }
    return &rows;
}

/* The list that a row is a field of, or "". */
static words list_of(const volery_parameter *row) {
    const char *mark = strchr(row->key, '#');
    return spell("%.*s", mark ? (int)(mark - row->key) - 1 : 0, row->key);
}

static words key_in_record(const volery_parameter *row, size_t record) {
    const char *mark = strchr(row->key, '#');
    if (!mark) return spell("species.%zu.%s", record, row->key);
    return spell("%s.%zu%s", list_of(row).text, record, mark + 1);
}

static void put(volery_scene *scene, const char *key, const char *value) {
    volery_error error;
    expect(volery_scene_set(scene, key, value, &error) == VOLERY_OK, "%s", error.message);
}

/* Points are drawn before the shape or kind that uses them, and are refused beside one that is not given. */
static void give_kinds(volery_scene *scene) {
    static const char *const keys[][2] = {{"obstacles.list", "shape"}, {"influences", "kind"}};
    for (size_t list = 0; list < COUNT_OF(keys); list++)
        for (size_t record = 0; record < length_of(scene, keys[list][0]); record++) {
            const words key = spell("%s.%zu.%s", keys[list][0], record, keys[list][1]);
            put(scene, key.text, volery_scene_text(scene, key.text));
        }
}

static bool try_key(drawing *plan, volery_scene *scene, const char *key) {
    give_kinds(scene);
    put(scene, key, draw_value(plan, scene, key).text);
    const bool kept = volery_scene_check(scene, NULL) == VOLERY_OK;
    if (!kept) put(scene, key, NULL), give_kinds(scene);
    plan->drawn++, plan->kept += kept;
    return kept;
}

static void add_argument(drawn_command *command, const char *name, words value) {
    command->names[command->count] = name;
    command->values[command->count++] = value;
}

static void draw_argument(drawing *plan, const volery_scene *scene, drawn_command *command,
                          const char *name) {
    add_argument(command, name, draw_value(plan, scene, spell("timeline.0.%s", name).text));
}

static words draw_live_key(drawing *plan, const volery_scene *scene) {
    /* These affect the whole world, and would seldom come up among all the rows. */
    if (one_in(&plan->rng, 5))
        return draw_choice(plan, "world.edges|count|predators.count|obstacles.layout|speed.max|dt");
    const row_list *rows = rows_of(plan->variant.model);
    const bool moves_obstacle = length_of(scene, "obstacles.list") > 0 && one_in(&plan->rng, 4);
    for (;;) {
        const volery_parameter *row = rows->row[below(&plan->rng, rows->count)];
        const words list = list_of(row);
        if (!(row->flags & VOLERY_FLAG_LIVE) || (moves_obstacle && strcmp(list.text, "obstacles.list") != 0))
            continue;
        const bool own = row->flags & VOLERY_FLAG_PER_SPECIES && one_in(&plan->rng, 3);
        const size_t records =
            list.text[0] || own ? length_of(scene, list.text[0] ? list.text : "species") : 0;
        if (records > 0 || list.text[0]) return key_in_record(row, below(&plan->rng, records));
        return spell("%s", row->key);
    }
}

static void draw_setting(drawing *plan, const volery_scene *scene, drawn_command *command) {
    const words key = draw_live_key(plan, scene);
    const volery_type type = volery_parameter_find(key.text)->type;
    add_argument(command, "key", key);
    if (!plan->crowd && one_in(&plan->rng, 12)) return;
    add_argument(command, "value", draw_value(plan, scene, key.text));
    if ((type != VOLERY_TYPE_NUMBER && type != VOLERY_TYPE_INTEGER) || !one_in(&plan->rng, 3)) return;
    add_argument(command, "over", spell("%zu", below(&plan->rng, (size_t)plan->steps)));
    draw_argument(plan, scene, command, "ease");
}

static void draw_target(drawing *plan, const volery_scene *scene, const volery_world *world,
                        drawn_command *command) {
    const size_t boids = world && one_in(&plan->rng, 3) ? volery_boids(world)->count : 0;
    const volery_boid boid = boids > 0 ? boid_in_row(world, below(&plan->rng, boids)) : (volery_boid){0};
    for (int axis = 0; axis < plan->variant.dimensions && axis < 3; axis++) {
        const char *name = (const char *[]){"x", "y", "z"}[axis];
        if (boids > 0)
            add_argument(command, name, spell("%.17g", boid.position[axis]));
        else
            draw_argument(plan, scene, command, name);
    }
}

drawn_command draw_command(drawing *plan, const volery_scene *scene, const volery_world *world) {
    /* What an action may take besides a point. */
    static const struct {
        const char *action, *takes[4];
    } tools[] = {{"add_boids", {"radius", "count", "species", "vx"}},
                 {"add_predator", {"vy"}},
                 {"set_boid", {"vx", "vy"}},
                 {"set_predator", {"vx", "vy"}},
                 {"erase_boids", {"radius"}},
                 {"remove_predator", {"radius"}},
                 {"add_obstacle", {"radius"}},
                 {"remove_obstacles", {"radius"}},
                 {"add_influence", {"radius", "kind", "weight"}},
                 {"remove_influences", {"radius"}}};
    drawn_command command = {.action = {"set"}};
    if (one_in(&plan->rng, 2)) command.action = draw_value(plan, scene, "timeline.0.action");
    const char *action = command.action.text;
    if (strcmp(action, "set") == 0) draw_setting(plan, scene, &command);
    if (strstr("set release", action)) return command;
    if (strstr("add_predator remove_obstacles remove_influences", action) && one_in(&plan->rng, 4))
        return command;
    if (strstr("erase_boids remove_predator", action) && one_in(&plan->rng, 3)) {
        const size_t first = action[0] == 'e' ? 0 : length_of(scene, "count");
        add_argument(&command, "id", spell("%zu", first + below(&plan->rng, 5)));
        return command;
    }
    if (strstr("set_boid set_predator", action))
        add_argument(&command, "id",
                     spell("%zu", (action[4] == 'b' ? 0 : length_of(scene, "count")) + below(&plan->rng, 5)));
    draw_target(plan, scene, world, &command);
    for (size_t tool = 0; tool < COUNT_OF(tools); tool++)
        for (size_t field = 0; field < 4 && strcmp(tools[tool].action, action) == 0; field++)
            if (tools[tool].takes[field] && !one_in(&plan->rng, 3))
                draw_argument(plan, scene, &command, tools[tool].takes[field]);
    return command;
}

static void draw_timeline(drawing *plan, volery_scene *scene) {
    if (plan->travels)
        set_all(scene, "timeline.0.action=add_boids timeline.0.count=%d timeline.0.x=%g timeline.0.y=0",
                MAX_AGENTS, pow(10, uniform(&plan->rng, 4, 7)));
    for (size_t index = plan->travels, count = below(&plan->rng, 7); index < count; index++) {
        const drawn_command command = draw_command(plan, scene, NULL);
        set_all(scene, "timeline.%zu.step=%zu timeline.%zu.action=%s", index,
                below(&plan->rng, (size_t)plan->steps), index, command.action.text);
        for (size_t field = 0; field < command.count; field++)
            put(scene, spell("timeline.%zu.%s", index, command.names[field]).text,
                command.values[field].text);
    }
}

static void draw_frame(drawing *plan, volery_scene *scene) {
    set_all(scene, "model=%s dimensions=%d", plan->variant.model, plan->variant.dimensions);
    /* The origin follows the far newcomers of a travelling flight only if they are the majority. */
    put(scene, "count", plan->travels ? "10" : draw_value(plan, scene, "count").text);
    put(scene, "world.edges", plan->travels ? "open" : draw_value(plan, scene, "world.edges").text);
    put(scene, "seed", draw_value(plan, scene, "seed").text);
    if (!plan->crowd) return;
    const double size =
        volery_scene_number(scene, "vision.radius") * (plan->variant.dimensions == 2 ? 40 : 14);
    set_all(scene, "start.layout=random world.width=%g world.height=%g world.depth=%g", size, size, size);
}

static bool is_settled(const drawing *plan, const volery_parameter *row) {
    const words word = spell(" %s ", row->key);
    return strstr(" model dimensions count world.edges seed ", word.text) ||
           strstr(row->key, "timeline") == row->key ||
           (plan->crowd && strstr(" start.layout world.width world.height world.depth ", word.text));
}

static bool draw_row(drawing *plan, volery_scene *scene, const volery_parameter *row) {
    const words list = list_of(row);
    bool kept = !list.text[0] && happens(plan, plan->fullness) && try_key(plan, scene, row->key);
    if (!list.text[0] && !(row->flags & VOLERY_FLAG_PER_SPECIES)) return kept;
    for (size_t record = length_of(scene, list.text[0] ? list.text : "species"); record-- > 0;)
        if (happens(plan, list.text[0] ? 0.5 : plan->fullness / 4))
            kept |= try_key(plan, scene, key_in_record(row, record).text);
    return kept;
}

/* Gives a box of triangles to a key that takes a file, with the choice that makes it count. */
static void try_mesh(drawing *plan, volery_scene **scene, words key, words choice) {
    static soup box;
    const double half = side(*scene, 0) * uniform(&plan->rng, 0.02, 0.2);
    box.count = 0;
    add_box(&box, (vector){{-half, -half, -half}}, (vector){{half, half, half}});
    volery_scene *changed = volery_scene_copy(*scene);
    set_mesh(changed, key.text, &box);
    set_all(changed, "%s", choice.text);
    const bool kept = volery_scene_check(changed, NULL) == VOLERY_OK;
    volery_scene_destroy(kept ? *scene : changed);
    if (kept) *scene = changed;
    for (size_t index = 0; volery_parameter_at(index); index++)
        plan->rows_kept[index] |= kept && volery_parameter_at(index) == volery_parameter_find(key.text);
}

static void draw_meshes(drawing *plan, volery_scene **scene) {
    const size_t obstacle = length_of(*scene, "obstacles.list"), influence = length_of(*scene, "influences");
    try_mesh(plan, scene, spell("start.file"), spell("start.layout=mesh"));
    try_mesh(plan, scene, spell("obstacles.list.%zu.file", obstacle),
             spell("obstacles.list.%zu.shape=mesh", obstacle));
    try_mesh(plan, scene, spell("influences.%zu.file", influence),
             spell("influences.%zu.kind=shape", influence));
}

/* The box and the lists' lengths come first. The rest go backwards, so that a curve finds its points, and a
 * plane its direction. */
volery_scene *draw_scene(drawing *plan) {
    const row_list *rows = rows_of(plan->variant.model);
    volery_scene *scene = volery_scene_create(NULL);
    assert_non_null(scene);
    draw_frame(plan, scene);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t place = rows->count; place-- > 0;) {
            const volery_parameter *row = rows->row[place];
            const bool early = row->type == VOLERY_TYPE_LIST || strstr(row->key, "world.") == row->key;
            if (early != (pass == 0)) continue;
            plan->rows_kept[rows->index[place]] |=
                is_settled(plan, row) ||
                (row->type == VOLERY_TYPE_LIST ? one_in(&plan->rng, 2) && try_key(plan, scene, row->key)
                                               : draw_row(plan, scene, row));
        }
    }
    if (plan->has_meshes) draw_meshes(plan, &scene);
    draw_timeline(plan, scene);
    return scene;
}
