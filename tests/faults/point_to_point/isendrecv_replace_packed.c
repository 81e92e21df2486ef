/* Rank 0 exchanges every second int, and then pairs with padding, by MPI_Isendrecv_replace. Rank 1
 * answers with the blocking call. Right: each has the other's elements, and its own gaps.
 *
 * fix: isendrecv-replace-packed
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: mpich-4.3.2
 * refused on: openmpi-5.0.11
 * also fails on: debian-mpich mpich-4.0.3 mpich-5.0.2 abi-mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 */
#include "isendrecv.h"

static void replace(int rank, void *buffer, int count, MPI_Datatype type)
{
    MPI_Request request;
    if (rank == 1) {
        MPI_Sendrecv_replace(buffer, count, type, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return;
    }
    MPI_Isendrecv_replace(buffer, count, type, 1, 0, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    static int ints[2 * EXCHANGED];
    const int rank = start_with_isendrecv(&argc, &argv);
    struct {
        double value;
        int index;
    } pairs[3] = {{1 + rank, 10 + rank}, {3 + rank, 30 + rank}, {5 + rank, 50 + rank}};
    replace(rank, pairs, 3, MPI_DOUBLE_INT);
    expect("the last pair's value", (long long)pairs[2].value, 5 + !rank);
    expect("the last pair's index", pairs[2].index, 50 + !rank);

    MPI_Datatype strided = vector_of(EXCHANGED, 1, 2, MPI_INT);
    fill(ints, rank);
    replace(rank, ints, 1, strided);
    for (int i = 0; i < 2 * EXCHANGED; i++)
        if (!expect("an int", ints[i], 2 * i + (i % 2 ? rank : !rank)))
            break;
    MPI_Type_free(&strided);
    return finish();
}
