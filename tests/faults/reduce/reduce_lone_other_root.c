/* MPI_Reduce to the other roots, where rank 0 is alone on its node. This part of the repair is
 * job-wide. Right: the root gets the result.
 *
 * fix: reduce-lone-root
 * ranks: 3
 * environment: MPIR_CVAR_NUM_CLIQUES=2
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-4.1.1 mpich-4.1.2
 * also healthy on: mpich-3.4.3 mpich-4.3.2
 */
#include "lone_root.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm comm = lone_first();
    for (int root = 1; root < 3; root++)
        for (int in_place = 0; in_place < 2; in_place++)
            check_reduce(comm, root, BLOCKING, in_place);
    MPI_Comm_free(&comm);
    return finish();
}
