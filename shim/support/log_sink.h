/* Where a record goes. No descriptor stays open between records. Each returns 0 or an errno. */
#pragma once

#include "shim/support/log_record.h"

int log_sink_stderr(const struct log_record *record);

/* `pattern` is MPIMEND_LOG. It is filled in once for each process, and `*path` tells to what. */
int log_sink_file(const char *pattern, const struct log_record *record, const char **path);

int log_sink_syslog(const char *socket_path, int severity, const struct log_record *record);
