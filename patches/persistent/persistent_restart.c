#include "patches/persistent/support/substitute.h"
#include "patches/support/counts.h"
#include "shim/mpi/communicator.h"

extern const struct fix persistent_restart;

static bool doubles_recursively(const struct collective_call *call)
{
    enum { RING_FROM_BYTES = 512 * 1024 };
    const int size = comm_size(call->comm);
    if (size == 0 || (size & (size - 1)) || comm_is_inter(call->comm))
        return false;
    return call->recvcount >= 0 && call->recvtype != MPI_DATATYPE_NULL &&
           block_bytes(call->recvcount, call->recvtype) < RING_FROM_BYTES / size;
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (library_of(API_MPI)->is_vendors)
        return substitute_on_all_ranks(call, next, &persistent_restart);
    if (!doubles_recursively(call) || !fix_engage(&persistent_restart))
        return pass_on(call, next);
    if (block_bytes(call->recvcount, call->recvtype) > 0)
        return substitute_v_form(call, &persistent_restart);
    /* The v form would send no empty messages. A predefined type has no references to lose. */
    call->recvcount = 0;
    call->recvtype = MPI_BYTE;
    return pass_on(call, next);
}

static int warn(struct collective_call *call, const struct step *next)
{
    if (comm_size(call->comm) > 1 && comm_rank(call->comm) == 0 && !comm_is_inter(call->comm))
        fix_tell_refusal(&persistent_restart);
    return pass_on(call, next);
}

static bool has_default_algorithms(const struct library *library)
{
    return substitute_matches(library, "IALLGATHER_INTRA_ALGORITHM") &&
           substitute_matches(library, "IALLGATHERV_INTRA_ALGORITHM");
}

const struct fix persistent_restart = {
    .id = "persistent-restart",
    .summary = "A request from MPI_Allgather_init gathers wrong data from its second start on",
    .cause = "MPICH's recursive-doubling schedule adds up how much it must send, and does not "
             "reset that sum. Each start also drops a reference to a derived receive type. This "
             "schedule is used below 512 KiB in total, if the number of ranks is a power of two.",
    .repair = "MPI_Allgatherv_init is called instead. It exchanges the same messages.",
    .limits = "A bare rank still sends too much at its second start.",
    .calls = "MPI_Allgather_init",
    .upstream = "https://github.com/pmodels/mpich/pull/6423",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_job_wide_on_vendors = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 1)},
                      RANGE_INTEL_MPI),
    .needs = NEEDS_OF_SUBSTITUTE(has_default_algorithms),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Allgather, PERSISTENT, watch)),
    .warning_hooks = HOOKS(ON_FORMS(Allgather, PERSISTENT, warn)),
};
