/* MPI_Win_shared_query for MPI_PROC_NULL, in a shared window of one rank.
 * Right: it gives the memory of the lowest rank that has some, which is this one's.
 *
 * fix: win-shared-query-null
 * ranks: 1
 * fails by: wrong-result
 * fails on: mpich-4.2.1
 * healthy on: debian-mpich
 * also healthy on: mpich-4.2.2 mpich-4.1.2 debian-openmpi
 */
#include "expect.h"

int main(int argc, char **argv)
{
    int *base, *found = NULL, unit = 0;
    MPI_Aint size = 0;
    MPI_Win window;
    start(&argc, &argv);
    MPI_Win_allocate_shared(40, 4, MPI_INFO_NULL, MPI_COMM_SELF, &base, &window);
    MPI_Win_shared_query(window, MPI_PROC_NULL, &size, &unit, &found);
    expect("the size", size, 40);
    expect("the unit", unit, 4);
    expect("the base is the window's", found == base, 1);
    MPI_Win_free(&window);
    return finish();
}
