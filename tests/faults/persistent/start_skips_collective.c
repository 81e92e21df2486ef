/* Free a halo exchange's request for the edge of the domain, then run a persistent collective.
 * Right: it completes, with the data.
 *
 * fix: start-skips-collective
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.1.1
 * also fails on: mpich-4.0.3 intel-2021.17.0
 * also healthy on: mpich-5.0.2
 */
#include <mpi.h>
#include <stdio.h>

#if MPI_VERSION >= 4
static void free_an_edge_request(void)
{
    MPI_Request edge;
    MPI_Send_init(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &edge);
    MPI_Request_free(&edge);
}

/* With one rank, a collective needs nobody but the test calls. */
static int delivers(MPI_Request *request, int *result)
{
    int done = 0;
    *result = 0;
    MPI_Start(request);
    for (int tries = 0; tries < 10000 && !done; tries++)
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
    MPI_Request_free(request);
    return done && *result == 7;
}

int main(int argc, char **argv)
{
    const int value = 7;
    int result, right = 0;
    MPI_Request request;
    MPI_Init(&argc, &argv);

    free_an_edge_request();
    MPI_Allreduce_init(&value, &result, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &request);
    right += delivers(&request, &result);

    free_an_edge_request();
    MPI_Alltoall_init_c(&value, 1, MPI_INT, &result, 1, MPI_INT, MPI_COMM_WORLD, MPI_INFO_NULL,
                        &request);
    right += delivers(&request, &result);

    puts(right == 2 ? "PASS" : "FAIL a started collective never ran");
    MPI_Finalize();
    return right != 2;
}
#else
int main(void)
{
    puts("SETUP persistent collectives need MPI 4");
    return 2;
}
#endif
