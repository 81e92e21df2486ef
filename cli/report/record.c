/* The fields of one record of a log. */
#include "cli/report/report.h"

#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

const char *record_text(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

int64_t record_number(const json_t *record, const char *key)
{
    const json_int_t number = json_integer_value(json_object_get(record, key));
    return number > 0 ? number : 0;
}

int record_rank(const json_t *record)
{
    const json_t *rank = json_object_get(record, "rank");
    const json_int_t number = json_integer_value(rank);
    return json_is_integer(rank) && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

bool record_is(const json_t *record, const char *event)
{
    return strcmp(record_text(record, "event"), event) == 0;
}

const char *record_effect(const json_t *record)
{
    return record_is(record, "unmended") ? "unmended" : record_text(record, "effect");
}

/* The source line stands for the site where there is one: a compiler may make several calls of one
 * line, and nodes may hold the program under different paths. */
char *record_site_key(const json_t *record, const char *id)
{
    const int64_t line = record_number(record, "line");
    char *key = NULL;
    if (asprintf(&key, "%s\n%s\n%019" PRId64 "\n%s", id,
                 record_text(record, line ? "file" : "module"), line,
                 line ? "" : record_text(record, "offset")) < 0)
        err(REPORT_TROUBLE, "cannot keep a finding");
    return key;
}
