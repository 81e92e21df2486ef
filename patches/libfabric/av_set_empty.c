#include "patches/libfabric/support/ranges.h"
#include "shim/catalogue/fix.h"

extern const struct fix av_set_empty;

static int open_set(struct av_set_open_call *call, const struct step *next)
{
    if (av_set_is_impossible(call, next) && fix_engage(&av_set_empty))
        return -FI_EINVAL;
    if (av_range_kind(call->attr) == AV_RANGE_UNSET && fix_engage(&av_set_empty))
        return av_set_open_empty(call, next);
    return pass_on(call, next);
}

const struct fix av_set_empty = {
    .id = "av-set-empty",
    .summary = "fi_av_set fails or crashes when it is asked for an empty set",
    .cause = "The ofi_rxm provider loops from start_addr to end_addr, even when both are "
             "FI_ADDR_NOTAVAIL. From 1.16 that loop ends with -FI_ENOMEM. Before 1.16 it "
             "overwrites the heap.",
    .repair = "The empty set is made from a range that starts after its end. The call returns "
              "-FI_EINVAL if only one end is set, if the stride is 0, or if the set has no room "
              "for the range.",
    .limits = "Only the ofi_rxm provider is mended.",
    .calls = "fi_av_set",
    .upstream = "https://github.com/ofiwg/libfabric/commit/22de98c2f",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects =
        RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 13, 2), .fixed_in = VERSION(1, 22, 0)}),
    .needs = NEEDS(NEED_RANGES),
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set, open_set)),
};
