/* The tables of commands and options, which drive both parsing and help. */
#ifndef VOLERY_CLI_USAGE_H
#define VOLERY_CLI_USAGE_H

#include "apps/cli/options.h"

enum {
    RUN = 1 << 0,
    RENDER = 1 << 1,
    SCENES = 1 << 2,
    PARAMS = 1 << 3,
    BENCH = 1 << 4,
    EXPLORE = 1 << 5,
    VIEW = 1 << 6,
    SWEEP = 1 << 7,
    ANALYZE = 1 << 8,
    FIT = 1 << 9,
    DEVICES = 1 << 10,
    NO_COMMAND = 1 << 11
};

typedef struct Example {
    const char *purpose, *line;
} Example;

typedef struct Command {
    const char *name; /* NULL ends the table */
    unsigned bit;
    bool takes_scene;
    int (*execute)(const Options *options);
    const char *arguments, *summary;
    Example examples[7];
} Command;

typedef enum OptionKind {
    OPTION_FLAG,      /* bool */
    OPTION_TEXT,      /* const char * */
    OPTION_TEXTS,     /* Texts, for an option that may be repeated */
    OPTION_INPUT,     /* const char *, for a path that is read */
    OPTION_OUTPUT,    /* the same, for a path that is written */
    OPTION_INTEGER,   /* int64_t */
    OPTION_NUMBER,    /* double */
    OPTION_SIZE,      /* Size */
    OPTION_SET,       /* KEY=VALUE, kept in `settings` */
    OPTION_SHORTHAND, /* the same, with the option's name as the key */
} OptionKind;

typedef enum OptionFlag {
    OPTION_READS_TRACKS = 1 << 0,     /* says how to read tracks, so --start is then read as tracks */
    OPTION_WRITES_TRACKS = 1 << 1,    /* an output that must stay out of --start's folder of tracks */
    OPTION_MAY_REPLACE_SCENE = 1 << 2 /* an output that may overwrite SCENE, if that is a checkpoint */
} OptionFlag;

typedef struct Option {
    const char *name; /* NULL ends the table */
    const char *short_name;
    const char *value_name;
    unsigned commands;
    OptionKind kind;
    size_t offset; /* of its field in Options */
    double minimum, maximum;
    unsigned flags; /* OptionFlag bits */
    const char *help;
} Option;

extern const Command command_table[];
extern const Option option_table[];

/* The help for a command, or for the program when `command` is NULL. */
void print_help(const Command *command);

/* The path that an input or output option was given, or NULL. */
const char *option_path(const Options *options, const Option *option);

#endif
