/* Runs one input through a target, with little memory and no files but its own. It stands in for status.c. */
#define _POSIX_C_SOURCE 200809L
#include "fuzz/harness.h"

#include "apps/cli/commands.h"
#include "apps/cli/scene.h"
#include "lib/os/memory_budget.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MEMORY = 1000000, MAX_FILES = 8, MAX_WORDS = 64, PATH_CAPACITY = 512 };

static char folder[PATH_CAPACITY], files[MAX_FILES][2 * PATH_CAPACITY];
static size_t file_count;

void report_bug(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bug: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void expect_reason(const Failure *failure) {
    const size_t length = strlen(failure->message);
    EXPECT(length > 0 && failure->message[length - 1] != ' ', "a refusal gives no reason: \"%s\"",
           failure->message);
    EXPECT(failure->kind == FAILURE_BAD_INPUT ||
               (failure->kind == FAILURE_SYSTEM && strstr(failure->message, "memory")),
           "bad input has the status %d: %s", (int)failure->kind, failure->message);
}

void notice(const char *format, ...) {
    char text[sizeof(Failure)];
    va_list arguments;
    va_start(arguments, format);
    EXPECT(vsnprintf(text, sizeof text, format, arguments) > 0, "a notice is empty");
    va_end(arguments);
}

int exit_status(bool ok, const Failure *failure) {
    report_bug("a target performed a whole command, which %s", ok ? "went well" : failure->message);
}

static void remove_folder(void) { rmdir(folder); }

const char *scratch_folder(void) {
    if (folder[0]) return folder;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/volery-fuzz-XXXXXX", parent && *parent ? parent : "/tmp");
    EXPECT(mkdtemp(folder) && atexit(remove_folder) == 0, "cannot make %s", folder);
    return folder;
}

const char *scratch_file(const char *name, const void *bytes, size_t size) {
    EXPECT(file_count < MAX_FILES, "too many files");
    char *path = files[file_count++];
    snprintf(path, sizeof files[0], "%s/%s", scratch_folder(), name);
    FILE *stream = fopen(path, "wb");
    EXPECT(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0, "cannot write %s", path);
    return path;
}

bool parse_words(Options *options, const char *command, char *words, char separator, Failure *failure) {
    char *arguments[MAX_WORDS + 1] = {"volery", (char *)command};
    int count = command ? 2 : 1;
    while (words && *words && count < MAX_WORDS) {
        arguments[count++] = words;
        words = strchr(words, separator);
        if (words) *words++ = '\0';
    }
    const bool understood = options_parse(options, count, arguments, failure);
    if (scene_file(options)) options->scene = NULL;
    options->start = options->yardstick = options->output = options->save = NULL;
    options->measures = options->tracks = NULL;
    options->correlation = options->anisotropy = options->turn_delay = NULL;
    options->files.count = 0;
    options->threads = 1;
    return understood;
}

bool parse_first_line(Options *options, const char *command, char **input, size_t *size, Failure *failure) {
    char *line = *input, *end = strchr(line, '\n');
    if (!end || strncmp(line, "--", 2) != 0) return parse_words(options, command, NULL, ' ', failure);
    *end = '\0';
    *input = end + 1;
    *size -= (size_t)(*input - line);
    return parse_words(options, command, line, ' ', failure);
}

const Target *target_named(const char *name) {
    static const Target *const targets[] = {&scene_target, &link_target,  &options_target, &checkpoint_target,
                                            &asset_target, &start_target, &tracks_target,  &pickle_target,
                                            &npz_target,   &date_target,  &points_target,  NULL};
    for (const Target *const *target = targets; *target; target++)
        if (strcmp((*target)->name, name) == 0) return *target;
    report_bug("there is no target \"%s\"", name);
}

/* Even an empty world takes memory for each core, and a trial has up to three worlds. */
static void limit_memory(void) {
    static bool limited;
    if (limited) return;
    limited = true;
    Budget *budget = memory_budget();
    volery_scene *scene = volery_scene_create(budget_allocator());
    volery_world *world = NULL;
    EXPECT(scene && volery_scene_set_number(scene, "count", 0, NULL) == VOLERY_OK &&
               volery_create(scene, &world, NULL) == VOLERY_OK,
           "cannot make an empty world");
    budget->limit = MEMORY + 3 * budget->used;
    volery_destroy(world);
    volery_scene_destroy(scene);
}

bool target_try(const Target *target, const uint8_t *bytes, size_t size, Failure *failure) {
    char *input = calloc(size + 1, 1);
    EXPECT(input, "out of memory");
    limit_memory();
    memory_budget()->exceeded = false;
    *failure = (Failure){0};
    const bool accepted = target->take(memcpy(input, bytes, size), size, failure);
    if (!accepted) expect_reason(failure);
    EXPECT(memory_budget()->used == 0, "the library kept %zu bytes", (size_t)memory_budget()->used);
    while (file_count > 0) remove(files[--file_count]);
    free(input);
    return accepted;
}
