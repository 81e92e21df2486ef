#include "shim/libraries/abi/open_mpi_op.h"

#include <stdlib.h>

enum { PREDEFINED_OPS = 15 };

static bool is_known_open_mpi(const struct library *library)
{
    return library_is(library, LIBRARY_OPEN_MPI) && library_is_known(library);
}

int *op_column_of(const struct library *library, size_t type_id)
{
    int *const columns =
        is_known_open_mpi(library) ? library_variable(library, "ompi_op_ddt_map") : NULL;
    return type_id < variable_size(columns) / sizeof *columns ? &columns[type_id] : NULL;
}

/* Releases and builds differ in their number of columns, which the size of this table gives. */
static size_t count_columns(const struct library *library)
{
    return variable_size(library_variable(library, "ompi_op_base_functions")) / PREDEFINED_OPS /
           sizeof(op_kernel *);
}

const char *op_layout_check(void)
{
    return is_known_open_mpi(library_of(API_MPI)) &&
                   strcmp(((const struct op_object *)MPI_SUM)->name, "MPI_SUM") == 0
               ? NULL
               : "its objects have a layout that mpimend does not know";
}

bool op_kernels_of(const struct library *library, mpi_op op, struct op_kernels *kernels)
{
    const size_t columns = op_layout_check() ? 0 : count_columns(library);
    if (columns == 0)
        return false;
    struct op_object *const object = (struct op_object *)op;
    kernels->two_buffers = object->kernels;
    kernels->three_buffers = (op_kernel3 **)&object->kernels[2 * columns];
    return true;
}

void open_mpi_release(void *handle)
{
    struct opal_object *const object = handle;
    if (__atomic_sub_fetch(&object->references, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    for (opal_destructor **destruct = object->class->destructors; *destruct; destruct++)
        (*destruct)(object);
    free(object);
}
