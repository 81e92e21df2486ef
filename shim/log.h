/* Messages. Each is one line and one write, and leaves errno, signals and descriptors alone. */
#pragma once

#include "shim/base.h"

/* What a JSON record holds beside its message. A line of text shows the message alone. */
struct log_field {
    const char *name;
    const char *text; /* NULL for a number */
    long long number;
};

// clang-format off
#define LOG_TEXT(name, text) {name, text, 0}
#define LOG_NUMBER(name, number) {name, NULL, number}
#define LOG_FIELDS(...) ((const struct log_field[]){__VA_ARGS__, {0}})
// clang-format on

/* The value of "mpimend", the first key of every JSON record. */
enum { LOG_FORMAT_VERSION = 1 };

/* `fields` ends with a NULL name, and may be NULL. */
PRINTF_LIKE(3, 4)
void log_event(const char *event, const struct log_field *fields, const char *format, ...);

/* In verbose mode only. */
PRINTF_LIKE(1, 2) void log_note(const char *format, ...);

/* What the user must act on. */
PRINTF_LIKE(1, 2) void log_warning(const char *format, ...);

/* Why the process is about to end. It reaches stderr wherever the log goes. */
PRINTF_LIKE(1, 2) void log_fatal(const char *format, ...);

bool log_is_verbose(void);
bool log_is_syslog(void);

/* For the command: its own messages go to stderr as text, whatever the settings say. */
void log_to_terminal(void);
