/* volery explore: finds the explorer's page, and opens it in a browser on a scene. */
#include "apps/cli/commands.h"
#include "apps/cli/scene.h"
#include "lib/os/browser.h"
#include "lib/os/files.h"
#include "lib/os/output.h"
#include "lib/os/temp_folder.h"
#include "lib/scene/checkpoint.h"
#include "lib/scene/scene_json.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_CAPACITY = 4096, LARGEST_PAGE = 64 << 20, FIELD_CAPACITY = 48 };

/* The path of volery.html. The caller frees it. */
static char *find_page(const Options *options, Failure *failure) {
    static const char *const folders[] = {".", PAGE_FROM_PROGRAM};
    char *program = path_of_program(options->program), *page = NULL;
    char *slash = program ? strrchr(program, '/') : NULL;
    for (size_t i = 0; slash && i < sizeof folders / sizeof *folders; i++) {
        char path[PATH_CAPACITY];
        snprintf(path, sizeof path, "%.*s/%s/volery.html", (int)(slash - program), program, folders[i]);
        if (path_kind(path) != PATH_FILE) continue;
        page = path_resolve(path);
        break;
    }
    bool out_of_memory = errno == ENOMEM;
    free(program);
    if (!page && out_of_memory)
        failure_set(failure, FAILURE_SYSTEM, "out of memory");
    else if (!page)
        failure_set(failure, FAILURE_SYSTEM,
                    "volery.html is neither beside the program nor in %s; `scripts/run explore` builds it",
                    PAGE_FROM_PROGRAM);
    return page;
}

/* The page's own member of the scene's JSON, which says where the flight was left. The scene has been read
 * once without fault, so a failure here is the system's. A pipe cannot be read twice, and has no notes. */
static bool read_notes(const Options *options, json_t **notes, Failure *failure) {
    const char *path = scene_file(options);
    char *text = NULL;
    if (path && path_kind(path) == PATH_FILE && !path_is_checkpoint(path)) {
        TextFile file;
        if (text_file_open(&file, path, failure))
            text = text_file_read_all(&file, false, LARGEST_SCENE_FILE, &(size_t){0}, failure);
        text_file_close(&file);
        if (!text) return false;
    }
    const char *json = text ? text : options->link.json;
    json_t *root = json ? json_loads(json, 0, NULL) : NULL;
    const bool ok = !json || root;
    *notes = json_incref(json_object_get(root, "$explorer"));
    json_decref(root);
    free(text);
    return ok || OUT_OF_MEMORY(failure);
}

static char *pack_scene(const volery_scene *scene, json_t *notes) {
    json_t *tree = scene_to_json(scene);
    const bool whole = tree && (!notes || json_put(tree, "$explorer", json_incref(notes)));
    char *json = whole ? json_exact_text(tree, JSON_COMPACT) : NULL, *packed = json ? link_pack(json) : NULL;
    json_decref(tree);
    free(json);
    return packed;
}

static char *join_fields(const char *scene, const Link *link, const json_t *notes) {
    const int64_t step = link->text ? link->step : json_integer_value(json_object_get(notes, "step"));
    const bool paused = link->text ? link_is_paused(link) : json_is_true(json_object_get(notes, "paused"));
    const size_t capacity = (scene ? strlen(scene) : 0) + FIELD_CAPACITY;
    char *fragment = calloc(capacity, 1);
    if (!fragment || !scene) return fragment;
    size_t length = (size_t)snprintf(fragment, capacity, "#scene=%s", scene);
    if (step > 0) length += (size_t)snprintf(fragment + length, capacity - length, "&step=%" PRId64, step);
    if (paused) snprintf(fragment + length, capacity - length, "&paused");
    return fragment;
}

