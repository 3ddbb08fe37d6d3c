/* The explorer's links, which hold a scene and a step after their #. docs/reference/explorer.md has the
 * format. */
#ifndef VOLERY_SCENE_LINK_H
#define VOLERY_SCENE_LINK_H

#include "lib/os/failure.h"
#include "volery/scene.h"

enum { LONGEST_LINK = 8192, LINK_HAS_NO_STEP = -1 };

typedef struct Link {
    const char *text;  /* the whole link; borrowed from the caller of link_read */
    char *name, *json; /* a built-in scene's name, or a scene; the other is NULL */
    int64_t step;
} Link;

/* Whether the text is meant as a link, though perhaps a broken one. */
bool looks_like_link(const char *text);

/* Whether or not it succeeds, call link_free afterwards. Nothing is fetched. */
bool link_read(Link *link, const char *text, Failure *failure);
void link_free(Link *link);

bool link_has_strokes(const Link *link);
bool link_is_paused(const Link *link);

/* Appends the commands of the link's "strokes" field, if it has one, to the timeline of the link's scene. */
bool link_add_strokes(const Link *link, volery_scene *scene, Failure *failure);

/* A scene's JSON as a link holds it. The caller frees it. NULL if out of memory. */
char *link_pack(const char *json);

#endif
