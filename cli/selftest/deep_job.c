#include "cli/selftest/deep_job.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char program[] = "generator";

static struct words sources;

static int add_source(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)place;
    const char *suffix = strrchr(path, '.');
    if (type == FTW_F && suffix && strcmp(suffix, ".c") == 0)
        words_add(&sources, path);
    return 0;
}

bool generator_build(const struct workspace *workspace)
{
    enum { OPEN_FOLDERS = 4 };
    char *folder = cli_data_path("deep", "deep");
    if (!folder)
        return false;
    nftw(folder, add_source, OPEN_FOLDERS, 0);
    char *headers = cli_format("-I%s/..", folder);
    const struct ending ending = workspace_build(workspace, program, headers, &sources);
    if (ending.status != 0 && !signal_is_waiting()) {
        fputs(ending.output, stderr);
        cli_error("%s did not build the generator in %s, which needs MPI-3.1",
                  workspace->compiler.at[0], folder);
    }
    words_release(&sources);
    free(ending.output);
    free(headers);
    free(folder);
    return ending.status == 0;
}

struct manner manner_make(const struct workspace *workspace, unsigned seed, bool is_bare)
{
    struct manner manner = {workspace, seed, is_bare, .confirmed = json_object()};
    struct words *environment = &manner.environment;
    words_add_owned(environment, workspace_preload(is_bare));
    words_add_split(environment, "MPIMEND_ALL_RANKS=on MPIMEND_CHECK=off");
    /* The user's settings come after that, and so override it. */
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "MPIMEND_", strlen("MPIMEND_")) == 0)
            words_add(environment, *entry);
    /* These jobs meet faults on purpose, whatever the site logs or requires. */
    words_add_split(environment, "MPIMEND_REQUIRE=, MPIMEND_LOG=stderr");
    if (is_bare) /* for a site with the library in /etc/ld.so.preload */
        words_add_split(environment, "MPIMEND_FIX=off MPIMEND_CHECK=off");
    return manner;
}

void manner_release(struct manner *manner)
{
    words_release(&manner->environment);
    json_decref(manner->confirmed);
}

