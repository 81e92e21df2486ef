#include "patches/support/mpich_parameter.h"
#include "shim/hooks/filter.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <limits.h>

extern const struct fix reduce_large_type;

/* A fix that only warns opens no parameter, and goes by the defaults. */
static struct mpich_parameter calls_before_cells, total_bytes = {.given = 32768},
                                                  cells = {.given = 4};

static bool overflows_a_cell(const struct reduce_call *call)
{
    mpi_count lb, length = 0;
    if (call->count <= 0 || call->datatype == MPI_DATATYPE_NULL ||
        mpi_is_built_in(call->datatype) || cells.given <= 0)
        return false;
    mpi_Type_get_true_extent_x(call->datatype, &lb, &length);
    const mpi_count cell = total_bytes.given / cells.given;
    int commutes = 0;
    return (length > cell || block_bytes(1, call->datatype) > cell) && call->op != MPI_OP_NULL &&
           mpi_Op_commutative(call->op, &commutes) == MPI_SUCCESS && commutes;
}

/* With threads, the library takes other algorithms. */
static int keep_out_of_cells(struct reduce_call *call, const struct step *next)
{
    if (!overflows_a_cell(call) || mpich_has_threads() || comm_is_inter(call->comm) ||
        comm_size(call->comm) < 2 ||
        !fix_engage_on(&reduce_large_type, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    mpich_parameter_write(&calls_before_cells, INT_MAX);
    const int error = pass_on(call, next);
    mpich_parameter_write(&calls_before_cells, calls_before_cells.given);
    return error;
}

static const char *open_parameters(void)
{
    mpich_parameter_open(&calls_before_cells, "MPIR_CVAR_POSIX_NUM_COLLS_THRESHOLD");
    mpich_parameter_open(&total_bytes, "MPIR_CVAR_REDUCE_INTRANODE_BUFFER_TOTAL_SIZE");
    mpich_parameter_open(&cells, "MPIR_CVAR_REDUCE_INTRANODE_NUM_CELLS");
    return calls_before_cells.handle ? NULL : "the library lacks a parameter that this fix needs";
}

const struct fix reduce_large_type = {
    .id = "reduce-large-type",
    .summary = "A reduction on one node gives wrong numbers if one item spans more than 8 KiB",
    .cause = "After its first few calls on a communicator, MPICH's ch4 device reduces within a "
             "node through cells of shared memory. It puts a whole item into one cell, even if "
             "the item is larger.",
    .repair = "For such a call, MPICH is told to keep to the algorithm of its first calls.",
    .limits = "A program that uses only sessions is not mended.",
    .calls = "MPI_Reduce MPI_Allreduce",
    .upstream = "https://github.com/pmodels/mpich/issues/6239",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects =
        RANGES({LIBRARY_MPICH_CH4_OFI, .since = VERSION(3, 4, 0), .fixed_in = VERSION(4, 2, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .after_start = open_parameters,
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING, WITH_DERIVED_TYPE, keep_out_of_cells),
                   ON_CALLS(Allreduce, BLOCKING, WITH_DERIVED_TYPE, keep_out_of_cells)),
};
