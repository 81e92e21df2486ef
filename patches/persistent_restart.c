/* MPICH's recursive-doubling allgather adds up how much it has to send, and goes on adding at the
 * next start. Each start also drops a reference to a derived receive type. Its allgatherv keeps no
 * such state, is chosen for the same sizes, and exchanges the same messages. */
#include "patches/collective/counts.h"
#include "patches/collective/substitute.h"
#include "shim/communicator.h"

extern const struct fix persistent_restart;

static bool doubles_recursively(const struct collective_call *call)
{
    enum { RING_FROM_BYTES = 512 * 1024 };
    const int size = comm_size(call->comm);
    if (size == 0 || (size & (size - 1)) || comm_is_inter(call->comm))
        return false;
    const mpi_count bytes = block_bytes(call->recvcount, call->recvtype);
    return bytes > 0 && bytes < RING_FROM_BYTES / size;
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (!doubles_recursively(call) || !fix_engage(&persistent_restart))
        return pass_on(call, next);
    return substitute_v_form(call, &persistent_restart);
}

static const char *prepare(const struct library *library)
{
    const char *refusal = substitute_refusal(library, "IALLGATHER_INTRA_ALGORITHM");
    return refusal ? refusal : substitute_refusal(library, "IALLGATHERV_INTRA_ALGORITHM");
}

const struct fix persistent_restart = {
    .id = "persistent-restart",
    .summary = "MPI_Allgather_init's request gathers wrong data from its second start on",
    .details = "On a power of two of ranks, below 512 KiB in all. MPI_Allgatherv_init takes its "
               "place. A rank without the preload still sends too much when it starts again.",
    .calls = "MPI_Allgather_init",
    .upstream = "https://github.com/pmodels/mpich/pull/6423",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 1)}),
    .prepare = prepare,
    .hooks = HOOKS(ON_FORMS(Allgather, PERSISTENT, watch)),
};
