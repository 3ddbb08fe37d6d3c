/* Attributes for the functions that the wasm module imports from the page and exports to it. */
#ifndef VOLERY_JS_GLUE_H
#define VOLERY_JS_GLUE_H

#include "volery/volery.h"

#if defined(__wasm__)
#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(name)))
#else
#define FROM_PAGE(name)
#endif

FROM_PAGE("take_text") void take_text(const char *text);
FROM_PAGE("take_number") void take_number(double number);

/* Exported, as the library's own functions are. */
#define FOR_PAGE __attribute__((visibility("default")))

#endif
