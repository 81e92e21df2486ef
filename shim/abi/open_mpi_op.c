#include "shim/abi/open_mpi_op.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum { PREDEFINED_OPS = 15, FLAG_PREDEFINED = 1 };

/* opal_object_t, with which operations and datatypes begin. */
struct object_head {
    const void *class;
    atomic_int references;
};

/* The start of ompi_op_t. Four arrays of one entry per column follow: the two-buffer kernels, their
 * modules, the three-buffer kernels and theirs. */
struct op_head {
    struct object_head object;
    char name[64];
    int type, flags, fortran_index;
    op_kernel *kernels[];
};

static bool is_known_open_mpi(const struct library *library)
{
    return library_is(library, LIBRARY_OPEN_MPI) && library_is_known(library) &&
           library->version < VERSION(6, 0, 0);
}

/* The ids are those of ompi_datatype_internal.h. */
static int datatype_id(unsigned version, mpi_type type)
{
    if (version >= VERSION(5, 0, 0))
        return type == MPI_OFFSET ? 0x27 : 0x33;
    if (type == MPI_OFFSET)
        return 0x26;
    const bool is_alias =
        version < VERSION(4, 0, 7) || (version >= VERSION(4, 1, 0) && version < VERSION(4, 1, 2));
    return is_alias ? -1 : 0x30;
}

int *op_column_of(const struct library *library, mpi_type type)
{
    if (!is_known_open_mpi(library))
        return NULL;
    int *const map = library_variable(library, "ompi_op_ddt_map");
    const int id = datatype_id(library->version, type);
    return map && id >= 0 ? &map[id] : NULL;
}

/* Releases and builds differ in their number of columns, which the size of this table gives. */
static size_t count_columns(const struct library *library)
{
    const void *table = library_variable(library, "ompi_op_base_functions");
    const ElfW(Sym) *symbol = NULL;
    Dl_info place;
    if (!table || !dladdr1(table, &place, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
        return 0;
    return symbol->st_size / PREDEFINED_OPS / sizeof(op_kernel *);
}

/* A debug build has a longer object header, which moves the name. */
bool op_layout_is_known(const struct library *library)
{
    return is_known_open_mpi(library) &&
           strcmp(((const struct op_head *)MPI_SUM)->name, "MPI_SUM") == 0;
}

bool op_kernels_of_sum(const struct library *library, struct op_kernels *kernels)
{
    const size_t columns = op_layout_is_known(library) ? count_columns(library) : 0;
    if (columns == 0)
        return false;
    struct op_head *const sum = (struct op_head *)MPI_SUM;
    kernels->two_buffers = sum->kernels;
    kernels->three_buffers = (op_kernel3 **)&sum->kernels[2 * columns];
    return true;
}

bool op_is_predefined(mpi_op op)
{
    return ((const struct op_head *)op)->flags & FLAG_PREDEFINED;
}

void op_retain(mpi_op op)
{
    ((struct object_head *)op)->references++;
}

void op_retain_type(mpi_type type)
{
    ((struct object_head *)type)->references++;
}
