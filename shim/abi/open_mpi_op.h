/* Open MPI's operations, and its tables of their kernels. It fills them as it starts, and every
 * reduction, accumulate and MPI_Reduce_local goes through them. */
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

/* Whether the library is a started Open MPI whose objects we can read. What follows needs that. */
bool op_layout_is_known(const struct library *library);

bool op_kernels_of_sum(const struct library *library, struct op_kernels *kernels);
bool op_is_predefined(mpi_op op);

/* Add a reference to a user's operation or a derived datatype. MPI_Op_free or MPI_Type_free drops
 * it. */
void op_retain(mpi_op op);
void op_retain_type(mpi_type type);
