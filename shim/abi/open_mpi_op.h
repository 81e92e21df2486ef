/* Open MPI's tables of reduction kernels. It fills them as it starts, and every reduction,
 * accumulate and MPI_Reduce_local goes through them. */
#pragma once

#include "calls/mpi.h"
#include "shim/library.h"

/* The columns that are the same in every release. */
enum op_column {
    COLUMN_INT8,
    COLUMN_UINT8,
    COLUMN_INT16,
    COLUMN_UINT16,
    COLUMN_INT64 = 6,
    COLUMN_UINT64,
};

/* The entry of ompi_op_ddt_map that names a datatype's column. NULL if this is not Open MPI, or the
 * datatype has no entry of its own in this release. Knows MPI_OFFSET and MPI_UNSIGNED_LONG. */
int *op_column_of(const struct library *library, mpi_type type);

struct op_module;
typedef void op_kernel(const void *in, void *inout, int *count, mpi_type *type,
                       struct op_module *module);
typedef void op_kernel3(const void *in1, const void *in2, void *out, int *count, mpi_type *type,
                        struct op_module *module);

/* A predefined operation's kernels, by column: those that update a buffer, and those that write a
 * third. */
struct op_kernels {
    op_kernel **two_buffers;
    op_kernel3 **three_buffers;
};

/* False if the library is not a started Open MPI with the layout that we know. */
bool op_kernels_of_sum(const struct library *library, struct op_kernels *kernels);
