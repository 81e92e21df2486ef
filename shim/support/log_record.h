/* A message as one line of text or of JSON. */
#pragma once

#include "shim/support/base.h"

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

struct log_record {
    size_t length;
    char bytes[8192];
};

void log_record_text(struct log_record *record, const char *event, const char *message);
void log_record_json(struct log_record *record, const char *event, const struct log_field *fields,
                     const char *message);
