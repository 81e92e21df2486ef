/* Gathers and scatters of columns that are right without any fix, because the rows are wide enough
 * for every rank's block. The other ranks use other datatypes, a second thread does the same, one
 * message is cut at an item's end, and one column has its cells a terabyte apart.
 *
 * drives: gather-columns
 * spares: han-mixed-types
 * ranks: 4
 * runs on: debian-openmpi openmpi-5.0.11
 */
#include "collective.h"

#include <pthread.h>

enum { RANKS = 4, ROWS = 3, FEW = 2, MANY = 30000 };

/* Even ranks keep their triples as columns, and odd ones as rows. */
static void exchange(MPI_Comm comm, int root, int items)
{
    int rank, is_inter, peers = RANKS;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_test_inter(comm, &is_inter);
    if (is_inter)
        MPI_Comm_remote_size(comm, &peers);
    const int pitch = RANKS * items, cells = ROWS * items, in_columns = rank % 2 == 0;
    int *const own = calloc(pitch, ROWS * sizeof(int)), *const all =
                                                            calloc(pitch, ROWS * sizeof(int));
    MPI_Datatype row = vector_of(1, ROWS, ROWS, MPI_INT);
    MPI_Datatype column = resized(vector_of(ROWS, 1, pitch, MPI_INT), sizeof(int));
    MPI_Datatype type = in_columns ? column : row;
    for (int i = 0; i < cells; i++)
        own[in_columns ? i % ROWS * pitch + i / ROWS : i] = rank * cells + i;

    MPI_Gather(own, items, type, all, items, row, root, comm);
    const int is_root = root == (is_inter ? MPI_ROOT : rank);
    for (int i = 0; is_root && i < peers * cells; i++)
        compare(all[i]++, i, "gathered int %d", i);
    MPI_Scatter(all, items, row, own, items, type, root, comm);
    long long sum = 0;
    for (int i = 0; i < ROWS * pitch; i++)
        sum += own[i];
    compare(sum, (2LL * rank * cells + cells - 1) * cells / 2 + (root >= 0 ? cells : 0),
            "the sum of %d scattered items and their gaps", items);
    MPI_Type_free(&column);
    MPI_Type_free(&row);
    free(all);
    free(own);
}

static void *exchange_often(void *comm)
{
    for (int round = 0; round < 20; round++)
        exchange(*(MPI_Comm *)comm, round % RANKS, FEW);
    return NULL;
}

static void far_apart(void)
{
    static int low;
    int high = -(low = world_rank), all[RANKS][2];
    MPI_Aint places[2];
    MPI_Datatype both;
    MPI_Get_address(&low, &places[0]);
    MPI_Get_address(&high, &places[1]);
    MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &both);
    both = resized(both, sizeof(int));
    MPI_Allgather(MPI_BOTTOM, 1, both, all, 2, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < RANKS; i++)
        compare(all[i][0] == i && all[i][1] == -i, 1, "the far item of rank %d", i);
    MPI_Type_free(&both);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm copy, inter = even_and_odd();
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    pthread_t thread;
    pthread_create(&thread, NULL, exchange_often, &copy);
    exchange(MPI_COMM_WORLD, 1, MANY);
    exchange(inter, world_rank % 2 ? 0 : world_rank ? MPI_PROC_NULL : MPI_ROOT, FEW);
    far_apart();
    pthread_join(thread, NULL);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&copy);
    return finish();
}
