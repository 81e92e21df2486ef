#include "patches/io/support/flat_type.h"
#include "patches/support/block_list.h"
#include "shim/mpi/buffer.h"

extern const struct fix file_dense_struct;

static bool is_struct(struct type_contents *contents)
{
    return contents->combiner == MPI_COMBINER_STRUCT;
}

/* ROMIO asks once for each datatype, and then makes this same list. */
static int count_by_listing(struct type_blocks_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || *call->block_count < 2 ||
        *call->bytes != block_bytes(1, call->datatype) ||
        !type_has_constructor(call->datatype, is_struct))
        return error;

    mpi_count listed;
    if (!block_list_length(call->datatype, *call->block_count, &listed))
        fix_give_up(&file_dense_struct, "there is no memory for a list of the datatype's blocks");
    else if (listed < *call->block_count && fix_engage(&file_dense_struct))
        *call->block_count = listed;
    return error;
}

const struct fix file_dense_struct = {
    .id = "file-dense-struct",
    .summary = "File I/O misplaces data, or fails, if a datatype holds a struct that has no gaps "
               "and does not begin at offset 0",
    .cause = "yaksa counts such a struct as several blocks, and lists it as one. ROMIO then takes "
             "the unused entries of the list for blocks.",
    .repair = "MPIX_Type_iov_len returns the number of blocks that are really listed.",
    .limits = "Not mended: a program that is built for the MPI-5 standard ABI.",
    .calls = "MPI_File_set_view MPI_File_read* MPI_File_write*",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 1, 0)}, RANGE_MVAPICH),
    .needs = NEEDS({.function = "PMPIX_Type_iov", .otherwise = "the library has no MPIX_Type_iov"},
                   NEED_INNER_CALL("*MPIX_Type_iov_len")),
    .hooks = HOOKS(ON_FORMS(X_Type_iov_len, BLOCKING | INNER_CALLS, count_by_listing)),
};
