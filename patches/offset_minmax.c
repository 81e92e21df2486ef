/* MPI_Offset is signed, but Open MPI maps MPI_OFFSET to its uint64_t kernels. */
#include "shim/abi/open_mpi_op.h"
#include "shim/fix.h"

static const char *prepare(const struct library *library)
{
    return op_column_of(library, MPI_OFFSET) ? NULL : "this library has no table of kernels";
}

static void use_int64_kernels(void)
{
    int *const column = op_column_of(library_of(API_MPI), MPI_OFFSET);
    if (column && *column == COLUMN_UINT64)
        *column = COLUMN_INT64;
}

const struct fix offset_minmax = {
    .id = "offset-minmax",
    .summary = "MPI_MIN and MPI_MAX take a negative MPI_OFFSET for a huge one",
    .details = "MPI_OFFSET is pointed at Open MPI's int64_t kernels. No call is wrapped. What a "
               "rank without the preload computes stays wrong.",
    .calls = "MPI_Reduce* MPI_Allreduce MPI_Scan MPI_Exscan MPI_Accumulate MPI_Get_accumulate "
             "MPI_Raccumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .prepare = prepare,
    .after_each_start = use_int64_kernels,
};
