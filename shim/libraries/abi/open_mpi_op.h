/* Open MPI's operations, and its tables of their kernels. It fills them as it starts, and every
 * reduction, accumulate and MPI_Reduce_local goes through them. */
#pragma once

#include "functions/mpi.h"
#include "shim/libraries/abi/opal_convertor.h"
#include "shim/libraries/library.h"

/* The columns that are the same in every release. */
enum op_column {
    COLUMN_INT8,
    COLUMN_UINT8,
    COLUMN_INT16,
    COLUMN_UINT16,
    COLUMN_INT64 = 6,
    COLUMN_UINT64,
};

/* In ompi_op_ddt_map: the column of a datatype, by its id in ompi_datatype_internal.h. NULL if this
 * is not an Open MPI that we know, or it has no such id. */
int *op_column_of(const struct library *library, size_t type_id);

struct op_module;
typedef void op_kernel(const void *in, void *inout, int *count, mpi_type *type,
                       struct op_module *module);
typedef void op_kernel3(const void *in1, const void *in2, void *out, int *count, mpi_type *type,
                        struct op_module *module);

/* The start of ompi_op_t, in a build without debugging. Four arrays of one entry per column follow:
 * the two-buffer kernels, their modules, the three-buffer kernels and theirs. */
struct op_object {
    struct opal_object object;
    char name[64];
    int kind; /* enum ompi_op_type; 0 has no network atomic */
    int flags, fortran_index;
    op_kernel *kernels[];
};

/* A predefined operation's kernels, by column: those that update a buffer, and those that write a
 * third. */
struct op_kernels {
    op_kernel **two_buffers;
    op_kernel3 **three_buffers;
};

/* For after_start: NULL if this is an Open MPI whose objects we can read, or else why not. What
 * follows needs that. */
const char *op_layout_check(void);

bool op_kernels_of(const struct library *library, mpi_op op, struct op_kernels *kernels);

static inline bool op_is_predefined(mpi_op op)
{
    return ((const struct op_object *)op)->flags & 1;
}

/* Drop a reference to any object, as OBJ_RELEASE does. */
void open_mpi_release(void *handle);

/* Add a reference to a user's operation or a derived datatype. MPI_Op_free or MPI_Type_free drops
 * it. */
static inline void open_mpi_retain(void *handle)
{
    __atomic_fetch_add(&((struct opal_object *)handle)->references, 1, __ATOMIC_RELAXED);
}
