/* Parses the command line using the tables of commands and options. */
#include "apps/cli/options.h"

#include "apps/cli/measure_option.h"
#include "apps/cli/option_hints.h"
#include "apps/cli/usage.h"
#include "lib/os/memory_budget.h"
#include "lib/text/spelling_hint.h"
#include "volery/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    Options *options;
    char **next;        /* the arguments that are left, up to a NULL */
    const char **given; /* the value of each row of the option table so far */
    Failure *failure;
} Parser;

static bool matches(const char *name, const char *typed) { return name && strcmp(name, typed) == 0; }

static bool select_command(Options *options, const char *typed, Failure *failure) {
    SpellingHint spelling = {.typed = typed};
    for (const Command *command = command_table; command->name; command++) {
        if (matches(command->name, typed)) options->command = command;
        spelling_hint_add(&spelling, command->name);
    }
    return options->command ||
           REFUSE(failure, "unknown command \"%s\" (%s)", typed, spelling_hint_text(&spelling));
}

static bool refuse_option(const Command *command, const char *typed, bool known_elsewhere, Failure *failure) {
    if (!command)
        return REFUSE(failure, "expected a command before \"%s\", as in `volery run`; see `volery --help`",
                      typed);
    const char *hint = hint_for_option(command->bit, typed);
    if (hint) return REFUSE(failure, "%s is not an option of `volery %s`; %s", typed, command->name, hint);
    if (known_elsewhere)
        return REFUSE(failure, "%s is not an option of `volery %s`; see `volery %s --help`", typed,
                      command->name, command->name);
    SpellingHint spelling = {.typed = typed};
    for (const Option *option = option_table; option->name; option++)
        if (option->commands & command->bit) spelling_hint_add(&spelling, option->name);
    const char *key = typed + strspn(typed, "-");
    if (!volery_parameter_find(key)) key = spelling.nearest ? NULL : hint_for_key(command->bit, key);
    if (key && strncmp(typed, "--", 2) == 0)
        return REFUSE(failure, "unknown option \"%s\" (did you mean \"--set %s=VALUE\"?)", typed, key);
    return REFUSE(failure, "unknown option \"%s\" (%s)", typed, spelling_hint_text(&spelling));
}

static const Option *find_option(const Command *command, const char *typed, Failure *failure) {
    bool known_elsewhere = false;
    for (const Option *option = option_table; option->name; option++) {
        if (!matches(option->name, typed) && !matches(option->short_name, typed)) continue;
        if (option->commands & (command ? command->bit : NO_COMMAND)) return option;
        known_elsewhere = true;
    }
    refuse_option(command, typed, known_elsewhere, failure);
    return NULL;
}

/* Reads a number in the option's range from the first `length` bytes of `text`. */
static bool read_number(const Option *option, const char *text, size_t length, double *number) {
    char *end = NULL;
    char digits[64];
    if (length >= sizeof digits || strspn(text, "0123456789.eE+-") < length) return false;
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    *number = strtod(digits, &end);
    return length > 0 && !*end && *number >= option->minimum && *number <= option->maximum &&
           (option->kind == OPTION_NUMBER || *number == floor(*number));
}

static bool store_number(const Option *option, const char *text, void *field, Failure *failure) {
    double number = 0;
    bool integer = option->kind == OPTION_INTEGER;
    if (!read_number(option, text, strlen(text), &number))
        return REFUSE(failure, "%s must be a %snumber from %.15g to %.15g, not \"%s\"", option->name,
                      integer ? "whole " : "", option->minimum, option->maximum, text);
    if (integer)
        *(int64_t *)field = (int64_t)number;
    else
        *(double *)field = number;
    return true;
}

