#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_op.h"
#include "shim/libraries/abi/open_mpi_window.h"
#include "shim/mpi/buffer.h"

extern const struct fix get_accumulate_result;

/* The default of osc_rdma_network_max_amo. A longer call that is not cut has no atomics anyway. */
enum { LONGEST_ATOMIC = 32 };

/* A predefined operation is padded to this size. In a release with fewer columns, the rest are the
 * modules that its kernels get. */
enum { OP_BYTES = 2048, MOST_COLUMNS = 41 };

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

/* The library knows MPI_REPLACE by its address, so a copy needs a kernel. */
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
    _Alignas(struct op_object) char room[OP_BYTES];
    struct op_object *const op = memcpy(room, call->op, sizeof room);
    op->kind = 0;
    for (size_t i = 0; call->op == MPI_REPLACE && i < MOST_COLUMNS; i++)
        op->kernels[i] = replace;
    call->op = (mpi_op)op; /* osc/rdma has done with it when the call returns */
    return pass_on(call, next);
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    return call->op != MPI_NO_OP && may_be_cut(call) ? without_atomics(call, next)
                                                     : pass_on(call, next);
}

static const char *prepare(const struct library *library)
{
    element_of = (__typeof__(element_of))library_function(
        library, "ompi_datatype_get_single_predefined_type_from_args");
    return element_of ? NULL : "the library hides a function that this fix needs";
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
    .prepare = prepare,
    .after_start = op_layout_check,
    .hooks = HOOKS(ON(Get_accumulate, watch), ON(Rget_accumulate, watch)),
};
