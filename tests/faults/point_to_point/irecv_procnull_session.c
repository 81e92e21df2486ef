/* MPI_Irecv from MPI_PROC_NULL, in a program that has a session and no MPI_COMM_WORLD.
 * Right: the status has source MPI_PROC_NULL, tag MPI_ANY_TAG and count 0.
 *
 * fix: irecv-procnull-status
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-4.1.2
 * also idle on: mpich-4.3.2
 */
#include "irecv_procnull.h"

int main(void)
{
#if MPI_VERSION >= 4
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://SELF", &group);
    MPI_Comm_create_from_group(group, "alone", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    receive_from_nobody(comm, 2); /* these releases crash in MPI_Waitany without a world */
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    if (!failures)
        puts("PASS");
    return failures != 0;
#else
    puts("SETUP it needs MPI 4.0");
    return 2;
#endif
}
