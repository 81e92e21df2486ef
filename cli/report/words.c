#include "cli/report/words.h"

#include <ctype.h>
#include <inttypes.h>

enum { RANGES_ON_SCREEN = 8 };

void print_text(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) ? '?' : *text, out);
}

void print_field(FILE *out, const char *before, const json_t *record, const char *key)
{
    if (*record_text(record, key))
        print_text(out, before, record_text(record, key));
}

void print_count(FILE *out, const char *before, int64_t count, const char *noun)
{
    fprintf(out, "%s%" PRId64 " %s%s", before, count, noun, count == 1 ? "" : "s");
}

void print_ranks(FILE *out, const char *before, const struct rank_set *set)
{
    if (set->length == 0)
        return;
    fprintf(out, "%s%s", before, rank_set_size(set) == 1 ? "rank " : "ranks ");
    for (size_t i = 0; i < set->length && i < RANGES_ON_SCREEN; i++) {
        fprintf(out, "%s%d", i ? "," : "", set->ranges[i].first);
        if (set->ranges[i].last > set->ranges[i].first)
            fprintf(out, "-%d", set->ranges[i].last);
    }
    if (set->length > RANGES_ON_SCREEN)
        fprintf(out, ",... (%" PRId64 " in all)", rank_set_size(set));
}

void print_site(FILE *out, const json_t *record)
{
    print_field(out, " in ", record, "function");
    if (record_number(record, "line")) {
        print_field(out, " at ", record, "file");
        fprintf(out, ":%" PRId64, record_number(record, "line"));
    } else {
        print_field(out, " at ", record, "module");
        print_field(out, "+", record, "offset");
    }
}
