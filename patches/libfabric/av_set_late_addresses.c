#include "patches/libfabric/support/ranges.h"
#include "shim/catalogue/fix.h"

extern const struct fix av_set_late_addresses;

static int correct(struct av_set_open_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error || !av_set_is_known(*call->set))
        return error;
    struct av_set *set = av_set_of(*call->set);
    const fi_addr_t start = call->attr->start_addr, stride = call->attr->stride;
    size_t i = 0;
    while (i < set->count && set->members[i] == start + i * stride)
        i++;
    if (i < set->count && fix_engage(&av_set_late_addresses))
        for (; i < set->count; i++)
            set->members[i] = start + i * stride;
    return 0;
}

const struct fix av_set_late_addresses = {
    .id = "av-set-late-addresses",
    .summary = "fi_av_set gives wrong members for addresses inserted after the first set was made",
    .cause = "The ofi_rxm provider lists the addresses only once, at the first fi_av_set. An "
             "address that is inserted later is read as 0, or from beyond that list.",
    .repair = "The members are replaced by those of the requested range.",
    .limits = "Only the ofi_rxm provider is mended. In fi_join_collective, FI_ADDR_NOTAVAIL still "
              "means the old list: pass the address from fi_av_set_addr instead.",
    .calls = "fi_av_set",
    .upstream = "https://github.com/ofiwg/libfabric/commit/bce6cbb07",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects =
        RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 13, 2), .fixed_in = VERSION(1, 18, 0)}),
    .needs = NEEDS(NEED_RANGES),
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set, correct)),
};
