/* Reads the list of optional measures that --measure asks for. */
#include "apps/cli/measure_option.h"

#include "apps/cli/usage.h"
#include "lib/text/spelling_hint.h"
#include "volery/tables.h"

#include <stdio.h>
#include <string.h>

/* Marks the optional measure of this name. A standard measure is accepted too, since it is always computed.
 */
static bool request_measure(const char *name, bool requested[MAX_REQUESTED], Failure *failure) {
    SpellingHint spelling = {.typed = name};
    const volery_parameter *row = NULL;
    spelling_hint_add(&spelling, "motion");
    for (size_t i = 0; i < MAX_REQUESTED && (row = volery_optional_measure_at(i)); i++) {
        if (strcmp(row->key, name) == 0) return requested[i] = true;
        spelling_hint_add(&spelling, row->key);
    }
    for (size_t i = 0; (row = volery_measure_at(i)); i++)
        if (strcmp(row->key, name) == 0) return true;
    return REFUSE(failure, "--measure: unknown measure \"%s\" (%s)", name, spelling_hint_text(&spelling));
}

bool parse_measure_option(Options *options, Failure *failure) {
    const char *list = options->measure;
    bool requested[MAX_REQUESTED] = {false};
    while (list && *(list += strspn(list, ", "))) {
        char name[64];
        size_t length = strcspn(list, ", ");
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (strcmp(name, "motion") == 0)
            options->request.motion = true;
        else if (!request_measure(name, requested, failure))
            return false;
        list += length;
    }
    for (size_t i = 0, count = 0; i < MAX_REQUESTED; i++)
        if (requested[i]) options->request.keys[count++] = volery_optional_measure_at(i)->key;
    return !options->request.motion || options->command->bit != RUN || options->warmup != NOT_GIVEN ||
           REFUSE(failure,
                  "--measure motion gives statistics of a whole run; add --warmup N, where N may be 0");
}
