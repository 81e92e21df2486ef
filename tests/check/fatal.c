/* fatal single|multiple rank|truncation: errors under MPI_ERRORS_ARE_FATAL, on two ranks. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int level, rank, data[8] = {0};
    MPI_Comm copy;
    MPI_Request request;
    MPI_Init_thread(&argc, &argv, argv[1][0] == 'm' ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &level);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(copy, &rank);
    if (rank == 0) {
        MPI_Send(data, 8, MPI_INT, 1, 3, copy);
    } else {
        MPI_Irecv(data, 1, MPI_INT, argv[2][0] == 'r' ? 55 : 0, 3, copy, &request);
        MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
        puts("the program went on");
        fflush(stdout);
    }
    return MPI_Finalize();
}
