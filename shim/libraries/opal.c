/* Which release of Open MPI a libopen-pal belongs to. */
#include "functions/opal.h"
#include "shim/libraries/library.h"

static bool identify(struct library *library)
{
    open_mpi_describe(library, LIBRARY_OPAL, library_variable(library, "opal_version_string"));
    return true;
}

const struct api_facts opal_facts = {
    .name = "OPAL",
    .calls = &opal_calls,
    .anchor = "opal_version_string",
    .absent_error = -1,
    .identify = identify,
};