static char *list_of_cases(const struct job *job)
{
    char *list = cli_format("DEEP_CASES=");
    for (size_t i = 0; i < job->count; i++) {
        char *longer = cli_format("%s%s%u:%x", list, i ? "," : "", job->cases[i].number,
                                  ALL_FEATURES & ~job->cases[i].features);
        free(list);
        list = longer;
    }
    return list;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static struct ending launch(struct manner *manner, const struct job *job)
{
    /* A site that needs a longer limit on a job needs a longer one on a case too. */
    const unsigned limit = manner->workspace->limit_seconds;
    const unsigned patience = (limit > 60 ? limit / 60 : 1) * (job->is_patient ? 4 : 1);
    struct words environment = {0};
    words_add_all(&environment, &manner->environment);
    words_add_owned(&environment, cli_format("DEEP_SEED=%u", manner->seed));
    words_add_owned(&environment, cli_format("DEEP_SECONDS=%u", limit / 3));
    words_add_owned(&environment, cli_format("DEEP_PATIENCE=%u", patience));
    words_add_owned(&environment, cli_format("DEEP_TELL=%d", job->story != NULL));
    words_add_owned(&environment, list_of_cases(job));

    const double start = seconds_now();
    const struct ending ending =
        workspace_launch(manner->workspace, program, job->cases->ranks, &environment, limit);
    manner->tally.seconds += seconds_now() - start;
    words_release(&environment);
    return ending;
}

static enum fate fate_of(enum entry entry)
{
    switch (entry) {
    case ENTRY_LACKS:
        return FATE_NOT_RUN;
    case ENTRY_HANG:
        return FATE_HANG;
    case ENTRY_WRONG:
        return FATE_WRONG;
    case ENTRY_ERROR:
        return FATE_ERROR;
    case ENTRY_CRASH:
        return FATE_CRASH;
    default:
        return FATE_UNKNOWN;
    }
}

/* `blamed` is the call to which this rank's failures belong just now, or is empty. */
static void take_entry(struct outcome *outcome, unsigned rank, enum entry entry, const char *text,
                       char *blamed)
{
    const enum fate fate = fate_of(entry);
    if (entry == ENTRY_CALL)
        snprintf(outcome->call, sizeof outcome->call, "%s", text);
    if (entry == ENTRY_CALL || entry == ENTRY_BLAME)
        snprintf(blamed, CALL_ROOM, "%s", text);
    if (entry == ENTRY_USES)
        outcome->features |= 1U << strtoul(text, NULL, 10) % FEATURE_COUNT;
    /* Until a rank has failed, the culprit is a guess, for a job that ends without a word. */
    if (outcome->fate == FATE_UNKNOWN || fate > outcome->fate)
        memcpy(outcome->culprit, *blamed ? blamed : outcome->call, CALL_ROOM);
    if (fate <= outcome->fate)
        return;
    outcome->fate = fate;
    if (fate == FATE_NOT_RUN)
        snprintf(outcome->detail, sizeof outcome->detail, "this MPI lacks %s", text);
    else
        snprintf(outcome->detail, sizeof outcome->detail, "rank %u: %s", rank, text);
}

/* A rank that fails may overwrite its own journal, and JSON takes only UTF-8. */
static void make_plain(char *text)
{
    text[strcspn(text, "\n")] = '\0';
    for (; *text; text++)
        if (*text < ' ' || *text > '~')
            *text = '?';
}

/* Reads and removes it. `ended` counts the cases that all ranks have finished. Rank 0 knows that,
 * and is read first: what the others report of such a case is only an echo of the next. */
static void read_journal(const struct workspace *workspace, const struct job *job, unsigned rank,
                         struct outcome *outcomes, size_t *ended)
{
    char *path = cli_format("%s/journal.%u", workspace->folder, rank), *line = NULL, *rest;
    FILE *journal = fopen(path, "re");
    json_t *story = json_array();
    char blamed[CALL_ROOM] = "";
    for (size_t room = 0; journal && getline(&line, &room, journal) > 0;) {
        make_plain(line);
        const size_t place = strtoul(line, &rest, 10);
        if (place >= job->count || strlen(rest) < 3)
            continue;
        const enum entry entry = (enum entry)rest[1];
        if (entry == ENTRY_END)
            *ended = place + 1;
        else if (entry == ENTRY_STORY)
            json_array_append_new(story, json_string(rest + 3));
        else if (place >= *ended || entry == ENTRY_WRONG || fate_of(entry) < FATE_HANG)
            take_entry(&outcomes[place], rank, entry, rest + 3, blamed);
    }
    if (job->story)
        json_array_append(job->story, story);
    json_decref(story);
    if (journal)
        fclose(journal);
    unlink(path);
    free(line);
    free(path);
}

/* Past rulers, empty lines and mpimend's own log. */
static const char *first_complaint(const char *output)
{
    for (;;) {
        output += strspn(output, "\n -=");
        if (strncmp(output, "mpimend:", strlen("mpimend:")) != 0)
            return output;
        output += strcspn(output, "\n");
    }
}

/* For a job that ended in a case, and whose ranks could not say why. */
static void blame_ending(struct outcome *outcome, const struct ending *ending)
{
    outcome->fate = ending->timed_out ? FATE_HANG : FATE_CRASH;
    const char *said = first_complaint(ending->output);
    if (ending->timed_out)
        snprintf(outcome->detail, sizeof outcome->detail, "the job ran out of time");
    else
        snprintf(outcome->detail, sizeof outcome->detail, "the job ended with status %d%s%s",
                 ending->status, *said ? ": " : "", said);
    make_plain(outcome->detail);
}

/* Bare, a job that does not start has met a limit of the site. Mended, it may be a harm. */
static void blame_start(const struct manner *manner, const struct job *job,
                        struct outcome *outcomes)
{
    struct outcome outcome = {.fate = manner->is_bare ? FATE_NOT_RUN : FATE_CRASH,
                              .call = "MPI_Init_thread",
                              .culprit = "MPI_Init_thread"};
    snprintf(outcome.detail, sizeof outcome.detail, "a job of %u ranks did not start",
             job->cases->ranks);
    for (size_t i = 0; i < job->count; i++)
        outcomes[i] = outcome;
}

static bool has_failure(const struct outcome *outcomes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_failure(&outcomes[i]))
            return true;
    return false;
}

size_t job_run(struct manner *manner, const struct job *job, struct outcome *outcomes)
{
    memset(outcomes, 0, job->count * sizeof *outcomes);
    if (signal_is_waiting())
        return job->count;
    const struct ending ending = launch(manner, job);
    size_t count = 0;
    for (unsigned rank = 0; rank < job->cases->ranks; rank++)
        read_journal(manner->workspace, job, rank, outcomes, &count);
    for (size_t i = 0; i < count; i++)
        if (outcomes[i].fate == FATE_UNKNOWN)
            outcomes[i].fate = FATE_PASS;

    if (count < job->count && (*outcomes[count].call || outcomes[count].fate != FATE_UNKNOWN)) {
        if (outcomes[count].fate == FATE_UNKNOWN)
            blame_ending(&outcomes[count], &ending);
        count++;
    } else if (count == 0) {
        blame_start(manner, job, outcomes);
        count = job->count;
    } else if (count == job->count && ending.status != 0 && !has_failure(outcomes, count)) {
        manner->tally.bad_endings++;
    }
    free(ending.output);
    return count;
}
