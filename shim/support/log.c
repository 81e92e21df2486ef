#include "shim/support/log.h"

#include "shim/support/job.h"
#include "shim/support/log_sink.h"
#include "shim/support/spelling.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>

static const char *destination = "stderr";
static bool is_chosen, is_json, is_verbose, on_terminal;

void log_configure(const char *where, bool json, bool verbose)
{
    is_chosen = where != NULL;
    destination = where ? where : "stderr";
    is_json = json;
    is_verbose = verbose;
}

void log_to_terminal(void)
{
    on_terminal = true;
}

bool log_is_verbose(void)
{
    return is_verbose;
}

bool log_keeps_records(void)
{
    return is_chosen || is_verbose;
}

/* "syslog" or "syslog:SOCKET"; NULL for any other log. */
static const char *syslog_socket(void)
{
    static const char prefix[] = "syslog:";
    const char *where = destination;
    if (spelling_distance(where, "syslog") == 0)
        return _PATH_LOG;
    return strncasecmp(where, prefix, strlen(prefix)) == 0 ? where + strlen(prefix) : NULL;
}

bool log_is_syslog(void)
{
    return syslog_socket() != NULL;
}

static void compose(struct log_record *record, const char *event, const struct log_field *fields,
                    const char *message)
{
    record->length = 0;
    if (is_json && !on_terminal)
        log_record_json(record, event, fields, message);
    else
        log_record_text(record, event, message);
}

static void warn_of_lost_log(const char *where, int error)
{
    static atomic_bool warned;
    if (atomic_exchange(&warned, true))
        return;
    char message[1024];
    struct log_record record;
    snprintf(message, sizeof message, "cannot write the log to %.800s (%s); using stderr", where,
             strerror(error));
    compose(&record, "warning", NULL, message);
    log_sink_stderr(&record);
}

/* No user reads a site's syslog, so what they must act on goes to stderr as well. */
static bool needs_action(const char *event)
{
    static const char events[][16] = {"warning", "error",        "unmended", "finding",
                                      "hang",    "hang-request", "hang-over"};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (strcmp(event, events[i]) == 0)
            return true;
    return false;
}

/* What may be lost if the job aborts. Waiting for each of these would slow a verbose job. */
static bool is_routine(const char *event)
{
    return !needs_action(event) && strcmp(event, "inactive") != 0 &&
           strcmp(event, "first-mend") != 0;
}

/* Returns whether stderr needs the record too. */
static bool deliver(const char *event, const struct log_record *record)
{
    const char *where = destination;
    const char *socket_path = syslog_socket();
    if (on_terminal || spelling_distance(where, "stderr") == 0)
        return true;
    const int error =
        socket_path
            ? log_sink_syslog(socket_path, needs_action(event) ? LOG_WARNING : LOG_INFO, record)
            : log_sink_file(where, record, &where);
    if (error)
        warn_of_lost_log(socket_path ? socket_path : where, error);
    return error || (socket_path ? needs_action(event) : strcmp(event, "error") == 0);
}

PRINTF_LIKE(3, 0)
static void emit(const char *event, const struct log_field *fields, const char *format,
                 va_list arguments)
{
    const int host_errno = errno;
    char message[4096];
    struct log_record record;
    vsnprintf(message, sizeof message, format, arguments);
    compose(&record, event, fields, message);
    if (deliver(event, &record) && log_sink_stderr(&record) == 0 && !is_routine(event))
        job_await_stderr();
    errno = host_errno;
}

void log_event(const char *event, const struct log_field *fields, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit(event, fields, format, arguments);
    va_end(arguments);
}

void log_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (log_is_verbose())
        emit("note", NULL, format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit("warning", NULL, format, arguments);
    va_end(arguments);
}

void log_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit("error", NULL, format, arguments);
    va_end(arguments);
}
