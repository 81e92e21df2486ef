#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_parameter.h"

/* They are right, and faster than the library's other path. */
static bool has_logical_atomics(void)
{
    return open_mpi_parameter("btl_ugni_exclusivity") ||
           (library_of(API_MPI)->version >= VERSION(5, 0, 0) &&
            open_mpi_parameter("btl_ofi_exclusivity"));
}

/* Only osc/rdma and coll/portals4 read the mark. The second would choose another algorithm than a
 * bare rank does. */
static const char *mark_as_not_atomic(void)
{
    const char *refusal = op_layout_check();
    if (!refusal && open_mpi_parameter("coll_portals4_priority"))
        refusal = "the library has coll/portals4";
    if (!refusal && has_logical_atomics())
        refusal = "the job uses btl/ugni or btl/ofi, whose own logical atomics are right";
    const mpi_op logical[] = {MPI_LAND, MPI_LOR, MPI_LXOR};
    for (size_t i = 0; !refusal && i < COUNT_OF(logical); i++)
        ((struct op_object *)logical[i])->kind = 0;
    return refusal;
}

const struct fix accumulate_logical = {
    .id = "accumulate-logical",
    .summary = "A short accumulate by MPI_LAND, MPI_LOR or MPI_LXOR does nothing",
    .cause = "Open MPI's osc/rdma component gives these operations to the transport's atomics. "
             "Shared memory and TCP do not have them, and report success.",
    .repair = "The three are marked as having no network atomic. The library then gets, reduces "
              "and puts under its lock. No call is wrapped.",
    .limits = "The fix does not act in a job that uses btl/ugni, or btl/ofi from 5.0 on.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_NONE,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = mark_as_not_atomic,
};
