/* MPI-4.1's MPI_Request_get_status_all, _any and _some: on requests that fixes follow, and where
 * the library lacks them. The weak declarations are how mpi4py finds such names. */
#include "expect.h"

__attribute__((weak)) int MPI_Request_get_status_all(int, const MPI_Request *, int *, MPI_Status *);
__attribute__((weak)) int MPI_Request_get_status_any(int, const MPI_Request *, int *, int *,
                                                     MPI_Status *);
__attribute__((weak)) int MPI_Request_get_status_some(int, const MPI_Request *, int *, int *,
                                                      MPI_Status *);

int main(int argc, char **argv)
{
    int flag = 0, index, count, indices[3], got;
    MPI_Request requests[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[3];
    start(&argc, &argv);
    statuses[0].MPI_ERROR = MPI_ERR_OTHER;
    MPI_Request_get_status_any(3, requests, &index, &flag, statuses);
    MPI_Request_get_status_some(3, requests, &count, indices, statuses);
    expect("no active request", flag && index == MPI_UNDEFINED && count == MPI_UNDEFINED, 1);
    expect("the error of an empty status", statuses[0].MPI_ERROR, MPI_SUCCESS);

    MPI_Irecv(&got, 1, MPI_INT, 0, 7, MPI_COMM_SELF, &requests[2]);
    MPI_Request_get_status_any(3, requests, &index, &flag, statuses);
    MPI_Request_get_status_some(3, requests, &count, indices, statuses);
    expect("one that is pending", !flag && index == MPI_UNDEFINED && count == 0, 1);
    MPI_Request_get_status_all(3, requests, &flag, statuses);
    expect("all, with one pending", flag, 0);

    MPI_Send(&argc, 1, MPI_INT, 0, 7, MPI_COMM_SELF);
    MPI_Request_get_status_any(3, requests, &index, &flag, statuses);
    expect("any", flag && index == 2 && statuses[0].MPI_TAG == 7, 1);
    MPI_Request_get_status_some(3, requests, &count, indices, MPI_STATUSES_IGNORE);
    expect("some", count == 1 && indices[0] == 2, 1);

#if MPI_VERSION >= 4
    MPI_Barrier_init(MPI_COMM_SELF, MPI_INFO_NULL, &requests[0]); /* never started */
#endif
    const MPI_Request given = requests[0];
    MPI_Request_get_status_all(3, requests, &flag, statuses);
    expect("all", flag && statuses[2].MPI_TAG == 7 && requests[0] == given, 1);
    MPI_Waitall(3, requests, statuses);
    return finish();
}
