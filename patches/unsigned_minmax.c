/* Two libraries compare unsigned integers as signed, so the largest values lose to the smallest.
 * Open MPI compiles its MPI_UNSIGNED_LONG kernels for long. MPICH reduces through yaksa, which has
 * one kernel for the signed and the unsigned type of each width. */
#include "shim/abi/open_mpi_op.h"
#include "shim/fix.h"
#include "shim/log.h"

static const char *prepare(const struct library *library)
{
    if (library_is(library, LIBRARY_MPICH) || op_column_of(library, MPI_UNSIGNED_LONG))
        return NULL;
    return "this library has no separate kernels for MPI_UNSIGNED_LONG";
}

/* MPICH's own loops take over, as they do for unsigned types from 4.0.3 on. */
static void bypass_yaksa(void)
{
    static const char name[] = "MPIR_CVAR_ENABLE_YAKSA_REDUCTION";
    if (library_is(library_of(API_MPI), LIBRARY_MPICH) && !library_parameter(name, "0"))
        log_note("unsigned-minmax: %s is set already, and stays", name);
}

static void use_uint64_kernels(void)
{
    int *const column = op_column_of(library_of(API_MPI), MPI_UNSIGNED_LONG);
    if (column)
        *column = COLUMN_UINT64;
}

const struct fix unsigned_minmax = {
    .id = "unsigned-minmax",
    .summary = "MPI_MIN and MPI_MAX compare unsigned integers as signed",
    .details = "Open MPI has the fault for MPI_UNSIGNED_LONG, which is size_t, and is pointed at "
               "its uint64_t kernels. MPICH has it for every unsigned type, and is started with "
               "MPIR_CVAR_ENABLE_YAKSA_REDUCTION=0 unless the user set that variable. No call is "
               "wrapped. What a rank without the preload computes stays wrong.",
    .calls = "MPI_Reduce* MPI_Allreduce MPI_Scan MPI_Exscan MPI_Accumulate MPI_Get_accumulate "
             "MPI_Raccumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .upstream = "https://github.com/open-mpi/ompi/issues/10525",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 7), .fixed_in = VERSION(4, 1, 0)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 2), .fixed_in = VERSION(4, 1, 5)},
                      {LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .prepare = prepare,
    .before_start = bypass_yaksa,
    .after_each_start = use_uint64_kernels,
};
