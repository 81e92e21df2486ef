#include "patches/reduce/support/arguments.h"
#include "patches/reduce/support/shifted.h"
#include "patches/support/mpich_parameter.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/outsiders.h"

extern const struct fix shm_reduce_lower_bound;

static int go_on(struct reduce_call *call, const struct step *next)
{
    return pass_on(call, next);
}

/* With threads, the library takes other algorithms. */
static int watch(struct reduce_call *call, const struct step *next)
{
    const mpi_aint shift = is_commutative_users_op(call->op) ? shift_of(call) : 0;
    if (shift == 0 || mpich_has_threads() ||
        !fix_engage_on(&shm_reduce_lower_bound, call->comm, true))
        return pass_on(call, next);
    return shifted_reduce(call, next, shift, go_on);
}

const struct fix shm_reduce_lower_bound = {
    .id = "shm-reduce-lower-bound",
    .summary =
        "A reduction on one node goes wrong if its datatype's data does not begin at offset 0",
    .cause = "After its first few calls on a communicator, MPICH's ch4 device reduces within a "
             "node through cells of shared memory. It ignores the offset of the first byte there, "
             "and gives wrong numbers or crashes. A build for UCX alone has no such cells.",
    .repair = "The repair is that of reduce-lower-bound. It moves the data within the shared "
              "cells, so all ranks need it.",
    .limits = "A program that uses only sessions is not mended.",
    .calls = "MPI_Reduce MPI_Allreduce",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects =
        RANGES({LIBRARY_MPICH_CH4_OFI, .since = VERSION(3, 4, 0)}, RANGE_MVAPICH, RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING, WITH_DERIVED_TYPE, watch),
                   ON_CALLS(Allreduce, BLOCKING, WITH_DERIVED_TYPE, watch)),
};
