/* The commands of the program. Each returns the exit status.
 *
 * Before one is called, its output paths have been compared with each other and with its inputs. Afterwards
 * standard output is flushed and checked, and an interrupt turns status 0 into 128 plus the signal. */
#ifndef VOLERY_CLI_COMMANDS_H
#define VOLERY_CLI_COMMANDS_H

#include "apps/cli/options.h"

int command_run(const Options *options);
int command_render(const Options *options);
int command_view(const Options *options);
int command_explore(const Options *options);
int command_sweep(const Options *options);
int command_analyze(const Options *options);
int command_fit(const Options *options);
int command_scenes(const Options *options);
int command_params(const Options *options);
int command_bench(const Options *options);
int command_devices(const Options *options);

/* 0 when `ok`; otherwise prints the failure and returns its status. */
int exit_status(bool ok, const Failure *failure);

/* Prints a line on standard error, prefixed with "volery: ". */
void notice(const char *format, ...) PRINTF_LIKE(1);

#endif