static bool store_size(const Option *option, const char *text, Size *size, Failure *failure) {
    if (hint_for_size(text))
        return REFUSE(failure, "%s takes pixels, not \"%s\" (did you mean \"%s\"?)", option->name, text,
                      hint_for_size(text));
    size_t cross = strcspn(text, "xX");
    double width = 0, height = 0;
    if (!text[cross] || !read_number(option, text, cross, &width) ||
        !read_number(option, text + cross + 1, strlen(text + cross + 1), &height))
        return REFUSE(failure, "%s must be like 800x600, with each side from %g to %g, not \"%s\"",
                      option->name, option->minimum, option->maximum, text);
    *size = (Size){(int)width, (int)height};
    return true;
}

static bool add_setting(Options *options, const Option *option, const char *text, Failure *failure) {
    Setting setting = {.value = text, .option = option->name};
    const char *key = option->name + strlen("--");
    size_t length = strlen(key);
    if (option->kind == OPTION_SET) {
        key = text;
        length = strcspn(text, "=");
        if (length == 0 || !text[length] || length >= sizeof setting.key)
            return REFUSE(failure, "--set takes KEY=VALUE, as in vision.radius=40, not \"%.200s\"", text);
        setting.value = text + length + 1;
    }
    memcpy(setting.key, key, length);
    setting.index = options->setting_count;
    options->settings[options->setting_count++] = setting;
    return true;
}

static bool store(Parser *parser, const Option *option, const char *text) {
    Failure *failure = parser->failure;
    if (option->kind == OPTION_SET || option->kind == OPTION_SHORTHAND)
        return add_setting(parser->options, option, text, failure);
    if (option->kind == OPTION_TEXTS) {
        Texts *list = (Texts *)((char *)parser->options + option->offset);
        list->texts[list->count++] = text;
        return true;
    }
    const char **given = &parser->given[option - option_table];
    if (*given && !matches(*given, text))
        return REFUSE(failure, "%s is given twice, as \"%s\" and as \"%s\"; give it once", option->name,
                      *given, text);
    *given = text;
    if (!text[0]) return REFUSE(failure, "%s needs a value: %s", option->name, option->value_name);
    void *field = (char *)parser->options + option->offset;
    if (option->flags & OPTION_READS_TRACKS) parser->options->tracks_option = option->name;
    if (option->kind == OPTION_INTEGER || option->kind == OPTION_NUMBER)
        return store_number(option, text, field, failure);
    if (option->kind == OPTION_SIZE) return store_size(option, text, field, failure);
    *(const char **)field = text;
    return true;
}

/* Whether an argument is itself an option, so that the one before it lacks its value. */
static bool is_long_option(const char *argument) {
    for (const Option *option = option_table; option->name; option++)
        if (matches(option->name, argument)) return true;
    return false;
}

static bool parse_option(Parser *parser, const char *argument) {
    char name[64];
    int length = (int)strcspn(argument, "=");
    snprintf(name, sizeof name, "%.*s", length, argument);
    const Option *option = find_option(parser->options->command, name, parser->failure);
    if (!option) return false;
    if (option->kind == OPTION_FLAG) {
        *(bool *)((char *)parser->options + option->offset) = true;
        return !argument[length] || REFUSE(parser->failure, "%s takes no value", name);
    }
    if (argument[length]) return store(parser, option, argument + length + 1);
    return store(parser, option, *parser->next && !is_long_option(*parser->next) ? *parser->next++ : "");
}

static bool parse_positional(Options *options, const char *word, Failure *failure) {
    if (!options->command && strcmp(word, "help") == 0) {
        options->help = true;
        return true;
    }
    if (!options->command) return select_command(options, word, failure);
    if (options->command->bit & (ANALYZE | FIT)) {
        options->files.texts[options->files.count++] = word;
        return true;
    }
    if (!options->command->takes_scene || options->scene)
        return REFUSE(failure, "unexpected \"%s\": `volery %s` takes %s SCENE%s", word,
                      options->command->name, options->scene ? "one" : "no",
                      strchr(word, '=') ? "; put --set before KEY=VALUE" : "");
    options->scene = word;
    return true;
}

