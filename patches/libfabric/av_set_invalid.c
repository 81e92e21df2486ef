#include "patches/libfabric/support/ranges.h"
#include "shim/catalogue/fix.h"

extern const struct fix av_set_invalid;

static int refuse_first(struct av_set_open_call *call, const struct step *next)
{
    if (av_set_is_impossible(call, next) && fix_engage(&av_set_invalid))
        return -FI_EINVAL;
    return pass_on(call, next);
}

const struct fix av_set_invalid = {
    .id = "av-set-invalid",
    .summary = "fi_av_set crashes where it should return -FI_EINVAL",
    .cause = "Before it refuses a range, fi_av_set logs a warning through a pointer that it has "
             "not yet set.",
    .repair = "The call returns -FI_EINVAL before the library sees it, if only one end is set, if "
              "the stride is 0, or if the set has no room for the range.",
    .limits = "Only the ofi_rxm provider is mended.",
    .calls = "fi_av_set",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 22, 0)}),
    .needs = NEEDS(NEED_RANGES),
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set, refuse_first)),
};
