#include "shim/catalogue/fix.h"
#include "wrappers/fabric/tables.h"

extern const struct fix domain_not_opened;

static int admit_failure(struct domain_open_call *call, const struct step *next)
{
    *call->domain = NULL;
    const int error = pass_on(call, next);
    return !error && !*call->domain && fix_engage(&domain_not_opened) ? -FI_ENODATA : error;
}

const struct fix domain_not_opened = {
    .id = "domain-not-opened",
    .summary =
        "fi_domain with FI_COLLECTIVE reports success and opens nothing, so the program crashes",
    .cause = "The collectives of ofi_rxm come from the provider off_coll. If FI_PROVIDER lists "
             "providers and leaves that one out, fi_domain frees the new domain but returns "
             "success.",
    .repair = "The call returns -FI_ENODATA instead.",
    .limits = "Only the ofi_rxm provider is mended.",
    .calls = "fi_domain",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 18, 0)}),
    .hooks = HOOKS(FOLLOW_FABRICS, ON_FAMILY(domain_open, admit_failure)),
};
