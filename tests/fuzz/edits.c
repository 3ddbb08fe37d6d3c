/* Draws keys, values and options from the tables, and puts them where they may stand. */
#include "fuzz/edits.h"

#include "apps/cli/usage.h"
#include "lib/import/formats.h"
#include "volery/tables.h"

#include <stdarg.h>
#include <string.h>

static const char column_names[] =
    "x|y|z|vx|vy|vz|id|species|frame|time|t|step|score|likelihood|missing|node|track|frame_idx|x1|y1|z1|a.x|"
    "a.y|a.score|X#wcentroid (cm)|Y#wcentroid "
    "(cm)|TRACK_ID|POSITION_X|POSITION_Z|POSITION_T|coords|bodyparts|lon|lat|lon1|lat1|date|ms|visible|"
    "sensor-type";

static const char cells[] =
    "|NA|nan|inf|-inf|predator|a|b|\"|\"a,b\"|\"\"|1,5|1.000,5|1 "
    "000|12:00:01|2020-03-01T23:59:59+01|13/01/20|9.5S|#|sep=;|(cm)|\xef\xbb\xbf|"
    "\xe2\x88\x92"
    "1|\xc2\xa0|\xff|<b>|=1|%00|%ff|pbc=\"T T T\"|Lattice=\"9 0 0 0 9 0 0 0 9\"|dimensions=2|step=7|time=2";

