/* Two ranks exchange half of the columns of a matrix of 32 MiB, in place and with little memory to
 * spare. A column is a vector that is resized to one element, forwards or backwards. The
 * communicator and the types are freed at once. Where the library can do it, the two types also
 * differ in size.
 *
 * drives: ialltoallw-in-place
 * ranks: 2
 * runs on: debian-mpich mpich-4.1.1
 */
#include "expect.h"

#include <stdlib.h>
#include <sys/resource.h>

enum { N = 2048, HALF = N / 2 };

static void exchange(int rank, double *matrix, int step, int width)
{
    MPI_Comm comm;
    MPI_Request request;
    const int last = step < 0 ? HALF - 1 : 0, bytes = sizeof(double);
    MPI_Datatype column = resized(vector_of(N, 1, N, MPI_DOUBLE), (MPI_Aint)step * bytes);
    MPI_Datatype types[] = {column, vector_of(1, width, width, column)};
    for (int i = 0; i < N * N; i++)
        matrix[i] = rank;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Ialltoallw(MPI_IN_PLACE, NULL, NULL, NULL, matrix, (int[]){HALF, HALF / width},
                   (int[]){last * bytes, (HALF + last) * bytes}, types, comm, &request);
    MPI_Type_free(&types[0]);
    MPI_Type_free(&types[1]);
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < N * N && expect("an element", (long long)matrix[i], i % N >= HALF); i++)
        ;
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    static double matrix[N * N];
    setrlimit(RLIMIT_AS, &(struct rlimit){4L << 30, 4L << 30});
    exchange(rank, matrix, 1, 1);
    exchange(rank, matrix, -1, 1);
#if MPICH_NUMVERSION >= 40101300
    exchange(rank, matrix, 1, 2);
#endif
    return finish();
}
