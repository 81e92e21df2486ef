/* A message as one line of text or of JSON. */
#pragma once

#include "shim/log.h"

struct log_record {
    size_t length;
    char bytes[8192];
};

void log_record_text(struct log_record *record, const char *event, const char *message);
void log_record_json(struct log_record *record, const char *event, const struct log_field *fields,
                     const char *message);
