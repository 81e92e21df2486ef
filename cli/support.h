/* Small services of scan and selftest. */
#pragma once

#include "cli/cli.h"

/* Zeroed memory. Without it, the command ends. */
void *cli_allocate(size_t size);

/* Tell what getopt_long() refused, given options that start with ":". Returns EXIT_USAGE. */
int cli_option_error(int refusal, char *const *argv);

/* The length of the longest id, for a column of them. */
int widest_id(void);
