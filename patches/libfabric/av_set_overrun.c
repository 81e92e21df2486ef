#include "shim/catalogue/fix.h"
#include "wrappers/fabric/tables.h"

#include <stdlib.h>

extern const struct fix av_set_overrun;

static size_t count_newcomers(const struct av_set_change_call *call)
{
    const struct av_set *set = av_set_of(call->set), *source = av_set_of(call->source);
    if (!source)
        return !av_set_has(set, call->addr);
    size_t count = 0;
    for (size_t i = 0; i < source->count; i++)
        count += !av_set_has(set, source->members[i]);
    return count;
}

/* To refuse, as 1.16 does, would stop a program that has always overrun by a harmless few. */
static int make_room(struct av_set_change_call *call, const struct step *next)
{
    struct av_set *set = av_set_of(call->set);
    const size_t needed = set->count + count_newcomers(call);
    if (needed > av_set_allocated(set) && fix_engage(&av_set_overrun)) {
        fi_addr_t *members = realloc(set->members, 2 * needed * sizeof *members);
        if (!members)
            return -FI_ENOMEM;
        set->members = members;
    }
    return pass_on(call, next);
}

const struct fix av_set_overrun = {
    .id = "av-set-overrun",
    .summary = "fi_av_set_insert and fi_av_set_union write past the end of a full set",
    .cause = "A set has room for the count that the program gave when it made the set. Insert and "
             "union do not check that room.",
    .repair = "The set is given more room first.",
    .limits = "Only the ofi_rxm provider is mended.",
    .calls = "fi_av_set_insert fi_av_set_union",
    .upstream = "https://github.com/ofiwg/libfabric/commit/deb22e1a7",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects =
        RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 13, 2), .fixed_in = VERSION(1, 16, 0)}),
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set_insert, make_room), ON(fi_av_set_union, make_room)),
};
