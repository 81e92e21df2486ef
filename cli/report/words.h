/* The pieces of a report's lines. What a log holds cannot steer the terminal through them. */
#pragma once

#include "cli/report/report.h"

void print_text(FILE *out, const char *before, const char *text);
void print_count(FILE *out, const char *before, int64_t count, const char *noun);

/* These print nothing, not even `before`, where there is no such field or rank. */
void print_field(FILE *out, const char *before, const json_t *record, const char *key);
void print_ranks(FILE *out, const char *before, const struct rank_set *set);
void print_site(FILE *out, const json_t *record);
