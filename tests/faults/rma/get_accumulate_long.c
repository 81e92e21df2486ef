/* Rank 0 adds to 5,000 ints in rank 1's window, second half first, and fetches them.
 * Right: it gets their old values in that order.
 *
 * fix: get-accumulate-long
 * ranks: 2
 * environment: OMPI_MCA_osc=^ucx OMPI_MCA_osc_rdma_priority=1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.1.6
 */
#include "collective.h"

enum { COUNT = 5000 };

int main(int argc, char **argv)
{
    static int held[COUNT], added[COUNT], old[COUNT];
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Datatype swapped;
    MPI_Type_create_indexed_block(2, COUNT / 2, (int[]){COUNT / 2, 0}, MPI_INT, &swapped);
    MPI_Type_commit(&swapped);
    for (int i = 0; i < COUNT; i++)
        held[i] = i;
    MPI_Win_create(held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Get_accumulate(added, COUNT, MPI_INT, old, COUNT, MPI_INT, 1, 0, 1, swapped, MPI_SUM,
                           window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        compare(old[0], COUNT / 2, "the first old value");
    MPI_Win_free(&window);
    MPI_Type_free(&swapped);
    return finish();
}
