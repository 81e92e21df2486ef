/* Which UCX this is. Its protocols and its transports are two libraries. */
#include "functions/ucp.h"
#include "functions/uct.h"
#include "shim/libraries/library.h"

#include <stdio.h>

enum { UCS_ERR_UNSUPPORTED_STATUS = -22 };

static bool identify_ucp(struct library *library)
{
    const char *version = real_ucp_get_version_string();
    library->kind = LIBRARY_UCP;
    library_set_version(library, version);
    snprintf(library->title, sizeof library->title, "UCX %s", version);
    return true;
}

/* libuct does not tell its version. */
static bool identify_uct(struct library *library)
{
    library->kind = LIBRARY_UCT;
    snprintf(library->title, sizeof library->title, "UCX's transports");
    return true;
}

const struct api_facts ucp_facts = {
    .name = "UCX",
    .calls = &ucp_calls,
    .anchor = "ucp_get_version",
    .absent_error = UCS_ERR_UNSUPPORTED_STATUS,
    .identify = identify_ucp,
};

const struct api_facts uct_facts = {
    .name = "UCX",
    .calls = &uct_calls,
    .anchor = "uct_md_close",
    .absent_error = UCS_ERR_UNSUPPORTED_STATUS,
    .identify = identify_uct,
};
