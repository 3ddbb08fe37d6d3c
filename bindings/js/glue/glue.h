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
FROM_PAGE("take_bytes") void take_bytes(const void *bytes, size_t size);

static inline void take_address(const void *address) { take_number((double)(uintptr_t)address); }

/* A script calls it. The module exports those that a script names: see CMakeLists.txt. */
#define FOR_PAGE __attribute__((visibility("default")))

#endif
