/* Before fi_av_set refuses a range, it logs a warning through the new set's address vector, which
 * it has not filled in yet. */
#include "shim/abi/fabric.h"
#include "shim/fix.h"

extern const struct fix av_set_invalid;

static int refuse_first(struct av_set_open_call *call, const struct step *next)
{
    if (av_set_is_impossible(call, next) && fix_engage(&av_set_invalid))
        return -FI_EINVAL;
    return pass_on(call, next);
}

const struct fix av_set_invalid = {
    .id = "av-set-invalid",
    .summary = "fi_av_set crashes where it means to return -FI_EINVAL",
    .details =
        "One end unset, a range with stride 0, or more members than the set holds is refused "
        "before the library sees it. Only the ofi_rxm provider is touched.",
    .calls = "fi_av_set",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 22, 0)}),
    .prepare = av_set_needs_ranges,
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set, refuse_first)),
};
