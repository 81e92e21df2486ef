#include "shim/catalogue/fix.h"

const struct fix portals4_handles = {
    .id = "portals4-handles",
    .summary = "Open MPI does not compile with a Portals 4 library whose handles are structs",
    .cause = "Open MPI's portals4 components compare handles with == and !=. BXI's handles are "
             "structs, so that does not compile. The fix in 5.0.6 missed one comparison, in "
             "btl_portals4.c.",
    .repair = "`mpimend patch-source DIR` rewrites the comparisons to use PtlHandleIsEqual.",
    .calls = "",
    .upstream = "https://github.com/open-mpi/ompi/pull/12769",
    .harm = HARM_BUILD_FAILURE,
    .scope = SCOPE_SOURCE,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
};
