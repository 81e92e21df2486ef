#include "cli/selftest/proof.h"

#include "cli/support/cli.h"
#include "shim/settings/settings.h"

#include <stdlib.h>
#include <string.h>

enum manner { BARE, MENDED, FORCED };
enum outcome { PASSES, FAILS, IS_REFUSED, CANNOT_RUN };

static const char program[] = "reproducer";

static bool quote_line(struct proof *proof, const char *output, const char *start)
{
    const char *line = strstr(output, start);
    if (line)
        snprintf(proof->remark, sizeof proof->remark, "%.*s", (int)strcspn(line, "\n"), line);
    return line != NULL;
}

/* The user's own preloads stay. Ours may be among them, from the module file. */
static char *preload_setting(enum manner manner)
{
    const char *given = getenv("LD_PRELOAD");
    char *list = cli_format("%s", given ? given : ""), *rest = list;
    char *setting = cli_format("LD_PRELOAD=%s", manner == BARE ? "" : cli_library_path());
    for (const char *entry; (entry = strsep(&rest, ": "));)
        if (*entry && !strstr(entry, "libmpimend.so")) {
            char *longer = cli_format("%s:%s", setting, entry);
            free(setting);
            setting = longer;
        }
    free(list);
    return setting;
}

static struct words environment_for(const struct reproducer *reproducer, enum manner manner)
{
    struct words environment = {0};
    char *preload = preload_setting(manner);
    char *toggle =
        cli_format("%s=%s", toggle_name(reproducer->fix->id).text, manner == BARE ? "off" : "on");
    words_add(&environment, preload);
    /* These jobs meet faults on purpose, whatever the site logs or requires. An empty list would
     * count as unset, hence the comma. */
    words_add_split(&environment, "MPIMEND_ALL_RANKS=on MPIMEND_CHECK=off MPIMEND_REQUIRE=, "
                                  "MPIMEND_LOG=stderr MPIMEND_LOG_FORMAT=text");
    if (manner == BARE) /* for a site with the library in /etc/ld.so.preload */
        words_add(&environment, "MPIMEND_FIX=off");
    if (manner != MENDED)
        words_add(&environment, toggle);
    words_add_all(&environment, &reproducer->environment);
    free(toggle);
    free(preload);
    return environment;
}

/* The preload's own word on why it left this fault unmended. */
static bool quote_refusal(struct proof *proof, const char *output, const struct fix *fix)
{
    char *at_start = cli_format(": %s cannot act on ", fix->id);
    char *at_call = cli_format(" may be affected by %s: ", fix->id);
    const char *start = strstr(output, at_start), *call = strstr(output, at_call);
    const char *lead = start ? ": " : "because ";
    const char *reason = start ? strstr(start + 1, lead) : call ? strstr(call, lead) : NULL;
    free(at_start);
    free(at_call);
    return reason && quote_line(proof, reason + strlen(lead), "");
}

static enum outcome judge(const struct ending *ending, unsigned limit, struct proof *proof)
{
    if (ending_is_pass(ending))
        return PASSES;
    if (quote_line(proof, ending->output, "SETUP"))
        return CANNOT_RUN;
    if (quote_line(proof, ending->output, "FAIL"))
        return FAILS;
    if (ending->timed_out)
        snprintf(proof->remark, sizeof proof->remark, "still running after %u s", limit);
    else
        snprintf(proof->remark, sizeof proof->remark, "ended with status %d", ending->status);
    return FAILS;
}

/* A race must pass every try. */
static enum outcome attempt(const struct workspace *workspace, const struct reproducer *reproducer,
                            enum manner manner, struct proof *proof)
{
    unsigned limit = workspace->limit_seconds;
    const unsigned hang = reproducer->hang_seconds + 2 * workspace->launch_seconds;
    if (manner == BARE && reproducer->hang_seconds && hang < limit)
        limit = hang;

