#include "cli/selftest/deep.h"

#include "cli/selftest/deep_report.h"
#include "cli/selftest/deep_shrink.h"

#include <stdlib.h>
#include <string.h>

/* The simplest case that has been seen stands for its kind. */
static unsigned weight(const struct trial *trial)
{
    return trial->which.ranks + (unsigned)__builtin_popcount(trial_evidence(trial)->features);
}

static void add_to_kind(struct findings *findings, const struct trial *trial)
{
    const enum verdict verdict = trial_verdict(trial);
    for (size_t i = 0; i < findings->kind_count; i++) {
        struct kind *kind = &findings->kinds[i];
        if (kind->verdict == verdict &&
            strcmp(trial_evidence(&kind->sample)->culprit, trial_evidence(trial)->culprit) == 0) {
            kind->count++;
            if (weight(trial) < weight(&kind->sample))
                kind->sample = *trial;
            return;
        }
    }
    findings->kinds = cli_resize(findings->kinds, (findings->kind_count + 1) * sizeof(struct kind));
    findings->kinds[findings->kind_count++] = (struct kind){verdict, 1, *trial};
}

static void record(struct findings *findings, const struct trial *trial)
{
    const enum verdict verdict = trial_verdict(trial);
    findings->counts[verdict]++;
    if (verdict == VERDICT_NOT_RUN) {
        const char *reason = trial_evidence(trial)->detail;
        const json_int_t before = json_integer_value(json_object_get(findings->not_run, reason));
        json_object_set_new(findings->not_run, reason, json_integer(before + 1));
    } else if (verdict != VERDICT_RIGHT) {
        findings->failures =
            cli_resize(findings->failures, (findings->failure_count + 1) * sizeof *trial);
        findings->failures[findings->failure_count++] = *trial;
        add_to_kind(findings, trial);
    }
}

static void run_all(const struct deep_choices *choices, struct manners *manners,
                    struct findings *findings)
{
    for (unsigned done = 0; done < choices->cases;) {
        struct trial trials[CASES_PER_JOB];
        size_t count = 0;
        while (count < CASES_PER_JOB && done < choices->cases)
            trials[count++] = (struct trial){.which = case_numbered(done++, choices->ranks)};
        trials_run(manners, trials, count, choices->harms_only);
        witnesses_find(findings->witnesses, findings->witness_count, &manners->mended, trials,
                       count);
        if (signal_is_waiting())
            return;
        for (size_t i = 0; i < count; i++)
            record(findings, &trials[i]);
        fprintf(stderr, "[%u/%u] -n %u; so far %u still failing, %u harmed\n", done, choices->cases,
                trials->which.ranks, findings->counts[VERDICT_STILL_FAILING],
                findings->counts[VERDICT_HARMED]);
    }
    findings->bare = manners->bare.tally;
    findings->mended = manners->mended.tally;
}

static int compare_kinds(const void *one, const void *other)
{
    const struct kind *left = one, *right = other;
    if (left->verdict != right->verdict)
        return (int)right->verdict - (int)left->verdict;
    if (left->count != right->count)
        return (int)right->count - (int)left->count;
    return strcmp(trial_evidence(&left->sample)->culprit, trial_evidence(&right->sample)->culprit);
}

static void shrink_kinds(const struct deep_choices *choices, struct manners *manners,
                         struct findings *findings)
{
    if (!findings->kinds)
        return;
    qsort(findings->kinds, findings->kind_count, sizeof *findings->kinds, compare_kinds);
    const size_t shown = choices->shrinks ? report_kinds_shown(choices, findings) : 0;
    for (size_t i = 0; i < shown && !signal_is_waiting(); i++) {
        struct trial *sample = &findings->kinds[i].sample;
        fprintf(stderr, "[%zu/%zu] shrinking %s\n", i + 1, shown, trial_evidence(sample)->culprit);
        *sample = trial_shrink(manners, sample);
    }
}

static void list_witnesses(char *const *ids, struct findings *findings)
{
    for (; *ids; ids++) {
        const struct fix *fix = cli_find_fix(*ids);
        size_t place = 0;
        while (place < findings->witness_count && findings->witnesses[place].fix != fix)
            place++;
        if (place < findings->witness_count)
            continue;
        findings->witnesses =
            cli_resize(findings->witnesses, ++findings->witness_count * sizeof(struct witness));
        findings->witnesses[place] = (struct witness){.fix = fix};
    }
}

static int explore(const struct deep_choices *choices, struct manners *manners)
{
    struct findings findings = {.not_run = json_object()};
    list_witnesses(choices->ids, &findings);
    run_all(choices, manners, &findings);
    shrink_kinds(choices, manners, &findings);
    if (!signal_is_waiting())
        report_findings(choices, &findings);
    free(findings.failures);
    free(findings.kinds);
    free(findings.witnesses);
    json_decref(findings.not_run);

    const unsigned *counts = findings.counts;
    if (counts[VERDICT_NOT_RUN] == choices->cases) {
        cli_error("no case could run");
        return EXIT_USAGE;
    }
    return counts[VERDICT_HARMED] || (counts[VERDICT_STILL_FAILING] && !choices->harms_only)
               ? EXIT_FAILURE
               : EXIT_SUCCESS;
}

static int replay(const struct deep_choices *choices, struct manners *manners)
{
    struct trial trial = {.which = choices->replayed};
    json_t *bare_story = json_array(), *mended_story = json_array();
    job_run(&manners->bare, &(struct job){&trial.which, 1, true, bare_story}, &trial.bare);
    job_run(&manners->mended, &(struct job){&trial.which, 1, true, mended_story}, &trial.mended);
    trial_confirm_harm(manners, &trial);
    if (!signal_is_waiting()) /* a case that passes tells its whole story */
        report_replay(choices, &trial, is_failure(&trial.mended) ? bare_story : mended_story);
    json_decref(bare_story);
    json_decref(mended_story);
    if (trial_verdict(&trial) == VERDICT_NOT_RUN)
        return EXIT_USAGE;
    return is_failure(&trial.mended) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int deep_selftest(const struct deep_choices *choices, struct workspace *workspace)
{
    /* Open MPI otherwise takes two seconds to end a job that has failed. */
    setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 0);
    if (!generator_build(workspace))
        return EXIT_USAGE;
    struct manners manners = {manner_make(workspace, choices->seed, true),
                              manner_make(workspace, choices->seed, false), json_object()};
    const int status = choices->is_replay ? replay(choices, &manners) : explore(choices, &manners);
    manner_release(&manners.bare);
    manner_release(&manners.mended);
    json_decref(manners.harms);
    return signal_is_waiting() ? EXIT_USAGE : status;
}
