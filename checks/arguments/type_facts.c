#include "checks/arguments/type_facts.h"

#include "shim/catalogue/check.h"
#include "shim/catalogue/lifecycle.h"
#include "shim/libraries/abi/opal_convertor.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/typemap.h"

/* MPI has no call that tells whether a type is committed. Open MPI keeps a flag, which is there
 * even when its own argument checks are off. Any other library is asked to pack nothing, on a
 * communicator of ours that returns the error. */
static bool reads_flag;
static _Atomic(mpi_comm) quiet_comm;

static bool is_committed(mpi_type type, mpi_count size)
{
    if (reads_flag)
        return ((const struct opal_datatype *)type)->flags & OPAL_COMMITTED;
    mpi_comm comm = quiet_comm;
    char byte = 0;
    int position = 0;
    /* MPICH 4.0 divides by the size. */
    return !comm || size == 0 || mpi_Pack(&byte, 0, type, &byte, 1, &position, comm) == MPI_SUCCESS;
}

/* A duplicate of a predefined type passes for the original, and the MPI_Type_create_f90 types and
 * MPI-4.1's unnamed pairs are predefined. */
static enum type_group group_of_unnamed(mpi_type type)
{
    const int combiner = type_combiner(type);
    const int plainly_derived[] = {
        MPI_COMBINER_CONTIGUOUS,     MPI_COMBINER_VECTOR,   MPI_COMBINER_HVECTOR,
        MPI_COMBINER_INDEXED,        MPI_COMBINER_HINDEXED, MPI_COMBINER_INDEXED_BLOCK,
        MPI_COMBINER_HINDEXED_BLOCK, MPI_COMBINER_SUBARRAY, MPI_COMBINER_DARRAY,
        MPI_COMBINER_STRUCT,         MPI_COMBINER_RESIZED};
    for (size_t i = 0; i < COUNT_OF(plainly_derived); i++)
        if (combiner == plainly_derived[i])
            return GROUP_DERIVED;
    return GROUP_UNKNOWN;
}

static bool learn(struct record *record, void *handle)
{
    struct type_facts *const facts = (struct type_facts *)record;
    mpi_type type = handle;
    const struct named_type *named = named_type(type);
    mpi_count size, lower_bound;
    if (!type || type == MPI_DATATYPE_NULL || mpi_Type_size_x(type, &size) != MPI_SUCCESS ||
        (!named && !is_committed(type, size)))
        return false;
    *facts =
        (struct type_facts){.size = size, .group = named ? named->group : group_of_unnamed(type)};
    mpi_Type_get_extent_x(type, &lower_bound, &facts->extent);

    /* Without a type map we cannot tell where the data lies, and take it to lie nowhere. */
    struct typemap *map = typemap_read(type);
    if (map) {
        facts->first = map->low;
        facts->length = map->end - map->low;
        facts->dense = map->dense;
    }
    facts->signature = signature_of(map, size);
    typemap_free(map);
    return true;
}

const struct record_type type_facts_type = {KIND_DATATYPE, sizeof(struct type_facts),
                                            .create = learn};

/* A debug build's objects begin with other fields. */
static bool has_opal_layout(mpi_type type, size_t size)
{
    const struct opal_datatype *datatype = (const struct opal_datatype *)type;
    return datatype->size == size && datatype->true_ub == (ptrdiff_t)size &&
           datatype->flags & OPAL_COMMITTED;
}

static void choose_test(void)
{
    reads_flag = mpi_layout.abi == ABI_OPEN_MPI && has_opal_layout(MPI_INT, sizeof(int)) &&
                 has_opal_layout(MPI_DOUBLE, sizeof(double));
    mpi_comm comm;
    if (!reads_flag && world_exists() && lifecycle_is_in_start() && comm_make_alone(&comm))
        quiet_comm = comm;
}

static int before_finalize(struct start_call *call, const struct step *next)
{
    mpi_comm comm = atomic_exchange(&quiet_comm, NULL);
    if (comm)
        mpi_Comm_free(&comm);
    return pass_on(call, next);
}

const struct check type_facts_check = {
    .api = API_MPI,
    .after_start = choose_test,
    .hooks = HOOKS(ON(Finalize, before_finalize)),
};
