#include "cli/selftest/deep_trial.h"

#include <stdlib.h>

/* An earlier case of the job may have damaged the library, and a slow case may look hung. So a
 * failure counts only if the same call has failed in the same way as the first case of a job, and
 * for a hang, of a patient job. */
static bool is_credible(struct manner *manner, const struct outcome *outcome, bool is_proof)
{
    if (!is_failure(outcome))
        return true;
    char *key = cli_format("%s %d", outcome->culprit, outcome->fate);
    if (is_proof)
        json_object_set_new(manner->confirmed, key, json_true());
    const bool is_confirmed = json_object_get(manner->confirmed, key) != NULL;
    free(key);
    return is_confirmed;
}

static void note_unrepeated(struct manner *manner, const struct deep_case *which,
                            const struct outcome *outcome)
{
    manner->tally.unrepeated++;
    if (!manner->is_bare || manner->workspace->verbose)
        fprintf(stderr, "case %s failed %s, but seldom or never in a fresh job: %s: %s; %s\n",
                case_name(which).text, manner->is_bare ? "bare" : "mended", outcome->culprit,
                fate_name(outcome->fate), outcome->detail);
}

void cases_settle(struct manner *manner, const struct deep_case *cases, size_t count,
                  struct outcome *outcomes)
{
    struct deep_case *waiting = cli_allocate((count + 1) * sizeof *waiting);
    struct outcome *latest = cli_allocate((count + 1) * sizeof *latest);
    size_t *places = cli_allocate((count + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        places[i] = i;
        outcomes[i].fate = FATE_UNKNOWN;
    }
    while (count) {
        for (size_t i = 0; i < count; i++)
            waiting[i] = cases[places[i]];
        const struct job job = {waiting, count, .is_patient = outcomes[*places].fate == FATE_HANG};
        const size_t done = job_run(manner, &job, latest);
        count = 0;
        for (size_t i = 0; i < job.count; i++) {
            const size_t place = places[i];
            if (i < done) {
                if (is_failure(&outcomes[place]) && latest[i].fate == FATE_PASS)
                    note_unrepeated(manner, &cases[place], &outcomes[place]);
                outcomes[place] = latest[i];
            }
            const bool is_proof = i == 0 && (job.is_patient || latest->fate != FATE_HANG);
            if (i >= done || !is_credible(manner, &latest[i], is_proof))
                places[count++] = place;
        }
    }
    free(waiting);
    free(latest);
    free(places);
}

struct outcome case_run_alone(struct manner *manner, const struct deep_case *which)
{
    struct outcome outcome;
    job_run(manner, &(struct job){which, 1, .is_patient = false}, &outcome);
    return outcome;
}

/* A race may pass bare by luck, and a busy machine may look like a hang. So the case runs bare and
 * mended by turns, in jobs of its own. It is harmed if eight failures are all on the mended side,
 * which a race that has nothing to do with mpimend does at most once in 256 times. */
void trial_confirm_harm(struct manners *manners, struct trial *trial)
{
    enum { FAILURES = 8, PASSES_FOR_EACH = 3 };
    const struct job job = {&trial->which, 1, .is_patient = true};
    int failures = 0, passes = 0;
    if (trial_verdict(trial) != VERDICT_HARMED)
        return;
    while (failures < FAILURES && passes < PASSES_FOR_EACH * (failures + 1)) {
        struct outcome outcome;
        job_run(&manners->bare, &job, &trial->bare);
        if (trial->bare.fate != FATE_PASS)
            return;
        job_run(&manners->mended, &job, &outcome);
        failures += is_failure(&outcome);
        passes += !is_failure(&outcome);
    }
    if (failures < FAILURES) {
        note_unrepeated(&manners->mended, &trial->which, &trial->mended);
        trial->mended.fate = FATE_PASS;
        *trial->mended.detail = '\0';
    }
}

/* That takes many jobs, so a call that has been harmed a few times is believed. */
static void doubt_harm(struct manners *manners, struct trial *trial)
{
    enum { ENOUGH = 2 };
    const json_int_t before =
        json_integer_value(json_object_get(manners->harms, trial->mended.culprit));
    if (trial_verdict(trial) != VERDICT_HARMED || before >= ENOUGH)
        return;
    trial_confirm_harm(manners, trial);
    if (trial_verdict(trial) == VERDICT_HARMED)
        json_object_set_new(manners->harms, trial->mended.culprit, json_integer(before + 1));
}

void trials_run(struct manners *manners, struct trial *trials, size_t count, bool harms_only)
{
    struct deep_case cases[CASES_PER_JOB] = {0};
    struct outcome outcomes[CASES_PER_JOB];
    for (size_t i = 0; i < count; i++)
        cases[i] = trials[i].which;
    cases_settle(&manners->mended, cases, count, outcomes);

    struct trial *chosen[CASES_PER_JOB];
    size_t chosen_count = 0;
    for (size_t i = 0; i < count; i++) {
        trials[i].mended = outcomes[i];
        if (!harms_only || is_failure(&outcomes[i])) {
            cases[chosen_count] = trials[i].which;
            chosen[chosen_count++] = &trials[i];
        }
    }
    cases_settle(&manners->bare, cases, chosen_count, outcomes);
    for (size_t i = 0; i < chosen_count; i++) {
        chosen[i]->bare = outcomes[i];
        doubt_harm(manners, chosen[i]);
    }
}

struct trial trial_run_alone(struct manners *manners, const struct deep_case *which)
{
    struct trial trial = {.which = *which};
    trial.bare = case_run_alone(&manners->bare, which);
    trial.mended = case_run_alone(&manners->mended, which);
    trial_confirm_harm(manners, &trial);
    return trial;
}
