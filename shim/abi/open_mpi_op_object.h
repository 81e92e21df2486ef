/* The object behind a predefined operation's handle, in Open MPI 4.1 built without debugging. */
#pragma once

#include "shim/abi/open_mpi_op.h"

union op_object {
    struct {
        char base[16];
        char name[64];
        int kind; /* enum ompi_op_type; 0 has no network atomic */
        uint32_t flags;
        int fortran_handle;

        /* By column. Where a release has fewer, the rest are the modules that its kernels get. */
        op_kernel *kernels[41];
    };
    char padded[2048];
};

/* Copy one of the operations that have a network atomic. False for any other, or another layout. */
static inline bool op_object_copy(union op_object *copy, mpi_op op)
{
    const mpi_op predefined[] = {MPI_SUM, MPI_REPLACE, MPI_MAX,  MPI_MIN, MPI_BAND,
                                 MPI_BOR, MPI_BXOR,    MPI_LAND, MPI_LOR, MPI_LXOR};
    for (size_t i = 0; i < COUNT_OF(predefined); i++)
        if (op == predefined[i])
            return memcpy(copy, op, sizeof *copy), strncmp(copy->name, "MPI_", 4) == 0;
    return false;
}
