/* No binary exists for a preload to mend. The repair is source/portals4_handles.cocci. */
#include "shim/fix.h"

const struct fix portals4_handles = {
    .id = "portals4-handles",
    .summary = "Open MPI does not compile with a Portals 4 library whose handles are structs",
    .details = "Its portals4 components compare handles with == and !=, which BXI's handles do not "
               "allow. `mpimend patch-source DIR` rewrites them as PtlHandleIsEqual. The fix in "
               "5.0.6 missed one comparison, in btl_portals4.c.",
    .calls = "",
    .upstream = "https://github.com/open-mpi/ompi/pull/12769",
    .harm = HARM_BUILD_FAILURE,
    .scope = SCOPE_SOURCE,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
};
