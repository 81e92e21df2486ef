/* The mended cases run again, with all fixes off that still lack a witness. When one fails, halving
 * those fixes finds the one that it needs. */
#include "cli/selftest/deep_witness.h"

#include "shim/settings/settings.h"

#include <stdlib.h>

struct search {
    const struct manner *mended;
    struct witness **open; /* those not found yet */
    size_t open_count;
};

static size_t run_without(const struct search *search, size_t first_fix, size_t fix_count,
                          const struct job *job, struct outcome *outcomes)
{
    struct manner without = manner_make(search->mended->workspace, search->mended->seed, false);
    for (size_t i = first_fix; i < first_fix + fix_count; i++)
        words_add_owned(&without.environment,
                        cli_format("%s=off", toggle_name(search->open[i]->fix->id).text));
    const size_t done = job_run(&without, job, outcomes);
    manner_release(&without);
    return done;
}

/* True if the case has become a witness. */
static bool question(struct search *search, const struct deep_case *which)
{
    const struct job job = {.cases = which, 1};
    struct outcome outcome;
    size_t first = 0;
    for (size_t count = search->open_count; count > 1;) {
        const size_t half = count / 2;
        run_without(search, first, half, &job, &outcome);
        first += is_failure(&outcome) ? 0 : half;
        count = is_failure(&outcome) ? half : count - half;
    }
    run_without(search, first, 1, &job, &outcome);
    if (!is_failure(&outcome))
        return false;
    /* A race may have failed by chance, and a slow case may have looked hung. */
    const struct job patient = {.cases = which, 1, .is_patient = true};
    run_without(search, first, 0, &patient, &outcome);
    if (outcome.fate != FATE_PASS)
        return false;
    run_without(search, first, 1, &patient, &outcome);
    if (!is_failure(&outcome))
        return false;

    struct witness *witness = search->open[first];
    *witness = (struct witness){witness->fix, true, *which, outcome};
    search->open[first] = search->open[--search->open_count];
    fprintf(stderr, "case %s needs %s\n", case_name(which).text, witness->fix->id);
    return true;
}

static void search_job(struct search *search, const struct deep_case *cases, size_t count)
{
    struct outcome outcomes[CASES_PER_JOB];
    while (count && search->open_count) {
        const size_t done = run_without(search, 0, search->open_count,
                                        &(struct job){.cases = cases, count}, outcomes);
        size_t next = 0;
        /* After a find, the later failures may be due to the same fix, so those cases run again. */
        for (bool is_found = false; next < done && !is_found; next++)
            is_found = is_failure(&outcomes[next]) && question(search, &cases[next]);
        cases += next;
        count -= next;
    }
}

void witnesses_find(struct witness *witnesses, size_t count, const struct manner *mended,
                    const struct trial *trials, size_t trial_count)
{
    struct search search = {mended, cli_allocate((count + 1) * sizeof(struct witness *)), 0};
    for (size_t i = 0; i < count; i++)
        if (!witnesses[i].is_found)
            search.open[search.open_count++] = &witnesses[i];

    /* With --harms-only, these have not been run bare. */
    struct deep_case cases[CASES_PER_JOB];
    size_t chosen = 0;
    for (const struct trial *trial = trials; trial < trials + trial_count; trial++)
        if (trial->mended.fate == FATE_PASS && trial->bare.fate != FATE_PASS)
            cases[chosen++] = trial->which;
    search_job(&search, cases, chosen);
    free(search.open);
}
