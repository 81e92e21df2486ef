/* Text that fits the terminal. */
#pragma once

#include "cli/support/cli.h"

/* The terminal's columns, or else COLUMNS, or else 80. */
int text_width(void);

void text_heading(const char *text);

/* A paragraph, broken at spaces. Its first line is indented by `first`, and the others by `rest`.
 */
PRINTF_LIKE(3, 4) void text_print(int first, int rest, const char *format, ...);

/* A line that can be pasted into a shell. `words` ends with NULL. */
void text_print_command(int indent, const char *const *words);

/* Add an item to a list that starts as NULL. */
PRINTF_LIKE(3, 4) void text_append(char **list, const char *separator, const char *format, ...);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
