#include "shim/catalogue/fix.h"
#include "shim/hooks/filter.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/typemap.h"

extern const struct fix get_elements_struct;

struct known_type {
    struct record record;
    struct typemap *map; /* NULL unless its elements are of several types */
};

static bool read_type(struct record *record, void *type)
{
    struct typemap *const map = typemap_read(type);
    const bool is_mixed = map && map->size > 0 && map->element == MPI_DATATYPE_NULL;
    ((struct known_type *)record)->map = is_mixed ? map : NULL;
    if (!is_mixed)
        typemap_free(map);
    return true;
}

static void forget_type(struct record *record)
{
    typemap_free(((struct known_type *)record)->map);
}

static const struct record_type known_types = {KIND_DATATYPE, sizeof(struct known_type),
                                               .create = read_type, .free = forget_type};

struct tally {
    mpi_count bytes_left, elements;
};

static bool add_run(const struct typemap_run *run, void *context)
{
    struct tally *const tally = context;
    const mpi_count whole = tally->bytes_left / run->element_size;
    const mpi_count taken = run->count < whole ? run->count : whole;
    tally->elements += taken;
    tally->bytes_left -= taken * run->element_size;
    return taken == run->count && tally->bytes_left > 0;
}

static mpi_count elements_in(mpi_count bytes, const struct typemap *map)
{
    struct tally tally = {bytes % map->size, bytes / map->size * map->elements};
    if (tally.bytes_left > 0)
        typemap_walk(map, 1, add_run, &tally);
    return tally.bytes_left > 0 ? MPI_UNDEFINED : tally.elements;
}

static int count_by_type_map(struct elements_call *call, const struct step *next)
{
    if (mpi_is_built_in(call->datatype) || call->datatype == MPI_DATATYPE_NULL || !call->status ||
        call->status == MPI_STATUS_IGNORE || !(call->count || call->large_count) ||
        type_is_predefined(call->datatype))
        return pass_on(call, next);
    struct known_type spare;
    const struct known_type *known =
        (struct known_type *)record_get(&known_types, call->datatype, &spare.record);
    mpi_count bytes;
    if (!known || !known->map ||
        mpi_Get_elements_x(call->status, MPI_BYTE, &bytes) != MPI_SUCCESS ||
        !fix_engage(&get_elements_struct))
        return pass_on(call, next);
    const mpi_count elements = elements_in(bytes, known->map);
    if (call->large_count)
        *call->large_count = elements;
    else
        *call->count = fits_int(elements) ? (int)elements : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

const struct fix get_elements_struct = {
    .id = "get-elements-struct",
    .summary = "MPI_Get_elements crashes or miscounts for a datatype with several basic types",
    .cause = "MPICH divides by zero if the basic types have one size. Otherwise it walks the "
             "constructors. There it miscounts the items of vectors and subarrays, and stops on an "
             "assertion for a distributed array.",
    .repair = "The elements are counted from the type map, which is read once for each datatype.",
    .calls = "MPI_Get_elements MPI_Get_elements_x",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_CALLS(Get_elements, BLOCKING, WITH_DERIVED_TYPE, count_by_type_map)),
};
