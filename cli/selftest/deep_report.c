#include "cli/selftest/deep_report.h"

#include <stdlib.h>
#include <string.h>

static const enum colour colours[VERDICT_COUNT] = {
    [VERDICT_MENDED] = COLOUR_GREEN,
    [VERDICT_STILL_FAILING] = COLOUR_YELLOW,
    [VERDICT_HARMED] = COLOUR_RED,
};

size_t report_kinds_shown(const struct deep_choices *choices, const struct findings *findings)
{
    enum { SCREEN_ROWS = 16 };
    const size_t room = choices->harms_only ? 0 : choices->as_json ? SIZE_MAX : SCREEN_ROWS;
    size_t shown = 0;
    while (shown < findings->kind_count &&
           (shown < room || findings->kinds[shown].verdict == VERDICT_HARMED))
        shown++;
    return shown;
}

static char *replay_command(const struct deep_choices *choices, const struct deep_case *which)
{
    char *start = words_quoted(&choices->command);
    char *command =
        cli_format("%s --seed %u --case %s", start, choices->seed, case_name(which).text);
    free(start);
    return command;
}

/* A command line or a library's name need not be UTF-8. */
static json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *plain = cli_format("%s", text);
    for (char *letter = plain; *letter; letter++)
        if ((unsigned char)*letter > 127)
            *letter = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

static json_t *features_json(unsigned features)
{
    json_t *names = json_array();
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (features >> feature & 1)
            json_array_append_new(names, json_string(feature_name(feature)));
    return names;
}

static json_t *outcome_json(const struct outcome *outcome)
{
    return json_pack("{ss ss}", "result", fate_name(outcome->fate), "detail", outcome->detail);
}

static json_t *trial_json(const struct deep_choices *choices, const struct trial *trial)
{
    const struct outcome *evidence = trial_evidence(trial);
    char *replay = replay_command(choices, &trial->which);
    json_t *object =
        json_pack("{ss ss ss ss si so so so so}", "case", case_name(&trial->which).text, "verdict",
                  verdict_name(trial_verdict(trial)), "call", evidence->call, "failed_in",
                  evidence->culprit, "ranks", trial->which.ranks, "features",
                  features_json(evidence->features), "bare", outcome_json(&trial->bare), "mended",
                  outcome_json(&trial->mended), "replay", json_text(replay));
    free(replay);
    return object;
}

static json_t *tally_json(const struct tally *tally)
{
    return json_pack("{si si sf}", "unrepeated", tally->unrepeated, "bad_endings",
                     tally->bad_endings, "seconds", tally->seconds);
}

static json_t *findings_json(const struct deep_choices *choices, const struct findings *findings)
{
    json_t *kinds = json_array(), *failures = json_array(), *needs = json_object();
    for (size_t i = 0; i < report_kinds_shown(choices, findings); i++) {
        json_t *kind = trial_json(choices, &findings->kinds[i].sample);
        json_object_set_new(kind, "count", json_integer(findings->kinds[i].count));
        json_array_append_new(kinds, kind);
    }
    for (size_t i = 0; i < findings->failure_count; i++)
        json_array_append_new(failures, trial_json(choices, &findings->failures[i]));
    for (const struct witness *witness = findings->witnesses;
         witness < findings->witnesses + findings->witness_count; witness++)
        json_object_set_new(needs, witness->fix->id,
                            witness->is_found ? json_string(case_name(&witness->which).text)
                                              : json_null());
    const unsigned *counts = findings->counts;
    return json_pack("{so si si sb s{si si si si si} sO so so so so so}", "stack",
                     json_text(choices->stack), "seed", choices->seed, "cases", choices->cases,
                     "harms_only", choices->harms_only, "counts", "right", counts[VERDICT_RIGHT],
                     "mended", counts[VERDICT_MENDED], "still_failing",
                     counts[VERDICT_STILL_FAILING], "harmed", counts[VERDICT_HARMED], "not_run",
                     counts[VERDICT_NOT_RUN], "not_run", findings->not_run, "bare",
                     tally_json(&findings->bare), "mended", tally_json(&findings->mended), "kinds",
                     kinds, "failures", failures, "needed_by", needs);
}

static void print_kind(const struct kind *kind)
{
    const struct outcome *evidence = trial_evidence(&kind->sample);
    printf("%s%-13s%s %5u  %-30s %-12s  %-15s", cli_colour(colours[kind->verdict]),
           verdict_name(kind->verdict), cli_colour(COLOUR_NONE), kind->count, evidence->culprit,
           fate_name(evidence->fate), case_name(&kind->sample.which).text);
    const char *separator = " ";
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (evidence->features >> feature & 1) {
            printf("%s%s", separator, feature_name(feature));
            separator = ", ";
        }
    putchar('\n');
}

static void print_kinds(const struct deep_choices *choices, const struct findings *findings)
{
    const size_t shown = report_kinds_shown(choices, findings);
    if (!shown)
        return;
    printf("\n%-13s %5s  %-30s %-12s  %-15s %s\n", "", "Cases", "Call", "Failure", "Small case",
           "It has");
    for (size_t i = 0; i < shown; i++)
        print_kind(&findings->kinds[i]);
    if (shown < findings->kind_count && !choices->harms_only)
        printf("and %zu more kinds, which --json shows\n", findings->kind_count - shown);
    char *replay = replay_command(choices, &findings->kinds->sample.which);
    printf("\nTo replay a small case, and read what it does:\n  %s\n", replay);
    free(replay);
}

