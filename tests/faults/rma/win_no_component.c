/* A window over the program's memory, with Debian's choice of components, where one process may not
 * read another's memory, as in many containers. Right: it is made, and a get brings the other
 * rank's int.
 *
 * fix: win-no-component
 * ranks: 2
 * environment: OMPI_MCA_osc=^ucx,pt2pt OMPI_MCA_btl_vader_single_copy_mechanism=none
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-4.1.1 openmpi-4.1.6
 * also refused on: openmpi-5.0.11
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    int own = world_rank, got = -1;
    MPI_Win window;
    MPI_Win_create(&own, sizeof own, sizeof own, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Get(&got, 1, MPI_INT, 1 - world_rank, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    compare(got, 1 - world_rank, "the other rank's int");
    MPI_Win_free(&window);
    return finish();
}
