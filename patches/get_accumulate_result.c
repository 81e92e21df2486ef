/* osc/rdma cuts a fetching accumulate with a derived type, or of over 4 KiB, into pieces. It does a
 * short piece by network atomics, and then unpacks the result from the end of what they fetched.
 * For an operation that has no network atomic it gets, reduces and puts, under the same lock. */
#include "shim/abi/open_mpi_op_object.h"
#include "shim/abi/open_mpi_window.h"
#include "shim/fix.h"

extern const struct fix get_accumulate_result;

/* The default of osc_rdma_network_max_amo. A longer call that is not cut has no atomics anyway. */
enum { LONGEST_ATOMIC = 32 };

/* The predefined type that all of a type is built from, or NULL. */
static mpi_type (*element_of)(mpi_type type);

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

static bool may_use_atomics(const struct accumulate_call *call)
{
    mpi_type element = element_of(call->target_type);
    mpi_count size = 0;
    if (!element || element != element_of(call->origin_type))
        return false;
    mpi_Type_size_x(element, &size);
    return (size == 4 || size == 8) && window_is_of(call->window, "rdma");
}

/* The library knows MPI_REPLACE by its address, so a copy needs a kernel. */
// NOLINTNEXTLINE(readability-non-const-parameter): the library's signature
static void replace(const void *in, void *inout, int *count, mpi_type *type,
                    struct op_module *module)
{
    (void)module;
    mpi_count size = 0;
    mpi_Type_size_x(*type, &size);
    memmove(inout, in, (size_t)(*count * size));
}

__attribute__((noinline)) static int without_atomics(struct accumulate_call *call,
                                                     const struct step *next)
{
    union op_object op;
    if (!may_use_atomics(call) || !op_object_copy(&op, call->op) ||
        !fix_engage(&get_accumulate_result))
        return pass_on(call, next);
    op.kind = 0;
    for (size_t i = 0; call->op == MPI_REPLACE && i < COUNT_OF(op.kernels); i++)
        op.kernels[i] = replace;
    call->op = (mpi_op)&op; /* osc/rdma has done with it when the call returns */
    return pass_on(call, next);
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    return call->op != MPI_NO_OP && may_be_cut(call) ? without_atomics(call, next)
                                                     : pass_on(call, next);
}

static const char *prepare(const struct library *library)
{
    if (!library_is(library, LIBRARY_OPEN_MPI) || library->version < VERSION(4, 1, 0) ||
        library->version >= VERSION(4, 2, 0))
        return "it knows the operation objects of Open MPI 4.1 only";
    element_of = (__typeof__(element_of))library_function(
        library, "ompi_datatype_get_single_predefined_type_from_args");
    return element_of ? NULL : "the library does not export what tells a type's element";
}

const struct fix get_accumulate_result = {
    .id = "get-accumulate-result",
    .summary = "MPI_Get_accumulate returns garbage for a derived type, or at the end of a long "
               "buffer",
    .details = "Such a call gets a copy of its operation that is marked as having no network "
               "atomic. Short calls with predefined types keep their atomics. It does not reach a "
               "window that the program has renamed, nor a job with osc_rdma_acc_use_amo=0.",
    .calls = "MPI_Get_accumulate MPI_Rget_accumulate",
    .upstream = "https://github.com/open-mpi/ompi/issues/10633",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 1), .fixed_in = VERSION(4, 1, 5)}),
    .prepare = prepare,
    .hooks = HOOKS(ON(Get_accumulate, watch), ON(Rget_accumulate, watch)),
};
