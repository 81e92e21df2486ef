#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix win_shared_query_null;

static bool has_one_rank(mpi_win window)
{
    mpi_group group;
    int size = 0;
    if (window == MPI_WIN_NULL || mpi_Win_get_group(window, &group) != MPI_SUCCESS)
        return false;
    mpi_Group_size(group, &size);
    mpi_Group_free(&group);
    return size == 1;
}

static int name_the_rank(struct window_call *call, const struct step *next)
{
    if (call->rank == MPI_PROC_NULL && has_one_rank(call->window) &&
        fix_engage(&win_shared_query_null))
        call->rank = 0;
    return pass_on(call, next);
}

const struct fix win_shared_query_null = {
    .id = "win-shared-query-null",
    .summary = "MPI_Win_shared_query for MPI_PROC_NULL finds no memory in a window of one rank",
    .cause = "MPI_PROC_NULL stands for the lowest rank that has memory. In a window of one rank, "
             "MPICH's ch4 device only compares it with its own rank.",
    .repair = "The call asks for rank 0 instead.",
    .calls = "MPI_Win_shared_query",
    .upstream = "https://github.com/pmodels/mpich/commit/631345704f",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 2, 0), .fixed_in = VERSION(4, 2, 2)}),
    .hooks = HOOKS(ON(Win_shared_query, name_the_rank)),
};
