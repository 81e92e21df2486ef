/* osc/rdma looks for one attached region that holds all of an access. The origin cannot cut the
 * access, for it does not know the regions. The target could merge them, but could not part them
 * again at a detach without a moment in which the rest is out of reach. */
#include "calls/mpi.h"
#include "shim/fix.h"

extern const struct fix adjacent_attachments;

static int watch(struct attach_call *call, const struct step *next)
{
    static PER_THREAD mpi_win window;
    static PER_THREAD uintptr_t last_begin, last_end;
    const uintptr_t begin = (uintptr_t)call->base, end = begin + (uintptr_t)call->size;
    if (call->size <= 0)
        return pass_on(call, next);
    if (call->window == window && (begin == last_end || end == last_begin))
        fix_engage(&adjacent_attachments);
    window = call->window;
    last_begin = begin;
    last_end = end;
    return pass_on(call, next);
}

const struct fix adjacent_attachments = {
    .id = "adjacent-attachments",
    .summary = "An access across two adjacent regions of a dynamic window raises MPI_ERR_RMA_RANGE",
    .details =
        "Attach such memory as one region. The diagnostic mode speaks when a thread attaches "
        "two adjacent regions in a row, whether or not an access will span them.",
    .calls = "MPI_Win_attach",
    .harm = HARM_ERROR,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .hooks = HOOKS(ON(Win_attach, watch)),
};