Phrase phrase(const char *format, ...) {
    Phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

size_t random_below(Mutation *mutation, size_t count) {
    mutation->rng = mutation->rng * 6364136223846793005U + 1442695040888963407U;
    return count > 0 ? (size_t)(mutation->rng >> 33) % count : 0;
}

Phrase one_of(Mutation *mutation, const char *choices) {
    size_t count = 1;
    for (const char *letter = choices; *letter; letter++) count += *letter == '|';
    for (size_t skipped = random_below(mutation, count); skipped > 0 && *choices; choices++)
        skipped -= *choices == '|';
    return phrase("%.*s", (int)strcspn(choices, "|"), choices);
}

Phrase edge_case_number(Mutation *mutation) {
    const char *sign = random_below(mutation, 5) ? "" : "-";
    if (random_below(mutation, 3) == 0) return phrase("%s1e%d", sign, (int)random_below(mutation, 66) - 45);
    return phrase("%s%s", sign,
                  one_of(mutation,
                         "0|0|1|1|2|3|0.5|5|64|180|360|600|800|1e-6|1e6|1e9|1e14|16777217|2147483648|"
                         "4294967294|4294967295|9007199254740991|9223372036854775807|3.4e38|1e-160|"
                         "1e160|1e-308|5e-324|1.7e308")
                      .text);
}

static Phrase number_within(Mutation *mutation, const volery_parameter *row) {
    const double span = row->slider_maximum - row->slider_minimum;
    const double usual = row->slider_minimum + span * (double)random_below(mutation, 9) / 8;
    switch (random_below(mutation, 6)) {
    case 0: return phrase("%.17g", row->minimum);
    case 1: return phrase("%.17g", row->maximum);
    case 2: return edge_case_number(mutation);
    case 3: return phrase("%zu", random_below(mutation, 4));
    default: return phrase(row->type == VOLERY_TYPE_INTEGER ? "%.0f" : "%g", usual);
    }
}

static Phrase any_points(Mutation *mutation) {
    if (random_below(mutation, 2))
        return one_of(mutation, "[]|[[0,1]]|[[0,1],[1,0]]|[[1,1,1],[1,1,1]]|[[.5,1.],[+1,0]]");
    const Phrase first = edge_case_number(mutation), second = edge_case_number(mutation);
    return phrase("[[0,%s],[%s,1],[1,%s]]", first.text, second.text, first.text);
}

void choose_value(Mutation *mutation, Assignment *assignment) {
    const volery_parameter *row = volery_parameter_find(assignment->key);
    Phrase *value = &assignment->value;
    *value = phrase("null");
    assignment->is_text = false;
    if (!row || random_below(mutation, 16) == 0) return;
    assignment->is_text =
        row->type == VOLERY_TYPE_CHOICE || row->type == VOLERY_TYPE_COLOR || row->type == VOLERY_TYPE_TEXT;
    switch (row->type) {
    case VOLERY_TYPE_BOOLEAN: *value = one_of(mutation, "true|false"); break;
    case VOLERY_TYPE_CHOICE: *value = one_of(mutation, row->choices); break;
    case VOLERY_TYPE_COLOR: *value = one_of(mutation, "#000|#ffffff|#3Fa7ff"); break;
    case VOLERY_TYPE_TEXT:
        *value = one_of(mutation, "a|b|a,b|0|1|0,1||predator|null|count|dt|\xc3\xa9");
        break;
    case VOLERY_TYPE_FILE: break;
    case VOLERY_TYPE_POINTS: *value = any_points(mutation); break;
    case VOLERY_TYPE_LIST: *value = one_of(mutation, "0|1|2|[]|[{}]|[{},{}]"); break;
    default: *value = number_within(mutation, row);
    }
}

Assignment any_assignment(Mutation *mutation) {
    static size_t rows;
    while (volery_parameter_at(rows)) rows++;
    const volery_parameter *row = volery_parameter_at(random_below(mutation, rows));
    const bool own = row->flags & VOLERY_FLAG_PER_SPECIES && random_below(mutation, 4) == 0;
    Assignment assignment;
    snprintf(assignment.key, sizeof assignment.key, "%s%s", own ? "species.#." : "", row->key);
    char *index = strchr(assignment.key, '#');
    if (index) *index = "0001"[random_below(mutation, 4)];
    choose_value(mutation, &assignment);
    return assignment;
}

static Phrase text_for(Mutation *mutation, const char *option) {
    const Phrase first = edge_case_number(mutation), second = edge_case_number(mutation);
    if (strcmp(option, "--layout") == 0) {
        size_t layouts = 0;
        while (track_layout_name(layouts)) layouts++;
        return phrase("%s", track_layout_name(random_below(mutation, layouts)));
    }
    if (strcmp(option, "--measure") == 0) {
        const volery_parameter *row = volery_optional_measure_at(random_below(mutation, 8));
        return phrase("%s", row ? row->key : "state,rotation");
    }
    if (strcmp(option, "--columns") == 0) {
        const Phrase role = one_of(mutation, "x|y|z|vx|vy|vz|id|frame|time|species|part|confidence|missing");
        return phrase("%s=%s", role.text,
                      one_of(mutation, random_below(mutation, 2) ? "none|1|2|3|5" : column_names).text);
    }
    if (random_below(mutation, 2))
        return one_of(mutation, "0-2|1-|0,1,a|a|8x6|9x9x9|hunting|two-species|scalar");
    return phrase("%s%s%s", first.text, one_of(mutation, "-|x|,").text, second.text);
}

static Phrase values_for(Mutation *mutation, OptionKind kind) {
    Assignment first = any_assignment(mutation), second = first;
    if (kind == OPTION_SET) return phrase("%s=%s", first.key, first.value.text);
    choose_value(mutation, &second);
    if (random_below(mutation, 2)) return phrase("%s=%s,%s", first.key, first.value.text, second.value.text);
    return phrase("%s=%s:%s:%zu", first.key, first.value.text, second.value.text,
                  1 + random_below(mutation, 4));
}

Phrase any_option(Mutation *mutation, unsigned commands) {
    size_t rows = 1;
    while (option_table[rows].name) rows++;
    const Option *option = &option_table[random_below(mutation, rows)];
    const bool wants_key = random_below(mutation, 3) == 0;
    while (!(option->commands & commands) ||
           (wants_key && option->kind != OPTION_SET && option->kind != OPTION_TEXTS))
        option = &option_table[random_below(mutation, rows)];
    const volery_parameter range = {.type = VOLERY_TYPE_INTEGER,
                                    .minimum = option->minimum,
                                    .maximum = option->maximum,
                                    .slider_minimum = 1,
                                    .slider_maximum = 9};
    switch (option->kind) {
    case OPTION_FLAG: return phrase("%s", option->name);
    case OPTION_SET:
    case OPTION_TEXTS: return phrase("%s=%s", option->name, values_for(mutation, option->kind).text);
    case OPTION_INTEGER:
    case OPTION_NUMBER:
    case OPTION_SHORTHAND: return phrase("%s=%s", option->name, number_within(mutation, &range).text);
    default: return phrase("%s=%s", option->name, text_for(mutation, option->name).text);
    }
}

void splice(Mutation *mutation, size_t start, size_t length, const void *bytes, size_t size) {
    if (mutation->size - length + size > mutation->capacity) return;
    memmove(mutation->bytes + start + size, mutation->bytes + start + length,
            mutation->size - start - length);
    memmove(mutation->bytes + start, bytes, size);
    mutation->size = mutation->size - length + size;
}

/* How many bytes from `start` on are among the `letters`, or with `among` false are not. */
static size_t span(const Mutation *mutation, size_t start, const char *letters, bool among) {
    size_t end = start;
    while (end < mutation->size && (mutation->bytes[end] && strchr(letters, mutation->bytes[end])) == among)
        end++;
    return end - start;
}

size_t place_after(Mutation *mutation, char mark) {
    for (size_t i = 0, first = random_below(mutation, mutation->size); i < mutation->size; i++)
        if (mutation->bytes[(first + i) % mutation->size] == mark) return (first + i) % mutation->size + 1;
    return 0;
}

void insert_at(Mutation *mutation, size_t place, Phrase inserted) {
    splice(mutation, place, 0, inserted.text, strlen(inserted.text));
}

static void change_number(Mutation *mutation) {
    static const char letters[] = "0123456789.e-";
    size_t start = random_below(mutation, mutation->size);
    start += span(mutation, start, "0123456789", false);
    while (start > 0 && span(mutation, start - 1, "0123456789.-", true) > 0) start--;
    const Phrase number = edge_case_number(mutation);
    splice(mutation, start, span(mutation, start, letters, true), number.text, strlen(number.text));
}

void mutate_item(Mutation *mutation, char mark) {
    const size_t start = place_after(mutation, mark);
    const char *end = memchr(mutation->bytes + start, mark, mutation->size - start);
    const size_t length = end ? (size_t)(end + 1 - mutation->bytes) - start : 0;
    switch (random_below(mutation, 5)) {
    case 0: splice(mutation, start, length, "", 0); break;
    case 1: splice(mutation, start + length, 0, mutation->bytes + start, length); break;
    default: change_number(mutation);
    }
}

static Phrase json_value(const Assignment *assignment) {
    return phrase(assignment->is_text ? "\"%s\"" : "%s", assignment->value.text);
}

/* A scene may give a key with its dots, so any key can stand first. */
void mutate_json(Mutation *mutation) {
    const Assignment assignment = any_assignment(mutation);
    const size_t start = mutation->size > 0, command = random_below(mutation, 3),
                 step = random_below(mutation, 3);
    switch (random_below(mutation, 8)) {
    case 0:
    case 1: mutate_item(mutation, ','); break;
    case 2:
        insert_at(mutation, start,
                  phrase("\"timeline.%zu\":{\"step\":%zu,\"key\":\"%s\",\"value\":%s%s},", command, step,
                         assignment.key, json_value(&assignment).text,
                         random_below(mutation, 3) ? "" : ",\"over\":2"));
        break;
    default: insert_at(mutation, start, phrase("\"%s\":%s,", assignment.key, json_value(&assignment).text));
    }
}

void mutate_table(Mutation *mutation, unsigned commands) {
    const size_t choice = random_below(mutation, 8);
    if (choice < 2) {
        const bool has_options = mutation->size > 2 && memcmp(mutation->bytes, "--", 2) == 0;
        insert_at(mutation, 0, phrase("%s%c", any_option(mutation, commands).text, has_options ? ' ' : '\n'));
    } else if (choice < 4) {
        const size_t start = place_after(mutation, ",,,\n ;"[random_below(mutation, 6)]);
        const Phrase cell = one_of(mutation, choice == 2 ? column_names : cells);
        splice(mutation, start, span(mutation, start, ",;\t\n ", false), cell.text, strlen(cell.text));
    } else {
        mutate_item(mutation, '\n');
    }
}