/* The URL fragment for the scene; empty for the default scene. The caller frees it. */
static char *make_fragment(const Options *options, Failure *failure) {
    volery_scene *scene = scene_open(options, failure);
    json_t *notes = NULL;
    if (!scene || !read_notes(options, &notes, failure)) {
        volery_scene_destroy(scene);
        return NULL;
    }
    if (scene_file(options) && path_is_checkpoint(options->scene))
        notice("%s is a checkpoint; the page starts afresh with its values", options->scene);
    bool by_name = !scene_file(options) && !options->link.json && !link_has_strokes(&options->link) &&
                   options->setting_count == 0;
    /* The saved set-up would override the command line's settings at a restart. */
    char *packed = by_name ? NULL : pack_scene(scene, options->setting_count == 0 ? notes : NULL);
    char *fragment =
        by_name || packed ? join_fields(by_name ? options->scene : packed, &options->link, notes) : NULL;
    if (!fragment) failure_set(failure, FAILURE_SYSTEM, "out of memory");
    free(packed);
    json_decref(notes);
    volery_scene_destroy(scene);
    return fragment;
}

static bool write_copy(const char *html, const char *fragment, const char *path, Failure *failure) {
    const char *title = strstr(html, "<title>");
    if (!title) return FAIL(failure, "volery.html is damaged; `scripts/run explore` builds it anew");
    Output *output = output_open(path, CONTENTS_PAGE, failure);
    if (!output) return false;
    fprintf(output_stream(output), "%.*s<meta name=\"volery-link\" content=\"%s\">\n%s", (int)(title - html),
            html, fragment, title);
    bool ok = output_commit(output, failure);
    output_close(output);
    return ok;
}

/* Replaces `page` with a temporary copy that embeds the fragment. The copy must outlive the program. */
static bool copy_page(char **page, const char *fragment, Failure *failure) {
    char folder[PATH_CAPACITY], path[PATH_CAPACITY + FIELD_CAPACITY];
    TextFile file;
    size_t size = 0;
    char *html = text_file_open(&file, *page, failure)
                     ? text_file_read_all(&file, true, LARGEST_PAGE, &size, failure)
                     : NULL;
    text_file_close(&file);
    bool made = html && temp_folder_create(folder, sizeof folder, failure);
    bool ok = made && snprintf(path, sizeof path, "%s/volery.html", folder) > 0 &&
              write_copy(html, fragment, path, failure);
    free(html);
    if (made && !ok) folder_remove_empty(folder);
    if (!ok) return false;
    free(*page);
    *page = path_resolve(path);
    return *page || OUT_OF_MEMORY(failure);
}

static bool open_page(const char *page, const char *fragment, Failure *failure) {
    char url[3 * PATH_CAPACITY + LONGEST_LINK + FIELD_CAPACITY] = "file://";
    size_t length = strlen(url);
    bool has_drive = page[0] != '/'; /* as in file:///C:/ */
    if (has_drive) url[length++] = '/';
    for (size_t i = 0; page[i]; i++) {
        if (i == PATH_CAPACITY)
            return FAIL(failure, "the page's path is longer than %d bytes", PATH_CAPACITY);
        unsigned char letter = (unsigned char)page[i];
        if (isalnum(letter) || strchr("/-._~", letter) || (has_drive && i == 1))
            url[length++] = (char)letter;
        else
            length += (size_t)snprintf(url + length, sizeof url - length, "%%%02X", letter);
    }
    snprintf(url + length, sizeof url - length, "%s", fragment);
    if (!browser_open(url)) notice("no browser could be started; open this address in one");
    puts(url);
    return true;
}

int command_explore(const Options *options) {
    Failure failure;
    char *fragment = make_fragment(options, &failure);
    char *page = fragment ? find_page(options, &failure) : NULL;
    /* Desktop launchers drop the fragment of a file: URL, and no browser accepts a very long one. */
    bool in_copy = page && fragment[0] && (strlen(fragment) > LONGEST_LINK || has_desktop());
    bool ok = page && (!in_copy || copy_page(&page, fragment, &failure)) &&
              open_page(page, in_copy ? "" : fragment, &failure);
    free(page);
    free(fragment);
    return exit_status(ok, &failure);
}
