/* Which libfabric this is. */
#include "calls/fabric.h"
#include "shim/library.h"

#include <errno.h>
#include <stdio.h>

static bool identify(struct library *library)
{
    const uint32_t version = real_fi_version();
    const unsigned major = version >> 16, minor = version & 0xffff;
    library->kind = LIBRARY_LIBFABRIC;
    library->version = VERSION(major, minor, 0);
    snprintf(library->title, sizeof library->title, "libfabric %u.%u", major, minor);
    return true;
}

const struct api_facts fabric_facts = {
    .name = "libfabric",
    .calls = &fabric_calls,
    .anchor = "fi_version",
    .absent_error = -ENOSYS,
    .identify = identify,
};
