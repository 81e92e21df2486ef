#include "patches/support/block_list.h"

#include <stdlib.h>

bool block_list_length(mpi_type type, mpi_count claimed, mpi_count *listed)
{
    mpi_block *const blocks = calloc((size_t)claimed, sizeof *blocks);
    if (!blocks)
        return false;
    if (mpi_X_Type_iov(type, 0, blocks, claimed, listed) != MPI_SUCCESS)
        *listed = claimed;
    free(blocks);
    return true;
}
