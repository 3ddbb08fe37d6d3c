/* The names by which a user chooses a device. */
#ifndef VOLERY_OPENCL_CHOICE_H
#define VOLERY_OPENCL_CHOICE_H

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

typedef struct DeviceChoice {
    enum { DEVICE_CPU, DEVICE_BEST_GPU, DEVICE_BEST, DEVICE_BY_INDEX } kind;
    size_t index;
} DeviceChoice;

static inline volery_status vl_parse_device(const char *text, DeviceChoice *choice, volery_error *error) {
    static const char *const names[] = {"cpu", "gpu", "opencl"};
    text = text ? text : "cpu";
    *choice = (DeviceChoice){DEVICE_CPU, strtoul(text, NULL, 10)};
    while (choice->kind < DEVICE_BY_INDEX && strcmp(text, names[choice->kind]) != 0) choice->kind++;
    const size_t digits = strspn(text, "0123456789");
    if (choice->kind < DEVICE_BY_INDEX || (digits > 0 && digits < 10 && !text[digits])) return VOLERY_OK;
    return REFUSE(error, "unknown device %s; use cpu, gpu, opencl or an index into the list of devices",
                  vl_quote(text).text);
}

#endif