static bool parse_arguments(Parser *parser) {
    bool only_positional = false;
    while (*parser->next) {
        const char *argument = *parser->next++;
        if (only_positional || argument[0] != '-' || !argument[1]) {
            if (!parse_positional(parser->options, argument, parser->failure)) return false;
        } else if (strcmp(argument, "--") == 0) {
            only_positional = true;
        } else if (!parse_option(parser, argument)) {
            return false;
        }
    }
    return true;
}

static int compare_settings(const void *first, const void *second) {
    const Setting *one = first, *other = second;
    int by_key = strcmp(one->key, other->key);
    return by_key ? by_key : (one->index > other->index) - (one->index < other->index);
}

/* Sorting by key replaces a list before its records are set, in whatever order they were typed. */
static bool sort_settings(Options *options, Failure *failure) {
    Setting *settings = options->settings;
    qsort(settings, options->setting_count, sizeof *settings, compare_settings);
    size_t kept = 0;
    for (size_t i = 0; i < options->setting_count; i++) {
        if (kept == 0 || !matches(settings[kept - 1].key, settings[i].key))
            settings[kept++] = settings[i];
        else if (!matches(settings[kept - 1].value, settings[i].value))
            return REFUSE(failure, "%s is set twice, to \"%s\" and to \"%s\"; give it once", settings[i].key,
                          settings[kept - 1].value, settings[i].value);
    }
    options->setting_count = kept;
    return true;
}

bool options_parse(Options *options, int argc, char **argv, Failure *failure) {
    *options = (Options){
        .settings = calloc((size_t)argc + 1, sizeof(Setting)),
        .vary = {.texts = calloc((size_t)argc + 1, sizeof(char *))},
        .files = {.texts = calloc((size_t)argc + 1, sizeof(char *))},
        .scenes = {.texts = calloc((size_t)argc + 1, sizeof(char *))},
        .free = {.texts = calloc((size_t)argc + 1, sizeof(char *))},
        .noise = NOT_GIVEN,
        .reading = {.memory_limit = memory_budget()->limit},
        .start_frame = NOT_GIVEN,
        .program = argv[0],
        .link = {.step = LINK_HAS_NO_STEP},
        .steps = NOT_GIVEN,
        .threads = NOT_GIVEN,
        .warmup = NOT_GIVEN,
        .every = NOT_GIVEN,
        .checkpoint_every = NOT_GIVEN,
        .frames = NOT_GIVEN,
        .steps_per_frame = NOT_GIVEN,
        .fps = NOT_GIVEN,
        .size = {NOT_GIVEN, NOT_GIVEN},
        .repeats = NOT_GIVEN,
    };
    size_t rows = 1;
    while (option_table[rows].name) rows++;
    Parser parser = {options, argv + (argc > 0 ? 1 : 0), calloc(rows, sizeof(char *)), failure};
    bool ok = options->settings && options->vary.texts && options->files.texts && options->scenes.texts &&
                      options->free.texts && parser.given
                  ? parse_arguments(&parser)
                  : OUT_OF_MEMORY(failure);
    free(parser.given);
    return ok && sort_settings(options, failure) && check_measure_mixup(options, failure) &&
           parse_measure_option(options, failure);
}

void options_free(Options *options) {
    link_free(&options->link);
    free(options->settings);
    options->settings = NULL;
    free(options->vary.texts);
    options->vary.texts = NULL;
    free(options->files.texts);
    options->files.texts = NULL;
    free(options->scenes.texts);
    options->scenes.texts = NULL;
    free(options->free.texts);
    options->free.texts = NULL;
}

static int compare_with_key(const void *key, const void *setting) {
    return strcmp(key, ((const Setting *)setting)->key);
}

const char *options_setting(const Options *options, const char *key) {
    if (options->setting_count == 0) return NULL;
    const Setting *found =
        bsearch(key, options->settings, options->setting_count, sizeof *found, compare_with_key);
    return found ? found->value : NULL;
}
