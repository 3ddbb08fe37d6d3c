/* volery devices: lists the OpenCL devices, each with the verdict of its self-test. */
#include "volery/devices.h"
#include "apps/cli/commands.h"
#include "apps/cli/text.h"
#include "lib/text/json.h"

enum { MAX_LISTED = 64 };

static json_t *test_device(size_t index, const volery_device_info *info) {
    char choice[DECIMAL_CAPACITY];
    snprintf(choice, sizeof choice, "%zu", index);
    volery_device *device = NULL;
    volery_error error;
    const bool exact = volery_device_open(choice, NULL, &device, &error) == VOLERY_OK;
    volery_device_close(device);
    return json_pack("{sI ss ss ss sI sI sb ss}", "index", (json_int_t)index, "name", info->name, "platform",
                     info->platform, "type", info->type, "compute_units", (json_int_t)info->compute_units,
                     "memory", (json_int_t)info->memory, "exact", exact, "reason",
                     exact ? "its arithmetic and a test flight match the CPU's in every bit" : error.message);
}

static void print_device(size_t index, const volery_device_info *info, const json_t *entry) {
    printf("%-3zu", index);
    print_sanitized(info->name, stdout);
    printf("\n   %s, %u compute units, %.1f GB, on ", info->type, (unsigned)info->compute_units,
           (double)info->memory / 1e9);
    print_sanitized(info->platform, stdout);
    printf("\n   %s: ", json_is_true(json_object_get(entry, "exact")) ? "exact" : "refused");
    print_sanitized(json_string_value(json_object_get(entry, "reason")), stdout);
    putchar('\n');
}

/* A machine without a device is no failure: the list is empty, and a notice says why. */
static bool list_devices(bool as_json, Failure *failure) {
    volery_device_info infos[MAX_LISTED];
    size_t count = 0;
    volery_error error;
    if (volery_list_devices(infos, MAX_LISTED, &count, &error) != VOLERY_OK) notice("%s", error.message);
    json_t *list = json_array();
    for (size_t index = 0; index < count && index < MAX_LISTED; index++) {
        if (json_array_append_new(list, test_device(index, &infos[index])) != 0) {
            json_decref(list);
            return OUT_OF_MEMORY(failure);
        }
        if (!as_json) print_device(index, &infos[index], json_array_get(list, index));
    }
    if (as_json) return json_print(list, stdout, failure);
    json_decref(list);
    return true;
}

int command_devices(const Options *options) {
    Failure failure;
    return exit_status(list_devices(options->json, &failure), &failure);
}
