/* Which libfabric this is. */
#include "functions/fabric.h"
#include "shim/libraries/library.h"

#include <errno.h>
#include <stdio.h>

static bool identify(struct library *library)
{
    /* fi_version has no patch level. The text has, and may go on with a vendor's suffix. */
    const uint32_t api = real_fi_version();
    char release[64];
    if (!fabric_has(fi_tostr_r) || !real_fi_tostr_r(release, sizeof release, &api, FI_TYPE_VERSION))
        snprintf(release, sizeof release, "%u.%u", FI_MAJOR(api), FI_MINOR(api));
    library->kind = LIBRARY_LIBFABRIC;
    library_set_version(library, release);
    snprintf(library->title, sizeof library->title, "libfabric %s", release);
    return true;
}

const struct api_facts fabric_facts = {
    .name = "libfabric",
    .calls = &fabric_calls,
    .anchor = "fi_version",
    .absent_error = -ENOSYS,
    .identify = identify,
};
