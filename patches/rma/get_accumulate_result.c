#include "patches/rma/support/elements.h"
#include "patches/rma/support/plain_op.h"
#include "shim/libraries/abi/open_mpi_window.h"
#include "shim/mpi/buffer.h"

extern const struct fix get_accumulate_result;

/* The default of osc_rdma_network_max_amo. A longer call that is not cut has no atomics anyway. */
enum { LONGEST_ATOMIC = 32 };

static bool may_be_cut(const struct accumulate_call *call)
{
    const mpi_type types[] = {call->target_type, call->origin_type, call->result_type};
    bool derived = false;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!types[i] || types[i] == MPI_DATATYPE_NULL)
            return false;
        derived |= element_of(types[i]) != types[i];
    }
    return derived || call->target_count > LONGEST_ATOMIC;
}

static bool has_network_atomic(mpi_op op)
{
    return op == MPI_SUM || op == MPI_REPLACE || op == MPI_MAX || op == MPI_MIN || op == MPI_BAND ||
           op == MPI_BOR || op == MPI_BXOR || op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR;
}

static bool may_use_atomics(const struct accumulate_call *call)
{
    mpi_type element = element_of(call->target_type);
    mpi_count size = 0;
    if (!element || element != element_of(call->origin_type))
        return false;
    mpi_Type_size_x(element, &size);
    if (size != 4 && size != 8)
        return false;
    if (window_is_renamed(call->window))
        fix_give_up(&get_accumulate_result, "the window is renamed, which hides its component");
    return window_is_of(call->window, "rdma");
}

// NOLINTNEXTLINE(readability-non-const-parameter): the library's signature
static void replace(const void *in, void *inout, int *count, mpi_type *type,
                    struct op_module *module)
{
    (void)module;
    buffer_pack(inout, in, *count, *type, MPI_COMM_SELF);
}

__attribute__((noinline)) static int without_atomics(struct accumulate_call *call,
                                                     const struct step *next)
{
    if (!has_network_atomic(call->op) || !may_use_atomics(call) ||
        !fix_engage(&get_accumulate_result))
        return pass_on(call, next);
    union plain_op copy;
    call->op = plain_op_copy(&copy, call->op, call->op == MPI_REPLACE ? replace : NULL);
    return pass_on(call, next);
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    return call->op != MPI_NO_OP && may_be_cut(call) ? without_atomics(call, next)
                                                     : pass_on(call, next);
}

const struct fix get_accumulate_result = {
    .id = "get-accumulate-result",
    .summary = "MPI_Get_accumulate returns garbage for a derived type, or at the end of a long "
               "buffer",
    .cause = "Open MPI's osc/rdma component cuts such a call into pieces. It does a short piece "
             "with network atomics, and then reads the result from the wrong address.",
    .repair = "The call gets a copy of its operation that is marked as having no network atomic. "
              "The library then gets, reduces and puts under its lock. Short calls with "
              "predefined types keep their atomics.",
    .limits = "Not mended: a window that the program has renamed, and a job with "
              "osc_rdma_acc_use_amo=0.",
    .calls = "MPI_Get_accumulate MPI_Rget_accumulate",
    .upstream = "https://github.com/open-mpi/ompi/issues/10633",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 1), .fixed_in = VERSION(4, 1, 5)}),
    .needs = NEEDS({.library = LIBRARY_OPEN_MPI,
                    .since = VERSION(4, 1, 0),
                    .before = VERSION(4, 2, 0),
                    .otherwise = "this fix works only with Open MPI 4.1"},
                   NEED_RELEASE_BUILD),
    .after_start = elements_prepare,
    .hooks = HOOKS(ON(Get_accumulate, watch), ON(Rget_accumulate, watch)),
};
