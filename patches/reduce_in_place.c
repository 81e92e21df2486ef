/* MPICH's ch4 device reduces to rank 0 and forwards the result. It hands the root's MPI_IN_PLACE
 * to that inner reduce, in which the root is a plain member and reads from address -1. */
#include "patches/collective/counts.h"
#include "patches/collective/mpich_parameter.h"
#include "shim/buffer.h"
#include "shim/communicator.h"
#include "shim/fix.h"
#include "shim/log.h"
#include "shim/traits.h"

extern const struct fix reduce_in_place;

/* Up to this size the library takes other steps, unless a site or a vendor has tuned it. */
static mpi_count most_safe_bytes;

static void read_tuning(void)
{
    const bool is_tuned = fix_is_forced(&reduce_in_place) ||
                          mpich_parameter_is_set("REDUCE_COMPOSITION") ||
                          mpich_parameter_is_set("CH4_COLL_SELECTION");
    most_safe_bytes = is_tuned ? 0 : 2048;
}

static int refuse_off_root(const struct reduce_call *call)
{
    log_warning("%s: rank %d gave MPI_IN_PLACE, which only the root (%d) may give",
                call->symbol->name, comm_rank(call->comm), call->root);
    return comm_raise(call->comm, MPI_ERR_BUFFER);
}

static int send_a_copy(struct reduce_call *call, const struct step *next)
{
    struct buffer_copy copy;
    int error = buffer_copy(&copy, call->recvbuf, call->count, call->datatype, call->comm);
    if (error != MPI_SUCCESS) {
        log_warning("%s: the root cannot copy its %lld elements to mend reduce-in-place",
                    call->symbol->name, (long long)call->count);
        return comm_raise(call->comm, error);
    }
    call->sendbuf = copy.address;
    error = pass_on(call, next);
    buffer_release(&copy);
    return error;
}

static bool lacks_buffer(const struct reduce_call *call)
{
    mpi_count first = 0, extent;
    if (call->recvbuf == MPI_BOTTOM)
        mpi_Type_get_true_extent_x(call->datatype, &first, &extent);
    return call->recvbuf == MPI_IN_PLACE || (call->recvbuf == MPI_BOTTOM && first == 0);
}

static bool is_safe_size(const struct reduce_call *call)
{
    const mpi_count bytes = block_bytes(call->count, call->datatype);
    return bytes > 0 && bytes <= most_safe_bytes;
}

/* Whatever else is wrong with the arguments, the library has the right error for it. */
__attribute__((noinline)) static int in_place(struct reduce_call *call, const struct step *next)
{
    if (call->count <= 0 || call->datatype == MPI_DATATYPE_NULL || call->root < 0)
        return pass_on(call, next);
    const bool is_root = comm_rank(call->comm) == call->root;
    if ((is_root && (call->root == 0 || is_safe_size(call))) || comm_is_inter(call->comm))
        return pass_on(call, next);
    if (!is_root)
        return call->root < comm_size(call->comm) ? refuse_off_root(call) : pass_on(call, next);
    if (lacks_buffer(call) || !fix_engage(&reduce_in_place))
        return pass_on(call, next);
    return send_a_copy(call, next);
}

static int watch(struct reduce_call *call, const struct step *next)
{
    return UNLIKELY(call->sendbuf == MPI_IN_PLACE) ? in_place(call, next) : pass_on(call, next);
}

const struct fix reduce_in_place = {
    .id = "reduce-in-place",
    .summary = "MPI_Reduce with MPI_IN_PLACE crashes unless the root is rank 0",
    .details = "The root sends a copy of its data instead, which is all the extra memory. "
               "Up to 2 KiB it does so only if the fix is forced on, or the environment tunes the "
               "choice of algorithm. "
               "MPI_IN_PLACE on a rank that is not the root raises MPI_ERR_BUFFER.",
    .calls = "MPI_Reduce",
    .upstream = "https://github.com/pmodels/mpich/pull/6543",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(3, 4, 0), .fixed_in = VERSION(4, 1, 2)}),
    .before_start = read_tuning,
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING, WITH_IN_PLACE, watch)),
};
