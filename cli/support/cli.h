/* What the subcommands share. */
#pragma once

#include "shim/catalogue/fix.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

enum { EXIT_USAGE = 2 };

/* Each gets its own name as argv[0], and returns the exit status. */
int command_config(int argc, char **argv);
int command_list(int argc, char **argv);
int command_patch_source(int argc, char **argv);
int command_report(int argc, char **argv);
int command_run(int argc, char **argv);
int command_scan(int argc, char **argv);
int command_selftest(int argc, char **argv);

/* "mpimend: ..." on stderr. */
PRINTF_LIKE(1, 2) void cli_error(const char *format, ...);

/* The same with a pointer to the subcommand's --help. Returns EXIT_USAGE. */
PRINTF_LIKE(2, 3) int cli_usage_error(const char *command, const char *format, ...);

/* The same for what getopt_long() refused, given short options that start with ":". */
int cli_option_error(int refusal, char *const *argv);

/* Zeroed memory, as realloc, and a new string. Without memory for them, the command ends. */
void *cli_allocate(size_t size);
void *cli_resize(void *memory, size_t size);
PRINTF_LIKE(1, 2) char *cli_format(const char *format, ...);
PRINTF_LIKE(1, 0) char *cli_format_list(const char *format, va_list arguments);

enum colour { COLOUR_NONE, COLOUR_BOLD, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW };

/* An escape sequence where stdout is a terminal and NO_COLOR is unset, else "". */
const char *cli_colour(enum colour colour);

/* Print a JSON value to stdout, and release it. */
void cli_print_json(json_t *value);

/* This command, and the library that belongs to it; NULL, after a message, if that is missing. */
const char *cli_own_path(void);
const char *cli_library_path(void);

/* A folder of data: share/mpimend/INSTALLED, or IN_CHECKOUT beside build/. A new string or, after
 * a message, NULL. */
char *cli_data_path(const char *installed, const char *in_checkout);

/* A row in words. */
const char *harm_name(enum harm harm);
const char *scope_name(enum fix_scope scope);
char *affected_text(const struct fix *fix);

size_t count_fixes(void);

/* The length of the longest id, for a column of them. */
int widest_id(void);

/* The fix with this id or, after a message with the nearest id, NULL. */
const struct fix *cli_find_fix(const char *id);
