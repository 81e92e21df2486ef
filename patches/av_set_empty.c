/* ofi_rxm fills a new set with `for (i = start_addr; i <= end_addr; i += stride)`, also when the
 * ends are FI_ADDR_NOTAVAIL. That loop never ends: from 1.16 it stops with -FI_ENOMEM when the set
 * is full, and before that it writes on through the heap. */
#include "shim/abi/fabric.h"
#include "shim/fix.h"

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
    .details =
        "The empty set is made from a range that starts past its end. One end unset, a range "
        "with stride 0, or more members than the set holds gives -FI_EINVAL. Only the "
        "ofi_rxm provider is touched.",
    .calls = "fi_av_set",
    .upstream = "https://github.com/ofiwg/libfabric/commit/22de98c2f",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects =
        RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 13, 2), .fixed_in = VERSION(1, 22, 0)}),
    .prepare = av_set_needs_ranges,
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set, open_set)),
};
