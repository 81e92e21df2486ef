/* MPI started by a session alone, so that there is no MPI_COMM_WORLD. */
#include "in_place.h"

int main(void)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "mpimend.test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    int wrong = reduce_to_last(comm);

    /* A fix that sets a parameter must have done so before this start too. */
    unsigned long mine = -1UL, largest = 0;
    int rank;
    MPI_Comm_rank(comm, &rank);
    mine = rank ? mine : 5;
    MPI_Allreduce(&mine, &largest, 1, MPI_UNSIGNED_LONG, MPI_MAX, comm);
    wrong += largest != -1UL;

    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    return verdict(wrong);
}
