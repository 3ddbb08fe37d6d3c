/* What the fuzz targets share: their table, the checks that end a run, and a folder for an input's files. */
#ifndef VOLERY_TESTS_FUZZ_HARNESS_H
#define VOLERY_TESTS_FUZZ_HARNESS_H

#include "apps/cli/options.h"
#include "fuzz/edits.h"

typedef struct Target {
    const char *name;
    /* Reads an input, which it may change and which has a zero byte after it, and uses what it describes.
     * False, with a failure, if it is refused. */
    bool (*take)(char *input, size_t size, Failure *failure);
    /* A syntax-aware mutation, which random ones would seldom find. */
    void (*mutate)(Mutation *mutation);
} Target;

extern const Target scene_target, link_target, options_target, checkpoint_target, asset_target, start_target,
    tracks_target, date_target, pickle_target, npz_target, points_target;

/* Ends the program if there is no such target. */
const Target *target_named(const char *name);

/* Whether the input was accepted. A bug ends the program. */
bool target_try(const Target *target, const uint8_t *bytes, size_t size, Failure *failure);

_Noreturn void report_bug(const char *format, ...) PRINTF_LIKE(1);
#define EXPECT(condition, ...) ((condition) ? (void)0 : report_bug(__VA_ARGS__))

/* A rejection must have a message, and must blame the input unless memory ran out. */
void expect_reason(const Failure *failure);

/* A folder that is emptied after each input, and a file written in it. Both paths last until then. */
const char *scratch_folder(void);
const char *scratch_file(const char *name, const void *bytes, size_t size);

/* Parses `words`, which are separated by `separator`, after `volery COMMAND`; with a NULL `command` that is
 * the first word. Every file that they name is then cleared. Call options_free afterwards in any case. */
bool parse_words(Options *options, const char *command, char *words, char separator, Failure *failure);

/* The same for the first line of an input, if that begins with "--". The input then begins after it. */
bool parse_first_line(Options *options, const char *command, char **input, size_t *size, Failure *failure);

#endif
