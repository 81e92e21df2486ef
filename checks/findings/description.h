/* A log record's fields, with a call site among them. What is not known is left out. */
#pragma once

#include "checks/findings/source_line.h"
#include "shim/support/log.h"

struct description {
    struct log_field fields[24];
    size_t count;
    char offset[24];
    char place[sizeof(struct call_site)]; /* "in solve at solver.c:42" */
};

/* The texts are not copied. */
void describe_text(struct description *description, const char *name, const char *text);
void describe_number(struct description *description, const char *name, long long number);
void describe_site(struct description *description, const struct call_site *site);
