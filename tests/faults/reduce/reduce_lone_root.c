/* MPI_Reduce to a rank 0 that is alone on its node while the others share one, for a type with gaps
 * and one without. Right: the root gets the result, whatever its receive buffer held.
 *
 * fix: reduce-lone-root
 * ranks: 3
 * bare rank: 0
 * environment: MPIR_CVAR_NUM_CLIQUES=2
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.3.2
 * also fails on: mpich-4.1.1 mpich-4.1.2
 * also healthy on: mpich-3.4.3 mpich-4.2.1
 * also refused on: debian-openmpi
 */
#include "lone_root.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm comm = lone_first();
    for (int form = 0; form < FORMS; form++)
        for (int in_place = 0; in_place < 2; in_place++)
            check_reduce(comm, 0, form, in_place);
    MPI_Comm_free(&comm);
    return finish();
}
