#include "checks/type_facts.h"

#include "shim/abi/opal_convertor.h"
#include "shim/check.h"
#include "shim/communicator.h"
#include "shim/typemap.h"

struct type_slot type_slots[SLOTS];

/* MPI has no call that tells whether a type is committed. Open MPI keeps a flag, which is there
 * even when its own argument checks are off. Any other library is asked to pack nothing, on a
 * communicator of ours that returns the error. */
static bool reads_flag;
static _Atomic(mpi_comm) quiet_comm;

static bool is_committed(mpi_type type)
{
    if (reads_flag)
        return ((const struct opal_datatype *)type)->flags & OPAL_COMMITTED;
    mpi_comm comm = quiet_comm;
    char byte = 0;
    int position = 0;
    return !comm || mpi_Pack(&byte, 0, type, &byte, 1, &position, comm) == MPI_SUCCESS;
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

/* A type for sending may hold a byte twice, so that its size alone rules out no gap. */
static bool is_dense(mpi_type type)
{
    struct typemap *map = typemap_read(type);
    const bool dense = map && map->dense;
    typemap_free(map);
    return dense;
}

const struct type_facts *type_facts_learn(mpi_type type, struct type_facts *spare)
{
    const struct named_type *named = named_type(type);
    if (!type || type == MPI_DATATYPE_NULL || (!named && !is_committed(type)) ||
        mpi_Type_size_x(type, &spare->size) != MPI_SUCCESS)
        return NULL;
    mpi_count lower_bound;
    mpi_Type_get_extent_x(type, &lower_bound, &spare->extent);
    mpi_Type_get_true_extent_x(type, &spare->first, &spare->length);
    spare->group = named ? named->group : group_of_unnamed(type);
    spare->dense = spare->size == spare->length && (named || is_dense(type));
    if (settings()->check == CHECK_COLLECTIVE)
        spare->signature = signature_of(type, spare->size);

    struct type_slot *slot = &type_slots[slot_index(type)];
    if (slot_reserve(&slot->owner)) {
        slot->facts = *spare;
        slot_give_to_type(&slot->owner, type, named != NULL);
    }
    return spare;
}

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
    if (reads_flag || quiet_comm || !world_exists() ||
        mpi_Comm_split(MPI_COMM_SELF, 0, 0, &comm) != MPI_SUCCESS)
        return;
    mpi_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    quiet_comm = comm;
}

static int free_quiet_comm(struct start_call *call, const struct step *next)
{
    mpi_comm comm = atomic_exchange(&quiet_comm, NULL);
    if (comm)
        mpi_Comm_free(&comm);
    return pass_on(call, next);
}

const struct check type_facts_check = {
    .api = API_MPI,
    .after_start = choose_test,
    .hooks = HOOKS(ON(Finalize, free_quiet_comm)),
};
