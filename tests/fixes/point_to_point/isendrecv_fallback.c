/* What the MPI_Isendrecv of an MPI-3 library's preload owes beyond the data: the status of its
 * receive, and a large send that is still under way at MPI_Finalize. */
#include "../../faults/point_to_point/isendrecv.h"

#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static int ints[2 * EXCHANGED];
    const int rank = start_with_isendrecv(&argc, &argv);
    int answer[4] = {0}, count = -1;
    if (rank == 0) {
        MPI_Request request;
        MPI_Status status;
        fill(ints, 0);
        MPI_Isendrecv(ints, 2 * EXCHANGED, MPI_INT, 1, 3, answer, 4, MPI_INT, MPI_ANY_SOURCE,
                      MPI_ANY_TAG, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, &status);
        memset(ints, 0, sizeof ints);
        MPI_Get_count(&status, MPI_INT, &count);
        expect("the source", status.MPI_SOURCE, 1);
        expect("the tag", status.MPI_TAG, 9);
        expect("the count", count, 2);
    } else {
        MPI_Send(answer, 2, MPI_INT, 0, 9, MPI_COMM_WORLD);
        usleep(300000);
        MPI_Recv(ints, 2 * EXCHANGED, MPI_INT, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (expect("the last int", ints[2 * EXCHANGED - 1], 4L * EXCHANGED - 2))
            puts("PASS");
    }
    MPI_Finalize();
    return failures != 0;
}
