/* The account of each job's waits, on one screen. */
#include "cli/report/hangs.h"
#include "cli/report/words.h"

#include <inttypes.h>
#include <stdlib.h>

enum { RANKS_NAMED = 4, PLACES_SHOWN = 6, RETURNS_SHOWN = 3 };

/* Returns how many they are. */
static int64_t print_pairs(FILE *out, const json_t *pairs)
{
    struct rank_set set = {.length = json_array_size(pairs)};
    set.ranges = hangs_allocate(set.length, sizeof *set.ranges);
    for (size_t i = 0; i < set.length; i++)
        json_unpack(json_array_get(pairs, i), "[ii]", &set.ranges[i].first, &set.ranges[i].last);
    print_ranks(out, "", &set);
    const int64_t size = rank_set_size(&set);
    free(set.ranges);
    return size;
}

static void print_call(FILE *out, const char *before, const json_t *call)
{
    print_text(out, before, record_text(call, "call"));
    print_text(out, "(", record_text(call, "arguments"));
    fputs(")", out);
}

static void print_wait(FILE *out, const json_t *wait, bool with_site)
{
    const json_t *requests = json_object_get(wait, "requests");
    fprintf(out, "    rank %" PRId64, record_number(wait, "rank"));
    print_call(out, ": ", wait);
    if (with_site)
        print_site(out, wait);
    fprintf(out, ", for %g s\n", (double)record_number(wait, "milliseconds") / 1000);
    for (size_t i = 0; i < json_array_size(requests); i++) {
        print_call(out, "        ", json_array_get(requests, i));
        fputs(", made", out);
        print_site(out, json_array_get(requests, i));
        fputs("\n", out);
    }
}

static void print_deadlock(FILE *out, const json_t *deadlock)
{
    const json_t *cycle = json_object_get(deadlock, "cycle"),
                 *waits = json_object_get(deadlock, "waits");
    const size_t length = json_array_size(cycle);
    const json_int_t first = json_integer_value(json_array_get(cycle, 0));
    fprintf(out, "%sdeadlock: rank %lld waits for ",
            json_is_true(json_object_get(deadlock, "certain")) ? "" : "possible ", first);
    for (size_t i = 1; i < length && i < RANKS_NAMED; i++)
        fprintf(out, "rank %lld, which waits for ", json_integer_value(json_array_get(cycle, i)));
    if (length > RANKS_NAMED)
        fprintf(out, "the next, and so on through %zu ranks, back to ", length);
    fprintf(out, length > 1 ? "rank %lld\n" : "itself\n", first);
    for (size_t i = 0; i < json_array_size(waits); i++)
        print_wait(out, json_array_get(waits, i), true);
}

static void print_places(FILE *out, const json_t *places, bool returned)
{
    const size_t shown = returned ? RETURNS_SHOWN : PLACES_SHOWN;
    for (size_t i = 0; i < json_array_size(places) && i < shown; i++) {
        const json_t *place = json_array_get(places, i);
        const bool is_one = print_pairs(out, json_object_get(place, "ranks")) == 1;
        print_text(out,
                   returned ? " waited in "
                   : is_one ? " waits in "
                            : " wait in ",
                   record_text(place, "call"));
        print_site(out, place);
        fputs(returned ? ", and went on\n" : "\n", out);
        if (!returned)
            print_wait(out, place, false);
    }
    if (json_array_size(places) > shown) {
        print_count(out, "and in ", (int64_t)(json_array_size(places) - shown), "more place");
        fputs("; see --json\n", out);
    }
}

static void print_job(FILE *out, const json_t *job)
{
    const json_t *deadlocks = json_object_get(job, "deadlocks");
    const int64_t untold =
        record_number(job, "deadlock_count") - (int64_t)json_array_size(deadlocks);
    if (*record_text(job, "job")) {
        print_field(out, "job ", job, "job");
        fputs(":\n", out);
    }
    for (size_t i = 0; i < json_array_size(deadlocks); i++)
        print_deadlock(out, json_array_get(deadlocks, i));
    if (untold > 0) {
        print_count(out, "and ", untold, "more deadlock");
        fputs("\n", out);
    }
    const int64_t idle = print_pairs(out, json_object_get(job, "awaited"));
    const int64_t held_up = record_number(job, "held_up");
    if (idle) {
        print_count(out,
                    idle == 1 ? " is in no long MPI call, and " : " are in no long MPI call, and ",
                    held_up, "rank");
        fprintf(out, " wait%s for %s\n", held_up == 1 ? "s" : "", idle == 1 ? "it" : "them");
    }
    print_places(out, json_object_get(job, "waiting"), false);
    print_places(out, json_object_get(job, "returned"), true);
}

void hangs_print(const json_t *hangs, FILE *out)
{
    for (size_t i = 0; i < json_array_size(hangs); i++)
        print_job(out, json_array_get(hangs, i));
}
