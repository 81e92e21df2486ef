/* The root of MPICH's binomial scatter counts down the data that it has left to send, and nothing
 * sets that count again for a second start. */
#include "patches/collective/counts.h"
#include "patches/collective/substitute.h"
#include "shim/communicator.h"

extern const struct fix scatter_init_restart;

static int watch(struct collective_call *call, const struct step *next)
{
    if (comm_size(call->comm) < 2 || comm_is_inter(call->comm) ||
        comm_rank(call->comm) != call->root || call->sendbuf == MPI_IN_PLACE ||
        !block_bytes(call->sendcount, call->sendtype) || !fix_engage(&scatter_init_restart))
        return pass_on(call, next);
    return substitute_binomial_root(call, &scatter_init_restart);
}

static const char *prepare(const struct library *library)
{
    return substitute_refusal(library, "ISCATTER_INTRA_ALGORITHM");
}

const struct fix scatter_init_restart = {
    .id = "scatter-init-restart",
    .summary = "MPI_Scatter_init's request delivers nothing, or fails, from its second start on",
    .details = "The root makes a persistent all-to-all that sends the same messages. For "
               "intercommunicators see persistent-intercomm.",
    .calls = "MPI_Scatter_init",
    .upstream = "https://github.com/pmodels/mpich/commit/d4a98b97f5",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 3, 2)}),
    .prepare = prepare,
    .hooks = HOOKS(ON_FORMS(Scatter, PERSISTENT, watch)),
};
