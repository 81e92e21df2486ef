/* Three ints are accumulated into a target of five, and three are fetched into a result of five.
 * Right: the last two stay as they were.
 *
 * fix: rma-spare-room
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result error crash
 * fails on: debian-openmpi debian-mpich
 * also fails on: mpich-4.1.1 mpich-4.3.2 intel-2021.17.0 mvapich-4.1
 */
#include "collective.h"

enum { DATA = 3, ROOM = 5, SPARE = -7 };

int main(int argc, char **argv)
{
    static _Alignas(4096) int held[ROOM];
    const int sent[ROOM] = {10, 10, 10, 9, 9};
    int got[ROOM] = {SPARE, SPARE, SPARE, SPARE, SPARE};
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(held, sizeof held, sizeof *held, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Accumulate(sent, DATA, MPI_INT, 1, 0, ROOM, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Get_accumulate(sent, DATA, MPI_INT, got, ROOM, MPI_INT, 1, 0, DATA, MPI_INT, MPI_SUM,
                           window);
    MPI_Win_fence(0, window);
    for (int i = 0; i < ROOM; i++)
        if (world_rank == 0)
            compare(got[i], i < DATA ? 10 : SPARE, "int %d of the result", i);
        else
            compare(held[i], i < DATA ? 20 : 0, "int %d of the window", i);
    MPI_Win_free(&window);
    return finish();
}
