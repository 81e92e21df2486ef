/* Which release of Open MPI a libopen-pal belongs to. */
#include "functions/opal.h"
#include "shim/libraries/library.h"

#include <stdio.h>

static bool identify(struct library *library)
{
    const char *version = library_variable(library, "opal_version_string");
    library->kind = LIBRARY_OPAL;
    library->version = version_parse(version);
    snprintf(library->title, sizeof library->title, "Open MPI's OPAL %s", version);
    return true;
}

const struct api_facts opal_facts = {
    .name = "OPAL",
    .calls = &opal_calls,
    .anchor = "opal_version_string",
    .absent_error = -1,
    .identify = identify,
};
