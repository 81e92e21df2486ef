#include "shim/mpi/outsiders.h"

#include "shim/catalogue/lifecycle.h"
#include "shim/catalogue/service.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"

struct membership {
    struct record record;
    bool has_outsiders;
};

/* The libraries compare groups in quadratic time. A process that has made none of these calls
 * shares no intracommunicator with another job, and need not ask. */
static atomic_bool has_joined;

static int note_join(struct comm_join_call *call, const struct step *next)
{
    has_joined = true;
    return pass_on(call, next);
}

bool group_of_job(mpi_group *job)
{
    return (world_exists() ? mpi_Comm_group(MPI_COMM_WORLD, job)
                           : mpi_Group_from_session_pset(lifecycle_session(), "mpi://WORLD",
                                                         job)) == MPI_SUCCESS;
}

/* Frees the group. Its difference from the job would not tell: MPICH 4.1 takes a process of
 * another job for the one of ours with the same rank, except in MPI_Group_compare. */
static bool reaches_beyond(mpi_group group, mpi_group job)
{
    mpi_group shared = MPI_GROUP_EMPTY;
    int likeness = MPI_UNEQUAL;
    mpi_Group_intersection(job, group, &shared);
    mpi_Group_compare(shared, group, &likeness);
    if (shared != MPI_GROUP_EMPTY)
        mpi_Group_free(&shared);
    mpi_Group_free(&group);
    return likeness == MPI_UNEQUAL;
}

static bool compare_with_job(struct record *record, void *comm)
{
    mpi_group job, group;
    if (!group_of_job(&job))
        return false;
    ((struct membership *)record)->has_outsiders =
        (has_joined && mpi_Comm_group(comm, &group) == MPI_SUCCESS && reaches_beyond(group, job)) ||
        (comm_is_inter(comm) && mpi_Comm_remote_group(comm, &group) == MPI_SUCCESS &&
         reaches_beyond(group, job));
    mpi_Group_free(&job);
    return true;
}

bool comm_has_outsiders(mpi_comm comm)
{
    static const struct record_type type = {KIND_COMM, sizeof(struct membership),
                                            .create = compare_with_job};
    if (comm == MPI_COMM_WORLD || comm == MPI_COMM_NULL || (!has_joined && !comm_is_inter(comm)))
        return false;
    struct membership spare;
    const struct membership *known = (struct membership *)record_get(&type, comm, &spare.record);
    return !known || known->has_outsiders;
}

bool fix_engage_on(const struct fix *fix, mpi_comm comm, bool speaks)
{
    const bool has_all_ranks = fix_has_all_ranks(fix);
    if (has_all_ranks && !comm_has_outsiders(comm))
        return fix_engage(fix);
    if (speaks && has_all_ranks)
        fix_give_up(fix, "the communicator holds a process of another job");
    else if (speaks)
        fix_tell_withheld(fix);
    return false;
}

const struct service outsiders_service = {.hooks = HOOKS(ON_FAMILY(comm_join, note_join))};
