#include "patches/reduce/support/arguments.h"
#include "patches/reduce/support/one_buffer.h"
#include "patches/reduce/support/two_stages.h"
#include "patches/support/mpich_parameter.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/support/log.h"

extern const struct fix reduce_in_place;

/* A site or a vendor may have chosen the two stages for any call. */
static bool is_tuned;

static const char *read_tuning(void)
{
    is_tuned = fix_is_forced(&reduce_in_place) || mpich_parameter_text("REDUCE_COMPOSITION") ||
               mpich_parameter_text("CH4_COLL_SELECTION_TUNING_JSON_FILE");
    if (!is_tuned)
        one_buffer_prepare();
    return NULL;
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
    call->sendbuf = copy.address;
    if (error == MPI_SUCCESS)
        error = pass_on(call, next);
    scratch_give_back(copy.memory);
    return error;
}

/* Whatever else is wrong with the arguments, the library has the right error for it. */
__attribute__((noinline)) static int in_place(struct reduce_call *call, const struct step *next)
{
    if (call->count <= 0 || call->datatype == MPI_DATATYPE_NULL || call->root < 0)
        return pass_on(call, next);
    const bool is_root = comm_rank(call->comm) == call->root;
    if ((is_root && (call->root == 0 || !(is_tuned || may_take_two_stages(call)))) ||
        comm_is_inter(call->comm))
        return pass_on(call, next);
    if (!is_root)
        return call->root < comm_size(call->comm) ? refuse_off_root(call) : pass_on(call, next);
    if (!holds_data(call->recvbuf, call) || !fix_engage(&reduce_in_place))
        return pass_on(call, next);
    return one_buffer_suits(call) ? one_buffer_reduce(call, next) : send_a_copy(call, next);
}

static int watch(struct reduce_call *call, const struct step *next)
{
    return UNLIKELY(call->sendbuf == MPI_IN_PLACE) ? in_place(call, next) : pass_on(call, next);
}

const struct fix reduce_in_place = {
    .id = "reduce-in-place",
    .summary = "MPI_Reduce with MPI_IN_PLACE crashes unless the root is rank 0",
    .cause = "Above 2 KiB, MPICH's ch4 device reduces to rank 0 and forwards the result. It "
             "passes the root's MPI_IN_PLACE to that inner reduce, which then reads from address "
             "-1.",
    .repair = "The root sends a copy of its data instead. The library makes the copy, so the data "
              "may be on a GPU. A job on one node, without threads or tuning, needs no copy for a "
              "predefined operation. MPI_IN_PLACE on a rank that is not the root raises "
              "MPI_ERR_BUFFER.",
    .limits = "The root needs memory for one copy. Up to 2 KiB it is made only if the fix is "
              "forced on, or if the environment chooses the algorithm.",
    .calls = "MPI_Reduce",
    .upstream = "https://github.com/pmodels/mpich/pull/6543",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(3, 4, 0), .fixed_in = VERSION(4, 1, 2)}),
    .after_start = read_tuning,
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING, WITH_IN_PLACE, watch)),
};
