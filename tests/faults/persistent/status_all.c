/* MPI_Request_get_status_all, _any and _some of a persistent collective that has not been started.
 * Right: it counts as inactive, and later as complete.
 *
 * fix: persistent-collective-wait
 * ranks: 1
 * fails by: wrong-result
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.3.2 mvapich-4.1
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
    int flag = 0, index = 0, count = 0;
    MPI_Request request;
    MPI_Status status;
    MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Request_get_status_all(1, &request, &flag, &status);
    compare(flag, 1, "the flag of all");
    MPI_Request_get_status_any(1, &request, &index, &flag, &status);
    compare(flag && index == MPI_UNDEFINED, 1, "the answer of any");
    MPI_Request_get_status_some(1, &request, &count, &index, &status);
    compare(count, MPI_UNDEFINED, "the count of some");

    MPI_Start(&request);
    for (flag = 0; !flag;)
        MPI_Request_get_status_any(1, &request, &index, &flag, &status);
    compare(index, 0, "the index after a start");
    finish_request(&request);
#else
    puts("SETUP these calls need MPI 4.1");
    failures++;
#endif
    return finish();
}
