#include "patches/reduce/support/arguments.h"
#include "shim/catalogue/fix.h"
#include "shim/hooks/filter.h"
#include "shim/mpi/communicator.h"

extern const struct fix reduce_gaps;

/* Data that begins elsewhere than at offset 0 is moved there by shm-reduce-lower-bound. */
static bool has_gaps(const struct reduce_call *call)
{
    struct buffer_span span;
    return call->datatype && buffer_span(call->count, call->datatype, &span) && span.first == 0 &&
           span.data > 0 && call->count < INT64_MAX &&
           block_bytes(1, call->datatype) < extent_of(call->datatype);
}

static bool gets_the_result(const struct reduce_call *call)
{
    return comm_size(call->comm) > 1 && !comm_is_inter(call->comm) &&
           (call->symbol->function == CALL_Allreduce || comm_rank(call->comm) == call->root) &&
           call->sendbuf != call->recvbuf && holds_data(call->recvbuf, call);
}

static int reduce_into(void *staged, const struct reduce_call *call, const struct step *next)
{
    struct reduce_call aside = *call;
    aside.recvbuf = staged;
    int error = MPI_SUCCESS;
    if (call->sendbuf == MPI_IN_PLACE)
        error = buffer_transfer(staged, call->recvbuf, call->count, call->datatype, call->comm);
    if (error == MPI_SUCCESS)
        error = pass_on(&aside, next);
    if (error == MPI_SUCCESS)
        error = buffer_transfer(call->recvbuf, staged, call->count, call->datatype, call->comm);
    return error;
}

static int watch(struct reduce_call *call, const struct step *next)
{
    if (!is_commutative_users_op(call->op) || !has_gaps(call) || !gets_the_result(call))
        return pass_on(call, next);
    /* One item more, since the library also writes the gap after the last. */
    struct buffer_copy result;
    if (!buffer_allocate(&result, call->count + 1, call->datatype))
        fix_give_up(&reduce_gaps, "there is no memory for a copy of the receive buffer");
    const int error = result.memory && fix_engage(&reduce_gaps)
                          ? reduce_into(result.address, call, next)
                          : pass_on(call, next);
    scratch_give_back(result.memory);
    return error;
}

const struct fix reduce_gaps = {
    .id = "reduce-gaps",
    .summary = "A reduction overwrites the gaps of its receive buffer",
    .cause = "Some of Intel MPI's algorithms for one node copy a datatype's whole extent, if the "
             "program's operation commutes. The processor, the size and the ranks choose them.",
    .repair = "The library reduces into memory of ours, and then copies only the data.",
    .limits = "A rank that gets the result needs memory like its receive buffer. If the data does "
              "not begin at offset 0, shm-reduce-lower-bound must act too.",
    .calls = "MPI_Reduce MPI_Allreduce",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES(RANGE_INTEL_MPI),
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING, WITH_DERIVED_TYPE, watch),
                   ON_CALLS(Allreduce, BLOCKING, WITH_DERIVED_TYPE, watch)),
};
