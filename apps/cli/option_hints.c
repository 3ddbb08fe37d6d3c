/* Hints for common mistakes, such as the options of other programs. */
#include "apps/cli/option_hints.h"

#include "apps/cli/usage.h"
#include "lib/os/output.h"
#include "volery/tables.h"

#include <string.h>

const char *hint_for_option(unsigned command, const char *typed) {
    static const struct {
        unsigned commands;
        const char *typed[4], *hint;
    } hints[] = {
        {RENDER, {"--duration", "--seconds", "--length", "-t"}, "give --frames: the seconds times --fps"},
        {RUN | SWEEP, {"--duration", "--seconds", "--time"}, "give --steps: the time over dt"},
        {RENDER | VIEW, {"--width", "--height", "--resolution"}, "give --size, as in --size 1920x1080"},
        {RENDER, {"--alpha"}, "give --set look.transparent=true, and name a .png"},
        {RUN | RENDER | VIEW | SWEEP | BENCH | EXPLORE | SCENES | PARAMS,
         {"--model"},
         "give --set model=NAME"},
        {RENDER, {"--framerate", "-r"}, "give --fps"},
        {RUN, {"-o", "--output"}, "it writes --tracks and --measures, and `volery render` makes pictures"}};
    for (size_t row = 0; row < sizeof hints / sizeof *hints; row++)
        for (size_t i = 0; i < 4 && hints[row].typed[i] && hints[row].commands & command; i++)
            if (strcmp(hints[row].typed[i], typed) == 0) return hints[row].hint;
    return NULL;
}

const char *hint_for_key(unsigned command, const char *word) {
    const char *found = NULL;
    for (size_t index = 0; volery_parameter_at(index); index++) {
        const char *key = volery_parameter_at(index)->key, *dot = strrchr(key, '.');
        if (!dot || strchr(key, '#') || strcmp(dot + 1, word) != 0) continue;
        if (!(command & (RENDER | VIEW)) && strncmp(key, "look.", strlen("look.")) == 0) continue;
        if (found) return NULL;
        found = key;
    }
    return found;
}

const char *hint_for_size(const char *typed) {
    static const char *const sizes[][3] = {
        {"720p", "720P", "1280x720"}, {"1080p", "1080P", "1920x1080"}, {"hd", "HD", "1920x1080"},
        {"2k", "2K", "2048x1080"},    {"1440p", "1440P", "2560x1440"}, {"2160p", "2160P", "3840x2160"},
        {"4k", "4K", "3840x2160"},    {"uhd", "UHD", "3840x2160"},     {"8k", "8K", "7680x4320"}};
    for (size_t row = 0; row < sizeof sizes / sizeof *sizes; row++)
        if (strcmp(sizes[row][0], typed) == 0 || strcmp(sizes[row][1], typed) == 0) return sizes[row][2];
    return NULL;
}

static bool ends_in_one_of(const char *path, const char *const *endings) {
    while (*endings && !path_has_ending(path, *endings)) endings++;
    return *endings != NULL;
}

const char *hint_for_picture(const char *path) {
    static const char *const videos[] = {".mov", ".mkv", ".avi", ".mxf", NULL};
    static const char *const animations[] = {".glb", ".gltf", ".usda", ".usdc", ".usd", ".fbx", ".abc", NULL};
    if (ends_in_one_of(path, videos))
        return "for another film, write frame-%04d.png and encode that with ffmpeg";
    if (ends_in_one_of(path, animations))
        return "`volery run --tracks` writes 3D animations, as .glb or .usda";
    return NULL;
}

bool check_measure_mixup(const Options *options, Failure *failure) {
    const char *file = options->measures, *names = options->measure;
    const size_t length = file ? strcspn(file, ",") : 0;
    const volery_parameter *row = NULL;
    for (size_t i = 0; file && (row = volery_optional_measure_at(i)); i++)
        if (strlen(row->key) == length && strncmp(row->key, file, length) == 0)
            return REFUSE(failure, "--measures takes a file (did you mean \"--measure %.200s\"?)", file);
    return !names || !path_has_ending(names, ".csv") ||
           REFUSE(failure, "--measure takes names (did you mean \"--measures %.200s\"?)", names);
}
