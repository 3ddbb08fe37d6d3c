/* What the command line asked for, parsed and checked. The texts point into argv. */
#ifndef VOLERY_CLI_OPTIONS_H
#define VOLERY_CLI_OPTIONS_H

#include "lib/export/measures.h"
#include "lib/import/track_table.h"
#include "lib/os/failure.h"
#include "lib/scene/link.h"

/* The value of a numeric option that was not given. Each command has its own default. */
#define NOT_GIVEN (-1)

/* One --set, or a shorthand for one. */
typedef struct Setting {
    char key[128];
    const char *value;
    const char *option; /* "--set", "--seed" or "--count", to name in an error */
    size_t index;       /* in the order typed */
} Setting;

typedef struct Size {
    int width, height; /* NOT_GIVEN, or from 1 up */
} Size;

typedef struct Texts {
    const char **texts;
    size_t count;
} Texts;

typedef struct Options {
    const struct Command *command; /* NULL for `volery --help` and `volery --version` */
    const char *scene;             /* texts are NULL when not given */
    const char *program;
    Link link; /* what SCENE held, if it was a link */
    Setting *settings;
    size_t setting_count;
    const char *start;
    int64_t steps, threads;
    const char *simd, *device;
    bool json, help, version;

    /* run */
    const char *measures, *tracks, *save;
    const char *correlation, *anisotropy, *turn_delay;
    int64_t every, checkpoint_every;
    int64_t warmup;
    const char *measure;
    OptionalMeasures request; /* what --measure names */

    /* render */
    const char *output;
    int64_t frames, steps_per_frame;
    double fps;
    Size size;

    /* sweep */
    Texts vary;
    const char *points;
    bool ramp;

    /* fit */
    Texts scenes, free;
    const char *models;
    double noise;    /* or NOT_GIVEN */
    int64_t flights; /* or 0 */

    /* tracks, for analyze, fit, render and --start; here 0 is not given */
    Texts files;
    const char *tracks_option; /* the name of a given option that has OPTION_READS_TRACKS */
    ReadOptions reading;
    double tracks_fps, scale;
    int64_t fill, smooth;
    const char *torus, *walls, *animals;
    int64_t start_frame; /* or NOT_GIVEN */

    /* params */
    bool schema, markdown;

    /* bench */
    const char *bench_case, *yardstick;
    int64_t repeats;
} Options;

/* Whether or not it succeeds, call options_free afterwards. */
bool options_parse(Options *options, int argc, char **argv, Failure *failure);
void options_free(Options *options);

/* The value that the command line gives to a key, or NULL. */
const char *options_setting(const Options *options, const char *key);

static inline int64_t given_or(int64_t value, int64_t fallback) {
    return value == NOT_GIVEN ? fallback : value;
}

/* The steps that a link asks for, which are flown before those of --steps. */
static inline uint64_t link_steps(const Options *options) {
    return options->link.step > 0 ? (uint64_t)options->link.step : 0;
}

/* --steps, whose default is 0 after a link's step. */
static inline uint64_t steps_or(const Options *options, int64_t fallback) {
    return (uint64_t)given_or(options->steps, options->link.step == LINK_HAS_NO_STEP ? fallback : 0);
}

#endif
