#include "calls/mpi.h"
#include "patches/persistent/support/part_persist.h"
#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/mpi/communicator.h"

extern const struct fix partitioned_some_ranks;

static int watch(struct partitioned_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (call->peer != MPI_PROC_NULL && world_exists() && comm_size(MPI_COMM_WORLD) > 1)
        fix_engage(&partitioned_some_ranks);
    return error;
}

static const char *duplicate_world(void)
{
    struct partitioned_component *const component =
        (struct partitioned_component *)open_mpi_parameter("part_persist_free_list_num");
    if (!component || open_mpi_parameter("part_persist_free_list_inc") != &component->list_step ||
        component->world_state != -1 || component->has_comms)
        return "part/persist is missing, or has a layout that mpimend does not know";
    if (!world_exists())
        return "the program has started a session, and has no MPI_COMM_WORLD";
    if (mpi_Comm_dup(MPI_COMM_WORLD, &component->data.comm) != MPI_SUCCESS ||
        mpi_Comm_dup(MPI_COMM_WORLD, &component->setup_comm) != MPI_SUCCESS)
        return "MPI_COMM_WORLD could not be duplicated";
    component->world_rank = comm_rank(MPI_COMM_WORLD);
    component->data.is_ready = component->setup_is_ready = component->has_comms = 1;
    component->world_state = 1;
    return NULL;
}

const struct fix partitioned_some_ranks = {
    .id = "partitioned-some-ranks",
    .summary = "A partitioned transfer hangs unless every rank of the job makes one",
    .cause = "Open MPI duplicates MPI_COMM_WORLD at a rank's first transfer, which needs all the "
             "other ranks. The duplicates can also be mistaken for the program's own non-blocking "
             "collectives on MPI_COMM_WORLD.",
    .repair = "The two duplicates are made in MPI_Init.",
    .limits = "The fix is opt-in, because every job would pay for the duplicates. Set it for all "
              "ranks, or MPI_Init hangs. The warning comes for any partitioned transfer, since a "
              "rank cannot know what the others do.",
    .calls = "MPI_Psend_init MPI_Precv_init",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .opt_in = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_PART_PERSIST, NEED_RELEASE_BUILD),
    .after_start = duplicate_world,
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON_FAMILY(partitioned, watch)),
};
