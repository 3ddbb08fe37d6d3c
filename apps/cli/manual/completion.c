/* Prints the tables as a shell function, `_volery_table QUERY`, which leaves its rows in `reply`.
 *
 *   commands volery, commands volery-mpi, scenes, keys     NAME
 *   names OPTION, choices KEY                              NAME
 *   operand COMMAND                                        KIND
 *   options COMMAND                                        NAME:KIND:VALUE_NAME
 *
 * For zsh, a row may end with a colon and a description. */
#include "apps/cli/bench/bench.h"
#include "apps/cli/manual/manual.h"
#include "apps/cli/usage.h"
#include "lib/import/formats.h"
#include "volery/tables.h"

#include <string.h>

enum { NAME_CAPACITY = 200 };

static bool with_descriptions;

static void begin_case(const char *query, const char *subject) {
    printf("    '%s%s') reply=(", query, subject);
}

static void end_case(void) { puts("\n    ) ;;"); }

static void print_row(const char *name, const char *description) {
    printf("\n        '%s", name);
    if (with_descriptions && description) {
        putchar(':');
        for (; *description; description++) {
            if (*description == '\'') fputs("'\\'", stdout);
            if (*description != '`') putchar(*description);
        }
    }
    putchar('\'');
}

static void print_commands(const char *program, unsigned commands) {
    begin_case("commands ", program);
    for (const Command *command = command_table; command->name; command++)
        if (command->bit & commands) print_row(command->name, command->summary);
    end_case();
}

static void print_simd_names(void) {
    print_row("auto", NULL);
    /* The library lists only those that the build machine can run. */
#define SET(name) print_row(#name, NULL);
#include "built_sets.def"
#undef SET
}

static void print_devices(void) {
    print_row("cpu", NULL);
    print_row("gpu", "the best GPU");
    print_row("opencl", "the best OpenCL device of any type");
}

static void print_layouts(void) {
    for (size_t i = 0; track_layout_name(i); i++) print_row(track_layout_name(i), NULL);
}

static void print_cases(void) {
    for (const BenchCase *row = bench_cases; row->name; row++) print_row(row->name, row->summary);
    print_row("all", "every case");
}

static void print_optional_measures(void) {
    const volery_parameter *row = NULL;
    for (size_t i = 0; (row = volery_optional_measure_at(i)); i++) print_row(row->key, row->label);
}

/* The options that take one name from a table, or several with commas between. */
static const struct {
    const char *option, *kind;
    void (*print)(void);
} name_options[] = {{"--simd", "name", print_simd_names},
                    {"--device", "name", print_devices},
                    {"--layout", "name", print_layouts},
                    {"--case", "names", print_cases},
                    {"--measure", "names", print_optional_measures}};

enum { NAME_OPTION_COUNT = sizeof name_options / sizeof *name_options };

static const char *kind_of(const Option *option) {
    if (option->kind == OPTION_FLAG) return "flag";
    if (option->kind == OPTION_INPUT || option->kind == OPTION_OUTPUT) return "file";
    if (option->kind == OPTION_SET) return "setting";
    if (strcmp(option->value_name, "KEY=VALUES") == 0) return "settings";
    if (strcmp(option->value_name, "DIR") == 0) return "folder";
    if (strcmp(option->value_name, "SCENE") == 0) return "scene";
    for (size_t i = 0; i < NAME_OPTION_COUNT; i++)
        if (strcmp(option->name, name_options[i].option) == 0) return name_options[i].kind;
    return "text";
}

static void print_option(const char *name, const Option *option) {
    char row[NAME_CAPACITY];
    snprintf(row, sizeof row, "%s:%s:%s", name, kind_of(option),
             option->value_name ? option->value_name : "");
    print_row(row, option->help);
}

static void print_options(const char *command, unsigned bit) {
    begin_case("options ", command);
    for (const Option *option = option_table; option->name; option++) {
        if (!(option->commands & bit)) continue;
        print_option(option->name, option);
        if (option->short_name) print_option(option->short_name, option);
    }
    end_case();
}

static void print_operand(const Command *command) {
    if (!command->arguments[0]) return;
    begin_case("operand ", command->name);
    print_row(command->takes_scene ? "scene" : "file", NULL);
    end_case();
}

static void print_key(const char *key, const volery_parameter *parameter) {
    print_row(key, parameter->label);
}

static void print_choices(const char *key, const volery_parameter *parameter) {
    const char *choices = parameter->type == VOLERY_TYPE_BOOLEAN ? "true|false" : parameter->choices;
    if (!choices) return;
    begin_case("choices ", key);
    for (; *choices; choices++) putchar(*choices == '|' ? ' ' : *choices);
    puts(") ;;");
}

static void each_key(void (*print)(const char *key, const volery_parameter *parameter)) {
    const volery_parameter *parameter = NULL;
    for (size_t i = 0; (parameter = volery_parameter_at(i)); i++) {
        print(parameter->key, parameter);
        char own[NAME_CAPACITY];
        snprintf(own, sizeof own, "species.#.%s", parameter->key);
        if (parameter->flags & VOLERY_FLAG_PER_SPECIES) print(own, parameter);
    }
}

static void print_table(void) {
    puts("_volery_table() {\n    reply=()\n    case $1 in");
    print_commands("volery", ~0U);
    print_commands("volery-mpi", RUN | SWEEP);
    print_options("", NO_COMMAND);
    for (const Command *command = command_table; command->name; command++) {
        print_options(command->name, command->bit);
        print_operand(command);
    }
    for (size_t i = 0; i < NAME_OPTION_COUNT; i++) {
        begin_case("names ", name_options[i].option);
        name_options[i].print();
        end_case();
    }
    begin_case("scenes", "");
    each_scene("title", print_row);
    end_case();
    begin_case("keys", "");
    each_key(print_key);
    end_case();
    each_key(print_choices);
    puts("    esac\n}");
}

void print_bash_table(void) {
    with_descriptions = false;
    print_table();
}

void print_zsh_table(void) {
    with_descriptions = true;
    print_table();
}
