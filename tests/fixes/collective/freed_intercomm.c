/* A reduce-scatter on an intercommunicator, which is freed after it; with an argument, before it is
 * complete. The ranks then leave at once, since the library would crash. */
#include "collective.h"

int main(int argc, char **argv)
{
    int sum;
    MPI_Request request;
    begin(&argc, &argv);
    MPI_Comm inter = even_and_odd();
    MPI_Ireduce_scatter_block(&world_rank, &sum, 1, MPI_INT, MPI_SUM, inter, &request);
    if (argc == 1)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&inter);
    if (argc > 1)
        _Exit(0);
    compare(sum, 1 - world_rank, "the other group's sum");
    return finish();
}
