#include "shim/catalogue/fix.h"
#include "wrappers/fabric/tables.h"

#include <stdlib.h>

extern const struct fix av_set_algebra;

static bool stays(const struct av_set_change_call *call, fi_addr_t member)
{
    if (call->symbol->function == CALL_fi_av_set_remove)
        return member != call->addr;
    const bool in_source = av_set_has(av_set_of(call->source), member);
    return call->symbol->function == CALL_fi_av_set_intersect ? in_source : !in_source;
}

/* The library goes first, so that only a call which it gets wrong is mended or told of. */
static int correct(struct av_set_change_call *call, const struct step *next)
{
    struct av_set *set = av_set_of(call->set);
    fi_addr_t *right = malloc((set->count + 1) * sizeof *right);
    if (!right)
        return fix_is_active(&av_set_algebra) ? -FI_ENOMEM : pass_on(call, next);
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        if (stays(call, set->members[i]))
            right[count++] = set->members[i];

    const int error = pass_on(call, next);
    const size_t size = count * sizeof *right;
    const bool wrong = set->count != count || memcmp(set->members, right, size) != 0;
    if (!error && wrong && fix_engage(&av_set_algebra)) {
        memcpy(set->members, right, size);
        set->count = count;
    }
    free(right);
    return error;
}

const struct fix av_set_algebra = {
    .id = "av-set-algebra",
    .summary = "fi_av_set_intersect and _diff keep the wrong members, and _remove reorders them",
    .cause = "fi_av_set(3) says that the remaining members keep their order. In the ofi_rxm "
             "provider, intersect overwrites members that it has not yet compared, diff always "
             "drops the last members, and remove moves the last member into the gap.",
    .repair = "Each result is compared with the right one, and replaced if it differs. A member's "
              "position in a set is its rank in a collective, so all ranks need the fix.",
    .limits = "Only the ofi_rxm provider is mended.",
    .calls = "fi_av_set_intersect fi_av_set_diff fi_av_set_remove",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 10, 0)}),
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set_intersect, correct), ON(fi_av_set_diff, correct),
                   ON(fi_av_set_remove, correct)),
};
