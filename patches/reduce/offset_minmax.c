#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_op.h"

static const char *use_int64_kernels(void)
{
    const struct library *library = library_of(API_MPI);
    int *const column = op_column_of(library, library->version >= VERSION(5, 0, 0) ? 0x27 : 0x26);
    if (!column)
        return "the library hides its table of kernels";
    if (*column == COLUMN_UINT64)
        *column = COLUMN_INT64;
    return NULL;
}

const struct fix offset_minmax = {
    .id = "offset-minmax",
    .summary = "MPI_MIN and MPI_MAX treat a negative MPI_OFFSET as a huge number",
    .cause = "MPI_Offset is signed, but Open MPI reduces it with its uint64_t kernels.",
    .repair = "Open MPI's table is changed to use the int64_t kernels. No call is wrapped.",
    .limits = "What a bare rank computes stays wrong.",
    .calls = "MPI_Reduce* MPI_Allreduce MPI_Scan MPI_Exscan MPI_Accumulate MPI_Get_accumulate "
             "MPI_Raccumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_NONE,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE),
    .after_start = use_int64_kernels,
};