    struct words environment = environment_for(reproducer, manner);
    enum outcome outcome = PASSES;
    for (unsigned try = 0; try < reproducer->tries && outcome == PASSES; try++) {
        const struct ending ending =
            workspace_launch(workspace, program, reproducer->ranks, &environment, limit);
        outcome = signal_is_waiting() ? CANNOT_RUN : judge(&ending, limit, proof);
        if (outcome == FAILS && manner == FORCED &&
            quote_refusal(proof, ending.output, reproducer->fix))
            outcome = IS_REFUSED;
        free(ending.output);
    }
    words_release(&environment);
    return outcome;
}

static bool has_family(const struct workspace *workspace, enum family family)
{
    static enum { UNTRIED, PRESENT, ABSENT } known[FAMILY_COUNT] = {[FAMILY_MPI] = PRESENT};
    if (known[family] == UNTRIED)
        known[family] = workspace_has_header(workspace, families[family].header) ? PRESENT : ABSENT;
    return known[family] == PRESENT;
}

static bool prepare(struct workspace *workspace, const struct reproducer *reproducer,
                    struct proof *proof)
{
    const struct family_facts *family = &families[reproducer->family];
    if (!has_family(workspace, reproducer->family)) {
        snprintf(proof->remark, sizeof proof->remark, "the compiler has no <%s>", family->header);
        return false;
    }
    if (!workspace_can_start(workspace, reproducer->ranks)) {
        snprintf(proof->remark, sizeof proof->remark, "the launcher did not start %u ranks",
                 reproducer->ranks);
        return false;
    }

    struct words links = {0};
    words_add(&links, "-I");
    words_add(&links, reproducer->top);
    words_add_all(&links, &reproducer->links);
    if (family->link)
        words_add(&links, family->link);
    const struct ending ending = workspace_build(workspace, program, reproducer->source, &links);
    if (ending.status != 0 && !quote_line(proof, ending.output, "undefined reference") &&
        !quote_line(proof, ending.output, "error"))
        snprintf(proof->remark, sizeof proof->remark, "it did not build");
    free(ending.output);
    words_release(&links);
    return ending.status == 0;
}

static enum result mend(const struct workspace *workspace, const struct reproducer *reproducer,
                        struct proof *proof)
{
    const struct fix *fix = reproducer->fix;
    if (fix->scope == SCOPE_UNMENDED) {
        snprintf(proof->remark, sizeof proof->remark, "no preload can mend it safely");
        return RESULT_STILL_FAILING;
    }
    if (!fix->opt_in && attempt(workspace, reproducer, MENDED, proof) == PASSES) {
        const char *scope = fix->scope == SCOPE_JOB || fix->has_job_wide_part
                                ? "job-wide: put `mpimend run` before the launcher"
                            : fix->is_job_wide_on_vendors ? "job-wide on a vendor's MPI"
                                                          : "";
        snprintf(proof->remark, sizeof proof->remark, "%s%s%s", scope,
                 *scope && fix->is_partial ? "; " : "",
                 fix->is_partial ? "some other cases are not: see `mpimend list ID`" : "");
        return RESULT_MENDED;
    }
    const enum outcome forced = attempt(workspace, reproducer, FORCED, proof);
    if (forced != PASSES)
        return forced == IS_REFUSED ? RESULT_REFUSED : RESULT_STILL_FAILING;
    snprintf(proof->remark, sizeof proof->remark, "%sset %s=on", fix->opt_in ? "opt-in: " : "",
             toggle_name(fix->id).text);
    return fix->opt_in ? RESULT_MENDED : RESULT_NEEDS_TOGGLE;
}

struct proof prove(struct workspace *workspace, const struct reproducer *reproducer)
{
    struct proof proof = {.result = RESULT_NOT_RUN};
    if (!prepare(workspace, reproducer, &proof))
        return proof;
    const enum outcome bare = attempt(workspace, reproducer, BARE, &proof);
    if (bare == PASSES)
        proof.result = RESULT_NOT_AFFECTED;
    else if (bare == FAILS)
        proof.result = mend(workspace, reproducer, &proof);
    return proof;
}
