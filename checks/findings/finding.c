#include "checks/findings/finding.h"

#include "checks/findings/call_site.h"
#include "shim/catalogue/registry.h"
#include "shim/libraries/library.h"
#include "shim/mpi/communicator.h"
#include "shim/support/log.h"
#include "shim/support/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* One rule at one call site. None is ever freed. */
struct tally {
    struct tally_key {
        const struct rule *rule;
        const char *address; /* NULL for the sites that are unknown or beyond the bound */
    } key;
    char call[sizeof((struct symbol *)0)->name];
    long long repeats;
    struct call_site site;
    UT_hash_handle hh;
};

static struct tally *tallies;
static pthread_mutex_t tallies_lock = PTHREAD_MUTEX_INITIALIZER;

struct phrase phrase(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

static void warn_of_unknown_rules(void)
{
    struct setting_word word;
    for (const char *list = settings()->ignore; settings_list_next(&list, &word);) {
        struct nearest nearest = {.typed = word.text};
        const char *id = "";
        for (size_t i = 0; all_rules[i]; i++)
            if (nearest_offer(&nearest, all_rules[i]->id))
                id = all_rules[i]->id;
        if (nearest.distance > 0)
            log_warning("MPIMEND_IGNORE names %s, which is not a rule; did you mean %s?", word.text,
                        id);
    }
}

static void review_ignore_list(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, warn_of_unknown_rules);
}

/* Where a site's finding is counted; NULL if it has had none yet. Needs the lock. */
static struct tally *find_tally(struct tally_key *key)
{
    struct tally *tally;
    HASH_FIND(hh, tallies, key, sizeof *key, tally);
    if (!tally && HASH_COUNT(tallies) >= MOST_SITES) {
        key->address = NULL;
        HASH_FIND(hh, tallies, key, sizeof *key, tally);
    }
    return tally;
}

/* Counts a repeat, and returns true, if the key has a tally. If not, and `site` is given, it gets
 * one. Without memory for that, a finding is logged every time. */
static bool count_repeat(struct tally_key *key, const char *call, const struct call_site *site)
{
    pthread_mutex_lock(&tallies_lock);
    struct tally *known = find_tally(key);
    struct tally *fresh = !known && site ? calloc(1, sizeof *fresh) : NULL;
    if (known) {
        known->repeats++;
    } else if (fresh) {
        fresh->key = *key;
        snprintf(fresh->call, sizeof fresh->call, "%s", call);
        if (key->address)
            fresh->site = *site;
        HASH_ADD(hh, tallies, key, sizeof fresh->key, fresh);
    }
    pthread_mutex_unlock(&tallies_lock);
    return known != NULL;
}

/* A record's fields, and its site in words. What is not known is left out. */
struct description {
    struct log_field fields[16];
    size_t count;
    char offset[24];
    char place[sizeof(struct call_site)];
};

static void add_text(struct description *description, const char *name, const char *text)
{
    if (text && *text)
        description->fields[description->count++] = (struct log_field)LOG_TEXT(name, text);
}

static void add_number(struct description *description, const char *name, long long number)
{
    description->fields[description->count++] = (struct log_field)LOG_NUMBER(name, number);
}

static void describe(struct description *description, const struct rule *rule, const char *call,
                     const struct call_site *site)
{
    *description = (struct description){.place = "at another call site"};
    add_text(description, "rule", rule->id);
    add_text(description, "call", call);
    if (!*site->module)
        return;

    snprintf(description->offset, sizeof description->offset, "%#" PRIxPTR, site->offset);
    add_text(description, "module", site->module);
    add_text(description, "offset", description->offset);
    add_text(description, "function", site->function);
    add_text(description, "file", site->file);
    const struct phrase function =
        *site->function ? phrase("in %s ", site->function) : phrase("%s", "");
    if (site->line > 0) {
        add_number(description, "line", site->line);
        snprintf(description->place, sizeof description->place, "%sat %s:%d", function.text,
                 site->file, site->line);
    } else {
        snprintf(description->place, sizeof description->place, "%sat %s+%s", function.text,
                 site->module, description->offset);
    }
}

static void log_finding(const struct finding *finding, const struct call_site *site)
{
    struct description description;
    describe(&description, finding->rule, finding->call, site);
    struct phrase comm = {""};
    add_text(&description, "comm", finding->comm);
    if (finding->comm && finding->comm_rank >= 0) {
        add_number(&description, "comm_rank", finding->comm_rank);
        comm = phrase(" on rank %d of %s", finding->comm_rank, finding->comm);
    }
    add_text(&description, "argument", finding->argument);
    add_text(&description, "value", finding->value);
    add_text(&description, "expected", finding->expected);
    log_event("finding", description.fields, "misuse [%s] %s%s: %s is %s; expected %s; called %s",
              finding->rule->id, finding->call, comm.text, finding->argument, finding->value,
              finding->expected, description.place);
}

/* Not every launcher ends the other ranks when one exits; MPI_Abort does. */
static _Noreturn void end_job(const struct finding *finding)
{
    log_fatal("ending the job for %s in %s, as MPIMEND_ON_MISUSE=abort asks", finding->rule->id,
              finding->call);
    fflush(stdout);
    if (library_state(API_MPI) == LIBRARY_RUNNING && world_exists())
        mpi_Abort(MPI_COMM_WORLD, EX_SOFTWARE);
    _exit(EX_SOFTWARE);
}

/* Describing a site takes the loader's lock, so it is done outside ours. */
static void report(const struct finding *finding)
{
    struct tally_key key = {finding->rule, call_site_find(finding->call)};
    if (count_repeat(&key, finding->call, NULL))
        return;
    struct call_site site;
    call_site_describe(key.address, finding->call, &site);
    if (!count_repeat(&key, finding->call, &site))
        log_finding(finding, &site);
    if (settings()->abort_on_misuse)
        end_job(finding);
}

void finding_report(const struct finding *finding)
{
    const int host_errno = errno;
    review_ignore_list();
    if (!settings_list_has(settings()->ignore, finding->rule->id))
        report(finding);
    errno = host_errno;
}

static void log_repeats(void)
{
    pthread_mutex_lock(&tallies_lock);
    for (const struct tally *tally = tallies; tally; tally = tally->hh.next) {
        if (tally->repeats == 0)
            continue;
        struct description description;
        describe(&description, tally->key.rule, tally->call, &tally->site);
        add_number(&description, "repeats", tally->repeats);
        log_event("repeats", description.fields, "misuse [%s] %s: %lld more time%s; called %s",
                  tally->key.rule->id, tally->call, tally->repeats, tally->repeats == 1 ? "" : "s",
                  description.place);
    }
    pthread_mutex_unlock(&tallies_lock);
}

const struct check finding_check = {
    .api = API_MPI,
    .after_start = review_ignore_list,
    .at_exit = log_repeats,
};
