/* Messages. Each is one line and one write, and leaves errno, signals and descriptors alone. */
#pragma once

#include "shim/support/log_record.h"

/* `fields` ends with a NULL name, and may be NULL. */
PRINTF_LIKE(3, 4)
void log_event(const char *event, const struct log_field *fields, const char *format, ...);

/* In verbose mode only. */
PRINTF_LIKE(1, 2) void log_note(const char *format, ...);

/* What the user must act on. */
PRINTF_LIKE(1, 2) void log_warning(const char *format, ...);

/* Why the process is about to end. It reaches stderr wherever the log goes. */
PRINTF_LIKE(1, 2) void log_fatal(const char *format, ...);

/* `where` is MPIMEND_LOG, or NULL. Until this is called, the log is text on stderr. */
void log_configure(const char *where, bool json, bool verbose);

bool log_is_verbose(void);
bool log_is_syslog(void);

/* Whether the user has chosen a log or verbose mode, and so wants to know what was mended. */
bool log_keeps_records(void);

/* For the command: its own messages go to stderr as text, whatever the settings say. */
void log_to_terminal(void);
