#include "checks/findings/finding.h"

#include "checks/findings/call_site.h"
#include "checks/findings/description.h"
#include "checks/findings/script_line.h"
#include "shim/catalogue/registry.h"
#include "shim/libraries/library.h"
#include "shim/mpi/communicator.h"
#include "shim/support/log.h"
#include "shim/support/spelling.h"

#include <errno.h>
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
        size_t script_line;  /* a hash, since all of a script's calls come from one address */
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
        *key = (struct tally_key){.rule = key->rule};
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

static void describe(struct description *description, const struct rule *rule, const char *call,
                     const struct call_site *site)
{
    *description = (struct description){0};
    describe_text(description, "rule", rule->id);
    describe_text(description, "call", call);
    describe_site(description, site);
}

static void log_finding(const struct finding *finding, const struct call_site *site)
{
    struct description description;
    describe(&description, finding->rule, finding->call, site);
    struct phrase comm = {""};
    describe_text(&description, "comm", finding->comm);
    if (finding->comm && finding->comm_rank >= 0) {
        describe_number(&description, "comm_rank", finding->comm_rank);
        comm = phrase(" on rank %d of %s", finding->comm_rank, finding->comm);
    }
    describe_text(&description, "argument", finding->argument);
    describe_text(&description, "value", finding->value);
    describe_text(&description, "expected", finding->expected);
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
    struct tally_key key = {finding->rule,
                            finding->site ? finding->site : call_site_find(finding->call), 0};
    struct script_line script = {0};
    if (!finding->site && frame_kind(key.address, finding->call) == FRAME_SCRIPT) {
        unsigned hash;
        script_line_read(script_thread(), &script);
        HASH_VALUE(script.file, strlen(script.file), hash);
        key.script_line = (size_t)hash << 32 | (unsigned)script.line;
    }
    if (count_repeat(&key, finding->call, NULL))
        return;
    struct call_site site;
    call_site_describe(key.address, finding->call, &site);
    script_line_apply(&script, &site);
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
        describe_number(&description, "repeats", tally->repeats);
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
