/* After its first few calls on a communicator, MPICH's ch4 device reduces within a node through
 * cells of shared memory. It uses a cell as a buffer's address, and so misses it by the offset of
 * the data's first byte. A build for UCX alone has no such cells. */
#include "patches/collective/shifted.h"
#include "shim/fix.h"
#include "shim/traits.h"

extern const struct fix shm_reduce_lower_bound;

static bool is_commutative_users_op(mpi_op op)
{
    int commutes = 0;
    return op && op != MPI_OP_NULL && !mpi_is_built_in(op) &&
           mpi_Op_commutative(op, &commutes) == MPI_SUCCESS && commutes;
}

/* The library then takes other algorithms. */
static bool is_threaded(void)
{
    int provided = 0;
    mpi_Query_thread(&provided);
    return provided == MPI_THREAD_MULTIPLE;
}

static int go_on(struct reduce_call *call, const struct step *next)
{
    return pass_on(call, next);
}

static int watch(struct reduce_call *call, const struct step *next)
{
    const mpi_aint shift = is_commutative_users_op(call->op) ? shift_of(call) : 0;
    if (shift == 0 || is_threaded() || !fix_engage(&shm_reduce_lower_bound))
        return pass_on(call, next);
    return shifted_reduce(call, next, shift, go_on);
}

static const char *prepare(const struct library *library)
{
    return library_is(library, LIBRARY_MPICH) ? NULL : "it tells operations apart as MPICH does";
}

const struct fix shm_reduce_lower_bound = {
    .id = "shm-reduce-lower-bound",
    .summary =
        "A reduction on one node goes wrong if its datatype's data does not begin at offset 0",
    .details = "It gives wrong numbers or crashes. The repair is that of reduce-lower-bound, and "
               "moves the data within the cells that the ranks share. It is not mended in a "
               "program that uses only sessions.",
    .calls = "MPI_Reduce MPI_Allreduce",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_MPICH_CH4_OFI, .since = VERSION(3, 4, 0)}),
    .prepare = prepare,
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING, WITH_DERIVED_TYPE, watch),
                   ON_CALLS(Allreduce, BLOCKING, WITH_DERIVED_TYPE, watch)),
};