static void print_witnesses(const struct findings *findings)
{
    for (size_t i = 0; i < findings->witness_count; i++) {
        const struct witness *witness = &findings->witnesses[i];
        printf("%s%-*s  ", i ? "" : "\n", widest_id(), witness->fix->id);
        if (witness->is_found)
            printf("is needed by case %s (%s: %s)\n", case_name(&witness->which).text,
                   witness->outcome.culprit, fate_name(witness->outcome.fate));
        else
            puts("is needed by none of these cases");
    }
}

static void print_counts(const struct deep_choices *choices, const struct findings *findings)
{
    const unsigned *counts = findings->counts;
    if (choices->harms_only)
        printf("\n%u right or mended", counts[VERDICT_RIGHT]);
    else
        printf("\n%u right, %u mended", counts[VERDICT_RIGHT], counts[VERDICT_MENDED]);
    printf(", %u still failing, %u harmed, %u not run\n", counts[VERDICT_STILL_FAILING],
           counts[VERDICT_HARMED], counts[VERDICT_NOT_RUN]);
    const char *reason, *lead = "Not run: ";
    json_t *count;
    json_object_foreach(findings->not_run, reason, count)
    {
        printf("%s%s (%" JSON_INTEGER_FORMAT ")", lead, reason, json_integer_value(count));
        lead = "; ";
    }
    if (json_object_size(findings->not_run))
        putchar('\n');
    if (findings->bare.unrepeated || findings->mended.unrepeated)
        printf("Not counted: %u failures bare and %u mended, which a fresh job did not repeat\n",
               findings->bare.unrepeated, findings->mended.unrepeated);
    if (findings->bare.bad_endings || findings->mended.bad_endings)
        printf("Not counted: %u jobs bare and %u mended, which failed after their last case\n",
               findings->bare.bad_endings, findings->mended.bad_endings);
}

void report_findings(const struct deep_choices *choices, const struct findings *findings)
{
    if (choices->as_json) {
        cli_print_json(findings_json(choices, findings));
        return;
    }
    printf("%s: %u cases of seed %u\n", choices->stack, choices->cases, choices->seed);
    print_kinds(choices, findings);
    print_witnesses(findings);
    print_counts(choices, findings);
}

static bool has_line(const json_t *lines, size_t count, const json_t *line)
{
    for (size_t i = 0; i < count && i < json_array_size(lines); i++)
        if (json_equal(json_array_get(lines, i), line))
            return true;
    return false;
}

/* A rank that a crash has stopped early may have told only a part. */
static bool is_common(const json_t *story, const json_t *line)
{
    for (size_t rank = 0; rank < json_array_size(story); rank++)
        if (!has_line(json_array_get(story, rank), SIZE_MAX, line))
            return false;
    return true;
}

/* What all ranks do, and then what each does of its own. No line stands twice. */
static json_t *describe(const json_t *story)
{
    json_t *common = json_array(), *own = json_array(), *lines, *line;
    size_t rank, place;
    json_array_foreach(story, rank, lines) json_array_foreach(lines, place, line)
    {
        if (has_line(lines, place, line))
            continue;
        if (!is_common(story, line))
            json_array_append_new(own,
                                  json_sprintf("on rank %zu, %s", rank, json_string_value(line)));
        else if (rank == 0)
            json_array_append(common, line);
    }
    json_array_extend(common, own);
    json_decref(own);
    return common;
}

static void print_outcome(const char *manner, const struct outcome *outcome)
{
    printf("%-8s%s", manner, fate_name(outcome->fate));
    if (is_failure(outcome))
        printf(" in %s", outcome->culprit);
    printf("%s%s\n", *outcome->detail ? "; " : "", outcome->detail);
}

void report_replay(const struct deep_choices *choices, const struct trial *trial, json_t *story)
{
    json_t *description = describe(story), *line;
    if (choices->as_json) {
        json_t *object = trial_json(choices, trial);
        json_object_set_new(object, "stack", json_text(choices->stack));
        json_object_set_new(object, "description", description);
        cli_print_json(object);
        return;
    }
    const enum verdict verdict = trial_verdict(trial);
    printf("%s: case %s of seed %u\n\n%s on %u rank%s, where\n", choices->stack,
           case_name(&trial->which).text, choices->seed, trial_evidence(trial)->call,
           trial->which.ranks, trial->which.ranks > 1 ? "s" : "");
    size_t place;
    json_array_foreach(description, place, line) printf("  - %s\n", json_string_value(line));
    json_decref(description);
    putchar('\n');
    print_outcome("Bare:", &trial->bare);
    print_outcome("Mended:", &trial->mended);
    printf("The case is %s%s%s.\n", cli_colour(colours[verdict]), verdict_name(verdict),
           cli_colour(COLOUR_NONE));
}
