#include "patches/persistent/support/substitute.h"
#include "patches/support/counts.h"
#include "shim/mpi/communicator.h"

extern const struct fix scatter_init_restart;

static int watch(struct collective_call *call, const struct step *next)
{
    if (library_of(API_MPI)->is_vendors)
        return substitute_on_all_ranks(call, next, &scatter_init_restart);
    if (comm_size(call->comm) < 2 || comm_is_inter(call->comm) ||
        comm_rank(call->comm) != call->root || call->sendbuf == MPI_IN_PLACE ||
        !block_bytes(call->sendcount, call->sendtype) || !fix_engage(&scatter_init_restart))
        return pass_on(call, next);
    return substitute_binomial_root(call, &scatter_init_restart);
}

static int warn(struct collective_call *call, const struct step *next)
{
    if (comm_size(call->comm) > 1 && comm_rank(call->comm) == call->root &&
        !comm_is_inter(call->comm))
        fix_tell_refusal(&scatter_init_restart);
    return pass_on(call, next);
}

static bool has_default_algorithms(const struct library *library)
{
    return substitute_matches(library, "ISCATTER_INTRA_ALGORITHM");
}

const struct fix scatter_init_restart = {
    .id = "scatter-init-restart",
    .summary = "A request from MPI_Scatter_init delivers nothing, or fails, from its second start "
               "on",
    .cause = "The root of MPICH's binomial scatter counts down the data that it must still send, "
             "and does not reset that count.",
    .repair = "The root makes a persistent all-to-all that sends the same messages. On a vendor's "
              "MPI, every rank calls MPI_Scatterv_init instead.",
    .limits = "For intercommunicators, see persistent-intercomm.",
    .calls = "MPI_Scatter_init",
    .upstream = "https://github.com/pmodels/mpich/commit/d4a98b97f5",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_job_wide_on_vendors = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 3, 2)},
                      RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs = NEEDS_OF_SUBSTITUTE(has_default_algorithms),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Scatter, PERSISTENT, watch)),
    .warning_hooks = HOOKS(ON_FORMS(Scatter, PERSISTENT, warn)),
};
