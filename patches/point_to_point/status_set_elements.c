#include "shim/catalogue/fix.h"
#include "shim/mpi/typemap.h"

extern const struct fix status_set_elements;

struct tally {
    mpi_count elements_left, bytes;
};

static bool add_run(const struct typemap_run *run, void *context)
{
    struct tally *tally = context;
    const mpi_count taken = run->count < tally->elements_left ? run->count : tally->elements_left;
    tally->bytes += taken * run->element_size;
    tally->elements_left -= taken;
    return tally->elements_left > 0;
}

static bool is_miscounted(const struct typemap *map)
{
    return map->elements > 1 &&
           (map->element == MPI_DATATYPE_NULL || library_of(API_MPI)->version < VERSION(5, 0, 2) ||
            fix_is_forced(&status_set_elements));
}

static int set_bytes(struct status_call *call, const struct step *next)
{
    struct typemap *map = call->count > 0 ? typemap_read(call->datatype) : NULL;
    if (!map || !is_miscounted(map) || !fix_engage(&status_set_elements)) {
        typemap_free(map);
        return pass_on(call, next);
    }
    struct tally tally = {call->count % map->elements, call->count / map->elements * map->size};
    typemap_walk(map, 1, add_run, &tally);
    typemap_free(map);
    return mpi_Status_set_elements_x(call->status, MPI_BYTE, tally.bytes);
}

const struct fix status_set_elements = {
    .id = "status-set-elements",
    .summary = "MPI_Status_set_elements counts whole items of a derived type, not its elements",
    .cause = "MPICH multiplies the count by the size of the whole datatype, although the count is "
             "one of basic elements. From 5.0.2 on, only types with several basic types are wrong: "
             "they are miscounted, or crash.",
    .repair = "The status is given the number of bytes that those elements take.",
    .calls = "MPI_Status_set_elements MPI_Status_set_elements_x",
    .upstream = "https://github.com/pmodels/mpich/commit/27806c9926",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 0, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(Status_set_elements, set_bytes)),
};
