/* Path and folder functions that are the same on every system. */
#include "lib/os/files_system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_CAPACITY = 4096 };

const char *path_leaf(const char *path) {
    const char *leaf = path;
    for (; *path; path++)
        if (is_path_separator(*path)) leaf = path + 1;
    return leaf;
}

char *path_join(const char *folder, const char *name) {
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = malloc(size);
    if (path) snprintf(path, size, "%s%s%s", folder, *path_leaf(folder) ? "/" : "", name);
    return path;
}

bool resolved_paths_equal(const char *first, const char *second, bool (*same)(const char *, const char *)) {
    char *first_resolved = path_resolve(first), *second_resolved = path_resolve(second);
    bool equal = first_resolved && second_resolved && same(first_resolved, second_resolved);
    free(first_resolved);
    free(second_resolved);
    return equal;
}

bool folder_make(const char *path) {
    char above[PATH_CAPACITY];
    int cause = ENOENT;
    for (size_t end = 1; end < sizeof above && path[end - 1]; end++) {
        if (!is_path_separator(path[end])) continue;
        snprintf(above, end + 1, "%s", path);
        /* This also fails on a drive or an existing folder, so the error is only kept as a possible cause. */
        if (!folder_make_last(above) && errno != EEXIST && errno != ENOENT) cause = errno;
    }
    if (folder_make_last(path) || errno == EEXIST) return true;
    if (errno == ENOENT) errno = cause;
    return false;
}

char *path_beside(const char *path, const char *name) {
    const bool has_drive = name[0] && name[1] == ':' && (name[2] == '/' || name[2] == '\\');
    const size_t folder =
        name[0] == '/' || name[0] == '\\' || has_drive ? 0 : (size_t)(path_leaf(path) - path);
    const size_t size = folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined) snprintf(joined, size, "%.*s%s", (int)folder, path, name);
    return joined;
}
