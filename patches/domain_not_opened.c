/* ofi_rxm's collectives are the provider off_coll, which FI_PROVIDER=tcp filters out. fi_domain
 * then frees the new domain and returns the status of the step before, which is success. */
#include "shim/abi/fabric.h"
#include "shim/fix.h"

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
    .details =
        "It happens where FI_PROVIDER lists providers and off_coll is not among them. The call "
        "returns -FI_ENODATA instead. Only the ofi_rxm provider is touched.",
    .calls = "fi_domain",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_LIBFABRIC, .since = VERSION(1, 18, 0)}),
    .hooks = HOOKS(FOLLOW_FABRICS, ON_FAMILY(domain_open, admit_failure)),
};
